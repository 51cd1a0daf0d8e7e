"""URLs, hosts and IP addresses, as plain values."""

import ipaddress
import re
from urllib.parse import quote, urljoin, urlsplit, urlunsplit

MAX_URL_LENGTH = 16_000

_PORTS = {"http": 80, "https": 443}
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+://", re.IGNORECASE)
_BARE_HOST = re.compile(
    r"(?://)?(?:(?P<local>localhost|\d{1,3}(?:\.\d{1,3}){3}|\[[0-9a-f:]+\])"
    r"|(?:[\w-]{1,63}\.){1,20}(?:[^\W\d_]{2,24}|xn--[\w-]+)|[\w-]{1,63}(?=:\d{2,5}/))"
    r"(?::(?P<port>\d{1,5}))?(?:[/?#]|$)",
    re.IGNORECASE,
)
_STRAY_PERCENT = re.compile(r"%(?![0-9a-fA-F]{2})")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def has_scheme(text: str) -> bool:
    return _SCHEME.match(text) is not None


def looks_like_url(text: str) -> bool:
    """Whether this is a URL, perhaps typed without its scheme."""
    return has_scheme(text) or _BARE_HOST.match(text) is not None


def with_scheme(text: str) -> str:
    """Complete `example.org/x`: with https, or http for a bare address or an unusual port."""
    bare = None if has_scheme(text) else _BARE_HOST.match(text)
    if bare is None:
        return text
    plain = bare["port"] != "443" and (bare["local"] or bare["port"])
    return f"{'http' if plain else 'https'}://{text.removeprefix('//')}"


def normal_url(url: str) -> str:
    """Return the ASCII form that is sent, without its fragment; ValueError if there is none."""
    if len(url) > MAX_URL_LENGTH:
        raise ValueError(f"the URL is longer than {MAX_URL_LENGTH:,} characters")
    try:
        parts = urlsplit(with_scheme(url.strip()))
        host, port = _ascii_host(parts.hostname or ""), parts.port
        path, query = _without_dots(_escaped(parts.path)) or "/", _escaped(parts.query)
    except ValueError as error:
        raise ValueError(f"not a valid URL ({error})") from error
    if parts.scheme not in _PORTS:
        raise ValueError("not an http or https URL")
    if not host:
        raise ValueError("not a valid URL (it names no host)")
    user, at, _ = parts.netloc.rpartition("@")
    netloc = user + at + host + ("" if port in (None, _PORTS[parts.scheme]) else f":{port}")
    return urlunsplit((parts.scheme, netloc, path, query, ""))


def route_of(url: str) -> str:
    """Return the fragment that names a page of a single-page app, as `#/guide` does, or nothing."""
    fragment = url.strip().partition("#")[2].partition("#")[0]
    is_route = fragment.startswith(("/", "!")) and fragment.strip("/!")
    return "#" + _escaped(fragment) if is_route else ""


def routed_url(url: str) -> str:
    """Return the normal URL with its route, which tells rendered pages apart."""
    return normal_url(url) + route_of(url)


def _ascii_host(host: str) -> str:
    if ":" in host:
        return f"[{host}]"
    if not host.isascii():
        import idna

        return idna.encode(host, uts46=True).decode()
    if re.search(r"[^\w.-]", host):
        raise ValueError("its host holds a character that no host may")
    return host


def _escaped(part: str) -> str:
    return quote(_STRAY_PERCENT.sub("%25", part), "%/:?@!$&'()*+,;=[]", errors="surrogateescape")


def _without_dots(path: str) -> str:
    """urllib3 resolves `/a/../b` as it sends, and robots.txt must judge what is sent."""
    return urlsplit(urljoin("http://host", "/." + path)).path if "/." in path else path


def login_of(url: str) -> str:
    """Return the `user:password` of a normal URL, or nothing."""
    return url.split("/", 3)[2].rpartition("@")[0]


def host_of(url: str) -> str:
    """Return the host of a normal URL, with its port if that is unusual."""
    return url.split("/", 3)[2].rpartition("@")[2]


def site_of(url: str) -> str:
    """Name the site of a normal URL: its host, with or without `www.`."""
    return host_of(url).removeprefix("www.")


def are_related(one: str, other: str) -> bool:
    """Whether two normal URLs are on one site, or one is on a subdomain of the other's."""
    shorter, longer = sorted((site_of(one), site_of(other)), key=len)
    return f".{longer}".endswith(f".{shorter}")


def root_of(url: str) -> str:
    return f"{url.partition(':')[0]}://{host_of(url)}"


def without_login(url: str) -> str:
    return f"{root_of(url)}/{url.split('/', 3)[3]}"


def may_share_credentials(given_for: str, url: str) -> bool:
    """Whether two normal URLs have one host, and the second is no less encrypted."""
    downgrade = given_for.startswith("https:") and url.startswith("http:")
    return host_of(given_for) == host_of(url) and not downgrade


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(ip, ipaddress.IPv6Address):
        # These forms wrap an IPv4 address, and that is where the packets end up.
        wrapped = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or wrapped or ip
    return ip.is_global and not ip.is_multicast
