"""Which kinds of word follow each other in a collection, in whatever language it is."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from outliers.text.words.arrays import is_among, offsets_of
from outliers.text.words.lexicon import Lexicon
from outliers.text.words.tokens import Tokens

_COMMON_WORDS = 150
_ENDINGS = 60
_CLASSES = _COMMON_WORDS + _ENDINGS + 1
_FOLDS = 8
_SMOOTHING = 1.0
# The halves of "don't" or of an address stay together in a shuffle, and must not outweigh it.
_MAX_LOG_RATIO = 1.0


class WordClasses(NamedTuple):
    """A common word is its own class, and the others go by their ending."""

    common_words: np.ndarray
    endings: np.ndarray

    @classmethod
    def learn(cls, sample: Tokens) -> "WordClasses":
        uses = np.bincount(sample.numbers, minlength=len(sample.lexicon))
        common = _commonest(sample.lexicon.hashes, uses, _COMMON_WORDS)
        rest = ~is_among(sample.lexicon.hashes, common)
        return cls(common, _commonest(_endings(sample.lexicon)[rest], uses[rest], _ENDINGS))

    def of(self, words: Lexicon) -> np.ndarray:
        as_word = _places(self.common_words, words.hashes)
        by_ending = _COMMON_WORDS + _places(self.endings, _endings(words))
        return np.where(as_word < len(self.common_words), as_word, by_ending).astype(np.uint16)


@dataclass(frozen=True)
class WordOrder:
    """A bigram model of word classes.

    A text would vouch for its own order. So fingerprints deal the texts into folds, and each is
    judged by the pairs of the other folds.
    """

    classes: WordClasses
    log_ratios: np.ndarray
    """For each fold and pair of classes, how much likelier the pair is than in a shuffle."""

    @classmethod
    def learn(cls, sample: Tokens, fingerprints: np.ndarray) -> "WordOrder":
        classes = WordClasses.learn(sample)
        pairs = _pairs(sample, classes, fingerprints)
        in_fold = np.bincount(pairs)[:-1].reshape(_FOLDS, _CLASSES, _CLASSES)
        counts = (in_fold.sum(axis=0) - in_fold).astype(np.float32)
        firsts, seconds = counts.sum(axis=2, keepdims=True), counts.sum(axis=1, keepdims=True)
        expected = firsts * seconds / np.maximum(firsts.sum(axis=1, keepdims=True), 1)
        log_ratios = np.log((counts + _SMOOTHING) / (expected + _SMOOTHING))
        return cls(classes, np.minimum(log_ratios, _MAX_LOG_RATIO))

    def fluency(self, texts: Tokens, fingerprints: np.ndarray) -> np.ndarray:
        """Return each text's mean log ratio over its pairs of adjacent words."""
        table = np.append(self.log_ratios, np.float32(0))
        ratios = table.take(_pairs(texts, self.classes, fingerprints))
        return np.add.reduceat(ratios, texts.offsets[:-1]) / np.maximum(texts.lengths - 1, 1)


def _pairs(texts: Tokens, classes: WordClasses, fingerprints: np.ndarray) -> np.ndarray:
    """Number each token's fold, class and next class. A text's last token has a number apart."""
    sequence = classes.of(texts.lexicon).take(texts.numbers)
    pairs = np.repeat((fingerprints % _FOLDS).astype(np.int32) * _CLASSES**2, texts.lengths)
    pairs[:-1] += sequence[:-1] * np.uint16(_CLASSES) + sequence[1:]
    pairs[texts.offsets[1:] - 1] = _FOLDS * _CLASSES**2
    return pairs


def _endings(words: Lexicon) -> np.ndarray:
    """Return the last two bytes of each word."""
    spaces = offsets_of(words.sizes)[1:] - 1
    return words.codes[spaces - 2].astype(np.uint64) * 256 + words.codes[spaces - 1]


def _commonest(keys: np.ndarray, uses: np.ndarray, count: int) -> np.ndarray:
    distinct, numbers = np.unique(keys, return_inverse=True)
    return np.sort(distinct[np.argsort(-np.bincount(numbers, uses), kind="stable")[:count]])


def _places(known: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Find keys among sorted ones. An unknown key gets the place after the last."""
    places = np.searchsorted(known, keys)
    return np.where(np.append(known, known.dtype.type(0))[places] == keys, places, len(known))
