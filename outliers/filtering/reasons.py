"""Say why a result is kept or dropped, in the words of the query and of the result."""

import numpy as np

from outliers.filtering.bags import Bags
from outliers.filtering.hits import Passage
from outliers.phrases import listed
from outliers.text.words.terms import row_entries

_MAX_WORDS = 3
_MAX_QUERY_WORDS = 4


class Explainer:
    def __init__(self, bags: Bags, domain: np.ndarray | None, kept_rows: np.ndarray) -> None:
        self._bags, self._domain, self._kept_rows = bags, domain, kept_rows
        self._kept_users = (bags.counts > 0).T @ kept_rows.astype(float)
        asked = enumerate(bags.vocabulary.asked.values())
        self._asked = sorted(asked, key=lambda pair: -bags.rarity[pair[0]])
        """The column and spelling of each word of the query, rarest first."""

    def reason(self, passage: Passage, row: int, keep: bool) -> str:
        columns, values = row_entries(self._bags.vectors, row)
        spellings = dict(reversed(self._bags.vocabulary.pairs(passage.whole)))
        words = [spellings.get(self._bags.terms[column], "") for column in columns.tolist()]
        parts = [self._query_part(set(columns.tolist()), keep)]
        telling = values * (columns >= len(self._asked))
        if self._domain is not None:
            own = _strongest(words, values * self._domain[columns])
            lead = "has the domain's" if keep else "of the domain's words it has only"
            parts.append(f"{lead} {own}" if own else "has none of the domain's words")
            telling = telling * (self._domain[columns] < 0.5)
        sharers = self._kept_users[columns] - self._kept_rows[row]
        if keep and (shared := _strongest(words, telling * sharers)):
            parts.append(f"shares {shared} with other kept results")
        if not keep and (foreign := _strongest(words, telling * (sharers == 0))):
            parts.append(f"speaks of {foreign}")
        return "; ".join(filter(None, parts))

    def _query_part(self, columns: set[int], keep: bool) -> str:
        if not self._asked:
            return ""
        had = [word for column, word in self._asked if column in columns]
        lacked = [word for column, word in self._asked if column not in columns]
        if not had:
            return f"lacks {_quoted(lacked)}"
        if keep or not lacked:
            return f"has {_quoted(had)}"
        return f"has {_quoted(had)} but lacks {_quoted(lacked)}"


def _strongest(words: list[str], strengths: np.ndarray) -> str:
    order = np.argsort(-strengths, kind="stable").tolist()
    chosen = [words[at] for at in order if strengths[at] > 0 and words[at][:1].isalpha()]
    return _quoted(chosen[:_MAX_WORDS])


def _quoted(words: list[str]) -> str:
    return listed([f"“{word}”" for word in words], _MAX_QUERY_WORDS)
