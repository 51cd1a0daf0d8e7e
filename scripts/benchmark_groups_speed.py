"""Time `rank --by` against a plain ranking: python scripts/benchmark_groups_speed.py DATA

Each row is made of sentences from one class of the pools, so it has real words in a real order,
and is no copy. With many groups, each draws on its own part of a class.
"""

import argparse
import json
import random
import re
import tempfile
from pathlib import Path

from benchmark_speed import rank_cost
from ranking_data import read_pool

POOLS = ("bbc", "reddit", "recipes", "complaints")
SENTENCES_A_ROW = 11
MISFILED = 0.03


def write_rows(data: Path, path: Path, rows: int, groups: int) -> None:
    classes = [
        [sentence for one in members for sentence in re.split(r"(?<=[.!?])\s+", one.text)]
        for pool in POOLS
        for members in read_pool(data, pool)[1].values()
    ]
    draw = random.Random(0)
    own = [draw.sample(classes[group % len(classes)], 300) for group in range(groups)]
    with path.open("w") as file:
        for _ in range(rows):
            group = draw.randrange(groups)
            shared = draw.sample(classes[group % len(classes)], SENTENCES_A_ROW - 3)
            label = draw.randrange(groups) if draw.random() < MISFILED else group
            text = " ".join(draw.sample(own[group], 3) + shared)
            file.write(json.dumps({"text": text, "label": label}) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds rank/")
    parser.add_argument("--rows", type=int, nargs="+", default=[25_000, 100_000])
    parser.add_argument("--groups", type=int, nargs="+", default=[20, 500])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.jsonl")
        for rows in arguments.rows:
            for groups in arguments.groups:
                write_rows(arguments.data, path, rows, groups)
                plain, grouped = rank_cost(path), rank_cost(path, "--by", "label")
                ratio = grouped.seconds / plain.seconds
                print(f"{rows:,} rows, {groups} groups: plain {plain}; by {grouped}; x{ratio:.2f}")


if __name__ == "__main__":
    main()
