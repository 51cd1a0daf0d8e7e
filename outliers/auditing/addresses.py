"""One name for each page, whichever way a link spells it, on a site or in a folder."""

import posixpath
import re
from functools import lru_cache
from urllib.parse import quote, unquote, urljoin

LOCAL = "file:///"
FROM_ROOT = "^"
"""Starts the key of a link such as `/about` in a file, whose site's root is not known yet."""
_WEB = re.compile(r"https?://", re.IGNORECASE)
_ORIGIN = re.compile(r"https?://[^/?#]+")
_SCHEME = re.compile(r"[a-zA-Z][\w+.-]*:")
_INDEXES = {
    f"{name}.{ending}"
    for name in ("index", "default")
    for ending in ("html", "htm", "shtml", "php", "asp", "aspx")
}
# Most links need none of the care that `key_of` takes.
_PLAIN_URL = re.compile(
    r"(?:https?://(?:www\.)?+(?=[a-z0-9])|file://(?=/))"
    r"([a-z0-9.-]*+(?:/(?!(?i:index|default)\.)[\w~-][\w~.-]*+)*+)/?"
)
_PLAIN_PATH = re.compile(r"[\w-][^:]*")


def location_of(id: str, url: str | None) -> str:
    """Return the address against which a document's links are resolved."""
    for name in filter(None, (url, id)):
        if _WEB.match(name):
            return name
    return LOCAL + quote((url or id).replace("\\", "/").lstrip("/"), errors="replace")


def key_of(location: str) -> str:
    """`https://www.a.org/b/index.html` is `a.org/b`. A file's key is a path, with no host."""
    if plain := _PLAIN_URL.fullmatch(location):
        return plain[1]
    address, _, fragment = location.partition("#")
    address, _, query = address.partition("://")[2].partition("?")
    host, slash, path = address.partition("/")
    folder, _, name = (path := unquote(slash + path).rstrip("/")).rpartition("/")
    path = folder.rstrip("/") if name.lower() in _INDEXES else path
    if not host:
        return path and posixpath.normpath(path)
    host = host.rpartition("@")[2].lower().removeprefix("www.")
    route = f"#{fragment}" if fragment.startswith(("/", "!/")) else ""
    return host + path + (query and f"?{unquote(query)}") + route


def host_in(key: str) -> str:
    return "" if key[:1] == FROM_ROOT else key.partition("/")[0].partition("?")[0].partition("#")[0]


def path_in(key: str) -> str:
    return key[len(host_in(key)) :]


def folder_of(location: str) -> str:
    """Most links mean the same on every page of a folder, so this is what they are cached by."""
    bare = re.split("[?#]", location, maxsplit=1)[0]
    return bare[: bare.rfind("/") + 1] if bare.count("/") > 2 else bare + "/"


@lru_cache(maxsize=100_000)
def link_key(base: str, href: str) -> str | None:
    """Return the key of a link's target, or None if that is no page, as with `mailto:`."""
    href = href.strip()
    if href.startswith("//"):
        href = "https:" + href
    if _WEB.match(href):
        return key_of(href)
    if _SCHEME.match(href):
        return None
    if href.startswith("/") and base.startswith(LOCAL):
        return FROM_ROOT + key_of("file://" + href)
    if href.startswith("/") and "/." not in href and (origin := _ORIGIN.match(base)):
        return key_of(origin[0] + href)
    if base.endswith("/") and _PLAIN_PATH.fullmatch(href) and "./" not in href:
        return key_of(base + href)  # As `urljoin` would, in a tenth of the time.
    try:
        return key_of(urljoin(base, href))
    except ValueError:
        return None
