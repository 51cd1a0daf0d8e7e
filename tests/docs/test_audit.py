import shutil

from tests.topics import SAMPLE


def test_the_examples(manual, serve):
    shutil.copytree(SAMPLE.parent, "corpora")
    folder = SAMPLE.parent / "bakery"
    pages = {f"/{p.relative_to(folder).as_posix()}": p.read_bytes() for p in folder.rglob("*.html")}
    site = serve(pages | {"/": pages["/index.html"]})

    names = manual.run("docs/audit.md", replace={"https://example.org/": site.url()})

    assert names["result"].findings[0].kind == "hidden"
    assert any("Googlebot" in request.headers["User-Agent"] for request in site.requests)
