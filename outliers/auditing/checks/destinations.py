"""Other sites that a page opens unasked, by forwarding or in a frame. Only the address tells."""

from collections.abc import Iterator

from outliers.auditing.addresses import host_in
from outliers.auditing.evidence import Evidence
from outliers.auditing.findings import AuditFinding, Detail
from outliers.auditing.model import MIN_TRADE_MASS
from outliers.auditing.reading.batch import address_words
from outliers.auditing.vocabulary import Vocabulary
from outliers.text.words.tokens import tokenize


def stray_destinations(evidence: Evidence) -> Iterator[AuditFinding]:
    found = list(_destinations(evidence))
    if not found:
        return
    tokens = tokenize([address_words(key, host_in(key)) for _, _, key in found])
    vocabulary = Vocabulary([tokens.lexicon], [evidence.site.language])
    # With no text to weigh them against, words that are only near a trade must not add up.
    strengths = vocabulary.strengths.multiply(vocabulary.strengths >= MIN_TRADE_MASS)
    masses = (vocabulary.counts_of(tokens) @ strengths).toarray() * ~evidence.words.own_trades
    for (row, action, key), mass in zip(found, masses, strict=True):
        if mass.any():
            host, trade = host_in(key), vocabulary.trades.names[mass.argmax()]
            reason = f"The page {action} {host}, whose address reads like {trade}."
            detail = Detail(key, float(mass.max()))
            yield evidence.finding(
                row, "links", "problem", reason, detail, f"Pages that open {host}"
            )


def _destinations(evidence: Evidence) -> Iterator[tuple[int, str, str]]:
    """Skipped pages count too: one that only forwards has no text to read."""
    site = evidence.site
    for row, page in enumerate(site.pages):
        if site.is_example[row] or evidence.off_topic[row]:
            continue
        actions = dict.fromkeys(page.frames, "loads a frame from")
        actions[page.forwards_to] = "sends its visitors to"
        for key, action in actions.items():
            if (host := host_in(key)) and not site.structure.is_own(host):
                yield row, action, key
