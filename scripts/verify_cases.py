"""The cases that verification is tuned and measured on, shared by its two scripts."""

import random
import string
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from pathlib import Path

from ranking_data import read_jsonl


@dataclass(frozen=True)
class Case:
    site: str
    field: str
    kind: str
    broken: bool
    good: tuple[str, ...]
    new: tuple[str, ...]


def read_cases(folder: Path, tuning: bool) -> list[Case]:
    """A checksum of its name puts each site on one side."""
    rows = read_jsonl(folder / "verify.jsonl.gz")
    return [
        Case(**row | {"good": tuple(row["good"]), "new": tuple(row["new"])})
        for row in rows
        if (zlib.crc32(row["site"].encode()) % 2 == 0) == tuning
    ]


def damaged(cases: list[Case], kind: str, damage: Callable[[str, int], str]) -> Iterator[Case]:
    """Damage one healthy batch of each field and size. Drop those that hardly change."""
    healthy = {(c.site, c.field, len(c.new)): c for c in cases if not c.broken}
    for case in healthy.values():
        new = tuple(value and damage(value, row) for row, value in enumerate(case.new))
        if sum(a != b for a, b in zip(new, case.new, strict=True)) >= len(new) / 5:
            yield replace(case, kind=kind, broken=True, new=new)


def truncations(cases: list[Case]) -> Iterator[Case]:
    yield from damaged(cases, "cut at 12 characters", lambda value, row: value[:12].strip())
    yield from damaged(cases, "first word only", lambda value, row: value.split()[0])


_SYLLABLES = [
    "ba",
    "co",
    "den",
    "el",
    "fi",
    "gor",
    "han",
    "ix",
    "jo",
    "kel",
    "lum",
    "mar",
    "no",
    "pra",
    "quin",
    "ro",
    "sel",
    "tu",
    "ven",
    "wick",
]
_GOODS = [
    "kettle",
    "lamp",
    "desk",
    "chair",
    "blender",
    "jacket",
    "backpack",
    "monitor",
    "drill",
    "tent",
    "speaker",
    "watch",
]
_FINISHES = [
    "steel",
    "compact",
    "classic",
    "wireless",
    "large",
    "oak",
    "travel",
    "pro",
    "mini",
    "deluxe",
    "folding",
]
_PROSE = [
    "the",
    "a",
    "with",
    "and",
    "for",
    "of",
    "is",
    "made",
    "to",
    "your",
    "that",
    "in",
    "easy",
    "every",
    "use",
    "light",
    "strong",
    "fits",
]


def _name(seed: object) -> str:
    draw = random.Random(str(seed))
    return "".join(draw.choices(_SYLLABLES, k=draw.randint(2, 3))).title()


def made_up_fields(draw: random.Random) -> dict[str, Callable[[int], str]]:
    """Model-written fields of a shop, as functions of a row's place in a sorted, growing site."""
    shop, run = _name(draw.random()), draw.choice([12, 40, 170])
    start, top = draw.choice([1, 830, 99_800]), draw.choice([60, 400, 3000])
    first_day, rows_a_day = date(2024, 1, 1) + timedelta(draw.randrange(365)), draw.choice([1, 9])

    def brand(row: int) -> str:
        name = _name((shop, row // run))
        styles = [name, name, name, name[:3].upper(), f"{name} {_name(name)}", f"{name}-Tec"]
        return random.Random(name).choice(styles)

    def product(row: int) -> str:
        """Each brand has its own way to name things."""
        habit, number = random.Random(brand(row)), draw.randint(10, 990)
        line, letter = _name(habit.random()), habit.choice("ADSXZ")
        code = habit.choice([f"{letter}{number}", f"{letter}C-{number}", f"{line} {number}"])
        extra = draw.choice(["", habit.choice([" (Black)", " - Silver", ", 2-Pack", " 12.1 MP"])])
        return f"{brand(row)} {code} {draw.choice(_GOODS).title()}{extra}"

    def town(row: int) -> str:
        name = _name((shop, "town", row // run))
        prefix = random.Random(name).choice(["", "", "", "New ", "St. ", "Port "])
        return f"{prefix}{name}, {name[:2].upper()}"

    def address(row: int) -> str:
        street = f"{_name(draw.random())} {draw.choice(['St', 'Ave', 'Road'])}"
        return f"{draw.randint(1, 4000)} {street}, {town(row)}"

    def phone(row: int) -> str:
        area = random.Random(town(row)).randint(201, 989)
        return f"({area}) 555-{draw.randint(0, 9999):04}"

    def slug(row: int) -> str:
        return brand(row).lower().replace(" ", "-")

    def day(row: int) -> date:
        return first_day + timedelta(row // rows_a_day)

    def title(row: int) -> str:
        words = [*draw.sample(_FINISHES, draw.randint(1, 2)), draw.choice(_GOODS)]
        return f"{brand(row)} {' '.join(words).title()}"

    def sentence(row: int) -> str:
        words = draw.choices(_PROSE + _FINISHES + _GOODS, k=draw.randint(8, 30))
        return " ".join(words).capitalize() + "."

    return {
        "brand": brand,
        "title": title,
        "model": lambda row: f"{brand(row)} {draw.choice(_GOODS)} {draw.randint(1, 900)}",
        "product": product,
        "town": town,
        "address": address,
        "phone": phone,
        "person": lambda row: f"{_name(draw.random())} {_name(draw.random())}",
        "description": sentence,
        "id": lambda row: str(start + row),
        "sku": lambda row: f"{brand(row)[:3].upper()}-{start + row}",
        "hash": lambda row: "".join(draw.choices(string.hexdigits[:16], k=12)),
        "price": lambda row: f"${draw.uniform(5, top):,.2f}",
        "bare price": lambda row: f"{draw.uniform(5, top):.2f}",
        "rating": lambda row: f"{draw.uniform(2.5, 5):.1f}",
        "reviews": lambda row: f"{int(draw.lognormvariate(3, 1.5))} reviews",
        "date": lambda row: day(row).isoformat(),
        "written date": lambda row: f"{day(row):%B} {day(row).day}, {day(row).year}",
        "url": lambda row: f"https://{shop.lower()}.example/{slug(row)}/item/{start + row}",
        "image": lambda row: f"https://cdn.{shop}.example/img/{start + row}_m.jpg".lower(),
        "email": lambda row: f"{_name(draw.random()).lower()}@{slug(row)}.example",
        "tags": lambda row: ",".join(draw.sample(_FINISHES, draw.randint(1, 4))),
    }


def made_up_cases(seed: int, shops: int, only: str | None = None) -> Iterator[Case]:
    """Drift that is honest, and fields in each other's place, of kinds that the data lacks."""
    draw = random.Random(seed)
    for shop in range(shops):
        fields = made_up_fields(draw)
        known, batch = draw.choice([(30, 10), (150, 50)])
        later = known + draw.choice([0, 200, 5000])
        rows = draw.choice([range(known), draw.sample(range(later + batch), known)])
        new = {name: tuple(map(make, range(later, later + batch))) for name, make in fields.items()}
        for name in [only] if only else fields:
            make = fields[name]
            good = tuple(map(make, rows))
            other = draw.choice([other for other in fields if other != name])
            yield Case(f"shop {shop}", name, "drift", False, good, new[name])
            yield Case(f"shop {shop}", name, "shop's other field", True, good, new[other])
