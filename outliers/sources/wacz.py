"""WACZ: a zip with WARC files in `archive/` and lists of its pages in `pages/`.

A browser made most of them, so they also hold each page's scripts, images and framed adverts.
"""

import gzip
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, cast
from urllib.parse import urlsplit

from outliers.errors import OutliersError
from outliers.sources.inputs import MAX_ROW_CHARACTERS, InputFile, suffix_of

ARCHIVE_FOLDER = "archive"

_MANIFEST = "datapackage.json"
_PAGE_TYPE = re.compile(r"text/html|application/(?:xhtml|pdf)", re.IGNORECASE)
_ZIP_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError, ValueError)


class PageList:
    """Tells pages from what they embed. A list may name only the pages that a crawl began at."""

    def __init__(self, root: Path | zipfile.Path) -> None:
        self._urls = set(_listed_urls(root / "pages"))
        self._sites = set(map(_site, self._urls))

    def note_redirect(self, url: str, location: str) -> None:
        if _site(url) in self._sites:
            self._sites.add(_site(location))

    def includes(self, url: str, content_type: str) -> bool:
        is_on_site = not self._sites or _site(url) in self._sites
        return url in self._urls or (is_on_site and _PAGE_TYPE.match(content_type) is not None)


class Member(NamedTuple):
    """A WARC file in a WACZ."""

    path: zipfile.Path
    label: str
    pages: PageList

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        with self.explaining(), self.path.open("rb") as stream:
            is_gzipped = self.path.name.lower().endswith(".gz")
            yield cast(IO[bytes], gzip.GzipFile(fileobj=stream) if is_gzipped else stream)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except _ZIP_DAMAGE as error:
            raise OutliersError(f"{self.label} is damaged or incomplete ({error})") from error


def is_wacz(file: InputFile) -> bool:
    """Go by the content too, since a download may be named `.zip`, and a pipe has no name."""
    if file.suffix == ".wacz":
        return True
    if file.head.startswith(b"PK"):
        with suppress(*_ZIP_DAMAGE, OSError), zipfile.ZipFile(file.path) as package:
            return _is_package(zipfile.Path(package))
    return False


def is_unpacked_wacz(folder: Path) -> bool:
    with suppress(OSError):
        return _is_package(folder)
    return False


def page_list_beside(file: InputFile) -> PageList | None:
    """Return the list for a WARC file that lies in an unpacked WACZ."""
    folder = file.path.absolute().parent
    if folder.name != ARCHIVE_FOLDER or not is_unpacked_wacz(folder.parent):
        return None
    with file.explaining():
        return PageList(folder.parent)


@contextmanager
def open_members(file: InputFile) -> Iterator[list[Member]]:
    """Yield the WARC files by name. A collection of crawls is a WACZ that holds others."""
    with file.binary() as stream:
        try:
            root = zipfile.Path(stream)
            inner = [zipfile.Path(path.open("rb")) for path in _files(root, ".wacz")]
            members = [member for one in (root, *inner) for member in _members(one, file.label)]
        except _ZIP_DAMAGE as error:
            raise OutliersError(f"{file.label} is not a readable WACZ file ({error})") from error
        if not members:
            raise OutliersError(f"{file.label} holds no WARC file in {ARCHIVE_FOLDER}/")
        yield members


def _members(root: zipfile.Path, label: str) -> list[Member]:
    pages = PageList(root)
    paths = _files(root / ARCHIVE_FOLDER, ".warc")
    return [Member(path, f"{path.name} in {label}", pages) for path in paths]


def _is_package(root: Path | zipfile.Path) -> bool:
    return (root / _MANIFEST).exists() and bool(_files(root / ARCHIVE_FOLDER, ".warc"))


def _files(folder: Any, suffix: str) -> list[Any]:
    """`folder` is on disk or in a zip."""
    paths = folder.iterdir() if folder.is_dir() else ()
    return sorted((path for path in paths if suffix_of(path.name) == suffix), key=str)


def _listed_urls(folder: Path | zipfile.Path) -> Iterator[str]:
    """A list's first line is a header, which has no URL."""
    for path in _files(folder, ".jsonl"):
        with path.open("rb") as stream:
            while line := stream.readline(MAX_ROW_CHARACTERS):
                with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
                    yield json.loads(line)["url"].partition("#")[0]


def _site(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""
