"""Which CSS declarations keep text from a reader, and which rules of a style sheet have them."""

import re
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, SelectolaxError


class Hiding(NamedTuple):
    how: str
    """Completes "hidden ..." in a reason."""
    is_furtive: bool
    """Menus, tabs and dialogs are not hidden this way."""


NOT_DISPLAYED = Hiding("with display: none", False)
INVISIBLE = Hiding("with visibility: hidden", False)
TRANSPARENT = Hiding("by being transparent", False)
NO_ROOM = Hiding("in a box of no size", False)
COVERED = Hiding("behind the page", False)
WHITE = Hiding("as white text", False)
OFF_SCREEN = Hiding("off the screen", True)
TINY = Hiding("in a tiny font", True)
CLIPPED = Hiding("in a box of a pixel or less", True)
CAMOUFLAGED = Hiding("in the colour of its background", True)

# All in pixels. A unit of a font or of the screen counts as it would on a laptop.
_PIXELS = {"": 1, "px": 1, "pt": 1.33, "em": 16, "rem": 16, "%": 10, "vw": 12, "vh": 8}
_PIXELS |= {"cm": 38, "mm": 3.8, "in": 96, "ex": 8, "ch": 8, "pc": 16}
_MIN_OFFSET_BACK = 500
_MIN_OFFSET_FORWARD = 3000
_MAX_TINY_FONT = 3
_MAX_SPECK = 2
_MIN_FAR_CLIP = 200
_MAX_OPACITY = 0.05
_MAX_CHANNEL_GAP = 12
_OFFSETS = (
    *("left", "top", "right", "bottom", "text-indent", "inset", "margin"),
    *("margin-left", "margin-top", "margin-right", "translate", "inset-inline-start"),
)
_LENGTH = re.compile(r"(-?\d*\.?\d+)([a-z%]*)")
# Browsers ignore "+2", which people carry over from <font>, and any other bare number but 0.
_FONT_SIZE = re.compile(r"(?<![\w./-])((?:\d*+\.)?\d++(?=[a-z%])|0(?![\d.]))([a-z%]*)")
_PAST_THE_SCREEN = re.compile(r"\d{3,}vw")
_VARIABLE = re.compile(r"--(?<![\w-]--)([\w-]++)\s*+:\s*+([^;{}]{1,100})")
_USE_OF_VARIABLE = re.compile(r"var\(--([\w-]+)\)")
_COMMENT = re.compile(r"/\*.*?(?:\*/|$)", re.DOTALL)
_MAY_HIDE = re.compile(
    "display|visib|opacity|overflow|clip|font|color|left|top|right|bottom|indent|inset|margin"
    "|transform|translate|scale|zoom|z-index"
)
_FUNCTION = re.compile(r"(?<![a-z])([a-z]++)(?:3d)?\(([^()]*)\)")
_NAMED_COLOURS = {"white": "#fff", "black": "#000", "snow": "#fffafa", "ghostwhite": "#f8f8ff"}
_PAPER = (255.0, 255.0, 255.0)
_RULE_PART = re.compile(r"([^{}]*+)([{}])")
_SELECTOR_END = re.compile(r",(?![^(\[]*[)\]])")
_AT_TIMES = re.compile(r"::|:(?:before|after|hover|focus|active|empty|checked|target)")
_NOT_FOR_SCREENS = re.compile(r"@(?:media\s+(?:only\s+)?(?:print|speech)|(?:-\w+-)?keyframes)")
_NAME = re.compile(r"[.#]([\w-]+)[^\s.#()]*$")


class HidingRule(NamedTuple):
    selector: str
    name: str
    """The class or id that it needs, if any."""
    hiding: Hiding


@lru_cache(maxsize=5_000)
def hiding_by(declarations: str) -> Hiding | None:
    """Say how a `style` attribute, or the body of a rule, hides text."""
    text = _COMMENT.sub("", declarations.lower()).replace("!important", "")
    if not _MAY_HIDE.search(text):
        return None
    pairs = (part.partition(":") for part in text.split(";"))
    style = {name.strip(): value.strip() for name, _, value in pairs}
    return _by_place(style) or _by_size(style) or _by_display(style) or _by_colour(style)


def _by_display(style: dict[str, str]) -> Hiding | None:
    if style.get("display") == "none" or style.get("content-visibility") == "hidden":
        return NOT_DISPLAYED
    if style.get("visibility") in ("hidden", "collapse"):
        return INVISIBLE
    opacities = [style.get("opacity", ""), _functions(style.get("filter", "")).get("opacity", "")]
    if any(_share(opacity) <= _MAX_OPACITY for opacity in opacities):
        return TRANSPARENT
    return COVERED if style.get("z-index", "").startswith("-") else None


def _by_place(style: dict[str, str]) -> Hiding | None:
    moves = _functions(style.get("transform", ""))
    values = [style.get(name, "") for name in _OFFSETS]
    values += [value for name, value in moves.items() if name.startswith("translate")]
    offsets = _lengths(" ".join(values))
    if any(not -_MIN_OFFSET_BACK < offset < _MIN_OFFSET_FORWARD for offset in offsets):
        # A drawer waits one width of its own beside the screen.
        return OFF_SCREEN._replace(is_furtive="-100%" not in " ".join(values))
    is_beyond = any(_PAST_THE_SCREEN.match(value) for value in values)
    return OFF_SCREEN if is_beyond or style.get("text-indent") == "100%" else None


