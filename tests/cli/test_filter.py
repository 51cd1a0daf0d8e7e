import csv
import io
import json
import random
from functools import reduce
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest

from tests.jaguars import CAT_URLS, QUERY, REPLIES, RESULTS

BEST = ("--query", QUERY, "--top", 4)


def lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("engine", REPLIES)
def test_a_reply_keeps_its_shape_and_brings_its_query(cli, engine, indent):
    reply, path = REPLIES[engine]
    once = cli("filter", "-", "--top", 4, stdin=json.dumps(reply, indent=indent))
    hits = reduce(dict.get, path, once.json)
    assert {hit.get("url") or hit["link"] for hit in hits} == CAT_URLS
    assert list(hits[0]) == [*reduce(dict.get, path, reply)[0], "relevance", "keep", "reason"]
    assert list(once.json) == list(reply)
    twice = cli("filter", "-", "--all", stdin=once.out)
    assert list(reduce(dict.get, path, twice.json)[0]) == list(hits[0])


def test_brave_highlights_are_not_words_and_its_layout_stays_valid(cli):
    results = [{"description": "<strong>Cat</strong>s &amp; kittens"}, {"description": "<b>x</b>"}]
    slots = [{"type": "web", "index": 0}, {"type": "videos", "all": True}]
    reply = {"web": {"results": results}, "mixed": {"main": [*slots, {"type": "web", "index": 1}]}}
    assert (
        cli("filter", "-", "--query", "cats", stdin=json.dumps(reply)).json["mixed"]["main"]
        == slots
    )
    assert (
        cli("filter", "-", "--query", "strong", stdin=json.dumps(reply)).json["web"]["results"]
        == []
    )


def test_elasticsearch_fields_are_found_or_named(cli):
    hits = [
        {
            "_id": r["url"],
            "_score": 1,
            "_source": {"doc": {"blurb": r["content"]}, "name": r["title"]},
        }
        for r in RESULTS
    ]
    reply = json.dumps({"timed_out": True, "hits": {"total": {"value": 8}, "hits": hits}})
    for named in ([], ["--text-column", "doc.blurb"]):
        done = cli("filter", "-", *BEST, "--format", "urls", *named, stdin=reply)
        assert set(done.out.split()) == CAT_URLS
        assert "timed out" in done.err


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"error": {"code": 429, "message": "Quota exceeded"}}, "Quota exceeded"),
        ({"type": "ErrorResponse", "error": {"detail": "Bad token", "status": 422}}, "Bad token"),
        ({"type": "ErrorResponse", "error": {"code": "RATE_LIMITED"}}, "RATE_LIMITED"),
        ({"detail": {"error": "Unauthorized"}}, "Unauthorized"),
        ({"error": "Invalid API key."}, "Invalid API key."),
        ({"search_metadata": {"status": "Processing"}}, "Processing"),
        ({"error": {"root_cause": [{"reason": "no such index"}]}, "status": 404}, "no such index"),
        ({"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]}, "bing: CAPTCHA"),
        ({"_shards": {"total": 2, "failed": 2}, "hits": {"hits": []}}, "2 of 2 shards"),
        ({"Message": "User: anonymous is not authorized"}, "not authorized"),
        ({"detail": [{"msg": "Field required"}]}, "Field required"),
        ({"_type": "ErrorResponse", "errors": [{"message": "Bad market"}]}, "Bad market"),
        ({"message": "Not enough credits", "statusCode": 400}, "Not enough credits"),
        ({"responseHeader": {"status": 400}, "error": {"msg": "undefined field"}}, "error: undef"),
    ],
)
def test_an_error_reply_is_not_an_empty_search(cli, reply, cause):
    done = cli("filter", "-", "--query", "cat", stdin=json.dumps(reply))
    assert (done.code, done.out) == (2, "")
    assert "reported an error" in done.err and cause in done.err


@pytest.mark.parametrize(
    "reply",
    [
        {"kind": "customsearch#search", "searchInformation": {"totalResults": "0"}},
        {"type": "search", "query": {"original": "cat"}},
        {"search_metadata": {"status": "Success"}, "error": "No results for this query."},
        {"query": "cat", "results": []},
        {"took": 3, "timed_out": False},
        {"_type": "SearchResponse", "queryContext": {"originalQuery": "cat"}},
        {"searchParameters": {"q": "cat"}, "credits": 1},
        {"response": {"numFound": 0, "docs": []}},
        [],
    ],
)
def test_an_empty_search_is_not_an_error(cli, reply):
    done = cli("filter", "-", stdin=json.dumps(reply))
    assert (done.code, done.json, done.err) == (0, reply, "The search found nothing.\n")


