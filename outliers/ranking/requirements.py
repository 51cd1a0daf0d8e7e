"""What a collection and a dictionary must be for a ranking to mean anything."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from outliers.errors import OutliersError
from outliers.phrases import counted, listed, shortened
from outliers.ranking.collection import Collection
from outliers.ranking.dictionary.contents import Contents
from outliers.ranking.languages import collection_language
from outliers.text.document import Skipped
from outliers.text.words.analyzer import Analyzer, Engine
from outliers.text.words.language import UNKNOWN, language_code, language_name

if TYPE_CHECKING:
    from outliers.text.words.terms import Terms

MIN_INPUTS = 4
_MIN_SHARE_IN_LANGUAGE = 0.1


def require_enough(collection: Collection) -> None:
    readable = len(collection.ranked)
    inputs = readable + len(collection.skipped)
    if readable < min(inputs, 2):
        if inputs == 1:
            raise OutliersError(
                f"the only input could not be read{why_skipped(collection.skipped)}"
            )
        subject = "only one" if readable else "none"
        raise OutliersError(
            f"{subject} of the {counted(inputs, 'input')} could be read"
            + why_skipped(collection.skipped)
        )
    if inputs < MIN_INPUTS:
        raise OutliersError(
            f"got {counted(inputs, 'document')}, but an outlier shows only beside others; "
            f"give at least {MIN_INPUTS}, and 15 or more for a sound ranking"
        )


def why_skipped(skipped: Sequence[Skipped]) -> str:
    """Return the end of a message: the kinds of skip, and one example."""
    if not skipped:
        return ""
    kinds = Counter(skip.kind for skip in skipped).most_common()
    example = next(skip for skip in skipped if skip.kind == kinds[0][0])
    tally = listed([f"{count:,} {kind}" for kind, count in kinds])
    return f" ({tally}); {shortened(example.id, 80)}: {example.reason}"


def requested_language(language: str | None, dictionary: Contents | None) -> str | None:
    """Return the language that an option or the dictionary sets, if either does."""
    code = language and language_code(language)
    theirs = dictionary and dictionary.analyzer and dictionary.analyzer.language
    if code and theirs and code != theirs:
        raise OutliersError(
            f"the dictionary is in {language_name(theirs)}, but the language is set to "
            f"{language_name(code)}; leave that option out, or use another dictionary"
        )
    return code or theirs or None


def choose_analyzer(
    collection: Collection, language: str | None, dictionary: Contents | None, engine: Engine
) -> Analyzer:
    requested = requested_language(language, dictionary)
    if not (dictionary and dictionary.analyzer):
        return Analyzer.of(requested or collection_language(collection), engine)
    detected = Counter(collection.pages[row].language for row in collection.distinct)
    in_language = detected[requested or UNKNOWN] + detected[UNKNOWN]
    if not language and in_language < _MIN_SHARE_IN_LANGUAGE * detected.total():
        raise OutliersError(
            f"the dictionary is in {language_name(dictionary.analyzer.language)}, but the "
            f"documents are in {language_name(collection_language(collection))}; "
            "build one from examples in their language, or rank without it"
        )
    return Analyzer(dictionary.analyzer.language, dictionary.analyzer.stemming, engine)


def require_match(terms: "Terms", dictionary: Contents | None) -> None:
    if dictionary and not any(dictionary.terms.find(terms.stems)):
        raise OutliersError(
            "the dictionary matches no word in these documents; "
            "choose one for their domain, or rank without it"
        )
