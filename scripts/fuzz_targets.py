"""What scripts/fuzz.py calls. Each target reads a file, and returns what it made of it."""

import shutil
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from outliers import Document, Recipe, load, rank
from outliers.auditing.reading.page import read_page
from outliers.auditing.reading.styles import hiding_rules
from outliers.errors import OutliersError
from outliers.jobs.accepting.reading import as_stored, read_accepted
from outliers.jobs.watch.adding import wanted_watch
from outliers.jobs.watch.import_files import read_import_file
from outliers.jobs.watch.importing import plan_import
from outliers.jobs.watch.lists import listed_watches
from outliers.jobs.watch.options import READERS, read_option
from outliers.scrapers.amounts import decimal_mark, first_amount
from outliers.scrapers.scraping.memory import load_memory
from outliers.scrapers.selectors import compile_selector, link_selector, parse_page
from outliers.scrapers.verifying.safe_regex import SafeRegex
from outliers.sources import links
from outliers.sources.crawling.patterns import patterns_of
from outliers.sources.embeddings import with_embeddings
from outliers.sources.group_labels import labels_of
from outliers.sources.http import Reply
from outliers.sources.http.answers import Answer
from outliers.sources.http.cookies import header_for, read_cookies, updated
from outliers.sources.http.lifetimes import lifetime_of
from outliers.sources.http.messages import Headers
from outliers.sources.http.robots import rules_from
from outliers.sources.qrels import read_qrels
from outliers.sources.search.engines import with_results
from outliers.sources.search.reading import read_results
from outliers.sources.search.topics import read_queries
from outliers.sources.settings import Columns
from outliers.text.batches import Reading, read_batch
from outliers.text.content import Body
from outliers.text.formats.reading import read_body
from outliers.watching.changes.judging import judge
from outliers.watching.changes.memory import Memory
from outliers.watching.changes.reading import take_snapshot
from outliers.watching.freshness.claims import claims_in_html, claims_in_markdown
from outliers.watching.freshness.pieces import markdown_pieces
from outliers.watching.prices import price_of
from tests.sources.samples import write, write_workbook
from tests.sources.test_wacz import write_wacz
from tests.text.test_reading import PDF, docx

URL = "https://a.test/a"
NOW = datetime(2025, 3, 5, tzinfo=UTC)
PAGE = """<main><p class=a>Only <b class=price>19.99</b> <a href=//a.test/>today</a></main>
<script>state = {"items": [{"name": "Kettle", "price": 19.99}]}</script>
<script type=application/ld+json>{"@type": "Product", "offers": [{"price": 1}]}</script>"""


def made_samples() -> dict[str, list[Path]]:
    """Write the samples that the tests have too into the working folder."""
    stored = Path(__file__).resolve().parent.parent / "tests/formats"
    paragraph = "<w:p><w:r><w:t>Café</w:t><w:tab/><w:t>words</w:t></w:r></w:p>"
    names = {
        "documents": [write("a.docx", docx(paragraph)), write("a.pdf", PDF)],
        "archives": [write_wacz("a.wacz"), "1.warc.gz", "2.warc"],
        "workbooks": [write_workbook("a.xlsx", rows=[["id", "text"], [1, "a"], [NOW.date(), "b"]])],
        "imports": [stored / "watches-1.toml"],
        "accepted": [stored / "accepted-1.json"],
        "recipes": [stored / "recipe-2.toml", stored / "recipe-2.toml.memory"],
    }
    Path("samples").mkdir()
    return {
        target: [Path(shutil.copy(file, "samples")) for file in files]
        for target, files in names.items()
    }


def text_in(path):
    return path.read_bytes().decode(errors="replace")


def snapshot_of(name, data):
    return take_snapshot(Body(data, "", f"{URL}/{name}"), time=NOW)


@cache
def first_snapshot(name):
    """The first file of each name is the sample itself."""
    return snapshot_of(name, Path(name).read_bytes())