def _by_size(style: dict[str, str]) -> Hiding | None:
    font = style.get("font-size") or style.get("font", "")
    if size := _FONT_SIZE.search(font) if "(" not in font else None:
        pixels = float(size[1]) * (0.16 if size[2] == "%" else _PIXELS.get(size[2], 16))
        if pixels <= _MAX_TINY_FONT:
            # A size of 0 also closes the gaps between boxes, whose text then sets its own.
            return TINY._replace(is_furtive=pixels > 0)
    scales = [v for name, v in _functions(style.get("transform", "")).items() if "scale" in name]
    scales += [style.get("scale", ""), style.get("zoom", "")]
    if any(abs(_share(scale)) <= _MAX_OPACITY for scale in scales):
        return NO_ROOM
    clip = _functions(style.get("clip", "") + style.get("clip-path", ""))
    cuts = _lengths(clip.get("rect", "") + clip.get("circle", "") + clip.get("polygon", ""))
    starts_far = "auto" in clip.get("rect", "") and max(cuts, default=0) >= _MIN_FAR_CLIP
    if (
        (cuts and max(cuts) <= _MAX_SPECK)
        or starts_far
        or clip.get("inset", "").startswith(("50%", "100%"))
    ):
        return CLIPPED
    if any(style.get(name, "visible") != "visible" for name in ("overflow", "overflow-y")):
        sizes = (style.get(name, "") for name in ("height", "max-height", "width", "max-width"))
        smallest = min(_lengths(" ".join(sizes)), default=_MAX_SPECK + 1)
        if smallest <= _MAX_SPECK:
            return CLIPPED if smallest else NO_ROOM
    return None


def _by_colour(style: dict[str, str]) -> Hiding | None:
    ink = style.get("-webkit-text-fill-color") or style.get("color")
    if not ink:
        return None
    channels = _channels(ink)
    if ink == "transparent" or channels[3:] == (0,):
        return TRANSPARENT
    ground = style.get("background-color") or style.get("background")
    if ground is None or ground in ("transparent", "none"):
        return WHITE if _look_alike(channels, _PAPER) else None
    is_same = ink == ground and ink not in ("inherit", "initial", "unset")
    return CAMOUFLAGED if is_same or _look_alike(channels, _channels(ground)) else None


def _look_alike(one: tuple[float, ...], other: tuple[float, ...]) -> bool:
    gaps = [abs(a - b) for a, b in zip(one[:3], other[:3], strict=False)]
    is_opaque = other[3:] in ((), (1,))
    return len(gaps) == 3 and max(gaps) <= _MAX_CHANNEL_GAP and is_opaque


def _channels(colour: str) -> tuple[float, ...]:
    colour = _NAMED_COLOURS.get(colour, colour)
    if re.fullmatch(r"#?(?:[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})", colour):
        digits = colour.lstrip("#")
        values = bytes.fromhex(digits if len(digits) > 4 else "".join(2 * d for d in digits))
        return (*values[:3], *(alpha / 255 for alpha in values[3:]))
    numbers = (float(number) for number, _ in _LENGTH.findall(colour))
    return tuple(numbers) if colour.startswith("rgb") else ()


def _functions(value: str) -> dict[str, str]:
    return dict(_FUNCTION.findall(value))


def _lengths(value: str) -> list[float]:
    return [float(number) * _PIXELS.get(unit, 1) for number, unit in _LENGTH.findall(value)]


def _share(value: str) -> float:
    """Read an opacity or a scale. Anything else leaves the text as it is."""
    found = _LENGTH.match(value.strip())
    return float(found[1]) / (100 if found[2] == "%" else 1) if found else 1.0


@lru_cache(maxsize=64)
def hiding_rules(sheet: str) -> tuple[HidingRule, ...]:
    """Return the rules that hide something on a screen, and that lexbor can match."""
    rules = []
    opened: list[tuple[str, bool]] = []
    sheet = _COMMENT.sub("", sheet)
    variables = dict(_VARIABLE.findall(sheet))
    sheet = _USE_OF_VARIABLE.sub(lambda use: variables.get(use[1], use[0]), sheet)
    for text, brace in _RULE_PART.findall(sheet + "}"):
        if brace == "{":
            head = text.rpartition(";")[2].strip()
            is_for_screens = (not opened or opened[-1][1]) and not _NOT_FOR_SCREENS.match(
                head.lower()
            )
            opened.append((head, is_for_screens))
        elif opened:
            selectors, is_for_screens = opened.pop()
            if is_for_screens and (hiding := hiding_by(text)):
                rules += [
                    HidingRule(one, name[1] if (name := _NAME.search(one)) else "", hiding)
                    for one in map(str.strip, _SELECTOR_END.split(selectors[:2000]))
                    if not _AT_TIMES.search(one) and _can_match(one)
                ]
    return tuple(rules)


@lru_cache(maxsize=5_000)
def _can_match(selector: str) -> bool:
    # Their cost can grow with the square of the page, or worse.
    if ":has(" in selector or "~" in selector or len(selector.split()) > 6:
        return False
    try:
        LexborHTMLParser("").css(selector)
    except SelectolaxError:
        return False
    return bool(selector)
