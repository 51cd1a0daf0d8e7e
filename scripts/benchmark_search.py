"""Measure `filter_results` on labelled search results, beside BM25 and MiniLM.

    python scripts/benchmark_search.py DATA_FOLDER [--semantic] [--fit]

The weights were fitted on every other topic (`--fit` prints them again); the rest are held out.
"""

import argparse
import gzip
import json
import math
import os
import random
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from html import escape
from itertools import groupby
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from outliers.filtering import matches, odds
from outliers.filtering.bags import Bags, count_bags
from outliers.filtering.hits import Passage
from outliers.jobs.dictionary import Dictionary, contents_of
from outliers.jobs.filtering import filter_results
from outliers.ranking.options import DEFAULT_MODEL
from outliers.runtime.encoder import load_encoder
from outliers.sources.search.entries import entry_of
from outliers.sources.settings import Columns
from outliers.text.words.analyzer import Analyzer

ENGLISH = Analyzer.of("en")
DRAWS = 5
EXAMPLES = 5
RIDGE = 1e-4
Verdict = tuple[list[int], set[int] | None]


@dataclass(frozen=True)
class Task:
    query: str
    passages: list[Passage]
    relevant: list[bool]
    topic: int
    dictionary: Dictionary | None = None

    @property
    def tuning(self) -> bool:
        return self.topic % 2 == 0

    def part(self, places: list[int]) -> "Task":
        passages, relevant = [self.passages[i] for i in places], [self.relevant[i] for i in places]
        return replace(self, passages=passages, relevant=relevant)

    def places(self, relevant: bool) -> list[int]:
        return [place for place, label in enumerate(self.relevant) if label == relevant]


