"""A watch's options by name, as the command line, a table and an exported file all give them."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from outliers.errors import OutliersError
from outliers.files import user_path
from outliers.phrases import shortened
from outliers.scrapers.amounts import whole_amount
from outliers.sources.http.messages import check_headers
from outliers.sources.settings import MAX_CRAWLED_PAGES
from outliers.watching.changes.ignore_rules import IgnoreRules, LinePatterns
from outliers.watching.durations import duration_text, parse_duration
from outliers.watching.records import HOUR, Conditions, Intervals, WatchRules, Window

Options = dict[str, Any]

DEFAULT_INTERVAL = 6 * HOUR
DEFAULT_DEPTH = 5
MAX_NAME_LENGTH = 200
MAX_DATA_LENGTH = 1_000_000

# A number, with a currency on either side. A lone k would be a thousand.
_CURRENCY = r"(?:[$€£¥₹₽₩₺]|[^\W\d]{2,4})?"
_AMOUNT = re.compile(rf"{_CURRENCY} ?([0-9](?:[0-9., ']*[0-9])?(?:[eE][-+]?[0-9]+)?) ?{_CURRENCY}")
_YES, _NO = ("true", "yes", "y", "x", "1", "on"), ("false", "no", "n", "0", "off")
_CRAWL_OPTIONS = ("depth", "max_pages", "include", "exclude")
_CONDITIONS = ("appears", "disappears", "only_additions", "price_below", "price_drop")
_INTERVALS = ("every", "min_interval", "max_interval")


class OptionError(OutliersError):
    def __init__(self, option: str, cause: str) -> None:
        super().__init__(f"{flag_of(option)}: {cause}")
        self.option, self.cause = option, cause


def _text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise OutliersError("write it as text, in quotes")
    if re.search(r"[\ud800-\udfff]", text := str(value)):
        raise OutliersError("it is not text in UTF-8")
    return text


def _texts(value: Any) -> tuple[str, ...]:
    given = value if isinstance(value, list | tuple) else _text(value).splitlines()
    return tuple(dict.fromkeys(map(_text, given)))


def _flag(value: Any) -> bool:
    if (word := str(value).strip().lower()) not in (*_YES, *_NO):
        raise OutliersError("write true or false")
    return word in _YES


def _name(value: Any) -> str:
    name = " ".join(_text(value).split())
    if name.isdecimal():
        raise OutliersError(f"{shortened(name, 20)} could be taken for an id; add a word to it")
    if len(name) > MAX_NAME_LENGTH:
        raise OutliersError(f"it is longer than {MAX_NAME_LENGTH} characters")
    return name


def _tags(value: Any) -> tuple[str, ...]:
    tags = (" ".join(tag.split()) for text in _texts(value) for tag in re.split("[,;]", text))
    return tuple(dict.fromkeys(filter(None, tags)))


def _selector(value: Any) -> str:
    from outliers.watching.changes.reading import check_selector

    check_selector(_text(value))
    return _text(value).strip()


def _selectors(value: Any) -> tuple[str, ...]:
    return tuple(map(_selector, _texts(value)))


def _css(value: Any) -> str:
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        LexborHTMLParser("").css(_text(value))
    except SelectolaxError as error:
        raise OutliersError("write a CSS selector, like '#price'") from error
    return _text(value)


def _ignore_rules(value: Any) -> tuple[str, ...]:
    return IgnoreRules(_texts(value)).patterns


def _patterns(value: Any) -> tuple[str, ...]:
    LinePatterns(_texts(value))
    return _texts(value)


def _duration(value: Any) -> float:
    return parse_duration(_text(value))


def _whole(least: int, most: int) -> Callable[[Any], int]:
    def read(value: Any) -> int:
        digits = re.fullmatch(r"([0-9]{1,9})(?:\.0)?", _text(value).strip())
        if not digits or not least <= int(digits[1]) <= most:
            raise OutliersError(f"write a whole number from {least} to {most:,}")
        return int(digits[1])

    return read


def _amount(value: Any) -> float:
    text = " ".join(unicodedata.normalize("NFKC", _text(value)).split())
    found = _AMOUNT.fullmatch(text)
    if (
        isinstance(value, str)
        and found
        and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", number := found[1])
    ):
        raise OutliersError(
            f"{number} could be {number.replace('.', '')}; write that, or {number}0"
        )
    amount = whole_amount(found[1]) if found else None
    if amount is None or not 0 < amount < math.inf:
        raise OutliersError("write an amount above 0, like 19.99")
    return amount


def _share(value: Any) -> float:
    found = re.fullmatch(r"([0-9]{1,2}(?:[.,][0-9]{1,6})?) ?(%?)", _text(value).strip())
    percent = float(found[1].replace(",", ".")) if found else 0
    if not found or not percent or (percent < 1 and not found[2]):
        raise OutliersError("write a percentage below 100, like 10%")
    return round(percent / 100, 8)


def _headers(value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping):
        pairs = [line.partition(":") for line in _texts(value)]
        if not all(colon for _, colon, _ in pairs):
            raise OutliersError('write each as "Name: value"')
        value = {name: text for name, _, text in pairs}
    headers = {_text(name).strip(): _text(text).strip() for name, text in value.items()}
    check_headers(headers)
    return headers


def _method(value: Any) -> str:
    if not re.fullmatch("[A-Z]{3,20}", method := _text(value).strip().upper()):
        raise OutliersError("write an HTTP method, such as POST")
    return method


def _data(value: Any) -> str:
    if len(_text(value)) > MAX_DATA_LENGTH:
        raise OutliersError(f"it is longer than {MAX_DATA_LENGTH:,} characters")
    return _text(value)


def _render(value: Any) -> str:
    if (word := _text(value).strip().lower()) not in ("auto", "always"):
        raise OutliersError("write auto or always")
    return word


def _path(value: Any) -> str:
    return str(user_path(_text(value)).absolute())


READERS: dict[str, Callable[[Any], Any]] = {
    "name": _name,
    "tags": _tags,
    "paused": _flag,
    "selector": _selector,
    "ignore_selectors": _selectors,
    "keep": _patterns,
    "ignore": _ignore_rules,
    "exact": _flag,
    "checksum": _flag,
    "appears": _patterns,
    "disappears": _patterns,
    "only_additions": _flag,
    "price_below": _amount,
    "price_drop": _share,
    "crawl": _flag,
    "depth": _whole(0, 50),
    "max_pages": _whole(1, 1_000_000),
    "include": _texts,
    "exclude": _texts,
    **dict.fromkeys(_INTERVALS, _duration),
    "method": _method,
    "data": _data,
    "render": _render,
    "wait_for": _css,
    "cookies": _path,
    "notify": _texts,
    "headers": _headers,
}
"""Each option, in the order of an exported file, with what checks its value."""

_FLAGS = {"tags": "tag", "headers": "header", "ignore_selectors": "ignore-selector"}
_SPELLINGS = {flag.replace("-", "_"): option for option, flag in _FLAGS.items()}


def flag_of(option: str) -> str:
    return "--" + _FLAGS.get(option, option.replace("_", "-"))


def option_named(word: str) -> str | None:
    """Return the option that a key, a column's heading or a flag means."""
    name = re.sub(r"[\s_-]+", "_", word.strip().lstrip("-").lower())
    return name if name in READERS else _SPELLINGS.get(name)


