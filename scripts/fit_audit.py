"""Fit the audit's weights on clean sites with planted faults.

python scripts/fit_audit.py DATA /usr/share/doc

It needs Debian's packages of the manuals that audit_training.py names.
"""

import argparse
import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from audit_planting import PlantedSite
from audit_training import training_sites
from scipy.optimize import minimize
from scipy.special import expit

from outliers.auditing.baseline import Baseline
from outliers.auditing.model import BIAS, WEIGHTS, Features, score, spam_score
from outliers.auditing.page_evidence import PageEvidence
from outliers.auditing.reading.batch import Place
from outliers.auditing.site import Site
from outliers.auditing.site_words import SiteWords
from outliers.auditing.snippet_scores import measure, pages_by_host
from outliers.jobs.audit.documents import read_site

# A weight may not be negative after "+", nor positive after "-", so no site can turn its sense.
TRADE = """+trade_mass +trade_share +sure_trade_mass +sure_trade_share +any_trade_share
    +trade_likeness +trade_lead +selling"""
OF_PAGE = """+relative_surprise +relative_unseen +relative_term_distance +relative_vector_distance
    +relative_signature_lack +surprise +unseen +term_distance +vector_distance +signature_lack
    +relative_distance +distance +unlinked -site_page_likeness -unknown
    -is_brief few_pages is_foreign english"""
OF_SNIPPET = "+surprise +unseen +strange +off_page +page_distance +distance -site_words -unknown"
OF_PASSAGE = f"{OF_SNIPPET} +other_language -site_page_likeness -is_brief"
# For each cause: its features, and the share of clean pages that it may name.
CAUSES = {
    "spam_page": (
        f"{TRADE} +relative_surprise +surprise +distance +unlinked -site_page_likeness -is_brief",
        0.0007,
    ),
    "stray_page": (OF_PAGE, 0.0045),
    "spam_passage": (f"{TRADE} {OF_PASSAGE} +foreign_trade +addressing +prose", 0.004),
    "advert_passage": (f"{OF_PASSAGE} +selling +addressing +trade_share size few_pages", 0.001),
    "stray_passage": (f"{OF_PASSAGE} +selling +prose size few_pages", 0.0012),
    "spam_title": (f"{TRADE} {OF_SNIPPET} -site_page_likeness", 0.0005),
    "stray_title": (f"{OF_SNIPPET} +selling -site_page_likeness +size few_pages", 0.0007),
    "spam_link": (f"{TRADE} {OF_SNIPPET} +nearby_trade_share +nearby_selling -known_host", 0.001),
    "advert_link": (f"{OF_SNIPPET} +selling +trade_share +nearby_selling -known_host size", 0.001),
}
PLACES = {
    "passage": (Place.MAIN, Place.SIDE),
    "title": (Place.TITLE, Place.DESCRIPTION),
    "link": (Place.LINK,),
}
PENALTY = 2e-3
CLEAN_WEIGHT = 5.0
STRAY_WEIGHT = 5.0


@dataclass(frozen=True)
class Example:
    """The pages, or the snippets of one sort, of one planted site."""

    source: str
    features: Features
    labels: np.ndarray
    """A kind of fault, or "" for what is clean."""
    pages: np.ndarray
    clean_pages: int
    is_final: bool = True
    """Its trusted pages are those at which an audit should end."""


def examples_of(source: str, planted: PlantedSite, site: Site) -> list[tuple[str, Example]]:
    kinds = np.array([planted.faults.get(name.id, "") for name in site.names], dtype="U16")
    is_added = np.char.endswith(kinds, "page")
    clean = int((site.readable & (kinds == "")).sum())
    words = SiteWords(site)
    evidence, baseline = PageEvidence(words), Baseline(words, site.readable & ~is_added)
    judged = site.readable & (is_added | (kinds == ""))
    rows = np.flatnonzero(judged & ~evidence.is_excused)
    found = []
    for one in (Baseline(words, evidence.core()), baseline):
        features = _taken(evidence.features(one)[0], rows)
        found.append(("page", Example(source, features, kinds[rows], rows, clean, one is baseline)))
    hosts, parts = pages_by_host(site), defaultdict(list)
    for part in site.parts:
        measured = measure(part, baseline, hosts)
        pages = part.snippets.pages[measured.snippets] + part.start
        labels = kinds[pages]
        for n in np.flatnonzero(labels != ""):
            text = part.batch.text(part.snippets.texts[measured.snippets[n]]).rpartition("\n")[2]
            is_planted = text in planted.texts.get(site.names[pages[n]].id, ())
            labels[n] = labels[n] if is_planted else "?"
        for sort, places in PLACES.items():
            is_known = (labels == "") | np.char.endswith(labels, sort)
            chosen = part.at(*places)[measured.snippets] & is_known
            parts[sort].append((_taken(measured.features, chosen), labels[chosen], pages[chosen]))
    for sort, pieces in parts.items():
        features, labels, pages = zip(*pieces, strict=True)
        joined = {name: np.concatenate([one[name] for one in features]) for name in features[0]}
        example = Example(source, joined, np.concatenate(labels), np.concatenate(pages), clean)
        found.append((sort, example))
    return found


