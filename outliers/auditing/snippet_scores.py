"""Measure each passage, title and link against the rest of its page, and against the site."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from outliers.auditing.baseline import Baseline, Wording, share_of, values_at
from outliers.auditing.model import MIN_TRADE_MASS, Features
from outliers.auditing.reading.batch import Place
from outliers.auditing.site import Part, Site
from outliers.text.words.language import UNKNOWN, detect_language
from outliers.text.words.lexicon import Lexicon
from outliers.text.words.stop_words import stop_words
from outliers.text.words.terms import by_entry, row_sums
from outliers.text.words.vectors import unit

_MIN_PASSAGE_STEMS = 6
MIN_NEW_WORDS = 2.5
_FULL_PASSAGE_STEMS = 12
_FULL_CONTEXT_STEMS = 30
_KNOWN_HOST_PAGES = 8
_LINKS_AROUND = 2
_YOU_AND_WE = Lexicon.of_words(["you", "your", "our", "we", "us"])
_MIN_FOREIGN_SHARE = 0.5
_NOT_LATIN = re.compile(r"[^\W\d\x00-\u036f\u1e00-\u1eff]")
_MIN_FOREIGN_LETTERS = 8


@dataclass(frozen=True)
class Measured:
    """Some snippets of one part."""

    snippets: np.ndarray
    features: Features
    trades: np.ndarray


def measure(part: Part, baseline: Baseline, host_pages: dict[str, int]) -> Measured:
    chosen = np.flatnonzero(_worth_judging(part, baseline))
    texts = part.snippets.texts[chosen]
    counts, rows = part.counts[texts], part.rows[chosen]
    size, sums = np.diff(counts.indptr), baseline.words.vocabulary.vectors_of(counts)
    wording = baseline.wording(counts, baseline.given_by(counts, rows), unit(sums))
    features = wording.features | {
        "prose": 1 - size / np.maximum(part.batch.tokens.lengths[texts], size + 1),
        "is_brief": np.maximum(np.log(_FULL_PASSAGE_STEMS / (size + 1)), 0),
        "addressing": _addressing(part, chosen),
        "few_pages": np.full(len(chosen), 1 / np.sqrt(baseline.trusted.sum() + 1)),
    }
    features |= _against_page(part, chosen, baseline, wording, sums)
    features |= _of_language(part, chosen, baseline, features)
    features |= _of_links(part, chosen, features, host_pages)
    return Measured(chosen, features, wording.trades)


def _against_page(
    part: Part, chosen: np.ndarray, baseline: Baseline, wording: Wording, sums: np.ndarray
) -> Features:
    """Compare each snippet with the rest of its page. `sums` holds the snippets' word vectors."""
    snippets, vocabulary = part.snippets, baseline.words.vocabulary
    pages, counts = snippets.pages[chosen], part.counts[snippets.texts[chosen]]
    is_context = part.at(Place.MAIN, Place.SIDE) & ~part.is_template
    context = part.by_page(is_context)
    context.sort_indices()
    # A link's anchor is in a block of the page, as a passage is itself one.
    is_shown_link = part.at(Place.LINK) & (snippets.parts < 0)
    within = ((is_context | is_shown_link) & ~part.is_template)[chosen]
    on_page = values_at(context, by_entry(counts, pages), counts.indices)
    elsewhere = on_page > by_entry(counts, within)
    rest_size = np.diff(context.indptr)[pages] - within * np.diff(counts.indptr)
    has_context = np.clip(rest_size / _FULL_CONTEXT_STEMS, 0, 1)

    chance = baseline.by_chance[counts.indices] / (baseline.trusted.sum() + 1)
    rarity = 1 / np.sqrt(1 + 20 * chance)
    overlap = row_sums(counts, elsewhere * rarity) / (row_sums(counts, rarity) + 1)
    novelty = ~elsewhere / (1 + wording.pages_with)
    rest = unit(vocabulary.vectors_of(context)[pages] - sums * within[:, None])
    cosine = np.einsum("ij,ij->i", unit(sums), rest)
    english = wording.features["english"] * baseline.words.english[pages + part.start]
    # With too little context, a snippet counts as having an ordinary overlap and cosine.
    return {
        "off_page": has_context * (0.3 - overlap),
        "page_distance": has_context * english * (0.4 - cosine),
        "strange": share_of(counts, novelty * (vocabulary.general[counts.indices] > 0)),
        "new_words": row_sums(counts, novelty),
    }


def _of_language(
    part: Part, chosen: np.ndarray, baseline: Baseline, features: Features
) -> Features:
    places = part.snippets.places[chosen]
    size = np.diff(part.counts.indptr)[part.snippets.texts[chosen]]
    is_new = features["unseen"] + features["unknown"] > _MIN_FOREIGN_SHARE
    is_new |= features["english"] > 0.5 + baseline.words.english[part.rows[chosen]]
    other_language, other_script = np.zeros((2, len(chosen)))
    doubted = np.flatnonzero(is_new & (size >= _MIN_PASSAGE_STEMS) & (places < Place.TITLE))
    other_language[doubted] = _are_in_other_language(part, chosen[doubted])
    for at in np.flatnonzero(is_new & (places == Place.TITLE)).tolist():
        other_script[at] = _is_in_other_script(part, chosen[at], baseline.words.site.language)
    return {
        "other_language": other_language,
        "other_script": other_script,
        # Few words of a trade are known in other languages, so each one there says more.
        "foreign_trade": other_language * features["sure_trade_mass"],
    }


