"""Time us and the baselines as whole processes, on the same cores and pages.

python scripts/benchmark_speed.py DATA DOCS     # DOCS: a folder of documentation sites
Run it on an idle machine. Peak memory is that of all processes of a run together.
"""

import argparse
import compileall
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from ranking_data import pool_tasks, read_jsonl

from outliers import Dictionary, rank
from outliers.text.words.frequencies import word_frequencies

HERE = Path(__file__).parent
OUTLIERS = [sys.executable, "-m", "outliers"]
DOCUMENTATION_PAGES = 3500
MAX_PAGE_BYTES = 200_000
PAIRS = 9


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:8.2f} s {self.megabytes:6.0f} MB"


def cost(*command: object, repeats: int = 1) -> Cost:
    return _median([_run_once(list(map(str, command))) for _ in range(repeats)])


def _median(runs: Sequence[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*runs, strict=True)))


def _run_once(command: list[str]) -> Cost:
    with tempfile.TemporaryDirectory() as cache, ThreadPoolExecutor(1) as watcher:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, env=os.environ | {"OUTLIERS_CACHE": cache}
        )
        peak = watcher.submit(_peak_memory, process.pid)
        if process.wait():
            sys.exit(f"failed: {' '.join(command)}")
        return Cost(time.perf_counter() - started, peak.result() / 1e6)


def _peak_memory(pid: int) -> int:
    peak = 0
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(pid)
        while process.is_running():
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
    return peak


def rank_cost(source: Path, *options: str, repeats: int = 1) -> Cost:
    return cost(*OUTLIERS, "rank", source, "--format", "jsonl", *options, repeats=repeats)


def pipelines(data: Path, docs: Path, folder: Path, with_models: bool) -> None:
    for number, row in enumerate(read_jsonl(data / "pages.jsonl.gz")):
        (folder / f"web-{number}.html").write_text(row["html"], encoding="utf-8", errors="replace")
    pages = [
        p for p in sorted(docs.rglob("*.html")) if p.is_file() and p.stat().st_size < MAX_PAGE_BYTES
    ]
    for number, path in enumerate(random.Random(0).sample(pages, DOCUMENTATION_PAGES)):
        (folder / f"doc-{number}.html").write_bytes(path.read_bytes())
    sizes = [path.stat().st_size for path in folder.iterdir()]
    print(f"{len(sizes):,} pages, {sum(sizes) / 1e6:.0f} MB, {os.cpu_count()} cores")
    baseline = [sys.executable, HERE / "speed_baselines.py"]
    # By turns, since a shared machine's speed drifts.
    pairs = [(rank_cost(folder), cost(*baseline, "parse", folder)) for _ in range(PAIRS)]
    ours, parsing = map(_median, zip(*pairs, strict=True))
    print("ratios of the pairs:", *(f"{a.seconds / b.seconds:.1f}" for a, b in pairs))
    print(f"outliers rank                          {ours}")
    print(f"lexbor, parsing only                   {parsing}  ours {ours[0] / parsing[0]:.1f}x")
    other = cost(*baseline, "tf-idf", folder)
    print(f"BeautifulSoup + NLTK + scikit-learn    {other}  {other[0] / ours[0]:.1f}x ours")
    if with_models:
        other, semantic = (
            cost(*baseline, "embeddings", folder),
            rank_cost(folder, "--method", "semantic"),
        )
        print(f"trafilatura + MiniLM + PyOD            {other}  {other[0] / ours[0]:.1f}x ours")
        print(
            f"outliers rank --method semantic        {semantic}  {semantic[0] / ours[0]:.1f}x ours"
        )


def start_up() -> None:
    numpy = cost(sys.executable, "-c", "import numpy", repeats=15).seconds
    usage = cost(*OUTLIERS, "--help", repeats=15).seconds
    sample = cost(
        *OUTLIERS, "rank", HERE.parent / "corpora/resumes", "--dict", "resumes.txt", repeats=9
    )[0]
    print(
        f"import numpy {numpy:.3f} s; --help {usage / numpy:.2f}x; the sample {sample / numpy:.1f}x"
    )


def scaling(folder: Path) -> None:
    """Documents of 200 words, drawn by English frequencies, a quarter from one of 50 topics."""
    frequencies = word_frequencies("en")
    words, weights = np.array(list(frequencies), dtype=object), np.array(list(frequencies.values()))
    draw, earlier = np.random.default_rng(0), None
    topics = draw.integers(500, len(words), (50, 400))
    corpus = folder / "corpus.jsonl"
    written = 0
    for size in (10_000, 100_000, 1_000_000):
        with corpus.open("a", encoding="utf-8") as file:
            for start in range(written, size, 10_000):
                numbers = draw.choice(len(words), (10_000, 200), p=weights / weights.sum())
                numbers[:, ::4] = topics[
                    draw.integers(0, 50, (10_000, 1)), draw.integers(0, 400, (10_000, 50))
                ]
                for offset, text in enumerate(map(" ".join, words[numbers])):
                    file.write(json.dumps({"id": str(start + offset), "text": text}) + "\n")
        written, now = size, rank_cost(corpus)
        growth = f"  {now.seconds / earlier.seconds:.1f}x the time" if earlier else ""
        print(f"{size:>9,} documents {now}{growth}", flush=True)
        earlier = now


def page_sizes(data: Path, folder: Path) -> None:
    """Four ordinary pages beside one that grows up to the fetcher's size limit."""
    texts = [row["main_text"] for row in read_jsonl(data / "pages.jsonl.gz")]
    for number in range(4):
        (folder / f"{number}.txt").write_text(texts[number], encoding="utf-8")
    markup = "".join(
        f"<div><p>{line}</p></div>" for text in texts for line in text.splitlines()
    ).encode()
    for size in (100_000, 1_000_000, 10_000_000, 20_000_000):
        (folder / "large.html").write_bytes(
            b"<meta charset=utf-8>" + (markup * 10)[: size - 20].decode(errors="ignore").encode()
        )
        print(f"one page of {size / 1e6:4.1f} MB {rank_cost(folder, repeats=3)}")


def paper_and_ngram(data: Path) -> None:
    """The paper's task of 200 documents: the time of one warm library call."""
    task = next(task for task in pool_tasks(data) if task.suite == "resumes")
    dictionary = Dictionary.build(task.reference)
    for method in ("paper", "ngram", "adaptive"):
        seconds = timeit.repeat(
            partial(rank, task.documents, dictionary=dictionary, method=method), number=1
        )
        print(f"{method:9} on 200 documents {statistics.median(seconds):.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("docs", type=Path)
    parser.add_argument(
        "--no-models", action="store_true", help="leave out the slow embedding runs"
    )
    names = ["pipelines", "start-up", "scaling", "page-sizes", "paper"]
    parser.add_argument("--parts", nargs="+", choices=names, default=names)
    arguments = parser.parse_args()
    compileall.compile_dir(HERE.parent / "outliers", quiet=1)  # As an installation does.
    parts = {
        "pipelines": lambda folder: pipelines(
            arguments.data, arguments.docs, folder, not arguments.no_models
        ),
        "start-up": lambda _: start_up(),
        "scaling": scaling,
        "page-sizes": lambda folder: page_sizes(arguments.data, folder),
        "paper": lambda _: paper_and_ngram(arguments.data),
    }
    for name in arguments.parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
