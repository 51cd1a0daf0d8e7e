"""Rank corpora and sites that had no part in the design: benchmark_unseen.py CORPORA DOCS

CORPORA is the folder of NLTK's corpora, with reuters and brown. DOCS holds Debian's manuals.
"""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path

import numpy as np

from outliers import Document, load, rank

# Examples, inliers and outliers, as in the suites of the same names.
SUITES = {
    "reference": (20, 42, 6),
    "blind": (0, 56, 8),
    "mostly": (20, 10, 40),
    "small": (0, 11, 4),
    "clean": (0, 60, 0),
}
MANUALS = ("python3.11/html", "debian-handbook/html/en-US", "../gimp/2.0/help/en")
DRAWS = 4


def classes_of(folder: Path) -> dict[str, list[Document]]:
    """Return the classes that are large enough, without the texts that are in several."""
    classes = defaultdict(list)
    for name, *labels in map(str.split, (folder / "cats.txt").read_text().splitlines()):
        if len(labels) == 1:
            text = (folder / name).read_text("latin-1")
            untagged = re.sub(r"/\S+", "", text) if folder.name == "brown" else text
            classes[labels[0]].append(Document(name, untagged[:4000]))
    return {label: members for label, members in classes.items() if len(members) >= 64}


def measure(classes: dict[str, list[Document]], sizes: tuple[int, int, int]) -> np.ndarray:
    draw, rows, (examples, inliers, count) = random.Random(0), [], sizes
    for label in sorted(classes) * DRAWS:
        ours = draw.sample(classes[label], examples + inliers)
        other = draw.choice(sorted(classes.keys() - {label}))
        outliers = draw.sample(classes[other], count)
        ranking = rank(ours[examples:] + outliers, like=ours[:examples] or None)
        truth = np.isin([finding.id for finding in ranking], [each.id for each in outliers])
        flagged = len(ranking.flagged)
        f1 = 2 * truth[:flagged].sum() / max(flagged + count, 1)
        rows.append([truth[:count].sum() / max(count, 1), f1, flagged / len(ranking)])
    return np.mean(rows, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("docs", type=Path)
    arguments = parser.parse_args()
    for corpus in ("reuters", "brown"):
        classes = classes_of(arguments.corpora / corpus)
        for suite, sizes in SUITES.items():
            figures = "precision {:.2f}, F1 {:.2f}, flagged {:.1%}".format(*measure(classes, sizes))
            print(f"{corpus:8} {suite:10} {figures}", flush=True)
    for name in MANUALS:
        pages = list(load(*sorted((arguments.docs / name).resolve().rglob("*.html"))))
        alone, against = (rank(pages, dictionary=guide) for guide in (None, "resumes"))
        flagged = f"{len(alone.flagged)} flagged; {len(against.flagged)} against resumes"
        print(f"{name}: {len(alone)} pages, {flagged}", flush=True)


if __name__ == "__main__":
    main()
