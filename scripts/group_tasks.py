"""Collections with labels, drawn at random from the pools: some rows misfiled, some strays."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ranking_data import read_jsonl, read_pool

from outliers import Document

ENGLISH = (
    "bbc",
    "complaints",
    "dbpedia",
    "legal_pages",
    "newsgroups",
    "recipes",
    "reddit",
    "webkb",
)
TUNED_ON = ("complaints", "newsgroups", "recipes", "webkb", "turkish", "ru_news")
SET_ASIDE = ("bbc", "dbpedia", "legal_pages", "reddit", "zh_reviews", "sv_web_genres")


class Row(NamedTuple):
    document: Document
    label: str | None
    truth: str | None
    """None for a stray."""


def misfiled_tasks(data: Path) -> Iterator[tuple[str, list[Row]]]:
    """The suite that comes with the data."""
    for task in read_jsonl(data / "rank" / "tasks.jsonl.gz"):
        if task["suite"] == "misfiled":
            pool, (by_id, classes) = task["pool"], read_pool(data, task["pool"])
            truths = {one.id: label for label, members in classes.items() for one in members}
            ids = [f"{pool}/{id}" for id in task["documents"]]
            pairs = zip(ids, task["groups"], strict=True)
            yield pool, [Row(by_id[id], label, truths[id]) for id, label in pairs]


def drawn_rows(
    data: Path,
    pool: str,
    draw: random.Random,
    sizes: Sequence[int],
    misfiled: float = 0,
    strays: float = 0,
    stray_pools: Sequence[str] = (),
) -> list[Row]:
    """Strays come from other pools, or else from the classes that are left over."""
    classes = read_pool(data, pool)[1]
    labels = draw.sample(list(classes), len(classes))
    rows = [
        Row(document, label, label)
        for label, size in zip(labels, sizes, strict=False)
        for document in draw.sample(classes[label], min(size, len(classes[label])))
    ]
    truths = [row.truth for row in rows]
    for place in draw.sample(range(len(rows)), round(misfiled * len(rows))):
        label = draw.choice([truth for truth in truths if truth != truths[place]])
        rows[place] = rows[place]._replace(label=label)
    others = [document for label in labels[len(sizes) :] for document in classes[label]]
    if stray_pools:
        others = [one for name in stray_pools for one in read_pool(data, name)[0].values()]
    chosen = draw.sample(others, min(round(strays * len(rows)), len(others)))
    return rows + [Row(document, draw.choice(truths), None) for document in chosen]
