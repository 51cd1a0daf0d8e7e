"""Junk made of a collection's own words, in several model-written styles for each kind."""

import json
import random
import re
from collections.abc import Callable

Maker = Callable[[str, list[str], random.Random], str]
"""Takes a text to spoil, all the collection's texts, and a source of chance."""


def _pieces(text: str, size: int) -> list[str]:
    words = text.split()
    return [" ".join(words[start : start + size]) for start in range(0, len(words), size)]


def _looped(text: str, size: int, times: int) -> str:
    return " ".join(_pieces(text, size)[:1] * times)


def _stuck(text: str, texts: list[str], draw: random.Random) -> str:
    """A generator that starts well and then cannot stop."""
    start = text.split()[:40]
    return " ".join(start + start[-draw.randint(2, 9) :] * draw.randint(15, 30))


def _html(text: str, texts: list[str], draw: random.Random) -> str:
    return "".join(
        f'<div class="col-{draw.randint(1, 12)}"><span id="s{n}">{piece}</span></div>'
        for n, piece in enumerate(_pieces(text, draw.randint(2, 14)))
    )


def _menu(text: str, texts: list[str], draw: random.Random) -> str:
    items = (f'<li><a href="/{n}">{piece}</a></li>' for n, piece in enumerate(_pieces(text, 3)))
    return "<ul>\n" + "\n".join(items) + "\n</ul>"


def _page(text: str, texts: list[str], draw: random.Random) -> str:
    body = "".join(f"<p>{piece}</p>\n" for piece in _pieces(text, 20))
    head = '<head><meta charset="utf-8"><link rel="stylesheet" href="/site.css"></head>'
    return f'<!DOCTYPE html><html lang="en">{head}<body>{body}</body></html>'


def _style_sheet(text: str, texts: list[str], draw: random.Random) -> str:
    rules = (
        f".{word} {{ margin: {draw.randint(0, 30)}px; color: #{draw.getrandbits(24):06x}; }}"
        for word in re.findall(r"\w+", text)[:25]
    )
    return "\n".join(rules)


def _shuffled(text: str, texts: list[str], draw: random.Random) -> str:
    return " ".join(draw.sample(text.split(), len(text.split())))


def _drawn(text: str, texts: list[str], draw: random.Random) -> str:
    return " ".join(draw.choice(draw.choice(texts).split()) for _ in text.split())


def _keywords(text: str, texts: list[str], draw: random.Random) -> str:
    words = sorted(set(re.findall(r"[^\W\d]{4,}", " ".join(draw.sample(texts, 30)).lower())))
    return " ".join(draw.choices(words, k=len(text.split())))


def _table(text: str, texts: list[str], draw: random.Random) -> str:
    rows = (
        f"{word},{draw.randint(1990, 2030)},{draw.uniform(0, 9999):.2f},{draw.random():.4f}"
        for word in text.split()[:30]
    )
    return "\n".join(rows)


MAKERS: dict[str, dict[str, Maker]] = {
    "loop": {
        "sentence": lambda text, _, draw: _looped(text, draw.randint(6, 25), draw.randint(5, 15)),
        "paragraph": lambda text, _, draw: _looped(text, 80, draw.randint(3, 5)),
        "stuck": _stuck,
    },
    "markup": {
        "html": _html,
        "menu": _menu,
        "page": _page,
        "css": _style_sheet,
        "json": lambda text, _, draw: json.dumps([{"text": one} for one in _pieces(text, 15)]),
    },
    "salad": {"shuffled": _shuffled, "drawn": _drawn, "keywords": _keywords},
    "numbers": {
        "integers": lambda text, _, draw: " ".join(str(draw.getrandbits(14)) for _ in range(80)),
        "floats": lambda text, _, draw: str([round(draw.gauss(0, 1), 5) for _ in range(60)]),
        "table": _table,
    },
}
