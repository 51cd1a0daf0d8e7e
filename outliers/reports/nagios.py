"""Output for Nagios, Icinga and their kin, as the Monitoring Plugins guidelines have it."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from outliers.phrases import shortened
from outliers.reports.terminal import plain

State = Literal["ok", "warning", "broken"]

_STATES = {"ok": ("OK", 0), "warning": ("WARNING", 1), "broken": ("CRITICAL", 2)}
_SUMMARY_WIDTH = 200
_DETAIL_WIDTH = 400
_MAX_BYTES = 4000  # Nagios reads 4 KB of a plugin's output.


class Metric(NamedTuple):
    """A count, as performance data. A value above `warning` or `critical` is in that state."""

    label: str
    value: int
    warning: int | None = None
    critical: int | None = None
    most: int | None = None


def print_nagios(
    state: State, summary: str, metrics: Iterable[Metric] = (), details: Iterable[str] = ()
) -> int:
    """Print the status line, then a line for each detail that fits. Return the exit code."""
    name, code = _STATES[state]
    line = f"OUTLIERS {name}: {_text(summary, _SUMMARY_WIDTH)}"
    if data := " ".join(map(_performance, metrics)):
        line += f" | {data}"
    print(line)
    room = _MAX_BYTES - len(line.encode())
    for detail in details:
        line = _text(detail, _DETAIL_WIDTH)
        room -= len(line.encode()) + 1
        if room < 0:
            break
        print(line)
    return code


def _text(text: str, width: int) -> str:
    """A bar would start the performance data, on any line."""
    return shortened(plain(text).replace("|", "¦"), width)


def _performance(metric: Metric) -> str:
    numbers = metric.value, metric.warning, metric.critical, 0, metric.most
    return f"'{metric.label}'=" + ";".join("" if n is None else str(n) for n in numbers)
