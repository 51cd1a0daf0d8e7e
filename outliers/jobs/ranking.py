"""The main job: documents in, ranking out."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from outliers.errors import OutliersError
from outliers.files import PathLike
from outliers.jobs.dictionary import Dictionary, contents_of
from outliers.jobs.given import Given
from outliers.phrases import counted
from outliers.ranking.collection import Batches, Collection
from outliers.ranking.findings import Ranking
from outliers.ranking.groups.labels import MIN_GROUP_SIZE, Groups
from outliers.ranking.languages import foreign_pages
from outliers.ranking.options import DEFAULT_MODEL, RankOptions
from outliers.ranking.requirements import (
    choose_analyzer,
    requested_language,
    require_enough,
    why_skipped,
)
from outliers.ranking.scorers import Domain
from outliers.ranking.scores import Choices, Scores, Task
from outliers.ranking.verdicts import rank_scores
from outliers.runtime.local_batches import as_documents, read_locally
from outliers.sources.group_labels import labels_of
from outliers.sources.tables.rows import find_column
from outliers.text.batches import Reading, joined_embeddings
from outliers.text.content import Extract
from outliers.text.document import Document
from outliers.text.words.analyzer import Analyzer, Engine

Inputs = Iterable[Document | str]


@dataclass(frozen=True)
class Outcome:
    """A ranking, with the workings that reports and `Detector` draw on."""

    ranking: Ranking
    collection: Collection
    analyzer: Analyzer
    scores: Scores


def rank(
    documents: Inputs | Any,
    *,
    text_column: str | None = None,
    by: str | Iterable[Any] | None = None,
    embeddings: Any = None,
    dictionary: Dictionary | PathLike | None = None,
    like: Inputs | Any | None = None,
    method: str = "adaptive",
    mixed: bool | None = None,
    top: int | None = None,
    threshold: float | None = None,
    sensitivity: float | None = None,
    confidence: int = 95,
    language: str | None = None,
    extract: Extract | None = None,
    stemmer: Engine | None = None,
    model: str | None = None,
    jobs: int = 1,
) -> Ranking:
    """Rank documents, strangest first. A plain string's id is its position, from "0".

    What belongs is told by a `dictionary` (or its path or bundled name), by example documents in
    `like`, or by the collection itself. The cut-off is automatic unless `top` or `threshold`
    sets it. `method="semantic"` downloads its model on first use. `jobs` is the number of processes
    that parse documents.

    `documents` may also be a pandas or Polars frame or series, or a Hugging Face dataset, whose
    ids are positions too. `by` judges each document against its own group: it names a column or
    a field, or gives a label for each. `embeddings` stand in for the model of `semantic`: an array
    with a row for each document, or the name of a column.
    """
    given = Given(documents, text_column, by, embeddings)
    options = RankOptions(
        method=method,
        mixed=mixed,
        top=top,
        threshold=threshold,
        sensitivity=sensitivity,
        confidence=confidence,
        language=language,
        extract=extract,
        stemmer=stemmer,
        model=model,
        jobs=jobs,
        by=given.by,
        embedding_column=given.embedding_column,
    )
    domain = load_domain(dictionary, given.examples(like), options)
    return given.attach_to(rank_documents(given.documents, domain, options).ranking)


def load_domain(
    dictionary: Dictionary | PathLike | None, like: Inputs | None, options: RankOptions
) -> Domain:
    """Gather what is known in advance. It fails before any page of the collection is fetched."""
    if dictionary is not None and like is not None:
        raise OutliersError("a dictionary and examples both say what belongs; give one of them")
    encode = None
    if options.needs_model:
        from outliers.runtime.encoder import load_encoder

        encode = load_encoder(options.model or DEFAULT_MODEL)
    if like is None:
        if dictionary is not None and not isinstance(dictionary, Dictionary):
            dictionary = Dictionary.load(dictionary)
        contents = None if dictionary is None else contents_of(dictionary)
        requested_language(options.language, contents)
        return Domain(contents, encode)

    from outliers.jobs.dictionary_building import build_dictionary
    from outliers.ranking.methods.sampled import SAMPLE_SIZE

    reading = replace(options.reading, title_repeats=0)
    if options.embedding_column is not None:
        like, reading = _with_any_embeddings(like, reading)
    built = build_dictionary(like, language=options.language, reading=reading, jobs=options.jobs)
    examples, embeddings = built.examples, None
    if encode or reading.embedding_column is not None:
        embeddings = examples.excerpt(examples.sample(built.rows, SAMPLE_SIZE)).embedded(encode)
    remarks: tuple[str, ...] = ()
    if examples.skipped:
        unread = counted(len(examples.skipped), "example")
        remarks = (f"{unread} could not be read{why_skipped(examples.skipped)}",)
    return Domain(built.contents, encode, embeddings, remarks)


def _with_any_embeddings(examples: Inputs, reading: Reading) -> tuple[Inputs, Reading]:
    """Examples without the collection's column of embeddings still give their words."""
    documents = as_documents(examples)
    head = list(islice(documents, 1))
    if not (head and find_column(head[0].fields, reading.embedding_column or "")):
        reading = replace(reading, embedding_column=None)
    return chain(head, documents), reading


def rank_documents(documents: Inputs, domain: Domain, options: RankOptions) -> Outcome:
    batches = read_locally(documents, options.reading, options.jobs, options.algorithm.prepare)
    return rank_batches(batches, domain, options)


def rank_batches(batches: Batches, domain: Domain, options: RankOptions) -> Outcome:
    task = task_of(batches, domain, options)
    if domain.example_embeddings is not None and not domain.encode:
        own = task.collection.excerpt(task.collection.distinct[:1]).embeddings
        joined_embeddings([domain.example_embeddings, own])  # It refuses two sizes.
    scores = options.algorithm.score(task) if options.by is None else _by_group(task, options)
    ranking = rank_scores(task.collection, scores, task.analyzer.language, options)
    ranking = replace(ranking, remarks=domain.remarks + ranking.remarks)
    return Outcome(ranking, task.collection, task.analyzer, scores)


def _by_group(task: Task, options: RankOptions) -> Scores:
    from outliers.ranking.groups.scoring import score_by_group

    groups = groups_of(task.collection, options.by or "")
    if len(groups.compared) < 2:
        scores = options.algorithm.score(task)
        remark = (
            f"Fewer than two groups have {MIN_GROUP_SIZE} texts or more, "
            "so the documents were ranked as one."
        )
        return replace(scores, remarks=(remark, *scores.remarks))
    if task.domain.dictionary is None:
        return score_by_group(task, groups)
    choices = task.options._replace(finds_junk=False, mixed=options.mixed is not False)
    return score_by_group(task, groups, options.algorithm.score(task._replace(options=choices)))


def groups_of(collection: Collection, by: str) -> Groups:
    return Groups.of(collection, labels_of([*collection.pages, *collection.number_dumps], by))


def task_of(batches: Batches, domain: Domain, options: RankOptions) -> Task:
    collection = Collection(batches, verbatim=options.algorithm.verbatim)
    require_enough(collection)
    analyzer = choose_analyzer(collection, options.language, domain.dictionary, options.engine)
    if domain.dictionary:
        domain = replace(domain, dictionary=domain.dictionary.stemmed(analyzer))
    foreign = foreign_pages(collection, analyzer.language)
    if len(foreign) == len(collection.distinct):
        foreign = foreign[:0]
    finds_junk = options.finds_junk and options.algorithm.cleans
    choices = Choices(options.mixed, options.confidence, options.sensitivity, finds_junk)
    return Task(collection, foreign, analyzer, domain, choices)
