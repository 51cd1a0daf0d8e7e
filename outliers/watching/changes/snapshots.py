"""A page as it was read at one visit."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from hashlib import blake2b
from typing import Literal, NamedTuple

from outliers.errors import OutliersError
from outliers.text.pages.problems import Problem
from outliers.watching.changes.offers import Offer

MAX_BLOCKS = 100_000

Zone = Literal["main", "side", "boilerplate", "advert"]
"""`side` is beside the main text but may still matter, like a buy box or the small print."""


def check_block_count(count: int) -> None:
    if count > MAX_BLOCKS:
        raise OutliersError(f"more than {MAX_BLOCKS:,} lines; watch a part of it with a selector")


class Block(NamedTuple):
    """A paragraph, a cell or a line, and where it stands."""

    text: str
    zone: Zone = "main"
    tag: str = ""
    place: str = ""
    """Equal for blocks that play the same part in the markup, such as every post's author."""
    label: str = ""
    """What the markup says of the values in it: class names, or its column's heading."""
    records: tuple[int, ...] = ()
    """The list items, rows or cards that hold it, outermost first."""
    links: tuple[str, ...] = ()
    """Each as `host/path`, `/path` or `mailto:address`."""
    item: str = ""
    """In JSON, the name of its record."""
    is_followed: bool = False
    """Whether the user chose this very line, and not a region that holds it."""
    price_text: str | None = None
    """Its text without what is struck out, and with a point before raised cents, if either is."""

    @property
    def current_text(self) -> str:
        return self.text if self.price_text is None else self.price_text


class FeedEntry(NamedTuple):
    record: int
    """What its blocks have for their `records`."""
    key: str
    content: str
    """Two digests: of what identifies it, and of what it says."""
    title: str
    link: str
    date: datetime | None = None


@dataclass(frozen=True)
class Snapshot:
    time: datetime
    blocks: tuple[Block, ...] = ()
    title: str = ""
    selected: bool = False
    """Whether the user chose this part of the page with a selector."""
    paged: bool = False
    """Whether its address or its links show it to be one of several pages of a list."""
    problem: Problem | None = None
    """Why the reply is not a version of the page."""
    offer: Offer | None = None
    entries: tuple[FeedEntry, ...] | None = None
    """A feed's items."""
    is_checksum: bool = False
    """Whether its one line stands for the bytes of a file."""
    is_exact: bool = False
    """Whether nothing in it is to be taken for noise."""

    @property
    def lines(self) -> tuple[str, ...]:
        """The watched text, one block a line."""
        return tuple(block.text for block in self.blocks if block.zone == "main")

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


def digest(*parts: str) -> str:
    """Return a short name for some texts. Stores hold these, so it must never change."""
    return _hash_of(*parts).hexdigest()


def numbered_digest(*parts: str, number: int) -> str:
    """Return `digest(*parts, str(number))`. A line of many values is hashed only once."""
    running = _recent_hash_of(*parts).copy()
    running.update(b"\0%d" % number)
    return running.hexdigest()


def _hash_of(*parts: str) -> blake2b:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=8)


_recent_hash_of = lru_cache(maxsize=4)(_hash_of)
