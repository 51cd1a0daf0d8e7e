"""The chat and push services: how each is known, what it takes, and how much of it how often."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

# Mentions and labelled links, in Markdown and as Slack and Discord write them. Apprise undoes the
# escaping of Slack's, so each is broken with a zero-width space. To Discord and to Apprise,
# a mention may start within a word.
_CHAT_MARKUP = re.compile(
    r"(?<!\w)@(?=[\w&])|@(?=everyone|here|\d{6})|[@!](?=[\w^]+ *[|>])"
    r"|\](?=\()|:(?=//[^\s|]* *\|)|<(?=users/)"
)
_ESCAPED = re.compile(r"""[&<>"'\n]""")
_MARKDOWN = re.compile(r"[\\_*\[\]()~`#+=|{}.!-]")


class Message(NamedTuple):
    """What is sent in one request."""

    title: str
    body: str
    level: str
    data: Mapping[str, Any]

    @property
    def text(self) -> str:
        return without_chat_markup(f"{self.title}\n{self.body}".rstrip())


def without_chat_markup(text: str) -> str:
    return _CHAT_MARKUP.sub("\\g<0>\u200b", text)


def plain_size(text: str) -> int:
    """Some services count an emoji as two characters."""
    return len(text.encode("utf-16-le", "replace")) // 2


def escaped_size(text: str) -> int:
    """A bound on the length of a text once it is escaped, as HTML or as Markdown."""
    return plain_size(text) + 6 * len(_ESCAPED.findall(text)) + len(_MARKDOWN.findall(text))


def _json_size(text: str) -> int:
    """ntfy counts bytes, both of the message and of the JSON around it."""
    return len(json.dumps(text)) - 2


def _for_programs(message: Message, query: Mapping[str, str]) -> dict[str, Any]:
    """`text` is what Slack, Mattermost and their kin show; the other keys are for programs."""
    text = message.text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return {"text": text, "mrkdwn": False, **message._asdict()}


def _for_discord(message: Message, query: Mapping[str, str]) -> dict[str, Any]:
    return {"content": message.text, "allowed_mentions": {"parse": []}}


def _for_discord_or_programs(message: Message, query: Mapping[str, str]) -> dict[str, Any]:
    return _for_programs(message, query) | _for_discord(message, query)


def _for_google_chat(message: Message, query: Mapping[str, str]) -> dict[str, Any]:
    return {"text": message.text}  # It refuses a message with any key that it does not know.


def _for_telegram(message: Message, query: Mapping[str, str]) -> dict[str, Any]:
    return {"chat_id": query.get("chat_id"), "text": message.text}


def _for_pushover(message: Message, query: Mapping[str, str]) -> dict[str, Any]:
    return {**query, "title": message.title, "message": message.body or message.title}


def _for_ntfy(message: Message, query: Mapping[str, str]) -> str:
    return f"{message.title}\n{message.body}".rstrip()


@dataclass(frozen=True, kw_only=True)
class Service:
    max_size: int | None = None
    """Of a title and its body together. None for a program's webhook, which gets one request."""
    size: Callable[[str], int] = escaped_size
    rates: tuple[tuple[int, float], ...] = ()
    """Each allows so many messages in so many seconds."""
    payload: Callable[[Message, Mapping[str, str]], dict[str, Any] | str] = _for_programs
    may_pause_in_milliseconds: bool = False
    """Discord's `Retry-After` has been in milliseconds for a URL that names no version."""
    query: Mapping[str, str] = field(default_factory=dict)
    """What to add to the URL."""

    def payload_for(self, url: str, message: Message) -> dict[str, Any] | str:
        return self.payload(message, dict(parse_qsl(urlsplit(url).query)))


_ONE_A_SECOND = (1, 1.0)
_LIKE_DISCORD = Service(max_size=2000, rates=((5, 2.0), (30, 60.0)), may_pause_in_milliseconds=True)

WEBHOOK = Service()
# Unless it is told to wait, Discord answers 204 even for a message that it does not save.
DISCORD = replace(_LIKE_DISCORD, size=plain_size, payload=_for_discord, query={"wait": "true"})
SLACK = Service(max_size=4000, rates=(_ONE_A_SECOND,))
GOOGLE_CHAT = Service(max_size=4000, rates=(_ONE_A_SECOND,), payload=_for_google_chat)
TELEGRAM = Service(max_size=4096, rates=(_ONE_A_SECOND, (20, 60.0)), payload=_for_telegram)
PUSHOVER = Service(max_size=1024, size=plain_size, payload=_for_pushover)
NTFY = Service(max_size=4096, size=_json_size, rates=((60, 300.0),), payload=_for_ntfy)

_DISCORD_PATH = r"/api(?:/v\d+)?/webhooks/\d+/[\w-]+"
# A path that only one service has counts on any host, since proxies and relays keep it.
_BY_ADDRESS = {
    rf"(?:\w+\.)?discord(?:app)?\.com{_DISCORD_PATH}": DISCORD,
    rf"[^/]+{_DISCORD_PATH}": replace(
        _LIKE_DISCORD, size=plain_size, payload=_for_discord_or_programs
    ),
    rf"[^/]+{_DISCORD_PATH}/slack": _LIKE_DISCORD,
    r"[^/]+/v1/spaces/[\w-]+/messages": GOOGLE_CHAT,
    r"hooks\.slack(?:-gov)?\.com/.+|[^/]+/services/T\w+/B\w+/\w+": SLACK,
    r"[^/]+/bot\d+:[\w-]+/sendMessage": TELEGRAM,
    r"[^/]+/1/messages\.json": PUSHOVER,
    r"ntfy\.[^/]+/[\w-]+": NTFY,
}
_BY_SCHEME = {
    "discord": DISCORD,
    "slack": SLACK,
    "gchat": GOOGLE_CHAT,
    "tgram": TELEGRAM,
    "pover": PUSHOVER,
    "ntfy": NTFY,
    "ntfys": NTFY,
}


def service_at(url: str) -> Service:
    """Return the service that an http(s) URL belongs to."""
    parts = urlsplit(url)
    address = f"{parts.hostname}{parts.path.rstrip('/')}"
    found = (service for form, service in _BY_ADDRESS.items() if re.fullmatch(form, address))
    return next(found, WEBHOOK)


def service_of_scheme(scheme: str) -> Service:
    """Return what we know of the service behind an Apprise URL."""
    return _BY_SCHEME.get(scheme, WEBHOOK)
