"""One pass over a run's records, in bounded memory."""

import heapq
import os
import random
import re
import string
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from outliers.errors import OutliersError
from outliers.scrapers.verifying.flattening import clipped, flatten
from outliers.scrapers.verifying.rules import Rules
from outliers.scrapers.verifying.violations import MAX_LISTED_ROWS, RuleTally
from outliers.sources.records import read_records
from outliers.sources.tables.rows import folded

MAX_SAMPLED = 1_000
MAX_FIELDS = 2_000
_MAX_SKETCHES, _MAX_ROWS_PER_SKETCH = 200, 10
_SKETCH = bytes.maketrans(
    (string.ascii_letters + string.digits).encode() + bytes(range(128, 256)),
    b"a" * 52 + b"9" * 10 + b"a" * 128,
)
_RUNS = re.compile(rb"(?<=a)[a ]+|(?<=9)9+")

Cell = tuple[int, str]
"""A record's number, from 1, and its value."""
Records = Iterable[Mapping[str, Any]] | str | os.PathLike[str]


class FieldTally:
    def __init__(self) -> None:
        self.filled = 0
        self._drawn: list[tuple[float, int, str]] = []
        self._by_sketch: dict[bytes, list[Cell]] = {}
        self._gaps: list[int] = []
        self._last_row = 0

    def add(self, row: int, text: str, priority: float) -> None:
        """Keep the values with the highest lots. Fields share a record's lot, to stay in step."""
        self.filled += 1
        if row > self._last_row + 1:
            self._gaps = self.empty_rows(row - 1)
        self._last_row = row
        if len(self._drawn) < MAX_SAMPLED:
            heapq.heappush(self._drawn, (priority, row, clipped(text)))
        elif priority > self._drawn[0][0]:
            heapq.heapreplace(self._drawn, (priority, row, clipped(text)))
        # A sample misses a few odd rows in a million, so the first of each rough shape stay too.
        sketch = _RUNS.sub(b"", text[:40].encode(errors="replace").translate(_SKETCH))
        cells = self._by_sketch.get(sketch)
        if cells is None and len(self._by_sketch) < _MAX_SKETCHES:
            cells = self._by_sketch[sketch] = []
        if cells is not None and len(cells) < _MAX_ROWS_PER_SKETCH:
            cells.append((row, clipped(text)))

    def sample(self, most: int = MAX_SAMPLED) -> list[Cell]:
        """Return an even draw of the values, in the records' order."""
        return sorted((row, text) for _, row, text in heapq.nlargest(most, self._drawn))

    def kept(self) -> list[Cell]:
        return sorted({*self.sample(), *(c for cells in self._by_sketch.values() for c in cells)})

    def empty_rows(self, records: int) -> list[int]:
        """Return the first records that have no value."""
        room = MAX_LISTED_ROWS - len(self._gaps)
        return [*self._gaps, *range(self._last_row + 1, records + 1)[:room]] if room else self._gaps


class Tally:
    """`names` are the fields that are known, which a header in another letter case still means."""

    def __init__(self, names: Collection[str] = (), rules: Rules | None = None) -> None:
        self.records = 0
        self.fields: dict[str, FieldTally] = {}
        self.keys: set[str] = set()
        """The fields that some record has, with a value or without."""
        self._rules = rules or Rules()
        self.ruled = {name: RuleTally(rule) for name, rule in self._rules.fields.items()}
        self._known = dict.fromkeys([*names, *self._rules.fields])
        self._by_folded = {folded(name): name for name in reversed(self._known)}
        self._spellings: dict[str, str] = {}
        self._priorities = random.Random(0)

    def add_all(self, records: Records) -> "Tally":
        if isinstance(records, str | os.PathLike):
            records = read_records(records, expect=self._known)
        elif hasattr(records, "itertuples") and hasattr(records, "to_dict"):
            records = records.to_dict("records")  # Iterating a pandas DataFrame gives its header.
        if isinstance(records, Mapping | str) or not isinstance(records, Iterable):
            raise OutliersError(f"records must be a list of dicts, not {type(records).__name__}")
        for record in records:
            self.add(record)
        return self

    def add(self, record: Mapping[str, Any]) -> None:
        texts = flatten(record)
        if not self.keys.issuperset(texts):
            texts = self._with_known_names(texts)
        self.records += 1
        priority = self._priorities.random()
        for name, text in texts.items():
            if text:
                self.fields[name].add(self.records, text, priority)
        for name, text in self._rules.subjects(texts):
            self.ruled[name].add(self.records, text)

    def field(self, name: str) -> FieldTally:
        if name not in self.fields:
            self.fields[name] = FieldTally()
        return self.fields[name]

    def _with_known_names(self, texts: dict[str, str]) -> dict[str, str]:
        renamed = {}
        for key, text in texts.items():
            name = key if key in self._known else self._spelling(key)
            name = key if name in texts else name
            renamed[name] = text
            self.keys.add(name)
            self.field(name)
        if max(len(self.fields), len(self._spellings)) > MAX_FIELDS:
            raise OutliersError(
                f"the records have over {MAX_FIELDS:,} different fields; "
                "if keys hold data, such as ids, write them as values"
            )
        return renamed

    def _spelling(self, key: str) -> str:
        if key not in self._spellings:
            self._spellings[key] = self._by_folded.get(folded(key), key)
        return self._spellings[key]