def test_plain_json_and_json_lines(cli):
    rows = [result | {"reason": "mine"} for result in RESULTS]
    done = cli("filter", "-", *BEST, "--only", "dropped", stdin=lines(rows))
    dropped = [json.loads(line) for line in done.out.splitlines()]
    assert [(row["keep"], row["input_reason"]) for row in dropped] == [(False, "mine")] * 4
    texts = ["Soup of the day", "A jaguar is a big cat"]
    assert cli("filter", "-", "--query", QUERY, stdin=json.dumps(texts)).json == texts[1:]


def test_each_query_in_a_file_is_judged_apart(cli):
    rows = [row | {"query": query} for query in ("guitar", "football") for row in RESULTS]
    done = cli("filter", "-", "--format", "json", stdin=lines(rows))
    assert [row["title"] for row in done.json] == ["Fender Jaguar", "Jacksonville Jaguars"]


@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_keeps_its_separator_and_columns(cli, separator):
    table = io.StringIO()
    rows = [["Link", "Title", "Snippet"], *(result.values() for result in RESULTS)]
    csv.writer(table, delimiter=separator).writerows(rows)
    done = cli("filter", "-", *BEST, stdin="\ufeffMy search\n\n" + table.getvalue())
    header, *kept = csv.reader(io.StringIO(done.out), delimiter=separator)
    assert header == ["Link", "Title", "Snippet", "relevance", "keep", "reason"]
    assert {row[0] for row in kept} == CAT_URLS


@pytest.mark.parametrize(
    "topics",
    [
        f"1\t{QUERY}\n2\tguitar\n",
        lines([{"_id": "1", "text": QUERY}, {"_id": 2, "text": "guitar"}]),
        f"<top>\n<num> Number: 001\n<title> {QUERY}\n<desc> Description:\nCars.\n</top>\n"
        "<top><num>2</num><title>guitar</title></top>",
        f'<topic number="1"><query>{QUERY}</query></topic><topic number="2"><query>guitar</query>',
        f'Topics\nqid,narrative,query\n1.0,Cars,"{QUERY}"\n2.0,Football tickets,guitar\n',
    ],
)
def test_a_trec_run_comes_back_as_a_run(cli, topics):
    Path("topics").write_text(topics)
    documents = (
        {"_id": f"D{n}", "title": r["title"], "text": r["content"]} for n, r in enumerate(RESULTS)
    )
    Path("corpus.jsonl").write_text(lines(documents))
    run = "".join(f"{q} Q0 D{n} {n + 1} {9 - n}.5 bm25\n" for q in (1, 2) for n in range(9))
    done = cli(
        "filter", "-", "--queries", "topics", "--documents", "corpus.jsonl", "--all", stdin=run
    )
    rows = [line.split() for line in done.out.splitlines()]
    assert {row[2] for row in rows[:4]} == {"D1", "D3", "D5", "D7"}
    assert rows[9][:4] + rows[9][5:] == ["2", "Q0", "D6", "1", "bm25"]
    scores = [np.float32(row[4]) for row in rows[9:]]  # As trec_eval holds them.
    assert scores == sorted(set(scores), reverse=True)
    assert "lacks 1 document of the run: D8" in done.err


def searxng(serve, pages):
    def answer(request):
        page = pages[min(int(parse_qs(urlsplit(request.path).query)["pageno"][0]), len(pages)) - 1]
        return page if isinstance(page, tuple) else json.dumps({"query": "q", "results": page})

    return serve({"/searx/search": answer, "/robots.txt": "User-agent: *\nDisallow: /*?*q=*"})


def test_searxng_is_paged_until_nothing_is_new(cli, serve):
    site = searxng(serve, [RESULTS[:5], RESULTS[3:]])
    query = "cats & dogs #1 é"
    done = cli(
        "filter",
        "--searxng",
        site.url("/searx/?engines=a"),
        "--query",
        query,
        "--all",
        "--searxng-pages",
        100,
    )
    assert sorted(hit["url"] for hit in done.json["results"]) == sorted(r["url"] for r in RESULTS)
    assert [parse_qs(urlsplit(request.path).query) for request in site.requests] == [
        {"engines": ["a"], "q": [query], "format": ["json"], "pageno": [page]} for page in "123"
    ]


