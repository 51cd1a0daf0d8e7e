"""Measure `filter_results` on labelled search results, beside BM25, MiniLM and a cross-encoder.

    python scripts/benchmark_search.py DATA [--manuals /usr/share/doc]
    python scripts/benchmark_search.py DATA --speed

Each third of the queries is judged with weights that are fitted here on the other two thirds.
The manuals are judged with the bundled weights. Without --speed, it needs what fit_filter.py does.
"""

import argparse
import random
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from html import escape
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import search_lists as lists
from fit_filter import Case, fit_models, training_cases
from search_lists import Task
from search_manuals import handbook_lists, manual_lists
from search_scorers import bm25, cosine, cross_encoder

from outliers import filter_results
from outliers.filtering import judging

BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.01)
DRAWS = 3


class Verdict(NamedTuple):
    """All three are in the method's order."""

    relevant: np.ndarray
    kept: np.ndarray
    scores: np.ndarray


Method = Callable[[Task], Verdict]
Verdicts = dict[tuple[str, str], list[Verdict]]


def ours(task: Task, **options: object) -> Verdict:
    # The passages are already unescaped, and the filter would do that a second time.
    results = [{"title": escape(title), "content": escape(text)} for title, text in task.passages]
    hits = filter_results(results, query=task.query, dictionary=task.dictionary, **options)
    cells = [(task.relevant[hit.index], hit.keep, hit.relevance) for hit in hits]
    return Verdict(*map(np.array, zip(*cells, strict=True)))


def peer(task: Task, scorer: Callable, cut: Callable[[np.ndarray], float]) -> Verdict:
    scores = scorer(task.query, [passage.whole for passage in task.passages])
    order = np.argsort(-scores, kind="stable")
    return Verdict(np.array(task.relevant)[order], scores[order] > cut(scores), scores[order])


def shifted(query: str, texts: list[str]) -> np.ndarray:
    return 100 + cross_encoder(query, texts)


LEXICAL: dict[str, Method] = {
    "filter": ours,
    "BM25, over half the best": partial(peer, scorer=bm25, cut=lambda scores: scores.max() / 2),
}
METHODS = LEXICAL | {
    "semantic": partial(ours, method="semantic"),
    "scorer: cross-encoder": partial(ours, scorer=cross_encoder),
    "scorer: cross-encoder + 100": partial(ours, scorer=shifted),
    "scorer: MiniLM cosine": partial(ours, scorer=cosine),
    "cross-encoder, over 0": partial(peer, scorer=cross_encoder, cut=lambda _: 0),
}


def trials(data: Path) -> Iterator[tuple[Task, dict[str, Method]]]:
    chance = random.Random(0)
    for task in lists.read_suites(data):
        yield task, METHODS
        if task.suite == "search":
            for variant in (lists.by_two_words(task), lists.by_examples(task)):
                yield variant, {"filter": ours}
            for _ in range(DRAWS):
                yield task.part(chance.sample(range(100), 10), "search, any 10"), LEXICAL
                yield lists.only(task, True, chance, "search, all relevant"), LEXICAL
                yield lists.only(task, False, chance, "search, other senses"), LEXICAL
    for task in lists.read_suites(data):
        if task.suite == "search":
            yield from ((lists.mixed(task, chance), LEXICAL) for _ in range(DRAWS))
    for task in lists.by_news_dictionary(data):
        yield task, {"filter": ours}
        yield task.part(task.places(False), "news, none"), {"filter": ours}


def measure(tried: Iterable[tuple[Task, dict[str, Method]]]) -> Verdicts:
    verdicts = defaultdict(list)
    for task, methods in tried:
        for name, method in methods.items():
            verdicts[task.suite, name].append(method(task))
    return verdicts


def left_out(cases: list[Case], tried: list, folds: tuple[int, ...]) -> Verdicts:
    models = fit_models([case for case in cases if case.task.fold not in folds])
    with patch.object(judging, "bundled_models", lambda: models):
        return measure(pair for pair in tried if pair[0].fold in folds)


