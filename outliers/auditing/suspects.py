"""The snippets that the models doubt, on every page that has them."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from outliers.auditing.baseline import Baseline
from outliers.auditing.model import Weights, score, spam_score
from outliers.auditing.reading.batch import Place
from outliers.auditing.reading.styles import Hiding
from outliers.auditing.site import Part
from outliers.auditing.snippet_scores import MIN_NEW_WORDS, measure, pages_by_host

MAX_DOUBT = 6.0
"""A snippet that scores further below the line than this is let go."""
_CAUSES = {
    "passage": (Place.MAIN, Place.SIDE, Place.HIDDEN_BLOCK, Place.HIDDEN_PART),
    "title": (Place.TITLE, Place.DESCRIPTION),
    "link": (Place.LINK,),
}
_CONTEXT_LENGTH = 120
_MIN_STUFFING_WORDS = 10
_MIN_STRAY_STEMS = 3
_TEMPLATE_MARGIN = 1.5
_TEMPLATE_LINK_MARGIN = 4.0
"""A footer credits its designer in just the words that an advert would use."""
_OTHER_SCRIPT_SCORE = 1.0
"""The models cannot weigh such a title: none of its words has a vector or a frequency."""


class Verdict(NamedTuple):
    spam: float
    stray: float
    """Above 0, either is a problem."""
    trade: str
    """Empty unless it has words of one."""
    words: tuple[str, ...]
    is_long_and_hidden: bool = False

    @property
    def score(self) -> float:
        return max(self.spam, self.stray)


class Suspect(NamedTuple):
    verdict: Verdict
    place: Place
    text: str
    before: str
    after: str
    repeats: int
    """How many pages have it."""
    part: int
    hiding: Hiding | None

    @property
    def wording(self) -> str:
        """The text, or a link's anchor."""
        return self.text.partition("\n")[0]

    @property
    def url(self) -> str:
        return self.text.partition("\n")[2]


def find_suspects(baseline: Baseline, weights: Weights) -> dict[int, list[Suspect]]:
    """Return each page's suspects, in reading order."""
    site, verdicts = baseline.words.site, {}
    hosts = pages_by_host(site)
    for part in site.parts:
        verdicts.update(_verdicts(part, baseline, hosts, weights))
    doubted = np.array(list(verdicts), dtype=int)
    suspects = defaultdict(list)
    for part in site.parts:
        snippets, rows = part.snippets, part.rows
        chosen = np.flatnonzero(np.isin(part.numbers, doubted) & site.judged[rows])
        for at in chosen.tolist():
            row, hidden = int(rows[at]), int(snippets.parts[at])
            suspects[row].append(
                Suspect(
                    verdicts[part.numbers[at]],
                    Place(snippets.places[at]),
                    part.batch.text(snippets.texts[at]),
                    *context(_beside(part, at, -1), _beside(part, at, 1)),
                    int(part.repeats[at]),
                    hidden,
                    site.pages[row].hidings[hidden] if hidden >= 0 else None,
                )
            )
    return dict(suspects)


def _verdicts(
    part: Part, baseline: Baseline, hosts: dict[str, int], weights: Weights
) -> dict[int, Verdict]:
    measured = measure(part, baseline, hosts)
    chosen = measured.snippets
    spam, stray = np.full((2, len(chosen)), -np.inf)
    for sort, places in _CAUSES.items():
        is_sort = part.at(*places)[chosen]
        features = {name: values[is_sort] for name, values in measured.features.items()}
        spam[is_sort] = spam_score(weights["causes"][f"spam_{sort}"], features)
        stray[is_sort] = score(weights["causes"][f"stray_{sort}"], features)
    is_shown_text = part.at(Place.MAIN, Place.SIDE, Place.TITLE, Place.DESCRIPTION)[chosen]
    excused = baseline.words.excused(spam, measured.trades, part.rows[chosen])
    spam = np.where(is_shown_text, excused, spam)
    is_foreign = measured.features["other_script"] > 0
    np.maximum(stray, _OTHER_SCRIPT_SCORE, out=stray, where=is_foreign)
    # A footer is never on the site's subject, and a shop's small print may speak of credit.
    spam[(part.is_template & part.at(Place.MAIN, Place.SIDE))[chosen]] -= _TEMPLATE_MARGIN
    stray[part.is_template[chosen]] -= _TEMPLATE_LINK_MARGIN
    stray[(part.is_template & ~part.at(Place.LINK))[chosen]] = -np.inf
    stray[np.diff(part.counts.indptr)[part.snippets.texts[chosen]] < _MIN_STRAY_STEMS] = -np.inf
    is_block = part.at(*_CAUSES["passage"])[chosen]
    stray[is_block & (measured.features["new_words"] < MIN_NEW_WORDS)] = -np.inf
    is_hidden = np.isin(part.numbers[chosen], part.numbers[part.snippets.parts >= 0])
    lengths = part.batch.tokens.lengths[part.snippets.texts[chosen]]
    is_long = part.at(Place.HIDDEN_PART)[chosen] & (lengths >= _MIN_STUFFING_WORDS)
    is_doubted = np.maximum(spam, stray) > np.where(is_hidden, -MAX_DOUBT, -2)
    verdicts = {}
    for at in np.flatnonzero(is_doubted | is_long):
        text = part.snippets.texts[chosen[at]]
        columns = part.counts.indices[part.counts.indptr[text] : part.counts.indptr[text + 1]]
        trade, words = baseline.telling_words(columns, measured.trades[at], spam[at] > -2)
        verdicts[part.numbers[chosen[at]]] = Verdict(
            float(spam[at]), float(stray[at]), trade, words, is_long[at]
        )
    return verdicts


def context(before: str, after: str) -> tuple[str, str]:
    """Keep the whole words that are nearest to what stands between the two."""
    if len(before) > _CONTEXT_LENGTH:
        before = before[-_CONTEXT_LENGTH:].split(" ", 1)[-1]
    if len(after) > _CONTEXT_LENGTH:
        after = after[:_CONTEXT_LENGTH].rsplit(" ", 1)[0]
    return before.strip(), after.strip()


def _beside(part: Part, at: int, step: int) -> str:
    snippets, other = part.snippets, at + step
    if not 0 <= other < len(snippets.pages) or snippets.pages[other] != snippets.pages[at]:
        return ""
    are_blocks = max(snippets.places[at], snippets.places[other]) < Place.HIDDEN_PART
    return part.batch.text(snippets.texts[other]) if are_blocks else ""
