import json
import time
from pathlib import Path

from tests.watching.changes.test_products import CART, shop
from tests.watching.driving import MONDAY, terms


def test_the_examples_of_watch(manual, serve, monkeypatch):
    site = serve({"/terms": terms(), "/kettle": shop(), "/hook": ""})
    monkeypatch.setattr(time, "time", lambda: MONDAY)

    def nine_hours_later():
        monkeypatch.setattr(time, "time", lambda: MONDAY + 9 * 3600)
        site.pages |= {"/terms": terms(age=3), "/kettle": shop(f"<p>$18</p>{CART}")}

    manual.run(
        "docs/watch.md",
        replace={"https://example.org": site.url("")},
        before={"outliers watch run --now": nine_hours_later},
    )
    (message,) = (json.loads(request.body) for request in site.requests if request.path == "/hook")
    assert [event["edits"] for event in message["data"]["events"]] == [
        [{"old": "$19", "new": "$18", "item": None}]
    ]
    assert "<ins>18</ins>" in Path("week.html").read_text(encoding="utf-8")


def test_the_examples_of_importing(manual):
    manual.run("docs/importing.md")
    assert "4f2a" not in Path("watches.toml").read_text(encoding="utf-8")


def test_the_example_of_changes(manual):
    past = manual.run("docs/changes.md")["past"]
    assert [visit.outcome for visit in past.visits] == ["first", "noise", "changed"]
