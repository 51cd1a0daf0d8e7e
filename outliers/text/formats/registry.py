"""The table of formats. A body's first bytes count for more than its Content-Type or its name."""

import re
from typing import NamedTuple

from outliers.text.content import ReadError


class Format(NamedTuple):
    label: str
    reader: str
    """A function from a `LoadedBody` and an `Extract` to `Content`, imported on first use."""
    start: bytes = b"(?!)"
    """A pattern for its first bytes, which are in UTF-8 if they were in UTF-16."""
    media_types: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()
    is_binary: bool = False


_PROLOG = rb"(?:\xef\xbb\xbf|\s|<\?[^>]*+>|<!--.*?-->)*+"
_HTML_START = _PROLOG + rb"(?i:<(?:!doctype\s+html|html|head|body)[\s>])"
# PDF readers accept a few stray lines before the header, such as a script's warning.
_PDF_START = rb"\W*%PDF-\d|(?:[^%]*+%)+?PDF-\d\.\d\s+%[\x80-\xff]{4}"
_FEED_START = (
    _PROLOG + rb"(?:<!DOCTYPE[^>\[]*+(?:\[.*?\]\s*)?>" + _PROLOG + rb")?<(?:\w+:)?"
    rb"(?:rss[\s>]|feed[\s>].*?(?:/2005/Atom|<entry[\s>])|RDF\s.*?(?:/rss/1\.0/|/rdf/simple/))"
)

FORMATS = {
    "pdf": Format(
        "PDF", "outliers.text.formats.pdf:read_pdf", _PDF_START, endings=(".pdf",), is_binary=True
    ),
    "docx": Format(
        "DOCX",
        "outliers.text.formats.docx:read_docx",
        b"PK\x03\x04",
        endings=(".docx",),
        is_binary=True,
    ),
    "html": Format(
        "HTML",
        "outliers.text.formats.html:read_html",
        _HTML_START,
        media_types=("text/html", "application/xhtml+xml"),
        endings=(".html", ".htm", ".xhtml", ".shtml"),
    ),
    "feed": Format("a feed", "outliers.text.formats.feed:read_feed", _FEED_START),
    "markdown": Format(
        "Markdown",
        "outliers.text.formats.markdown:read_markdown",
        media_types=("text/markdown", "text/x-markdown"),
        endings=(".md", ".markdown", ".mdown", ".mdx"),
    ),
    "text": Format(
        "text", "outliers.text.formats.plain:read_plain", endings=(".txt", ".text", ".rst")
    ),
}

_HEAD_SIZE = 16_384
_BINARY_HEAD_SIZE = 1024
_STARTS = {name: re.compile(format.start, re.DOTALL) for name, format in FORMATS.items()}
# A binary format is known by its first bytes alone: report.pdf may well be an error page.
_TEXT_FORMATS = {name: format for name, format in FORMATS.items() if not format.is_binary}
_BY_MEDIA_TYPE = {one: name for name, format in _TEXT_FORMATS.items() for one in format.media_types}
_BY_ENDING = {one: name for name, format in _TEXT_FORMATS.items() for one in format.endings}

_UNSUPPORTED = {
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*|\0\0\x01\0"
    rb"|....ftyp(?:avif|heic)",
    "an SVG image": _PROLOG + rb"<(?:!DOCTYPE )?svg\b",
    "audio or video": rb"ID3[\0-\4]|OggS\0|fLaC\0|RIFF....(?:WAVE|AVI )|\0...ftyp|\x1aE\xdf\xa3",
    "a font": rb"wOF[F2](?:\0|OTTO)|OTTO\0|\0\x01\0\0\0",
    "an old or password-protected Office file": rb"\xd0\xcf\x11\xe0",
    "an RTF file": rb"\{\\rtf",
    "a PostScript file": rb"%!PS",
    "an archive": rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar[\0 ]",
}
_UNSUPPORTED_START = re.compile(b"|".join(b"(%s)" % one for one in _UNSUPPORTED.values()), re.S)
_CONTROL_BYTES = bytes([*range(9), 11, *range(14, 26), *range(28, 32)])
_UTF16_BOMS = (b"\xff\xfe", b"\xfe\xff")
_CODE_MEDIA_TYPES = {"text/css": "a style sheet", "javascript": "a script"}
_CODE_ENDINGS = {".css": "a style sheet", ".js": "a script", ".mjs": "a script"}
_TAG_START = re.compile(rb"(?:\xef\xbb\xbf|\s)*<(?:[!?]|[a-zA-Z][\w:-]*[\s/>])")


def format_of(data: bytes | str, content_type: str = "", name: str = "") -> str:
    """Return a key of `FORMATS`, or raise `ReadError` for a body that holds no text to read."""
    start = data[:_HEAD_SIZE]
    is_decoded = isinstance(start, str)
    head = start.encode(errors="replace") if isinstance(start, str) else start
    if not is_decoded and (head.startswith(_UTF16_BOMS) or _is_bare_utf16(head, content_type)):
        head, is_decoded = head.decode("utf-16", "replace").encode(), True
    for format in _TEXT_FORMATS if is_decoded else FORMATS:
        size = _BINARY_HEAD_SIZE if FORMATS[format].is_binary else _HEAD_SIZE
        if _STARTS[format].match(head, 0, size):
            return format
    if not is_decoded:
        _refuse_binary(
            head[:_BINARY_HEAD_SIZE], is_called_html="html" in content_type + _ending(name)
        )
    return _declared_format(head, content_type.partition(";")[0].strip().lower(), _ending(name))


def _is_bare_utf16(head: bytes, content_type: str) -> bool:
    is_declared = "utf-16" in content_type.lower()
    return is_declared and not any(start.match(head) for start in _STARTS.values())


def _refuse_binary(head: bytes, *, is_called_html: bool) -> None:
    if found := _UNSUPPORTED_START.match(head):
        what = list(_UNSUPPORTED)[(found.lastindex or 1) - 1]
        # A page with no <html> tag may well start with its icons.
        if what != "an SVG image" or not is_called_html:
            raise _unsupported(what)
    if len(head.translate(None, _CONTROL_BYTES)) < 0.97 * len(head):
        raise _unsupported("binary data")


def _declared_format(head: bytes, media_type: str, ending: str) -> str:
    for last_part, what in _CODE_MEDIA_TYPES.items():
        if media_type.endswith(last_part):
            raise _unsupported(what)
    if not media_type and ending in _CODE_ENDINGS:
        raise _unsupported(_CODE_ENDINGS[ending])
    if format := _BY_MEDIA_TYPE.get(media_type) or _BY_ENDING.get(ending):
        return format
    return "html" if media_type != "text/plain" and _TAG_START.match(head) else "text"


def _ending(name: str) -> str:
    path = re.split("[?#]", name)[0] if "://" in name else name
    return "." + path.lower().removesuffix(".gz").rpartition(".")[2]


def _unsupported(what: str) -> ReadError:
    *others, last = (format.label for format in FORMATS.values())
    return ReadError("unsupported", f"{what}, not {', '.join(others)} or {last}")
