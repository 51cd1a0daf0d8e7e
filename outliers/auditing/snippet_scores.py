"""Measure each passage, title and link against the rest of its page, and against the site."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np

from outliers.auditing.baseline import Baseline, Wording, share_of, values_at
from outliers.auditing.model import MIN_TRADE_MASS, Features
from outliers.auditing.pitch import pitch_of
from outliers.auditing.reading.anchors import NOT_LATIN, AnchorForm
from outliers.auditing.reading.batch import Place
from outliers.auditing.site import Part, Site
from outliers.text.words.language import UNKNOWN, detect_language
from outliers.text.words.lexicon import Lexicon
from outliers.text.words.splitting import split_words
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
_LANGUAGE_SAMPLE = 400
_NEARBY = ("trade_share", "selling", "pitch", "off_page", "surprise")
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
        **_of_pitch(part, chosen, baseline),
        "few_pages": baseline.few_pages[rows],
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
    titles = part.by_page(part.at(Place.TITLE) & ~part.is_template)
    titles.sort_indices()
    is_in_title = values_at(titles, by_entry(counts, pages), counts.indices) > 0
    # With too little context, a snippet counts as having an ordinary overlap and cosine.
    return {
        "off_page": has_context * (0.3 - overlap),
        "page_distance": has_context * english * (0.4 - cosine),
        "strange": share_of(counts, novelty * (vocabulary.general[counts.indices] > 0)),
        "in_title": np.sqrt(row_sums(counts, is_in_title * rarity)) * ~part.at(Place.TITLE)[chosen],
        "new_words": row_sums(counts, novelty),
    }


def _of_language(
    part: Part, chosen: np.ndarray, baseline: Baseline, features: Features
) -> Features:
    places = part.snippets.places[chosen]
    size = np.diff(part.counts.indptr)[part.snippets.texts[chosen]]
    is_new = features["unseen"] + features["unknown"] > _MIN_FOREIGN_SHARE
    is_new |= features["english"] > 0.5 + baseline.words.english[part.rows[chosen]]
    other_language, other_script, foreign = np.zeros((3, len(chosen)))
    doubted = np.flatnonzero(is_new & (size >= _MIN_PASSAGE_STEMS) & (places < Place.TITLE))
    site = baseline.words.site
    languages = np.array(_languages_of(part, chosen[doubted]), dtype=str)
    of_pages = site.languages[part.rows[chosen[doubted]]]
    other_language[doubted] = (
        (languages != UNKNOWN) & (of_pages != UNKNOWN) & (languages != of_pages)
    )
    # A language that the site has no other page in is the strangest.
    pages_in = baseline.pages_in
    fellows = np.array([pages_in[code] for code in languages.tolist()]) - (languages == of_pages)
    foreign[doubted] = (languages != UNKNOWN) / (1 + np.maximum(fellows, 0))
    for at in np.flatnonzero(is_new & (places == Place.TITLE)).tolist():
        other_script[at] = _is_in_other_script(part, chosen[at], baseline.words.site.language)
    return {"other_language": other_language, "foreign": foreign, "other_script": other_script}


def _of_links(
    part: Part, chosen: np.ndarray, features: Features, host_pages: dict[str, int]
) -> Features:
    is_link = part.at(Place.LINK)[chosen]
    pages, texts = part.snippets.pages[chosen[is_link]], part.snippets.texts[chosen[is_link]]
    linking = part.batch.by_host(host_pages.__getitem__)[texts]
    forms = part.batch.anchor_forms[np.cumsum(part.batch.link_hosts >= 0)[texts] - 1]
    of_links = dict(zip(AnchorForm._fields, forms.T, strict=True))
    # Such letters are no news on a page in a language that has them.
    facts = part.batch.pages
    of_links["has_accents"] *= np.array([page.language == "en" for page in facts])[pages]
    of_links["has_script"] *= np.array([_is_latin(page.language) for page in facts])[pages]
    of_links["known_host"] = np.log(np.clip(linking, 1, _KNOWN_HOST_PAGES))
    of_links["page_links"] = np.log(np.bincount(pages)[pages])
    of_links |= {f"nearby_{name}": _nearby(features[name][is_link], pages) for name in _NEARBY}
    values = np.zeros((len(of_links), len(chosen)))
    values[:, is_link] = list(of_links.values())
    return dict(zip(of_links, values, strict=True))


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


def _of_pitch(part: Part, chosen: np.ndarray, baseline: Baseline) -> Features:
    texts, pages = part.snippets.texts[chosen], part.snippets.pages[chosen]
    sums, lengths = baseline.words.pitches[part.start][texts], part.batch.tokens.lengths[texts]
    page_sums, page_lengths = (one[pages] for one in baseline.words.page_pitches(part))
    is_own = part.is_own_text[chosen]
    pitch, rest = pitch_of(sums, lengths), page_lengths - lengths * is_own
    return {
        "pitch": pitch,
        "page_pitch": pitch_of(page_sums - sums * is_own, rest),
        "page_share": is_own * lengths / (lengths + rest + 1),
    }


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


def _languages_of(part: Part, snippets: np.ndarray) -> list[str]:
    """Confirm the detector, which takes names and code for foreign text, by its stop words."""
    answers = []
    for text in part.snippets.texts[snippets].tolist():
        words = split_words(part.batch.text(text)[:_LANGUAGE_SAMPLE])
        language = detect_language(" ".join(words))
        stop = stop_words(language) if language != UNKNOWN else frozenset()
        marks = sum((len(word) > 1 and word in stop) or not word.isascii() for word in words)
        answers.append(language if 6 * marks >= len(words) else UNKNOWN)
    return answers


def _is_in_other_script(part: Part, title: int, language: str) -> bool:
    """Whether a page in the site's language has a title in letters that it otherwise lacks."""
    snippets, page = part.snippets, part.snippets.pages[title]
    letters = len(NOT_LATIN.findall(part.batch.text(snippets.texts[title])))
    if letters < _MIN_FOREIGN_LETTERS or part.batch.pages[page].language != language:
        return False
    blocks = snippets.texts[(snippets.pages == page) & (snippets.places == Place.MAIN)]
    return len(NOT_LATIN.findall(" ".join(map(part.batch.text, blocks.tolist())))) < letters


@cache
def _is_latin(language: str) -> bool:
    """Whether a language is known to be written in Latin letters, as its stop words show."""
    words = "".join(stop_words(language)) if language != UNKNOWN else ""
    return 2 * len(NOT_LATIN.findall(words)) < len(words)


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
