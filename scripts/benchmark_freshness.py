"""Compare effective freshness with the mean age of today's words, and measure how it scales.

Usage: python scripts/benchmark_freshness.py DATA_FOLDER [words] [scale]
"""

import difflib
import random
import sys
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import fmean

from ranking_data import read_jsonl

from outliers.text.content import Body
from outliers.text.formats.reading import read_body
from outliers.watching.history import history

DAY = 86_400


def mean_word_time(versions: list[dict]) -> float:
    """Follow each word of the main text from version to version with difflib alone."""
    words: list[str] = []
    born: list[float] = []
    for version in versions:
        new = read_body(Body(version["html"], "text/html")).text.split()
        if new != words:
            times = [version["time"]] * len(new)
            for start, to, size in difflib.SequenceMatcher(None, words, new).get_matching_blocks():
                times[to : to + size] = born[start : start + size]
            words, born = new, times
    return fmean(born)


def against_word_diff(folder: Path) -> None:
    print("Days after the first version: words' mean, effective, semantic, incremental, modified")
    for number, page in enumerate(read_jsonl(folder / "histories.jsonl.gz"), 1):
        versions, start = page["versions"], page["versions"][0]["time"]
        pairs = [(datetime.fromtimestamp(one["time"], UTC), one["html"]) for one in versions]
        past, semantic = history(pairs), history(pairs, metric="semantic")
        dates = (
            past.freshness,
            semantic.freshness,
            past.incremental_freshness,
            past.last_modified,
        )
        times = [mean_word_time(versions), *(date.timestamp() for date in dates)]
        print(*(f"{(one - start) / DAY:8.2f}" for one in times), page["url"] or f"page {number}")


def edited_versions(count: int) -> list[tuple[datetime, str]]:
    """Each version changes three words of a 50 KB page, and every 20th rewrites a paragraph."""
    chance = random.Random(count)
    words = [
        "".join(chance.choices("abcdefghijklmnop", k=chance.randint(2, 9))) for _ in range(3000)
    ]
    page = [chance.choices(words, k=76) for _ in range(100)]
    versions = []
    for number in range(count):
        for _ in range(3):
            chance.choice(page)[chance.randrange(76)] = chance.choice(words)
        if number % 20 == 0:
            page[chance.randrange(100)] = chance.choices(words, k=76)
        markup = "".join(f"<p>{' '.join(paragraph)}</p>" for paragraph in page)
        versions.append((datetime(2020, 1, 1, tzinfo=UTC) + timedelta(number), markup))
    return versions


def scale() -> None:
    for metric in ("syntactic", "semantic"):
        seconds = []
        for count in (200, 100, 1000):  # The first run only loads the libraries.
            versions = edited_versions(count)
            started = time.process_time()
            past = history(versions, metric=metric)
            assert past.freshness <= past.last_modified >= past.incremental_freshness
            seconds.append(time.process_time() - started)
        _, few, many = seconds
        print(f"{metric}: 100 versions {few:.2f} s, 1,000 {many:.2f} s, ratio {many / few:.1f}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    parts = {
        "words": lambda: against_word_diff(Path(sys.argv[1])),
        "scale": scale,
    }
    for part in sys.argv[2:] or parts:
        parts[part]()
