"""Read a Word document: a ZIP archive of XML parts."""

import io
import re
from xml.parsers import expat
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from outliers.text.blocks import BREAK
from outliers.text.content import Content, Extract, ReadError
from outliers.text.formats.loading import LoadedBody
from outliers.text.limits import unpacked

# Word for the web names the main part document2.xml.
_MAIN_PART = re.compile(r"word/document\d*\.xml")
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")
_PROPERTIES = "docProps/core.xml"
_OTHER_ARCHIVES = {
    "xl/workbook.xml": "a spreadsheet",
    "ppt/presentation.xml": "a slide deck",
    "META-INF/container.xml": "an e-book",
    "content.xml": "an OpenDocument file",
}

_SEPARATORS = {"p": BREAK, "br": BREAK, "cr": BREAK, "tab": " ", "noBreakHyphen": "-"}
# A text box is stored twice, the second time for older readers; moved text is at both its places.
_REPEATS = {"Fallback", "moveFrom"}


def read_docx(body: LoadedBody, extract: Extract) -> Content:
    """Return the paragraphs, cells, text boxes and notes, with tracked changes accepted."""
    try:
        with ZipFile(io.BytesIO(body.as_bytes())) as archive:
            parts = [_main_part(archive.namelist()), *_NOTES]
            text = BREAK.join(_text_in(_part(archive, name), "t") for name in parts)
            properties = _part(archive, _PROPERTIES)
        return Content(
            text,
            " ".join(_text_in(properties, "title").split()),
            " ".join(_text_in(properties, "description", "keywords").split()),
        )
    # zipfile has no error of its own for a password or an offset before the start.
    except (BadZipFile, expat.ExpatError, RuntimeError, ValueError, LookupError) as error:
        raise ReadError("unreadable", f"a damaged Word file or ZIP archive: {error}") from error


def _main_part(names: list[str]) -> str:
    for name in filter(_MAIN_PART.fullmatch, names):
        return name
    kinds = (kind for name, kind in _OTHER_ARCHIVES.items() if name in names)
    raise ReadError("unsupported", f"{next(kinds, 'a ZIP archive')}, which is not read as a page")


def _part(archive: ZipFile, name: str) -> bytes:
    if name not in archive.namelist():
        return b""
    # zipfile unpacks the other methods in one piece, however large.
    if archive.getinfo(name).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadZipFile("its compression is not one that Word uses")
    with archive.open(name) as stream:
        return unpacked(stream)


def _text_in(xml: bytes, *wanted: str) -> str:
    """Return what the `wanted` elements hold, whatever their namespace."""
    if not xml:
        return ""
    collector = _Collector(wanted)
    parser = expat.ParserCreate()
    parser.StartElementHandler = collector.start
    parser.EndElementHandler = collector.end
    parser.CharacterDataHandler = collector.add
    parser.StartDoctypeDeclHandler = _refuse_doctype
    parser.Parse(xml, True)
    return "".join(collector.pieces)


def _refuse_doctype(*declaration: object) -> None:
    # The format forbids one, and its entities could expand far past the size limit.
    raise ReadError("unreadable", "a Word file with a DOCTYPE, which the format does not allow")


class _Collector:
    def __init__(self, wanted: tuple[str, ...]) -> None:
        self.pieces: list[str] = []
        self._wanted = wanted
        self._inside_wanted = False
        self._open_repeats = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        self._open_repeats += name in _REPEATS
        self._inside_wanted = name in self._wanted
        if not self._open_repeats and name in _SEPARATORS:
            self.pieces.append(_SEPARATORS[name])

    def end(self, tag: str) -> None:
        name = tag.rpartition(":")[2]
        self._open_repeats -= name in _REPEATS
        self._inside_wanted = False
        if name in ("p", "description", "keywords") and not self._open_repeats:
            self.pieces.append(BREAK)

    def add(self, text: str) -> None:
        if self._inside_wanted and not self._open_repeats:
            self.pieces.append(text)