def joined(parts: Iterable[Verdicts]) -> Verdicts:
    whole = defaultdict(list)
    for part in parts:
        for key, verdicts in part.items():
            whole[key] += verdicts
    return whole


def report(title: str, verdicts: Verdicts) -> None:
    """Precision is at the number of relevant results. All figures are means over lists."""
    print(f"\n{title}\n\n| Lists | Method | n | Kept | Empty | An answer kept | Precision | F1 |")
    print("|---" * 8 + "|")
    for (suite, name), each in sorted(verdicts.items(), key=lambda item: item[0][0]):
        answered = [v for v in each if v.relevant.any()]
        cells = [
            f"{np.mean([v.kept.mean() for v in each]):.1%}",
            f"{np.mean([not v.kept.any() for v in each]):.0%}",
        ]
        if answered:
            cells += [
                f"{np.mean([v.kept[v.relevant].any() for v in answered]):.0%}",
                f"{np.mean([v.relevant[: v.relevant.sum()].mean() for v in answered]):.3f}",
                f"{np.mean(list(map(_f1, answered))):.3f}",
            ]
        print(f"| {suite} | {name} | {len(each)} | {' | '.join([*cells, '', '', ''][:5])} |")


def _f1(verdict: Verdict) -> float:
    return 2 * verdict.kept[verdict.relevant].sum() / (verdict.kept.sum() + verdict.relevant.sum())


def report_calibration(verdicts: Verdicts) -> None:
    print("\nShare relevant (results) by relevance\n\n| Lists |", *(f"{b} |" for b in BANDS[:-1]))
    for suites in (lists.SUITES, *([suite] for suite in lists.SUITES)):
        each = [verdict for suite in suites for verdict in verdicts[suite, "filter"]]
        relevant, _, relevance = map(np.concatenate, zip(*each, strict=True))
        bands = np.digitize(relevance, BANDS) - 1
        sizes = np.bincount(bands, minlength=len(BANDS) - 1)
        shares = np.bincount(bands, relevant, len(sizes)) / np.maximum(sizes, 1)
        cells = (f"{share:.0%} ({size}) |" for share, size in zip(shares, sizes, strict=True))
        print(f"| {', '.join(suites)} |", *cells)


def report_speed(data: Path) -> None:
    tasks = lists.read_suites(data)
    abstracts = list(dict.fromkeys(p for t in tasks if t.suite == "retrieved" for p in t.passages))
    long = [
        replace(task, passages=random.Random(n).sample(abstracts, 100))
        for n, task in enumerate(tasks[:20])
    ]
    for name, some in (
        ("snippets", [t for t in tasks if t.suite == "search"]),
        ("abstracts", long),
    ):
        times = []
        for task in (some[0], *some):
            results = [{"title": title, "content": text} for title, text in task.passages]
            start = time.perf_counter(), time.process_time()
            filter_results(results, query=task.query)
            times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
        wall, cpu = (1000 * statistics.median(each) for each in zip(*times[1:], strict=True))
        print(f"100 {name}, warm: a median of {wall:.0f} ms, and {cpu:.0f} ms of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--manuals", type=Path, help="the folder of Debian's manuals")
    parser.add_argument("--speed", action="store_true", help="only time 100 results")
    given = parser.parse_args()
    if given.speed:
        report_speed(given.data)
        return
    cases, tried = training_cases(given.data), list(trials(given.data))
    thirds = [left_out(cases, tried, (fold, fold + 1)) for fold in range(0, lists.FOLDS, 2)]
    report("Each third left out of its fit", joined(thirds))
    report("The first third, unseen while the model's form was chosen", thirds[0])
    report_calibration(joined(thirds))
    if given.manuals:
        tasks = [*manual_lists(given.manuals)]
        tasks += [t for locale in ("de-DE", "ru-RU") for t in handbook_lists(given.manuals, locale)]
        report("Manuals", measure((task, LEXICAL) for task in tasks))


if __name__ == "__main__":
    main()
