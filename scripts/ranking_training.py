"""Draw the tasks that `adaptive` is fitted on.

Sizes, shares of outliers and numbers of topics are random, so that no suite can be told by them.
Neither the pool resumes-2 nor the spam that is planted in the sites is ever drawn.
"""

import math
import random
import re
import tomllib
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from ranking_data import SITES, Task, read_folder, read_jsonl, read_pool, read_site

from outliers import Dictionary, Document
from outliers.ranking import kinds
from outliers.text.words.frequencies import word_frequencies
from outliers.text.words.splitting import split_words

ENGLISH_POOLS = (
    *("bbc", "complaints", "dbpedia", "legal_pages", "newsgroups"),
    *("recipes", "reddit", "resumes", "webkb"),
)
OTHER_POOLS = ("ru_news", "sv_web_genres", "turkish", "zh_reviews")
MANUALS = ("postgresql-doc-15/html", "git-doc", "python-django-doc/html", "apache2-doc/manual/en")
# Pools whose classes are shades of one subject.
NARROW_POOLS = ("complaints", "legal_pages", "recipes", "webkb")

# The classes that are about each known kind, and those too close to it to be called outliers.
# Model-labelled. A bare pool stands for all of its classes.
SUBJECTS = {
    "sport": ("bbc:sport newsgroups:rec.sport.hockey dbpedia:athlete", "reddit:Fitness"),
    "cooking": ("recipes reddit:AskCulinary", "reddit:Fitness"),
    "politics": (
        "bbc:politics newsgroups:talk.politics.misc newsgroups:talk.politics.guns",
        "reddit:AskHistorians reddit:legaladvice bbc:business",
    ),
    "hardware": (
        "reddit:buildapc newsgroups:comp.sys.mac.hardware bbc:tech",
        "newsgroups:comp.os.ms-windows.misc newsgroups:sci.electronics newsgroups:misc.forsale "
        "reddit:learnprogramming",
    ),
    "programming": (
        "reddit:learnprogramming",
        "newsgroups:comp.os.ms-windows.misc newsgroups:comp.sys.mac.hardware reddit:buildapc "
        "bbc:tech webkb",
    ),
    "business": ("bbc:business dbpedia:company", "bbc:tech complaints resumes"),
    "finance": ("complaints bbc:business", "dbpedia:company reddit:legaladvice"),
    "film": ("dbpedia:film bbc:entertainment", "dbpedia:album"),
    "music": ("dbpedia:album", "bbc:entertainment"),
    "law": ("reddit:legaladvice legal_pages:terms", "complaints legal_pages bbc:politics"),
    "privacy": ("legal_pages:privacy legal_pages:cookies", "legal_pages"),
    "astronomy": ("newsgroups:sci.space", ""),
    "cars": ("newsgroups:rec.motorcycles", "newsgroups:misc.forsale"),
    "religion": ("newsgroups:alt.atheism", ""),
    "engineering": ("newsgroups:sci.electronics", "newsgroups:comp.sys.mac.hardware"),
    "history": ("reddit:AskHistorians", "dbpedia:building"),
    "fitness": ("reddit:Fitness", "bbc:sport"),
    "wildlife": ("dbpedia:animal", ""),
    "drinks": ("recipes:Cocktail", "reddit:AskCulinary"),
    "education": ("webkb:course webkb:department", "webkb resumes reddit:learnprogramming"),
    "resume": ("resumes:resume", "webkb"),
    "job-advert": ("resumes:job", ""),
}
# Genres that two sources share. For these tasks the dictionary is taken to ask for its genre.
GENRES = {"forum": ("reddit", "newsgroups", "complaints")}
# With nothing to say otherwise, a topic that holds more of a collection than this belongs in it.
SECTION_SHARE = 0.17
SECTION_AMONG_TOPICS = 12
OTHER_GENRES = ("bbc", "dbpedia", "legal_pages")


