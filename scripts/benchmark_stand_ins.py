"""Measure how many stand-ins are caught, and how many real pages are taken for one.

    python scripts/benchmark_stand_ins.py DATA_FOLDER [--docs FOLDER]

DATA_FOLDER holds stand-ins.jsonl.gz, pages.jsonl.gz and rank/pools. FOLDER holds documentation
sites, such as /usr/share/doc. The rules were tuned on one half of the stand-ins and of
legal_pages, and on `TUNED_POOLS`. The rest was set aside.
"""

import argparse
import zlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ranking_data import read_jsonl

from outliers.text.content import Body
from outliers.text.formats.reading import read_body

TUNED_POOLS = ("bbc", "recipes", "reddit", "resumes", "ru_news", "turkish", "zh_reviews")
MODEL_WRITTEN = Path(__file__).with_name("held_out_stand_ins.txt")


def show_skips(name: str, bodies: Iterable[Body]) -> None:
    problems = [read_body(body).problem for body in bodies]
    names = Counter(problem.name for problem in problems if problem)
    share = names.total() / max(len(problems), 1)
    print(f"{name}: {names.total()} of {len(problems):,} skipped ({share:.1%})", dict(names) or "")


def body_of(row: dict[str, Any]) -> Body:
    return Body(row["html"], "text/html") if "html" in row else Body(row["text"], "text/plain")


def show_halves(name: str, rows: list[dict[str, Any]]) -> None:
    for half, part in enumerate(("tuned on", "set aside")):
        chosen = (row for row in rows if zlib.crc32(row["text"].encode()) % 2 == half)
        show_skips(f"{name}, {part}", map(body_of, chosen))


def show_model_written() -> None:
    lines = MODEL_WRITTEN.read_text(encoding="utf-8").splitlines()
    cases = [[part.strip() for part in line.split("¦")] for line in lines if line[0] != "#"]
    for name, is_real in (("stand-ins", False), ("look-alikes", True)):
        pages = [(title, blocks) for label, title, *blocks in cases if (label == "real") == is_real]
        html = (f"<title>{title}</title><p>{'<p>'.join(blocks)}" for title, blocks in pages)
        texts = ("\n".join(blocks) for _, blocks in pages)
        show_skips(f"model-written {name}, as HTML", (Body(one, "text/html") for one in html))
        show_skips(f"model-written {name}, as text", (Body(one, "text/plain") for one in texts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--docs", type=Path)
    arguments = parser.parse_args()
    stand_ins = read_jsonl(arguments.data / "stand-ins.jsonl.gz")
    show_halves("stand-ins", stand_ins)
    for label in sorted({row["label"] for row in stand_ins}):
        show_halves(f"  {label}", [row for row in stand_ins if row["label"] == label])
    for pool in sorted((arguments.data / "rank/pools").iterdir()):
        name, rows = pool.name.partition(".")[0], read_jsonl(pool)
        if name == "legal_pages":
            show_halves(name, rows)
        else:
            part = "tuned on" if name in TUNED_POOLS else "set aside"
            show_skips(f"{name}, {part}", map(body_of, rows))
    show_skips("pages", map(body_of, read_jsonl(arguments.data / "pages.jsonl.gz")))
    if arguments.docs:
        show_skips("documentation", map(Body, filter(Path.is_file, arguments.docs.rglob("*.html"))))
    show_model_written()


if __name__ == "__main__":
    main()
