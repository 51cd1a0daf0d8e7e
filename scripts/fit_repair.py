"""Fit the weights of `repair`'s evidence, and write them into the package.

    python scripts/fit_repair.py DATA_FOLDER

The model is a choice among a page's places and "nowhere". It is fitted on the tuning half of the
sites and on generated shops, each also with the field's content removed and with no old page.
Weights are pulled towards the reasoned ones in `repair_priors.json`, and keep at least half their
size, so that evidence which these pages happen not to need still counts on others.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from repair_cases import comparable, real_pairs, selectors_of, shop_pairs, without_field
from scipy.optimize import minimize

from outliers.errors import OutliersError
from outliers.scrapers.repairing import derive_layout
from outliers.scrapers.repairing.evidence.search import FieldSearch
from outliers.scrapers.repairing.evidence.weights import WEIGHTS_FILE
from outliers.scrapers.repairing.inputs.repair_input import repair_input

PRIORS = json.loads(Path(__file__).with_name("repair_priors.json").read_text(encoding="utf-8"))
PRIOR = np.array(list(PRIORS.values()))
MAX_PLACES = 120
PULL = 0.6
SHOPS = range(120)


@dataclass(frozen=True)
class Choice:
    site: str
    kind: str
    weight: float
    evidence: np.ndarray
    right: np.ndarray
    """Which places hold the answer. None does when the content was removed."""


def choices_of(pair: dict, weight: float) -> Iterator[Choice]:
    kind = "same" if pair["same_item"] else "different"
    known = {name: field["old"] for name, field in pair["fields"].items()}
    sources = [(pair["old_html"], None, weight)]
    sources += [(None, known, weight / 3)] * (pair["same_item"] or pair["kind"] == "shop")
    pages = {None: pair["new_html"]} | {name: without_field(pair, name) for name in known}
    for old, record, share in sources:
        for without, new in pages.items():
            case = repair_input(selectors_of(pair), new=new, old=old, known=record)
            for field in case.fields:
                if without in (None, field.name):
                    search = FieldSearch(field, case.pages[0].parsed, case.pages[0].same_item)
                    answer = [] if without else pair["fields"][field.name]["new"]
                    label = f"{kind}{' removed' * bool(without)}{' known' * (old is None)}"
                    evidence, right = _table(search, answer)
                    if len(right) and right.any() != bool(without):
                        yield Choice(
                            pair["site"], label, share / (1 + bool(without)), evidence, right
                        )


def _table(search: FieldSearch, answer: list[str]) -> tuple[np.ndarray, np.ndarray]:
    wanted = [value[:200] for value in comparable(answer)]
    rows, right = [np.zeros((0, len(PRIOR)))], []
    for groups, evidence in search.tables:
        rows.append(np.column_stack([evidence.get(name, np.zeros(len(groups))) for name in PRIORS]))
        texts = [text[:200] for text in comparable(groups.matches.texts)]
        right += [[texts[match] for match in group] == wanted for group in groups.members]
    table, is_right = np.vstack(rows), np.array(right, bool)
    kept = np.argsort(-(table @ PRIOR + 100 * is_right))[:MAX_PLACES]
    return table[kept], is_right[kept]


def reversed_pair(pair: dict) -> dict:
    """Return the redesign undone: pages of different items are few, so each serves twice."""
    fields = {}
    for name, field in pair["fields"].items():
        try:
            selector = derive_layout(pair["new_html"], {name: field["new"]}).fields[name]
        except OutliersError:
            continue
        fields[name] = {"selector": selector, "old": field["new"], "new": field["old"]}
    return pair | {"old_html": pair["new_html"], "new_html": pair["old_html"], "fields": fields}


def training_choices(folder: Path) -> Iterator[Choice]:
    for pair in real_pairs(folder, tuning=True):
        yield from choices_of(pair, 1.5 if pair["same_item"] else 2)
        if not pair["same_item"] and (undone := reversed_pair(pair))["fields"]:
            yield from choices_of(undone, 1)
    for pair in shop_pairs(SHOPS):
        yield from choices_of(pair, 0.3)


def fitted(choices: list[Choice], prior: np.ndarray = PRIOR, pull: float = PULL) -> np.ndarray:
    evidence = np.vstack([choice.evidence for choice in choices])
    right = np.concatenate([choice.right for choice in choices])
    owner = np.repeat(np.arange(len(choices)), [len(choice.right) for choice in choices])
    shares = np.array([choice.weight for choice in choices])
    is_absent = np.array([not choice.right.any() for choice in choices])
    stiffness = pull / np.maximum(np.abs(prior) / 2, 0.5) ** 2

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((evidence @ weights).clip(-60, 60))
        total = 1 + np.bincount(owner, odds)
        good = is_absent + np.bincount(owner, odds * right)
        slope = shares[owner] * odds * (1 / total[owner] - right / good[owner])
        drift = weights - prior
        value = shares @ np.log(total / good) + stiffness @ drift**2
        return value, slope @ evidence + 2 * stiffness * drift

    bounds = [(one / 2, None) if one > 0 else (None, one / 2) for one in prior]
    return minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x


if __name__ == "__main__":
    weights = fitted(list(training_choices(Path(sys.argv[1]))))
    named = dict(zip(PRIORS, weights.round(2).tolist(), strict=True))
    WEIGHTS_FILE.write_text(json.dumps(named, indent=2) + "\n", encoding="utf-8")
