"""Compare `freshness --git` with `git blame -w -C -C`, and measure how it scales.

Usage: python scripts/benchmark_git_freshness.py blame [FIRST_SEED]
       python scripts/benchmark_git_freshness.py real FOLDER [DAYS]
       python scripts/benchmark_git_freshness.py scale [COMMITS...]

`real` stretches a short history over DAYS, so that its errors can be read in days.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from statistics import fmean, median

from git_histories import Commit, Manual, changelog, write_repository

DAY = 86_400
SEEDS = 3
STYLES = {
    "Markdown, a line a paragraph": (".md", 0, 0.0),
    "HTML, a line a paragraph": (".html", 0, 0.0),
    "Markdown, wrapped, small edits": (".md", 72, 0.25),
    "reStructuredText, wrapped, small edits": (".rst", 72, 0.25),
    "Markdown, a line a paragraph, small edits": (".md", 0, 0.25),
}
COMMAND = [sys.executable, "-m", "outliers", "freshness", "--git", "--format", "json"]


def effective_times(folder: Path) -> dict[str, float]:
    pages = json.loads(subprocess.check_output([*COMMAND, str(folder)]))["pages"]
    return {page["id"]: datetime.fromisoformat(page["effective"]).timestamp() for page in pages}


def blame_time(root: Path, name: str) -> float:
    command = ["git", "blame", "-w", "-C", "-C", "--line-porcelain", "HEAD", "--", name]
    times, written = [], 0
    for line in subprocess.check_output(command, cwd=root).split(b"\n"):
        if line.startswith(b"author-time "):
            written = int(line.split()[1])
        elif line.startswith(b"\t"):
            times += [written] * len(line.split())
    return fmean(times)


def agreement(gaps: Iterable[float]) -> str:
    days = [abs(gap) / DAY for gap in gaps]
    within = sum(gap <= 30 for gap in days)
    return (
        f"{within} of {len(days)} within 30 days, median {median(days):.1f}, worst {max(days):.0f}"
    )


def against_blame(first_seed: int = 1000) -> None:
    for number, (label, style) in enumerate(STYLES.items()):
        rows = []
        for seed in range(first_seed + SEEDS * number, first_seed + SEEDS * (number + 1)):
            with tempfile.TemporaryDirectory() as folder:
                root, manual = Path(folder), Manual(seed, *style)
                write_repository(root, manual.commits(200))
                rows += [
                    (ours, blame_time(root, name), manual.true_time(name))
                    for name, ours in effective_times(root).items()
                ]
        print(label)
        print("  ours and blame:", agreement(ours - blame for ours, blame, _ in rows))
        print("  ours and truth:", agreement(ours - true for ours, _, true in rows))
        print("  blame and truth:", agreement(blame - true for _, blame, true in rows))


def git(folder: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=folder, text=True).strip()


def on_real_history(folder: Path, days: float | None = None) -> None:
    root = Path(git(folder, "rev-parse", "--show-toplevel"))
    times = list(map(int, git(folder, "log", "--format=%at", "--", ".").split()))
    stretch = days * DAY / (max(times) - min(times)) if days else 1
    gaps = []
    print("Days after blame's date")
    for name, ours in effective_times(folder).items():
        gaps.append((ours - blame_time(root, name)) * stretch)
        print(f"{gaps[-1] / DAY:8.2f}  {name}")
    print("ours and blame:", agreement(gaps))


def cost(label: str, commits: Iterable[Commit]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        sizes = []

        def measured(commit: Commit) -> Commit:
            sizes.append(sum(len(text or "") for text in commit.files.values()))
            return commit

        write_repository(Path(folder), map(measured, commits))
        run = subprocess.Popen([*COMMAND, folder], stdout=subprocess.DEVNULL)
        _, run.returncode, usage = os.wait4(run.pid, 0)
    assert run.returncode == 0
    print(
        f"{label}, {len(sizes):,} commits, {sum(sizes) / 1e6:.1f} MB of versions:"
        f" {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB"
    )


def scale(*totals: int) -> None:
    for total in totals or (1_000, 10_000):
        cost("A manual", Manual(0).commits(total))
    for total in (150, 1_500):
        cost("A changelog", changelog(total))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["blame", *seed]:
            against_blame(*map(int, seed))
        case ["real", folder, *days]:
            on_real_history(Path(folder), *map(float, days))
        case ["scale", *totals]:
            scale(*map(int, totals))
        case _:
            sys.exit(__doc__)
