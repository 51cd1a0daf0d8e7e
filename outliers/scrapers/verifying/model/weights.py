"""The weights of verification, which scripts/fit_verify.py writes to weights.json."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@dataclass(frozen=True)
class LogisticModel:
    intercept: float
    weights: Mapping[str, float]

    def log_odds(self, features: Mapping[str, float]) -> float:
        return self.intercept + sum(w * features[name] for name, w in self.weights.items())


_FITTED = json.loads(WEIGHTS_FILE.read_bytes())
VALUE_MODEL = LogisticModel(**_FITTED["value"])
"""Whether one value is foreign to its field."""
BATCH_MODEL = LogisticModel(**_FITTED["batch"])
"""Whether a field's batch of values is broken."""
VEWRA_PENALTY: Mapping[str, float] = _FITTED["vewra"]
