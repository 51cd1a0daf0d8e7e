"""`--notify`: a webhook for http(s) URLs, and Apprise for every other scheme.

A notification URL is a secret as a whole, so no message shows more of it than scheme and host.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from time import monotonic, sleep
from typing import Any, Literal
from urllib.parse import urlsplit

from outliers.errors import OutliersError
from outliers.extras import import_extra
from outliers.phrases import shortened
from outliers.reports.data import to_json
from outliers.reports.notification_services import (
    WEBHOOK,
    Message,
    service_at,
    service_of_scheme,
    without_chat_markup,
)
from outliers.reports.terminal import plain

Level = Literal["info", "ok", "warning", "broken"]
Blame = Literal["address", "message", "unknown"]

TIMEOUT_SECONDS = 15
MAX_WAIT_SECONDS = 65
"""For one message, when a service asks us to slow down."""
_MAX_TITLE_LENGTH = 250
_MAX_BODY_LENGTH = 3500
_PART_NUMBER_SIZE = 20  # Room for " (12/34)", and for what a service puts around the title.
_RATE_MARGIN = 1.1
_SCHEME = re.compile(r"([a-z][a-z0-9+.-]{0,30})://", re.IGNORECASE)
_APPRISE_TYPES = {"info": "info", "ok": "success", "warning": "warning", "broken": "failure"}
_BLAME: dict[int, Blame] = {
    **dict.fromkeys((400, 413, 422), "message"),
    # A firewall answers 403 or 406 to words that it dislikes, and a service to a wrong token.
    **dict.fromkeys((403, 406, 500), "unknown"),
}


class DeliveryError(OutliersError):
    """A notification did not arrive. `blame` says whether another message might."""

    def __init__(self, message: str, blame: Blame = "address") -> None:
        super().__init__(message)
        self.blame = blame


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
    Sender(url)


def notify(url: str, notification: Notification) -> None:
    """Deliver a notification, split to its service's limit, or raise `DeliveryError`."""
    Sender(url).send(notification)


