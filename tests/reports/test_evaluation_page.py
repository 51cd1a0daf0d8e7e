# ruff: noqa: F811
import json
import re
from pathlib import Path

import numpy as np
import pytest

from tests.reports.browser import browser, visit  # noqa: F401
from tests.topics import documents_on, write_jsonl

PAGES = Path(__file__).parents[2] / "corpora" / "resumes"
LABELS = PAGES.with_name("resumes-labels.csv")


def test_the_curves_agree_with_the_measures(cli, visit):
    options = ["--dict", "resumes", "--method", "paper,adaptive", "--experiments", "--format=json"]
    run = cli("evaluate", PAGES, "--labels", LABELS, *options, "--report", "report.html")
    tab = visit("report.html", width=360)
    curves = tab.locator("figure").first.locator(".plot path").all()
    for figures, curve in zip(run.json["methods"].values(), curves[:2], strict=True):
        x, y = np.array(re.findall(r"[\d.]+", curve.get_attribute("d")), float).reshape(-1, 2).T
        area = np.trapezoid(100 - y, x) / 100**2
        assert area == pytest.approx(figures["average_precision"], abs=0.001)
    legend = tab.locator("figure", has_text="Figure 2").locator(".legend span").all_inner_texts()
    assert legend == ["perfect", "paper", "adaptive", "chance"]
    assert tab.locator("table.series").count() == 3
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_a_mistake_is_listed_and_its_title_stays_text(cli, visit):
    row = {"id": "javascript:alert(1)", "title": "<img src=x onerror=alert(2)>", "text": "skills"}
    Path("rows.jsonl").write_text(json.dumps(row))
    Path("odd.txt").write_text(row["id"])
    cli("evaluate", PAGES, "rows.jsonl", "--labels", "odd.txt", "--top", 0, "--report", "r.html")
    tab = visit("r.html")
    tab.get_by_text("1 missed outlier").press("Enter")
    assert row["title"] in tab.inner_text("li")
    assert tab.locator("a, img").count() == 0


@pytest.mark.parametrize("mistakes", [100, 101])
def test_a_long_list_of_mistakes_says_where_it_stops(cli, mistakes):
    corpus = write_jsonl("corpus.jsonl", documents_on("cooking", mistakes, length=30), outlier=1)
    cli("evaluate", corpus, "--labels", corpus, "--top", 0, "--report", "r.html")
    page = Path("r.html").read_text(encoding="utf-8")
    assert (page.count("<li "), "These are the first" in page) == (100, mistakes > 100)


def test_a_skipped_outlier_is_a_mistake_and_ids_stand_apart_from_titles(cli, visit):
    rows = [{"id": "blank", "text": ""}, {"id": "odd", "title": "A title", "text": "skills"}]
    Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    Path("odd.txt").write_text("blank\nodd")
    cli("evaluate", PAGES, "rows.jsonl", "--labels", "odd.txt", "--top", 0, "--report", "r.html")
    tab = visit("r.html")
    tab.get_by_text("2 missed outliers").click()
    blank, odd = (text.splitlines() for text in tab.locator("li").all_inner_texts())
    assert (blank[0], odd[:2]) == ("blank", ["A title", "odd"])
    assert blank[1].startswith("Skipped as empty")
