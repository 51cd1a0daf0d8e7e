"""Refit the filter's weights.

    python scripts/fit_filter.py DATA --cross-encode   # once, with sentence-transformers
    python scripts/fit_filter.py DATA                  # with the extra `semantic`

Those two want different versions of tokenizers, so each step has its own environment. The first
only fills a cache. scripts/benchmark_search.py measures the same fit on queries that it leaves out.
"""

import argparse
import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import search_lists as lists
from search_fitting import Example, Form, fit_model
from search_lists import Task
from search_scorers import bm25, cosine, cross_encoder, embed

from outliers.filtering import matches
from outliers.filtering.bags import Bags, count_bags
from outliers.filtering.model import WEIGHTS, Likeness, Model, Signals
from outliers.filtering.odds import query_odds
from outliers.filtering.scorer import scorer_signals
from outliers.jobs.dictionary import contents_of

DRAWN = 200
SUITE_WEIGHTS = {
    "retrieved": 15,
    "answered": 7,
    "unanswerable": 0.5,
    "search": 8,
    "search, two words": 1,
    "search, mixed": 3,
    "all relevant": 3,
    "other senses": 0.75,
    "posts": 2,
    "pages": 0.5,
    "long pages": 0.3,
    "elsewhere": 1,
    "a shared word": 3,
    # Most of these hold something on the subject, which no label credits.
    "own page left out": 0.05,
    "search, examples": 1,
    "news, dictionary": 3,
    "other domain": 0.5,
    "judge": 4,
}

_ORDER = ["mentions", "scarce mentions", "proximity", "shortness"]
_ORDER += ["word cosine standing", "opening standing"]
_ANSWERED = ["best evidence", "mean evidence", "best opening", "best proximity", "mean shortness"]
_ANSWERED += ["best scarce mentions", "mean opening", "mean cohesion"]
_LEADS = ["standing", "gap"]
_SUFFICES = [*_LEADS, "score", "mentions", "proximity", "shortness", "results"]
FORMS = {
    "words": Form(
        [*_ORDER, "coverage", "opening", "word density", "word focus standing"],
        [*_ANSWERED, "best coverage", "best word density"],
        [*_LEADS, "query length"],
        [*_SUFFICES, "scarce mentions", "word density", "evenness", "mean word density"],
    ),
    "word vectors": Form(
        [
            *(*_ORDER, "soft coverage", "scarce soft coverage", "vector cosine"),
            *("scarce vector cosine", "opening cosine", "vector density", "vector focus standing"),
        ],
        [*_ANSWERED, "best soft coverage", "best vector cosine", "mean scarce vector cosine"],
        [*_LEADS, "query length"],
        [
            *(*_SUFFICES, "soft coverage", "scarce soft coverage", "soft evenness"),
            *("vector cosine", "mean vector cosine"),
        ],
    ),
    "domain": Form(
        ["domain share", "evidence", "word cosine", "word cosine standing", "vector cosine"],
        ["best domain share", "best evidence"],
        [*_LEADS, "results"],
        [*_LEADS, "domain share", "evidence", "results"],
    ),
    "semantic": Form(
        ["word odds", "cosine", "cosine standing"],
        [],
        [*_LEADS, "word odds", "cosine", "results"],
        ["word odds", "cosine", "gap", "results"],
    ),
    "scorer": Form(
        [],
        [],
        [*_LEADS, "logit", "best word odds", "results"],
        [],
    ),
    "scorer of any scale": Form(
        [],
        ["best word odds", "step"],
        [*_LEADS, "word odds", "step", "results"],
        ["word odds", "gap", "step", "results"],
    ),
}


@dataclass(frozen=True)
class Case:
    """A list, with what all fits can share."""

    task: Task
    for_models: bool = False
    """Whether MiniLM and the cross-encoder read it too. They are too slow for all lists."""

    @cached_property
    def bags(self) -> Bags:
        return count_bags(self.task.passages, self.task.query, lists.ENGLISH)

    @cached_property
    def match(self) -> matches.QueryMatch:
        return matches.QueryMatch(self.bags)

    @cached_property
    def texts(self) -> list[str]:
        """One for each row."""
        by_row = dict(zip(self.bags.rows, self.task.passages, strict=True))
        return [by_row[row].whole for row in range(len(by_row))]

    @cached_property
    def scores(self) -> list[np.ndarray]:
        return [scorer(self.task.query, self.texts) for scorer in (cross_encoder, cosine, bm25)]

    def example(self, signals: Signals, likeness: Likeness | None = None) -> Example:
        return Example(self.task, np.array(self.bags.rows), signals, likeness)


def training_cases(data: Path) -> list[Case]:
    return [*_query_cases(data), *map(Case, _domain_lists(data))]


