"""Build a dictionary from example documents."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from outliers.errors import OutliersError
from outliers.phrases import counted
from outliers.ranking.collection import Collection
from outliers.ranking.dictionary.contents import Contents
from outliers.ranking.dictionary.counting import count_examples
from outliers.ranking.languages import collection_language, foreign_pages
from outliers.ranking.requirements import why_skipped
from outliers.runtime.local_batches import read_locally
from outliers.text.batches import Reading
from outliers.text.document import Document
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.language import language_code


@dataclass(frozen=True)
class Built:
    contents: Contents
    examples: Collection
    rows: np.ndarray
    """The examples that were counted: no copies, and none in another language."""


def build_dictionary(
    documents: Iterable[Document | str],
    *,
    language: str | None = None,
    reading: Reading | None = None,
    jobs: int = 1,
    min_documents: int = 1,
    about: str = "",
) -> Built:
    code = language and language_code(language)
    examples = Collection(read_locally(documents, reading or Reading(), jobs))
    if not len(examples.distinct):
        raise OutliersError(f"no example could be read{why_skipped(examples.skipped)}")
    code = code or collection_language(examples)
    rows = np.setdiff1d(examples.distinct, foreign_pages(examples, code))
    if not len(rows):
        rows = examples.distinct
    contents = count_examples(examples, rows, Analyzer.of(code), min_documents)
    if not len(contents.terms):
        raise OutliersError(
            f"no word but stop words is in {counted(min_documents, 'example')} or more; "
            "give more or longer examples"
        )
    about = about or f"Built from {counted(len(rows), 'example document')}."
    return Built(contents._replace(about=about), examples, rows)