def _of_links(
    part: Part, chosen: np.ndarray, features: Features, host_pages: dict[str, int]
) -> Features:
    is_link = part.at(Place.LINK)[chosen]
    pages, texts = part.snippets.pages[chosen[is_link]], part.snippets.texts[chosen[is_link]]
    linking = part.batch.by_host(host_pages.__getitem__)[texts]
    values = np.zeros((3, len(chosen)))
    values[:, is_link] = (
        _nearby(features["trade_share"][is_link], pages),
        _nearby(features["selling"][is_link], pages),
        np.log(np.clip(linking, 1, _KNOWN_HOST_PAGES)),
    )
    return dict(zip(("nearby_trade_share", "nearby_selling", "known_host"), values, strict=True))


def _worth_judging(part: Part, baseline: Baseline) -> np.ndarray:
    site, texts = baseline.words.site, part.snippets.texts
    sizes = np.diff(part.counts.indptr)
    masses = part.counts @ baseline.words.strongest
    # Most passages have only the site's usual words, and need no closer look.
    new_words = part.counts @ (1 / np.maximum(baseline.pages_with, 1))
    is_new = (sizes >= _MIN_PASSAGE_STEMS) & (new_words >= MIN_NEW_WORDS)
    is_shown_block = part.at(Place.MAIN, Place.SIDE)
    enough = np.where(
        is_shown_block, (is_new | (masses >= MIN_TRADE_MASS))[texts], sizes[texts] > 0
    )
    enough &= ~part.at(Place.HIDDEN_BLOCK) | ((sizes >= _MIN_PASSAGE_STEMS) | (masses > 0))[texts]
    is_ours = part.batch.by_host(site.structure.is_own) > 0
    return part.is_first & enough & ~is_ours[texts] & site.judged[part.snippets.pages + part.start]


def _addressing(part: Part, chosen: np.ndarray) -> np.ndarray:
    """Say how much more than the rest of its page each snippet speaks to the reader."""
    tokens, snippets = part.batch.tokens, part.snippets
    uses, lengths = tokens.uses_of(_YOU_AND_WE)[snippets.texts], tokens.lengths[snippets.texts]
    is_main, pages = part.at(Place.MAIN), snippets.pages[chosen]
    page_uses, page_lengths = (
        np.bincount(snippets.pages, values * is_main)[pages] - (values * is_main)[chosen]
        for values in (uses, lengths)
    )
    return np.sqrt(uses[chosen] / (lengths[chosen] + 10)) - np.sqrt(page_uses / (page_lengths + 50))


def _are_in_other_language(part: Part, snippets: np.ndarray) -> list[bool]:
    """Confirm the detector, which takes names and code for foreign text, by its stop words."""
    tokens, answers = part.batch.tokens, []
    words = tokens.lexicon.words() if len(snippets) else []
    for page, text in zip(
        part.snippets.pages[snippets], part.snippets.texts[snippets], strict=True
    ):
        numbers = tokens.numbers[tokens.offsets[text] : tokens.offsets[text + 1]][:60]
        own = [words[number] for number in numbers.tolist()]
        language = detect_language(" ".join(own))
        is_other = UNKNOWN != language != part.batch.pages[page].language != UNKNOWN
        stop = stop_words(language) if is_other else frozenset()
        is_prose = (
            6 * sum(len(w) > 1 and w in stop for w in own) >= len(own) or not own[0].isascii()
        )
        answers.append(is_other and is_prose)
    return answers


def _is_in_other_script(part: Part, title: int, language: str) -> bool:
    """Whether a page in the site's language has a title in letters that it otherwise lacks."""
    snippets, page = part.snippets, part.snippets.pages[title]
    letters = len(_NOT_LATIN.findall(part.batch.text(snippets.texts[title])))
    if letters < _MIN_FOREIGN_LETTERS or part.batch.pages[page].language != language:
        return False
    blocks = snippets.texts[(snippets.pages == page) & (snippets.places == Place.MAIN)]
    return len(_NOT_LATIN.findall(" ".join(map(part.batch.text, blocks.tolist())))) < letters


def _nearby(values: np.ndarray, pages: np.ndarray) -> np.ndarray:
    """Return the mean over the links just before and after each, since spam links come in rows."""
    total, count = np.zeros((2, len(values)))
    for step in range(1, _LINKS_AROUND + 1):
        same = pages[step:] == pages[:-step]
        total[step:] += same * values[:-step]
        total[:-step] += same * values[step:]
        count[step:] += same
        count[:-step] += same
    return total / np.maximum(count, 2)


def pages_by_host(site: Site) -> dict[str, int]:
    """Count the pages that link to each host, each in words of its own."""
    pages: Counter[str] = Counter()
    for part in site.parts:
        chosen = part.at(Place.LINK) & part.is_first
        hosts = part.batch.link_hosts[part.snippets.texts[chosen]].tolist()
        pairs = set(zip(hosts, part.snippets.pages[chosen].tolist(), strict=True))
        pages.update([part.batch.hosts[host] for host, _ in pairs])
    return pages
