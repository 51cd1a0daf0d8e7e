"""What the readers of all stored formats check: the version, and the names of the keys."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from outliers.errors import OutliersError
from outliers.phrases import listed, shortened


def check_version(version: object, newest: int, label: object) -> None:
    if type(version) is not int or version < 1:
        raise OutliersError(
            f"{label} has no valid version; it must be a whole number, such as {newest}"
        )
    if version > newest:
        raise OutliersError(f"{label} has version {version}; upgrade to a newer outliers")


def check_keys(keys: Iterable[object], known: Sequence[str], label: str) -> None:
    """A mistyped key would silently switch its setting off."""
    if unknown := [shortened(str(key), 40) for key in keys if key not in known]:
        close = get_close_matches(unknown[0].lower(), known, 1, 0.8)
        advice = f"did you mean {close[0]!r}?" if close else f"use {', '.join(known)}"
        raise OutliersError(f"{label}: unknown {listed(list(map(repr, unknown)))}; {advice}")
