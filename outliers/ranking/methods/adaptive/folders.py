"""A site's own folders, such as /blog/ beside /shop/, which mark its sections."""

import re
from collections import Counter

import numpy as np

from outliers.ranking.methods.adaptive.scales import correlation

_HOST_AND_FOLDER = re.compile(r"\w+://([^/?#]*)(/[^/?#]+(?=/[^/?#]))?")
_MIN_SHARE_OF_HOST = 0.8


def folder_numbers(urls: list[str | None]) -> np.ndarray:
    """Number each page's first folder. Outside a folder of one site, each has its own number."""
    matches = [_HOST_AND_FOLDER.match(url or "") for url in urls]
    places = [(match[1], match[2]) if match else ("", None) for match in matches]
    site, count = Counter(host for host, _ in places).most_common(1)[0]
    is_site = count >= _MIN_SHARE_OF_HOST * len(urls)
    names = [
        folder if is_site and host == site and folder else str(row)
        for row, (host, folder) in enumerate(places)
    ]
    return np.unique(names, return_inverse=True)[1]


def folder_agreement(folders: np.ndarray, labels: np.ndarray) -> float:
    """Tell, from 0 to 1, how well the other pages of its folder predict a page's label."""
    others = np.bincount(folders, labels)[folders] - labels
    predicted = (others + labels.mean()) / np.bincount(folders)[folders]
    return max(correlation(predicted, labels), 0.0)
