"""What one request brought back, and what that means for the page."""

import time
from dataclasses import dataclass, field
from http import HTTPStatus

from outliers.sources.http.lifetimes import http_time
from outliers.sources.http.messages import Headers
from outliers.text.content import Body
from outliers.text.formats.reading import read_body
from outliers.text.pages.problems import Problem

REDIRECTS = {301, 302, 303, 307, 308}

_RETRYABLE_STATUSES = {408, 425, 429, 500, 502, 503, 504}
_CHALLENGE_STATUSES = {403, 429, 503}
_PROBLEMS = {
    401: "forbidden",
    402: "forbidden",
    403: "forbidden",
    404: "gone",
    410: "gone",
    451: "forbidden",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """The outcome of one request, before any redirect or retry."""

    status: int | None = None
    headers: Headers = field(default_factory=Headers)
    body: bytes = b""
    problem: Problem | None = None
    retryable: bool = False
    """The problem may be gone in a moment."""
    public: bool = False
    timed_out: bool = False

    @property
    def location(self) -> str | None:
        if self.status not in REDIRECTS or not self.headers.get("Location"):
            return None
        # Headers arrive as Latin-1, while servers write the raw bytes of a path.
        return self.headers["Location"].encode("latin-1").decode(errors="surrogateescape")

    @property
    def retry_after(self) -> float | None:
        value = (
            self.headers.get("Retry-After", "").strip()
            if self.status in _RETRYABLE_STATUSES
            else ""
        )
        if value.isdecimal():
            return min(float(value), 1e9)
        moment = http_time(value)
        return None if moment is None else max(moment - time.time(), 0)


def answer_from(status: int, headers: Headers, body: bytes, *, public: bool) -> Answer:
    problem = None
    if status >= 400:
        problem = status_problem(status)
    if status in _CHALLENGE_STATUSES and _is_challenge(headers, body):
        problem = Problem(
            "bot-challenge", f"a bot challenge stands before the page (HTTP {status})"
        )
    retryable = status in _RETRYABLE_STATUSES and problem is not None and problem.kind != "wall"
    return Answer(
        status=status,
        headers=headers,
        body=body,
        problem=problem,
        retryable=retryable,
        public=public,
    )


def status_problem(status: int) -> Problem:
    phrase = next((known.phrase for known in HTTPStatus if known == status), "")
    return Problem(_PROBLEMS.get(status, "unreachable"), f"HTTP {status} {phrase}".strip())


def _is_challenge(headers: Headers, body: bytes) -> bool:
    if headers.get("cf-mitigated") == "challenge":
        return True
    problem = read_body(Body(body, headers.get("Content-Type", ""))).problem
    return problem is not None and problem.name == "bot-challenge"
