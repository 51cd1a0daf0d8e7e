"""Slips of the hand get a message that names them, and cost nothing."""

import json
from pathlib import Path

import pytest

from outliers import OutliersError, Recipe
from tests.topics import documents_on, write_jsonl

FILES = {
    "urls.txt": "page.html\n",
    "precious.csv": "id,price\n1,5\n",
    "page.html": "<!doctype html>\n<h1>Blue kettle</h1>\nWords\nand more\nwords",
    "records.json": '[{"price": 5}]',
    "rows.ndjson": "{}\n",
    "shop.toml": "[fields]\nname = 'h1'\n",
}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rnak urls.txt", "no such command 'rnak'; did you mean 'rank'?"),
        ("watch lsit", "no such command 'lsit'; did you mean 'list'?"),
        ("verify records.json --against corpus.jsonl -o records.json", "also an input"),
        ("watch run --forever --format csv", "use jsonl"),
        ("rank urls.txt --strict", "no such option '--strict'; did you mean --check?"),
        ("rank urls.txt --sens 2", "did you mean --sensitivity?"),
        ("rank urls.txt --reprot a.html", "did you mean --report?"),
        ("text urls.txt --by kind", "no such option '--by' (see"),
        ("verify records.json --check", "verify always exits 1"),
        ("rank corpus.jsonl --dict resume", "did you mean resumes.txt?"),
        ("rank urls.tx", "did you mean urls.txt?"),
        ("text precious.cvs", "did you mean precious.csv?"),
        ("watch add urls.tx", "did you mean urls.txt?"),
        ("rank corpus.jsonl --report precious.csv", "would replace precious.csv"),
        ("rank corpus.jsonl --report rows.ndjson", "would replace rows.ndjson"),
        ("verify --against records.json --save-profile records.json", "also an input"),
        ("verify page.html --against records.json --report page.html", "also an input"),
        ("evaluate page.html --labels urls.txt --report page.html", "also an input"),
        ("dict build corpus.jsonl -o precious.csv", "would replace precious.csv"),
        ("verify --against corpus.jsonl --save-profile precious.csv", "would replace precious.csv"),
        ("freshness page.html --sitemap precious.csv", "would replace precious.csv"),
        ("scrape shop.toml page.html -o out.xlsx", "cannot write .xlsx"),
        ("scrape new.toml page.html --example name=Blue_ketle", "did you mean 'Blue kettle'?"),
        ("rank corpus.jsonl --dict page.html", "markup, not words"),
        ("rank corpus.jsonl --accept page.html", "not a list of reviewed pages"),
    ],
)
def test_a_slip(cli, line, words):
    for name, text in FILES.items():
        Path(name).write_text(text)
    write_jsonl("corpus.jsonl", documents_on("cooking", 6))
    outcome = cli(*(word.replace("_", " ") for word in line.split()))
    assert outcome.code == 2 and words in outcome.err
    assert {name: Path(name).read_text() for name in FILES} == FILES


def test_an_option_that_is_given_twice_is_not_dropped_in_silence(cli):
    Path("a.json").write_text(FILES["records.json"])
    outcome = cli("verify", "a.json", "--against", "lost.json", "--against=a.json")
    assert "Only the last --against counts." in outcome.err


def test_a_name_that_promises_another_format_is_remarked_on(cli):
    write_jsonl("corpus.jsonl", documents_on("cooking", 6))
    outcome = cli("dict", "build", "corpus.jsonl", "-o", "words.json")
    assert outcome.code == 0 and "words.json will not be a .json file" in outcome.err


def test_a_host_is_not_taken_for_a_slip(cli):
    Path("shop.csv").write_text("")
    assert "Added 1 watch" in cli("watch", "add", "shop.test").err


def test_a_path_given_for_text():
    with pytest.raises(OutliersError, match=r"Recipe\.load"):
        Recipe("shop.toml")
    with pytest.raises(OutliersError, match="not its address or path"):
        Recipe(FILES["shop.toml"]).extract("page.html")


def test_a_wrong_selector_is_blamed_and_not_one_busy_copy(cli):
    busy = "<h1>Server busy</h1><p>Please try again later.</p>"
    for day, page in enumerate(["<p>Pears ripen.", "<p>Pears ripen slowly.", busy], 1):
        Path(f"a-2020-01-0{day}.html").write_text(page)
    assert "selector" in cli("freshness", ".", "--selector", ".nope").err


def test_a_smaller_run_is_ok_but_says_so(cli):
    for name, count in ("good", 80), ("new", 40):
        Path(f"{name}.json").write_text(json.dumps([{"price": n} for n in range(count)][::-1]))
    assert "40 records, against 80" in cli("verify", "new.json", "--against", "good.json").out
