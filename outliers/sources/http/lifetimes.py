"""For how long a reply may be used again without asking, as RFC 9111 has it."""

import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz

NO_STORE = -1.0
"""The lifetime of a reply that may not be written to disk. It is less than any other."""

_END_OF_9999 = 253_402_300_799
_DIRECTIVE = re.compile(r'([\w-]+)(?:\s*=\s*(?:"([^"]*)"|([^\s,;]*)))?')


def lifetime_of(headers: Mapping[str, str]) -> float:
    """Return seconds, `NO_STORE`, or infinity if the server says nothing. Names are lower case."""
    found = _DIRECTIVE.findall(headers.get("cache-control", "").lower())
    directives = {name: quoted or bare for name, quoted, bare in reversed(found)}
    if "no-store" in directives:
        return NO_STORE
    if "no-cache" in directives or "*" in headers.get("vary", ""):
        return 0
    if "max-age" in directives:
        lifetime = _seconds(directives["max-age"])
    elif "expires" in headers:
        sent = http_time(headers.get("date", "")) or time.time()
        lifetime = (http_time(headers["expires"]) or 0) - sent
    else:
        return math.inf
    return max(lifetime - _seconds(headers.get("age", "")), 0)


def http_time(text: str) -> int | None:
    """Return the Unix time of a date in a header, or None if it is no date."""
    with suppress(ValueError, OverflowError):
        if moment := parsedate_tz(text):
            return max(min(mktime_tz(moment), _END_OF_9999), 0)
    return None


def _seconds(text: str) -> float:
    return float(text) if text.strip().isdecimal() and len(text) < 100 else 0
