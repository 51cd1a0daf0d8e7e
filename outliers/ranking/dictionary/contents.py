"""The domain dictionary, indexed by word length as in the paper."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from outliers.errors import OutliersError
from outliers.text.words.analyzer import Analyzer


class DictionaryEntry(NamedTuple):
    """A term and its statistics, which are all zero for a word that a person typed."""

    stem: str
    word: str
    uses: int = 0
    documents: int = 0
    weight: float = 0.0
    """Its mean damped count in the examples, each scaled to unit length."""


class LengthIndex:
    """Entries by the length of their stem, then by the stem."""

    def __init__(self, entries: Iterable[DictionaryEntry] = ()) -> None:
        self.by_length: dict[int, dict[str, DictionaryEntry]] = {}
        for entry in entries:
            self.by_length.setdefault(len(entry.stem), {}).setdefault(entry.stem, entry)

    def find(self, stems: Sequence[str]) -> list[DictionaryEntry | None]:
        nothing: dict[str, DictionaryEntry] = {}
        return [self.by_length.get(len(stem), nothing).get(stem) for stem in stems]

    def __iter__(self) -> Iterator[DictionaryEntry]:
        for length in sorted(self.by_length):
            yield from sorted(self.by_length[length].values())

    def __len__(self) -> int:
        return sum(map(len, self.by_length.values()))


class Contents(NamedTuple):
    """What a dictionary file holds."""

    terms: LengthIndex
    forms: LengthIndex
    """Stop words and inflected forms, which carry the genre."""
    typed: tuple[str, ...] = ()
    """Bare words, stemmed only once the language is known."""
    analyzer: Analyzer | None = None
    """None for a typed list, which takes the language of the collection."""
    examples: int = 0
    about: str = ""

    def stemmed(self, analyzer: Analyzer) -> "Contents":
        """Return these contents with the typed words among the terms."""
        stems = analyzer.stems(self.typed)
        added = (
            DictionaryEntry(stem, word)
            for stem, word in zip(stems, self.typed, strict=True)
            if stem
        )
        terms = LengthIndex([*self.terms, *added]) if self.typed else self.terms
        if not len(terms):
            raise OutliersError("the dictionary holds only stop words; add words of your domain")
        return self._replace(terms=terms, typed=(), analyzer=analyzer)


def typed_contents(lines: Iterable[list[str]], analyzer: Analyzer | None = None) -> Contents:
    words = tuple(dict.fromkeys(word for line in lines for word in line))
    return Contents(LengthIndex(), LengthIndex(), words, analyzer)
