"""Time `outliers audit` against `outliers rank` on saved pages, and on sites of growing size.

python scripts/benchmark_audit_speed.py DATA FOLDER [--sizes 5000 50000]

The large sites are made of a real one's pages, each copy with its own address and its own mix of
the pools' sentences, so that they are not copies of each other.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from html import escape
from pathlib import Path

import psutil
from audit_planting import content_of
from ranking_data import read_jsonl
from selectolax.lexbor import LexborHTMLParser

RUNS = 3
POOLS = ("newsgroups", "reddit", "legal_pages", "resumes")


def measured(*arguments: object) -> tuple[float, float]:
    """Return the seconds, and the most megabytes that the command and its workers held at once."""
    command = [sys.executable, "-m", "outliers", *map(str, arguments), "--format", "jsonl"]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while True:
        try:
            code = process.wait(0.1)
            break
        except psutil.TimeoutExpired:
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(map(_resident, family)))
    if code:
        sys.exit(f"{' '.join(command)} exited with {code}")
    return time.perf_counter() - start, peak / 1e6


def _resident(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.NoSuchProcess:
        return 0


def write_site(data: Path, size: int, path: Path) -> None:
    draw = random.Random(size)
    tree = LexborHTMLParser(read_jsonl(data / "sites" / "university.jsonl.gz")[40]["html"])
    content_of(tree).inner_html = "@CONTENT@"
    rows = (
        row for pool in POOLS for row in read_jsonl(data / "rank" / "pools" / f"{pool}.jsonl.gz")
    )
    sentences = [escape(one) for row in rows for one in re.split(r"(?<=\.) ", row["text"])]
    template, sentences = tree.html, [one for one in sentences if 40 < len(one) < 300]
    with path.open("w", encoding="utf-8") as file:
        for number in range(size):
            text = "".join(f"<p>{' '.join(draw.sample(sentences, 3))}</p>" for _ in range(10))
            links = "".join(f'<a href="/{n}">{n}</a> ' for n in draw.sample(range(size), 10))
            html = template.replace("@CONTENT@", text + links)
            url = f"https://site.example/{number or ''}"
            file.write(json.dumps({"id": url, "url": url, "html": html}) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--sizes", type=int, nargs="*", default=[5_000, 50_000])
    arguments = parser.parse_args()
    for folder in arguments.folders:
        pairs = [[measured(name, folder)[0] for name in ("rank", "audit")] for _ in range(RUNS)]
        rank, audit = map(statistics.median, zip(*pairs, strict=True))
        print(f"{folder}: rank {rank:.1f} s, audit {audit:.1f} s, {audit / rank:.2f} times as long")
    with tempfile.TemporaryDirectory() as scratch:
        for size in arguments.sizes:
            write_site(arguments.data, size, site := Path(scratch) / "site.jsonl")
            seconds, megabytes = measured("audit", site, "--html-column", "html")
            print(f"{size:,} pages: {seconds:.1f} s, {megabytes:,.0f} MB")


if __name__ == "__main__":
    main()
