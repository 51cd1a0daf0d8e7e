"""Order search results by relevance, and draw the line."""

import math
from collections.abc import Sequence

import numpy as np

from outliers.errors import OutliersError
from outliers.filtering.bags import Bags, count_bags
from outliers.filtering.hits import Hit, Passage
from outliers.filtering.matches import QueryMatch, domain_weights
from outliers.filtering.model import bundled_models, probability
from outliers.filtering.odds import both, domain_odds, query_odds, scorer_odds, semantic_odds
from outliers.filtering.reasons import Explainer
from outliers.ranking.dictionary.contents import Contents
from outliers.ranking.options import RankOptions
from outliers.ranking.requirements import requested_language
from outliers.ranking.scorers import Domain
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.language import commonest_language, detect_language

USUAL_THRESHOLD = 0.5
_MIN_RELEVANCE = 1e-4
"""A relevance of 0 is left to the results that no threshold keeps."""
_NO_TEXT = "has no words to judge by"
_LANGUAGE_SAMPLE = 200
_EMBEDDED_CHARACTERS = 2_000
_EMBEDDED_DICTIONARY_WORDS = 40


def judge(
    passages: Sequence[Passage],
    query: str,
    domain: Domain,
    options: RankOptions,
    scores: np.ndarray | None = None,
) -> list[Hit]:
    """Return a verdict for each passage, best first. Equals stay in the engine's order.

    `scores` are those of the user's own scorer, one for each passage.
    """
    analyzer = _choose_analyzer(passages, query, domain.dictionary, options)
    bags = count_bags(passages, query, analyzer)
    dictionary = domain.dictionary and domain.dictionary.stemmed(analyzer)
    match = QueryMatch(bags) if bags.vocabulary.asked else None
    if not match and (not dictionary or scores is not None):
        raise OutliersError(f"the query {query!r} holds no word; say what the results are about")
    weights = domain_weights(bags, dictionary) if dictionary else None
    odds = _word_odds(bags, match, weights, scores)
    if domain.encode:
        firsts = np.unique(bags.rows, return_index=True)[1]
        texts = dict(sorted(zip(bags.rows, passages, strict=True)))
        leads = [text.whole[:_EMBEDDED_CHARACTERS] for text in texts.values()]
        target = _target(query, dictionary, domain)
        odds = semantic_odds(bags, odds[firsts], domain.encode(leads), target, bundled_models())
        odds = odds[bags.rows]
    # A scorer may see something in a text of symbols or stop words.
    has_words = (bags.lengths > 0)[bags.rows]
    if scores is not None:
        has_words = np.array([bool(passage.whole) for passage in passages])
    relevance = (probability(odds).round(4).clip(_MIN_RELEVANCE) * has_words).tolist()

    order = np.lexsort((-(odds.round(9) if scores is None else scores), np.negative(relevance)))
    kept = {index for index in kept_of(order.tolist(), relevance, options) if has_words[index]}
    kept_rows = np.isin(np.arange(len(bags.lengths)), [bags.rows[index] for index in kept])
    explainer = Explainer(bags, weights, kept_rows, match.is_whole if match else None)

    def reason(index: int) -> str:
        if not has_words[index]:
            return _NO_TEXT
        keep = index in kept
        words = explainer.reason(bags.rows[index], keep)
        if scores is not None:
            words = f"scored {scores[index]:.4g}; {words}"
        if keep != (relevance[index] >= USUAL_THRESHOLD):
            return f"{'a weak match within' if keep else 'a match, but below'} the cut-off: {words}"
        if domain.encode:
            return f"{'close' if keep else 'far'} in meaning; {words}"
        return words

    return [Hit(index, relevance[index], index in kept, reason(index)) for index in order.tolist()]


def kept_of(order: list[int], relevance: Sequence[float], options: RankOptions) -> list[int]:
    if options.top is not None:
        return order[: options.top]
    sensitivity = options.sensitivity or 1
    cut = sensitivity / (1 + sensitivity) if options.threshold is None else options.threshold
    return [index for index in order if relevance[index] >= cut]


def _choose_analyzer(
    passages: Sequence[Passage], query: str, dictionary: Contents | None, options: RankOptions
) -> Analyzer:
    requested = requested_language(options.language, dictionary)
    if dictionary and dictionary.analyzer:
        return dictionary.analyzer
    # One snippet is often too short to tell, so all of them together get a vote too.
    texts = sorted(passage.whole for passage in passages)
    sample = texts[:: math.ceil(len(texts) / _LANGUAGE_SAMPLE)]
    votes = map(detect_language, [query, " ".join(sample), *sample])
    return Analyzer.of(requested or commonest_language(votes))


def _word_odds(
    bags: Bags, match: QueryMatch | None, weights: np.ndarray | None, scores: np.ndarray | None
) -> np.ndarray:
    """Return the log-odds of each result, copies included."""
    models, odds = bundled_models(), []
    if match:
        odds.append(query_odds(bags, match, models)[bags.rows])
    if scores is not None:
        odds[0] = scorer_odds(scores, odds[0], bags.rows, models)
    if weights is not None:
        odds.append(domain_odds(bags, weights, models)[bags.rows])
    return both(*odds) if len(odds) == 2 else odds[0]


def _target(query: str, dictionary: Contents | None, domain: Domain) -> np.ndarray:
    """Return the direction of what is wanted: the query's, the domain's, or between the two."""
    assert domain.encode
    directions = [domain.encode([query])[0]] if query else []
    if domain.example_embeddings is not None:
        directions.append(domain.example_embeddings.mean(axis=0))
    elif dictionary:
        entries = sorted(dictionary.terms, key=lambda entry: -entry.weight)
        words = ", ".join(entry.word for entry in entries[:_EMBEDDED_DICTIONARY_WORDS])
        directions.append(domain.encode([words])[0])
    target = np.sum(directions, axis=0)
    return target / np.linalg.norm(target)
