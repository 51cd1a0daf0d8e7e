"""Read plain text."""

from outliers.text.blocks import lines_as_blocks
from outliers.text.content import Content, Extract
from outliers.text.formats.loading import LoadedBody


def read_plain(body: LoadedBody, extract: Extract) -> Content:
    return Content(lines_as_blocks(body.as_text()))
