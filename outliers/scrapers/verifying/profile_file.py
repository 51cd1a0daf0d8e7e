"""A profile on disk: JSON that a person can read, and add rules to."""

import json
import re
import tomllib
from collections.abc import Mapping
from typing import Any, NamedTuple

from outliers.errors import OutliersError
from outliers.files import PathLike, write_text
from outliers.scrapers.verifying.field_profile import MAX_VALUES, FieldProfile
from outliers.scrapers.verifying.flattening import clipped
from outliers.scrapers.verifying.rules import Rules
from outliers.sources.inputs import InputFile, Readable, as_input
from outliers.stored_formats import check_keys, check_version

FORMAT = "outliers-profile"
VERSION = 1
_KEYS = ("format", "version", "rules", "runs", "fields")
_MARK = re.compile(rf'"format"\s*:\s*"{FORMAT}"')


class StoredProfile(NamedTuple):
    runs: tuple[int, ...]
    fields: Mapping[str, FieldProfile]
    rules: Rules


def is_profile(file: InputFile) -> bool:
    """Look at both ends, since a tool that sorts keys moves the mark behind the samples."""
    encoding = json.detect_encoding(file.head)
    head = file.head.decode(encoding, errors="replace").lstrip()
    if not head.startswith("{") or _MARK.search(head):
        return head.startswith("{")
    return bool(re.match(r'\{\s*"(fields|rules|runs)"\s*:\s*[\[{]', head)) and any(
        map(_MARK.search, file.lines())
    )


def read_profile(source: Readable) -> StoredProfile:
    file = as_input(source)
    if not is_profile(file):
        raise OutliersError(f"{file.label} is not a profile; make one with --save-profile")
    return profile_from_json(_read_json(file), file.label)


def load_rules(source: Readable) -> Rules:
    file = as_input(source)
    text = "".join(file.lines())
    if not text.strip():
        raise OutliersError(f"{file.label} is empty; write rules in it, or leave out --rules")
    if text.lstrip().startswith("{") or file.suffix == ".json":
        return Rules.from_json(_read_json(file), file.label)
    try:
        return Rules.from_json(tomllib.loads(text), file.label)
    except (ValueError, RecursionError) as error:
        raise OutliersError(f"{file.label} is neither JSON nor valid TOML ({error})") from error


def _read_json(file: InputFile) -> Any:
    try:
        return json.loads("".join(file.lines()))
    except (ValueError, RecursionError) as error:
        raise OutliersError(f"{file.label} is not valid JSON ({error})") from error


def write_profile(profile: StoredProfile, path: PathLike) -> None:
    write_text(path, json.dumps(profile_as_json(profile), ensure_ascii=False, indent=2) + "\n")


def profile_as_json(profile: StoredProfile) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "rules": profile.rules.as_json(),
        "runs": list(profile.runs),
        "fields": {
            name: {"filled": list(field.filled), "sample": list(field.sample)}
            for name, field in profile.fields.items()
        },
    }


def profile_from_json(data: Any, label: str) -> StoredProfile:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise OutliersError(f"{label} is not a profile; make one with --save-profile")
    check_version(data.get("version"), VERSION, label)
    check_keys(data, _KEYS, label)
    runs, fields = data.get("runs", []), data.get("fields", {})
    if not _are_counts(runs) or 0 in runs or not isinstance(fields, dict):
        raise OutliersError(f"{label}: its runs or fields are damaged; build it again")
    return StoredProfile(
        runs=tuple(runs),
        fields={
            name: _field(field, runs, f"{label}, field {name}") for name, field in fields.items()
        },
        rules=Rules.from_json(data.get("rules", {}), f"{label}, rules"),
    )


def _field(data: Any, runs: list[int], subject: str) -> FieldProfile:
    if not isinstance(data, dict) or set(data) != {"filled", "sample"}:
        raise OutliersError(
            f'{subject}: expected "filled" and "sample" alone; rules go under "rules"'
        )
    filled, sample = data["filled"], data["sample"]
    if (
        not _are_counts(filled)
        or not 0 < len(filled) <= len(runs)
        or any(count > run for count, run in zip(filled[::-1], runs[::-1], strict=False))
    ):
        raise OutliersError(f'{subject}: "filled" does not fit "runs"; build the profile again')
    if not isinstance(sample, list) or not all(isinstance(value, str) for value in sample):
        raise OutliersError(f'{subject}: "sample" must be a list of texts')
    values = [clipped(value.strip()) for value in sample if value.strip()]
    return FieldProfile(tuple(filled), tuple(values[: 2 * MAX_VALUES]))


def _are_counts(data: Any) -> bool:
    return isinstance(data, list) and all(type(n) is int and 0 <= n < 10**15 for n in data)
