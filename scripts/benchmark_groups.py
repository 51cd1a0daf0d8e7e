"""Measure `rank --by`: python scripts/benchmark_groups.py DATA

Figures are means within each pool, then over pools. The method was designed and fitted on the
pools of TUNED_ON alone.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from group_tasks import ENGLISH, SET_ASIDE, TUNED_ON, Row, drawn_rows, misfiled_tasks
from ranking_data import read_pool

from outliers import rank

MEASURES = ("precision", "F1", "false flags", "suggested", "strays found")
DRAWS = 2
DRAWN = {
    "even": {"sizes": [120] * 4, "misfiled": 0.05},
    "clean": {"sizes": [120] * 4},
    "uneven": {"sizes": [240, 60, 15, 5, 2, 1], "misfiled": 0.05},
    "small": {"sizes": [12] * 3, "misfiled": 0.06},
    "strays": {"sizes": [120] * 3, "misfiled": 0.03, "strays": 0.02},
}


def tasks_of(suite: str, data: Path, pools: tuple[str, ...]) -> Iterator[tuple[str, list[Row]]]:
    if suite == "misfiled":
        yield from (task for task in misfiled_tasks(data) if task[0] in pools)
    elif suite == "many":
        yield "all", many_groups(data, [pool for pool in pools if pool in ENGLISH])
    else:
        for pool in pools:
            if suite == "strays" and pool not in ENGLISH:
                continue
            others = [other for other in pools if other in ENGLISH and other != pool]
            for seed in range(DRAWS):
                draw = random.Random(f"{suite} {pool} {seed}")
                yield pool, drawn_rows(data, pool, draw, stray_pools=others, **DRAWN[suite])


def many_groups(data: Path, pools: list[str]) -> list[Row]:
    """Every class is cut into groups of 20, so most groups have rivals on their own subject.

    A misfiled row is in a group of another class, and any group of its own class is right.
    """
    draw, rows = random.Random(0), []
    for pool in pools:
        for label, members in read_pool(data, pool)[1].items():
            rows += [Row(one, f"{label}#{n // 20}", label) for n, one in enumerate(members)]
    for place in draw.sample(range(len(rows)), len(rows) // 20):
        rows[place] = rows[place]._replace(label=draw.choice(rows).label)
    return rows


def measure(rows: list[Row]) -> list[float]:
    def class_of(label: str | None) -> str | None:
        return label and label.partition("#")[0]

    ranking = rank([row.document for row in rows], by=[row.label for row in rows])
    truths = {row.document.id: row.truth for row in rows}
    wrong = {row.document.id for row in rows if class_of(row.label) != row.truth}
    strays = {id for id in wrong if truths[id] is None}
    flagged = {finding.id: class_of(finding.suggested) for finding in ranking.flagged}
    found = wrong & flagged.keys()
    return [
        np.mean([finding.id in wrong for finding in ranking[: len(wrong)]]) if wrong else np.nan,
        2 * len(found) / (len(flagged) + len(wrong)) if wrong else np.nan,
        (len(flagged) - len(found)) / (len(rows) - len(wrong)),
        np.mean([flagged[id] == truths[id] for id in found]) if found else np.nan,
        len(strays & found) / len(strays) if strays else np.nan,
    ]


def mean(rows: list) -> np.ndarray:
    return np.ma.masked_invalid(rows).mean(axis=0).filled(np.nan)


def main() -> None:
    suites, parts = ["misfiled", *DRAWN, "many"], {"tuned-on": TUNED_ON, "set-aside": SET_ASIDE}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds rank/")
    parser.add_argument("--suites", nargs="+", choices=suites, default=suites)
    parser.add_argument("--pools", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--by-pool", action="store_true")
    arguments = parser.parse_args()
    print(" " * 24 + "".join(f"{name:>14}" for name in MEASURES))
    for suite in arguments.suites:
        for part in arguments.pools:
            by_pool = defaultdict(list)
            for pool, rows in tasks_of(suite, arguments.data, parts[part]):
                by_pool[pool].append(measure(rows))
            means = {f"  {pool}": mean(figures) for pool, figures in by_pool.items()}
            lines = {f"{suite}, {part}": mean(list(means.values()))}
            for name, figures in (lines | means if arguments.by_pool else lines).items():
                print(f"{name:24}" + "".join(f"{x:14.3f}" for x in figures).replace("nan", "  -"))


if __name__ == "__main__":
    main()
