"""Count example documents into a dictionary. The counts add up over batches."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from outliers.ranking.collection import Collection
from outliers.ranking.dictionary.contents import Contents, DictionaryEntry, LengthIndex
from outliers.text.batches import Batch
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.terms import FORM, count_terms, document_frequencies, unit_rows

MAX_TERMS = 50_000


def count_examples(
    examples: Collection, rows: np.ndarray, analyzer: Analyzer, min_documents: int = 1
) -> Contents:
    columns: dict[str, int] = {}
    totals = np.zeros((3, 0))
    words: Counter[str] = Counter()
    for keys, sums, word_counts in examples.map_rows(_count_batch, rows, analyzer):
        places = [columns.setdefault(key, len(columns)) for key in keys]
        totals = np.pad(totals, ((0, 0), (0, len(columns) - totals.shape[1])))
        totals[:, places] += sums
        words.update(word_counts)

    by_use = sorted(words, key=lambda word: (words[word], word))
    display = dict(zip(analyzer.stems(by_use), by_use, strict=True))
    stems, forms = [], []
    for key, (uses, documents, weight) in zip(columns, totals.T.tolist(), strict=True):
        if documents < min_documents:
            continue
        # Rounded as the file holds it, so that saving changes no ranking.
        numbers = int(uses), int(documents), float(f"{weight / len(rows):.3g}")
        if key.startswith(FORM):
            forms.append(DictionaryEntry(key[1:], key[1:], *numbers))
        else:
            stems.append(DictionaryEntry(key, display[key], *numbers))
    return Contents(_commonest(stems), _commonest(forms), analyzer=analyzer, examples=len(rows))


def _count_batch(
    batch: Batch, rows: np.ndarray, analyzer: Analyzer
) -> tuple[list[str], np.ndarray, dict[str, int]]:
    terms = count_terms(batch.tokens.take(rows).compacted(), analyzer)
    sums = [
        terms.counts.sum(axis=0),
        document_frequencies(terms.counts),
        unit_rows(terms.damped).sum(axis=0),
    ]
    word_counts = terms.word_counts.sum(axis=0).tolist()
    return terms.keys, np.array(sums), dict(zip(terms.words, word_counts, strict=True))


def _commonest(entries: Iterable[DictionaryEntry]) -> LengthIndex:
    ordered = sorted(entries, key=lambda entry: (-entry.documents, -entry.uses, entry.stem))
    return LengthIndex(ordered[:MAX_TERMS])
