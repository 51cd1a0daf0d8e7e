"""Fit the audit's weights on clean sites with planted faults.

python scripts/fit_audit.py DATA /usr/share/doc

It needs Debian's packages of the manuals that audit_training.py names.
"""

import argparse
import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from audit_network import fit_network
from audit_pitch import fit_pitch
from audit_planting import PlantedSite
from audit_training import FOLDS, Texts, training_sites

from outliers.auditing.baseline import Baseline
from outliers.auditing.model import WEIGHTS, Features, Network, score, spam_score
from outliers.auditing.page_evidence import PageEvidence
from outliers.auditing.pitch import Pitch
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
OF_SPAM_PAGE = """+relative_surprise +surprise +distance +unlinked -site_page_likeness -is_brief
    +pitch"""
OF_SNIPPET = "+surprise +unseen +strange +off_page +page_distance +distance -site_words +pitch"
OF_PASSAGE = f"""{OF_SNIPPET} -unknown +other_language +foreign -site_page_likeness -is_brief
    -page_pitch page_share -in_title size +addressing +prose english"""
OF_TITLE = f"{OF_SNIPPET} -unknown -site_page_likeness +size -page_pitch"
OF_LINK = f"""{OF_SNIPPET} unknown size -in_title -known_host +is_phrase +is_lower_case +is_no_name
    -names_host +has_script +has_accents +nearby_pitch +nearby_off_page +nearby_surprise
    +nearby_selling"""
STRAY = "+selling +trade_share few_pages"
# For each cause: its features, the share of clean pages that it may name, and its hinges.
CAUSES = {
    "spam_page": (f"{TRADE} {OF_SPAM_PAGE}", 0.0007, 6),
    # With hinges, this learns which languages the training sites have.
    "stray_page": (OF_PAGE, 0.0045, 0),
    "spam_passage": (f"{TRADE} {OF_PASSAGE}", 0.0035, 6),
    "stray_passage": (f"{STRAY} {OF_PASSAGE}", 0.0019, 6),
    "spam_title": (f"{TRADE} {OF_TITLE}", 0.0005, 6),
    "stray_title": (f"{STRAY} {OF_TITLE}", 0.0008, 6),
    "spam_link": (f"{TRADE} {OF_LINK} +nearby_trade_share", 0.0007, 6),
    "stray_link": (f"{STRAY} {OF_LINK} -page_links", 0.0012, 6),
}
PLACES = {
    "passage": (Place.MAIN, Place.SIDE),
    "title": (Place.TITLE, Place.DESCRIPTION),
    "link": (Place.LINK,),
}
CLEAN_SAMPLE = 15_000
CLEAN_WEIGHT = 5.0
STRAY_WEIGHT = 5.0
WRITTEN_WEIGHT = 0.5
MIN_LINES = {"spam_passage": -1.0}
"""Where the clean pages leave room, a line stays where the fit puts it, or this far below."""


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

    @property
    def say(self) -> float:
        return WRITTEN_WEIGHT if self.source == "written" else 1.0


def examples_of(
    source: str, planted: PlantedSite, site: Site, pitch: Pitch
) -> list[tuple[str, Example]]:
    kinds = np.array([planted.faults.get(name.id, "") for name in site.names], dtype="U16")
    is_added = np.char.endswith(kinds, "page")
    clean = int((site.readable & (kinds == "")).sum())
    words = SiteWords(site, pitch)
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


def fit_cause(cause: str, examples: list[Example]) -> Network:
    signed, budget, hinges = CAUSES[cause]
    labels = np.concatenate([example.labels for example in examples])
    is_spam = np.char.startswith(labels, "spam")
    truth = is_spam if cause.startswith("spam") else labels != ""
    # A page that is only on another subject must not be called spam.
    is_clean = np.isin(labels, ["", "stray-page" if cause == "spam_page" else ""])
    # Each site has the same say in what is clean, however many words it has.
    say = np.concatenate([np.full(len(e.labels), e.say / (len(e.labels) + 50)) for e in examples])
    say *= np.where(labels == "", 1, STRAY_WEIGHT) * is_clean
    clean = np.random.default_rng(0).multinomial(CLEAN_SAMPLE, say / say.sum())
    weights = truth / truth.sum() + CLEAN_WEIGHT * clean / CLEAN_SAMPLE
    kept = weights > 0
    features = {
        name: np.concatenate([e.features[name.lstrip("+-")] for e in examples])[kept]
        for name in signed.split()
    }
    network = fit_network(features, truth[kept], weights[kept], hinges)
    # The written sites are harder than real ones on purpose, so they do not move the line.
    final = [one for one in examples if one.is_final and one.source != "written"]
    tops = np.sort(np.concatenate([_worst_by_clean_page(cause, network, e) for e in final]))
    allowed = round(budget * sum(example.clean_pages for example in final))
    line = max(tops[-allowed - 1], MIN_LINES.get(cause, 0))
    network["biases"][0] = round(network["biases"][0] - line, 3)
    return network


def _worst_by_clean_page(cause: str, weights: Network, example: Example) -> np.ndarray:
    clean = example.labels == ""
    scores = (spam_score if cause.startswith("spam") else score)(weights, example.features)
    worst = np.full(example.pages.max(initial=0) + 1, -np.inf)
    np.maximum.at(worst, example.pages[clean], scores[clean])
    return worst


def fit_all(examples: list[tuple[str, Example]]) -> dict[str, Network]:
    fitted = {}
    for cause in CAUSES:
        own = [example for sort, example in examples if cause.endswith(sort)]
        if cause == "stray_page":  # The written sites keep to their subject more than real ones do.
            own = [example for example in own if example.source != "written"]
        fitted[cause] = weights = fit_cause(cause, own)
        kind = "spam" if cause.startswith("spam") else ("stray", "advert")
        scores = [
            score(weights, e.features)[[label.startswith(kind) for label in e.labels]]
            for e in own
            if e.is_final and len(e.labels)
        ]
        print(f"{cause}: {np.mean(np.concatenate(scores) > 0):.0%} of what it was fitted on")
    return fitted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("manuals", type=Path)
    arguments = parser.parse_args()
    texts, examples = Texts.read(arguments.data), []
    pitches = [Pitch(fit_pitch(texts.pitch_sets((other,)))) for other in reversed(FOLDS)]
    for source, fold, planted in training_sites(texts, arguments.data, arguments.manuals):
        examples += examples_of(source, planted, read_site(planted.documents()), pitches[fold])
    weights = {"causes": fit_all(examples), "pitch": fit_pitch(texts.pitch_sets(FOLDS))}
    # Each list of numbers stays on one line.
    WEIGHTS.write_text(re.sub(r"\n {4,}(?=[-\d\]])", "", json.dumps(weights, indent=1)) + "\n")


if __name__ == "__main__":
    main()
