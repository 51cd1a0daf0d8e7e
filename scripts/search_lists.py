"""Labelled lists of search results: the benchmark's own, and more that BM25 draws."""

import random
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from ranking_data import read_jsonl
from selectolax.lexbor import LexborHTMLParser

from outliers import Dictionary, Document
from outliers.filtering.hits import Passage
from outliers.sources.search.entries import entry_of
from outliers.sources.settings import Columns
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.terms import count_terms
from outliers.text.words.tokens import tokenize

ENGLISH = Analyzer.of("en")
SUITES = ("retrieved", "unanswerable", "answered", "search")
FOLDS = 6
EXAMPLES = 5


@dataclass(frozen=True)
class Task:
    suite: str
    query: str
    passages: list[Passage]
    relevant: list[bool]
    topic: str
    """Lists that share it are never on both sides of a split."""
    dictionary: Dictionary | None = None

    @property
    def fold(self) -> int:
        return zlib.crc32(self.topic.encode()) % FOLDS

    def part(self, places: Sequence[int], suite: str = "") -> "Task":
        passages, relevant = [self.passages[i] for i in places], [self.relevant[i] for i in places]
        return replace(self, suite=suite or self.suite, passages=passages, relevant=relevant)

    def places(self, relevant: bool) -> list[int]:
        return [place for place, label in enumerate(self.relevant) if label == relevant]


@cache
def read_suites(data: Path) -> list[Task]:
    """The senses of one word share their results, so they are one topic."""
    tasks = []
    for name in ("retrieved", "search"):
        for row in read_jsonl(data / "rank" / f"{name}.jsonl.gz"):
            entries = [entry_of(result, 0, Columns()) for result in row["results"]]
            passages = [Passage(entry.title, entry.text) for entry in entries]
            labels = [place in row["relevant"] for place in range(len(entries))]
            topic = entries[0].url or row["query"]
            tasks.append(Task(row.get("suite", name), row["query"], passages, labels, topic))
    return tasks


class Corpus:
    """Passages under Lucene's BM25. Each belongs to a page."""

    def __init__(self, pages: Sequence[tuple[str, Passage]], analyzer: Analyzer = ENGLISH) -> None:
        self.pages, self.passages = zip(*pages, strict=True)
        self._analyzer = analyzer
        terms = count_terms(tokenize([passage.whole for passage in self.passages]), analyzer)
        self._columns = {stem: column for column, stem in enumerate(terms.stems)}
        counts = terms.counts.astype(float).tocoo()
        lengths, users = counts.sum(axis=1), np.bincount(counts.col)
        idf = np.log(1 + (len(pages) - users + 0.5) / (users + 0.5))
        damping = 0.3 + 0.9 * lengths / lengths.mean()
        counts.data *= idf[counts.col] / (counts.data + damping[counts.row])
        self._scores = counts.tocsc()

    def scores(self, query: str) -> np.ndarray:
        stems = self._columns.keys() & self._analyzer.terms(query)
        return self._scores[:, sorted(self._columns[stem] for stem in stems)].sum(axis=1)

    def search(
        self, suite: str, query: str, length: int, answers: Sequence[str] = (), without: str = ""
    ) -> Task:
        """The passages of the pages in `answers` are relevant. The page `without` is left out."""
        order = np.argsort(-self.scores(query), kind="stable")[: length + 500].tolist()
        best = [row for row in order if self.pages[row] != without][:length]
        labels = [self.pages[row] in answers for row in best]
        return Task(suite, query, [self.passages[row] for row in best], labels, query)