class Drawer:
    def __init__(self, data: Path, docs: Path, seed: int) -> None:
        self.data, self.docs, self.random = data, docs, random.Random(seed)

    def task(self) -> Task:
        makers = {
            self.one_source: 58,
            self.two_sources: 22,
            self.genre: 5,
            self.site: 12,
            self.salad: 4,
        }
        task = self.random.choices(list(makers), list(makers.values()))[0]()
        if task.suite != "site" and self.chance(0.15):
            task = self._shortened(task)
        if task.reference and self.chance(0.15):
            task = replace(task, documents=list(map(in_house_style, task.documents)))
        return task

    def one_source(self) -> Task:
        """Some classes of a pool belong, and any examples are of those classes."""
        pool = self.random.choice([*ENGLISH_POOLS * 2, *OTHER_POOLS, "manuals"])
        if pool == "manuals":
            classes = self.shuffled([without_urls(self.docs / name) for name in MANUALS])
        else:
            classes = self.shuffled(list(read_pool(self.data, pool)[1].values()))
        count = min(self.random.choices([1, 2, 3, 4], [55, 18, 21, 6])[0], len(classes) - 1)
        size = self.between(8 * count, 420) if self.chance(0.6) else self.random.randint(80, 320)
        weights = [self.random.uniform(0.35, 1) ** 2 for _ in range(count)]
        if count > 2 and size > 150 and self.chance(0.6):
            weights[-1] = sum(weights[:-1]) * self.random.uniform(0.07, 0.14)
        guide = self.random.choices(["none", "examples", "typed"], [50, 43, 7])[0]
        examples = 0 if guide == "none" else self.between(self.random.choice([5, 20, 30]), 120)
        share = self._share(guide != "none", count)
        mixed = None
        if count > 1 and self.chance(0.3):
            mixed = True
        elif count == 1 and guide == "none" and self.chance(0.1):
            mixed, share = False, min(1.6 * share, 0.42)

        inliers, reference = [], []
        for members, weight in zip(classes, weights, strict=False):
            members, part = self.shuffled(members), weight / sum(weights)
            taken = min(sum(self.chance(part) for _ in range(examples)), len(members) // 3)
            if not (mixed and reference and self.chance(0.3)):
                reference += members[:taken]
            inliers += members[taken:][: max(round(part * size * (1 - share)), 2)]
        others = classes[count:]
        sources: frozenset[str] = frozenset()
        if pool in ENGLISH_POOLS and self.chance(0.12):
            other = self.random.choice([name for name in ENGLISH_POOLS if name != pool])
            others, sources = list(read_pool(self.data, other)[1].values()), frozenset([other])
        wanted = len(inliers) * share / (1 - share)
        most = max(len(inliers) * SECTION_SHARE, 6)
        if count > 1:
            most = min(most, SECTION_AMONG_TOPICS)
        is_section = guide == "none" and mixed is not False and wanted > most
        if is_section and len(others) < 3:
            wanted = most
        outliers = self._outliers(others, wanted, scattered=is_section)
        if reference and (sources or pool not in NARROW_POOLS) and self.chance(0.06):
            inliers, outliers = [], self._outliers(others, size)
        task = task_of("one-source", pool, inliers, outliers, mixed=mixed, other_sources=sources)
        if guide == "typed" and pool in ENGLISH_POOLS:
            return replace(task, dictionary=self._keywords(reference))
        return replace(task, reference=reference)

    def two_sources(self) -> Task:
        """A typed list, or examples from another pool, names a subject."""
        subject = self.random.choice([*SUBJECTS, "sport", "cooking", "politics", "hardware"])
        about, close = (text.split() for text in SUBJECTS[subject])
        name = self.random.choice(about)
        pool, others = name.partition(":")[0], [each for each in about if each != name]
        other = pool
        if pool in NARROW_POOLS or self.chance(0.3):
            other = self.random.choice([each for each in ENGLISH_POOLS if each != pool])
        strangers = [
            members
            for label, members in read_pool(self.data, other)[1].items()
            if not {other, f"{other}:{label}"} & {*about, *close}
        ]
        if not strangers:
            return self.two_sources()
        task = self._any_share("two-sources", pool, self._members(name), strangers)
        sources = {other}
        if others and self.chance(0.6):
            source = self.random.choice(others)
            sources.add(source.partition(":")[0])
            examples = self.shuffled(self._members(source))[: self.between(15, 250)]
            if self.chance(0.2):
                task = replace(task, dictionary=self._keywords(examples))
            else:
                task = replace(task, reference=examples)
        else:
            words = self.shuffled(kind_words()[subject])[: self.between(8, 70)]
            task = replace(task, dictionary=Dictionary(words))
        return replace(task, other_sources=frozenset(sources))

    def genre(self) -> Task:
        """Examples of a genre, and pages of that genre on other subjects."""
        if self.chance(0.5):
            ours, theirs = self.shuffled(list(read_pool(self.data, "resumes")[1].values()))
            one, other = self.random.sample(TRADES, 2)
            examples = [d for d in ours if one in d.text.lower() and other not in d.text.lower()]
            if self.chance(0.5):
                examples = [d for d in ours if other not in d.text.lower()]
            members, strangers = (
                [d for d in ds if other in d.text.lower()] for ds in (ours, theirs)
            )
            task = self._any_share("genre", "resumes", members, [strangers])
            documents = [self._diluted(document) for document in task.documents]
            return replace(task, documents=documents, reference=self.shuffled(examples)[:200])
        source = self.random.choice(["reddit", "newsgroups"])
        pool = self.random.choice([each for each in GENRES["forum"] if each != source])
        other = self.random.choice(OTHER_GENRES)
        members = self.random.choice(list(read_pool(self.data, pool)[1].values()))
        task = self._any_share(
            "forum", pool, members, list(read_pool(self.data, other)[1].values())
        )
        examples = self.shuffled(self._members(source))[: self.between(30, 250)]
        return replace(task, reference=examples, other_sources=frozenset([source, other]))

    def site(self) -> Task:
        """Part of a real site, with all its sections, and with strays or a flood of spam."""
        name = self.random.choice(SITES * 2 + MANUALS)
        pages = (
            list(read_site(self.data, name).values())
            if name in SITES
            else read_folder(self.docs / name)
        )
        pages = self.shuffled(pages)
        examples = pages[: self.between(10, 60)] if self.chance(0.15) else []
        pages = pages[len(examples) :][: self.between(25, 500)]
        if name == "company-de":
            return task_of("site", name, pages, [], reference=examples)
        if self.chance(0.6):
            return self._on_site(name, pages, examples)
        legal = self.shuffled(self._members("legal_pages"))[: self.random.randint(1, 2)]
        task = self._on_site(name, pages + legal, examples)
        return replace(task, other_sources=task.other_sources | {"legal_pages"})

    def _on_site(self, name: str, pages: list[Document], examples: list[Document]) -> Task:
        if self.chance(0.3):
            return task_of("site", name, pages, [], reference=examples)
        if self.chance(0.1):
            subject = self.random.choice(["sport", "cooking", "resume", "job-advert", "finance"])
            source = self.random.choice(SUBJECTS[subject][0].split())
            task = task_of("site", name, [], pages, other_sources=frozenset([source.split(":")[0]]))
            if self.chance(0.4):
                return replace(task, dictionary=Dictionary(kind_words()[subject]))
            return replace(task, reference=self.shuffled(self._members(source))[:150])
        if self.chance(0.45):
            trades = self.random.sample(kind_words("spam"), self.random.randint(1, 3))
            count = max(1, round(len(pages) * self.between(5, 900) / 1000))
            spam = [self._spam(self.random.choice(trades), number) for number in range(count)]
            return task_of("site", name, pages, spam, reference=examples)
        pool = self.random.choice(["bbc", "complaints", "dbpedia", "recipes", "reddit"])
        classes = read_pool(self.data, pool)[1]
        strays = [classes[label] for label in classes if label not in ("tech", "learnprogramming")]
        outliers = self._outliers(strays, len(pages) * self.between(4, 80) / 1000)
        return task_of(
            "site", name, pages, outliers, reference=examples, other_sources=frozenset([pool])
        )

    def salad(self) -> Task:
        """Texts drawn word by word from short lists: far more uniform than any real collection."""
        lists = self.random.sample(kind_words("topic"), 5)
        common, length = list(word_frequencies("en", 4e-4)), self.between(15, 250)
        everyday, small = self.random.sample(common[60:], 40), common[:20]

        def texts(words: list[str], count: int, mark: str) -> list[Document]:
            def text() -> str:
                parts = self.random.choices([words, everyday, small], [35, 25, 40], k=length)
                return " ".join(map(self.random.choice, parts))

            return [Document(f"{mark}{words[0]}{number}", text()) for number in range(count)]

        count, size = self.random.choice([1, 1, 1, 2, 3]), self.between(5, 150)
        guided = self.chance(0.5)
        share = self._share(guided, count)
        inliers = [text for words in lists[:count] for text in texts(words, size, "")]
        others = [texts(words, 80, "") for words in lists[count:]]
        share = share if guided else min(share, max(SECTION_SHARE, 4 / (len(inliers) + 12)))
        outliers = self._outliers(others, len(inliers) * share / (1 - share))
        task = task_of(
            "salad", "", inliers, outliers, mixed=True if count > 1 and self.chance(0.3) else None
        )
        if guided and self.chance(0.4):
            return replace(
                task, dictionary=Dictionary([w for ws in lists[:count] for w in ws[:15]])
            )
        examples = [text for words in lists[:count] for text in texts(words, 25, "example")]
        return replace(task, reference=examples if guided else [])

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def between(self, least: float, most: float) -> int:
        """Draw a count, evenly on a logarithmic scale."""
        return round(math.exp(self.random.uniform(math.log(least), math.log(most))))

    def shuffled(self, items: Sequence) -> list:
        return self.random.sample(list(items), len(items))

    def _share(self, guided: bool, topics: int) -> float:
        if self.chance(0.22):
            return 0.0
        if self.chance(0.12):
            return self.between(5, 30) / 1000
        if guided and self.chance(0.33):
            return self.random.uniform(0.2, 0.88)
        most = 300 if topics == 1 else 150
        return max(self.between(15, most), self.between(15, most)) / 1000

    def _any_share(self, suite: str, pool: str, members: list, strangers: list[list]) -> Task:
        size = self.between(12, 160)
        share = self.random.choices(
            [0, 1, self.random.uniform(0.15, 0.9), self.random.uniform(0.02, 0.15)],
            [22, 18, 38, 22],
        )[0]
        inliers = self.shuffled(members)[: math.ceil(size * (1 - share))]
        count = size if share == 1 else len(inliers) * share / (1 - share)
        return task_of(suite, pool, inliers, self._outliers(strangers, count))

    def _outliers(
        self, classes: list[list[Document]], count: float, scattered: bool = False
    ) -> list[Document]:
        """Draw them from one class, or from all."""
        chosen = classes if scattered or self.chance(0.5) else [self.random.choice(classes)]
        return self.shuffled([d for members in chosen for d in members])[
            : min(math.ceil(count), 250)
        ]

    def _members(self, name: str) -> list[Document]:
        pool, _, label = name.partition(":")
        by_id, classes = read_pool(self.data, pool)
        return classes[label] if label else list(by_id.values())

    def _keywords(self, examples: list[Document]) -> Dictionary:
        """Imitate a typed list: some of the words that the examples use far more than others do."""
        users = Counter(word for d in examples for word in sorted(set(split_words(d.text))))
        general = word_frequencies("en")

        def keyness(word: str) -> float:
            share = users[word] / len(examples)
            return share * math.log(share / (300 * general[word] + 0.005))

        size = self.between(10, 150)
        best = sorted((w for w in users if w in general and len(w) > 3), key=keyness)[-2 * size :]
        return Dictionary(self.shuffled(best)[:size])

    def _shortened(self, task: Task) -> Task:
        """Cut all texts short, or a random part of them, so that length alone tells nothing."""
        share, most = self.random.choice([1, 0.5, 0.15]), self.between(20, 90)

        def cut(document: Document) -> Document:
            if not self.chance(share):
                return document
            return Document(document.id, " ".join(document.text.split()[:most]))

        documents, reference = (list(map(cut, part)) for part in (task.documents, task.reference))
        return replace(task, documents=documents, reference=reference)

    def _diluted(self, document: Document) -> Document:
        """Mix in other prose: a genre shows less plainly in a source that its weights never saw."""
        words, filler = document.text.split(), self.random.choice(articles(self.data)).split()
        kept = round(len(words) * self.random.uniform(0.4, 1))
        return Document(document.id, " ".join(words[-kept:] + filler[: len(words) - kept]))

    def _spam(self, trade: list[str], number: int) -> Document:
        """Put a trade's words into ordinary prose."""
        words, rate = (
            self.random.choice(articles(self.data)).split(),
            self.random.uniform(0.08, 0.35),
        )
        start, length = self.random.randrange(len(words) // 2), self.between(80, 600)
        text = (
            self.random.choice(trade) if self.chance(rate) else w for w in words[start:][:length]
        )
        return Document(f"spam/{number}", " ".join(text))


TRADES = ("patient", "software", "sales", "accounting", "engineer", "marketing", "construction")


def task_of(suite: str, pool: str, inliers: list, outliers: list, **more) -> Task:
    return Task(suite, pool, inliers + outliers, frozenset(d.id for d in outliers), **more)


@cache
def without_urls(folder: Path) -> list[Document]:
    return [Document(page.id, page.text) for page in read_folder(folder) if page.text]


@cache
def articles(data: Path) -> list[str]:
    rows = read_jsonl(data / "pages.jsonl.gz")
    return [r["main_text"] for r in rows if r["kind"] == "article" and len(r["main_text"]) > 2000]


@cache
def kind_words(role: str | None = None) -> dict[str, list[str]] | list[list[str]]:
    tables = tomllib.loads(Path(kinds.__file__).with_name("kinds.toml").read_text())
    if role:
        return [table["words"].split() for table in tables.values() if table["role"] == role]
    return {key: table["words"].split() for key, table in tables.items()}


def in_house_style(document: Document) -> Document:
    """Respell one long word in ten, always the same ones, and add a menu and a footer."""

    def respelled(word: re.Match) -> str:
        return word[0] + "q" * (zlib.crc32(word[0][:5].lower().encode()) % 10 == 0)

    text = re.sub(r"[A-Za-z]{4,}", respelled, document.text)
    footer = "Sign up for our weekly letter and follow the editors for more stories like this one"
    return Document(document.id, f"Home Archive Contact\n{text}\n{footer}")
