"""A job on its way in."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Job:
    label: str
    """How the user knows it in the other tool."""
    url: str | None = None
    """None if it cannot become a watch."""
    options: dict[str, Any] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    """What does not carry over, or not exactly. These never quote a secret."""

    def add(self, option: str, *values: str) -> None:
        self.options[option] = [*self.options.get(option, ()), *values]


def text_of(value: Any) -> str:
    """YAML and JSON give numbers where text was meant. Anything nested is no text."""
    return str(value) if isinstance(value, str | int | float) else ""


def texts_of(value: Any) -> list[str]:
    members = value if isinstance(value, list) else [value]
    return [text for member in members if (text := text_of(member)).strip()]


def mapping_of(value: Any) -> dict[str, Any]:
    return {str(key): one for key, one in value.items()} if isinstance(value, dict) else {}