def read_lines(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_tasks(folder: Path) -> list[Task]:
    """The senses of one topic share their results, so they stay on one side of the split."""
    tasks, topics = [], {}
    for row in read_lines(folder / "rank" / "search.jsonl.gz"):
        topic = topics.setdefault(row["results"][0]["url"], len(topics))
        entries = [entry_of(result, 0, Columns()) for result in row["results"]]
        labels = [place in row["relevant"] for place in range(len(entries))]
        passages = [Passage(entry.title, entry.text) for entry in entries]
        tasks.append(Task(row["query"], passages, labels, topic))
    return tasks


def suites(tasks: list[Task]) -> dict[str, list[Task]]:
    chance = random.Random(0)

    def drawn(draw: Callable[[Task], Task]) -> list[Task]:
        return [draw(task) for task in tasks for _ in range(DRAWS)]

    def ten(task: Task) -> Task:
        while True:
            part = task.part(sorted(chance.sample(range(len(task.passages)), 10)))
            if any(part.relevant):
                return part

    def few(task: Task, relevant: bool) -> Task:
        places = task.places(relevant)
        return task.part(chance.sample(places, min(len(places), chance.randint(5, 10))))

    def most(task: Task) -> Task:
        return task.part(chance.sample(task.places(True), 5) + chance.sample(task.places(False), 3))

    def two_senses(task: Task) -> Task:
        rivals = [t for t in tasks if t is not task and t.passages == task.passages]
        others = chance.choice(rivals).places(True) if rivals else task.places(False)
        return task.part(chance.sample(task.places(True), 5) + chance.sample(others, 5))

    def stranger(task: Task) -> Task:
        other = chance.choice([t for t in tasks if t.tuning == task.tuning and _apart(t, task)])
        part = few(other, chance.random() < 0.5)
        return replace(task, passages=part.passages, relevant=[False] * len(part.passages))

    lists = {
        "100 results": tasks,
        "10 results": drawn(ten),
        "5 of 8 relevant": drawn(most),
        "5 and 5 of another sense": drawn(two_senses),
        "all relevant": drawn(lambda task: few(task, True)),
        "none: other senses": drawn(lambda task: few(task, False)),
    }
    lists["all relevant, long"] = [task.part(task.places(True)) for task in tasks]
    lists["none, long"] = [task.part(task.places(False)) for task in tasks]
    if any(_apart(task, tasks[0]) for task in tasks):
        lists["none: other topic"] = drawn(stranger)
    return lists


def _apart(one: Task, other: Task) -> bool:
    return one.passages[0] != other.passages[0]


def by_two_words(task: Task) -> Task:
    """Cut the query to what people type: the ambiguous word and, by the labels, its best hint."""
    bags = count_bags(task.passages, task.query, ENGLISH)
    words = list(bags.vocabulary.asked.values())
    held = bags.counts[:, : len(words)].toarray()[bags.rows] > 0
    lead = held[task.places(True)].mean(axis=0) - held[task.places(False)].mean(axis=0)
    return replace(task, query=f"{words[held.sum(axis=0).argmax()]} {words[lead.argmax()]}")


def by_examples(task: Task) -> Task:
    """Put a few of the relevant results in the query's place."""
    examples = random.Random(0).sample(task.places(True), EXAMPLES)
    dictionary = Dictionary.build([task.passages[i].whole for i in examples], language="en")
    rest = task.part([i for i in range(len(task.passages)) if i not in examples])
    return replace(rest, query="", dictionary=dictionary)


def by_news_dictionary(folder: Path) -> Iterator[Task]:
    """Openings of news stories, against a dictionary of 30 other stories of one section."""
    rows = read_lines(folder / "rank" / "pools" / "bbc.jsonl.gz")
    random.Random(0).shuffle(rows)
    for number, label in enumerate(sorted({row["label"] for row in rows})):
        examples = [row["text"] for row in rows[100:] if row["label"] == label][:30]
        passages = [Passage("", " ".join(row["text"].split()[:40])) for row in rows[:100]]
        labels = [row["label"] == label for row in rows[:100]]
        yield Task("", passages, labels, number, Dictionary.build(examples))


def ours(task: Task, method: str = "adaptive") -> Verdict:
    # The passages are already unescaped, and the filter would do that a second time.
    results = [{"title": escape(title), "content": escape(text)} for title, text in task.passages]
    hits = filter_results(results, query=task.query, dictionary=task.dictionary, method=method)
    return [hit.index for hit in hits], {hit.index for hit in hits if hit.keep}


def bm25(task: Task) -> Verdict:
    """Lucene's formula on the same stems. It keeps what scores half as much as the best."""
    bags = [Counter(ENGLISH.terms(passage.whole)) for passage in task.passages]
    usual = statistics.fmean(bag.total() for bag in bags)
    scores = np.zeros(len(bags))
    for term in set(ENGLISH.terms(task.query)):
        users = sum(term in bag for bag in bags)
        idf = math.log(1 + (len(bags) - users + 0.5) / (users + 0.5))
        scores += [idf * b[term] / (b[term] + 0.3 + 0.9 * b.total() / usual) for b in bags]
    kept = np.flatnonzero(scores > scores.max() / 2)
    return np.argsort(-scores, kind="stable").tolist(), set(kept.tolist())


@cache
def embed(text: str) -> np.ndarray:
    return load_encoder(DEFAULT_MODEL)([text])[0]


def minilm(task: Task) -> Verdict:
    scores = np.array([embed(passage.whole) for passage in task.passages]) @ embed(task.query)
    return np.argsort(-scores, kind="stable").tolist(), None


def figures(tasks: list[Task], verdicts: list[Verdict]) -> str:
    """Precision at the number of relevant results / F1 of keep; or the share that is kept."""
    precisions, f1s, shares = [], [], []
    for task, (order, kept) in zip(tasks, verdicts, strict=True):
        truth = set(task.places(True))
        shares.append(math.nan if kept is None else len(kept) / len(order))
        if 0 < len(truth) < len(order):
            precisions.append(len(truth.intersection(order[: len(truth)])) / len(truth))
            f1s.append(math.nan if kept is None else 2 * len(truth & kept) / len([*truth, *kept]))
    if not precisions:
        return f"keeps {np.mean(shares):.0%}".replace("keeps nan%", "")
    return f"{np.mean(precisions):.3f} / {np.mean(f1s):.3f}".replace(" / nan", "")


def report(lists: dict[str, list[Task]], methods: dict[str, Callable[[Task], Verdict]]) -> None:
    for suite, tasks in lists.items():
        for name, method in methods.items():
            verdicts = [method(task) for task in tasks]
            cells = []
            for sides in ((True,), (False,), (True, False)):
                places = [i for i, task in enumerate(tasks) if task.tuning in sides]
                cells.append(figures([tasks[i] for i in places], [verdicts[i] for i in places]))
            print(f"| {suite} | {name} | {' | '.join(cells)} |")


def report_speed(tasks: list[Task]) -> None:
    encode, ratios = load_encoder(DEFAULT_MODEL), []
    ours(tasks[0])
    for task in tasks[::12]:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as empty:
            os.environ["OUTLIERS_CACHE"] = empty
            start = time.process_time()
            ours(task)
            middle = time.process_time()
            encode([passage.whole for passage in task.passages])
            ratios.append((middle - start, time.process_time() - middle))
    filtering, embedding = np.mean(ratios, axis=0)
    print(
        f"\nCPU time for 100 results: filter {filtering:.3f} s, MiniLM {embedding:.3f} s, ", end=""
    )
    print(f"ratio {filtering / embedding:.3f}")


def logistic(signals: list[np.ndarray], tasks: list[Task]) -> tuple[float, ...]:
    """No signal may count against a result. A relevant one counts double, which serves F1."""
    x, y = np.vstack(signals), np.concatenate([task.relevant for task in tasks]).astype(float)
    # A snippet of another sense often says too little to tell, so those lists count half.
    each = (1 + y) * np.concatenate([[0.5 + any(t.relevant) / 2] * len(t.relevant) for t in tasks])
    # A lone relevant result has no neighbour to speak for it, and is the worst one to lose.
    each *= 1 + y * np.concatenate([[2 / max(sum(t.relevant), 1)] * len(t.relevant) for t in tasks])
    each /= each.sum()

    def loss(fitted: np.ndarray) -> tuple[float, np.ndarray]:
        z = x @ fitted
        value = each @ (np.logaddexp(0, z) - y * z) + RIDGE * fitted @ fitted / 2
        return value, x.T @ (each * (odds.probability(z) - y)) + RIDGE * fitted

    bounds = [(None, None)] + [(0, None)] * (x.shape[1] - 1)
    return tuple(minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x.round(2).tolist())


def match_of(task: Task) -> tuple[Bags, matches.Match]:
    bags = count_bags(task.passages, task.query, ENGLISH)
    if task.dictionary is None:
        return bags, matches.match_query(bags)
    weights = matches.domain_weights(bags, contents_of(task.dictionary))
    return bags, matches.match_domain(bags, weights)


def fit(tasks: list[Task]) -> tuple[odds.RelevanceWeights, list[np.ndarray]]:
    """Return the weights, and the odds that they give each task's results."""
    matched = [match_of(task) for task in tasks]

    def fitted_on(signals: list[np.ndarray]) -> tuple[float, ...]:
        pairs = zip(signals, matched, strict=True)
        return logistic([rows[bags.rows] for rows, (bags, _) in pairs], tasks)

    own = [odds.own_signals(match) for _, match in matched]
    alone = fitted_on(own)
    current = [signals @ alone for signals in own]
    for _ in range(3):
        signals = [
            np.hstack([mine, odds.neighbour_signals(bags.contexts, now)])
            for mine, (bags, _), now in zip(own, matched, current, strict=True)
        ]
        weights = odds.RelevanceWeights(alone, fitted_on(signals))
        current = [
            odds.vouched(match, odds.shared_odds(match, bags.contexts, weights))
            for bags, match in matched
        ]
    return weights, [now[bags.rows] for now, (bags, _) in zip(current, matched, strict=True)]


def with_extremes(tasks: list[Task]) -> list[Task]:
    """Long lists in which all or nothing is relevant keep the model from always finding some."""
    return [
        *tasks,
        *(task.part(task.places(True)) for task in tasks[::4]),
        *(task.part(task.places(False)) for task in tasks[: len(tasks) // 2 : 4]),
    ]


def cross_validate(tasks: list[Task]) -> None:
    """Judge each topic's lists of 100 with weights that were fitted on all other topics."""
    both = [*tasks, *map(by_two_words, tasks)]
    scores: dict[str, list[np.ndarray]] = {"fixed cut-off": [], "filter": []}
    for topic, own in groupby(tasks, lambda task: task.topic):
        weights, _ = fit(with_extremes([task for task in both if task.topic != topic]))
        for bags, match in map(match_of, own):
            fixed = odds.vouched(match, odds.shared_odds(match, bags.contexts, weights))
            scores["fixed cut-off"].append(fixed[bags.rows])
            scores["filter"].append(odds.query_odds(match, bags.contexts, weights)[bags.rows])
    for name, lists in scores.items():
        verdicts: list[Verdict] = [
            (np.argsort(-each, kind="stable").tolist(), set(np.flatnonzero(each >= 0).tolist()))
            for each in lists
        ]
        print(f"| 100 results, each topic left out | {name} | | | {figures(tasks, verdicts)} |")


def tuning_half(*groups: dict[str, list[Task]]) -> list[Task]:
    """Lists as an engine gives them are the usual case, so they outweigh the contrived ones."""
    return [
        task
        for lists in groups
        for name, suite in lists.items()
        if not name.endswith("long")
        for task in suite * (3 if name == "10 results" else 1)
        if task.tuning
    ]


def print_query_weights(tasks: list[Task], semantic: bool) -> None:
    short = [task for task in tasks if len(task.passages) <= odds.SHORT_LIST]
    long = with_extremes([task for task in tasks if len(task.passages) > odds.SHORT_LIST])
    (for_short, short_odds), (for_long, long_odds) = fit(short), fit(long)
    print(odds.RelevanceModel(for_short, for_long))
    if semantic:
        signals = [
            odds.meaning_signals(
                now, np.array([embed(p.whole) for p in t.passages]), embed(t.query)
            )
            for now, t in zip(short_odds + long_odds, short + long, strict=True)
        ]
        print("meaning", logistic(signals, short + long))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--semantic", action="store_true", help="also run MiniLM, and time it")
    parser.add_argument("--fit", action="store_true", help="print the weights")
    given = parser.parse_args()
    tasks = read_tasks(given.folder)
    queried = suites(tasks)
    short = suites([by_two_words(task) for task in tasks])
    exemplified = suites([by_examples(task) for task in tasks])
    news = suites(list(by_news_dictionary(given.folder)))
    if given.fit:
        print_query_weights(tuning_half(queried, short), given.semantic)
        print(fit(tuning_half(exemplified, news, news, news))[0])
        return
    methods = {"filter": ours, "BM25": bm25}
    if given.semantic:
        methods |= {"semantic": lambda task: ours(task, "semantic"), "MiniLM cosine": minilm}
    print("| Lists | Method | Tuning half | Held-out half | All |\n|---|---|---|---|---|")
    report(queried, methods)
    report(short, {"filter, two-word query": ours, "BM25, two-word query": bm25})
    report(exemplified, {f"{EXAMPLES} examples, no query": ours})
    report(news, {"news dictionary, no query": ours})
    cross_validate(tasks)
    if given.semantic:
        report_speed(tasks)


if __name__ == "__main__":
    main()
