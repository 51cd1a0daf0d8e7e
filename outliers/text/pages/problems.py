"""Every reason why a page cannot be judged, and what each command calls it.

To add a problem, give it a line in `PROBLEMS` and one check: phrases under its name in
`stand_in_phrases.toml`, a test in `stand_in_markup.py`, or `Problem.named(name)` wherever it
comes to light.
"""

from typing import Literal, NamedTuple, Self

SkipKind = Literal[
    "unreachable",
    "forbidden",
    "gone",
    "unsupported",
    "too-large",
    "unreadable",
    "empty",
    "wall",
    "needs-javascript",
]
ProblemOutcome = Literal["busy", "wall", "gone", "parked", "lost-selector", "unreadable"]
ProblemStatus = Literal["outage", "gone", "wall", "lost-selector", "unreadable", "topic"]


class Words(NamedTuple):
    """What users are told of a problem. All but the reason are promised."""

    kind: SkipKind
    """In `Skipped.kind`."""
    outcome: ProblemOutcome
    """In `history()`."""
    status: ProblemStatus
    """In the events and the list of `watch`."""
    reason: str = ""
    """Empty if its check words the reason."""


PROBLEMS = {
    # The server did not give the page.
    "unreachable": Words("unreachable", "busy", "outage"),
    "gone": Words("gone", "gone", "gone"),
    "forbidden": Words("forbidden", "wall", "wall"),
    "disallowed": Words(
        "forbidden", "wall", "wall", "robots.txt disallows it; --ignore-robots is for your own site"
    ),
    # A stand-in came in its place.
    "bot-challenge": Words("wall", "wall", "wall", "a bot challenge"),
    "log-in": Words("wall", "wall", "wall", "a log-in page"),
    "members-only": Words("wall", "wall", "wall", "a log-in page"),
    "paywall": Words("wall", "wall", "wall", "a paywall"),
    "age-check": Words("wall", "wall", "wall", "an age check"),
    "cookie-wall": Words("wall", "wall", "wall", "a cookie wall"),
    "access-denied": Words("wall", "wall", "wall", 'an "access denied" page'),
    "wall": Words("wall", "wall", "wall"),
    "busy": Words("unreachable", "busy", "outage", "a busy, maintenance or server error page"),
    "not-found": Words("gone", "gone", "gone", 'a "not found" page'),
    "placeholder": Words("gone", "gone", "gone", "a web server's or host's placeholder page"),
    "parked": Words("gone", "parked", "topic", "a parked or expired domain"),
    "redirects-home": Words("gone", "gone", "gone", "it redirects to the site's home page"),
    "shows-home": Words("gone", "gone", "gone", "it answers with the site's home page"),
    "needs-javascript": Words(
        "needs-javascript",
        "wall",
        "wall",
        "a page that shows its content only with JavaScript; fetch it with --render auto",
    ),
    "forwards": Words("empty", "wall", "wall", "a page that only forwards to another"),
    "frames": Words(
        "empty",
        "unreadable",
        "unreadable",
        "a page that only frames others; give their addresses instead",
    ),
    # The page came, and gave nothing to read.
    "empty": Words("empty", "unreadable", "unreadable"),
    "revisit": Words("empty", "unreadable", "unreadable"),
    "unsupported": Words("unsupported", "unreadable", "unreadable"),
    "too-large": Words("too-large", "unreadable", "unreadable"),
    "unreadable": Words("unreadable", "unreadable", "unreadable"),
    "lost-selector": Words(
        "unreadable", "lost-selector", "lost-selector", "the selector matches nothing"
    ),
}


class Problem(NamedTuple):
    """Why there is nothing to judge. Code tells problems apart by name, never by reason."""

    name: str
    """A key of `PROBLEMS`."""
    reason: str

    @classmethod
    def named(cls, name: str) -> Self:
        """Return a problem with its usual reason."""
        return cls(name, PROBLEMS[name].reason)

    @property
    def kind(self) -> SkipKind:
        return PROBLEMS[self.name].kind

    @property
    def outcome(self) -> ProblemOutcome:
        return PROBLEMS[self.name].outcome

    @property
    def status(self) -> ProblemStatus:
        return PROBLEMS[self.name].status
