"""Time the HTML report of a large collection: writing it, opening it, searching and sorting.

Usage: python scripts/benchmark_report.py DATA_FOLDER [DOCUMENTS]

Each document is three sentences drawn from one class of the news pool: 99% sport, 1% the others.
"""

import json
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright
from ranking_data import read_jsonl

from outliers.cli.rank import write_report
from outliers.jobs.ranking import load_domain, rank_documents
from outliers.ranking.options import RankOptions
from outliers.sources.loading import Documents

SEARCH = "search.value = '{}'; search.dispatchEvent(new Event('input'))"
ACTIONS = {
    "first search": SEARCH.format("league"),
    "later search": SEARCH.format("world cup"),
    "clear the search": SEARCH.format(""),
    "sort by score": "document.querySelector('[data-key=score]').click()",
    "sort by title": "document.querySelector('[data-key=name]').click()",
    "next page": "next.click()",
}


def write_corpus(data: Path, size: int, path: Path) -> None:
    usual: list[str] = []
    other: list[str] = []
    for row in read_jsonl(data / "rank" / "pools" / "bbc.jsonl.gz"):
        (usual if row["label"] == "sport" else other).extend(row["text"].split(". "))
    chance = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for number in range(size):
            text = ". ".join(chance.choices(usual if number % 100 else other, k=3))
            row = {"url": f"https://example.org/news/{number}", "title": text[:50], "text": text}
            print(json.dumps(row), file=file)


def time_writing(corpus: Path, report: Path) -> None:
    documents, options = Documents([corpus]), RankOptions()
    started = time.process_time()
    outcome = rank_documents(documents, load_domain(None, None, options), options)
    ranked = time.process_time()
    write_report(outcome, documents, report)
    print(outcome.ranking)
    print(f"ranking: {ranked - started:.1f} s of CPU")
    print(f"report: {time.process_time() - ranked:.1f} s of CPU")
    print(f"size: {report.stat().st_size / 1e6:.1f} MB")


def time_browsing(report: Path) -> None:
    """Give the CPU time of the page's thread, which other load on the machine leaves alone."""
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        session = tab.context.new_cdp_session(tab)
        session.send("Performance.enable")

        def clock() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(each["value"] for each in metrics if each["name"] == "ThreadTime")

        started = time.perf_counter()
        tab.goto(report.as_uri())
        print(f"open: {clock():.2f} s of CPU, {time.perf_counter() - started:.2f} s in all")
        for name, script in ACTIONS.items():
            before = clock()
            tab.evaluate(f"{script}; document.body.offsetHeight")
            print(f"{name}: {clock() - before:.2f} s of CPU ({tab.inner_text('#count')})")


def main(data: str, size: str = "100000") -> None:
    with tempfile.TemporaryDirectory() as folder:
        corpus, report = Path(folder, "corpus.jsonl"), Path(folder, "report.html")
        write_corpus(Path(data), int(size), corpus)
        time_writing(corpus, report)
        time_browsing(report)


if __name__ == "__main__":
    main(*sys.argv[1:])
