"""Tell and name languages.

The detector is a linear model over hashed character n-grams, after fastText (Joulin and others,
2017). `scripts/fit_language.py` fits it and writes `language_model.npy`.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from outliers.errors import OutliersError
from outliers.text.words.splitting import ASCII_GAPS

UNKNOWN = ""
DEFAULT = "en"
HASH_BITS = 16
MODEL_FILE = Path(__file__).with_name("language_model.npy")

_SAMPLE_CHARACTERS = 360
_MIN_PROBABILITY = 0.7
_CURRENT_CODES = {"iw": "he", "jw": "jv", "no": "nb"}
_SYMBOLS = re.compile("[\u2190-\u2bff\U0001f000-\U0001faff]")  # Arrows, boxes, emoji.
# Four characters fill 64 bits. A factor that is shifted left hashes only the first few of them.
_FACTORS = np.array(
    [[(0x9E3779B97F4A7C15 << 16 * (4 - length)) % 2**64] for length in (1, 3, 4)], np.uint64
)
# A product with these sums several times faster than `sum`. Lower-casing may lengthen a text.
_ONES = np.ones(4 * len(_FACTORS) * _SAMPLE_CHARACTERS, np.float32)


class _Model(NamedTuple):
    codes: list[str]
    vectors: np.ndarray
    """A row of small integers for each hash."""
    weights: np.ndarray
    """From a text's vector to each language's log odds."""
    biases: np.ndarray


def detect_language(text: str) -> str:
    """Return the code of the language that most of a text is in, or UNKNOWN if in doubt."""
    if len(text) > _SAMPLE_CHARACTERS:
        third, step = _SAMPLE_CHARACTERS // 3, len(text) // 3
        text = " ".join([_stretch(text, start, third) for start in (0, step, 2 * step)])
    hashes = ngram_hashes(text if text.isascii() else _SYMBOLS.sub(" ", text))
    if not len(hashes):
        return UNKNOWN
    model = _model()
    vectors = model.vectors.take(hashes, axis=0).astype(np.float32)
    vector = _ONES[: len(hashes)].dot(vectors) * len(hashes) ** -0.5
    odds = vector.dot(model.weights) + model.biases
    best = odds.argmax()
    probability = 1 / np.exp(odds - odds[best]).dot(_ONES[: len(odds)])
    return model.codes[best] if probability >= _MIN_PROBABILITY else UNKNOWN


def _stretch(text: str, start: int, length: int) -> str:
    stretch = text[start : start + length]
    if "  " in stretch or "\t" in stretch:  # It may be mostly indentation.
        return " ".join(text[start : start + 4 * length].split())[:length]
    return stretch


def ngram_hashes(text: str) -> np.ndarray:
    """Hash every run of one, three and four characters, with a space around each word."""
    words = text.lower().encode(errors="replace").translate(ASCII_GAPS).split()
    if not words:
        return np.empty(0, np.int64)
    data = f" {b' '.join(words).decode()}   ".encode("utf-16-le")
    windows = np.ndarray(len(data) // 2 - 3, "<u8", data, strides=2)
    return ((windows * _FACTORS) >> np.uint64(64 - HASH_BITS)).view(np.int64).ravel()


@cache
def _model() -> _Model:
    fields = np.load(MODEL_FILE)
    return _Model(fields["codes"].tolist(), fields["vectors"], fields["weights"], fields["biases"])


def commonest_language(codes: Iterable[str]) -> str:
    counts = Counter(codes)
    del counts[UNKNOWN]
    return min(counts, key=lambda code: (-counts[code], code != DEFAULT, code), default=DEFAULT)


def language_name(code: str) -> str:
    return _names().get(code, code)


def language_code(name: str) -> str:
    """Return the code for what a user typed: "de", "de-AT" or "German"."""
    wanted = re.split("[-_]", name.strip().lower())[0]
    wanted = _CURRENT_CODES.get(wanted, wanted)
    for code, known in _names().items():
        if wanted in (code, known.lower()):
            return code
    raise OutliersError(f"unknown language {name!r}; give a code such as en, de or zh")


@cache
def _names() -> dict[str, str]:
    lines = Path(__file__).with_name("language_names.txt").read_text("utf-8").splitlines()
    return dict(line.split(" ", 1) for line in lines)
