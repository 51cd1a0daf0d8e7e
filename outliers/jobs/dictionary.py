"""The public `Dictionary`: type one, build one, load one and save it."""

from collections.abc import Iterable
from typing import Any

from outliers.errors import OutliersError
from outliers.files import PathLike
from outliers.ranking.dictionary.contents import Contents, typed_contents
from outliers.ranking.dictionary.file import read_dictionary, write_dictionary
from outliers.text.document import Document
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.splitting import split_words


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
        cls, documents: Iterable[Document | str], *, language: str | None = None
    ) -> "Dictionary":
        """Count the terms of example documents that all belong to the domain."""
        from outliers.jobs.dictionary_building import build_dictionary

        return dictionary_of(build_dictionary(documents, language=language).contents)

    @classmethod
    def load(cls, path: PathLike) -> "Dictionary":
        """Read a saved dictionary, a typed word list, or a bundled dictionary by its name."""
        return dictionary_of(read_dictionary(path))

    def save(self, path: PathLike) -> None:
        """Write a text file that `load` and `--dict` read."""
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
