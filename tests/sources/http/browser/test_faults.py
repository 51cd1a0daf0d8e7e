"""Pages and browsers that misbehave."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil
import pytest

from outliers.sources.http import Fetcher, FetchSettings, Request
from outliers.sources.http.browser import chromium
from tests.sources.http.browser.pages import app, text_of

FINE = app("show('Pears')")


def browsers_of(process):
    found = []
    for child in process.children(recursive=True):
        with suppress(psutil.Error):
            found += [child] * ("chrom" in child.name().lower())
    return found


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("for (;;) alert('Hello')", "wall: it opens a dialog: 'Hello'"),
        ("location.reload()", "unreachable: its scripts redirect or reload it more than 10 times"),
    ],
)
def test_a_page_that_cannot_be_read_is_skipped_and_the_next_is_read(serve, render, script, reason):
    site = serve({"/": app(script), "/next": FINE})
    assert [text_of(render(site.url(path))) for path in ("/", "/next")] == [reason, "Pears"]


def test_a_page_that_asks_before_it_is_left_or_reloads_now_and_then_is_read(serve, render):
    script = "onbeforeunload = event => event.preventDefault();"
    script += "setTimeout(() => location.reload(), 4900)"
    site = serve({"/": app(script, "Pears"), "/next": FINE})
    assert [text_of(render(site.url(path))) for path in ("/", "/next")] == ["Pears", "Pears"]


def test_a_page_that_hangs_as_it_is_left_costs_the_next_nothing(serve, render):
    site = serve({"/": app("onpagehide = () => { for (;;); }", "Pears"), "/next": FINE})
    assert [text_of(render(site.url(path))) for path in ("/", "/next")] == ["Pears", "Pears"]


def test_time_runs_out(serve):
    over = threading.Event()
    site = serve(
        {
            "/loops": app("for (;;);"),
            "/waits": "<script src=/never></script>",
            "/never": lambda _: over.wait() and None,
            "/next": FINE,
        }
    )
    requests = [Request(site.url("/loops")), Request(site.url("/waits"))]
    with Fetcher(FetchSettings(render="always", timeout=2)) as fetcher:
        replies = list(fetcher.fetch_all([*requests, Request(site.url("/next"), wait_for="#no")]))
    over.set()
    assert all(text_of(reply).startswith("unreachable: ") for reply in replies)
    assert all("timed out" in text_of(reply) for reply in replies)


@pytest.mark.parametrize("victim", ["tab", "browser"])
def test_a_crash_costs_at_most_its_page(serve, victim):
    others = browsers_of(psutil.Process())

    def crash(handler):
        site.pages["/data"] = ""
        for process in browsers_of(psutil.Process()):
            with suppress(psutil.Error):
                is_tab = "--type=renderer" in " ".join(process.cmdline())
                if process not in others and (is_tab or victim == "browser"):
                    process.kill()
        return ""

    site = serve({"/": app("fetch('/data')", "Plums"), "/data": crash, "/next": FINE})
    with Fetcher(FetchSettings(render="always", timeout=90)) as fetcher:
        texts = [text_of(fetcher.fetch(Request(site.url(path)))) for path in ("/", "/next")]
    assert texts[0].startswith("unreadable: it crashed" if victim == "tab" else "Plums")
    assert texts[1] == "Pears"
    assert not psutil.wait_procs(set(browsers_of(psutil.Process())) - set(others), 20)[1]


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
@pytest.mark.parametrize("how", ["kill", "kill-group"])
def test_no_browser_outlives_the_command(serve, how):
    running = threading.Event()
    site = serve(
        {"/": app("fetch('/on').then(() => { for (;;); })"), "/on": lambda _: running.set() or ""}
    )
    command = [
        sys.executable,
        "-m",
        "outliers",
        "text",
        site.url(),
        "--render",
        "always",
        "--timeout",
        "90",
    ]
    with subprocess.Popen(command, start_new_session=True, stderr=subprocess.PIPE) as process:
        assert running.wait(90)
        family = psutil.Process(process.pid).children(recursive=True)
        assert browsers_of(psutil.Process(process.pid))
        send = os.kill if how == "kill" else os.killpg
        send(process.pid, signal.SIGKILL)
        said = process.communicate(timeout=60)[1]
    deadline = time.monotonic() + 60
    while any(map(is_alive, family)) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not any(map(is_alive, family)) and b"Traceback" not in said


def is_alive(process):
    with suppress(psutil.Error):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_without_a_browser_one_line_says_how_to_get_one(serve, cli, monkeypatch, tmp_path):
    monkeypatch.setattr(chromium, "installed_browser", lambda: None)
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path))
    outcome = cli("text", serve({"/": FINE}).url(), "--render", "auto")
    assert (outcome.code, outcome.err.count("\n")) == (2, 1)
    assert "playwright install chromium" in outcome.err


@pytest.mark.skipif(os.name != "posix", reason="the browser is a shell script")
@pytest.mark.parametrize("is_root", [True, False])
def test_the_sandbox_is_off_only_for_root(serve, monkeypatch, tmp_path, is_root):
    program = tmp_path / "chromium"
    program.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/arguments\n')
    program.chmod(0o755)
    monkeypatch.setattr(chromium, "installed_browser", lambda: str(program))
    monkeypatch.setattr(chromium, "is_root", lambda: is_root)
    with Fetcher() as fetcher:
        reply = fetcher.fetch(Request(serve({"/": FINE}).url(), render="always"))
    assert "did not start" in reply.problem.reason
    assert ("--no-sandbox" in (tmp_path / "arguments").read_text()) == is_root