def test_searxng_faults(cli, serve):
    refusing = searxng(serve, [(403, {}, "Forbidden")])
    done = cli("filter", "--searxng", refusing.url("/searx"), "--query", "cat")
    assert done.code == 2 and "search.formats" in done.err
    tiring = searxng(serve, [RESULTS, (500, {}, '{"error": "search error"}')])
    done = cli("filter", "--searxng", tiring.url("/searx/search"), *BEST, "--retries", 0)
    assert len(done.json["results"]) == 4 and "stopped at page 2" in done.err


def test_fetch_judges_pages_and_falls_back_on_the_snippet(cli, serve):
    site = serve({f"/{n}": f"<p>{(r['content'] + ' ') * 9}" for n, r in enumerate(RESULTS)})
    rows = [{"url": site.url(f"/{n}"), "title": "Jaguar"} for n in (0, 2, 3)]
    rows.append({"url": site.url("/lost"), "title": "The jaguar, big cat of the rainforest"})
    kept = cli("filter", "-", "--query", QUERY, "--fetch", stdin=json.dumps(rows)).json
    reasons = {row["url"]: row["reason"] for row in kept}
    assert set(reasons) == {site.url("/3"), site.url("/lost")}
    assert "HTTP 404" in reasons[site.url("/lost")]


def test_a_saved_reply_leads_to_a_private_address_only_when_allowed(cli, serve):
    site = serve({"/": "<p>" + "The jaguar is a big cat of the rainforest. " * 9})
    reply = json.dumps({"query": QUERY, "results": [{"url": site.url(), "title": "Home"}]})
    assert cli("filter", "-", "--fetch", stdin=reply).json["results"] == []
    assert site.requests == []
    assert cli("filter", "-", "--fetch", "--allow-private", stdin=reply).json["results"]


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        ([], "", "RESULTS"),
        (["-"], "", "is empty"),
        (["-"], "<!DOCTYPE html><title>403</title>", "web page"),
        (["-"], '{"results": [', "not valid JSON"),
        (["-"], lines(RESULTS), "give a query"),
        (["-", "--query", "cat"], "https://example.org/a\nhttps://example.org/b\n", "add --fetch"),
        (["-", "--query", "cat", "--text-column", "blurb"], lines(RESULTS), "no column 'blurb'"),
        (["-", "--text-column", "blurb"], json.dumps(REPLIES["brave"][0]), "field 'blurb'"),
        (["-", "--query", "cat"], "1 Q0 D1 1 2.5 run\n", "--documents"),
        (["-", "--query", "cat"], "1 Q0 D1 1 2.5 run\n1 Q0 D2 2\n", "line 2"),
        (["-", "--query", "cat"], '{"took": 1, "responses": []}', "multi-search"),
        (["-", "--crawl"], "", "no such option"),
        (["-", "--searxng-pages", 2], "", "goes with --searxng"),
        (["--searxng-pages", 101], "", "not in the range"),
    ],
)
def test_bad_input(cli, arguments, stdin, message):
    done = cli("filter", *arguments, stdin=stdin)
    assert done.code == 2 and message in done.err


def test_lines_of_text_have_no_header_and_stay_lines(cli):
    text = "The jaguar, a big cat, hunts at night\n\nBread needs flour, water and salt.\nOvens\n"
    outcome = cli("filter", "-", "--query", "jaguar cat", stdin=text)
    assert outcome.out == "The jaguar, a big cat, hunts at night\n"
    rows = cli("filter", "-", "--query", "jaguar cat", "--all", stdin=text).out.splitlines()
    assert [json.loads(row)["keep"] for row in rows] == [True, False, False]


def test_a_piped_table_may_have_columns_of_any_name(cli):
    text = "Titel;Auszug\nKatze;The jaguar is a big cat\nBrot;Bread needs flour\n"
    outcome = cli("filter", "-", "--query", "jaguar cat", stdin=text)
    assert [row.split(";")[0] for row in outcome.out.splitlines()] == ["Titel", "Katze"]


@pytest.mark.parametrize(
    "reply",
    [
        {"type": "search", "query": {"original": QUERY}, "news": {"results": RESULTS}},
        {"searchParameters": {"q": QUERY, "type": "news"}, "news": RESULTS},
        {"_type": "News", "queryContext": {"originalQuery": QUERY}, "value": RESULTS},
        {"search_metadata": {}, "search_parameters": {"text": QUERY}, "news_results": RESULTS},
        {
            "search_metadata": {"status": "Success"},
            "search_parameters": {"q": "jagaur"},
            "search_information": {"showing_results_for": QUERY},
            "organic_results": RESULTS,
        },
    ],
)
def test_other_lists_and_a_corrected_query(cli, reply):
    done = cli("filter", "-", "--top", 4, "--format", "urls", stdin=json.dumps(reply))
    assert set(done.out.split()) == CAT_URLS


