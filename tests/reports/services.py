"""Loopback stand-ins for the chat and push services, each holding to its documented limits."""

import html
import json
import re
from urllib.parse import parse_qsl

from outliers.reports import notifications


class Clock:
    """Time that passes only in the sender's pauses."""

    def __init__(self, monkeypatch):
        self.now = 0.0
        monkeypatch.setattr(notifications, "monotonic", lambda: self.now)
        monkeypatch.setattr(notifications, "sleep", self.sleep)
        monkeypatch.setattr("apprise.url.URLBase.throttle", lambda *given, **named: None)

    def sleep(self, seconds):
        self.now += seconds


def units(text):
    return len(text.encode("utf-16-le")) // 2


def discord(raw):
    sent = json.loads(raw)
    return sent["content"] if 0 < units(sent.get("content", "")) <= 2000 else None


def slack(raw):
    sent = json.loads(raw)
    text = "".join([sent.get("text", ""), *(one["text"] for one in sent.get("attachments", []))])
    return html.unescape(text) if 0 < len(text) <= 4000 else None


def google_chat(raw):
    sent = json.loads(raw)
    return sent["text"] if set(sent) <= {"text", "thread"} and len(sent["text"]) <= 4096 else None


def telegram(raw):
    sent = json.loads(raw)
    text = sent["text"]
    if sent.get("parse_mode") == "HTML":
        text = html.unescape(re.sub("<[^>]*>", "", text))
    return text if sent["chat_id"] and 0 < units(text) <= 4096 else None


def pushover(raw):
    sent = json.loads(raw) if raw.startswith(b"{") else dict(parse_qsl(raw.decode()))
    fits = len(sent["message"]) <= 1024 and len(sent["title"]) <= 250
    return sent["message"] if fits and sent["token"] and sent["user"] else None


def ntfy(raw):
    text = json.loads(raw)["message"] if raw.startswith(b"{") else raw.decode()
    return text if len(text.encode()) <= 4096 and len(raw) <= 8192 else None


KEY = "a" * 30
# What reads a request, the rates, a pasted URL's path, Apprise's URL, and where Apprise posts.
SERVICES = {
    "discord": (
        discord,
        [(5, 2), (30, 60)],
        f"/api/webhooks/123/{KEY}",
        f"discord://{'1' * 24}/{KEY}",
        ("discord.NotifyDiscord.notify_url", "/api/webhooks"),
    ),
    "slack": (
        slack,
        [(1, 1)],
        f"/services/T1/B1/{KEY}",
        f"slack://T1JJ3T3L2/A1BRTD4JD/{KEY}",
        ("slack.NotifySlack.webhook_url", "/services"),
    ),
    "google_chat": (
        google_chat,
        [(1, 1)],
        "/v1/spaces/AA/messages?key=k&token=t",
        "gchat://AA/k/t",
        ("google_chat.NotifyGoogleChat.notify_url", "/v1/spaces/{workspace}/messages"),
    ),
    "telegram": (
        telegram,
        [(1, 1), (20, 60)],
        f"/bot123:{KEY}/sendMessage?chat_id=-5",
        f"tgram://123456789:{KEY}/-5",
        ("telegram.NotifyTelegram.notify_url", "/bot"),
    ),
    "pushover": (
        pushover,
        [],
        f"/1/messages.json?token={KEY}&user={KEY}",
        f"pover://{KEY}@{KEY}",
        ("pushover.NotifyPushover.notify_url", "/1/messages.json"),
    ),
    "ntfy": (ntfy, [], None, "ntfy://alerts", ("ntfy.NotifyNtfy.cloud_notify_url", "")),
}


class Service(dict):
    """The pages of a `Site` that answers as the service does, on every path."""

    def __init__(self, name, clock):
        self.read, self.rates, *_ = SERVICES[name]
        self.name, self.clock = name, clock
        self.texts, self.times, self.refused = [], [], 0
        self.allowance = 60  # ntfy's, which grows back by one in five seconds.

    def get(self, path, default=None):
        return self.answer

    def answer(self, request):
        now = self.clock.now
        self.allowance = min(self.allowance + (now - max(self.times, default=now)) / 5, 60)
        too_fast = any(sum(now - t < span for t in self.times) >= n for n, span in self.rates)
        if too_fast or (self.name == "ntfy" and self.allowance < 1):
            self.refused += 1
            return 429, {"Retry-After": 1}, "{}"
        if (text := self.read(request.body)) is None:
            self.refused += 1
            return 400, {}, "{}"
        self.allowance -= 1
        self.texts.append(text)
        self.times.append(now)
        return "ok" if self.name == "slack" else '{"ok": true, "status": 1}'


def start(name, pasted, serve, monkeypatch):
    """Return a service and the URL that reaches it."""
    service = Service(name, Clock(monkeypatch))
    site = serve(service)
    _, _, path, apprise_url, (setting, root) = SERVICES[name]
    monkeypatch.setattr(f"apprise.plugins.{setting}", site.url(root))
    return service, site.url(path) if pasted else apprise_url


WAYS = [(name, pasted) for name in SERVICES for pasted in (False, True) if SERVICES[name][2]]
WAYS.append(("ntfy", False))
