"""What a scraper leaks into a value when it cuts a page in the wrong place."""

import re

_TAGS = (
    "a|abbr|article|b|br|button|code|dd|div|dl|dt|em|font|h[1-6]|hr|i|img|input|label|li|link|meta"
    "|ol|option|p|path|script|section|small|span|strong|style|sub|sup|svg|table|td|th|time|tr|u|ul"
)
LEAK_PATTERNS = {
    "HTML markup": re.compile(
        rf"</[a-zA-Z][\w:-]{{0,30}}>|<(?:{_TAGS}|BR|P|B)(?:\s?/)?>|<[a-zA-Z][\w-]{{0,30}} [\w:-]+="
        r"""|<!--|<!\[CDATA|\b(?:class|href|src|style|id|itemprop)=["']|\w["']\s?/?>"""
    ),
    "HTML entities": re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{2,6}|#x[\da-fA-F]{2,5});"),
    "script or template code": re.compile(
        r"\{\{.{0,80}?\}\}|\$\{\w|\[object \w+\]|\bfunction ?\w{0,40}\(.{0,80}?\) ?\{"
        r"|\{ ?[a-z-]{3,30}: ?[^{}]{1,80}[;}]|<Selector |\b(?:window|document)\.\w+ ?[=(]"
    ),
    "escape codes": re.compile(r"""\\u[\da-fA-F]{4}|\\x[\da-f]{2}|\\[nt](?![a-z])|^b['"]"""),
    "wrongly decoded text": re.compile("\ufffd|[ÃÂ][\x80-\xbf]|â[€\x80‚]|[ÐÑ][\x80-\xbf][ÐÑ]"),
}
