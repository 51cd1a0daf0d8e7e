"""Web archives (ISO 28500): plain, gzipped or in a WACZ."""

import io
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any, TypeVar

from outliers.errors import OutliersError
from outliers.extras import import_extra
from outliers.sources.http.answers import status_problem
from outliers.sources.inputs import InputFile, Readable, as_input
from outliers.sources.wacz import Member, PageList, is_wacz, open_members, page_list_beside
from outliers.text.content import Body
from outliers.text.limits import MAX_BYTES, too_large
from outliers.text.pages.problems import Problem

T = TypeVar("T")

_PAGE_URL = re.compile(r"https?://(?![^/]+/robots\.txt$)", re.IGNORECASE)
_PAGE_RECORDS = {"response", "resource", "conversion"}
_OPTIONAL_ENCODINGS = {"br": "Brotli", "zstd": "Zstandard"}
REVISIT = Problem("revisit", "a revisit record: the archive only refers to an earlier capture")

# It would print each URL that has a space in it.
logging.getLogger("warcio").addHandler(logging.NullHandler())


@dataclass(frozen=True, slots=True)
class Capture:
    """A page as an archive saw it."""

    number: int
    """Its place among all the archive's records, from 1."""
    url: str
    date: datetime | None
    """In UTC."""
    status: int | None
    origin: Body | Problem
    """The body, decompressed, or why the capture is no use: an error status, say."""
    last_modified: str | None
    """The server's header."""
    content_type: str
    payload_names: tuple[str, ...]
    """What a revisit may call its body, the surest first. Of a revisit: what it calls the body."""


def is_warc(file: InputFile) -> bool:
    return file.head.startswith(b"WARC/") or file.suffix in (".warc", ".wet") or is_wacz(file)


def read_captures(source: Readable, *, revisits: bool = False) -> Iterator[Capture]:
    """Yield the pages in order. Redirects, robots.txt and metadata are not pages.

    A revisit has no body. If they are asked for, its origin is `REVISIT`.
    """
    file = as_input(source)
    kinds = _PAGE_RECORDS | {"revisit"} if revisits else _PAGE_RECORDS
    if is_wacz(file):
        return _wacz_captures(file, kinds)
    records = read_warc_records(file, partial(_capture, kinds=kinds, pages=page_list_beside(file)))
    return (capture for _, capture in records if capture)


def _wacz_captures(file: InputFile, kinds: set[str]) -> Iterator[Capture]:
    """Records are numbered through all its WARC files. A damaged one does not stop the rest."""
    number, errors = 0, []
    with open_members(file) as members:
        for member in members:
            read = partial(_capture, kinds=kinds, pages=member.pages)
            try:
                for _, capture in read_warc_records(member, read):
                    number += 1
                    if capture:
                        yield replace(capture, number=number)
            except OutliersError as error:
                errors.append(error)
    if errors:
        raise errors[0]


def _capture(
    number: int, record: Any, *, kinds: set[str], pages: PageList | None
) -> Capture | None:
    url = record.rec_headers.get_header("WARC-Target-URI") or ""
    if record.rec_type not in kinds or not _PAGE_URL.match(url):
        return None
    headers = record.http_headers or record.rec_headers
    code = headers.get_statuscode() if record.http_headers else ""
    status = int(code) if re.fullmatch(r"[0-9]{3}", code) else None
    is_unchanged = status == 304 and record.rec_type == "revisit"
    if status is not None and status // 100 in (1, 3) and not is_unchanged:
        if pages:
            pages.note_redirect(url, headers.get_header("Location") or "")
        return None
    kind = headers.get_header("Content-Type") or ""
    if pages and not pages.includes(url, kind):
        return None
    origin, modified = _origin(record, url, status), headers.get_header("Last-Modified")
    names = _payload_names(record, url, is_unchanged)
    return Capture(number, url, _date(record), status, origin, modified, kind, names)


