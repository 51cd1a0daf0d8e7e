"""The options that `rank`, `evaluate` and `filter` share, bundled into one argument."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

import click

from outliers.cli.bundling import Given, Option, bundle, choice
from outliers.cli.source_options import Sources
from outliers.cores import usable_cores
from outliers.ranking.methods import METHODS
from outliers.ranking.options import DEFAULT_MODEL, EXTRACTS, STEMMERS, RankOptions
from outliers.reports.terminal import with_progress

if TYPE_CHECKING:
    from outliers.ranking.scorers import Domain
    from outliers.sources.loading import Documents
    from outliers.text.document import Document


@dataclass(frozen=True)
class RankChoices:
    dictionary: str | None
    like: tuple[str, ...]
    options: RankOptions

    def domain(self, sources: Sources) -> "Domain":
        from outliers.jobs.ranking import load_domain

        return load_domain(self.dictionary, self.examples(sources), self.options)

    def examples(self, sources: Sources) -> "Iterator[Document] | None":
        if not self.like:
            return None
        return shown_reading(sources.without_crawl().open(self.like), "Examples")


def shown_reading(documents: "Documents", label: str = "Reading") -> "Iterator[Document]":
    return with_progress(documents, label, documents.size_hint)


DOMAIN_OPTIONS = [
    click.option(
        "--dict",
        "dictionary",
        metavar="FILE|NAME",
        help="A domain dictionary or word list; see `outliers dict list`.",
    ),
    click.option(
        "--like",
        multiple=True,
        metavar="SOURCE",
        help="Examples of what belongs, in place of a dictionary. May be repeated.",
    ),
]
METHOD_OPTION = click.option(
    "--method",
    type=choice(list(METHODS)),
    default="adaptive",
    show_default=True,
    help="semantic adds a model, which it downloads once; paper and ngram reproduce the paper.",
)
MODEL_OPTION = click.option(
    "--model",
    metavar="NAME|FOLDER",
    help=f"The semantic method's model.  [default: {DEFAULT_MODEL}]",
)
BY_OPTION = click.option(
    "--by",
    metavar="COLUMN",
    help="Judge each row against its own group; section is a URL's first folder.",
)
CORPUS_OPTIONS = [
    BY_OPTION,
    click.option(
        "--embedding-column",
        metavar="NAME",
        help="The table's column of your own embeddings, in place of semantic's model.",
    ),
]
CUT_OPTIONS = [
    click.option("--top", type=click.IntRange(0), metavar="N", help="Flag the first N."),
    click.option("--threshold", type=float, metavar="X", help="Flag scores above X."),
    click.option(
        "--sensitivity",
        type=float,
        metavar="S",
        help="Move the automatic cut-off: 2 flags more, 0.5 fewer.  [default: 1]",
    ),
]
LANGUAGE_OPTION = click.option(
    "--language", metavar="CODE", help="The collection's language.  [default: detected]"
)
EXTRACT_OPTION = click.option(
    "--extract",
    type=choice(EXTRACTS),
    help="Read a page's main text or all of it.  [default: main; all for paper]",
)
JOBS_OPTION = click.option(
    "--jobs",
    type=click.IntRange(1, 61),
    default=lambda: min(usable_cores(), 8),
    metavar="N",
    help="Processes that parse pages.  [default: the cores, up to 8]",
)
DETAIL_OPTIONS = [
    click.option(
        "--mixed/--no-mixed",
        default=None,
        help="Whether several topics belong here.  [default: detected]",
    ),
    click.option(
        "--confidence",
        type=click.Choice([90, 95, 99]),
        default=95,
        show_default=True,
        help="The level of the Z-test.",
    ),
    LANGUAGE_OPTION,
    EXTRACT_OPTION,
    click.option(
        "--stemmer",
        type=choice(STEMMERS),
        help="Whose Porter stemmer runs.  [default: pystemmer; nltk for paper]",
    ),
    MODEL_OPTION,
    JOBS_OPTION,
]


def rank_options(*options: Option) -> Option:
    """Add these options, and hand the command `choices: RankChoices`."""
    return bundle("choices", [*DOMAIN_OPTIONS, *options], _take_choices)


def _take_choices(given: Given) -> RankChoices:
    names = [field.name for field in fields(RankOptions) if field.name in given]
    chosen = RankOptions(**{name: given.pop(name) for name in names})
    return RankChoices(given.pop("dictionary"), given.pop("like"), chosen)
