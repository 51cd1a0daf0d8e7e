"""Bundled vectors for English stems. A text's vector is the weighted sum of its stems' vectors.

scripts/build_word_vectors.py makes the table, and docs/methods/ranking.md credits its sources.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from outliers.text.words.analyzer import Analyzer
from outliers.text.words.word_index import WordIndex

TABLE = Path(__file__).with_name("word_vectors.npz")
_STEMMED_BY = Analyzer("en", "porter")


@dataclass(frozen=True)
class _Table:
    stems: WordIndex
    directions: np.ndarray
    """One byte a dimension."""
    scales: np.ndarray


def has_vectors(analyzer: Analyzer) -> bool:
    return analyzer.language == _STEMMED_BY.language


def stem_vectors(stems: Sequence[str], analyzer: Analyzer) -> np.ndarray:
    """Return a row for each stem: short for a common one, and zeros for an unknown one."""
    table = _table()
    if analyzer.stemming != _STEMMED_BY.stemming:
        stems = _STEMMED_BY.stems(stems)
    rows = table.stems.places(stems)
    vectors = table.directions.take(rows, axis=0).astype(np.float32)
    vectors *= np.where(rows < 0, 0, table.scales[rows])[:, None]
    return vectors


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def save_table(stems: Sequence[str], vectors: np.ndarray) -> None:
    scales = np.abs(vectors).max(axis=1) / 127
    np.savez(
        TABLE,
        stems=np.frombuffer(" ".join(stems).encode(), np.uint8),
        directions=np.round(vectors / scales[:, None]).astype(np.int8),
        scales=scales.astype(np.float32),
    )


@cache
def _table() -> _Table:
    with np.load(TABLE) as file:
        stems = WordIndex(file["stems"].tobytes().decode().split())
        return _Table(stems, file["directions"], file["scales"])
