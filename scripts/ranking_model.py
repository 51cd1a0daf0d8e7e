"""The form of `adaptive`'s model, and the fitting of its weights by gradient descent."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from outliers.ranking.methods.adaptive.model import BIAS, MAX_FEATURE, Cause, Model
from outliers.ranking.methods.adaptive.scales import sigmoid

GENERAL = """has_vectors has_embedding has_dictionary has_examples is_mixed is_single has_topics
    section_contrast"""
# These tell pools apart, so most causes may not see them. They shift all of a collection's scores.
SHIFTING = "size few_examples length usual_share usual_closeness share_spread vector_spread"
OF_A_CLUSTER = """coherence agreement share pages separation tightness contrast share_gap
    vectors_gap section_share_gap embedding_gap all_surplus folder"""
OF_EXAMPLES = "absence excess sure_excess rest_match own_match"
MISMATCHES = "share_mismatch vectors_mismatch kind_mismatch subject_mismatch genre_mismatch"
OF_THE_DICTIONARY = "asks_genre dictionary_size dictionary_share dictionary_focus"
GAPS = "share_gap vectors_gap embedding_gap"


def prefixed(prefix: str, names: str) -> str:
    return " ".join(f"{prefix}_{name}" for name in names.split())


# For each cause: its features, of which it needs the first, and its context beyond GENERAL.
CAUSES = {
    "isolated": (
        f"""{prefixed("section", GAPS)} section_terms_gap share_deviation topic_surplus
        vectors_surplus share_shortfall""",
        "",
    ),
    "distant": (
        f"{GAPS} share_shortfall embedding_shortfall",
        "",
    ),
    "cluster": (
        f"cluster_likeness cluster_margin {GAPS} {prefixed('section', GAPS)}",
        prefixed("cluster", OF_A_CLUSTER),
    ),
    "surplus": (
        f"surplus_likeness surplus_margin {GAPS} all_surplus share_shortfall",
        prefixed("surplus", f"{OF_A_CLUSTER} {OF_EXAMPLES} share_mismatch vectors_mismatch")
        + " split_agreement split_absence split_share",
    ),
    "split": (
        "split_likeness split_margin embedding_surplus",
        prefixed("split", f"{OF_A_CLUSTER} {OF_EXAMPLES} {MISMATCHES}") + " asks_genre",
    ),
    "mismatch": (
        f"{MISMATCHES} split_likeness",
        f"{prefixed('mean', MISMATCHES)} {prefixed('least', MISMATCHES)} {OF_THE_DICTIONARY} "
        + SHIFTING,
    ),
    "spam": ("spam spam_lead spam_nearby vectors_gap", SHIFTING),
}
# A page that is far enough from all others is an outlier in any collection.
UNGATED = ("isolated", "distant")
OPEN_GATE = 12.0
STEPS = 120
LEARNING_RATE = 0.12
PENALTY = 4e-3
FEATURE_PENALTY = 3 * PENALTY
CONTEXT_NOISE = 0.1
# A page counts for size ** -SIZE_DAMPING, so that large collections do not drown small ones.
SIZE_DAMPING = 0.3
FLAG_SPREAD = 0.3
"""The spread given to a context that is true or false."""
# Beside the log loss: the loss of a wrong order, and that of wrong flags at the cut-off.
ORDER_WEIGHT = 1.0
FLAG_WEIGHT = 8.0
CUT = -0.9
FLAG_SOFTNESS = 0.5
CLEAN_COST = 4.0
"""To flag 1% of a clean collection is as bad as to lose 0.04 of F1."""


@dataclass(frozen=True)
class Example:
    """One collection's evidence and labels."""

    context: dict[str, float]
    features: dict[str, np.ndarray]
    labels: np.ndarray
    sources: frozenset[str]
    weight: float


