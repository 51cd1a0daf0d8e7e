import ast
import pickle
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

import outliers
from outliers import Document, history
from outliers.text.document import problem_of
from outliers.text.pages.home_page import is_home_page
from outliers.text.pages.problems import PROBLEMS

FORWARD = "<meta http-equiv=refresh content='{}'><p>This page now lives at our new address.</p>"


def test_every_problem_that_the_code_names_is_in_the_table():
    sources = Path(outliers.__file__).parent.rglob("*.py")
    names = {
        (ast.unparse(node.func), node.args[0].value)
        for path in sources
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and node.args and isinstance(node.args[0], ast.Constant)
    }
    assert {name for call, name in names if call in ("Problem", "ReadError")} <= set(PROBLEMS)
    assert all(PROBLEMS[name].reason for call, name in names if call == "Problem.named")


def test_a_skip_knows_its_problem_and_does_not_show_it():
    skip = Document("a", "This domain is for sale.").skipped
    assert list(asdict(skip)) == ["id", "kind", "reason"]
    assert problem_of(pickle.loads(pickle.dumps(replace(skip, reason="")))).name == "parked"


@pytest.mark.parametrize(
    ("refresh", "kind", "outcome"),
    [("0; url=/new", "empty", "wall"), ("3; /new", "empty", "wall"), ("5", None, "first")],
)
def test_every_command_agrees_on_a_forwarding_page(refresh, kind, outcome):
    html = FORWARD.format(refresh)
    skip = Document.from_html(html, id="a").skipped
    assert (skip and skip.kind, history([(datetime.now(UTC), html)]).visits[0].outcome) == (
        kind,
        outcome,
    )


def test_home_pages():
    homes = ["", "/", "/home", "/index.php", "/en-us/", "/sv", "/de/index.html", "/#top"]
    others = ["/tv/", "/?p=12", "/enter", "/idindex", "/docs/index.html", "/homes"]
    assert [path for path in homes + others if is_home_page(f"https://a.test{path}")] == homes
