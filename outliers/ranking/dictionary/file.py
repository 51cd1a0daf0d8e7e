"""The dictionary file: saved statistics, a typed word list, or both."""

import os
import re
from difflib import get_close_matches
from pathlib import Path

from outliers.errors import OutliersError
from outliers.files import PathLike, read_text, write_text
from outliers.phrases import listed, shortened
from outliers.ranking.dictionary.contents import (
    Contents,
    DictionaryEntry,
    LengthIndex,
    typed_contents,
)
from outliers.stored_formats import check_version
from outliers.text.formats.terminal_codes import without_terminal_codes
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.language import language_code
from outliers.text.words.splitting import split_words
from outliers.text.words.stop_words import STOP_LIST

FORMAT_VERSION = 1

_SETTING = re.compile(
    r"#\s*(outliers-dictionary|language|stemming|stop-list|examples|about)\s*:(.*)", re.I
)
_SEPARATORS = re.compile(r'[\s,;"]+')
_COMMENT = re.compile(r"(^|\s)#.*")
_HEADINGS = {"word", "words", "term", "terms", "keyword", "keywords", "count", "frequency"}
_TABLE_HEADER = re.compile(r'(?:(?:key)?word|term)s?"? *([,;\t])', re.I)
_MAX_TITLE_LINES = 5
_NOT_WORDS = re.compile(r"\s*(https?://|<[!?a-z]|\[?\{\s*\")", re.I)
_MAX_USES = 10**15


def bundled_dictionaries() -> dict[str, Path]:
    package = Path(__file__).parents[2]
    # A wheel holds the folder inside the package; a checkout holds it beside.
    folder = next(
        filter(Path.is_dir, (home / "dictionaries" for home in (package, package.parent)))
    )
    return {path.name: path for path in sorted(folder.glob("*.txt"))}


def _find_dictionary(name: PathLike) -> Path:
    """Return the file of that name if there is one, else the bundled dictionary."""
    if not isinstance(name, str | os.PathLike):
        raise OutliersError(
            f"a dictionary is a Dictionary, a file or a bundled name, not {type(name).__name__}; "
            "for a list of words, pass Dictionary(words)"
        )
    path, bundled = Path(name), bundled_dictionaries()
    for candidate in (path, Path(f"{name}.txt")):
        if candidate.exists() and not candidate.is_dir():
            return candidate
    found = bundled.get(str(name).lower().removesuffix(".txt") + ".txt")
    if found:
        return found
    if path.is_dir():
        raise OutliersError(f"{name} is a folder, not a dictionary; pass examples with --like")
    if close := get_close_matches(path.stem.lower(), [Path(one).stem for one in bundled], 1, 0.8):
        raise OutliersError(f"no dictionary {name}; did you mean {close[0]}.txt?")
    raise OutliersError(
        f"no dictionary {name}: there is no such file, and the bundled ones are "
        + listed(list(bundled), most=len(bundled))
    )


def read_dictionary(name: PathLike) -> Contents:
    text = without_terminal_codes(read_text(_find_dictionary(name)))
    lines = [line.strip(' \t,;"\ufeff') for line in text.splitlines()]
    settings: dict[str, str] = {}
    for match in filter(None, map(_SETTING.match, lines)):
        key = match[1].lower()
        earlier = settings.get(key, "") if key == "about" else ""
        settings[key] = f"{earlier} {match[2].strip()}".strip()
    rows = [(number, _COMMENT.sub("", line)) for number, line in enumerate(lines, 1)]
    rows = [(number, line) for number, line in rows if line]
    try:
        read = _read_saved if "outliers-dictionary" in settings else _read_typed
        contents = read(rows, settings)
    except OutliersError as error:
        raise OutliersError(f"dictionary {name}: {error}") from None
    if not contents.typed and not len(contents.terms):
        raise OutliersError(f"dictionary {name} holds no words; type some, one a line")
    return contents._replace(about=settings.get("about", ""))