class CauseFit:
    """One cause on the examples where it can hold. Rows of `weights`: gate, offset, features."""

    def __init__(self, name: str, examples: Sequence[Example], contexts: list[dict]) -> None:
        self.features, extra = (names.split() for names in CAUSES[name])
        self.names = [BIAS, *(key for key in GENERAL.split() + extra if key in contexts[0])]
        applies = np.array([self.features[0] in example.features for example in examples])
        sizes = np.array([len(example.labels) for example in examples])
        self.rows, self.sizes = np.flatnonzero(np.repeat(applies, sizes)), sizes[applies]
        self.starts = self.sizes.cumsum() - self.sizes
        kept = np.flatnonzero(applies)
        self.context = np.array([[contexts[k][key] for key in self.names] for k in kept])
        columns = [
            np.concatenate([examples[k].features.get(key, np.zeros(sizes[k])) for k in kept])
            for key in self.features
        ]
        self.values = np.array(columns, np.float32).clip(-MAX_FEATURE, MAX_FEATURE)
        self.weights = np.zeros((2 + len(self.features), len(self.names)))
        self.weights[1:, 0] = [-3, *[-1.5] * len(self.features)]
        self.is_gated = name not in UNGATED
        if not self.is_gated:
            self.weights[:2, 0] = OPEN_GATE, -5
        self.penalties = np.full(self.weights.shape, FEATURE_PENALTY)
        self.penalties[:2], self.penalties[:, 0] = PENALTY, 0

    def chances(self, random: np.random.Generator | None = None) -> np.ndarray:
        self._noisy = self.context.copy()
        if random:
            self._noisy[:, 1:] += CONTEXT_NOISE * random.standard_normal(self._noisy[:, 1:].shape)
        self._linear = linear = (self.weights @ self._noisy.T).astype(np.float32)
        slopes = np.repeat(np.logaddexp(0, linear[2:]), self.sizes, axis=1)
        logits = np.repeat(linear[1], self.sizes) + np.einsum("ij,ij->j", slopes, self.values)
        self._inner = 1 / (1 + np.exp(-logits.clip(-30, 30)))
        return np.minimum(np.repeat(sigmoid(linear[0]), self.sizes) * self._inner, 1 - 1e-6)

    def gradient(self, by_log_chance: np.ndarray) -> np.ndarray:
        """Take the loss's derivative by the logarithm of each of the last `chances`."""
        by_logit = by_log_chance * (1 - self._inner)
        by_linear = np.vstack(
            [
                np.add.reduceat(by_log_chance, self.starts)
                * sigmoid(-self._linear[0])
                * self.is_gated,
                np.add.reduceat(by_logit, self.starts),
                np.add.reduceat(self.values * by_logit, self.starts, 1) * sigmoid(self._linear[2:]),
            ]
        )
        return by_linear @ self._noisy + 2 * self.penalties * self.weights

    def cause(self) -> Cause:
        gate, offset, *slopes = (
            {name: round(weight, 3) for name, weight in zip(self.names, row, strict=True)}
            for row in self.weights.tolist()
        )
        return Cause(self.features[0], gate, offset, dict(zip(self.features, slopes, strict=True)))


