"""The words for a verdict by group."""

from collections.abc import Iterator

import numpy as np

from outliers.phrases import counted, shortened
from outliers.ranking.groups.analysis import Analysis
from outliers.ranking.groups.comparison import NO_GROUP
from outliers.ranking.groups.labels import Groups, Label
from outliers.ranking.methods.adaptive.reasons import reads_as_word
from outliers.ranking.scorers import WORDS_HAD, Clues
from outliers.ranking.scores import Task
from outliers.text.words.terms import count_terms, row_entries

_MAX_NAME_LENGTH = 60
_EXPLAINED_A_STEP = 5000
_RARE_WEIGHT = 0.003


class Reasons:
    def __init__(
        self,
        task: Task,
        groups: Groups,
        analysis: Analysis,
        is_misfiled: np.ndarray,
        is_clear: np.ndarray,
    ) -> None:
        """`is_clear` marks the rows above the cut-off. The others are told in milder words."""
        self._task, self._groups, self._analysis = task, groups, analysis
        self._is_misfiled, self._is_clear = is_misfiled, is_clear
        self._own = analysis.rows.groups[analysis.places]
        self._rivals = analysis.comparison.rivals[analysis.places]
        self._sizes = np.bincount(analysis.rows.groups[analysis.rows.groups != NO_GROUP])
        self._names = [f'"{shortened(one.name, _MAX_NAME_LENGTH)}"' for one in groups.labels]

    def rival(self, row: int) -> Label:
        return self._groups.labels[self._groups.compared[self._rivals[row]]]

    def fitting(self, row: int, is_placed: bool) -> str:
        if number := self._groups.numbers[row]:
            verb = "is the only text of" if self._own[row] == NO_GROUP else "fits"
            return f"{verb} {self._names[number]}"
        return f"has no label; fits {self._rival_name(row)}" if is_placed else "has no label"

    def clues(self, rows: np.ndarray) -> list[Clues]:
        steps = np.split(rows, range(_EXPLAINED_A_STEP, len(rows), _EXPLAINED_A_STEP))
        return [clues for step in steps for clues in self._clues(step)]

    def remark(self) -> str:
        groups, numbers = self._groups, self._groups.numbers[self._task.collection.ranked]
        sentences = [f"Compared {counted(len(groups.compared), 'group')}."]
        if unlabelled := int((numbers == 0).sum()):
            sentences.append(f"{counted(unlabelled, 'document has', 'documents have')} no label.")
        if single := len(np.setdiff1d(numbers[numbers > 0], groups.compared)):
            count = counted(single, "more group has", "more groups have")
            sentences.append(f"{count} only one text, which passes unless it is far from all.")
        return " ".join(sentences)

    def _rival_name(self, row: int) -> str:
        return self._names[self._groups.compared[self._rivals[row]]]

    def _clues(self, rows: np.ndarray) -> Iterator[Clues]:
        terms = count_terms(self._task.collection.excerpt(rows).tokens, self._task.analyzer)
        known = self._analysis.views.columns
        columns = np.array([known.get(stem, -1) for stem in terms.stems], dtype=int)
        for place, row in enumerate(rows.tolist()):
            used, counts = row_entries(terms.stem_counts, place)
            usual = self._usual_weights(columns[used])
            if self._is_misfiled[row]:
                weights = usual[:, self._rivals[row]] - 2 * usual[:, self._own[row]]
                own = self._names[self._groups.numbers[row]]
                words = "fits {} better than {}" if self._is_clear[row] else "leans to {} from {}"
                misfit = words.format(self._rival_name(row), own)
            else:
                weights = 1 / (usual.max(axis=1) + _RARE_WEIGHT)
                misfit = "fits no group" if self._is_clear[row] else "is typical of no group"
            weights *= 1 + np.log(counts)
            best = np.argsort(-weights, kind="stable")[: min(2 * WORDS_HAD, (weights > 0).sum())]
            had = filter(reads_as_word, terms.display_words(used[best], place))
            yield Clues(tuple(had)[:WORDS_HAD], misfit=misfit)

    def _usual_weights(self, columns: np.ndarray) -> np.ndarray:
        """Return the mean weight of these terms in each group. Column -1 is an unknown term."""
        usual, is_known = np.zeros((len(columns), len(self._sizes))), columns >= 0
        usual[is_known] = self._analysis.comparison.term_sums[columns[is_known]] / self._sizes
        return usual
