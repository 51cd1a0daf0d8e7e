"""Order search results by relevance, and draw the line."""

import math
from collections.abc import Sequence

import numpy as np

from outliers.errors import OutliersError
from outliers.filtering import odds as model
from outliers.filtering.bags import Bags, count_bags
from outliers.filtering.hits import Hit, Passage
from outliers.filtering.matches import domain_weights, match_domain, match_query
from outliers.filtering.reasons import Explainer
from outliers.ranking.dictionary.contents import Contents
from outliers.ranking.options import RankOptions
from outliers.ranking.requirements import requested_language
from outliers.ranking.scorers import Domain
from outliers.text.words.analyzer import Analyzer
from outliers.text.words.language import commonest_language, detect_language

_NO_TEXT = "has no words to judge by"
_LANGUAGE_SAMPLE = 200
_EMBEDDED_CHARACTERS = 2_000
_EMBEDDED_DICTIONARY_WORDS = 40


def judge(
    passages: Sequence[Passage], query: str, domain: Domain, options: RankOptions
) -> list[Hit]:
    """Return a verdict for each passage, best first. Equals stay in the engine's order."""
    analyzer = _choose_analyzer(passages, query, domain.dictionary, options)
    bags = count_bags(passages, query, analyzer)
    dictionary = domain.dictionary and domain.dictionary.stemmed(analyzer)
    if not bags.vocabulary.asked and not dictionary:
        raise OutliersError(f"the query {query!r} holds no word; say what the results are about")
    weights = domain_weights(bags, dictionary) if dictionary else None
    odds = _lexical_odds(bags, weights)
    if domain.encode:
        texts = dict(zip(bags.rows, passages, strict=True))
        leads = [texts[row].whole[:_EMBEDDED_CHARACTERS] for row in range(len(texts))]
        odds = model.semantic_odds(odds, domain.encode(leads), _target(query, dictionary, domain))
    has_words = bags.lengths > 0
    relevance = (model.probability(odds) * has_words)[bags.rows].round(4).tolist()

    order = sorted(range(len(passages)), key=lambda index: -relevance[index])
    kept = {index for index in kept_of(order, relevance, options) if has_words[bags.rows[index]]}
    kept_rows = np.isin(np.arange(len(odds)), [bags.rows[index] for index in kept])
    explainer = Explainer(bags, weights, kept_rows)

    def reason(index: int) -> str:
        row, keep = bags.rows[index], index in kept
        if not has_words[row]:
            return _NO_TEXT
        words = explainer.reason(passages[index], row, keep)
        if keep != (odds[row] >= 0):
            return f"{'a weak match within' if keep else 'a match, but below'} the cut-off: {words}"
        if domain.encode:
            return f"{'close' if keep else 'far'} in meaning; {words}"
        return words

    return [Hit(index, relevance[index], index in kept, reason(index)) for index in order]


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


def _lexical_odds(bags: Bags, weights: np.ndarray | None) -> np.ndarray:
    odds = []
    if bags.vocabulary.asked:
        fitted = model.QUERY.weights_for(len(bags.lengths))
        odds.append(model.query_odds(match_query(bags), bags.contexts, fitted))
    if weights is not None:
        odds.append(model.shared_odds(match_domain(bags, weights), bags.contexts, model.DOMAIN))
    return model.both(*odds) if len(odds) == 2 else odds[0]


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
