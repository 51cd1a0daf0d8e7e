"""Cookies as plain values: from an exported `cookies.txt`, from a site, and back to it."""

import re
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from outliers.errors import OutliersError
from outliers.files import encoding_of
from outliers.sources.http.lifetimes import http_time

MAX_COOKIE_FILE_BYTES = 10_000_000
MAX_COOKIE_LENGTH = 4_096

_HTTP_ONLY = "#HttpOnly_"
# An editor may have turned the tabs into spaces, or trimmed the one before an empty value.
_LINE = re.compile(
    r"(?P<domain>\S+)\s+(?P<subdomains>TRUE|FALSE)\s+(?P<path>\S+)\s+(?P<secure>TRUE|FALSE)"
    r"(?:\t(?=\t)|\s+(?P<expires>-?\d{1,20})(?:\.\d+)?)(?:\t| +)"
    r"(?P<name>[^\x00-\x1f;]*(?=\t)|[^\x00- ;]*)"
    r"(?:\s+(?P<value>[^\x00-\x1f\x7f]*))?",
    re.IGNORECASE,
)


class Cookie(NamedTuple):
    name: str
    value: str
    domain: str
    """With a leading dot if it goes to subdomains too."""
    path: str = "/"
    secure: bool = False
    http_only: bool = False
    expires: int = 0
    """In Unix seconds, or 0 for a session cookie."""

    @property
    def has_expired(self) -> bool:
        return 0 < self.expires <= time.time()

    def is_for(self, host: str) -> bool:
        return f".{host}".endswith(self.domain) if self.domain[0] == "." else host == self.domain

    def goes_to(self, url: str) -> bool:
        """Match a normal URL as RFC 6265 does."""
        parts = urlsplit(url)
        return (
            self.is_for(parts.hostname or "")
            and not self.has_expired
            and (parts.path == self.path or parts.path.startswith(self.path.rstrip("/") + "/"))
            and (parts.scheme == "https" or not self.secure)
        )


Cookies = tuple[Cookie, ...]


def read_cookies(path: Path) -> Cookies:
    """Return those cookies of a `cookies.txt` that have not expired."""
    try:
        cookies = _parsed(path)
    except OSError as error:
        raise OutliersError(f"cannot read the cookie file {path}: {error.strerror}") from error
    if live := tuple(cookie for cookie in cookies if not cookie.has_expired):
        return live
    state = "only expired cookies" if cookies else "no cookies"
    raise OutliersError(f"{path} holds {state}; log in, and export them again")


def _parsed(path: Path) -> list[Cookie]:
    with path.open("rb") as file:
        data = file.read(MAX_COOKIE_FILE_BYTES + 1)
    if len(data) > MAX_COOKIE_FILE_BYTES:
        size = MAX_COOKIE_FILE_BYTES // 1_000_000
        raise OutliersError(f"{path} is too large, at over {size} MB; export one site's cookies")
    text = data.decode(encoding_of(data), errors="replace").replace("\ufeff", "")
    cookies = []
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1):
        http_only = line.startswith(_HTTP_ONLY)
        if not line or (line.startswith("#") and not http_only):
            continue
        if not (found := _LINE.fullmatch(line.removeprefix(_HTTP_ONLY))):
            # The line is not shown, as it may hold a secret.
            raise OutliersError(
                f"{path}, line {number}: not a cookie; export the cookies in the Netscape "
                "format (cookies.txt), with seven fields a line"
            )
        cookies.append(_cookie(found, http_only))
    return cookies


def _cookie(line: re.Match[str], http_only: bool) -> Cookie:
    host = re.sub(r"(?<=[^:]):\d+$", "", line["domain"].lower().lstrip("."))
    return Cookie(
        _on_the_wire(line["name"]),
        _on_the_wire(line["value"] or ""),
        "." + host if line["subdomains"].upper() == "TRUE" or not host else host,
        line["path"],
        secure=line["secure"].upper() == "TRUE",
        http_only=http_only,
        expires=max(int(line["expires"] or 0), 0),
    )


def _on_the_wire(text: str) -> str:
    """Headers are Latin-1 here, while browsers send a cookie's UTF-8."""
    return text.encode().decode("latin-1")


def updated(cookies: Cookies, url: str, set_cookie: str) -> Cookies:
    """Return the cookies after a reply from this URL, whose Set-Cookie headers are one a line."""
    if not set_cookie:
        return cookies
    new = filter(None, (_set_by(url, line) for line in set_cookie.split("\n")))
    latest = {(one.name, one.domain.lstrip("."), one.path): one for one in (*cookies, *new)}
    return tuple(one for one in latest.values() if not one.has_expired)


def _set_by(url: str, line: str) -> Cookie | None:
    pair, *rest = line.split(";")
    name, equals, value = pair.partition("=")
    if not equals or len(pair) > MAX_COOKIE_LENGTH or re.search(r"[\x00-\x1f\x7f]", pair):
        return None
    split = (part.partition("=") for part in rest)
    attributes = {key.strip().lower(): said.strip() for key, _, said in split}
    parts, path = urlsplit(url), attributes.get("path", "")
    host, domain = parts.hostname or "", attributes.get("domain", "").lower().strip(".")
    is_wider = "." in domain and not domain[-1].isdigit()  # Neither "com" nor part of an address.
    cookie = Cookie(
        name.strip(" "),
        value.strip(" "),
        "." + domain if is_wider else domain or host,
        path if path.startswith("/") else parts.path.rpartition("/")[0] or "/",
        secure="secure" in attributes,
        http_only="httponly" in attributes,
        expires=_expiry(attributes),
    )
    return cookie if cookie.is_for(host) else None


def _expiry(attributes: dict[str, str]) -> int:
    if re.fullmatch(r"-?[0-9]{1,12}", age := attributes.get("max-age", "")):
        return max(int(time.time()) + int(age), 1)
    moment = http_time(attributes.get("expires", ""))
    return 0 if moment is None else max(moment, 1)


def header_for(cookies: Iterable[Cookie], url: str) -> str:
    """Return the Cookie header for a normal URL."""
    sent = sorted((one for one in cookies if one.goes_to(url)), key=lambda one: -len(one.path))
    pairs = (f"{one.name}={one.value}" if one.name else one.value for one in sent)
    return "; ".join(pairs)


def any_for_site(cookies: Cookies, url: str) -> bool:
    """Whether any cookie is for a normal URL's host, with or without `www.`."""
    host = (urlsplit(url).hostname or "").removeprefix("www.")
    return any(one.is_for(host) or one.is_for(f"www.{host}") for one in cookies)


def merged(*headers: str | None) -> str:
    """Join Cookie headers. A name in a later one replaces that name in an earlier one."""
    pairs: list[str] = []
    for header in filter(None, headers):
        new = [pair.strip() for pair in header.split(";") if pair.strip()]
        names = {pair.partition("=")[0] for pair in new}
        pairs = [pair for pair in pairs if pair.partition("=")[0] not in names] + new
    return "; ".join(pairs)
