"""All that the model is given: features of each page, and the context of its collection.

A feature is higher for a stranger page. The context is what decides how much each one counts.
"""

import numpy as np

from outliers.ranking.methods.adaptive.clusters import LeaveOneOutRidge, SuspectCluster, widest_gap
from outliers.ranking.methods.adaptive.consensus import Consensus
from outliers.ranking.methods.adaptive.folders import folder_agreement
from outliers.ranking.methods.adaptive.groups import PageGroups
from outliers.ranking.methods.adaptive.sample import Features, Pages, Sample
from outliers.ranking.methods.adaptive.scales import Scales

# Where the search for each cluster begins: a sum of features, which need only be roughly right.
_STARTS: dict[str, dict[str, float]] = {
    "cluster": {"share_rank": 1, "missing_keywords": 0.6, "terms_gap": 0.5, "style_gap": 0.5},
    "split": {
        "all_surplus": 1,
        "topic_surplus": 1,
        "vectors_surplus": 1,
        "genre_mismatch": 2,
        "share_shortfall": 0.5,
        "vectors_shortfall": 0.5,
    },
}
_START_WITH_EXAMPLES = {"missing_keywords": 0, "all_surplus": 1.5, "style_surplus": 0.45}
_EMBEDDING_START = {"embedding_gap": 0.7, "embedding_surplus": 0.7}
_SUSPECT_FROM = 1.4
_GAPS = ("share_gap", "vectors_gap", "section_share_gap", "embedding_gap", "all_surplus")
_MISMATCHES = ("share", "vectors", "kind", "genre", "subject")
_NEIGHBOUR_SHARPNESS = 8


class Evidence:
    def __init__(self, sample: Sample, mixed: bool | None, folders: np.ndarray) -> None:
        pages, standard = sample.pages, sample.standard
        self._scales, self._spam = Scales(), pages.features.get("spam")
        self._consensus = Consensus(pages, mixed)
        self._everyone = PageGroups(pages, np.ones((1, len(pages))))
        self.context: dict[str, float] = {
            "has_vectors": "vectors" in pages.cosines,
            "has_embedding": "embedding" in pages.cosines,
            "has_dictionary": standard is not None,
            "has_examples": False,
            "is_mixed": mixed is True,
            "is_single": mixed is False,
            **self._consensus.context,
            **(standard.context if standard else {}),
        }
        self.suspects = "surplus" if self.context["has_examples"] else "cluster"
        self._starts = {self.suspects: _STARTS["cluster"] | _EMBEDDING_START}
        if self.context["has_examples"]:
            self._starts[self.suspects] |= _START_WITH_EXAMPLES
        if standard:
            self._starts["split"] = _STARTS["split"]

        features = self._plain(pages, self._consensus.of_sample)
        self._ridge, self._folders = LeaveOneOutRidge(pages), folders
        self._clusters: dict[str, SuspectCluster] = {}
        for name in self._starts:
            start = self.start(name, features)
            self._clusters[name], context = self.search(name, sample, features, start)
            self.context |= context
        self.of_sample = self._with_clusters(pages, features)
        for name in _MISMATCHES:
            if (values := features.get(f"{name}_mismatch")) is not None:
                self.context[f"mean_{name}_mismatch"] = values.mean()
                self.context[f"least_{name}_mismatch"] = float(np.quantile(values, 0.1))

    def features(self, pages: Pages) -> Features:
        return self._with_clusters(pages, self._plain(pages, self._consensus.features(pages)))

    def start(self, name: str, features: Features) -> np.ndarray:
        weights = self._starts[name]
        return np.sum([weights[key] * features[key] for key in weights if key in features], axis=0)

    def search(
        self, name: str, sample: Sample, features: Features, start: np.ndarray
    ) -> tuple[SuspectCluster, dict[str, float]]:
        """Return the cluster that grows from `start`, and its part of the context."""
        boundary_of = widest_gap if name == "split" else lambda _: _SUSPECT_FROM
        cluster = SuspectCluster(sample.pages, self._ridge, start, boundary_of)
        context = _describe(cluster, sample, features)
        context["folder"] = folder_agreement(self._folders, cluster.labels)
        return cluster, {f"{name}_{key}": value for key, value in context.items()}

    def _plain(self, pages: Pages, consensus: Features) -> Features:
        scales, features = self._scales, pages.features | consensus
        features["share_rank"] = scales("share", features["share_gap"])
        for view in ("share", *pages.cosines):
            if (match := features.get(f"{view}_match")) is None:
                continue
            features[f"{view}_shortfall"] = -scales(f"{view} match", match)
            if view in pages.cosines:
                # Surplus words are those that the collection uses more than the dictionary does.
                surplus = self._everyone.closeness(pages, view)[:, 0] - match
                features[f"{view}_surplus"] = scales(f"{view} surplus", surplus)
        if self._spam is not None:
            weights = np.maximum(pages.cosines["vectors"][:], 0) ** _NEIGHBOUR_SHARPNESS
            weights = weights.astype(float)
            own = 0.7**_NEIGHBOUR_SHARPNESS
            features["spam_nearby"] = (weights @ self._spam + own * features["spam"]) / (
                weights.sum(axis=1) + own
            )
        return features

    def _with_clusters(self, pages: Pages, features: Features) -> Features:
        for name, cluster in self._clusters.items():
            features = features | cluster.features(pages, self.start(name, features), name)
        return features


def _describe(cluster: SuspectCluster, sample: Sample, features: Features) -> dict[str, float]:
    names = (*_GAPS, *(f"{name}_mismatch" for name in _MISMATCHES))
    context = cluster.context | {n: cluster.gap(features[n]) for n in names if n in features}
    if sample.standard and sample.standard.examples:
        context |= cluster.among_examples(features["all_match"], sample.standard.examples)
    return context
