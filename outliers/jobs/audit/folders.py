"""A site that is saved in a folder: its pages among its other files, and its links to no file."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from outliers.auditing.addresses import key_of, location_of
from outliers.phrases import counted
from outliers.sources.local import files_in
from outliers.text.content import Body
from outliers.text.document import Document, origin_of

_ASSET = re.compile(
    r"\.(?:css|scss|m?js|map|json|webmanifest|xml|xsl|rss|atom|txt|inv|csv|ya?ml|toml|png|jpe?g|gif"
    r"|webp|avif|svg|ico|bmp|woff2?|ttf|otf|eot|mp[34]|webm|ogg|wav|zip|tar|wasm|py|c|h|sh)"
    r"(?:\.gz)?(?:\?.*)?$|(?:^|[/\\])(?:CNAME|_redirects|_headers)$",
    re.IGNORECASE,
)


def without_assets(
    documents: Iterable[Document], folders: Sequence[str], remark: Callable[[str], None]
) -> Iterator[Document]:
    """Leave out the images, scripts and data of each folder that holds HTML pages."""
    sites = tuple(
        folder
        for folder in folders
        if any(name.lower().endswith((".html", ".htm")) for name in files_in(folder))
    )
    assets = 0
    for document in documents:
        origin = origin_of(document)
        is_file = isinstance(origin, Body) and isinstance(origin.data, Path)
        if is_file and document.id.startswith(sites) and _ASSET.search(document.id):
            assets += 1
        else:
            yield document
    if assets:
        remark(f"Left out {counted(assets, 'file')} of images, scripts, styles or data.")


def missing_file(folders: Sequence[str], key: str) -> str:
    """Return the name of the file that a link asks for, if it is in a folder and is not there."""
    for folder in folders:
        root = key_of(location_of(folder, None)).rstrip("/")
        if key.startswith(root + "/"):
            name = os.path.join(folder, key[len(root) + 1 :])  # noqa: PTH118 - ids keep their spelling
            # os.path answers False, where Path would raise, for a name that no file can have.
            is_there = os.path.isfile(name) or os.path.isfile(f"{name}.html")  # noqa: PTH113
            has_index = os.path.isdir(name) and any(Path(name).glob("index.*"))  # noqa: PTH112
            return "" if is_there or has_index else name
    return ""
