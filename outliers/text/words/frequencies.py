"""How common each word is in general language, from the data of wordfreq."""

import gzip
from collections import defaultdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgpack

from outliers.text.words.splitting import split_words

_WORDFREQ_CODES = {"bs": "sh", "hr": "sh", "sr": "sh", "tl": "fil"}


@cache
def word_frequencies(language: str, least: float = 0.0) -> dict[str, float]:
    """Return the share of running text for words above `least`, or one in a million.

    It is empty for a language that has no list.
    """
    # Importing wordfreq takes thirty times as long as reading one of its lists.
    spec = find_spec("wordfreq")
    assert spec and spec.origin
    name = f"small_{_WORDFREQ_CODES.get(language, language)}.msgpack.gz"
    path = Path(spec.origin).parent / "data" / name
    if not path.is_file():
        return {}
    frequencies: dict[str, float] = defaultdict(float)
    with gzip.open(path) as file:
        # The list is a header, then the words of each centibel, commonest first.
        bands = msgpack.Unpacker(file, read_size=1 << 14)
        band_count = bands.read_array_header() - 1
        bands.skip()
        for centibels in range(band_count):
            if (frequency := 10 ** (-centibels / 100)) < least:
                break
            for word in split_words(" ".join(bands.unpack())):
                frequencies[word] += frequency
    return dict(frequencies)
