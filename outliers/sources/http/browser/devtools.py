"""Between our messages and those of the DevTools protocol."""

import base64
import json
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from playwright.async_api import CDPSession, Error

from outliers.sources.http.cookies import Cookie

# The body has been decoded, and the browser is to open no connection and save no file.
_UNSENT = frozenset(
    "content-encoding content-length transfer-encoding connection content-disposition "  # noqa: SIM905
    "alt-svc link nel report-to reporting-endpoints speculation-rules".split()
)
# The fetcher sets these itself, or its cache would be confused by them.
_UNFORWARDED = ("accept-encoding", "content-length", "host", "if-", "sec-ch-", "user-agent")


class Paused(NamedTuple):
    """A request that the browser waits for us to answer."""

    id: str
    url: str
    method: str
    headers: dict[str, str]
    body: bytes | None
    kind: str
    """Such as Document, Script, XHR or Image."""
    frame: str
    redirected_from: str | None

    @classmethod
    def of(cls, event: Mapping[str, Any]) -> Self:
        request = event["request"]
        headers = {name.lower(): _as_sent(value) for name, value in request["headers"].items()}
        parts = [
            base64.b64decode(one.get("bytes", "")) for one in request.get("postDataEntries", ())
        ]
        return cls(
            event["requestId"],
            request["url"],
            request["method"],
            {name: value for name, value in headers.items() if not name.startswith(_UNFORWARDED)},
            b"".join(parts) if parts else None,
            event["resourceType"],
            event.get("frameId", ""),
            event.get("redirectedRequestId"),
        )


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes

    def fulfilling(self, paused: Paused) -> dict[str, Any]:
        return {
            "requestId": paused.id,
            "responseCode": self.status,
            "responsePhrase": "Status",  # Chromium refuses a code for which it knows none.
            "responseHeaders": [
                {"name": name, "value": _as_read(value)}
                for name, values in self.headers.items()
                if name not in _UNSENT
                for value in filter(None, values.split("\n"))
            ],
            "body": base64.b64encode(self.body).decode(),
        }


async def call(session: CDPSession, function: str, *arguments: object) -> Any:
    """Call a function in the top frame. Playwright's way needs an `eval` that the page left alone,
    and counts as a click, which would let the page open windows."""
    expression = f"({function})(...{json.dumps(arguments)})"
    options = {"expression": expression, "awaitPromise": True, "returnByValue": True}
    outcome = await session.send("Runtime.evaluate", options)
    if "exceptionDetails" in outcome:
        raise Error(outcome["result"].get("description", "a script failed"))
    return outcome["result"].get("value")


def cookie_to_browser(cookie: Cookie) -> dict[str, Any]:
    return {
        "name": _as_read(cookie.name),
        "value": _as_read(cookie.value),
        "domain": cookie.domain,
        "path": cookie.path,
        "secure": cookie.secure,
        "httpOnly": cookie.http_only,
        **({"expires": min(cookie.expires, 2**32)} if cookie.expires else {}),
    }


def cookie_from_browser(cookie: Mapping[str, Any]) -> Cookie:
    return Cookie(
        _as_sent(cookie["name"]),
        _as_sent(cookie["value"]),
        cookie["domain"],
        cookie["path"],
        secure=cookie["secure"],
        http_only=cookie["httpOnly"],
        expires=max(int(cookie["expires"]), 0),
    )


def _as_sent(text: str) -> str:
    """Our headers are bytes spelled as Latin-1, and the protocol's are UTF-8."""
    return text.encode(errors="replace").decode("latin-1")


def _as_read(header: str) -> str:
    return header.encode("latin-1", errors="replace").decode(errors="replace")
