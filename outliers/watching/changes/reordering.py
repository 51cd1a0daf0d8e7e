"""Tell a reshuffled list from a line that moved to where it means something else."""

import re
from collections import Counter
from collections.abc import Sequence

from outliers.watching.changes.lines import HEADINGS, Line, record_digests

_SEPARATOR = re.compile(r"\s*[,|·•、]\s*")


def displaced(old: Sequence[Line], new: Sequence[Line]) -> list[Line]:
    """Return the lines whose context changed: their row or card, their heading, their label."""
    before = Counter(_contexts(old))
    lines = []
    for line, context in zip(new, _contexts(new), strict=True):
        before[context] -= 1
        if before[context] < 0:
            lines.append(line)
    return lines


def _contexts(lines: Sequence[Line]) -> list[tuple[str, ...]]:
    digests = record_digests(lines, [line.key for line in lines])
    headings: dict[tuple[int, ...], str] = {}
    contexts = []
    previous = None
    for line in lines:
        records = line.block.records
        heading = label = ""
        if line.block.tag in HEADINGS or line.text.endswith(":"):
            headings[records] = line.key
        else:
            outwards = (records[:depth] for depth in range(len(records), -1, -1))
            heading = next((headings[scope] for scope in outwards if scope in headings), "")
        if previous and _is_labelled_by(line, previous):
            label = previous.key
        contexts.append((line.key, heading, label, *(digests[record] for record in records)))
        previous = line
    return contexts


def _is_labelled_by(line: Line, previous: Line) -> bool:
    if line.block.tag in ("td", "th", "dd", "number"):
        # The order of a JSON array of numbers matters: they are coordinates or a series.
        is_series = line.block.tag == "number" and line.block.place == previous.block.place
        return is_series or previous.block.records == line.block.records
    is_value = line.is_bare or (line.values and line.values[0].start == 0 and len(line.text) < 25)
    starts_record = line.block.records != previous.block.records
    is_priced = any(value.kind == "price" for value in line.values)
    return bool(is_value and not starts_record) or (is_priced and line.is_bare)


def is_reshuffled_inline(old: Line, new: Line) -> bool:
    """Whether a line such as "Tags: red, green, blue" only changed its order."""
    if len(old.key) != len(new.key):
        return False
    if len(new.block.links) >= 3 and sorted(old.block.links) == sorted(new.block.links):
        return old.block.links != new.block.links and sorted(old.key) == sorted(new.key)
    (old_lead, _, old_list), (new_lead, _, new_list) = (
        line.key.rpartition(": ") for line in (old, new)
    )
    items = _SEPARATOR.split(new_list)
    is_list = len(items) >= 3 and all(len(item.split()) <= 3 for item in items)
    is_list = is_list and not new.values
    return is_list and old_lead == new_lead and sorted(items) == sorted(_SEPARATOR.split(old_list))
