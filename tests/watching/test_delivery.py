import json
import re
import threading
from pathlib import Path

import pytest

from outliers.cli.watch import running
from outliers.store.opening import open_store
from outliers.watching.records import Event
from tests.reports import services
from tests.watching.driving import MONDAY, terms


@pytest.fixture
def queue(watch, serve):
    """Put alerts with these summaries in the outbox for a URL."""
    watch("add", serve({"/": terms()}).url())
    watch.run()

    def put(url, summaries):
        with open_store() as store, store.transaction():
            for summary in summaries:
                entry = store.events.add(1, MONDAY, Event("changed", summary))
                store.outbox.add(entry, [url], from_run=False)

    return put


def picky_hook(serve, status):
    heard = []

    def answer(request):
        if b"POISON" in request.body:
            return status, {}, ""
        heard.extend(event["summary"] for event in json.loads(request.body)["data"]["events"])
        return ""

    return serve({"/": answer}), heard


@pytest.mark.parametrize(("name", "pasted"), services.WAYS)
def test_500_alerts_at_once_all_arrive(name, pasted, queue, watch, serve, monkeypatch):
    service, url = services.start(name, pasted, serve, monkeypatch)
    queue(url, [f'N{n}N "Чайник <b> & 😀 $19" became "{"x" * (n % 90)}"' for n in range(500)])
    outcome = watch("run", "--strict")
    assert (outcome.code, outcome.err, service.refused) == (0, "", 0)
    assert re.findall(r"N(\d+)N", " ".join(service.texts)) == [str(n) for n in range(500)]


@pytest.mark.parametrize("status", [400, 403, 413, 500])
def test_an_alert_that_is_refused_blocks_nothing_and_is_reported(status, queue, watch, serve):
    hook, heard = picky_hook(serve, status)
    others = [f"change {n}" for n in range(20)]
    queue(hook.url(), [*others[:4], "POISON", *others[4:]])
    outcome = watch("run", "--strict")
    assert (outcome.code, "set aside" in outcome.err, heard) == (1, True, others)
    assert any(b"An alert was refused" in request.body for request in hook.requests)
    assert "Not delivered yet: 1 alert" in watch("list").err

    watch.run()  # A 500 may have been chance, so it gets one more try at once.
    sent = len(hook.requests)
    queue(hook.url(), ["a later one"])
    assert (watch("run").err, heard[-1], len(hook.requests)) == ("", "a later one", sent + 1)

    hook.pages["/"] = ""
    watch.run(hours=5)
    assert b"POISON" in hook.requests[-1].body
    assert watch("list").err == ""


@pytest.mark.parametrize(
    ("status", "most_requests"), [(400, 6), (403, 7), (500, 7), (503, 1), (404, 1)]
)
def test_an_address_that_takes_nothing_keeps_everything(status, most_requests, queue, watch, serve):
    hook, heard = picky_hook(serve, 400)
    working, hook.pages["/"] = hook.pages["/"], (status, {}, "")
    queue(hook.url(), [str(n) for n in range(40)])
    assert "40 alerts kept" in watch("run").err
    assert len(hook.requests) <= most_requests
    hook.pages["/"] = working
    watch.run()
    assert heard == [str(n) for n in range(40)]


def test_an_alert_does_not_wait_for_a_host_that_stalls(watch, serve, monkeypatch):
    monkeypatch.setattr(running, "_MIN_GATHERING", 0.05)
    told, waits = threading.Event(), []
    slow = serve({f"/{n}": terms() for n in range(12)}, host="127.0.0.2")
    quick = serve({"/": terms(), "/hook": lambda request: told.set() or ""})
    watch("add", *map(slow.url, slow.pages), quick.url(), "--notify", quick.url("/hook"))
    watch.run()
    slow.pages |= dict.fromkeys(slow.pages, lambda request: waits.append(told.wait(20)) or terms())
    quick.pages["/"] = terms(price=18)
    watch.now += 3600
    assert watch("run", "--now").out.count("1 alert.") == 1
    assert waits == [True] * 12


def test_an_alert_is_printed_again_if_its_file_was_not_written(watch, serve, monkeypatch):
    site = serve({"/": terms()})
    watch("add", site.url())
    watch.run()
    site.pages["/"] = terms(price=18)
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", lambda file: (_ for _ in ()).throw(OSError(28, "No space")))
        assert watch("run", "--now", "-o", "alerts.json").code == 2
    for alerts in (1, 0):
        watch("run", "-o", "alerts.json")
        assert len(json.loads(Path("alerts.json").read_text())["events"]) == alerts


def test_removing_a_watch_tells_of_its_waiting_alerts(queue, watch, serve):
    queue(serve({}).url(), ["one", "two"])
    assert "Dropped 2 alerts" in watch("remove", "1").err
