"""Measure the judgement of versions on real page histories.

Usage: python scripts/benchmark_changes.py DATA_FOLDER
"""

import html
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path

from ranking_data import read_jsonl

from outliers.text.content import Body
from outliers.text.formats.reading import read_body
from outliers.watching.changes.judging import judge
from outliers.watching.changes.memory import Memory
from outliers.watching.changes.reading import take_snapshot
from outliers.watching.changes.snapshots import Snapshot

EDITS_PER_KIND = 25
TARGETS = {"word": re.compile(r"(?<![\w&#])[^\W\d_]{3,}(?![\w;])"), "digit": re.compile(r"\d")}
WORDS = ["never", "always", "may", "shall", "nicht", "other"]


def snapshot(markup: str, time: datetime) -> Snapshot:
    return take_snapshot(Body(markup, "text/html"), time=time)


def main_text(markup: str) -> tuple[str, ...]:
    return read_body(Body(markup, "text/html")).blocks


def replay(page: dict, name: str, tally: Counter[str]) -> tuple[Snapshot, Memory]:
    """Judge each version against the last usable one, and print where the label disagrees."""
    last, memory = None, Memory()
    for number, version in enumerate(page["versions"]):
        new = snapshot(version["html"], datetime.fromtimestamp(version["time"], UTC))
        judgement = judge(last, new, memory)
        last, memory = new if judgement.usable else last, judgement.memory
        label, alerted = version["content_changed"], judgement.outcome == "changed"
        tally["pairs"] += number > 0
        tally["topic alerts"] += judgement.topic is not None
        if number and label is not None:
            tally["changes" if label else "unchanged"] += 1
            tally["caught" if label else "false alerts"] += alerted
            if label != alerted:
                print(f"{'missed' if label else 'false'}: {name} {number}: {judgement.summary}")
    assert last is not None
    return last, memory


def planted(markup: str, kind: str, chance: random.Random) -> Iterator[str]:
    """Yield the page with one word or digit of its main text replaced."""
    blocks = main_text(markup)
    text = " ".join(blocks)
    spots = [
        (run.start(1) + found.start(), run.start(1) + found.end())
        for run in re.finditer(r">([^<>]+)<", markup)
        if " ".join(html.unescape(run[1]).split()) in text
        for found in TARGETS[kind].finditer(re.sub(r"&#?\w+;", lambda m: " " * len(m[0]), run[1]))
    ]
    made = 0
    for start, end in chance.sample(spots, min(len(spots), 4 * EDITS_PER_KIND)):
        options = WORDS if kind == "word" else list("123456789")
        other = chance.choice([one for one in options if one != markup[start:end]])
        edited = markup[:start] + other + markup[end:]
        # The same words may also stand in a menu, where an edit is not to the main text.
        if made < EDITS_PER_KIND and main_text(edited) != blocks:
            made += 1
            yield edited


def measure_topics(folder: Path, tally: Counter[str]) -> None:
    """Replace each page with another, and the first half of its text with the second."""
    # The rule was chosen on every fourth page.
    markups = [
        page["html"] for at, page in enumerate(read_jsonl(folder / "pages.jsonl.gz")) if at % 4
    ]
    read = (snapshot(markup, datetime.now(UTC)) for markup in markups)
    pages = [page for page in read if not page.problem and len(page.text) > 300]
    random.Random(0).shuffle(pages)
    for page, other in pairwise(pages):
        tally["held-out swaps"] += 1
        tally["held-out swaps named as a change of topic"] += is_new_topic(page, other)
        text = [block for block in page.blocks if block.zone == "main"]
        halves = text[: len(text) // 2], text[len(text) // 2 :]
        first, second = (replace(page, blocks=tuple(half), title=str(half)) for half in halves)
        if min(len(first.text), len(second.text)) > 750:
            tally["held-out halves"] += 1
            tally["held-out halves named as a change of topic"] += is_new_topic(first, second)


def is_new_topic(old: Snapshot, new: Snapshot) -> bool:
    return judge(old, new, Memory()).topic is not None


def main(folder: Path) -> None:
    tally: Counter[str] = Counter()
    latest = []
    for number, page in enumerate(read_jsonl(folder / "histories.jsonl.gz"), 1):
        name = page["url"] or f"page {number}"
        last, memory = replay(page, name, tally)
        latest.append((last, memory))
        for kind in TARGETS:
            for edited in planted(page["versions"][-1]["html"], kind, random.Random(number)):
                judgement = judge(last, snapshot(edited, last.time + timedelta(1)), memory)
                tally[f"planted {kind}s"] += 1
                tally[f"planted {kind}s caught"] += judgement.outcome == "changed"
                if judgement.outcome != "changed":
                    print(f"missed a planted {kind}: {name}: {judgement.held[:1]}")
    for last, memory in latest:
        for other in (one for one, _ in latest if one is not last):
            tally["swapped pages"] += 1
            tally["swapped pages named as a change of topic"] += bool(
                judge(last, other, memory).topic
            )
    measure_topics(folder, tally)
    for name, count in sorted(tally.items()):
        print(f"{count:5} {name}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