def _taken(features: Features, chosen: np.ndarray) -> Features:
    return {name: values[chosen].astype(np.float32) for name, values in features.items()}


def fit_cause(cause: str, examples: list[Example]) -> dict[str, float]:
    signed, budget = CAUSES[cause][0].split(), CAUSES[cause][1]
    names, kind = [name.lstrip("+-") for name in signed], cause.replace("_", "-")
    labels = np.concatenate([example.labels for example in examples])
    # A page that is only on another subject must not be called spam.
    kept = np.isin(labels, ["", kind, "stray-page" if cause == "spam_page" else ""])
    values = np.array([np.concatenate([e.features[name] for e in examples]) for name in names])
    values, truth = values.T[kept].astype(float), labels[kept] == kind
    # Each site has the same say in what is clean, however many words it has.
    weights = np.concatenate([np.full(len(e.labels), 1 / (len(e.labels) + 50)) for e in examples])
    weights = (weights * np.where(labels == "", 1, STRAY_WEIGHT))[kept]
    weights = np.where(truth, 1 / truth.sum(), CLEAN_WEIGHT * weights / weights[~truth].sum())
    spread = np.sqrt((values[truth].var(axis=0) + values[~truth].var(axis=0)) / 2) + 1e-6
    centre = values[truth].mean(axis=0)
    values = (values - centre) / spread

    def loss(vector: np.ndarray) -> tuple[float, np.ndarray]:
        logits = values @ vector[1:] + vector[0]
        errors = weights * (expit(logits) - truth)
        total = weights @ np.logaddexp(0, np.where(truth, -logits, logits))
        gradient = np.concatenate([[errors.sum()], errors @ values + 2 * PENALTY * vector[1:]])
        return total + PENALTY * vector[1:] @ vector[1:], gradient

    bounds = [{"+": (0, None), "-": (None, 0)}.get(name[0], (None, None)) for name in signed]
    found = minimize(loss, np.zeros(len(names) + 1), jac=True, bounds=[(None, None), *bounds]).x
    fitted = {
        n: round(w, 3) for n, w in zip(names, (found[1:] / spread).tolist(), strict=True) if w
    }
    fitted[BIAS] = 0.0
    tops = np.sort(
        np.concatenate([_worst_by_clean_page(cause, fitted, e) for e in examples if e.is_final])
    )
    allowed = round(budget * sum(example.clean_pages for example in examples if example.is_final))
    # Where the clean pages leave room, the line stays where the regression puts it.
    even = float(centre @ (found[1:] / spread) - found[0])
    return fitted | {BIAS: -round(max(float(tops[-allowed - 1]), even), 3)}


def _worst_by_clean_page(cause: str, weights: dict[str, float], example: Example) -> np.ndarray:
    clean = example.labels == ""
    scores = (spam_score if cause.startswith("spam") else score)(weights, example.features)
    worst = np.full(example.pages.max(initial=0) + 1, -np.inf)
    np.maximum.at(worst, example.pages[clean], scores[clean])
    return worst


def fit_all(examples: list[tuple[str, Example]]) -> None:
    fitted = {}
    for cause in CAUSES:
        own = [example for sort, example in examples if cause.endswith(sort)]
        fitted[cause] = weights = fit_cause(cause, own)
        kind = cause.replace("_", "-")
        scores = [score(weights, e.features)[e.labels == kind] for e in own if e.is_final]
        print(f"{cause}: {np.mean(np.concatenate(scores) > 0):.0%} of what it was fitted on")
    WEIGHTS.write_text(json.dumps(fitted, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("manuals", type=Path)
    arguments = parser.parse_args()
    examples = []
    for source, planted in training_sites(arguments.data, arguments.manuals):
        examples += examples_of(source, planted, read_site(planted.documents()))
    fit_all(examples)


if __name__ == "__main__":
    main()
