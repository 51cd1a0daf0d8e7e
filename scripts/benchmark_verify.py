"""Measure verification: breaks caught, false alarms, and growth of time and memory.

Usage: python scripts/benchmark_verify.py DATA_FOLDER [--tuning-sites] [--scale]

A warning counts as an alarm. --scale needs macOS or Linux.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cache
from itertools import chain
from pathlib import Path

from verify_cases import Case, damaged, made_up_fields, read_cases, truncations

from outliers import Profile, verify
from outliers.scrapers.verifying.verification import METHODS

# Model-written, each with a check that was made for it.
EXPECTED: dict[str, Callable[[str, int], str]] = {
    "label in front": lambda value, row: f"Details: {value}",
    "spaces lost": lambda value, row: value.replace(" ", ""),
    "lower-cased": lambda value, row: value.lower(),
    "doubled": lambda value, row: f"{value} {value}",
    "a fifth from a block page": lambda value, row: value if row % 5 else "Access denied",
}
# Model-written. Neither weights nor thresholds were chosen on these.
UNTUNED: dict[str, Callable[[str, int], str]] = {
    "link text behind": lambda value, row: f"{value} See all",
    "first half only": lambda value, row: value[: (len(value) + 1) // 2],
    "first character lost": lambda value, row: value[1:],
    "digits lost": lambda value, row: re.sub(r"\d", "", value),
    "link for text": lambda value, row: "/" + re.sub(r"\W+", "-", value.lower()) + ".html",
    "JSON fragment": lambda value, row: f'"name":{json.dumps(value)},',
}


@cache
def profile_of(good: tuple[str, ...]) -> Profile:
    return Profile.build(records(good))


def records(values: tuple[str, ...]) -> list[dict[str, str]]:
    return [{"value": value} for value in values]


def outcomes(cases: list[Case]) -> dict[str, list[bool]]:
    return {
        method: [
            verify(records(case.new), against=profile_of(case.good), method=method).status != "ok"
            for case in cases
        ]
        for method in METHODS
    }


def print_rates(cases: list[Case], alarms: dict[str, list[bool]], total: str) -> None:
    groups = defaultdict(list)
    for index, case in enumerate(cases):
        groups[case.kind].append(index)
    groups[total] = [index for index, case in enumerate(cases) if case.broken]
    print(f"\n{'alarms on':32}{'cases':>6}", *(f"{method:>9}" for method in METHODS), end="")
    print("   30/10  150/50")
    for kind, group in groups.items():
        sizes = [[i for i in group if (len(cases[i].new) > 10) == large] for large in (False, True)]
        parts = [(method, group) for method in METHODS] + [(METHODS[0], part) for part in sizes]
        rates = [sum(alarms[method][i] for i in part) / len(part) for method, part in parts]
        print(f"{kind:32}{len(group):6}", *(f"{rate:9.1%}" for rate in rates[:2]), end="")
        print("", *(f"{rate:7.1%}" for rate in rates[2:]))


def paper_measures(tp: int, fp: int, tn: int, fn: int) -> dict[str, float]:
    """The paper's Table 9. c is changed and u unchanged."""

    def harmonic(a: float, b: float) -> float:
        return 2 * a * b / (a + b)

    pc, rc, pu, ru = tp / (tp + fp), tp / (tp + fn), tn / (tn + fn), tn / (tn + fp)
    fc, fu = harmonic(pc, rc), harmonic(pu, ru)
    accuracy = (tp + tn) / (tp + fp + tn + fn)
    names = ("A", "Pc", "Rc", "Fc", "Pu", "Ru", "Fu", "F")
    return dict(zip(names, (accuracy, pc, rc, fc, pu, ru, fu, harmonic(fc, fu)), strict=True))


def measure_quality(folder: Path, tuning: bool) -> None:
    cases = read_cases(folder, tuning)
    print(len({case.site for case in cases}), "tuning sites" if tuning else "held-out sites")
    alarms = outcomes(cases)
    print_rates(cases, alarms, "all breaks")
    print()
    for method, raised in alarms.items():
        n = Counter(zip(raised, (case.broken for case in cases), strict=True))
        found = paper_measures(n[True, True], n[True, False], n[False, False], n[False, True])
        print(f"{method:9}", *(f"{name} {value:.3f} " for name, value in found.items()))
    cut = list(truncations(cases))
    cut += chain.from_iterable(damaged(cases, *kind) for kind in EXPECTED.items())
    print_rates(cut, outcomes(cut), "all expected kinds")
    own = list(chain.from_iterable(damaged(cases, *kind) for kind in UNTUNED.items()))
    print_rates(own, outcomes(own), "all untuned kinds")


def measure_scale() -> None:
    fields = made_up_fields(random.Random(1))
    names = ("id", "title", "price", "rating", "url")
    rows = (json.dumps({name: fields[name](row) for name in names}) for row in range(10_000))
    block = "".join(f"{row}\n" for row in rows)
    with tempfile.TemporaryDirectory() as folder:
        good, new = Path(folder, "good.jsonl"), Path(folder, "new.jsonl")
        good.write_text(block, encoding="utf-8")
        for count in (100_000, 1_000_000):
            with new.open("w", encoding="utf-8") as file:
                file.writelines([block] * (count // 10_000))
            print(f"{count:>9,} new records: {cost_of_verifying(new, good)}")
        for path in (good, new):
            records = (
                {f"{name} {copy}": fields[name](row) for name in names for copy in range(400)}
                for row in range(60)
            )
            path.write_text("".join(f"{json.dumps(one)}\n" for one in records), encoding="utf-8")
        print(f"60 records of 2,000 fields: {cost_of_verifying(new, good)}")


def cost_of_verifying(new: Path, good: Path) -> str:
    command = [sys.executable, "-m", "outliers", "verify", new, "--against", good]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(child.pid, 0)
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return f"exit status {status}, {used.ru_utime + used.ru_stime:.1f} s of CPU, {megabytes:.0f} MB"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tuning-sites", action="store_true")
    parser.add_argument("--scale", action="store_true")
    arguments = parser.parse_args()
    if arguments.scale:
        measure_scale()
    else:
        measure_quality(arguments.folder, arguments.tuning_sites)