def _query_cases(data: Path) -> Iterator[Case]:
    chance, pages = random.Random(1), random.Random(3)

    def variants(task: Task, cuts: int) -> Iterator[Task]:
        for part in (task, *(lists.cut(task, chance) for _ in range(cuts))):
            yield _named_by_answer(part) if any(task.relevant) else part
        if task.suite.startswith("search"):
            yield lists.only(task, True, chance, "all relevant")
            yield lists.only(task, False, chance, "other senses")

    for task in lists.read_suites(data):
        yield from (Case(t, True) for t in variants(task, 8 if task.suite == "search" else 3))
        if task.suite == "search":
            short = lists.by_two_words(task)
            yield from map(Case, variants(short, 4))
            yield from (Case(lists.mixed(each, pages)) for each in (task, short, short) * 2)
    for number, task in enumerate(lists.drawn_lists(data, DRAWN)):
        if task.suite == "elsewhere":
            yield Case(task, len(task.passages) <= 12 and number % 3 == 0)
        else:
            yield Case(task if task.suite == "a shared word" else _named_by_answer(task))


def _named_by_answer(task: Task) -> Task:
    return task if any(task.relevant) else replace(task, suite="own page left out")


def _domain_lists(data: Path) -> Iterator[Task]:
    chance, news = random.Random(2), list(lists.by_news_dictionary(data))
    searches = [lists.by_examples(t) for t in lists.read_suites(data) if t.suite == "search"]
    for task in searches + 6 * news:
        parts = [task, *(lists.cut(task, chance) for _ in range(4))]
        yield from (part for part in parts if any(part.relevant))
        yield lists.only(task, True, chance, "all relevant")
        yield lists.only(task, False, chance, "other domain")


def fit_models(cases: Sequence[Case]) -> dict[str, Model]:
    """The models that build on the query's odds come after it."""
    examples: dict[str, list[Example]] = {name: [] for name in FORMS}
    for case in cases:
        bags, dictionary = case.bags, case.task.dictionary
        if dictionary is not None:
            weights = matches.domain_weights(bags, contents_of(dictionary))
            signals = matches.domain_signals(bags, weights)
            examples["domain"].append(case.example(signals, Likeness(bags, bags.scarce_embedding)))
            continue
        examples["words"].append(case.example(case.match.word_signals, Likeness(bags)))
        if case.match.known_share:
            signals = case.match.word_signals | case.match.vector_signals
            likeness = Likeness(bags, bags.scarce_embedding)
            examples["word vectors"].append(case.example(signals, likeness))
    models = {n: fit_model(e, FORMS[n], SUITE_WEIGHTS) for n, e in examples.items() if e}

    chance = np.random.default_rng(0)
    for case in cases:
        if case.for_models:
            for name, example in _second_examples(case, models, chance):
                examples[name].append(example)
    return {n: models.get(n) or fit_model(e, FORMS[n], SUITE_WEIGHTS) for n, e in examples.items()}


def _second_examples(
    case: Case, models: dict[str, Model], chance: np.random.Generator
) -> Iterator[tuple[str, Example]]:
    odds = query_odds(case.bags, case.match, models)
    logits, cosines, sums = case.scores
    likeness = Likeness(case.bags, np.array([embed(text) for text in case.texts]))
    yield "semantic", case.example(matches.meaning_signals(odds, cosines), likeness)
    for scores in (logits, cosines.clip(0), 100 + logits, sums):
        name, signals = scorer_signals(scores, odds)
        yield name, case.example(signals)

    # A simulated judge knows the labels, give or take, even where no word gives them away.
    truth = np.bincount(case.bags.rows, case.task.relevant) > 0
    verdicts = (2 * truth - 1) * chance.uniform(1.2, 4) + chance.normal(0, 0.15, len(truth))
    for scores in (verdicts, 100 + verdicts):
        name, signals = scorer_signals(scores, odds - chance.choice([0, 10]))
        yield name, replace(case.example(signals), task=replace(case.task, suite="judge"))


def save_models(models: dict[str, Model], path: Path) -> None:
    stored = {name: model._asdict() for name, model in models.items()}
    path.write_text(json.dumps(stored, indent=1) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--cross-encode", action="store_true", help="only cache those scores")
    given = parser.parse_args()
    cases = training_cases(given.data)
    if given.cross_encode:
        for case in cases:
            if case.for_models:
                cross_encoder(case.task.query, [passage.whole for passage in case.task.passages])
        return
    save_models(fit_models(cases), WEIGHTS)
    print(f"Fitted on {len(cases):,} lists, and wrote {WEIGHTS}")


if __name__ == "__main__":
    main()
