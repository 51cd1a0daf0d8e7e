"""How strongly each word speaks of each trade of spam."""

import tomllib
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from outliers.ranking.kinds import bundled_kinds
from outliers.text.words.splitting import is_unspaced, split_words
from outliers.text.words.vectors import unit

_SELLING = "selling"
_MIN_PART = 4
_MIN_SURE_PART = 6
"""A shorter word counts inside another only beside known words: "sloan" holds "loan"."""
_LISTED = 0.2
_BY_MEANING = 0.65
"""A typed word has 1. "Payment" lies as near to loans as "payday" does, and says much less."""
_COSINES = (0.35, 0.7)
_LEADS = (-0.05, 0.2)


@dataclass(frozen=True)
class Trades:
    names: tuple[str, ...]
    kinds: np.ndarray
    """The first trades are known kinds too, at these places."""
    marks: dict[str, int]
    """The trade of each typed word."""
    pairs: dict[tuple[str, str], int]
    selling: frozenset[str]
    by_start: dict[str, list[str]]

    def trade_within(self, word: str, known: Container[str]) -> int | None:
        """Find a typed word in a compound or a host's name, such as "bestcasinobonus"."""
        for start in range(len(word) - _MIN_PART + 1):
            for part in self.by_start.get(word[start : start + _MIN_PART], ()):
                if word.startswith(part, start):
                    rest = filter(None, (word[:start], word[start + len(part) :]))
                    if len(part) >= _MIN_SURE_PART or all(len(r) > 2 and r in known for r in rest):
                        return self.marks[part]
        return None

    def strengths_by_meaning(self, stems: list[str], vectors: np.ndarray) -> np.ndarray:
        """An English word is a trade's if it lies near the trade, and nearer than to any topic."""
        kinds = bundled_kinds()
        cosines = unit(vectors) @ kinds.centres.T.astype(np.float32)
        rival = cosines[:, ~kinds.having("spam", "genre")].max(axis=1, keepdims=True)
        own = cosines[:, self.kinds]
        strengths = np.zeros((len(stems), len(self.names)), np.float32)
        by_cosine = np.interp(own, _COSINES, (0, _BY_MEANING)) * np.interp(
            own - rival, _LEADS, (0, 1)
        )
        listed = kinds.listing(stems).toarray()[:, self.kinds]
        strengths[:, : len(self.kinds)] = np.maximum(by_cosine, _LISTED * listed)
        return strengths


@cache
def bundled_trades() -> Trades:
    tables = tomllib.loads(Path(__file__).with_name("trade_words.toml").read_text("utf-8"))
    selling = frozenset(split_words(tables.pop(_SELLING)["words"]))
    kinds = bundled_kinds()
    places = np.flatnonzero(kinds.having("spam"))
    names = {kinds.keys[place]: kinds.names[place] for place in places}
    names |= {key: table["name"] for key, table in tables.items() if key not in names}
    marks, pairs, by_start = {}, {}, defaultdict(list)
    for trade, key in enumerate(names):
        for entry in tables[key]["words"].split():
            words = split_words(entry)
            if len(words) == 1:
                marks[words[0]] = trade
                by_start[words[0][:_MIN_PART]].append(words[0])
            elif is_unspaced(words[0]):  # It is read as overlapping pairs of characters.
                middle = len(words) // 2
                pairs[words[middle - 1], words[middle]] = trade
            else:
                pairs[words[0], words[1]] = trade
    return Trades(tuple(names.values()), places, marks, pairs, selling, dict(by_start))