def read_option(option: str, value: Any) -> Any:
    with blaming(option):
        return READERS[option](value)


@contextmanager
def blaming(option: str) -> Iterator[None]:
    try:
        yield
    except OutliersError as error:
        raise OptionError(option, str(error)) from error


def rules_from(options: Mapping[str, Any]) -> WatchRules:
    """Check the options. An empty one is as good as none."""
    given = {name: read_option(name, v) for name, v in options.items() if not is_empty(v)}
    limits = {name: given.pop(name) for name in _CRAWL_OPTIONS if name in given}
    window = None
    if given.pop("crawl", False):
        window = Window(**{"depth": DEFAULT_DEPTH, "max_pages": MAX_CRAWLED_PAGES, **limits})
    elif limits:
        raise OptionError(next(iter(limits)), "it goes with --crawl")
    conditions = Conditions(**{name: given.pop(name) for name in _CONDITIONS if name in given})
    if given.get("checksum"):
        for name in ("selector", "ignore_selectors", "keep", "ignore", "crawl", *_CONDITIONS):
            if options.get(name):
                raise OptionError(name, "it does not go with --checksum, which reads no text")
    intervals = _intervals(*(given.pop(name, None) for name in _INTERVALS))
    given.setdefault("method", "POST" if given.get("data") else "GET")
    return WatchRules(
        intervals=intervals,
        window=window,
        conditions=None if conditions == Conditions() else conditions,
        **given,
    )


def options_of(rules: WatchRules) -> Options:
    """Return the fewest options that give these rules."""
    found = {name: getattr(rules, name, None) for name in READERS}
    found |= asdict(rules.conditions or Conditions())
    if share := found["price_drop"]:
        found["price_drop"] = f"{100 * share:.6f}".rstrip("0").rstrip(".") + "%"
    if window := rules.window:
        usual = Window(depth=DEFAULT_DEPTH, max_pages=MAX_CRAWLED_PAGES)
        found |= {name: v for name, v in asdict(window).items() if v != getattr(usual, name)}
        found["crawl"] = True
    intervals = rules.intervals
    implied = _intervals(intervals.usual, None, None)
    if intervals != _intervals(None, None, None):
        found["every"] = duration_text(intervals.usual)
    for name, bound in (("min_interval", "minimum"), ("max_interval", "maximum")):
        if not math.isclose(getattr(intervals, bound), getattr(implied, bound)):
            found[name] = duration_text(getattr(intervals, bound))
    if rules.method == ("POST" if rules.data else "GET"):
        del found["method"]
    return {name: value for name, value in found.items() if not is_empty(value)}


def is_empty(value: Any) -> bool:
    return value is None or value is False or value in ("", (), [], {})


def _intervals(usual: float | None, least: float | None, greatest: float | None) -> Intervals:
    if usual is None:
        usual = min(max(DEFAULT_INTERVAL, least or 0), greatest or float("inf"))
    intervals = Intervals(usual, least or max(usual / 8, 1), greatest or usual * 8)
    if not intervals.minimum <= usual <= intervals.maximum:
        raise OptionError("every", "--min-interval, --every and --max-interval go in that order")
    return intervals
