"""Which elements a browser shows, as far as their tags and attributes tell."""

import re
from functools import lru_cache

NOT_TEXT_TAGS = frozenset(
    "script style noscript iframe noembed noframes title template datalist rp rt".split()  # noqa: SIM905
)
"""A ruby text (`rt`) is shown above its word. In the line, it would break the word in two."""
DRAWN_TAGS = frozenset(["svg", "video", "audio", "canvas", "meter", "progress", "textarea"])
"""These show a picture or a control. What they hold is a fallback, a label or a value."""
UNSHOWN_MATH_TAGS = frozenset(["annotation", "annotation-xml", "mphantom"])
MAY_CHANGE_DISPLAY = "[hidden],[popover],[style*=display i],[style*=visibility i]"
"""Selects every element for which `display_of` may give an answer."""
HIDDEN = ("none", "invisible")

_DECLARATION = re.compile(r"(?:^|;)\s*(display|visibility|content-visibility)\s*:\s*([a-z-]+)")


def display_of(attributes: dict[str, str | None]) -> str | None:
    """Return the CSS `display` that attributes give an element.

    An element that keeps its room on the page, but shows nothing there, is "invisible".
    What is hidden "until-found" is a folded section, which a reader opens as one does `<details>`.
    """
    if (style := attributes.get("style")) and (display := _display_in(style)):
        return display
    if "hidden" in attributes:
        return None if (attributes["hidden"] or "").lower() == "until-found" else "none"
    return "none" if "popover" in attributes else None


@lru_cache(maxsize=2_000)
def _display_in(style: str) -> str | None:
    values = dict(_DECLARATION.findall(style.lower()))
    display = values.get("display")
    is_invisible = values.get("visibility") in ("hidden", "collapse")
    is_skipped = values.get("content-visibility") == "hidden"
    return "invisible" if display != "none" and (is_invisible or is_skipped) else display