def watched(path):
    snapshot = snapshot_of(path.name, path.read_bytes())
    judge(first_snapshot(str(path)), snapshot, Memory())
    price_of(snapshot, expected=True)
    return snapshot.problem, snapshot.title, snapshot.lines, snapshot.entries


def pages(path):
    html = text_in(path)
    read_page(Document.from_html(html, id="a"), URL)
    for link in links.read_page(Reply(url=URL, final_url=URL, body=path.read_bytes())).targets:
        patterns_of(link, bool)
    compile_selector("$..price").values(parse_page(html))
    return claims_in_html(html), watched(path)


def documents(path):
    content = read_body(Body(path.absolute()))
    return content.problem, content.title, content.blocks


def words(path):
    return rank([text_in(path), *(f"Pears ripen in week {week} of autumn." for week in range(4))])


def markdown(path):
    markdown_pieces(text_in(path))
    claims_in_markdown(text_in(path))
    return documents(path)


def sources(path):
    return [(one.id, one.title, one.skipped or one.text) for one in load(path, offline=True)]


def robots(path):
    rules = rules_from(Answer(status=200, body=path.read_bytes()))
    return rules.problem(f"{URL}/b", "outliers/1"), rules.crawl_delay("outliers/1")


def headers(path):
    value = path.read_bytes().decode("latin-1")
    names = ("Cache-Control", "Expires", "Age", "Retry-After", "Link", "Refresh", "X-Robots-Tag")
    for name in names:
        given = Headers([(name, value)])
        lifetime_of(given)
        links.read_page(Reply(url=URL, final_url=URL, status=200, headers=given, body=b"<p>a"))
    wait = Answer(status=429, headers=Headers([("Retry-After", value)])).retry_after
    return wait, header_for(updated((), URL, value), URL)


def selectors(path):
    selector = compile_selector(text_in(path))
    link_selector(selector.text)
    return selector.elements(parse_page(PAGE)), selector.values(parse_page(PAGE))


def values(path):
    text = text_in(path)
    for option in READERS:
        with suppress(OutliersError):
            read_option(option, text)
    first_amount(text, decimal_mark([text]))
    return SafeRegex(text, "a rule").matches("in stock")


def imports(path):
    plan = plan_import(read_import_file(str(path)), path.name, lambda url: None)
    return [(one.wanted, one.job.left_out) for one in plan]


def lists(path):
    return [wanted_watch(one.url, one.options) for one in listed_watches([str(path)], str)]


def accepted(path):
    found = read_accepted(str(path))
    found.covers(URL, URL, "passage", "BDgM0jjpSMVQ6mc5")
    return as_stored(found)


def recipes(path):
    if path.suffix == ".memory":
        return load_memory(path.with_suffix(""))
    return Recipe.load(path).extract(f"<article class=post><h2><a href=a.html>{PAGE}", url=URL)


def searches(path, texts=None):
    found = read_results(str(path), Columns(), texts).searches
    for search in filter(lambda search: search.reply, found):
        with_results(search.reply, [entry.given for entry in search.entries[:1]])
    return [(one.query, [(e.id, e.title, e.text) for e in one.entries]) for one in found]


def trec(path):
    if path.stem == "run":
        return searches(path, [Document(id=id, text="tea") for id in ("d1", "d2")])
    return (read_qrels if path.stem == "qrels" else read_queries)(str(path))


def columns(path):
    reading = Reading(embedding_column="vector")
    batch = with_embeddings(read_batch(list(load(path, offline=True)), reading), reading)
    return batch.embeddings, labels_of(batch.pages, "group")


TARGETS = {
    "styles": lambda path: hiding_rules(text_in(path)),
    "cookies": lambda path: header_for(read_cookies(path), URL),
    "feeds": watched,
    **dict.fromkeys(("archives", "workbooks"), sources),
    **{
        target.__name__: target
        for target in (
            *(pages, words, documents, markdown, sources, robots, headers, selectors),
            *(values, imports, lists, accepted, recipes, searches, trec, columns),
        )
    },
}
