"""Pieces of the sentences that several checks write."""

from collections.abc import Iterable, Sequence

from outliers.auditing.addresses import host_in, link_key
from outliers.auditing.suspects import Suspect, Verdict
from outliers.phrases import shortened


def why(verdict: Verdict, otherwise: str) -> str:
    """Return "reads like pharmacy spam (viagra, pills)", or `otherwise` with the words."""
    claim = f"reads like {verdict.trade}" if verdict.trade else otherwise
    return f"{claim} ({', '.join(verdict.words)})" if verdict.words else claim


def worst(suspects: Iterable[Suspect]) -> Suspect:
    return max(suspects, key=lambda suspect: suspect.verdict.score)


def by_cause(suspects: Sequence[Suspect]) -> list[list[Suspect]]:
    """Set what is on several pages apart from what is on this one alone."""
    sets = ([one for one in suspects if (one.repeats > 1) == shared] for shared in (False, True))
    return list(filter(None, sets))


def group_of(suspect: Suspect, what: str) -> str | None:
    """A text that stands on several pages has one cause, such as a theme's file."""
    return f"{what}: {shortened(suspect.wording, 60)}" if suspect.repeats > 1 else None


def hosts_of(links: Sequence[Suspect]) -> list[str]:
    return list(dict.fromkeys(host_in(link_key("", link.url) or "") for link in links))


def links_text(links: Sequence[Suspect]) -> str:
    return "; ".join(dict.fromkeys(link.text.replace("\n", " → ").strip() for link in links))
