"""Saved copies of pages, dated by the names of their files or folders."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from outliers.errors import OutliersError

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = (
    r"(?<![a-z])(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
    r"|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_YEAR = r"(?P<y>(?:19|20)\d\d)"
_TIME = (
    r"(?:(?:[T_ /-]| at )?(?P<H>[01]\d|2[0-3])[-_.:h]?(?P<M>[0-5]\d)(?:[-_.:m]?(?P<S>[0-5]\d))?"
    r"(?:\.\d{3,6})?(?:Z|(?P<zone>\+\d\d|-\d\d(?=:?\d\d(?!\d)))[:_]?(?P<rest>\d\d)?)?)?"
)
_ADVICE = "put the year first in the names, as in 2026-03-31"
_SPELLINGS = [
    re.compile(rf"(?<!\d){date}(?!\d)", re.IGNORECASE)
    for date in (
        rf"{_YEAR}[-_./ ](?P<m>\d\d?)[-_./ ](?P<d>\d\d?){_TIME}",
        rf"{_YEAR}(?P<m>0[1-9]|1[0-2])(?P<d>[0-3]\d){_TIME}",
        rf"(?P<d>\d\d?)(?:st|nd|rd|th)?[-_. ]?{_NAME}[-_., ]{{0,2}}{_YEAR}{_TIME}",
        rf"{_NAME}[-_. ]?(?P<d>\d\d?)(?:st|nd|rd|th)?[-_., ]{{1,2}}{_YEAR}{_TIME}",
        rf"(?P<d>\d\d?)(?P<either>[-_.])(?P<m>\d\d?)[-_.]{_YEAR}{_TIME}",
        r"(?P<unix>1\d{9})(?:\d{3})?",
        rf"{_YEAR}[-_](?P<m>0[1-9]|1[0-2])(?![-_.]\d\d?\b)",
    )
]
_WHOLE, _DOUBTFUL = _SPELLINGS[:-2], _SPELLINGS[-2:]


class DatedFile(NamedTuple):
    time: datetime
    path: Path
    is_dated: bool
    """False if its name holds no date, so that `time` is when the file was last written."""


def copies_by_page(files: Sequence[tuple[str, Path]], unnamed: str) -> dict[str, list[DatedFile]]:
    """Group files, given with their names, into pages: a page's name is theirs without the date.

    `unnamed` is the page of files whose name is nothing but a date.
    """
    shared = len(posixpath.commonpath([posixpath.dirname(n).lstrip("/") for n, _ in files]))
    dates = [_date_in(name, shared) or _date_in(name, 0) for name, _ in files]
    day_first = _is_day_first([found for found in dates if found])
    pages = defaultdict(list)
    for (name, path), found in zip(files, dates, strict=True):
        if found:
            copy = DatedFile(_time(found, day_first), path, True)
            pages[_page_name(name, found) or unnamed].append(copy)
        else:
            pages[name].append(
                DatedFile(datetime.fromtimestamp(path.stat().st_mtime, UTC), path, False)
            )
    return {name: sorted(copies) for name, copies in sorted(pages.items())}


def _date_in(name: str, start: int) -> re.Match[str] | None:
    """The first date is the copy's. A later one, as in blog/2020/01/02, is in the page's name."""
    for forms in _WHOLE, _DOUBTFUL:
        if found := [one for f in forms for one in f.finditer(name, start) if _may_be_date(one)]:
            return min(found, key=re.Match.start)
    return None


def _may_be_date(found: re.Match[str]) -> bool:
    """Release 2019.13.2 is none."""
    for day_first in (True, False):
        with suppress(ValueError):
            return bool(_time(found, day_first))
    return False


def _is_day_first(dates: list[re.Match[str]]) -> bool:
    unclear = [found for found in dates if found.groupdict().get("either")]
    if month_first := next((found for found in unclear if int(found["m"]) > 12), None):
        if other := next((found for found in unclear if int(found["d"]) > 12), None):
            raise OutliersError(
                f"{month_first.string} has the month first, and {other.string} the day; {_ADVICE}"
            )
        return False
    if not any(int(found["d"]) > 12 or found["either"] == "." for found in unclear):
        for found in unclear:
            if int(found["d"]) != int(found["m"]):
                raise OutliersError(
                    f"{found.string}: {found[0]} may be day first or month first; {_ADVICE}"
                )
    return True


def _time(found: re.Match[str], day_first: bool) -> datetime:
    parts = {key: text for key, text in found.groupdict().items() if text}
    if "unix" in parts:
        return datetime.fromtimestamp(int(parts["unix"]), UTC)
    month = int(parts["m"]) if parts["m"].isdigit() else _MONTHS.index(parts["m"][:3].lower()) + 1
    year, day = int(parts["y"]), int(parts.get("d", 1))
    if "either" in parts and not day_first:
        month, day = day, month
    hour, minute, second = (int(parts.get(key, 0)) for key in "HMS")
    zone = parts.get("zone", "+0")
    offset = timedelta(hours=int(zone), minutes=int(zone[0] + parts.get("rest", "0")))
    return datetime(year, month, day, hour, minute, second, tzinfo=UTC) - offset


def _page_name(name: str, date: re.Match[str]) -> str:
    before, after = name[: date.start()].rstrip("-_.@ (["), name[date.end() :].lstrip("-_ )]")
    is_inside = before[-1:].isalnum() and after[:1].isalnum()
    rest = PurePosixPath(f"{before}{'-' * is_inside}{after}".lstrip("/").removesuffix(".gz"))
    if rest.name.startswith("."):
        rest = rest.parent
    return str(rest) if rest.name else ""
