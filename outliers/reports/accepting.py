"""Accepting findings in an HTML report. `templates/accepting.html` says how a page uses it."""

from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from outliers.jobs.accepting.accepted import Accepted, AcceptedFinding
from outliers.jobs.accepting.reading import as_stored, stored_finding
from outliers.reports.pages import script_data
from outliers.reports.terminal import plain


class NextRun(NamedTuple):
    """How to use the file that a report saves."""

    file: str = "accepted.json"
    command: str = "--accept accepted.json"
    hides_secrets: bool = False


class AcceptForm:
    """Gathers, while a page is written, the entries that its buttons can add to the file."""

    def __init__(self, accepted: Accepted, next_run: NextRun) -> None:
        self.accepted, self.next_run = accepted, next_run
        self._offers: dict[AcceptedFinding, int] = {}

    def offer(self, entries: Iterable[AcceptedFinding]) -> str:
        """Return the value of `data-accept` for a button that accepts all of these."""
        numbers = (self._offers.setdefault(entry, len(self._offers)) for entry in entries)
        return " ".join(map(str, dict.fromkeys(numbers)))

    def data(self) -> Markup:
        offers = [stored_finding(e._replace(excerpt=plain(e.excerpt or ""))) for e in self._offers]
        return script_data({"file": as_stored(self.accepted), "offers": offers})
