"""Read a PDF's text layer."""

import math
import re
import threading
from contextlib import closing

import pypdfium2 as pdfium

from outliers.text.blocks import lines_as_blocks
from outliers.text.content import Content, Extract, ReadError
from outliers.text.formats.hyphens import without_line_end_hyphens
from outliers.text.formats.loading import LoadedBody
from outliers.text.formats.right_to_left import RIGHT_TO_LEFT_LETTER, Glyph, in_reading_order
from outliers.text.limits import MAX_BYTES, MAX_PDF_PAGES, too_large

_LOCK = threading.Lock()  # PDFium is not thread-safe, even across documents.
_WORD = re.compile(r"\S+")
_PASSWORD_ERRORS = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)


def read_pdf(body: LoadedBody, extract: Extract) -> Content:
    """Return a block for each line of print."""
    try:
        with _LOCK, closing(pdfium.PdfDocument(body.as_bytes())) as pdf:
            text = _text_of(pdf)
            title = _metadata(pdf, "Title")
            description = f"{_metadata(pdf, 'Subject')} {_metadata(pdf, 'Keywords')}".strip()
    except pdfium.PdfiumError as error:
        cause = (
            "that needs a password"
            if error.err_code in _PASSWORD_ERRORS
            else "that is damaged or cut short"
        )
        raise ReadError("unreadable", f"a PDF {cause}") from error
    raw_text = lines_as_blocks(without_line_end_hyphens(text))
    if not raw_text.strip():
        raise ReadError("empty", "a PDF with no text layer; if it is a scan, run OCR on it first")
    return Content(raw_text, title, description)


def _text_of(pdf: pdfium.PdfDocument) -> str:
    if len(pdf) > MAX_PDF_PAGES:
        raise ReadError("too-large", f"a PDF of more than {MAX_PDF_PAGES:,} pages")
    texts = []
    size = 0
    for number in range(len(pdf)):
        with closing(pdf[number]) as page, closing(page.get_textpage()) as layer:
            texts.append(_page_text(layer))
        size += len(texts[-1])
        if size > MAX_BYTES:
            raise too_large(MAX_BYTES, "of text")
    return "\n".join(texts)


def _page_text(layer: pdfium.PdfTextPage) -> str:
    text: str = layer.get_text_range()
    if not RIGHT_TO_LEFT_LETTER.search(text):
        return text
    # Only by asking for each character do the places in the text match those of the boxes.
    codes = (pdfium.raw.FPDFText_GetUnicode(layer, at) for at in range(layer.count_chars()))
    text = "".join(chr(min(code, 0x10FFFF)) for code in codes)
    text = re.sub(r"[^\r\n\x02]+", lambda line: _line_text(layer, line), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _line_text(layer: pdfium.PdfTextPage, line: re.Match[str]) -> str:
    is_level = math.cos(pdfium.raw.FPDFText_GetCharAngle(layer, line.start())) > 0.9
    if not (is_level and RIGHT_TO_LEFT_LETTER.search(line[0])):
        return line[0]

    def glyph(at: int) -> Glyph:
        left, _, right, _ = layer.get_charbox(at, loose=True)
        return Glyph(line.string[at], (left + right) / 2)

    words = _WORD.finditer(line.string, *line.span())
    return in_reading_order([list(map(glyph, range(*word.span()))) for word in words])


def _metadata(pdf: pdfium.PdfDocument, key: str) -> str:
    try:
        return " ".join(pdf.get_metadata_value(key).split())
    except UnicodeDecodeError:
        return ""
