"""One page under two addresses: an index page's spellings, or a home page in place of a 404."""

from itertools import product

from outliers.text.pages.home_page import is_home_page
from outliers.watching.changes.snapshots import Snapshot
from outliers.watching.records import WatchedPage

_ENDINGS = ("/index.html", "/index.htm", "/index.php", "/default.aspx", "/", "")


def other_spellings(url: str) -> list[str]:
    """Return the addresses at which servers commonly give the same page."""
    address, mark, query = url.partition("://")[2].removeprefix("www.").partition("?")
    stem = address.removesuffix(next(filter(address.endswith, _ENDINGS)))
    forms = product(("https://", "http://"), ("", "www."), [stem], _ENDINGS, [mark + query])
    return [spelling for spelling in map("".join, forms) if spelling != url]


def look_alike(one: Snapshot, other: Snapshot) -> bool:
    """Noise, and what was published between the two visits, may set a few lines apart."""
    shared = set(one.lines).intersection(other.lines)
    return one.title == other.title and 2 * len(shared) > len(set(one.lines))


def leads_home(page: WatchedPage, final_url: str) -> bool:
    """Whether a page that had an address of its own now ends at a home page."""
    had_its_own = page.final_url and not any(map(is_home_page, (page.url, page.final_url)))
    return bool(had_its_own and is_home_page(final_url))


def shows_home(page: WatchedPage, new: Snapshot, home: Snapshot) -> bool:
    """The home page moves on between visits, which must not bring a gone page back."""
    return new.title == home.title if page.status == "gone" else look_alike(new, home)