def write_dictionary(contents: Contents, path: PathLike) -> None:
    lines = [f"# outliers-dictionary: {FORMAT_VERSION}"]
    lines += [f"# about: {line}" for line in contents.about.splitlines()]
    if contents.analyzer:
        lines += [
            f"# language: {contents.analyzer.language}",
            f"# stemming: {contents.analyzer.stemming}",
            f"# stop-list: {STOP_LIST}",
        ]
    lines += [f"# examples: {contents.examples}", *contents.typed]
    if contents.examples:
        lines.append("# Columns: stem, word, uses, documents, weight. A bare word may be added.")
        for heading, index in (("[terms]", contents.terms), ("[forms]", contents.forms)):
            lines += [heading, *("\t".join(map(str, entry)) for entry in index)]
    write_text(path, "\n".join(lines) + "\n")


def _read_typed(rows: list[tuple[int, str]], settings: dict[str, str]) -> Contents:
    if any(line.lower() == "[terms]" for _, line in rows):
        raise OutliersError("its '# outliers-dictionary: 1' header is missing; build it again")
    if rows and rows[0][1].startswith(("{\\rtf", "%PDF")):
        raise OutliersError("it is a formatted document; save it as plain text")
    is_page = rows and rows[0][1].lower().startswith(("<!doctype", "<html", "<?xml"))
    if is_page or 2 * sum(bool(_NOT_WORDS.match(line)) for _, line in rows) > len(rows):
        raise OutliersError("it holds URLs or markup, not words; pass example pages with --like")
    lines = list(map(split_words, _first_column([line for _, line in rows])))
    if len(lines) > 1 and _HEADINGS.issuperset(lines[0]):
        del lines[0]
    return typed_contents(lines, _analyzer(settings))


def _first_column(lines: list[str]) -> list[str]:
    """Of a table of words and figures, as a keyword tool exports, take the words alone."""
    lines = [line for line in lines if not line.startswith("```")]
    for place, line in enumerate(lines[:_MAX_TITLE_LINES]):
        if header := _TABLE_HEADER.match(line):
            rows = [row.partition(header[1]) for row in lines[place + 1 :]]
            if 2 * sum(any(map(str.isdigit, rest)) for _, _, rest in rows) > len(rows):
                words = [first for first, _, _ in rows]
                return words[:-1] if words[-1].lower() == "total" else words
    return lines


def _read_saved(rows: list[tuple[int, str]], settings: dict[str, str]) -> Contents:
    version = settings["outliers-dictionary"]
    check_version(int(version) if re.fullmatch("[0-9]{1,9}", version) else 0, FORMAT_VERSION, "it")
    if settings.get("stop-list", STOP_LIST) != STOP_LIST:
        raise OutliersError(f"it uses the unknown stop list {settings['stop-list']!r}")
    examples = settings.get("examples", "0")
    if not re.fullmatch("[0-9]{1,12}", examples):
        raise OutliersError(f"'examples: {examples}' is not a count")
    sections: dict[str, list[DictionaryEntry]] = {"[terms]": [], "[forms]": []}
    entries = sections["[terms]"]
    typed: list[str] = []
    for number, line in rows:
        if line.lower() in sections:
            entries = sections[line.lower()]
        elif len(cells := _SEPARATORS.split(line)) > 2 and cells[2].isdigit():
            entries.append(_entry(cells, number, int(examples)))
        else:
            typed += split_words(line)
    analyzer = _analyzer(settings)
    if sections["[terms]"] and analyzer is None:
        raise OutliersError("its '# language:' line is missing")
    terms, forms = map(LengthIndex, sections.values())
    return Contents(terms, forms, tuple(typed), analyzer, int(examples) if len(terms) else 0)


def _entry(cells: list[str], number: int, examples: int) -> DictionaryEntry:
    try:
        stem, word, uses, documents, weight = cells
        entry = DictionaryEntry(stem, word, int(uses), int(documents), float(weight))
        counts_fit = 0 < entry.documents <= min(examples, entry.uses) and entry.uses < _MAX_USES
        if counts_fit and 0 < entry.weight <= 1:
            return entry
    except ValueError:
        pass
    raise OutliersError(
        f"line {number} ({shortened(' '.join(cells), 50)}) is not a stem, a word, two counts "
        f"and a weight that fit {examples} examples"
    )


def _analyzer(settings: dict[str, str]) -> Analyzer | None:
    if "language" not in settings:
        return None
    usual = Analyzer.of(language_code(settings["language"]))
    return Analyzer(usual.language, settings.get("stemming", usual.stemming).lower())
