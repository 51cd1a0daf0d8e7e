"""What a page's makers meant to replace: filler text, a starter page, a template's code."""

import re
from typing import NamedTuple

from outliers.auditing.reading.page import Markup
from outliers.text.content import Content

_MAX_STARTER_LENGTH = 4000
_MAX_PROMISE_WORDS = 25
_MAX_PROMISE_BLOCK_WORDS = 12
_MIN_FILLER_WORDS = 4
_FILLER_START = re.compile(r"(?i:lorem ipsum|consectetuer|adipiscing)")
_FILLER_WORD = re.compile(
    r"\b(?:lorem|ipsum|dolor|amet|consectetue?r|adipi(?:sc|sic)ing|elit|eiusmod|tempor|incididunt"
    r"|aliqua|aliquam|vestibulum|pellentesque|nullam|donec|mauris|phasellus|curabitur|sed)\b"
)
# The first words of the pages that WordPress, Joomla, Jekyll and site builders start a site with.
_STARTERS = (
    "this is an example page. it",
    "welcome to wordpress. this is your first post",
    "dies ist eine beispiel-seite",
    "dies ist eine beispielseite",
    "willkommen bei wordpress. dies ist dein erster beitrag",
    "ceci est une page d",
    "esta es una página de ejemplo",
    "you'll find this post in your _posts",
    "i'm a paragraph. click here to add your own text",
    "your content goes here",
    "your text here",
    "add your text here",
    "insert text here",
)
_STARTER_TITLE = re.compile(r"(?:sample page|beispiel-?seite|page d.exemple)(?:$| [|–—·-])")
_PROMISE = re.compile(
    r"coming soon|under construction|content to (?:come|follow)|check back (?:soon|later)"
    r"|im aufbau|demnächst verfügbar|en construc[ct]i[oó]n|bientôt disponible"
    r"|próximamente|em construção|in costruzione|в разработке|工事中|建设中"
)
_TEMPLATE_CODE = re.compile(
    r"\{\{-? ?[#/$.]?[a-zA-Z_][\w.\[\]'\"| :,()-]{0,80}\}\}|\{%-? ?[a-z]+ [^{}]{0,80}%\}"
    r"|<%=? ?[\w@][^<>]{0,80}%>|<\?(?:php|=) .{0,80}|\$\{[a-z]\w*\.[\w.]{1,60}\}|\[object Object\]"
    r"|\[/?(?:vc_|et_pb_|fusion_|av_)\w+|\[(?:contact-form-7|gravityform|caption|gallery) \w+=\""
)
_SERVER_ERROR = re.compile(
    r"\s*(?:Warning|Notice|Deprecated|(?:Fatal|Parse) error): .{1,400} in /\S+\.php on line \d"
)


class Leftover(NamedTuple):
    what: str
    """Completes "shows ..." in a reason."""
    block: str
    is_code: bool = False


def leftover_in(content: Content, markup: Markup) -> Leftover | None:
    if "psum" in content.raw_text and (filler := _filler_in(content.blocks, markup)):
        return Leftover("lorem ipsum", filler)
    if len(content.raw_text) < _MAX_STARTER_LENGTH:
        for block in content.blocks:
            if block[:60].lower().replace("’", "'").startswith(_STARTERS):
                return Leftover("the text that the site's software came with", block)
        if _STARTER_TITLE.match(content.title.lower()):
            return Leftover("the title that the site's software came with", content.title)
        words = content.raw_text.split(maxsplit=_MAX_PROMISE_WORDS)
        if len(words) <= _MAX_PROMISE_WORDS and any(map(_is_promise, content.blocks)):
            return Leftover("only a promise of content", " ".join(words))
    if markup.code is not None and ".php" in content.raw_text:
        for block in filter(_SERVER_ERROR.match, content.blocks):
            if block[:60] not in markup.code:
                return Leftover("an error message from its server", block)
    if markup.code is None or markup.is_template or quotes_template_code(markup):
        return None
    if not _TEMPLATE_CODE.search(f"{content.title} {content.raw_text}"):
        return None
    found = next(filter(_TEMPLATE_CODE.search, (content.title, *content.blocks)), None)
    return Leftover("a template's code", found, is_code=True) if found else None


def _is_promise(block: str) -> bool:
    return len(block.split()) <= _MAX_PROMISE_BLOCK_WORDS and bool(_PROMISE.search(block.lower()))


def quotes_template_code(markup: Markup) -> bool:
    """A page with such code in its samples is about templates."""
    code = markup.code or ""
    return "{{" in code or _TEMPLATE_CODE.search(code) is not None


def _filler_in(blocks: tuple[str, ...], markup: Markup) -> str | None:
    """A page about filler text quotes a few words of it; a forgotten block is little else."""
    for block in filter(_FILLER_START.search, blocks):
        words = _FILLER_WORD.findall(block.lower())
        is_filler = len(set(words)) >= _MIN_FILLER_WORDS and 6 * len(words) >= len(block.split())
        if is_filler and block[:60] not in (markup.code or ""):
            return block
    return None
