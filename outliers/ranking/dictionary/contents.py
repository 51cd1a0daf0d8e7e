"""The domain dictionary, indexed by word length as in the paper."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from outliers.errors import OutliersError
from outliers.files import PathLike
from outliers.text.analyzer import Analyzer
from outliers.text.words import split_words

if TYPE_CHECKING:
    from outliers.text.document import Document


class Entry(NamedTuple):
    """A term and its statistics, which are all zero for a word that a person typed."""

    stem: str
    word: str
    uses: int = 0
    documents: int = 0
    weight: float = 0.0
    """Its mean damped count in the examples, each scaled to unit length."""


class LengthIndex:
    """Entries by the length of their stem, then by the stem."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.by_length: dict[int, dict[str, Entry]] = {}
        for entry in entries:
            self.by_length.setdefault(len(entry.stem), {}).setdefault(entry.stem, entry)

    def find(self, stems: Sequence[str]) -> list[Entry | None]:
        nothing: dict[str, Entry] = {}
        return [self.by_length.get(len(stem), nothing).get(stem) for stem in stems]

    def __iter__(self) -> Iterator[Entry]:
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
        added = (Entry(stem, word) for stem, word in zip(stems, self.typed, strict=True) if stem)
        terms = LengthIndex([*self.terms, *added]) if self.typed else self.terms
        if not len(terms):
            raise OutliersError("the dictionary holds only stop words; add words of your domain")
        return self._replace(terms=terms, typed=(), analyzer=analyzer)


def typed_contents(lines: Iterable[list[str]], analyzer: Analyzer | None = None) -> Contents:
    words = tuple(dict.fromkeys(word for line in lines for word in line))
    return Contents(LengthIndex(), LengthIndex(), words, analyzer)


class Dictionary:
    """The words of a domain: given as a list, counted by `build`, or read by `load`."""

    def __init__(self, words: Iterable[str]) -> None:
        """Take words or phrases in any inflection. Their language is that of the collection."""
        phrases = list(words) if isinstance(words, Iterable) else []
        if isinstance(words, str) or not all(isinstance(phrase, str) for phrase in phrases):
            raise OutliersError(
                "Dictionary takes a list of words; for a file use Dictionary.load, "
                "and for examples Dictionary.build"
            )
        self._contents = typed_contents(map(split_words, phrases))
        if not self._contents.typed:
            raise OutliersError("the dictionary holds no words; give a list of some")

    @classmethod
    def build(
        cls, documents: "Iterable[Document | str]", *, language: str | None = None
    ) -> "Dictionary":
        """Count the terms of example documents that all belong to the domain."""
        from outliers.jobs.dictionaries import build_dictionary

        return build_dictionary(documents, language=language).dictionary

    @classmethod
    def load(cls, path: PathLike) -> "Dictionary":
        """Read a saved dictionary, a typed word list, or a bundled dictionary by its name."""
        from outliers.ranking.dictionary.file import read_dictionary

        return dictionary_of(read_dictionary(path))

    def save(self, path: PathLike) -> None:
        """Write a text file that `load` and `--dict` read."""
        from outliers.ranking.dictionary.file import write_dictionary

        write_dictionary(self._contents, path)

    @property
    def language(self) -> str | None:
        """The language code, or None for a typed list that names none."""
        return self._contents.analyzer.language if self._contents.analyzer else None

    def __len__(self) -> int:
        return len(self._stemmed().terms)

    def __contains__(self, word: Any) -> bool:
        """Tell whether a word, in any inflection, is in the dictionary."""
        contents = self._stemmed()
        stems = (contents.analyzer or Analyzer()).terms(str(word))
        return bool(stems) and all(contents.terms.find(stems))

    def __repr__(self) -> str:
        contents = self._contents
        size = len(contents.terms) + len(contents.typed)
        origin = f"{contents.examples} examples" if contents.examples else "a typed list"
        return f"<Dictionary: {size} terms from {origin}>"

    def _stemmed(self) -> Contents:
        return self._contents.stemmed(self._contents.analyzer or Analyzer())


def contents_of(dictionary: Dictionary) -> Contents:
    return dictionary._contents


def dictionary_of(contents: Contents) -> Dictionary:
    dictionary = Dictionary.__new__(Dictionary)
    dictionary._contents = contents
    return dictionary