def chunks(text: str, size: int) -> list[Passage]:
    words = text.split()
    starts = range(0, len(words) - size // 4, size)
    return [Passage("", " ".join(words[start : start + size])) for start in starts]


def random_length(chance: random.Random, longest: int) -> int:
    """Every doubling is about as likely as the next."""
    return min(round((1.3 * longest) ** chance.random() ** 0.75), longest)


def cut(task: Task, chance: random.Random) -> Task:
    """Return an engine's first few, or any few."""
    places = range(len(task.passages))
    length = random_length(chance, len(places))
    first = task.suite != "search" and chance.random() < 0.7
    return task.part(places[:length] if first else chance.sample(places, length))


def only(task: Task, relevant: bool, chance: random.Random, suite: str) -> Task:
    """Return a list in which all results are relevant, or none."""
    places = task.places(relevant)
    return task.part(chance.sample(places, random_length(chance, len(places))), suite)


def mixed(task: Task, chance: random.Random) -> Task:
    """Return one page of results, of which a good part is relevant."""
    places = [chance.sample(task.places(label), chance.randint(1, 5)) for label in (True, False)]
    return task.part([*places[0], *places[1]], "search, mixed")


def by_two_words(task: Task) -> Task:
    """Cut the query to what people type: the ambiguous word and, by the labels, its best hint."""
    words = [word for word in task.query.split() if len(ENGLISH.terms(word)) == 1]
    bags = [set(ENGLISH.terms(passage.whole)) for passage in task.passages]
    held = np.array([[ENGLISH.terms(word)[0] in bag for word in words] for bag in bags])
    lead = held[task.places(True)].mean(axis=0) - held[task.places(False)].mean(axis=0)
    query = f"{words[held.sum(axis=0).argmax()]} {words[lead.argmax()]}"
    return replace(task, suite="search, two words", query=query)


def by_examples(task: Task) -> Task:
    """Put a few of the relevant results in the query's place."""
    examples = random.Random(0).sample(task.places(True), EXAMPLES)
    dictionary = Dictionary.build([task.passages[i].whole for i in examples], language="en")
    rest = task.part([i for i in range(len(task.passages)) if i not in examples])
    return replace(rest, suite="search, examples", query="", dictionary=dictionary)


def by_news_dictionary(data: Path) -> Iterator[Task]:
    """Openings of news stories, against a dictionary of 30 other stories of one section."""
    rows = read_jsonl(data / "rank" / "pools" / "bbc.jsonl.gz")
    random.Random(0).shuffle(rows)
    for label in sorted({row["label"] for row in rows}):
        examples = [row["text"] for row in rows[100:] if row["label"] == label][:30]
        passages = [Passage("", " ".join(row["text"].split()[:40])) for row in rows[:100]]
        labels = [row["label"] == label for row in rows[:100]]
        yield Task("news, dictionary", "", passages, labels, label, Dictionary.build(examples))


def drawn_lists(data: Path, each: int) -> Iterator[Task]:
    """Ask for a text by its heading, in its own corpus and in one that only shares some words.

    No question is asked of the forum posts, since the suites' own questions come from them.
    """
    chance = random.Random(0)
    posts = [row["text"] for row in read_jsonl(data / "rank" / "pools" / "reddit.jsonl.gz")]
    headed = {
        "posts": [text.partition("\n")[::2] for text in posts],
        "pages": list(_headed_pages(data)),
    }
    corpora = {
        "posts": Corpus([(title, Passage("", body)) for title, body in headed["posts"]]),
        "pages": Corpus(
            [
                (title, passage)
                for title, body in headed["pages"]
                for passage in chunks(body, chance.choice([40, 80, 150, 300]))[
                    : chance.randint(3, 12)
                ]
            ]
        ),
        "long pages": Corpus(
            [(title, Passage("", body[:12_000])) for title, body in headed["pages"]]
        ),
        "manual": _site_corpus(data, "manual", chance),
        "blog": _site_corpus(data, "blog", chance),
    }
    titles = {
        name: [title for title, _ in texts if len(ENGLISH.terms(title)) > 2]
        for name, texts in headed.items()
    }
    titles["posts"] = [title for title in titles["posts"] if "?" not in title]
    for name, queries, count in (
        ("posts", titles["posts"], each),
        ("pages", titles["pages"], each),
        ("long pages", titles["pages"], each // 4),
    ):
        for query in chance.sample(queries, count):
            yield corpora[name].search(name, query, random_length(chance, 100), answers=[query])
            other = corpora[chance.choice(["manual", "blog", "posts", "pages"])]
            suite = "own page left out" if other is corpora[name.split()[-1]] else "elsewhere"
            yield other.search(suite, query, random_length(chance, 100), without=query)
    snippets = [_site_corpus(data, name, chance, (12, 20)) for name in ("manual", "blog")]
    technical = [corpora["manual"], corpora["blog"], *snippets]
    yield from _sharing_a_word(data, technical, each // 2, chance)


def _sharing_a_word(
    data: Path, corpora: Sequence[Corpus], each: int, chance: random.Random
) -> Iterator[Task]:
    """Ask technical texts for the news headlines that seem to match them best, as "table" does."""
    rows = read_jsonl(data / "rank" / "pools" / "bbc.jsonl.gz")
    headlines = sorted({row["text"].partition("\n")[0] for row in rows if row["label"] != "tech"})
    headlines = [" ".join(headline.split()[-chance.randint(3, 6) :]) for headline in headlines]
    headlines = [headline for headline in headlines if len(ENGLISH.terms(headline)) > 2]
    for corpus in corpora:
        per_term = {q: _best_few(corpus.scores(q)) / len(ENGLISH.terms(q)) for q in headlines}
        for query in sorted(headlines, key=per_term.__getitem__)[-each:]:
            yield corpus.search("a shared word", query, random_length(chance, 30))


def _best_few(scores: np.ndarray) -> float:
    return np.partition(scores, -5)[-5:].mean()


def _headed_pages(data: Path) -> Iterator[tuple[str, str]]:
    for row in read_jsonl(data / "pages.jsonl.gz"):
        heading = LexborHTMLParser(row["html"]).css_first("h1")
        title = " ".join(heading.text(separator=" ").split()) if heading else ""
        if title and len(row["main_text"]) > 1000:
            yield title, row["main_text"].replace(title, " ")


def _site_corpus(
    data: Path, name: str, chance: random.Random, sizes: Sequence[int] = (40, 80, 150)
) -> Corpus:
    return Corpus(
        [
            (row["path"], passage)
            for row in read_jsonl(data / "sites" / f"{name}.jsonl.gz")
            for text in [Document.from_html(row["html"], id="").text]
            for passage in chunks(text, chance.choice(sizes))[:40]
        ]
    )
