"""Plant junk among chunks for retrieval: python scripts/benchmark_junk.py DATA DOCS [CODE...]

Each CODE is a folder of source code. An extra false flag is a row that was not planted, and that
is flagged only because junk is looked for. The limits were set on TUNED_ON and Python's library.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from planted_junk import MAKERS
from ranking_data import read_pool

from outliers import Document
from outliers.jobs.ranking import rank_documents
from outliers.ranking.options import RankOptions
from outliers.ranking.scorers import Domain

TUNED_ON = ("newsgroups", "complaints", "recipes", "python-django-doc")
SET_ASIDE = ("bbc", "reddit", "legal_pages", "sv_web_genres", "postgresql-doc-15", "git-doc")
ROWS = 900
PLANTED_A_KIND = 15
CHUNK_WORDS = 120
CHUNK_CHARACTERS = 900
MIN_SPOILED_WORDS = 30
FILES_READ = 200


def chunks_of(texts: list[str]) -> list[str]:
    return [
        " ".join(words[start : start + CHUNK_WORDS])
        for words in map(str.split, texts)
        for start in range(0, min(len(words), 15 * CHUNK_WORDS), CHUNK_WORDS)
    ]


def files_in(folder: Path, *endings: str) -> Iterator[str]:
    paths = sorted(path for path in folder.rglob("*") if path.suffix in endings and path.is_file())
    for path in random.Random(0).sample(paths, min(len(paths), FILES_READ)):
        yield path.read_text(errors="replace")


def corpus(name: str, arguments: argparse.Namespace) -> list[str]:
    if name not in TUNED_ON + SET_ASIDE:
        return [
            text[start : start + CHUNK_CHARACTERS]
            for text in files_in(Path(name), ".py", ".js", ".h", ".c")
            for start in range(0, min(len(text), 15 * CHUNK_CHARACTERS), CHUNK_CHARACTERS)
        ]
    if "-doc" in name:
        pages = files_in(arguments.docs / name, ".html")
        return chunks_of([Document.from_html(page, id="").text for page in pages])
    return chunks_of([document.text for document in read_pool(arguments.data, name)[0].values()])


def flagged(texts: list[str], finds_junk: bool) -> set[int]:
    ranking = rank_documents(texts, Domain(), RankOptions(finds_junk=finds_junk)).ranking
    return {int(finding.id) for finding in ranking.flagged}


def measure(texts: list[str]) -> list[float]:
    draw = random.Random(0)
    long = [text for text in texts if len(text.split()) >= MIN_SPOILED_WORDS]
    rows = draw.sample(texts, min(ROWS, len(texts)))
    real, planted = set(range(len(rows))), defaultdict(set)
    for kind, makers in MAKERS.items():
        for make in ([*makers.values()] * PLANTED_A_KIND)[:PLANTED_A_KIND]:
            planted[kind].add(len(rows))
            rows.append(make(draw.choice(long), long, draw))
    before, after = flagged(rows, False), flagged(rows, True)
    found = [len(after & places) / len(places) for places in planted.values()]
    earlier = len(before - real) / (len(rows) - len(real))
    return [*found, float(np.mean(found)), earlier, len((after - before) & real) / len(real)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds rank/")
    parser.add_argument("docs", type=Path, help="Debian's /usr/share/doc")
    parser.add_argument("code", nargs="*")
    arguments = parser.parse_args()
    print(" " * 24 + "".join(f"{name:>10}" for name in [*MAKERS, "all", "without", "extra"]))
    parts = {"tuned on": TUNED_ON, "set aside": SET_ASIDE, "code": arguments.code}
    for part, names in parts.items():
        lines = {f"  {Path(name).name}": measure(corpus(name, arguments)) for name in names}
        if lines:
            for name, figures in ({part: np.mean([*lines.values()], axis=0)} | lines).items():
                print(f"{name:24}" + "".join(f"{figure:10.2%}" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
