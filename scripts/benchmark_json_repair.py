"""Measure the repair of JSON paths, on changes that are simulated in real JSON-LD.

    python scripts/benchmark_json_repair.py DATA_FOLDER [--tuning] [--misses]

The weights were fitted on the tuning half of the sites; the held-out half gives the figures.
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

from json_repair_cases import CHANGES, MORE_CHANGES, SETTINGS, cases

from outliers import repair


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--misses", action="store_true", help="print each case that fails")
    arguments = parser.parse_args()
    rows: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    sites = set()
    for case in cases(arguments.folder, arguments.tuning, (*CHANGES, *MORE_CHANGES), seed=1):
        fix = repair({case.name: case.selector}, **case.arguments())[case.name]
        outcome = "exact" if fix.values == case.answer else "wrong"
        outcome = "unresolved" if fix.status == "unresolved" else outcome
        rows[case.setting, case.change][outcome] += 1
        rows[case.setting, case.change]["intact"] += fix.status == "intact"
        rows[case.setting, case.change]["copy"] += not case.answer and fix.values == case.old_values
        sites.add(case.site)
        if arguments.misses and outcome != ("exact" if case.answer else "unresolved"):
            best = [(one.selector, one.score) for one in fix.candidates[:2]]
            print(case.setting, case.change, outcome, case.selector, best, fix.reason, sep=" | ")
    print(
        f"{len(sites)} sites. Intact: the old path still served. Copy: wrong, with the old value."
    )
    outcomes = ("exact", "wrong", "unresolved", "intact", "copy")
    for setting in SETTINGS:
        print(f"\n{setting:30}{'n':>6}", *(f"{name:>10}" for name in outcomes))
        total = sum((rows[setting, change] for change in CHANGES[:3]), Counter())
        own = {change: rows[setting, change] for change in (*CHANGES, *MORE_CHANGES)}
        for change, counts in {"renamed, nested or a list": total, **own}.items():
            size = sum(counts[name] for name in outcomes[:3])
            print(f"{change:30}{size:6}", *(f"{counts[name] / size:10.1%}" for name in outcomes))


if __name__ == "__main__":
    main()