@pytest.mark.parametrize("key", ["detail", "message", "page_content"])
def test_rows_are_not_taken_for_error_replies(cli, key):
    rows = [{key: result["content"], "error": None} for result in RESULTS]
    assert len(cli("filter", "-", *BEST, stdin=json.dumps(rows)).json) == 4


def test_the_pages_of_one_query_are_judged_as_one_list(cli):
    pages = [{"query": QUERY, "results": part} for part in (RESULTS[:3], RESULTS[3:], [])]
    whole = cli("filter", "-", stdin=json.dumps({"query": QUERY, "results": RESULTS})).json
    assert cli("filter", "-", stdin=lines(pages)).json == whole
    assert cli("filter", "-", stdin=json.dumps(pages)).json == [whole]
    scrolled = [{"hits": {"hits": [{"_source": result}]}} for result in RESULTS]
    assert len(cli("filter", "-", *BEST, stdin=lines(scrolled)).json["hits"]["hits"]) == 4


def test_rows_from_several_replies_name_their_query(cli):
    replies = lines({"query": query, "results": RESULTS} for query in ("guitar", "football"))
    rows = csv.DictReader(io.StringIO(cli("filter", "-", "--format", "csv", stdin=replies).out))
    assert [(row["query"], row["title"]) for row in rows] == [
        ("guitar", "Fender Jaguar"),
        ("football", "Jacksonville Jaguars"),
    ]


def test_a_run_is_ordered_by_score_and_read_as_loosely_as_trec_eval_reads_it(cli):
    Path("corpus.jsonl").write_text(lines({"id": id, "text": "A big cat"} for id in "abc"))
    run = " # my run\n\n0 first a 1 1 tag and more\n0 first b x 2e0 tag\n0 first c 3 2 tag\n"
    done = cli("filter", "-", "--query", "cat", "--documents", "corpus.jsonl", stdin=run)
    assert [line.split()[2] for line in done.out.splitlines()] == ["c", "b", "a"]


def test_a_header_for_searxng_does_not_go_to_the_pages_that_it_finds(cli, serve):
    page = serve({"/": "<p>" + "The jaguar is a big cat. " * 9}, "127.0.0.2")
    site = searxng(serve, [[{"url": page.url(), "title": "Home"}, {"url": None, "title": "Tax"}]])
    options = ["--query", "cat", "--fetch", "--allow-private", "--header", "X-Key: secret"]
    assert len(cli("filter", "--searxng", site.url("/searx"), *options).json["results"]) == 1
    assert {request.headers["X-Key"] for request in site.requests} == {"secret"}
    assert {request.headers["X-Key"] for request in page.requests} == {None}


def test_a_hostile_title_stays_text(cli):
    title = "=cmd() [bold]cat[/bold] | \x1b[2J\x9b<script>"
    rows = json.dumps([{"title": title, "url": "https://x.org/\x1b[2J", "content": "A cat"}])
    shown = {
        form: cli("filter", "-", "--query", "cat", "--format", form, stdin=rows).out
        for form in ("table", "json", "jsonl", "csv", "urls")
    }
    assert all(out and {"\x1b", "\x9b"}.isdisjoint(out) for out in shown.values())
    assert "[bold]cat[/bold] |" in shown["table"]
    assert next(csv.DictReader(io.StringIO(shown["csv"])))["title"].startswith("'=cmd()")
    assert json.loads(shown["json"])[0]["title"] == title


def test_a_damaged_reply_is_filtered_or_refused(cli):
    draw = random.Random(0)

    def damaged(value):
        if isinstance(value, dict | list) and value and draw.random() < 0.7:
            value = value.copy()
            key = draw.choice(list(value) if isinstance(value, dict) else range(len(value)))
            value[key] = damaged(value[key])
            return value
        return draw.choice([None, [], {}, "", 1.5, True, [[]], [{}], "\ud800", {"error": 1}])

    replies = [damaged(damaged(reply)) for reply, _ in REPLIES.values() for _ in range(15)]
    assert {cli("filter", "-", stdin=json.dumps(reply)).code for reply in replies} == {0, 2}
