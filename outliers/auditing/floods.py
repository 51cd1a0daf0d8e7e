"""Groups of like pages, each of which is a section of the site or a flood of foreign pages."""

import numpy as np

from outliers.auditing.site import Site

FULL_COSINE = 10_000
"""The cosines between pages are kept in 16 bits, as shares of this."""
_PAGES_A_GROUP = 15
_MAX_GROUPS = 24
_STEPS = 8
_MIN_FLOOD_PAGES = 6
_MIN_LINKED_SHARE = 0.4


def page_groups(site: Site, cosines: np.ndarray, reference: np.ndarray) -> list[np.ndarray]:
    """Return the rows of each. `cosines` compares every page with those of `reference`."""
    keys = np.char.add(site.languages, _clusters(cosines, reference).astype(str))
    # What is left of each language, after its large clusters, is one more group.
    _, labels, sizes = np.unique(keys, return_inverse=True, return_counts=True)
    keys = np.where(sizes[labels] < _MIN_FLOOD_PAGES, site.languages, keys)
    groups = [np.flatnonzero((keys == key) & site.judged) for key in np.unique(keys)]
    return [rows for rows in groups if len(rows) >= _MIN_FLOOD_PAGES]


def is_vouched_for(rows: np.ndarray, site: Site, backers: np.ndarray) -> bool:
    """A site links to its sections. An intruder's pages link to each other, and few links lead in.

    `backers` counts the trusted pages that link to each page.
    """
    return bool(((backers[rows] > 0) | site.anchors[rows]).mean() >= _MIN_LINKED_SHARE)


def _clusters(cosines: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Spherical k-means on the reference pages. Every page then joins the nearest cluster."""
    among = cosines[reference] / np.float32(FULL_COSINE) + np.eye(len(reference), dtype=np.float32)
    count = int(np.clip(len(reference) // _PAGES_A_GROUP, 1, _MAX_GROUPS))
    centrality, seeds = np.sqrt(among.sum(axis=1)), [0]
    while len(seeds) < count:
        seeds.append(int(np.argmax(centrality * (1 - among[seeds].max(axis=0)) ** 8)))
    centres = np.eye(len(reference), dtype=np.float32)[:, seeds]
    for _ in range(_STEPS):
        members = np.eye(count, dtype=np.float32)[(among @ centres).argmax(axis=1)]
        centres = members / np.sqrt(np.maximum((members * (among @ members)).sum(axis=0), 1))
    spans = np.split(cosines, range(2_000, len(cosines), 2_000))
    return np.concatenate([(span.astype(np.float32) @ centres).argmax(axis=1) for span in spans])
