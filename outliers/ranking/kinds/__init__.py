"""The background: known kinds of English text, against which pages and dictionaries are read.

Every kind is a typed word list in kinds.toml. The genres also have weights for terms, which
scripts/build_genres.py fits on examples, since genre shows in small words that no list holds.
"""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from scipy import sparse

from outliers.text.words.analyzer import Analyzer
from outliers.text.words.terms import Terms, unit_rows
from outliers.text.words.vectors import stem_vectors, unit

Role = Literal["topic", "genre", "site", "spam"]
GENRES = Path(__file__).with_name("genres.npz")


@dataclass(frozen=True)
class Genres:
    """A multinomial logistic regression on damped term counts at unit length."""

    keys: tuple[str, ...]
    """The kind behind each column."""
    rows: dict[str, int]
    weights: np.ndarray

    def weights_of(self, terms: list[str]) -> np.ndarray:
        rows = np.array([self.rows.get(term, -1) for term in terms], dtype=np.int64)
        return self.weights[rows] * (rows >= 0)[:, None]

    def margins_of(self, terms: Terms) -> np.ndarray:
        """Return, for each text, each genre's lead over the best of the others."""
        return margins(unit_rows(terms.damped) @ self.weights_of(terms.keys))

    def save(self, path: Path) -> None:
        terms = np.frombuffer(" ".join(self.rows).encode(), np.uint8)
        np.savez(path, keys=self.keys, terms=terms, weights=self.weights.astype(np.float16))

    @classmethod
    def load(cls, path: Path) -> "Genres":
        with np.load(path) as file:
            rows = {term: row for row, term in enumerate(file["terms"].tobytes().decode().split())}
            return cls(tuple(file["keys"].tolist()), rows, file["weights"].astype(float))


@dataclass(frozen=True)
class Kinds:
    keys: tuple[str, ...]
    names: tuple[str, ...]
    roles: np.ndarray
    strict: frozenset[str]
    """The genres that a dictionary can ask for."""
    centres: np.ndarray
    """The mean vector of each kind's words, at unit length."""
    rows: dict[str, int]
    members: sparse.csr_array
    """For each stem of `rows`, the kinds that list it. The last row is for all other stems."""
    genres: Genres

    def having(self, *roles: Role) -> np.ndarray:
        return np.isin(self.roles, roles)

    def listing(self, stems: list[str]) -> sparse.csr_array:
        """Return a row for each stem, with 1 under the kinds that list it."""
        return self.members[np.array([self.rows.get(stem, len(self.rows)) for stem in stems], int)]


def read_kinds(genres: Genres) -> Kinds:
    tables = tomllib.loads(Path(__file__).with_name("kinds.toml").read_text(encoding="utf-8"))
    english = Analyzer()
    lists = [sorted(set(english.terms(table["words"]))) for table in tables.values()]
    rows = {stem: row for row, stem in enumerate(sorted(set().union(*lists)))}
    places = np.array([(rows[stem], kind) for kind, stems in enumerate(lists) for stem in stems])
    members = sparse.csr_array(
        (np.ones(len(places)), tuple(places.T)), shape=(len(rows) + 1, len(lists))
    )
    centres = unit(members[:-1].T @ stem_vectors(list(rows), english))
    names, roles = zip(*((table["name"], table["role"]) for table in tables.values()), strict=True)
    strict = frozenset(key for key, table in tables.items() if table.get("strict"))
    return Kinds(tuple(tables), names, np.array(roles), strict, centres, rows, members, genres)


@cache
def bundled_kinds() -> Kinds:
    return read_kinds(Genres.load(GENRES))


def margins(logits: np.ndarray) -> np.ndarray:
    """Return each column's lead over the best of the others."""
    second, first = np.moveaxis(np.sort(logits, axis=-1)[..., -2:, None], -2, 0)
    return logits - np.where(logits == first, second, first)
