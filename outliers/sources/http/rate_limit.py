"""When a host may be asked again."""

import threading

MAX_WAIT = 120.0
"""A page that would have to wait more seconds than this for its host is skipped instead."""
MAX_STALLS = 5
"""Timeouts in a row after which a host is given up. It is twice this once it has sent a page."""

_FIRST_PENALTY = 0.25
_MAX_PENALTY = 8.0
_RECOVERY = 0.85
_MAX_REFUSALS = 8
_REST_SECONDS = 600.0


class RateLimit:
    """The gap between requests to one host. Times are on any steady clock."""

    def __init__(self, delay: float) -> None:
        self.opens_at = 0.0
        self.cause = ""
        """Why the host is closed, when it is the host that wants it."""
        self._delay = delay
        self._crawl_delay = 0.0
        self._penalty = 0.0
        self._refusals = self._stalls = 0
        self._max_stalls = MAX_STALLS
        self._lock = threading.Lock()

    def is_closed(self, now: float) -> bool:
        """Whether the host wants a longer wait than anyone should sit through."""
        return self.opens_at - now > max(MAX_WAIT, self._delay)

    def claim(self, now: float, crawl_delay: float = 0) -> bool:
        """Take the right to send a request now, if it is time."""
        with self._lock:
            self._crawl_delay = crawl_delay
            if now < self.opens_at:
                return False
            self._keep_gap(now)
            return True

    def record(self, now: float, status: int | None, retry_after: float | None) -> None:
        """Slow down after a 429, and speed up again, gradually, after anything else."""
        with self._lock:
            if status == 429:
                self._refusals += 1
                self._penalty = min(max(2 * self._penalty, _FIRST_PENALTY), _MAX_PENALTY)
            else:
                self._refusals = 0
                self._penalty = self._penalty * _RECOVERY if self._penalty > 0.01 else 0
            self._keep_gap(now)
            if retry_after:
                self._close(now + retry_after, f"the host asks for a pause of {retry_after:,.0f} s")
            if self._refusals >= _MAX_REFUSALS:
                self._close(now + _REST_SECONDS, "the host keeps answering HTTP 429; try --delay")

    def record_stall(self, now: float) -> None:
        with self._lock:
            self._stalls += 1
            if self._stalls >= self._max_stalls:
                cause = f"the host timed out on {self._max_stalls} pages in a row; see --timeout"
                self._close(now + _REST_SECONDS, cause)

    def record_page(self) -> None:
        """The host answered for a page, and not only for its robots.txt."""
        with self._lock:
            self._stalls, self._max_stalls = 0, 2 * MAX_STALLS

    def _keep_gap(self, now: float) -> None:
        cause = f"robots.txt asks for {self._crawl_delay:,.0f} s between requests"
        self._close(now + max(self._delay, self._crawl_delay, self._penalty), cause)

    def _close(self, until: float, cause: str) -> None:
        if until > self.opens_at:
            self.opens_at, self.cause = until, cause
