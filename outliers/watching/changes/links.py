"""Where a link leads, and whether it now leads somewhere else."""

import re
from urllib.parse import urlsplit

_FILE = re.compile(
    r"\.(?:pdf|docx?|xlsx?|pptx?|csv|zip|gz|tgz|xz|7z|exe|msi|dmg|pkg|deb|rpm|apk|iso|whl|jar)$",
    re.IGNORECASE,
)
_HIDDEN_ADDRESS = re.compile(r"/cdn-cgi/l/email-protection#((?:[0-9a-f]{2}){2,})$")
_MAX_LINK_LENGTH = 300
WITHIN_PAGE = "/#"


def host_of(url: str) -> str:
    try:
        return (urlsplit(url).hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def destination(href: str, own_host: str) -> str:
    """Return a link without its query and fragment, which carry sessions and tracking."""
    if href.startswith("#"):
        return WITHIN_PAGE
    if hidden := _HIDDEN_ADDRESS.search(href):
        # Cloudflare XORs an address with a new first byte on every visit.
        key, *codes = bytes.fromhex(hidden[1])
        address = bytes(code ^ key for code in codes).decode(errors="replace")
        href = "" if "&#" in address else f"mailto:{address}"
    try:
        parts = urlsplit(href.strip())
    except ValueError:
        return ""
    if parts.scheme == "mailto":
        return f"mailto:{parts.path.lower().rstrip('.')}"[:_MAX_LINK_LENGTH]
    if parts.scheme not in ("", "http", "https", "ftp") or not (parts.netloc or parts.path):
        return ""
    host = host_of(href.strip())
    return f"{'' if host == own_host else host}/{parts.path.lstrip('/')}"[:_MAX_LINK_LENGTH]


def is_own(link: str) -> bool:
    return link.startswith("/")


def new_destinations(old: tuple[str, ...], new: tuple[str, ...]) -> list[str]:
    """Return links to another site, address or file. Sites move their own pages all the time."""
    known = set(map(_identity, old))
    return [link for link in new if _identity(link) not in {"", *known}]


def _identity(link: str) -> str:
    host = link.partition("/")[0]
    return f"{host}/{link.rpartition('/')[2]}" if _FILE.search(link) else host
