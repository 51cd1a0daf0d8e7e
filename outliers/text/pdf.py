"""Read a PDF's text layer."""

import re
import threading
from contextlib import closing

import pypdfium2 as pdfium

from outliers.text.blocks import lines_as_blocks
from outliers.text.content import Content, Extract, ReadError
from outliers.text.limits import MAX_BYTES, MAX_PDF_PAGES, too_large
from outliers.text.loading import LoadedBody

_LOCK = threading.Lock()  # PDFium is not thread-safe, even across documents.
_LINE_END_HYPHEN = re.compile("[\x02\ufffe\xad](?:\r\n)?")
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
    raw_text = lines_as_blocks(_LINE_END_HYPHEN.sub("", text))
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
            texts.append(layer.get_text_range())
        size += len(texts[-1])
        if size > MAX_BYTES:
            raise too_large(MAX_BYTES, "of text")
    return "\n".join(texts)


def _metadata(pdf: pdfium.PdfDocument, key: str) -> str:
    try:
        return " ".join(pdf.get_metadata_value(key).split())
    except UnicodeDecodeError:
        return ""