def _payload_names(record: Any, url: str, is_unchanged: bool) -> tuple[str, ...]:
    """A revisit names its original by record id, by digest, by URL and date, or by its ETag."""
    field, is_revisit = record.rec_headers.get_header, record.rec_type == "revisit"
    id = (field("WARC-Refers-To" if is_revisit else "WARC-Record-ID") or "").strip("<>")
    # Some crawlers give a 304 the digest of its own empty body.
    digest = "" if is_unchanged else (field("WARC-Payload-Digest") or "").lower()
    target = (field("WARC-Refers-To-Target-URI") or url).strip("<>")
    date = _date(record, "WARC-Refers-To-Date" if is_revisit else "WARC-Date")
    etag = record.http_headers and record.http_headers.get_header("ETag")
    by_etag = url + etag if etag and (is_unchanged or not is_revisit) else ""
    by_date = f"{target} {date:%Y%m%d%H%M%S}" if date else ""
    return tuple(name for name in (id, digest, by_date, by_etag) if name)


def read_warc_records(
    file: InputFile | Member, read: Callable[[int, Any], T]
) -> Iterator[tuple[int, T]]:
    """Yield each whole record's offset, once unzipped, and what `read` makes of it.

    `read` gets the record's number and warcio's object for it.
    """
    warcio = import_extra("warcio", extra="warc", purpose=f"reading {file.label}")
    from warcio.exceptions import ArchiveLoadFailed
    from warcio.statusandheaders import StatusAndHeadersParserException

    with file.binary() as stream:
        records, number = warcio.ArchiveIterator(_CheckedStream(stream, file)), 1
        records.INC_RECORD = ""  # It would print a warning of a wrong length, and go on.
        # warcio has no error of its own for a missing header or an absurd length.
        unnamed = (AttributeError, OverflowError)
        with suppress(ArchiveLoadFailed, StatusAndHeadersParserException, *unnamed):
            for record in records:
                if not (record.rec_headers.get_header("Content-Length") or "").isdecimal():
                    break
                result, offset = read(number, record), records.get_record_offset()
                if records.err_count or record.raw_stream.limit:
                    break
                yield offset, result
                number += 1
            else:
                if records.offset == stream.tell():
                    return
    raise OutliersError(f"{file.label} is not valid WARC, or is cut short, at record {number}")


class _CheckedStream:
    """warcio takes gzip's complaint about a file that was cut short for its proper end."""

    def __init__(self, stream: Any, file: InputFile | Member) -> None:
        self._stream, self._file = stream, file

    def read(self, size: int = -1) -> bytes:
        with self._file.explaining():
            return self._stream.read(size)


def _date(record: Any, name: str = "WARC-Date") -> datetime | None:
    try:
        moment = datetime.fromisoformat(record.rec_headers.get_header(name) or "")
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def _origin(record: Any, url: str, status: int | None) -> Body | Problem:
    if status is not None and status >= 400:
        return status_problem(status)
    if record.rec_type == "revisit":
        return REVISIT
    headers = record.http_headers or record.rec_headers
    if missing := _missing_decoder(headers.get_header("Content-Encoding") or ""):
        return Problem(
            "unsupported",
            f"its body is compressed with {missing}, which the warc extra reads; "
            'in the checkout, run: pip install ".[warc]"',
        )
    data = _payload(record.raw_stream, headers)
    if len(data) > MAX_BYTES:
        return too_large(MAX_BYTES, "in size").problem
    return Body(data, headers.get_header("Content-Type") or "", url)


def _missing_decoder(encodings: str) -> str | None:
    """urllib3 hands back a body that it has no decoder for as it is."""
    from urllib3 import HTTPResponse

    missing = set(re.findall(r"\w+", encodings.lower())) - set(HTTPResponse.CONTENT_DECODERS)
    return next((name for code, name in _OPTIONAL_ENCODINGS.items() if code in missing), None)


def _payload(stream: Any, headers: Any) -> bytes:
    """Undo chunking and compression, up to just past the limit.

    warcio's `content_stream` would unpack a whole chunk however large it turns out.
    """
    from warcio.bufferedreaders import ChunkedDataReader

    if "chunked" in (headers.get_header("Transfer-Encoding") or "").lower():
        stream = ChunkedDataReader(stream)
    data: bytes = stream.read(MAX_BYTES + 1)
    if (encoding := headers.get_header("Content-Encoding")) and len(data) <= MAX_BYTES:
        from urllib3 import HTTPResponse, exceptions

        # Some crawlers store the unpacked body under the server's headers.
        with suppress(exceptions.DecodeError):
            packed = io.BytesIO(data)
            response = HTTPResponse(packed, {"Content-Encoding": encoding}, preload_content=False)
            return response.read(MAX_BYTES + 1)
    return data
