"""An evaluation as one HTML page: the measures, their curves, and each method's mistakes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from outliers.evaluation.measures import Curve
from outliers.evaluation.search_measures import RECALL_LEVELS, ListMeasures
from outliers.files import PathLike
from outliers.jobs.evaluation import Evaluation
from outliers.jobs.experiments import Experiments, Trial
from outliers.jobs.search_evaluation import SearchEvaluation
from outliers.ranking.findings import Finding, Ranking
from outliers.reports.axes import Axis
from outliers.reports.charts import ChartLine, Dots, Point, chart
from outliers.reports.evaluation import SERIES_KEY, SERIES_TITLES, series_table
from outliers.reports.page_links import left_its_site
from outliers.reports.pages import web_link, write_page
from outliers.reports.scorecards import Scorecard
from outliers.reports.terminal import plain

# Each method has its own dashes too, for print and for eyes that confuse the colours.
_LINE_STYLES = {
    "adaptive": ("accent", "none"),
    "paper": ("broken", "7 3"),
    "ngram": ("warning", "9 3 2 3"),
    "semantic": ("ok", "3 2"),
    "perfect": ("line", "none"),
}
_BASELINE_STYLE = ("muted", "2 4")
_MAX_POINTS = 500
_MIN_DEPTH = 20
_RECALL, _PRECISION = Axis.of_numbers("recall", 0, 1), Axis.of_numbers("precision", 0, 1)


class Figure(NamedTuple):
    title: str
    chart: Markup
    caption: str


class Mistake(NamedTuple):
    id: str
    title: str
    link: str | None
    why: str


def write_evaluation_page(
    card: Scorecard,
    evaluation: Evaluation | SearchEvaluation,
    experiments: Experiments | None,
    path: PathLike,
) -> None:
    if isinstance(evaluation, SearchEvaluation):
        figures, mistakes = _search_figures(evaluation), {}
    else:
        figures, labels = _ranking_figures(evaluation), evaluation.truth.is_outlier
        mistakes = {name: _mistakes(r.ranking, labels) for name, r in evaluation.results.items()}
    series = [
        (SERIES_TITLES[name], _series_chart(trials), series_table(trials))
        for name, trials in (experiments.series.items() if experiments else ())
        if trials
    ]
    write_page(
        path,
        "evaluation.html",
        card=card,
        caveats=[*card.caveats, *(experiments.remarks if experiments else ())],
        figures=figures,
        mistakes=mistakes,
        series=series,
        series_key=SERIES_KEY,
        text=plain,
    )


def _mistakes(ranking: Ranking, is_outlier: Mapping[str, bool]) -> dict[str, list[Mistake]]:
    """An outlier that was skipped is missed too, as it is in the measures."""
    wrong = [each for each in ranking if is_outlier.get(each.id, each.outlier) != each.outlier]
    skipped = [
        Mistake(skip.id, "", None, f"Skipped as {skip.kind}: {skip.reason}")
        for skip in ranking.skipped
        if is_outlier.get(skip.id)
    ]
    return {
        "false alarm": [_mistake(each) for each in wrong if each.outlier],
        "missed outlier": skipped + [_mistake(each) for each in wrong if not each.outlier],
    }


def _mistake(finding: Finding) -> Mistake:
    # A page that is labelled an outlier may well be spam.
    is_safe = finding.outlier and not left_its_site(finding)
    link = web_link(finding.url or finding.id) if is_safe else None
    why = f"Rank {finding.rank:,}, score {finding.score:.2f}: {finding.reason}"
    return Mistake(finding.id, finding.title, link, why)


def _ranking_figures(evaluation: Evaluation) -> list[Figure]:
    curves = {name: result.curve for name, result in evaluation.results.items()}
    labels = evaluation.truth.is_outlier
    outliers = sum(labels.values())
    if not outliers:
        return []
    share = outliers / len(labels)
    lines = [_line(name, _steps(curve)) for name, curve in curves.items()]
    lines.append(_line("chance", [(0, share), (1, share)]))
    cuts = [
        Dots([(flags.recall, flags.precision)], [name], radius=6, colour=_LINE_STYLES[name][0])
        for name, result in evaluation.results.items()
        if (flags := result.confusion).recall is not None and flags.precision is not None
    ]
    places = np.arange(1, min(max(3 * outliers, _MIN_DEPTH), len(labels)) + 1)
    found = {"perfect": np.minimum(places, outliers)}
    found |= {name: curve.found[: len(places)] for name, curve in curves.items()}
    return [
        Figure(
            "Precision against recall",
            chart("Precision against recall, by method", _RECALL, _PRECISION, *lines, *cuts),
            "What each cut-off would give. A dot is what the method flagged; it leaves its curve "
            "where a page is flagged for its language alone.",
        ),
        Figure(
            "Outliers found against n",
            _found_chart("outliers found", found | {"chance": places * share}),
            "True outliers among the first n documents, as in the paper's Figure 2.",
        ),
    ]


def _search_figures(evaluation: SearchEvaluation) -> list[Figure]:
    lists = {name: result.lists for name, result in evaluation.results.items()}
    means = {name: np.mean([each.precisions for each in lists[name]], axis=0) for name in lists}
    lines = [_line(name, _points(RECALL_LEVELS, means[name])) for name in lists]
    return [
        Figure(
            "Precision against recall",
            chart("Precision against recall, by method", _RECALL, _PRECISION, *lines),
            "Interpolated precision at eleven levels of recall, averaged over the searches.",
        ),
        Figure(
            "Relevant results against n",
            _found_chart("relevant results", {name: _mean_found(lists[name]) for name in lists}),
            "Relevant results among the first n, averaged over the searches.",
        ),
    ]


def _mean_found(lists: Sequence[ListMeasures]) -> np.ndarray:
    longest = max(len(each.found) for each in lists)
    return np.mean([np.pad(e.found, (0, longest - len(e.found)), "edge") for e in lists], axis=0)


def _found_chart(title: str, found: Mapping[str, np.ndarray]) -> Markup:
    lines = [
        _line(name, _points(np.arange(len(counts) + 1), np.append(0, counts)))
        for name, counts in found.items()
    ]
    x = Axis.of_numbers("n", 0, max(map(len, found.values())), whole=True)
    y = Axis.of_numbers(title, 0, max(counts[-1] for counts in found.values()), whole=True)
    return chart(f"The {title} among the first n, by method", x, y, *lines)


def _series_chart(trials: Sequence[Trial]) -> Markup:
    rates = {
        name: [(trial.documents, trial.found[name] / trial.outliers) for trial in trials]
        for name in trials[0].found
    }
    dots = [Dots(points, radius=3, colour=_LINE_STYLES[name][0]) for name, points in rates.items()]
    rates["chance"] = [(trial.documents, trial.chance / trial.outliers) for trial in trials]
    x = Axis.of_numbers("documents", 0, trials[-1].documents, whole=True)
    lines = [_line(name, points) for name, points in rates.items()]
    description = "The rate of outliers found against the size of the trial, by method"
    return chart(description, x, Axis.of_numbers("rate", 0, 1), *lines, *dots)


def _steps(curve: Curve) -> list[Point]:
    """Draw the steps whose area is the average precision."""
    rises = np.diff(curve.recalls, prepend=0) > 0
    recalls = np.append(0, curve.recalls[rises]).repeat(2)[1:]
    return _points(recalls, np.append(curve.precisions[rises].repeat(2), curve.precisions[-1]))


def _points(across: np.ndarray, up: np.ndarray) -> list[Point]:
    kept = np.linspace(0, len(across) - 1, min(len(across), _MAX_POINTS)).round().astype(int)
    return list(zip(across[kept].tolist(), up[kept].tolist(), strict=True))


def _line(name: str, points: Sequence[Point]) -> ChartLine:
    colour, dashes = _LINE_STYLES.get(name, _BASELINE_STYLE)
    return ChartLine(points, dashes=dashes, name=name, colour=colour)
