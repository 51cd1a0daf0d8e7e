"""Features from the sample: how far a page lies from most of it, and from its nearest section."""

import numpy as np

from outliers.ranking.methods.adaptive.groups import Keywords, PageGroups
from outliers.ranking.methods.adaptive.sample import Features, Pages
from outliers.ranking.methods.adaptive.scales import Scales
from outliers.ranking.methods.adaptive.sections import Sections, section_contrast

_TRIMMED_SHARE = 0.15
# With nothing to say otherwise, a topic that holds this much of a collection belongs in it.
_TOPIC_SHARE = 0.17
_SECTION_COUNTS = (3, 5)
_MIN_SHARE = 0.02
_MIN_SPREAD = 0.05
# Where every page has nearly all the keywords, the lack of one is no evidence.
_MIN_KEYWORD_SPREAD = 0.2


class Consensus:
    def __init__(self, sample: Pages, mixed: bool | None) -> None:
        self._scales, self._medians = Scales(), dict[str, float]()
        sections = Sections(sample, mixed)
        topics = sections.topics(_TOPIC_SHARE)
        first, view = (
            PageGroups(sample, topics),
            "vectors" if "vectors" in sample.cosines else "topic",
        )
        closeness = first.closeness(sample, view).max(axis=1)
        fit = self._scales("first share", first.shares(sample).max(axis=1))
        fit += self._scales("first closeness", closeness, sample.log_lengths)
        kept = fit >= np.quantile(fit, _TRIMMED_SHARE)

        def trimmed(cut: np.ndarray) -> np.ndarray:
            rest = (cut * kept)[cut @ kept > 1]
            return rest if len(rest) else kept[None]

        self._topics = PageGroups(sample, trimmed(topics))
        cuts = [trimmed(sections.large(count)) for count in _SECTION_COUNTS]
        self._sections = [PageGroups(sample, cut) for cut in cuts]
        self._keywords = Keywords(sample)
        covered = self._keywords.covered(sample)
        self._keyword_trust = min(covered.std() / (_MIN_KEYWORD_SPREAD * covered.mean() + 1e-9), 1)

        # Keywords are those of the whole collection, which a second topic may well lack.
        self._keyword_trust *= len(topics) == 1

        self.of_sample = self.features(sample)
        self.context = {
            "size": np.log(len(sample)),
            "length": np.median(sample.log_lengths),
            "usual_share": np.log(self._medians["section_share"] + _MIN_SHARE),
            "share_spread": np.log(self._medians["share_spread"] + _MIN_SPREAD),
            "section_contrast": section_contrast(sample, cuts[0]),
            "has_topics": len(topics) > 1,
        }
        if "vectors" in sample.cosines:
            self.context["usual_closeness"] = self._medians["vectors"]
            self.context["vector_spread"] = np.log(
                np.median(np.abs(self.of_sample["section_vectors_gap"])) + _MIN_SPREAD
            )

    def features(self, pages: Pages) -> Features:
        covered = self._scales("keywords", self._keywords.covered(pages), pages.log_lengths)
        style = self._topics.closeness(pages, "style").max(axis=1)
        of_sections = self._gaps(pages, "section_", self._sections)
        gap = of_sections["section_share_gap"]
        spread = self._usual("share_spread", np.abs(gap)) + 2 * _MIN_SPREAD
        return {
            "share_deviation": gap / spread / 4,
            "missing_keywords": -covered * self._keyword_trust,
            "style_gap": -self._scales("style", style, pages.log_lengths),
            **self._gaps(pages, "", [self._topics]),
            **of_sections,
        }

    def _gaps(self, pages: Pages, prefix: str, cuts: list[PageGroups]) -> Features:
        """Measure each page against the nearest group of each cut, and average over the cuts."""

        def nearest(view: str) -> np.ndarray:
            return np.mean([cut.closeness(pages, view).max(axis=1) for cut in cuts], axis=0)

        shares = np.mean([cut.shares(pages).max(axis=1) for cut in cuts], axis=0)
        usual = self._usual(prefix + "share", shares)
        gaps = {
            "share": 3 * (usual - shares) / max(usual, _MIN_SHARE),
            "terms": -self._scales(prefix + "terms", nearest("topic"), pages.log_lengths),
        }
        if "vectors" in pages.cosines:
            closeness = nearest("vectors")
            gaps["vectors"] = 8 * (self._usual(prefix + "vectors", closeness) - closeness)
        if "embedding" in pages.cosines:
            # Each encoder has its own range of cosines.
            gaps["embedding"] = -self._scales(prefix + "embedding", nearest("embedding"))
        return {f"{prefix}{name}_gap": values for name, values in gaps.items()}

    def _usual(self, name: str, values: np.ndarray) -> float:
        return self._medians.setdefault(name, float(np.median(values)))
