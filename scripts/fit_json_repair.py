"""Fit the weights with which `repair` finds a JSON key again, and write them into the package.

    python scripts/fit_json_repair.py DATA_FOLDER

The model and the fitting are those of `fit_repair.py`, on the tuning half of the sites.
"""

import json
import random
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from fit_repair import Choice, fitted
from json_repair_cases import CHANGES, MORE_CHANGES, Case, cases

from outliers.scrapers.repairing import repair_input
from outliers.scrapers.repairing.json_fields.evidence import WEIGHTS_FILE, JsonSearch
from outliers.scrapers.repairing.json_fields.inputs import JsonPage
from outliers.scrapers.repairing.json_fields.pipeline import json_fields

PRIORS = json.loads(Path(__file__).with_name("json_repair_priors.json").read_bytes())
CASE_WEIGHT = 0.5
"""A page's cases are much alike, so each counts for less than a real redesign."""
REMOVAL_WEIGHTS = {"old page": 10, "values only": 2}
"""A wrong value is worse than none. By values alone, though, a mistake is a copy of the value."""


def search_of(case: Case) -> JsonSearch:
    given = case.arguments()
    inputs = repair_input(
        {case.name: case.selector}, new=case.new, old=given.get("old"), known=given.get("against")
    )
    return JsonSearch(json_fields(inputs)[0], JsonPage(inputs.pages[0].parsed.root, None))


def without_types(case: Case) -> Case:
    """Most APIs do not say of what type an object is, so the weights must not count on it."""

    def untyped(reply: str) -> str:
        def plain(entries: dict) -> dict:
            return {key: value for key, value in entries.items() if not key.startswith("@")}

        return json.dumps(json.loads(reply, object_hook=plain))

    return replace(case, old=untyped(case.old), new=untyped(case.new))


def main() -> None:
    choices, seen = defaultdict(list), defaultdict(set)
    draw = random.Random(0)
    for case in cases(Path(sys.argv[1]), True, (*CHANGES, *MORE_CHANGES)):
        is_untyped = case.selector.startswith("$") and draw.random() < 0.7
        search = search_of(without_types(case) if is_untyped else case)
        places = [one for one in search.places if not one.is_vetoed]
        texts = [[leaf.text for leaf in one.place.leaves] for one in places]
        right = np.array([one == case.answer for one in texts])
        if places and right.any() == bool(case.answer):
            table = np.array([[one.evidence.get(name, 0) for name in PRIORS] for one in places])
            weight = CASE_WEIGHT * (1 if case.answer else REMOVAL_WEIGHTS[search.model])
            choices[search.model].append(Choice(case.site, case.change, weight, table, right))
            seen[search.model].update(places[0].evidence)
    prior = np.array(list(PRIORS.values()), float)
    weights = {
        model: {
            name: weight
            for name, weight in zip(PRIORS, fitted(own, prior).round(2).tolist(), strict=True)
            if name in seen[model]
        }
        for model, own in choices.items()
    }
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
