"""Read Markdown as it would be shown: no link targets, markers or front matter."""

from markdown_it import MarkdownIt

from outliers.text.content import Content, Extract
from outliers.text.formats.front_matter import split_front_matter
from outliers.text.formats.loading import LoadedBody
from outliers.text.limits import MAX_MARKDOWN, too_large
from outliers.text.pages.markup import html_text

_RENDERER = MarkdownIt("commonmark", {"maxNesting": 30}).enable(["table", "strikethrough"])


def read_markdown(body: LoadedBody, extract: Extract) -> Content:
    text = body.as_text()
    if len(text) > MAX_MARKDOWN:
        raise too_large(MAX_MARKDOWN, "of Markdown")
    settings, rest = split_front_matter(text)
    html = _RENDERER.render(rest)
    heading = html.partition("<h1>")[2].partition("</h1>")[0]
    title = settings.get("title") or " ".join(html_text(heading).split())
    return Content(html_text(html), title, settings.get("description", ""))


def render_markdown(text: str) -> str:
    """Return it as HTML, without the front matter."""
    return _RENDERER.render(split_front_matter(text)[1])