class Loss:
    def __init__(self, examples: Sequence[Example]) -> None:
        self.sizes = np.array([len(example.labels) for example in examples])
        self.starts = self.sizes.cumsum() - self.sizes
        self.labels = np.concatenate([example.labels for example in examples]).astype(np.float32)
        self.task_weights = np.array([example.weight for example in examples]) / len(examples)
        self.weights = self.each(self.task_weights * self.sizes**-SIZE_DAMPING)
        self.outliers = self.sums(self.labels)

    def by_log_odds(self, odds: np.ndarray) -> np.ndarray:
        chances = odds / (1 + odds)
        outliers = np.maximum(self.outliers, 1)
        inliers = np.maximum(self.sums(odds * (1 - self.labels)), 1e-12)
        rivals = self.each(inliers / outliers)
        losing = self.labels * rivals / (rivals + odds) * self.each(self.task_weights / outliers)
        order = (1 - self.labels) * odds * self.each(self.sums(losing) / inliers) - losing
        return (
            self.weights * (chances - self.labels)
            + ORDER_WEIGHT * order
            + FLAG_WEIGHT * self._of_flags(odds)
        )

    def _of_flags(self, odds: np.ndarray) -> np.ndarray:
        """The derivative of 1 - F1 for soft flags, or of the share flagged where all belong."""
        flags = sigmoid((np.log(odds) - CUT) / FLAG_SOFTNESS)
        total = self.sums(flags) + self.outliers + 1e-9
        f1 = 2 * self.sums(flags * self.labels) / total
        false = np.where(self.outliers > 0, f1 / total, CLEAN_COST / self.sizes)
        by_flag = self.each(self.task_weights * false) - self.labels * self.each(
            2 * self.task_weights / total
        )
        return by_flag * flags * (1 - flags) / FLAG_SOFTNESS

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts)

    def each(self, values: np.ndarray) -> np.ndarray:
        return np.repeat(values.astype(np.float32), self.sizes)


def context_scales(examples: Sequence[Example]) -> dict[str, list[float]]:
    scales = {}
    for name in sorted(
        set(" ".join([GENERAL, SHIFTING, *(c for _, c in CAUSES.values())]).split())
    ):
        if values := [float(e.context[name]) for e in examples if name in e.context]:
            spread = FLAG_SPREAD if set(values) <= {0, 1} else max(np.std(values), 1e-3)
            scales[name] = [round(float(np.mean(values)), 4), round(float(spread), 4)]
    return scales


class Adam:
    def __init__(self, weights: np.ndarray) -> None:
        self.weights, self.first, self.second = weights, 0 * weights, 0 * weights

    def descend(self, gradient: np.ndarray, step: int) -> None:
        self.first += 0.1 * (gradient - self.first)
        self.second += 0.01 * (gradient**2 - self.second)
        spread = np.sqrt(self.second / (1 - 0.99**step)) + 1e-8
        rate = LEARNING_RATE * (1 - (step - 1) / STEPS)
        self.weights -= rate * self.first / (1 - 0.9**step) / spread


def fit_model(examples: Sequence[Example]) -> Model:
    scales = context_scales(examples)
    contexts = [Model(0, scales, {}, {}).standardised(example.context) for example in examples]
    causes = {name: CauseFit(name, examples, contexts) for name in CAUSES}
    optimisers = {name: Adam(cause.weights) for name, cause in causes.items()}
    names = [name for name in f"{GENERAL} {SHIFTING}".split() if name in scales]
    shifting = np.array([[context[name] for name in names] for context in contexts])
    loss, shift, random = Loss(examples), Adam(np.zeros(len(names))), np.random.default_rng(0)

    def combined(parts: dict[str, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Return the chance of any cause, and its odds after the shift."""
        none = np.zeros(len(loss.labels), np.float32)
        for name, part in parts.items():
            none[causes[name].rows] += np.log1p(-part)
        chances = (-np.expm1(none)).clip(1e-12, 1 - 1e-6)
        return chances, chances / (1 - chances) * loss.each(np.exp(shifting @ shift.weights))

    for step in range(1, STEPS + 1):
        parts = {name: cause.chances(random) for name, cause in causes.items()}
        chances, odds = combined(parts)
        by_log_odds = loss.by_log_odds(odds)
        shift.descend(loss.sums(by_log_odds) @ shifting + 2 * PENALTY * shift.weights, step)
        for name, cause in causes.items():
            by_log_chance = (by_log_odds / chances)[cause.rows] * parts[name] / (1 - parts[name])
            optimisers[name].descend(cause.gradient(by_log_chance), step)
    fitted = {name: cause.cause() for name, cause in causes.items()}
    return Model(
        CUT, scales, fitted, dict(zip(names, shift.weights.round(3).tolist(), strict=True))
    )
