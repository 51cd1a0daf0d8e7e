"""Session ids and campaign tags, which would make a known page new at every visit."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

MAX_SECOND_LOOKS = 5

_KNOWN = re.compile(
    r"(?:s|sid|sess|session)=(?=[a-z]*\d)[0-9a-z]{20,}$"
    r"|(?:phpsessid|(?:j|asp)?session_?id\w*|sessid|oscsid|zenid|cfid|cftoken"
    r"|utm_\w+|[gd]clid|[gw]braid|gad_source|srsltid|fbclid|msclkid|yclid|twclid|ttclid|igshid"
    r"|mc_[ce]id|mkt_tok|_ga|_gl|_hsenc|_hsmi|__hs[a-z]{2}|(?:pk|mtm)_(?:campaign|kwd|source|medium)"
    r")=",
    re.IGNORECASE,
)
_IN_PATH = re.compile(r";(?:jsessionid|phpsessid|sid)=[^/]*|/\(S\([0-9a-z]{24}\)\)", re.IGNORECASE)
_TOKEN = re.compile(r"(?<=[?&;])([^=&?;]+)=(?=[a-zA-Z_-]*\d|[a-f]{8})[\w%.-]{8,}(?=[&#]|$)")


def without_tracking(url: str) -> str:
    """Drop the marks that are known by name."""
    address, hash, route = url.partition("#")
    path, mark, query = address.partition("?")
    return _without(_IN_PATH.sub("", path) + mark + query + hash + route, _KNOWN.match)


def _without(url: str, is_mark: Callable[[str], object]) -> str:
    address, hash, route = url.partition("#")
    path, _, query = address.partition("?")
    pairs = query.split("&")
    kept = [pair for pair in pairs if not is_mark(pair)]
    if len(kept) == len(pairs):
        return url
    return path + ("?" + "&".join(kept) if any(kept) else "") + hash + route


class SessionMarks:
    """Learns a site's own name for its session id, whose value differs between two loads."""

    def __init__(self) -> None:
        self._learned: set[str] = set()
        self._tried: set[str] = set()
        self._looks = 0

    def stripped(self, url: str) -> str:
        return _without_names(without_tracking(url), self._learned)

    def learn(self, links: list[str], load_again: Callable[[], list[str]]) -> None:
        first = _tokens_in(links)
        suspects = [name for name in first if name not in self._tried and _is_idle(first[name])]
        if not suspects or self._looks >= MAX_SECOND_LOOKS:
            return
        self._looks += 1
        self._tried.update(suspects)
        second = _tokens_in(load_again())
        for name in suspects:
            before, after = first[name], second.get(name, {})
            shared = before.keys() & after.keys()
            if len(shared) > 1 and all(before[bare].isdisjoint(after[bare]) for bare in shared):
                self._learned.add(name)


def _without_names(url: str, names: set[str]) -> str:
    return _without(url, lambda pair: pair.partition("=")[0] in names) if names else url


def _tokens_in(links: Iterable[str]) -> dict[str, dict[str, set[str]]]:
    """For each parameter that holds a token: the links that carry it, by their bare addresses."""
    tokens: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for link in links:
        for name in _TOKEN.findall(link):
            tokens[name][_without_names(link, {name})].add(link)
    return tokens


def _is_idle(carriers: dict[str, set[str]]) -> bool:
    """A parameter that chooses the page has many values at one address. A mark has not."""
    return len(carriers) > 1 and sum(map(len, carriers.values())) < 2 * len(carriers)
