"""Whether two pages belong to one site. Any page has a heading, so a fit alone proves nothing."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.repairing.parsing.similarity import key_of

SiteMatch = Literal["same", "unknown", "other"]

_HOST = re.compile(r"\s*(?:https?:)?//([^/?#:]*)", re.IGNORECASE)
_SUFFIX = re.compile(r"(?:\.(?:co|com|org|net|gov|ac|edu|or|ne))?\.[a-z]+$")
MIN_FULL_PAGE_TEXTS = 40
"""With this many texts, two pages of one site would have a menu or a footer in common."""
_MIN_OWN_LINKS = 5
_MIN_SHARED_TEXT = 0.3
_MIN_SHARED_TEXT_AFTER_A_MOVE = 0.5


@dataclass(frozen=True)
class SiteIdentity:
    declared: frozenset[str]
    """The names that the page gives its site, by its canonical address and `og:site_name`."""
    linked: frozenset[str]
    """The site that most of its links lead to."""
    texts: frozenset[str]

    @classmethod
    def of(cls, page: ParsedPage) -> "SiteIdentity":
        declared = {_site(address) for address in own_addresses(page)}
        if "og:site_name" in page.declared:
            declared.update(page.declared["og:site_name"].keys)
        links = Counter(_site(link.get("href", "")) for link in page.root.iter("a"))
        linked = [site for site, count in links.most_common() if site and count >= _MIN_OWN_LINKS]
        texts = frozenset(key for key in page.node_keys if len(key) > 3)
        return cls(frozenset(declared - {""}), frozenset(linked[:1]), texts)


def site_match(old: SiteIdentity, new: SiteIdentity) -> SiteMatch:
    shared = len(old.texts & new.texts) / max(min(len(old.texts), len(new.texts)), 1)
    if old.declared and new.declared:
        # One publisher's sites link to each other and share much of their menus.
        is_same = old.declared & new.declared or shared >= _MIN_SHARED_TEXT_AFTER_A_MOVE
        return "same" if is_same else "other"
    if old.declared & new.linked or old.linked & new.declared or shared >= _MIN_SHARED_TEXT:
        return "same"
    return "other" if _never_names(old, new) or _never_names(new, old) else "unknown"


def _never_names(page: SiteIdentity, other: SiteIdentity) -> bool:
    """A full page mentions its own site somewhere, if only in the footer."""
    if not other.declared or len(page.texts) < MIN_FULL_PAGE_TEXTS:
        return False
    return not any(name in text for name in other.declared for text in page.texts)


def is_restyled(old: ParsedPage, new: ParsedPage) -> bool:
    """Tell whether two pages differ in the names of their classes, but not in their build."""

    def build(page: ParsedPage) -> list[tuple[str, bool]]:
        return list(
            dict.fromkeys(
                (tag, len(signature) > 1)
                for tag, signature in zip(page.tags, page.signatures, strict=True)
            )
        )

    return build(old) == build(new) and any(has_class for _, has_class in build(new))


def own_addresses(page: ParsedPage) -> list[str]:
    links = [link for link in page.root.iter("link") if link.get("rel") == "canonical"]
    declared = page.declared.get("og:url")
    return [link.get("href", "") for link in links] + (declared.texts if declared else [])


def _site(address: str) -> str:
    """Return `example` for `https://shop.example.co.uk/a`, and nothing for a relative address."""
    match = _HOST.match(address)
    return key_of(_SUFFIX.sub("", match[1].lower()).rpartition(".")[2]) if match else ""
