"""From the comparison with the groups to scores and suggestions."""

from dataclasses import replace

import numpy as np
from scipy import special

from outliers.ranking.counting import Judged, counted_scores
from outliers.ranking.groups.analysis import analyse
from outliers.ranking.groups.labels import Groups
from outliers.ranking.groups.reasons import Reasons
from outliers.ranking.groups.strays import stray_log_odds
from outliers.ranking.junk import Junk, find_junk, usual_in_group
from outliers.ranking.methods.sampled import SAMPLE_SIZE
from outliers.ranking.scorers import Clues
from outliers.ranking.scores import Scores, Suggestion, Task, moved_cut

CUT = -1.1

_MIN_CHANCE = 1e-7
_DAMPING = 0.5
_FOREIGN_MARGIN = 6


def score_by_group(task: Task, groups: Groups, by_dictionary: Scores | None = None) -> Scores:
    """With a dictionary's scores, a row must match the dictionary as well as its group."""
    collection, numbers = task.collection, groups.numbers[: len(task.collection.pages)]
    analysis, junk = analyse(task, groups), _junk(task, groups)
    chances = analysis.comparison.wrong[analysis.places].astype(float)
    wrong = special.logit(chances.clip(_MIN_CHANCE, 1 - _MIN_CHANCE))
    stray = stray_log_odds(analysis.stray_features)[analysis.places]
    is_foreign = np.isin(collection.originals, task.foreign)
    unmatched = np.full(len(numbers), -np.inf)
    if by_dictionary:
        unmatched[~is_foreign] = by_dictionary.values[~is_foreign]
    is_foreign &= ~usual_in_group(is_foreign, numbers)
    # Real groups have their odd members, so a stray is flagged only from even odds.
    values = np.max([wrong, CUT + _damped(stray), unmatched], axis=0)

    # A stray is out of place in its own group too, so its label may seem wrong as well.
    is_misfiled = (
        (wrong > unmatched) & (stray < 0) & ((wrong > stray) | (wrong > CUT)) & ~is_foreign
    )
    is_misfiled &= (chances > 0) & (unmatched <= CUT)
    is_misfiled[[row for row in junk.reasons if row < len(numbers)]] = False
    reasons = Reasons(
        task, groups, analysis, is_misfiled, values > moved_cut(CUT, task.options.sensitivity)
    )

    def explain(rows: np.ndarray) -> list[Clues]:
        clues = reasons.clues(rows)
        places = np.flatnonzero(unmatched[rows] > np.minimum(np.maximum(stray, wrong)[rows], CUT))
        if by_dictionary and len(places):
            for place, found in zip(places, by_dictionary.explain(rows[places]), strict=True):
                clues[place] = found
        return clues

    judged = Judged(values, CUT, CUT + float(_damped(_FOREIGN_MARGIN)), is_foreign, numbers)
    junk = replace(junk, margins={row: float(_damped(one)) for row, one in junk.margins.items()})
    scores = counted_scores(task, judged, junk, float(np.median(analysis.views.lengths)), explain)
    is_placed = (numbers == 0) & (scores.values[: len(numbers)] <= scores.cut)
    is_placed &= analysis.comparison.rival_chances[analysis.places] >= 0.5
    suggestions = {
        row: Suggestion(reasons.rival(row).value, bool(is_placed[row]))
        for row in np.flatnonzero(is_misfiled | is_placed).tolist()
    }
    return replace(
        scores,
        suggestions=suggestions,
        fitting=lambda row: reasons.fitting(row, row in suggestions),
        remarks=(reasons.remark(), *scores.remarks),
    )


def _damped(margins: np.ndarray | float) -> np.ndarray:
    """Keep strays and junk above the cut-off, but behind the rows whose label is surely wrong."""
    return np.minimum(margins, _DAMPING * np.log1p(np.maximum(margins, 0)))


def _junk(task: Task, groups: Groups) -> Junk:
    collection = task.collection
    if not task.options.finds_junk:
        return Junk()
    sample = collection.sample(np.setdiff1d(collection.distinct, task.foreign), SAMPLE_SIZE)
    tokens = collection.excerpt(sample).tokens
    return find_junk(collection, sample, tokens, task.foreign, groups.numbers)
