"""The files that `watch import` takes, told apart by what they hold."""

import io
import json
import re
import sys
import zipfile
import zlib
from pathlib import Path
from typing import Any, Literal, NamedTuple

import yaml

from outliers.errors import OutliersError
from outliers.files import decode_text, user_path
from outliers.jobs.watch.watch_file import watch_file_jobs
from outliers.watching.importing.changedetection import (
    FILE_NAME,
    SETTINGS_FILES,
    changedetection_jobs,
)
from outliers.watching.importing.jobs import Job
from outliers.watching.importing.urlwatch import urlwatch_jobs

MAX_FILE_BYTES = 20_000_000
MAX_BACKUP_BYTES = 200_000_000
"""Of the files that are read from a backup, unpacked. Its snapshots are not read."""

_TOML_LINE = re.compile(r"^[ \t]*(?:\[\[? *watch *\]|version *=)", re.IGNORECASE | re.MULTILINE)
_TAKES = "give urlwatch's urls.yaml, a backup of changedetection.io, or what `watch export` wrote"


class ImportFile(NamedTuple):
    tool: Literal["outliers", "urlwatch", "changedetection.io"]
    jobs: list[Job]
    left_out: list[str]
    """Of the other tool's settings."""


def read_import_file(name: str) -> ImportFile:
    path = user_path(name)
    if path.is_dir():
        jobs = path / "urls.yaml"
        return read_import_file(str(jobs)) if jobs.is_file() else _backup(_in_folder(path), name)
    if path.is_file() and zipfile.is_zipfile(path):
        return _backup(_in_zip(path, name), name)
    data = _checked(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), name) if name == "-" else _read(path)
    if data.startswith(b"PK\x03\x04"):
        return _backup(_in_zip(io.BytesIO(data), name), name)
    text = decode_text(data, name)
    suffix = path.suffix.lower()
    if suffix == ".toml" or (suffix not in (".yaml", ".yml") and _TOML_LINE.search(text)):
        return ImportFile("outliers", watch_file_jobs(text, name), [])
    if suffix == ".json" or re.match(r'\s*\{\s*"', text):
        is_in_place = path.name in SETTINGS_FILES and not (path.parent / "urls.yaml").exists()
        beside = _in_folder(path.parent) if is_in_place else {}
        return _backup(beside | {SETTINGS_FILES[0]: data}, name)
    documents = [one for found in _yaml(text, name) for one in _members(found)]
    if not any(
        isinstance(one, dict) and {"url", "navigate", "command"} & set(one) for one in documents
    ):
        raise OutliersError(f"{name} holds no job; {_TAKES}. For a list of URLs, use `watch add`")
    config = path.with_name("urlwatch.yaml") if name != "-" else None
    settings = (
        _yaml(decode_text(_read(config), str(config)), str(config))
        if config and config.is_file()
        else []
    )
    return ImportFile("urlwatch", *urlwatch_jobs(documents, next(iter(settings), None)))


def _members(document: Any) -> list[Any]:
    return document if isinstance(document, list) else [document]


def _yaml(text: str, name: str) -> list[Any]:
    try:
        return [one for one in yaml.safe_load_all(text) if one is not None]
    except yaml.MarkedYAMLError as error:
        # Its own message quotes the line, which may hold a secret.
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise OutliersError(f"{name}{line}: not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise OutliersError(f"{name} is not valid YAML; {_TAKES}") from error


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return _checked(file.read(MAX_FILE_BYTES + 1), str(path))
    except OSError as error:
        raise OutliersError(f"cannot read {path}: {error.strerror}") from error


def _checked(data: bytes, name: str) -> bytes:
    if len(data) > MAX_FILE_BYTES:
        raise OutliersError(f"{name} is larger than {MAX_FILE_BYTES // 1_000_000} MB; split it")
    return data


def _in_folder(folder: Path) -> dict[str, bytes]:
    paths = sorted(
        p for pattern in ("*", "*/*.json", "*/headers.txt") for p in folder.glob(pattern)
    )
    names = {path.relative_to(folder).as_posix(): path for path in paths}
    return {name: _read(path) for name, path in names.items() if FILE_NAME.fullmatch(name)}


def _in_zip(source: Path | io.BytesIO, name: str) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(source) as archive:
            # A data folder that was zipped by hand has its own name in front.
            indexes = [one for one in archive.namelist() if one.endswith(SETTINGS_FILES)]
            root = min((one[: one.rfind("/") + 1] for one in indexes), key=len, default="")
            members = {one.filename.removeprefix(root): one for one in archive.infolist()}
            members = {path: one for path, one in members.items() if FILE_NAME.fullmatch(path)}
            if sum(one.file_size for one in members.values()) > MAX_BACKUP_BYTES:
                size = MAX_BACKUP_BYTES // 1_000_000
                raise OutliersError(f"{name} holds more than {size} MB of settings")
            return {path: archive.read(one) for path, one in members.items()}
    except (zipfile.BadZipFile, zlib.error, OSError, RuntimeError, EOFError, ValueError) as error:
        raise OutliersError(f"cannot unpack {name}: {error}") from error


def _backup(files: dict[str, bytes], name: str) -> ImportFile:
    parsed: dict[str, Any] = {}
    for path, data in files.items():
        text = decode_text(data, path)
        try:
            parsed[path] = json.loads(text) if path.endswith(".json") else text
        except (ValueError, RecursionError) as error:
            if path in SETTINGS_FILES:
                raise OutliersError(f"{name}: its settings are not valid JSON: {error}") from error
            parsed[path] = None  # Its watch is then listed as one that cannot be read.
    jobs, left_out = changedetection_jobs(parsed)
    if not jobs:
        raise OutliersError(f"{name} holds no watch; {_TAKES}")
    return ImportFile("changedetection.io", jobs, left_out)
