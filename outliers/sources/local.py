"""Paths: telling them from URLs, and the documents in folders and in lists."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit

from outliers.errors import OutliersError
from outliers.sources.http import Request
from outliers.sources.http.addresses import has_scheme, looks_like_url
from outliers.sources.inputs import InputFile, suffix_of
from outliers.sources.items import Item
from outliers.sources.lists import read_entries
from outliers.sources.tables.reading import TABLE_SUFFIXES
from outliers.sources.wacz import ARCHIVE_FOLDER, is_unpacked_wacz
from outliers.text.content import Body
from outliers.text.formats.registry import FORMATS
from outliers.text.pages.problems import Problem

LIST_SUFFIXES = {".txt", ".list", ".lst", ".urls"}
PAGE_SUFFIXES = {ending for format in FORMATS.values() for ending in format.endings}
PAGE_SUFFIXES -= {".txt", ".text"}  # Such a file may be a list.
# These are documents too, which the reader will skip with its reason.
OTHER_SUFFIXES = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".mp3", ".mp4", ".doc", ".rtf"}
PACKED_SUFFIXES = {".bz2", ".xz", ".zst", ".7z", ".rar", ".tar", ".tgz"}
FILE_SUFFIXES = {*LIST_SUFFIXES, *PAGE_SUFFIXES, *OTHER_SUFFIXES, *TABLE_SUFFIXES}
FILE_SUFFIXES |= {".xml", ".rss", ".text", ".dat", ".bin", ".log", ".out", ".db"}
FILE_SUFFIXES |= {".warc", ".wet", ".wacz", *PACKED_SUFFIXES}


def list_items(file: InputFile) -> Iterator[Item]:
    for line, entry in read_entries(file):
        path = find_listed(entry, file)
        if path and path.is_dir():
            for name in files_in(str(path)):
                yield file_item(name, name, line)
        elif path:
            yield file_item(entry, path, line)
        elif is_url(entry):
            yield Item(entry, Request(entry), line, bare=True)
        else:
            yield Item(entry, Problem("gone", "no such file, and not a URL"), line, bare=True)


def names_a_folder(file: InputFile) -> bool:
    paths = (find_listed(entry.text, file) for entry in read_entries(file))
    return any(path.is_dir() for path in paths if path)


def is_url(text: str) -> bool:
    """Whether to fetch a name that no file has. `page.html` is a missing file, not a host."""
    if has_scheme(text):
        return not text.lower().startswith("file:")
    host = re.split("[/?#]", text)[0]
    return (
        looks_like_url(text) and not host.endswith(".gz") and suffix_of(host) not in FILE_SUFFIXES
    )


def require_no_slip(name: str) -> None:
    """Refuse `urls.tx`, which would pass for a host, where there is a file `urls.txt`."""
    if not re.fullmatch(r"[\w.-]+", name):
        return
    from rapidfuzz.distance import OSA

    stem, _, ending = name.lower().rpartition(".")
    for path in Path().glob("*.*"):
        if path.stem.lower() == stem and OSA.distance(path.suffix[1:].lower(), ending) <= 1:
            raise OutliersError(
                f"there is no file {name}; did you mean {path}? For a site, write https://{name}"
            )


def path_of(name: str) -> str:
    """Return the path that a user's `file:` URL or `~` stands for."""
    if name.lower().startswith("file://"):
        from urllib.request import url2pathname

        return url2pathname(urlsplit(name).path)
    return os.path.expanduser(name)  # noqa: PTH111 - Path would also tidy the user's spelling


def find_listed(entry: str, list_file: InputFile) -> Path | None:
    """Look for a listed path beside the list, then in the working folder."""
    if has_scheme(entry) and is_url(entry):
        return None
    try:
        name = path_of(entry)
        path = Path(name)
        places = [path] if list_file.is_pipe else [list_file.path.parent / path, path]
        return next((place for place in places if place.is_file() or _is_folder(place, name)), None)
    except (OSError, ValueError):
        return None


def _is_folder(place: Path, name: str) -> bool:
    """A stray `/`, `.` or `~` in a list must not bring in the whole disk."""
    return bool(name.strip("./\\")) and place.is_dir() and place != Path.home()


def file_item(name: str, path: str | Path, line: int = 0) -> Item:
    return Item(name, Body(Path(path).absolute(), "", name), line, bare=True)


def files_in(folder: str) -> Iterator[str]:
    """Yield a folder's files in order, but not hidden ones or a saved page's `_files`.

    A subfolder that cannot be listed is yielded itself, so that it is skipped with its reason.
    """
    try:
        entries = {entry.name: entry for entry in os.scandir(folder)}
    except OSError:
        yield folder
        return
    if ARCHIVE_FOLDER in entries and is_unpacked_wacz(Path(folder)):
        entries = {ARCHIVE_FOLDER: entries[ARCHIVE_FOLDER]}  # The rest only describes its pages.
    for name, entry in sorted(entries.items()):
        stem = name.removesuffix("_files")
        assets = stem != name and (f"{stem}.html" in entries or f"{stem}.htm" in entries)
        if name.startswith(".") or assets:
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from files_in(entry.path)
        elif entry.is_file() or not Path(entry).exists():  # A broken link is a page that is gone.
            yield entry.path
