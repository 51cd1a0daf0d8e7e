"""Session ids and campaign tags, which would make a known page new at every visit.

A name alone may mislead: `sid` is a story's id on some sites, and `session_id` a talk's. So a
value is kept if a page offers it as one choice among several.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator

from outliers.sources.http import Reply

MAX_SECOND_LOOKS = 5
MIN_CARRIERS = 5
"""Addresses on a page that must carry an unknown session id, unless half of its links do."""
MIN_CHOICES = 3
"""Values that a page must offer at one address, for them to be taken as names of pages."""

_SURE = re.compile(
    r"(?:phpsessid|(?:j|asp)session_?id\w*|oscsid|zenid|cfid|cftoken"
    r"|utm_\w+|[gd]clid|[gw]braid|gad_source|srsltid|fbclid|msclkid|yclid|twclid|ttclid|igshid"
    r"|mc_[ce]id|mkt_tok|_ga|_gl|_hsenc|_hsmi|__hs[a-z]{2}|(?:pk|mtm)_(?:campaign|kwd|source|medium)"
    r")=",
    re.IGNORECASE,
)
_LIKELY = re.compile(
    r"(?:s|sid|sess|session)=(?=[a-z]*\d)[0-9a-z]{20,}$|(?:session_?id\w*|sessid)=(?:.{8}|$)",
    re.IGNORECASE,
)
_IN_PATH = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/]*|/\(S\([0-9a-z]{24}\)\)", re.IGNORECASE)
_TOKEN_PAIR = re.compile(r"[^=]+=(?=[a-zA-Z_-]*\d|[a-f]{8})[\w%.-]{4,}")
_TOKEN_SEGMENT = re.compile(r"(?=[a-zA-Z]*\d)[0-9a-zA-Z]{16,}")

_Slot = str | tuple[int, int]
"""Where a token stands: a parameter's name, or the place and length of a path's segment."""
_Carriers = dict[str, set[str]]
"""The tokens in one slot, by the address that is left without them."""


def without_tracking(url: str, keep: Collection[str] = ()) -> str:
    """Drop the marks that are known by name. `keep` has pairs that only look like session ids."""
    address, hash, route = url.partition("#")
    path, mark, query = address.partition("?")
    return _without(
        _IN_PATH.sub("", path) + mark + query + hash + route,
        lambda pair: _SURE.match(pair) or (_LIKELY.match(pair) and pair not in keep),
    )


def links_without_tracking(links: list[str]) -> list[str]:
    """The same for the links of one page, which show what to keep."""
    keep = _choices_in(links, _LIKELY.match)
    return [without_tracking(link, keep) for link in links]


def final_address(reply: Reply) -> str:
    """Where a link led, without the marks that were added on the way."""
    return without_tracking(reply.final_url, _pairs(reply.url))


class SessionMarks:
    """Learns where a site puts its session id, whose value differs between two loads."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self._segments: dict[_Slot, str] = {}
        self._choices: set[str] = set()
        self._tried: set[_Slot] = set()
        self._looks = 0

    def stripped(self, url: str) -> str:
        """A path may lead nowhere without its segment, so that keeps the value first seen."""
        url = without_tracking(url, self._choices)
        if self.names:
            url = _without(url, lambda pair: self._is_learned(pair) and pair not in self._choices)
        for slot, token in _segment_tokens(url) if self._segments else ():
            url = url.replace(token, self._segments.get(slot, token), 1)
        return url

    def learn(self, links: list[str], load_again: Callable[[], list[str]]) -> None:
        """Take in the links of one page, as they are written."""
        self._choices |= _choices_in(links, lambda one: _LIKELY.match(one) or self._is_learned(one))
        first = _tokens_in(map(self.stripped, links))
        enough = max(min(MIN_CARRIERS, len(links) / 2), 2)
        suspects = [one for one in first if one not in self._tried and _is_idle(first[one], enough)]
        if not suspects or self._looks >= MAX_SECOND_LOOKS:
            return
        self._looks += 1
        self._tried.update(suspects)
        second = _tokens_in(map(self.stripped, load_again()))
        for slot in suspects:
            before, after = first[slot], second.get(slot, {})
            shared = [bare for bare in before if bare in after]
            if len(shared) < 2 or any(before[bare] & after[bare] for bare in shared):
                continue
            if isinstance(slot, str):
                self.names.add(slot)
            else:
                self._segments[slot] = min(before[shared[0]])

    def _is_learned(self, pair: str) -> bool:
        return _name(pair) in self.names


def _pairs(url: str) -> list[str]:
    return url.partition("#")[0].partition("?")[2].split("&")


def _name(pair: str) -> str:
    return pair.partition("=")[0]


def _without(url: str, is_mark: Callable[[str], object]) -> str:
    pairs = _pairs(url)
    kept = [pair for pair in pairs if not is_mark(pair)]
    if len(kept) == len(pairs):
        return url
    address, hash, route = url.partition("#")
    return address.partition("?")[0] + ("?" + "&".join(kept) if any(kept) else "") + hash + route


def _segment_tokens(url: str) -> Iterator[tuple[_Slot, str]]:
    for place, segment in enumerate(url.partition("?")[0].split("/")[3:]):
        if _TOKEN_SEGMENT.fullmatch(segment):
            yield (place, len(segment)), segment


def _tokens_in(
    links: Iterable[str], is_token: Callable[[str], object] = _TOKEN_PAIR.fullmatch
) -> dict[_Slot, _Carriers]:
    tokens: dict[_Slot, _Carriers] = defaultdict(lambda: defaultdict(set))
    for link in links:
        for pair in filter(is_token, _pairs(link)):
            tokens[_name(pair)][_without(link, pair.__eq__)].add(pair)
        for slot, segment in _segment_tokens(link):
            tokens[slot][link.replace(segment, "", 1)].add(segment)
    return tokens


def _is_idle(carriers: _Carriers, enough: float) -> bool:
    """A token that chooses the page has many values at one address. A mark has not."""
    return len(carriers) >= enough and sum(map(len, carriers.values())) < 2 * len(carriers)


def _choices_in(links: list[str], is_suspect: Callable[[str], object]) -> set[str]:
    """Return the pairs that tell pages of one address apart.

    A session id may differ from link to link, or be quoted from other visits, but is then on many
    more addresses than those few.
    """
    return {
        pair
        for slot, carriers in _tokens_in(links, is_suspect).items()
        if isinstance(slot, str) and not _is_idle(carriers, 2)
        for pairs in carriers.values()
        if len(pairs) >= MIN_CHOICES
        for pair in pairs
    }
