"""The ranking benchmark's pools, sites and tasks."""

import gzip
import json
import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from outliers import Dictionary, Document

SITES = ("blog", "manual", "university", "company-de")
WHOLE_PAGE_FAULTS = ("spam-page", "stray-page")
TYPED_SUITES = {
    "typed": (88, 12),
    "typed-mostly": (20, 80),
    "typed-none": (0, 50),
    "typed-clean": (80, 0),
}


@dataclass(frozen=True)
class Task:
    suite: str
    pool: str
    """The pool or site that the documents which belong are from."""
    documents: list[Document]
    outliers: frozenset[str]
    reference: list[Document] = field(default_factory=list)
    dictionary: Dictionary | None = None
    mixed: bool | None = None
    other_sources: frozenset[str] = frozenset()
    """The pools that gave outliers or examples."""

    @property
    def sources(self) -> frozenset[str]:
        return self.other_sources | {self.pool}


def read_jsonl(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def parsed(html: str | bytes, id: str, url: str | None = None) -> Document:
    """Parse once, not once for each task."""
    document = Document.from_html(html, id=id, url=url)
    _ = document.text
    return document


@cache
def read_pool(data: Path, name: str) -> tuple[dict[str, Document], dict[str, list[Document]]]:
    """Return a pool's documents by id, and by class. Classes serve only to draw tasks."""
    by_id, by_class = {}, defaultdict(list)
    for row in read_jsonl(data / "rank" / "pools" / f"{name}.jsonl.gz"):
        id = f"{name}/{row['id']}"
        by_id[id] = Document(id, row["text"]) if "text" in row else parsed(row["html"], id)
        by_class[row["label"]].append(by_id[id])
    return by_id, dict(sorted(by_class.items()))


@cache
def read_site(data: Path, name: str) -> dict[str, Document]:
    rows = read_jsonl(data / "sites" / f"{name}.jsonl.gz")
    return {row["path"]: _site_page(row["path"], row["html"]) for row in rows}


@cache
def read_folder(folder: Path) -> list[Document]:
    paths = sorted(filter(Path.is_file, folder.rglob("*.html")))
    return [
        _site_page(f"/{path.relative_to(folder)}", path.read_bytes(), str(path)) for path in paths
    ]


def pool_tasks(data: Path) -> Iterator[Task]:
    bundled = cache(Dictionary.load)
    for row in read_jsonl(data / "rank" / "tasks.jsonl.gz"):
        if "groups" in row:
            continue
        name, pool = row["pool"], read_pool(data, row["pool"])[0]
        documents, outliers, reference = (
            [pool[f"{name}/{id}"] for id in row[key]]
            for key in ("documents", "outliers", "reference")
        )
        yield Task(
            row["suite"],
            name,
            documents,
            frozenset(document.id for document in outliers),
            reference,
            bundled(row["dictionary"]) if row.get("dictionary") else None,
            True if row["suite"] == "mixed" else None,
        )


def unmatched_tasks(data: Path) -> Iterator[Task]:
    """Examples of one class, and a collection that holds none of it."""
    for task in pool_tasks(data):
        if task.suite == "mostly":
            documents = [document for document in task.documents if document.id in task.outliers]
            yield replace(task, suite="examples-none", documents=documents)


def typed_tasks(data: Path) -> Iterator[Task]:
    """Lists of forty words, each for one class. No weight was fitted on them."""
    for pool in ("bbc", "newsgroups", "resumes", "webkb"):
        classes, draw = read_pool(data, pool)[1], random.Random(pool)
        for label, members in classes.items():
            if not (path := Path(__file__).with_name("typed_lists") / f"{label}.txt").exists():
                continue
            others = [d for other in classes if other != label for d in classes[other]]
            for suite, counts in [*TYPED_SUITES.items()] * 3:
                inliers, outliers = map(draw.sample, (members, others), counts)
                ids = frozenset(document.id for document in outliers)
                yield Task(suite, pool, inliers + outliers, ids, dictionary=Dictionary.load(path))


def site_tasks(data: Path) -> Iterator[Task]:
    """Faults inside a page are not for `rank` to find, so those pages stay as they were."""
    for row in read_jsonl(data / "sites" / "tasks.jsonl.gz"):
        planted = {
            path: _site_page(path, row["pages"][path])
            for path, fault in row["faults"].items()
            if fault in WHOLE_PAGE_FAULTS
        }
        pages = read_site(data, row["site"]) | planted
        yield Task(f"site-{row['suite']}", row["site"], list(pages.values()), frozenset(planted))


def _site_page(path: str, html: str | bytes, id: str = "") -> Document:
    return parsed(html, id or path, f"https://site.example{path}")
