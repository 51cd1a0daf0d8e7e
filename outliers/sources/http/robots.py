"""robots.txt, as RFC 9309 has it."""

import re
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from outliers.sources.http.answers import Answer
from outliers.text.pages.problems import Problem

if TYPE_CHECKING:
    from protego import Protego

MAX_BYTES = 512 * 1024

_MAX_SITES = 5_000
_RULES_SECONDS = 3600.0
_FAILURE_SECONDS = 30.0
_AGENT_VERSION = re.compile(
    r"(?<![^\r\n])([ \t]*user-agent[ \t]*:[ \t]*[\w-]+)/[^\r\n]*", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class RobotsRules:
    parsed: "Protego | None" = None
    failure: Problem | None = None
    """Why the file could not be had, which closes the whole site."""

    def problem(self, url: str, agent: str) -> Problem | None:
        if self.parsed is None or self.parsed.can_fetch(url, _product(agent)):
            return self.failure
        return Problem.named("disallowed")

    def crawl_delay(self, agent: str) -> float:
        delay = self.parsed.crawl_delay(_product(agent)) if self.parsed else None
        return delay if delay and delay > 0 else 0


def _product(agent: str) -> str:
    """Leave our own comment out, or a group for a robot named "checker" would match."""
    return "outliers" if agent.startswith("outliers/") else agent


def rules_from(answer: Answer) -> RobotsRules:
    status, problem = answer.status, answer.problem
    if status is None and problem and problem.kind != "unreadable":
        return RobotsRules(failure=problem)
    if status is None or 300 <= status < 500:
        return RobotsRules()
    if status >= 500 and problem:
        reason = f"{problem.reason}, for robots.txt, so the page was not asked for"
        return RobotsRules(failure=problem._replace(reason=reason))
    from protego import Protego

    # A line cut in half could allow or forbid more than it was meant to.
    body = answer.body[: answer.body.rfind(b"\n") + 1] if problem else answer.body
    # A group is for a product, whatever version its line goes on to name.
    text = _AGENT_VERSION.sub(r"\1", body.decode("utf-8-sig", errors="replace"))
    return RobotsRules(Protego.parse(text))


@dataclass(slots=True)
class _CachedRules:
    lock: threading.Lock = field(default_factory=threading.Lock)
    rules: RobotsRules = field(default_factory=RobotsRules)
    expires: float = float("-inf")


class RobotsCache:
    """Each site's rules, fetched by the first thread that needs them while the others wait."""

    def __init__(self) -> None:
        self._entries: OrderedDict[str, _CachedRules] = OrderedDict()
        self._lock = threading.Lock()

    def declared_sitemaps(self, root: str) -> list[str]:
        """Return the sitemaps that a site's robots.txt names, if it has been fetched."""
        entry = self._entries.get(root)
        return list(entry.rules.parsed.sitemaps) if entry and entry.rules.parsed else []

    def rules(self, root: str, fetch: Callable[[], Answer]) -> RobotsRules:
        with self._lock:
            entry = self._entries.setdefault(root, _CachedRules())
            self._entries.move_to_end(root)
            if len(self._entries) > _MAX_SITES:
                self._entries.popitem(last=False)
        with entry.lock:
            if time.monotonic() >= entry.expires:
                rules = rules_from(fetch())
                if rules.failure and rules.failure.kind == "forbidden":
                    return rules  # The private-address guard judged this request, not the site.
                entry.rules = rules
                entry.expires = time.monotonic() + (
                    _FAILURE_SECONDS if rules.failure else _RULES_SECONDS
                )
            return entry.rules
