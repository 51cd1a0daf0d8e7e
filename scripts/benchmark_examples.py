"""Measure whether the JSON paths that `scrape --example` prefers outlive real redesigns.

    python scripts/benchmark_examples.py DATA_FOLDER [--tuning]

Each field is derived from its values on the old page, and then read on the new one, unrepaired.
"""

import argparse
from collections import Counter
from contextlib import suppress
from pathlib import Path

from repair_cases import comparable, real_pairs

from outliers.errors import OutliersError
from outliers.scrapers.page_json import json_texts
from outliers.scrapers.repairing import derive_layout
from outliers.scrapers.repairing.json_fields.from_examples import steadiest_layout
from outliers.scrapers.selectors import compile_selector, is_json, parse_page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tuning", action="store_true")
    arguments = parser.parse_args()
    outcomes: dict[str, Counter[str]] = {"JSON path": Counter(), "markup": Counter()}
    for pair in real_pairs(arguments.folder, arguments.tuning):
        old, new = pair["old_html"], parse_page(pair["new_html"])
        for name, field in pair["fields"].items() if json_texts(parse_page(old)) else ():
            examples, answer = {name: field["old"]}, comparable(field["new"])
            with suppress(OutliersError):
                chosen = steadiest_layout(old, examples, repeated=False, lists=()).fields[name]
                if is_json(chosen):
                    selectors = chosen, derive_layout(old, examples).fields[name]
                    for counts, selector in zip(outcomes.values(), selectors, strict=True):
                        values = comparable(compile_selector(selector).values(new))
                        values = values[: 1 if len(field["old"]) == 1 else None]
                        counts["exact" if values == answer else "other" if values else "none"] += 1
                        if arguments.tuning:
                            print(pair["site"], name, selector, values == answer, len(values))
    for way, counts in outcomes.items():
        print(way, *(f"{counts[one]} {one}" for one in ("exact", "other", "none")), sep=", ")


if __name__ == "__main__":
    main()
