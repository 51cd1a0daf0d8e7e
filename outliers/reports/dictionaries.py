"""Dictionaries, shown to people and to programs."""

from typing import Any

from outliers.phrases import counted, listed
from outliers.ranking.dictionary.contents import Contents, DictionaryEntry
from outliers.reports.data import print_data
from outliers.reports.terminal import Column, plain, print_table, remark
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.language import language_name

_WORDS_A_LENGTH = 8


def print_dictionary(name: str, contents: Contents, form: str, every_term: bool) -> None:
    facts = _facts(name, contents)
    analyzer = contents.analyzer or Analyzer()
    index = contents.stemmed(analyzer).terms
    if form != "table":
        terms = [entry._asdict() for entry in index]
        print_data(form, facts | {"entries": terms}, terms, DictionaryEntry._fields)
        return
    if contents.about:
        print(plain(contents.about), end="\n\n")
    general = analyzer.general_frequencies()

    def typicality(entry: DictionaryEntry) -> float:
        return -entry.weight / (general.get(entry.stem, 0.0) + 1e-4)

    rows = []
    for length, entries in sorted(index.by_length.items()):
        words = [entry.word for entry in sorted(entries.values(), key=typicality)]
        shown = words if every_term else words[:_WORDS_A_LENGTH]
        rows.append([length, f"{len(words):,}", ", ".join(shown)])
    heading = "words" if every_term else "most typical words"
    print_table([Column("stem length", "right"), Column("terms", "right"), Column(heading)], rows)
    origin = counted(contents.examples, "example") if contents.examples else "a typed list"
    language = (
        language_name(analyzer.language) if contents.analyzer else "the collection's language"
    )
    print(f"\n{plain(name)} has {counted(len(index), 'term')} from {origin}, in {language}.")
    stems = analyzer.stems(contents.typed)
    if idle := [word for word, stem in zip(contents.typed, stems, strict=True) if not stem]:
        remark(f"Left out as stop words or single letters: {listed(idle, 10)}.")


def print_catalogue(dictionaries: dict[str, Contents], form: str) -> None:
    records = [_facts(name, contents) for name, contents in dictionaries.items()]
    if form != "table":
        print_data(form, {"dictionaries": records}, records, list(records[0]))
        return
    counts = [Column("terms", "right", False), Column("examples", "right", False)]
    rows = [
        [row["name"], f"{row['terms']:,}", row["examples"] or "typed", row["about"].split(". ")[0]]
        for row in records
    ]
    print_table([Column("name", wrap=False), *counts, Column("about")], rows)
    print(f"\n{len(rows)} dictionaries are bundled; `outliers dict show NAME` says more of one.")


def _facts(name: str, contents: Contents) -> dict[str, Any]:
    return {
        "name": name,
        "about": contents.about,
        "language": contents.analyzer and contents.analyzer.language,
        "examples": contents.examples,
        "terms": len(contents.stemmed(contents.analyzer or Analyzer()).terms),
    }
