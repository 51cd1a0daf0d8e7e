"""A page that shows search engines, or those who come from one, what it does not show others."""

from collections.abc import Sequence
from typing import NamedTuple

from outliers.auditing.addresses import host_in, key_of, location_of
from outliers.auditing.evidence import MAX_EXCERPT_LENGTH
from outliers.auditing.findings import AuditFinding, Detail
from outliers.auditing.reading.page import read_page
from outliers.phrases import listed, shortened
from outliers.text.document import Document
from outliers.text.words.splitting import split_words

_MIN_NEW_WORDS = 5


class Version(NamedTuple):
    """What one request for a page gave, or what it gave beyond others."""

    host: str
    """Where its redirects ended."""
    title: str = ""
    blocks: tuple[str, ...] = ()
    links: tuple[tuple[str, str], ...] = ()
    """Each other host that it links to, and one such link."""
    is_read: bool = True

    @property
    def words(self) -> set[str]:
        return set(split_words(" ".join([self.title, *self.blocks])))


def version_of(document: Document) -> Version:
    location = location_of(document.id, document.url)
    content, markup = read_page(document, location)
    links = {host_in(link.key): f"{link.anchor} → {link.url}" for link in markup.links_out}
    blocks = tuple(" ".join(one.split()) for one in (*markup.blocks, *markup.descriptions))
    host = host_in(markup.forwards_to or key_of(location))
    return Version(host, content.title, blocks, tuple(links.items()), not content.problem)


def difference(usual: Sequence[Version], special: Sequence[Version]) -> Version | None:
    """Return what every special version has and no usual one, which leaves out what rotates."""
    first = special[0]
    if {one.host for one in usual}.isdisjoint(one.host for one in special):
        return Version(first.host)
    if not all(version.is_read for version in special):
        return None
    new = first.words.intersection(*(v.words for v in special)).difference(
        *(v.words for v in usual)
    )

    def is_new(text: str) -> bool:
        words = split_words(text)
        return 3 * sum(word in new for word in words) >= len(words) > 0

    title = first.title if is_new(first.title) else ""
    blocks = tuple(filter(is_new, first.blocks)) if len(new) >= _MIN_NEW_WORDS else ()
    hosts = set(dict(first.links)).intersection(*(dict(one.links) for one in special))
    hosts = hosts.difference(*(dict(one.links) for one in usual))
    links = tuple(link for link in first.links if link[0] in hosts)
    return Version("", title, blocks, links) if title or blocks or links else None


def cloaked(id: str, path: str, visitor: str, extra: Version) -> AuditFinding:
    if extra.host:
        reason, text = f"The page sends {visitor} to {extra.host}.", extra.host
    else:
        links = dict(extra.links)
        parts = ["another title"] * bool(extra.title) + ["text"] * bool(extra.blocks)
        parts += [f"links to {listed(list(links), 3)}"] * bool(links)
        reason = f"The page shows {visitor} what others do not see: {listed(parts)}."
        texts = filter(None, [extra.title, *extra.blocks, *links.values()])
        text = " … ".join(dict.fromkeys(texts))
    return AuditFinding(
        id=id,
        kind="cloaked",
        level="problem",
        reason=reason,
        excerpt=shortened(text, MAX_EXCERPT_LENGTH),
        group=f"Cloaked for {visitor}",
        _detail=Detail(text, path=path),
    )
