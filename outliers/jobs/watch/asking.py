"""The request for a watched page."""

import re

from outliers.sources.http import Request
from outliers.sources.http.cookies import Cookies
from outliers.sources.http.messages import Headers, check_headers
from outliers.watching.observations import validators
from outliers.watching.records import LastReading, Watch, WatchedPage
from outliers.watching.variables import expanded

FORM = "application/x-www-form-urlencoded"


def request_for(
    watch: Watch, page: WatchedPage, last: LastReading | None, cookies: Cookies
) -> Request:
    """Raise `OutliersError` if a variable is missing. A site's other pages are asked with GET."""
    rules, is_start = watch.rules, page.url == watch.url
    method, data = (rules.method, expanded(rules.data)) if is_start else ("GET", "")
    headers = {name: expanded(value).strip() for name, value in rules.headers.items()}
    check_headers(headers)
    if data and "content-type" not in Headers(headers.items()):
        headers["Content-Type"] = "application/json" if re.match(r"\s*[\[{]", data) else FORM
    etag, modified = validators(page, last) if method == "GET" else (None, None)
    return Request(
        page.url,
        headers=headers,
        etag=etag,
        last_modified=modified,
        from_public=not (is_start or page.private),
        found_on=None if is_start else watch.url,
        render=rules.render,
        wait_for=rules.wait_for or None,
        cookies=cookies,
        method=method,
        body=data.encode(errors="surrogateescape") or None,
    )
