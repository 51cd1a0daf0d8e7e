from pathlib import Path

import pytest

from outliers import Document, Skipped
from outliers.errors import OutliersError
from outliers.jobs.accepting.reading import read_accepted
from outliers.jobs.checking import unread_faults
from tests.sources.samples import write, write_workbook
from tests.topics import documents_on, write_jsonl

URL = "https://a.test/terms/"
PAGES = {f"/{page.id}": f"<p>{page.text}</p>" for page in documents_on("cooking", 20)}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"# reviewed\n{URL}  # legal\n"),
        ("a.csv", f"{URL}\n"),
        ("a.csv", "a.test/terms\n"),
        ("a.csv", f"rank;ID;reason\n1;{URL};odd\n"),
        ("a.csv", f"Who,Seite\nAnn,{URL}\n"),
        ("a.json", f'["{URL}"]'),
        ("a.jsonl", f'{{"id": "{URL}"}}'),
    ],
)
def test_reviewed_pages_however_they_were_saved(name, content):
    assert read_accepted(write(name, content)).covers_page("http://a.test/terms")


def test_a_workbook_needs_no_header():
    assert read_accepted(write_workbook("a.xlsx", pages=[[URL]])).pages == (URL,)


def test_a_table_with_no_rows_accepts_nothing_and_one_with_no_ids_is_refused():
    assert not read_accepted(write("a.csv", "rank,id,reason\n"))
    with pytest.raises(OutliersError, match="call it id or url"):
        read_accepted(write("b.csv", "name,note\nterms,fine\n"))


def test_an_accepted_dead_link_passes_the_check_and_says_why(cli, serve):
    site = serve({f"/{page.id}": page.text for page in documents_on("cooking", 20)})
    urls = write("urls.txt", "\n".join(map(site.url, [*site.pages, "/dead"])))
    check = ["rank", urls, "--check", "--format", "json"]
    assert cli(*check).code == 1
    outcome = cli(*check, "--accept", write("reviewed.txt", "/dead"))
    assert outcome.code == 0
    assert outcome.json["skipped"][0]["reason"] == "accepted; HTTP 404 Not Found"


@pytest.fixture
def check(cli, serve):
    """Check a site of 20 good pages, and `count` more that give `answer`."""

    def run(answer, count, *options):
        others = {f"/other/{n}": answer for n in range(count)}
        site = serve(PAGES | others | {"/robots.txt": "User-agent: *\nDisallow: /private"})
        urls = write("urls.txt", "\n".join(map(site.url, PAGES | others)))
        return cli("rank", urls, "--check", "--retries", "0", "--top", "0", *options)

    return run


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        ((500, {}, ""), "unreachable"),
        ((429, {"Retry-After": "0"}, ""), "unreachable"),
        (lambda request: None, "unreachable"),
        ((403, {}, ""), "forbidden"),
        ("<title>Just a moment...</title><p>Verifying you are human.", "wall"),
        ("<div id=root></div><script src=app.js></script>", "needs-javascript"),
        ((200, {"Content-Encoding": "gzip"}, "plain"), "unreadable"),
        ("", "empty"),
    ],
)
def test_the_check_fails_when_much_was_not_read(check, answer, kind):
    outcome = check(answer, 3)
    assert outcome.code == 1
    assert f"The check failed: 3 of 23 pages not read (3 {kind})." in outcome.err


@pytest.mark.parametrize(
    ("answer", "count"),
    [
        ((500, {}, ""), 2),
        ((200, {"Content-Type": "image/png"}, b"\x89PNG\r\n\x1a\n" + bytes(50)), 10),
        ((302, {"Location": "/private"}, ""), 10),
        ('<meta http-equiv="refresh" content="0; url=/new">', 10),
    ],
    ids=["a few", "images", "robots.txt", "forwarding"],
)
def test_the_check_passes_what_a_healthy_site_skips(check, answer, count):
    assert check(answer, count).code == 0


def test_accepted_pages_are_no_part_of_the_unread_share(check):
    reviewed = write("reviewed.txt", "\n".join(f"/other/{n}" for n in range(30)))
    assert check((403, {}, ""), 30, "--accept", reviewed).code == 0
    assert "3 of 23 pages not read" in check((403, {}, ""), 33, "--accept", reviewed).err


def test_a_tiny_site_fails_the_check_when_half_or_all_of_it_is_unread():
    failed = [Skipped(URL, "unreachable", "HTTP 500")]
    assert [bool(unread_faults(read, failed)) for read in (0, 1, 2)] == [True, True, False]
    assert unread_faults(0, []) == ["no page was read"]


def test_one_unread_sitemap_fails_the_check(cli, serve):
    site = serve(PAGES | {"/sitemap-2.xml": (500, {}, "")})
    site.pages["/sitemap-1.txt"] = "\n".join(map(site.url, PAGES))
    parts = (f"<sitemap><loc>/sitemap-{end}</loc></sitemap>" for end in ("1.txt", "2.xml"))
    site.pages["/sitemap.xml"] = f"<sitemapindex>{''.join(parts)}</sitemapindex>"
    outcome = cli("rank", site.url("/sitemap.xml"), "--check", "--retries", "0")
    assert outcome.code == 1
    assert f"1 file of pages not read ({site.url('/sitemap-2.xml')})" in outcome.err


def test_one_unread_shard_fails_the_check_and_blank_rows_do_not(cli):
    Path("shards").mkdir()
    blank = [Document(f"blank-{n}", "") for n in range(10)]
    write_jsonl("shards/a.jsonl", documents_on("cooking", 20) + blank)
    assert cli("rank", "shards", "--check").code == 0
    Path("shards/b.jsonl.gz").write_bytes(b"\x1f\x8b damaged")
    assert "1 file of pages not read" in cli("rank", "shards", "--check").err
