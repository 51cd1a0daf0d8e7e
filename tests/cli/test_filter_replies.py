"""What sets one engine's reply apart from another's, and from a single result."""

import json
from pathlib import Path

import pytest

from tests.jaguars import CAT_URLS, QUERY, RESULTS


def lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


def test_bings_layout_points_at_the_results_that_are_left(cli):
    pages = [{"id": f"#WebPages.{n}", **result} for n, result in enumerate(RESULTS)]
    slots = [
        {"answerType": "WebPages", "resultIndex": n, "value": {"id": page["id"]}}
        for n, page in enumerate(pages)
    ]
    reply = {
        "webPages": {"value": pages},
        "rankingResponse": {"mainline": {"items": [{"answerType": "Videos"}, *slots]}},
    }
    done = cli("filter", "-", "--query", QUERY, "--top", 2, stdin=json.dumps(reply)).json
    videos, *left = done["rankingResponse"]["mainline"]["items"]
    assert videos == {"answerType": "Videos"}
    assert [(slot["resultIndex"], slot["value"]["id"]) for slot in left] == [
        (n, page["id"]) for n, page in enumerate(done["webPages"]["value"])
    ]


def solr(query, **header):
    return {
        "responseHeader": {"params": {"q": query}, **header},
        "response": {"docs": [{"id": result["url"]} for result in RESULTS]},
        "highlighting": {result["url"]: {"body_txt": [result["content"]]} for result in RESULTS},
    }


def test_solrs_syntax_is_no_part_of_the_query_and_highlights_are_text(cli):
    reply = solr("{!edismax qf=body}title:guitar^2 AND year:[1960 TO *]", partialResults=True)
    done = cli("filter", "-", stdin=json.dumps(reply))
    assert [doc["reason"] for doc in done.json["response"]["docs"]] == ['has "guitar"']
    assert "may be incomplete" in done.err
    assert "give a query" in cli("filter", "-", stdin=json.dumps(solr("*:*"))).err


@pytest.mark.parametrize(
    "source",
    [
        {"attachment": {"content": "Soup", "content_type": "text/plain", "author": "P Lain"}},
        {"attachment": {"content": "Soup of the day", "author": "Ann Plain"}},
        {"words": "Soup of the day", "content_type": ["text/plain; charset=UTF-8"]},
    ],
)
def test_details_of_a_file_are_not_its_text(cli, source):
    reply = json.dumps({"hits": {"hits": [{"_source": source}]}})
    assert cli("filter", "-", "--query", "plain", stdin=reply).json["hits"]["hits"] == []
    assert cli("filter", "-", "--query", "soup", stdin=reply).json["hits"]["hits"]


def test_an_inner_description_does_not_hide_the_text(cli):
    rows = [{"blurb": "The jaguar is a big cat", "author": {"description": "A vet"}}]
    assert cli("filter", "-", "--query", "jaguar", stdin=json.dumps(rows)).json


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps({"data": {"found": RESULTS}}), "seems to be `data.found`"),
        (json.dumps({"title": "Search", "description": "Cats", "list": RESULTS}), "be `list`"),
        (json.dumps({"matches": [{"metadata": {"text": "A cat"}}]}), "be `matches`"),
        (json.dumps({"groups": [{"docs": RESULTS}]}), "be `groups[0].docs`"),
        (json.dumps({"status": "error", "msg": "The cat is out"}), "keys are status and msg"),
        (json.dumps({"found": ["A cat", "A dog"]}), "its keys are found"),
        (json.dumps({"title": "Cats", "entries": [{"title": "A cat"}]}), "be `entries`"),
        (json.dumps({"name": "Cats", "found": ["A cat hunts at night."]}), "be `found`"),
        (json.dumps({"id": 7, "query": "cat", "summary": "Cats", "list": RESULTS}), "be `list`"),
        (json.dumps({"documents": [["A cat", "A dog"]]}), "give only one query's list"),
        ('{"results": [{"title": "A ca', "not valid JSON (Unterminated string)"),
        (lines([{"data": RESULTS}] * 2), "item 1 is a reply of an unknown shape"),
    ],
)
def test_an_unknown_reply_is_refused(cli, text, message):
    done = cli("filter", "-", "--query", "cat", stdin=text)
    assert (done.code, done.out) == (2, "") and message in done.err


def test_one_result_is_no_reply(cli):
    row = RESULTS[1] | {"sitelinks": RESULTS[:2]}
    assert cli("filter", "-", "--query", "cat", stdin=json.dumps(row)).json["keep"]
    row = {"content": "A big cat", "authors": [{"name": "Ada"}], "tags": ["big cats"]}
    assert cli("filter", "-", "--query", "cat", stdin=json.dumps(row)).json["keep"]
    Path("one.jsonl").write_text(lines([{"blurb": "A big cat"}]))
    assert cli("filter", "one.jsonl", "--query", "cat").json["keep"]


@pytest.mark.parametrize(
    ("failed", "cause"),
    [
        ({"query": "zzqx", "results": [], "unresponsive_engines": [["a", "CAPTCHA"]]}, "CAPTCHA"),
        ({"message": "Not enough credits", "statusCode": 400}, "Not enough credits"),
    ],
)
def test_a_failed_search_does_not_end_a_batch(cli, failed, cause):
    batch = lines([failed, {"query": QUERY, "results": RESULTS}])
    done = cli("filter", "-", "--top", 4, stdin=batch)
    first, second = map(json.loads, done.out.splitlines())
    assert (done.code, first) == (0, failed)
    assert {result["url"] for result in second["results"]} == CAT_URLS
    assert "reply 1" in done.err and cause in done.err


def test_a_batch_in_which_every_search_failed_is_an_error(cli):
    done = cli("filter", "-", stdin=lines([{"error": "Invalid API key."}] * 2))
    assert done.code == 2 and "Invalid API key." in done.err


def test_the_output_file_takes_its_format_from_its_name(cli):
    Path("reply.json").write_text(json.dumps({"query": QUERY, "results": RESULTS}))
    for name in ("kept.json", "kept.csv"):
        assert cli("filter", "reply.json", "--top", 4, "-o", name).out == ""
    assert len(json.loads(Path("kept.json").read_text("utf-8"))["results"]) == 4
    assert Path("kept.csv").read_text("utf-8").startswith("url,title,content,relevance")
    assert cli("filter", "reply.json", "-o", "reply.json").code == 2
