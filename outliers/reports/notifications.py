"""`--notify`: a JSON webhook for http(s) URLs, and Apprise for every other scheme.

A notification URL is a secret as a whole, so no message shows more of it than scheme and host.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal
from urllib.parse import urlsplit

from outliers.errors import OutliersError
from outliers.extras import import_extra
from outliers.phrases import shortened
from outliers.reports.data import to_json
from outliers.reports.terminal import plain

Level = Literal["info", "ok", "warning", "broken"]

TIMEOUT_SECONDS = 15
_MAX_TITLE_LENGTH = 250
_MAX_BODY_LENGTH = 3500
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]{0,30})://", re.IGNORECASE)
_APPRISE_TYPES = {"info": "info", "ok": "success", "warning": "warning", "broken": "failure"}
# Mentions and labelled links, in Markdown and as Slack and Discord write them. Apprise undoes the
# escaping of Slack's, so each is broken with a zero-width space.
_CHAT_MARKUP = re.compile(r"(?<!\w)@(?=[\w&])|\](?=\()|!(?=\w+ *[|>])|:(?=//[^\s|]* *\|)")


class DeliveryError(OutliersError):
    """A notification did not arrive. Sending it again later may work."""


@dataclass(frozen=True)
class Notification:
    title: str
    lines: Sequence[str] = ()
    level: Level = "info"
    data: Mapping[str, Any] = field(default_factory=dict)
    """The same news for programs. Only a webhook receives it."""

    @property
    def heading(self) -> str:
        return shortened(plain(self.title), _MAX_TITLE_LENGTH)

    @property
    def body(self) -> str:
        return shortened("\n".join(map(plain, self.lines)), _MAX_BODY_LENGTH)


def check_notify_url(url: str) -> None:
    """Refuse a URL that could never be delivered to. Nothing is sent."""
    if _is_webhook(url):
        _check_webhook(url)
    else:
        _apprise_for(url)


def notify(url: str, notification: Notification) -> None:
    """Deliver a notification, or raise `DeliveryError`."""
    if _is_webhook(url):
        _check_webhook(url)
        _post(url, notification)
    elif not _apprise_for(url).notify(
        title=_without_chat_markup(notification.heading),
        body=_without_chat_markup(notification.body or notification.heading),
        notify_type=_APPRISE_TYPES[notification.level],
        body_format="text",
    ):
        raise DeliveryError(f"cannot notify {safe_name(url)}: the service did not take the message")


def safe_name(url: str) -> str:
    """Name a URL without its secrets. In an Apprise URL even the host may be a token."""
    if not _is_webhook(url):
        return f"{_scheme(url)}://…"
    try:
        # With a slash in a password, the parser would take the user's name for the host.
        host = "" if "@" in url.split("/", 3)[-1] else urlsplit(url).hostname
    except ValueError:
        host = ""
    return f"{_scheme(url)}://{host}/…" if host else f"{_scheme(url)}://…"


def _scheme(url: str) -> str:
    match = _SCHEME.match(url)
    if match is None:
        raise OutliersError("--notify takes a URL, such as https://example.org/hook")
    return match[1].lower()


def _is_webhook(url: str) -> bool:
    return _scheme(url) in ("http", "https")


def _check_webhook(url: str) -> None:
    import requests

    try:
        requests.Request("POST", url).prepare()
    except (requests.RequestException, ValueError):
        raise OutliersError(
            f"--notify {_scheme(url)}://… is not a valid URL; check its host and port"
        ) from None


def _post(url: str, notification: Notification) -> None:
    import requests

    try:
        # A redirect would turn the POST into a GET, which loses the message and looks like success.
        with requests.post(
            url,
            data=to_json(_payload(notification)).encode(),
            headers={"Content-Type": "application/json"},
            timeout=TIMEOUT_SECONDS,
            allow_redirects=False,
            stream=True,
        ) as response:
            status = response.status_code
    except (OSError, ValueError) as error:
        # The library's own message quotes the URL, so it stays out of tracebacks too.
        raise DeliveryError(f"cannot notify {safe_name(url)}: {_cause(error)}") from None
    if not 200 <= status < 300:
        advice = "; give the URL that it redirects to" if 300 <= status < 400 else ""
        raise DeliveryError(f"cannot notify {safe_name(url)}: it answered {status}{advice}")


def _cause(error: Exception) -> str:
    from requests import exceptions

    if isinstance(error, exceptions.Timeout):
        return f"no answer in {TIMEOUT_SECONDS:g} s"
    if isinstance(error, exceptions.SSLError):
        return "no trusted TLS connection"
    return "the proxy failed" if isinstance(error, exceptions.ProxyError) else "no connection"


def _payload(notification: Notification) -> dict[str, Any]:
    """`text` is what Slack, Mattermost and their kin show; the other keys are for programs."""
    text = _without_chat_markup(f"{notification.heading}\n{notification.body}".rstrip())
    return {
        "text": text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"),
        "mrkdwn": False,
        "title": notification.heading,
        "body": notification.body,
        "level": notification.level,
        "data": notification.data,
    }


def _without_chat_markup(text: str) -> str:
    return _CHAT_MARKUP.sub("\\g<0>\u200b", text)


def _apprise_for(url: str) -> Any:
    apprise = import_extra("apprise", extra="notify", purpose=f"notifying {safe_name(url)}")
    # Otherwise a backslash or a :name: in a page's text would be interpreted.
    sender = apprise.Apprise(
        asset=apprise.AppriseAsset(interpret_escapes=False, interpret_emojis=False)
    )
    if not sender.add(url):
        raise OutliersError(
            f"--notify {safe_name(url)} is not a URL that Apprise accepts; see its list of services"
        )
    return sender
