"""Keep the cost of parsing in proportion to the page.

An HTML parser looks through its open elements at nearly every tag, and opens unclosed `<b>` and
`<font>` elements again in each paragraph, so its work is the number of tags times their depth.
"""

import re
from collections import Counter

import numpy as np

from outliers.text.blocks import BLOCK_TAGS

MAX_DEPTH = 200
_MAX_WORK = 2_000_000
_MAX_UNCHECKED_BYTES = 8_000
_MAX_TAGS_FOR_QUICK_ESTIMATE = 8_000
# Tags closed in the wrong order pile up unseen, so a very long page is never taken on trust.
_ASSUMED_DEPTH = 30

# These have no end tag, or end by themselves at the next of their kind.
_NEVER_NESTED = frozenset(
    b"""area base br col embed head hr img input li link meta option p param
    path source tbody td th tr track wbr""".split()
)
# The first two letters of the commonest of them, and of SVG's shapes, which close themselves.
_NEVER_NESTED_STARTS = b"br hr im in li me p> so td tr wb ci pa po re".split()
_FORMATTING_TAGS = frozenset(
    b"a b big body code em font html i nobr s small strike strong tt u".split()
)
_RUNAWAY = re.compile(
    rb"""<[a-zA-Z](?:(?:[^\s<=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|=)*+[\s<]++){500}"""
)
_TAG = re.compile(
    rb"<!--.*?(?:-->|\Z)"
    rb"|<(script|style|textarea|title)\b[^<>]*+(?<!/)>.*?(?:</\1\s*>|\Z)"
    rb"""|<(/?)([a-z][^\s/<>]*+)(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+>""",
    re.IGNORECASE | re.DOTALL,
)


def limit_nesting(html: bytes) -> bytes:
    """Return the page as it is or, if it is too deep to parse quickly, with the same text flat."""
    if len(html) < _MAX_UNCHECKED_BYTES:
        return html
    html = without_runaway_tags(html)
    if _estimated_work(html) < _MAX_WORK:
        return html
    return _TAG.sub(_Flattener().rewrite, html)


def without_runaway_tags(html: bytes) -> bytes:
    """Keep as text what follows a stray "<": as attributes, each word is compared with the rest."""
    pieces = []
    done = place = 0
    while place < len(html):
        end = html.find(b">", place)
        end = len(html) if end < 0 else end
        if end - place > _MAX_UNCHECKED_BYTES:
            start = html.find(b"<", html.rfind(b">", 0, place) + 1, end)
            if start >= 0 and (runaway := _RUNAWAY.search(html, start, end)):
                pieces += [
                    html[done : runaway.start()],
                    html[runaway.start() : end].replace(b"<", b"&lt;"),
                ]
                done = end
        place = end + _MAX_UNCHECKED_BYTES
    return b"".join([*pieces, html[done:]]) if pieces else html


def _name_keys() -> np.ndarray:
    """Map a tag's first two bytes to a small number, 0 for those that do not nest."""
    letters = np.zeros(256, np.uint16)
    letters[97:123] = letters[65:91] = np.arange(1, 27)
    keys = (letters[:, None] * 27 + letters) * (letters[:, None] > 0)
    for start in _NEVER_NESTED_STARTS:
        keys[keys == keys[start[0], start[1]]] = 0
    return keys.ravel()


_KEYS = _name_keys()


def _estimated_work(html: bytes) -> int:
    data = np.frombuffer(html, np.uint8)
    opening = data[:-3] == ord("<")
    tags = int(np.count_nonzero(opening))
    if tags * tags < _MAX_WORK:
        return tags * tags
    if tags < _MAX_TAGS_FOR_QUICK_ESTIMATE:
        # Even thousands of levels parse quickly here, provided that they are closed.
        ends = int(np.count_nonzero(opening & (data[1:-2] == ord("/"))))
        if (work := tags * abs(tags - 2 * ends)) < _MAX_WORK:
            return work
    starts = opening.nonzero()[0] + 1
    closing = data[starts] == ord("/")
    starts += closing
    keys = _KEYS[data[starts].astype(np.intp) * 256 + data[starts + 1]]
    steps = np.where(closing, -1, 1) * (keys > 0)
    unclosed = np.bincount(keys, steps).clip(0).sum()
    return tags * int(max(steps.cumsum().max(), unclosed, _ASSUMED_DEPTH))


class _Flattener:
    """Drops formatting tags, closes elements in order, and opens none past `MAX_DEPTH`."""

    def __init__(self) -> None:
        self._open: list[bytes] = []
        self._counts: Counter[bytes] = Counter()

    def rewrite(self, tag: re.Match[bytes]) -> bytes:
        name = (tag[3] or b"").lower()
        if not name or name in _NEVER_NESTED:
            return tag[0]
        if name in _FORMATTING_TAGS:
            return b""
        if tag[2]:
            return self._close(name) if self._counts[name] else self._stand_in(name)
        if tag[0].endswith(b"/>"):
            return tag[0][:-2] + b"></%s>" % name
        if len(self._open) == MAX_DEPTH:
            # Start again from a shallower place, so that the element can still be opened.
            return self._unwind(MAX_DEPTH // 2) + self.rewrite(tag)
        self._open.append(name)
        self._counts[name] += 1
        return tag[0]

    def _close(self, name: bytes) -> bytes:
        depth = len(self._open) - 1
        while self._open[depth] != name:
            depth -= 1
        return self._unwind(depth)

    def _unwind(self, depth: int) -> bytes:
        names = self._open[depth:]
        del self._open[depth:]
        for name in names:
            self._counts[name] -= 1
        return b"".join(b"</%s>" % name for name in reversed(names))

    @staticmethod
    def _stand_in(name: bytes) -> bytes:
        return b"<br>" if name.decode(errors="replace") in BLOCK_TAGS else b""
