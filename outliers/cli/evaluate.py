"""`outliers evaluate`."""

from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from outliers.cli.bundling import choice
from outliers.cli.filter import command as filter_command
from outliers.cli.filter_options import SearchChoices, search_options
from outliers.cli.output_options import OUTPUT_OPTIONS, REPORT_OPTION
from outliers.cli.rank_options import (
    BY_OPTION,
    DETAIL_OPTIONS,
    MODEL_OPTION,
    RankChoices,
    rank_options,
    shown_reading,
)
from outliers.cli.sections import SectionedCommand
from outliers.cli.source_options import Sources, source_options
from outliers.files import require_apart
from outliers.ranking.methods import METHODS
from outliers.ranking.options import DEFAULT_MODEL
from outliers.reports.evaluation import print_evaluation
from outliers.reports.terminal import with_progress
from outliers.runtime.spool import Spool
from outliers.sources.label_matching import match_labels
from outliers.sources.labels import labels_in_fields, read_labels
from outliers.sources.qrels import read_qrels

if TYPE_CHECKING:
    from outliers.jobs.evaluation import Contender, Evaluation
    from outliers.jobs.experiments import Experiments
    from outliers.jobs.search_evaluation import SearchEvaluation
    from outliers.reports.scorecards import Scorecard

    Measured = tuple[Scorecard, Evaluation | SearchEvaluation, Experiments | None]

_CUT_OPTIONS = [
    click.option(
        "--top",
        type=click.IntRange(0),
        metavar="N",
        help="Flag the strangest N. With --qrels, keep the best N.",
    ),
    click.option(
        "--threshold",
        type=float,
        metavar="X",
        help="Flag scores above X. With --qrels, keep a relevance of X or more (0 to 1).",
    ),
    click.option(
        "--sensitivity",
        type=float,
        metavar="S",
        help="Move the automatic cut-off: 2 flags or drops more, 0.5 fewer.  [default: 1]",
    ),
]


@dataclass(frozen=True)
class EvaluateOptions:
    source: tuple[str, ...]
    labels: str
    qrels: str
    methods: list[str]
    encoder: str | None
    experiments: bool
    choices: RankChoices
    searching: SearchChoices
    sources: Sources

    @property
    def inputs(self) -> list[str]:
        files = (self.labels, self.qrels, self.searching.queries, self.choices.dictionary)
        return [*self.source, *self.choices.like, *self.searching.documents, *filter(None, files)]

    def prepared_methods(self) -> "list[Contender]":
        from outliers.jobs.evaluation import prepare_methods

        encoding = [name for name in self.methods if METHODS[name].uses_encoder]
        if self.encoder and not encoding:
            raise click.UsageError("--model goes with --method semantic.")
        shared = self.choices.options
        options = [
            replace(shared, method=name, model=self.encoder if name in encoding else None)
            for name in self.methods
        ]
        return prepare_methods(
            options, self.choices.dictionary, self.choices.examples(self.sources)
        )


def _methods(ctx: click.Context, option: click.Parameter, given: tuple[str, ...]) -> list[str]:
    names = " ".join(given).replace(",", " ").split() or ["adaptive"]
    return list(dict.fromkeys(choice(list(METHODS)).convert(name, option, ctx) for name in names))


@click.command(cls=SectionedCommand)
@click.argument("source", nargs=-1, required=True)
@click.option(
    "--labels",
    default="",
    metavar="FILE",
    help="A table with id and outlier (1 or 0), or a list of the outliers' ids."
    " It may be SOURCE itself.",
)
@click.option(
    "--method",
    "methods",
    multiple=True,
    callback=_methods,
    metavar=f"[{'|'.join(METHODS)}]",
    help="Repeat it, or join names with commas, to compare.  [default: adaptive]",
)
@click.option(
    "--experiments", is_flag=True, help="Also run the paper's 30 trials, of 5 to 100 documents."
)
@rank_options(
    BY_OPTION, *_CUT_OPTIONS, *(option for option in DETAIL_OPTIONS if option is not MODEL_OPTION)
)
@click.option(
    "--model",
    "encoder",
    metavar="NAME|FOLDER",
    help=f"The semantic method's model.  [default: {DEFAULT_MODEL}]",
)
@OUTPUT_OPTIONS
@REPORT_OPTION
@click.option(
    "--qrels", default="", metavar="FILE", help="Measure `filter` against these judgements."
)
@search_options
@source_options()
def command(form: str, report: str | None, **given: Any) -> None:
    """Measure precision and recall against labels, with methods side by side.

    With --labels it measures `rank`, and a positive is a document that is flagged. With --qrels it
    measures `filter`, and a positive is a result that is kept; it also names the --threshold that
    would have been best. SOURCE and the options are those of the command that is measured.

    \b
    Examples:
      outliers evaluate pages/ --labels labels.csv --dict resumes --method adaptive,paper
      outliers evaluate run.txt --qrels qrels.txt --queries topics.tsv --documents corpus.jsonl
    """
    task = EvaluateOptions(**given)
    if report is not None:
        require_apart(report, task.inputs)
    card, evaluation, experiments = _of_searches(task) if task.qrels else _of_rankings(task)
    if report is not None:
        from outliers.reports.evaluation_page import write_evaluation_page

        write_evaluation_page(card, evaluation, experiments, report)
    print_evaluation(card, experiments, form)


def _of_rankings(task: EvaluateOptions) -> "Measured":
    from outliers.jobs.evaluation import evaluate
    from outliers.jobs.experiments import run_experiments
    from outliers.reports.scorecards import ranking_scorecard

    if not task.labels:
        raise click.UsageError("Give --labels FILE, or --qrels FILE for search results.")
    if any(astuple(task.searching)):
        raise click.UsageError("--query, --queries, --documents and --fetch go with --qrels.")
    is_source = any(Path(name) == Path(task.labels) for name in task.source)
    id_column = task.sources.settings.columns.id
    labels = None if is_source else read_labels(task.labels, id_column)
    opened = task.sources.open(task.source)
    methods = task.prepared_methods()
    documents = Spool(shown_reading(opened))
    labels = labels or labels_in_fields(documents, task.labels) or read_labels(task.labels)
    evaluation = evaluate(documents, match_labels(labels, documents.ids), methods)
    experiments = None
    if task.experiments:
        experiments = run_experiments(
            documents, evaluation, methods, lambda plans: with_progress(plans, "Trials", len(plans))
        )
    return ranking_scorecard(evaluation), evaluation, experiments


def _of_searches(task: EvaluateOptions) -> "Measured":
    from outliers.jobs.search_evaluation import evaluate_searches
    from outliers.reports.scorecards import search_scorecard

    _refuse_options_that_filter_lacks()
    if len(task.source) > 1:
        raise click.UsageError("--qrels takes one file of results; name texts with --documents.")
    qrels, methods = read_qrels(task.qrels), task.prepared_methods()
    results = task.searching.open(task.source[0], task.sources)
    evaluation = evaluate_searches(results.searches, qrels, methods)
    remarks = [*methods[0].domain.remarks, *results.remarks]
    return search_scorecard(evaluation, remarks), evaluation, None


def _refuse_options_that_filter_lacks() -> None:
    context = click.get_current_context()
    allowed = {"--qrels", "--report", *(option.opts[0] for option in filter_command.params)}
    for option in context.command.params:
        given = context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if given and isinstance(option, click.Option) and option.opts[0] not in allowed:
            raise click.UsageError(f"--qrels measures `filter`, which takes no {option.opts[0]}.")
