"""The user's own rules: the template of what a run must deliver."""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from outliers.errors import OutliersError
from outliers.phrases import counted, shortened
from outliers.scrapers.amounts import (
    DecimalMark,
    decimal_mark,
    first_amount,
    whole_amount,
)
from outliers.scrapers.verifying.safe_regex import SafeRegex
from outliers.stored_formats import check_keys

_RULE_KEYS = ("required", "type", "min", "max", "pattern", "list")


def _is_integer(text: str, mark: DecimalMark = ".") -> bool:
    number = whole_amount(text, mark)
    return number is not None and number.is_integer()


def _is_date(text: str) -> bool:
    try:
        datetime.fromisoformat(text)
    except ValueError:
        return False
    return True


TYPES: dict[str, tuple[str, Callable[[str], object]]] = {
    "text": ("text", lambda text: whole_amount(text) is None),
    "integer": ("an integer", _is_integer),
    "number": ("a number", lambda text: whole_amount(text) is not None),
    "boolean": ("true or false", lambda text: text in ("true", "false")),
    "date": ("an ISO 8601 date", _is_date),
    "url": ("an http(s) URL", re.compile(r"https?://[^\s/?#]\S*", re.IGNORECASE).fullmatch),
    "email": ("an e-mail address", re.compile(r"[^\s@]+@[^\s@.]+(\.[^\s@.]+)+").fullmatch),
}


@dataclass(frozen=True)
class FieldRule:
    required: bool = False
    type: str | None = None
    min: float | None = None
    max: float | None = None
    pattern: SafeRegex | None = None
    list: bool = False
    """The other rules hold for each of the comma-separated items."""
    mark: DecimalMark = "."
    """The decimal mark. It is learned from the field's values, and is not stored."""

    @property
    def reads_amounts(self) -> bool:
        return self.type == "integer" or self.min is not None or self.max is not None

    def for_column(self, values: Iterable[str], earlier: Sequence[str] = ()) -> "FieldRule":
        return replace(self, mark=decimal_mark(values, earlier)) if self.reads_amounts else self

    def violation(self, text: str) -> str | None:
        """Say what a value should be, if it is not."""
        if not text:
            return "must have a value" if self.required else None
        items = map(str.strip, text.split(",")) if self.list else [text]
        return next((violation for item in items for violation in self._violations(item)), None)

    def _violations(self, text: str) -> Iterator[str]:
        if self.type and not self._is_of(self.type, text):
            yield f"must be {TYPES[self.type][0]}"
        if self.min is not None or self.max is not None:
            amount = first_amount(text, self.mark)
            if amount is None:
                yield "must hold a number"
            elif bound := _passed(amount, self.min, self.max):
                yield f"must be {bound}"
        if self.pattern and not self.pattern.matches(text):
            yield f"must match {shortened(self.pattern.text, 60)}"

    def _is_of(self, kind: str, text: str) -> object:
        return _is_integer(text, self.mark) if kind == "integer" else TYPES[kind][1](text)

    def as_json(self) -> dict[str, Any]:
        given = vars(self) | {"pattern": self.pattern and self.pattern.text, "mark": None}
        return {k: v for k, v in given.items() if v is not None and v is not False}


@dataclass(frozen=True)
class Rules:
    fields: Mapping[str, FieldRule] = field(default_factory=dict)
    min_records: float | None = None
    max_records: float | None = None

    @classmethod
    def from_json(cls, data: Any, label: str) -> "Rules":
        """Read `{"records": {"min", "max"}, "fields": {NAME: {RULE: ...}}}`."""
        for name, rule in _table(data, None, label).items():
            if name not in ("records", "fields") and _is_rule(rule):
                raise OutliersError(f"{label}: the rules of a field go under [fields.{name}]")
        data = _table(data, ("records", "fields"), label)
        records = _table(data.get("records", {}), ("min", "max"), f"{label}, records")
        fields = _table(data.get("fields", {}), None, f"{label}, fields")
        rules = {str(name): _field_rule(rule, f"{label}, {name}") for name, rule in fields.items()}
        return cls(rules, *_range(records, f"{label}, records"))

    def as_json(self) -> dict[str, Any]:
        records = {"min": self.min_records, "max": self.max_records}
        return {
            "records": {key: value for key, value in records.items() if value is not None},
            "fields": {name: rule.as_json() for name, rule in self.fields.items()},
        }

    def subjects(self, texts: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        """Yield the name and the text of each field of a flat record that has a rule."""
        for name in self.fields:
            text = texts.get(name)
            if text is None:  # A rule may name the parent of nested fields.
                text = ",".join(t for n, t in texts.items() if t and n.startswith(f"{name}."))
            yield name, text

    def count_violation(self, records: int) -> str | None:
        bound = _passed(records, self.min_records, self.max_records)
        return bound and f"{counted(records, 'record')}, but there must be {bound}"


def _passed(number: float, least: float | None, most: float | None) -> str | None:
    if least is not None and number < least:
        return f"at least {least:,}"
    return f"at most {most:,}" if most is not None and number > most else None


def _field_rule(data: Any, subject: str) -> FieldRule:
    data = _table(data, _RULE_KEYS, subject)
    for key in ("required", "list"):
        if not isinstance(data.get(key, False), bool):
            raise OutliersError(f"{subject}: {key} must be true or false")
    kind, pattern = data.get("type"), data.get("pattern")
    if kind is not None and (not isinstance(kind, str) or kind not in TYPES):
        raise OutliersError(f"{subject}: there is no type {kind!r}; use {', '.join(TYPES)}")
    if pattern is not None and not isinstance(pattern, str):
        raise OutliersError(f"{subject}: pattern must be a regular expression in quotes")
    return FieldRule(
        data.get("required", False),
        kind,
        *_range(data, subject),
        pattern=None if pattern is None else SafeRegex(pattern, subject),
        list=data.get("list", False),
    )


def _range(data: Mapping[str, Any], subject: str) -> tuple[float | None, float | None]:
    least, most = data.get("min"), data.get("max")
    for bound in (least, most):
        is_number = isinstance(bound, int | float) and not isinstance(bound, bool)
        if bound is not None and not (is_number and abs(bound) < math.inf):
            raise OutliersError(f"{subject}: min and max must be numbers, not {bound!r}")
    if least is not None and most is not None and least > most:
        raise OutliersError(f"{subject}: min is greater than max")
    return least, most


def _is_rule(data: Any) -> bool:
    return isinstance(data, Mapping) and any(key in data for key in _RULE_KEYS)


def _table(data: Any, keys: Collection[str] | None, subject: str) -> Mapping[str, Any]:
    if not isinstance(data, Mapping):
        raise OutliersError(f"{subject}: expected names with values, not {type(data).__name__}")
    if keys is not None:
        check_keys(data, list(keys), subject)
    return data
