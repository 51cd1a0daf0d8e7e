"""Read Markdown as it would be shown: no link targets, markers or front matter."""

import re

from markdown_it import MarkdownIt

from outliers.text.content import Content, Extract
from outliers.text.limits import MAX_MARKDOWN, too_large
from outliers.text.loading import LoadedBody
from outliers.text.markup import html_text

_RENDERER = MarkdownIt("commonmark", {"maxNesting": 30}).enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\r?\n(?=[\w\"#-]+.*[:=])((?s:.*?))^\1[ \t]*\r?$", re.M
)


def read_markdown(body: LoadedBody, extract: Extract) -> Content:
    text = body.as_text()
    if len(text) > MAX_MARKDOWN:
        raise too_large(MAX_MARKDOWN, "of Markdown")
    front = _FRONT_MATTER.match(text)
    settings = front[2] if front else ""
    html = render_markdown(text)
    heading = html.partition("<h1>")[2].partition("</h1>")[0]
    title = _setting(settings, "title") or " ".join(html_text(heading).split())
    return Content(html_text(html), title, _setting(settings, "description"))


def render_markdown(text: str) -> str:
    """Return it as HTML, without the front matter."""
    front = _FRONT_MATTER.match(text)
    return _RENDERER.render(text[front.end() :] if front else text)


def _setting(front_matter: str, key: str) -> str:
    found = re.search(rf"^{key}[ \t]*[:=](.*)", front_matter, re.MULTILINE | re.IGNORECASE)
    return " ".join(found[1].split()).strip("\"'>|") if found else ""
