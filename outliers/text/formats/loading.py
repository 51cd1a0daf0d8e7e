"""The one way from a body to its bytes, its format and its characters."""

import gzip
import io
import os
from codecs import BOM_UTF8
from pathlib import Path
from typing import NamedTuple

from w3lib.encoding import html_encoding, html_to_unicode, to_unicode

from outliers.files import encoding_of
from outliers.text.content import Body, ReadError
from outliers.text.formats.registry import format_of
from outliers.text.limits import MAX_BYTES, MAX_MARKUP, too_large, unpacked

_GZIP_START = b"\x1f\x8b\x08"
_MARKUP_FORMATS = ("html", "feed")
_MAX_GZIP_LAYERS = 2  # Some servers compress a .gz file again.


class LoadedBody(NamedTuple):
    """A body that is in memory and unzipped, and whose format is known."""

    data: str | bytes
    format: str
    """A key of `FORMATS`."""
    content_type: str = ""

    def as_text(self) -> str:
        if isinstance(self.data, str):
            return self.data
        if self.format in _MARKUP_FORMATS:
            return decode_html(self.data, self.content_type)
        encoding = encoding_of(self.data, self.content_type)
        return to_unicode(self.data, encoding).removeprefix("\ufeff")

    def as_bytes(self) -> bytes:
        return self.data if isinstance(self.data, bytes) else self.data.encode(errors="replace")

    def as_utf8(self) -> bytes:
        """Most pages are in UTF-8 already, and need no decoding."""
        if isinstance(self.data, bytes) and html_encoding(self.content_type, self.data) == "utf-8":
            return self.data.removeprefix(BOM_UTF8)
        return self.as_text().encode(errors="replace")


def load_body(body: Body) -> LoadedBody:
    """Read, unzip and identify a body, or raise `ReadError`."""
    data, content_type, name = body
    if isinstance(data, str):
        _check_size(len(data))
        # A text that came as a string, such as a table's cell, is never taken for markup.
        if content_type == "text/plain":
            return LoadedBody(data, "text")
    else:
        name = name or (data.name if isinstance(data, Path) else "")
        data = load_bytes(data)
    return LoadedBody(data, format_of(data, content_type, name), content_type)


def load_html(body: Body) -> str | None:
    """Return the markup that selectors work on, if the format has any. May raise `ReadError`."""
    loaded = load_body(body)
    if loaded.format not in _MARKUP_FORMATS:
        return None
    html = loaded.as_text()
    if len(html) > MAX_MARKUP:
        raise too_large(MAX_MARKUP, "of HTML")
    return html


def load_bytes(source: bytes | Path) -> bytes:
    """Return the bytes unzipped, whatever their format, or raise `ReadError`."""
    data = _file_bytes(source) if isinstance(source, Path) else source
    _check_size(len(data))
    for _ in range(_MAX_GZIP_LAYERS):
        if data.startswith(_GZIP_START):
            data = unpacked(gzip.GzipFile(fileobj=io.BytesIO(data)))
    if data.startswith(_GZIP_START):
        raise ReadError("unsupported", "a file that was gzipped three times or more")
    return data


def decode_html(data: bytes, content_type: str = "") -> str:
    """Return a page's markup, going by its BOM, its header, its meta tag or else its bytes."""
    return html_to_unicode(content_type, data)[1]


def _file_bytes(path: Path) -> bytes:
    try:
        with path.open("rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size
            _check_size(size)
            # A pipe has no size, and gives its bytes a few at a time.
            return file.readall() if size else io.BufferedReader(file).read(MAX_BYTES + 1)
    except FileNotFoundError as error:
        raise ReadError("gone", "no such file") from error
    except OSError as error:
        raise ReadError("unreadable", f"cannot read the file: {error.strerror}") from error


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise too_large(MAX_BYTES, "in size")
