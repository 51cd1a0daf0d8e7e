"""Apply the model twice, since its scores find the suspects better than the fixed start does."""

import numpy as np

from outliers.ranking.methods.adaptive.evidence import Evidence
from outliers.ranking.methods.adaptive.model import Model
from outliers.ranking.methods.adaptive.sample import Features, Pages, Sample
from outliers.ranking.methods.adaptive.scales import Scales

# Embeddings find a few strays well at once, and a second search only adds their neighbours.
_FEW_STRAYS = 0.03


class SecondPass:
    """The cluster of suspects is sought again, from its first start plus the first scores."""

    def __init__(self, sample: Sample, evidence: Evidence, model: Model) -> None:
        self._evidence, self._model, self._scales = evidence, model, Scales()
        features, name = evidence.of_sample, evidence.suspects
        flagged = np.mean(model.log_odds(evidence.context, features) > model.cut)
        self._weight = 0 if evidence.context["has_embedding"] and flagged <= _FEW_STRAYS else 1
        start = self._start(features)
        self._cluster, context = evidence.search(name, sample, features, start)
        self._context = evidence.context | context
        self.of_sample = self._log_odds(sample.pages, features, start)

    def log_odds(self, pages: Pages) -> np.ndarray:
        features = self._evidence.features(pages)
        return self._log_odds(pages, features, self._start(features))

    def _start(self, features: Features) -> np.ndarray:
        evidence = self._evidence
        scores = self._model.log_odds(evidence.context, features)
        start = evidence.start(evidence.suspects, features)
        return self._scales("start", start) + self._weight * self._scales("scores", scores)

    def _log_odds(self, pages: Pages, features: Features, start: np.ndarray) -> np.ndarray:
        found = self._cluster.features(pages, start, self._evidence.suspects)
        return self._model.log_odds(self._context, features | found)
