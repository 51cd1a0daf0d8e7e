"""Say why a result is kept or dropped, in the words of the query and of the result."""

import numpy as np

from outliers.filtering.bags import Bags
from outliers.phrases import listed
from outliers.text.words.terms import row_entries

_MAX_WORDS = 3
_MAX_QUERY_WORDS = 4


class Explainer:
    def __init__(
        self,
        bags: Bags,
        domain: np.ndarray | None,
        kept_rows: np.ndarray,
        whole_rows: np.ndarray | None,
    ) -> None:
        """`whole_rows` marks the results that hold all of the query, and not just in passing."""
        self._bags, self._domain = bags, domain
        self._kept_rows, self._whole_rows = kept_rows, whole_rows
        self._kept_users = (bags.counts > 0).T @ kept_rows.astype(float)
        self._is_word = np.array([term[0].isalpha() for term in bags.terms], bool)
        asked = enumerate(bags.vocabulary.asked.values())
        self._asked = sorted(asked, key=lambda pair: -bags.rarity[pair[0]])
        """The column and spelling of each word of the query, rarest first."""

    def reason(self, row: int, keep: bool) -> str:
        columns, values = row_entries(self._bags.vectors, row)

        def strongest(strengths: np.ndarray) -> str:
            strengths = strengths * self._is_word[columns]
            best = np.argsort(-strengths, kind="stable")[:_MAX_WORDS]
            words = [self._bags.tokens.spelling(row, c) for c in columns[best[strengths[best] > 0]]]
            return _quoted(list(filter(None, words)))

        is_asked = columns < len(self._asked)
        parts = [self._query_part(row, set(columns[is_asked].tolist()), keep)]
        telling = values * ~is_asked
        if self._domain is not None:
            own = strongest(values * self._domain[columns])
            lead = "has the domain's" if keep else "of the domain's words it has only"
            parts.append(f"{lead} {own}" if own else "has none of the domain's words")
            telling = telling * (self._domain[columns] < 0.5)
        sharers = self._kept_users[columns] - self._kept_rows[row]
        if keep and (shared := strongest(telling * sharers)):
            parts.append(f"shares {shared} with other kept results")
        if not keep and (foreign := strongest(telling * (sharers == 0))):
            parts.append(f"speaks of {foreign}")
        return "; ".join(filter(None, parts))

    def _query_part(self, row: int, columns: set[int], keep: bool) -> str:
        if self._whole_rows is None:
            return ""
        had = [word for column, word in self._asked if column in columns]
        lacked = [word for column, word in self._asked if column not in columns]
        if not had:
            return f"lacks {_quoted(lacked)}"
        if keep or self._whole_rows[row]:
            return f"has {_quoted(had)}"
        if not lacked:
            return f"has {_quoted(had)}, but seldom for its length"
        return f"has {_quoted(had)} but lacks {_quoted(lacked)}"


def _quoted(words: list[str]) -> str:
    return listed([f'"{word}"' for word in words], _MAX_QUERY_WORDS)
