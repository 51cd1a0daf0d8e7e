"""Measure how well and how fast pages are read.

    python scripts/benchmark_text.py DATA_FOLDER [--docs FOLDER]

DATA_FOLDER holds pages.jsonl.gz and rank/pools. FOLDER holds documentation sites, such as
/usr/share/doc.
"""

import argparse
import random
import re
import time
from collections import Counter
from pathlib import Path
from statistics import mean
from typing import Any

from ranking_data import read_jsonl
from selectolax.lexbor import LexborHTMLParser

from outliers.text.content import Body, Extract
from outliers.text.formats.reading import read_body

TIMED_DOCS = 3500


def word_f1(found: str, wanted: str) -> float:
    ours, theirs = (Counter(re.findall(r"\w+", text.lower())) for text in (found, wanted))
    return 2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())


def show_accuracy(pages: list[dict[str, Any]], extract: Extract) -> None:
    scores = [
        word_f1(read_body(Body(page["html"], "text/html"), extract).text, page["main_text"])
        for page in pages
    ]
    print(
        f"word F1 of {extract}: {mean(scores):.3f}; even pages (tuned on) "
        f"{mean(scores[::2]):.3f}, odd pages {mean(scores[1::2]):.3f}"
    )


def show_speed(pages: list[bytes]) -> None:
    parsing = reading = 0.0
    for page in pages:
        start = time.process_time()
        LexborHTMLParser(page)
        parsed = time.process_time()
        read_body(Body(page, "text/html"))
        reading += time.process_time() - parsed
        parsing += parsed - start
    print(
        f"{len(pages):,} pages, {sum(map(len, pages)) / 1e6:.0f} MB: parsing {parsing:.2f} s, "
        f"reading {reading:.2f} s, ratio {reading / parsing:.2f}"
    )


def show_text_speed(texts: list[str]) -> None:
    bodies = [Body(" ".join(text.split()[:200]), "text/plain") for text in texts]
    start = time.process_time()
    for body in bodies:
        read_body(body)
    print(f"a text of 200 words: {(time.process_time() - start) / len(bodies) * 1e6:.0f} µs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--docs", type=Path)
    arguments = parser.parse_args()
    pages = read_jsonl(arguments.data / "pages.jsonl.gz")
    docs = sorted(filter(Path.is_file, arguments.docs.rglob("*.html"))) if arguments.docs else []
    sample = random.Random(0).sample(docs, min(len(docs), TIMED_DOCS))

    show_speed([page["html"].encode() for page in pages] + [path.read_bytes() for path in sample])
    show_text_speed([row["text"] for row in read_jsonl(arguments.data / "rank/pools/bbc.jsonl.gz")])
    show_accuracy(pages, "main")
    show_accuracy(pages, "all")


if __name__ == "__main__":
    main()
