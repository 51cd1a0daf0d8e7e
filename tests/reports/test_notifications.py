import json
import random
import re
import sys
import time
import traceback
from contextlib import nullcontext

import pytest

from outliers import OutliersError
from outliers.reports import notifications
from outliers.reports.notification_services import DISCORD, Message, service_at
from outliers.reports.notifications import DeliveryError, Notification, check_notify_url, notify
from tests.reports import services

NEWS = Notification("price is broken", ["one", "two"], "broken", {"pages": 3})


def told(error):
    return "".join(traceback.format_exception(error.value, limit=0))


def test_a_webhook_gets_text_to_show_and_data_for_programs(serve):
    site = serve({"/hook": (204, {}, "")})
    notify(site.url("/hook"), NEWS)
    (request,) = site.requests
    sent = json.loads(request.body)
    assert (request.command, request.headers["Content-Type"]) == ("POST", "application/json")
    assert sent["text"] == "price is broken\none\ntwo"
    assert (sent["level"], sent["data"]) == ("broken", {"pages": 3})


def test_a_page_cannot_mention_or_link_in_a_chat(serve):
    site = serve({"/": "ok"})
    line = "<!channel> @all [pay](http://x.test) & me@example.org"
    notify(site.url(), Notification("a\x1b[2J", [line]))
    sent = json.loads(site.requests[0].body)
    assert not any(markup in sent["text"] for markup in ("<!", "@all", "](", "\x1b"))
    assert "&amp; me@example.org" in sent["text"]
    assert sent["body"] == line


@pytest.mark.parametrize("status", [302, 404, 429, 500])
def test_a_refusal_raises_and_keeps_the_secret(serve, status):
    site = serve({"/SECRET": (status, {"Location": "/"}, "SECRET"), "/": "ok"})
    with pytest.raises(DeliveryError, match=f"127.0.0.1.*{status}") as error:
        notify(site.url("/SECRET?key=SECRET").replace("//", "//me:SECRET@"), NEWS)
    assert "SECRET" not in told(error)
    assert len(site.requests) == 1


@pytest.mark.parametrize(("seconds", "cause"), [(0, "no connection"), (0.6, "no answer")])
def test_a_silent_server_raises_and_keeps_the_secret(serve, monkeypatch, seconds, cause):
    monkeypatch.setattr(notifications, "TIMEOUT_SECONDS", 0.3)
    site = serve({"/SECRET": lambda request: time.sleep(seconds)})
    with pytest.raises(DeliveryError, match=cause) as error:
        notify(site.url("/SECRET"), NEWS)
    assert "SECRET" not in told(error)


@pytest.mark.parametrize(
    "url", ["SECRET", "", "https:///SECRET", "http://me:SECRET/", "http://[SECRET", "nope://SECRET"]
)
def test_a_bad_url_is_refused_before_the_run(url):
    with pytest.raises(OutliersError, match="--notify") as error:
        check_notify_url(url)
    assert "SECRET" not in told(error)


def test_checking_sends_nothing(serve):
    site = serve({})
    check_notify_url(site.url())
    check_notify_url(site.url().replace("http", "json"))
    assert site.requests == []


def test_apprise_serves_other_schemes(serve):
    site = serve({"/hook": "ok"})
    notify(site.url("/hook").replace("http", "json"), NEWS)
    sent = json.loads(site.requests[0].body)
    assert (sent["title"], sent["type"]) == ("price is broken", "failure")
    assert sent["message"].split() == ["one", "two"]
    with pytest.raises(DeliveryError) as error:
        notify(site.url("/SECRET").replace("http", "json"), NEWS)
    assert "SECRET" not in told(error)


def test_markup_that_apprise_would_restore_for_slack_is_broken(serve):
    site = serve({"/": "ok"})
    mentions = "<!channel> <@U1> <@&42> a@everyone a@U2> <!subteam^S1>"
    line = f"{mentions} <https://x.test|pay> Wow! https://x.test/a"
    notify(site.url().replace("http", "json"), Notification("a", [line]))
    sent = json.loads(site.requests[0].body)["message"]
    for markup in ("!channel", "@U", "@&", "@everyone", "!subteam", "://x.test|"):
        assert markup not in sent
    assert sent.endswith("Wow! https://x.test/a")


def test_a_long_message_is_cut():
    assert Notification("t" * 250, ["b" * 3500]).body == "b" * 3500
    longer = Notification("t" * 251, ["b" * 3501])
    assert (len(longer.heading), len(longer.body)) == (250, 3500)


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "apprise", None)
    with pytest.raises(OutliersError, match=r'pip install "\.\[notify\]"'):
        check_notify_url("slack://a/b/c")


@pytest.mark.parametrize(("name", "pasted"), services.WAYS)
def test_a_long_notification_arrives_whole_within_each_services_limits(
    name, pasted, serve, monkeypatch
):
    service, url = services.start(name, pasted, serve, monkeypatch)
    chance = random.Random(0)
    fillers = ["a", "<&>", "ж", "価格", "😀", "_*[", " "]
    lines = [f"N{n}N {chance.choice(fillers) * chance.choice([5, 50, 2500])}" for n in range(30)]
    notify(url, Notification("ü" * 300, lines))
    assert re.findall(r"N(\d+)N", " ".join(service.texts)) == [str(n) for n in range(30)]
    assert "".join(service.texts).count("😀") == "".join(lines).count("😀") > 0
    assert service.refused == 0


@pytest.mark.parametrize(("pause", "requests"), [("0.5", 2), ("65", 2), ("66", 1)])
def test_a_service_that_asks_for_a_short_pause_gets_it(serve, monkeypatch, pause, requests):
    clock = services.Clock(monkeypatch)
    site = serve({"/": lambda request: "" if clock.now else (429, {"Retry-After": pause}, "")})
    with pytest.raises(DeliveryError) if requests == 1 else nullcontext():
        notify(site.url(), NEWS)
    assert len(site.requests) == requests


def test_a_pause_that_discord_gives_in_milliseconds_is_waited_out(serve, monkeypatch):
    clock, path = services.Clock(monkeypatch), "/api/webhooks/1/x"
    site = serve({path: lambda request: "" if clock.now else (429, {"Retry-After": "6457"}, "")})
    notify(site.url(path), NEWS)
    assert clock.now == pytest.approx(6.457)


@pytest.mark.parametrize("query", ["", "?wait=true"])
def test_discord_is_asked_to_confirm_each_message(serve, monkeypatch, query):
    monkeypatch.setattr("outliers.reports.notifications.service_at", lambda url: DISCORD)
    site = serve({"/?wait=true": ""})
    notify(site.url(f"/{query}"), NEWS)
    assert len(site.requests) == 1


def test_the_services_own_hosts_get_only_the_keys_that_they_know():
    def payload(url):
        return service_at(url).payload_for(url, Message("a", "@everyone <users/all>", "info", {}))

    text = "a\n@\u200beveryone <\u200busers/all>"
    assert payload("https://discord.com/api/webhooks/1/x?wait=true") == {
        "content": text,
        "allowed_mentions": {"parse": []},
    }
    assert payload("https://chat.googleapis.com/v1/spaces/A/messages?key=k") == {"text": text}
    assert payload("https://ntfy.sh/alerts") == "a\n@everyone <users/all>"
