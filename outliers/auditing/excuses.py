"""Pages that may be on any subject: those that every site has, and declared translations."""

import re

import numpy as np

from outliers.auditing.site import Site

_MIN_LINKED_SHARE = 0.5
_SITE_PAGE = re.compile(
    r"(?<![a-z])(?:contact\w*|about|team|staff|people|privacy|cookies?|terms|legal|licen[cs]e"
    r"|copyright|imprint|disclaimer|accessibility|credits|acknowledg\w+|authors|contributors|jobs"
    r"|careers|donate|shipping|returns|refunds?|conduct|kontakt|impressum|datenschutz\w*|agb"
    r"|g?fdl|l?gpl|mentions|confidentialit\w+|privacidad\w*|aviso)(?![a-z])"
)


def site_pages(site: Site) -> np.ndarray:
    """Mark the pages that every site has, by their address and their title alike."""
    titles = (page.title.lower() for page in site.pages)
    return np.array(
        [
            bool(_SITE_PAGE.search(key.lower().rpartition("/")[2]) and _SITE_PAGE.search(title))
            for key, title in zip(site.structure.keys, titles, strict=True)
        ]
    )


def translations(site: Site) -> np.ndarray:
    """Mark pages that declare another language, if the site's own pages lead to that language."""
    marked = np.zeros(len(site), bool)
    for row in np.flatnonzero(site.readable & (site.languages != site.language)).tolist():
        page, folders = (
            site.pages[row],
            site.structure.keys[row].lower().replace("-", "/").split("/"),
        )
        marked[row] = page.language in (page.declared_language, *folders) and bool(page.language)
    native = site.readable & (site.languages == site.language) & (site.structure.trust > 0)
    backers = native.astype(np.float32) @ site.structure.links
    for language in np.unique(site.languages[marked]).tolist():
        group = marked & (site.languages == language)
        marked[group] = (
            site.structure.menu[group].any() or (backers[group] > 0).mean() >= _MIN_LINKED_SHARE
        )
    return marked