class Sender:
    """Sends to one URL, within its service's limits on size and rate."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._sent: list[float] = []
        self._max_lines = 0
        self._apprise = None if _is_webhook(url) else _apprise_for(url)
        if self._apprise is None:
            _check_webhook(url)
            self._service = service_at(url)
            self._max_size = self._service.max_size
        else:
            self._service = service_of_scheme(_scheme(url))
            limits = [server.body_maxlen for server in self._apprise] + [self._service.max_size]
            self._max_size = min(filter(None, limits), default=None)
            self._max_lines = max(server.body_max_line_count for server in self._apprise)

    @property
    def is_for_programs(self) -> bool:
        return self._max_size is None

    def fits(self, notification: Notification) -> bool:
        """Whether it goes whole in one message."""
        if self._max_size is None:
            return len("\n".join(notification.lines)) <= _MAX_BODY_LENGTH
        return len(self._messages(notification)) == 1

    def send(self, notification: Notification) -> None:
        for message in self._messages(notification):
            self._await_turn()
            try:
                self._post(message) if self._apprise is None else self._hand_over(message)
            finally:
                self._sent = [*self._sent[-100:], monotonic()]

    def _messages(self, notification: Notification) -> list[Message]:
        level, data = notification.level, notification.data
        if self._max_size is None:
            return [Message(notification.heading, notification.body, level, data)]
        title = shortened(notification.heading, _MAX_TITLE_LENGTH - _PART_NUMBER_SIZE)
        while len(title) > 1 and self._size(title) > self._max_size // 3:
            title = shortened(title, len(title) * 3 // 4)
        room = max(self._max_size - self._size(title) - _PART_NUMBER_SIZE, _PART_NUMBER_SIZE)
        bodies = list(self._bodies(notification.lines, room))
        if len(bodies) == 1:
            return [Message(title, bodies[0], level, data)]
        return [
            Message(f"{title} ({number}/{len(bodies)})", body, level, data if number == 1 else {})
            for number, body in enumerate(bodies, 1)
        ]

    def _bodies(self, lines: Sequence[str], room: int) -> Iterator[str]:
        body: list[str] = []
        used = 0
        pieces = (piece for line in lines for piece in self._wrapped(plain(line), room))
        for piece in filter(str.strip, pieces):  # Services refuse a blank message.
            size = self._size(f"{piece}\n")
            if body and (used + size > room or len(body) == self._max_lines):
                yield "\n".join(body)
                body, used = [], 0
            body.append(piece)
            used += size
        yield "\n".join(body)

    def _wrapped(self, line: str, room: int) -> Iterator[str]:
        """Cut a line that is too long for one message, between words if it has any."""
        while len(line) > room or self._size(f"{line}\n") > room:
            end = min(len(line), room)
            while end > 1 and self._size(f"{line[:end]}\n") > room:
                end = end * 9 // 10
            end = line.rfind(" ", end // 2, end) + 1 or end
            yield line[:end]
            line = line[end:]
        yield line

    def _size(self, text: str) -> int:
        return self._service.size(without_chat_markup(text))

    def _await_turn(self) -> None:
        for count, seconds in self._service.rates:
            if len(self._sent) >= count:
                # Past a burst, one message is due for each share of the period.
                opens = self._sent[-count] + seconds * _RATE_MARGIN
                if seconds > MAX_WAIT_SECONDS:
                    opens = min(opens, self._sent[-1] + seconds / count * _RATE_MARGIN)
                sleep(max(opens - monotonic(), 0))

    def _hand_over(self, message: Message) -> None:
        assert self._apprise is not None
        if not self._apprise.notify(
            title=without_chat_markup(message.title),
            body=without_chat_markup(message.body or message.title),
            notify_type=_APPRISE_TYPES[message.level],
            body_format="text",
        ):
            raise self._failure("the service did not take the message", "unknown")

    def _post(self, message: Message) -> None:
        waited = 0.0
        while True:
            status, pause = self._request(message)
            if pause is None and self._service is not WEBHOOK:
                pause = max(waited, 1)  # Google Chat and ntfy name none.
            elif pause and pause > MAX_WAIT_SECONDS and self._service.may_pause_in_milliseconds:
                pause /= 1000
            if status != 429 or pause is None or waited + pause > MAX_WAIT_SECONDS:
                break
            sleep(pause)
            waited += max(pause, 1)
        if not 200 <= status < 300:
            advice = "; give the URL that it redirects to" if 300 <= status < 400 else ""
            raise self._failure(f"it answered {status}{advice}", _BLAME.get(status, "address"))

    def _request(self, message: Message) -> tuple[int, float | None]:
        """Return the status, and the seconds that the service wants us to wait."""
        import requests

        payload = self._service.payload_for(self._url, message)
        kind = "text/plain; charset=utf-8" if isinstance(payload, str) else "application/json"
        try:
            # A redirect would turn the POST into a GET, which loses the message and looks fine.
            with requests.post(
                self._url,
                params={k: v for k, v in self._service.query.items() if f"{k}=" not in self._url},
                data=(payload if isinstance(payload, str) else to_json(payload)).encode(),
                headers={"Content-Type": kind},
                timeout=TIMEOUT_SECONDS,
                allow_redirects=False,
                stream=True,
            ) as response:
                pause = response.headers.get("Retry-After", "")
                is_seconds = re.fullmatch(r"[0-9]{1,9}(?:\.[0-9]+)?", pause)
                return response.status_code, float(pause) if is_seconds else None
        except (OSError, ValueError) as error:
            # The library's own message quotes the URL, so it stays out of tracebacks too.
            raise self._failure(_cause(error), "address") from None

    def _failure(self, cause: str, blame: Blame) -> DeliveryError:
        return DeliveryError(f"cannot notify {safe_name(self._url)}: {cause}", blame)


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


def _cause(error: Exception) -> str:
    from requests import exceptions

    if isinstance(error, exceptions.Timeout):
        return f"no answer in {TIMEOUT_SECONDS:g} s"
    if isinstance(error, exceptions.SSLError):
        return "no trusted TLS connection"
    return "the proxy failed" if isinstance(error, exceptions.ProxyError) else "no connection"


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
