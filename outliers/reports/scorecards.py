"""What an evaluation says, in one shape for rankings and for searches."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any

from outliers.jobs.evaluation import Evaluation
from outliers.jobs.search_evaluation import BASELINE, SearchEvaluation
from outliers.phrases import counted, listed, shortened

_OF_THE_FLAGS = {
    "tp": "true positives",
    "fp": "false positives",
    "tn": "true negatives",
    "fn": "false negatives",
    "precision": "precision",
    "recall": "recall",
    "specificity": "specificity",
    "accuracy": "accuracy",
    "error_rate": "error rate",
    "f1": "F1",
}
_OF_THE_ORDER = {
    "precision_at_n": "precision at n",
    "auroc": "AUROC",
    "average_precision": "average precision",
}
_OF_THE_LISTS = {
    "r_precision": "R-precision",
    "average_precision": "mean average precision",
    "ndcg_at_10": "nDCG at 10",
}
_OF_THE_CLOCK = {"seconds": "response time (s)"}
_OF_THE_BEST_CUT = {"best_threshold": "best --threshold", "best_f1": "F1 at that threshold"}
_MAX_NAMED = 3


@dataclass(frozen=True)
class Scorecard:
    headings: dict[str, str]
    methods: dict[str, dict[str, Any]]
    facts: dict[str, Any]
    """The other keys of the JSON."""
    summary: str
    caveats: list[str]

    @property
    def rows(self) -> list[list[str]]:
        """A row for each measure, with a cell for each method."""
        return [
            [heading, *(_figure(key, record[key]) for record in self.methods.values())]
            for key, heading in self.headings.items()
        ]


def ranking_scorecard(evaluation: Evaluation) -> Scorecard:
    methods = {
        name: {key: getattr(result.confusion, key) for key in _OF_THE_FLAGS}
        | {key: getattr(result.curve, key) for key in _OF_THE_ORDER}
        | {"seconds": round(result.seconds, 4)}
        | {"skipped": list(map(asdict, result.ranking.skipped))}
        for name, result in evaluation.results.items()
    }
    truth = evaluation.truth
    documents, outliers = len(truth.is_outlier), sum(truth.is_outlier.values())
    facts = {
        "documents": documents,
        "outliers": outliers,
        "unmatched_labels": truth.unmatched,
        "ambiguous_labels": truth.ambiguous,
        "unlabelled": truth.unlabelled,
    }
    summary = (
        f"Measured on {counted(documents, 'labelled document')}, "
        f"with n = {counted(outliers, 'outlier')}."
    )
    headings = _OF_THE_FLAGS | _OF_THE_ORDER | _OF_THE_CLOCK
    return Scorecard(headings, methods, facts, summary, list(_ranking_caveats(evaluation)))


def search_scorecard(evaluation: SearchEvaluation, remarks: Sequence[str]) -> Scorecard:
    methods = {
        name: {key: getattr(result.confusion, key) for key in _OF_THE_FLAGS}
        | {key: fmean(getattr(each, key) for each in result.lists) for key in _OF_THE_LISTS}
        | {"seconds": result.seconds and round(result.seconds, 4)}
        | dict(zip(_OF_THE_BEST_CUT, result.best or (None, None), strict=True))
        for name, result in evaluation.results.items()
    }
    grades = [grade for search in evaluation.searches for grade in search.grades]
    relevant, unjudged = sum(map(bool, grades)), grades.count(None)
    facts = {
        "topics": len(evaluation.searches),
        "results": len(grades),
        "relevant": relevant,
        "unjudged": unjudged,
        "unjudged_topics": evaluation.unjudged_topics,
        "unsearched_topics": evaluation.unsearched_topics,
    }
    searches = counted(len(evaluation.searches), "search", "searches")
    summary = (
        f"Measured on {searches} with {counted(len(grades), 'result')}, {relevant:,} relevant. "
        f'A positive is a result that is kept; "{BASELINE}" keeps all, in its own order.'
    )
    for name, result in evaluation.results.items():
        if best := result.best:
            summary += (
                f" For {name}, --threshold {best.threshold:g} would have been best, "
                f"with an F1 of {best.f1:.3f}."
            )
    caveats = [
        *remarks,
        *_named_caveat(
            evaluation.unjudged_topics, "topic", "had no judgements and went unmeasured"
        ),
        *_named_caveat(evaluation.unsearched_topics, "judged topic", "had no results"),
    ]
    if unjudged:
        caveats.append(f"{counted(unjudged, 'unjudged result')} counted as not relevant.")
    headings = _OF_THE_FLAGS | _OF_THE_LISTS | _OF_THE_CLOCK | _OF_THE_BEST_CUT
    return Scorecard(headings, methods, facts, summary, caveats)


def _figure(key: str, value: float | None) -> str:
    if value is None:
        return "-"
    if key == "best_threshold":  # Rounded, it might keep other results.
        return f"{value:g}"
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}"


def _ranking_caveats(evaluation: Evaluation) -> Iterator[str]:
    truth = evaluation.truth
    yield from _named_caveat(truth.unmatched, "label", "matched no document")
    yield from _named_caveat(
        truth.ambiguous, "label", "had no one document to match; give the full id"
    )
    yield from _named_caveat(truth.unlabelled, "document", "had no label and went unmeasured")
    if not any(truth.is_outlier.values()):
        yield "No document is labelled as an outlier, so only false alarms are measured."
    if all(truth.is_outlier.values()):
        yield "Every document is labelled as an outlier; a list of ids names the outliers alone."
    lines: dict[str, list[str]] = {}
    for name, result in evaluation.results.items():
        skipped = [f"{skip.id} ({skip.kind})" for skip in result.ranking.skipped]
        skips = _named_caveat(skipped, "skipped document", "counted as ranked last")
        for line in [*skips, *result.ranking.remarks]:
            lines.setdefault(line, []).append(name)
    for line, names in lines.items():
        yield line if len(names) == len(evaluation.results) else f"{listed(names)}: {line}"


def _named_caveat(names: Sequence[str], noun: str, fate: str) -> Iterator[str]:
    if names:
        some = listed([shortened(name, 100) for name in names], _MAX_NAMED)
        yield f"{counted(len(names), noun)} {fate}: {some}"
