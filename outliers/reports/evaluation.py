"""An evaluation as a table, or as data."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from outliers.reports.data import print_data
from outliers.reports.terminal import Column, print_table, remark

if TYPE_CHECKING:
    from outliers.jobs.experiments import Experiments, Trial
    from outliers.reports.scorecards import Scorecard

SERIES_TITLES = {
    "fewer": "Fewer outliers than relevant documents (the paper's Table 3)",
    "equal": "As many outliers as relevant documents (Table 4)",
    "more": "More outliers than relevant documents (Table 5)",
}
SERIES_KEY = (
    "Each cell is the outliers found among the first n, and their rate. "
    '"chance" is a random order; "published" is what the paper found on its own data.'
)
_TRIAL_COLUMNS = (
    *("series", "method", "documents", "relevant", "outliers"),
    *("found", "rate", "false_rate", "chance_rate"),
)


def print_evaluation(card: "Scorecard", experiments: "Experiments | None", form: str) -> None:
    whole = {"methods": card.methods} | card.facts
    if form != "table" and experiments:
        trials = _trial_records(experiments)
        print_data(form, whole | {"experiments": trials}, trials, _TRIAL_COLUMNS)
    elif form != "table":
        rows = ({"method": name, **record} for name, record in card.methods.items())
        print_data(form, whole, rows, ["method", *card.headings])
    else:
        print_table(
            [Column("measure"), *(Column(name, "right") for name in card.methods)], card.rows
        )
        print(f"\n{card.summary}")
        if experiments:
            _print_series(experiments)
    for line in [*card.caveats, *(experiments.remarks if experiments else ())]:
        remark(line)


def series_table(trials: Sequence["Trial"]) -> list[list[str]]:
    """Return the headings, a row for each trial, and their total."""
    numbers = [
        (each.documents, each.relevant, each.outliers, *each.found.values(), each.published)
        for each in trials
    ]
    chances = [each.chance for each in trials]
    numbers.append(tuple(map(sum, zip(*numbers, strict=True))))
    chances.append(sum(chances))
    table = [["documents", "relevant", "outliers", *trials[0].found, "published", "chance"]]
    for (documents, relevant, outliers, *found), chance in zip(numbers, chances, strict=True):
        cells = [f"{count} ({count / outliers:.2f})" for count in found]
        cells.append(f"{chance:.1f} ({chance / outliers:.2f})")
        table.append([str(documents), str(relevant), str(outliers), *cells])
    table[-1][0] = "all"
    return table


def _print_series(experiments: "Experiments") -> None:
    for name, trials in experiments.series.items():
        if trials:
            headings, *rows = series_table(trials)
            print(f"\n{SERIES_TITLES[name]}")
            print_table([Column(heading, "right") for heading in headings], rows)
    if any(experiments.series.values()):
        print(f"\n{SERIES_KEY}")


def _trial_records(experiments: "Experiments") -> list[dict[str, Any]]:
    return [
        {
            "series": name,
            "method": method,
            "documents": trial.documents,
            "relevant": trial.relevant,
            "outliers": trial.outliers,
            "found": found,
            "rate": found / trial.outliers,
            "false_rate": (trial.outliers - found) / trial.outliers,
            "chance_rate": trial.outliers / trial.documents,
        }
        for name, trials in experiments.series.items()
        for trial in trials
        for method, found in trial.found.items()
    ]
