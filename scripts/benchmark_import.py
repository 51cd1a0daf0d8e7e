"""Import each job in urlwatch's own documentation, with its host on loopback, and run it.

Usage: python scripts/benchmark_import.py URLWATCH_SOURCE

URLWATCH_SOURCE is its unpacked source release, which also holds the pages that its filters'
examples were written for. Each job's page is visited twice; the second time, a word or number of
the watched text is another, which must alert. Where those tests give the filtered page, the words
that we watch are compared with its words. It needs the test extra.
"""

import html
import io
import json
import re
import sys
import tempfile
import textwrap
import threading
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import yaml

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from outliers.cli.main import run
from outliers.store.opening import open_store
from outliers.watching.narrowing import snapshot_of
from tests.conftest import Site

BLOCK = re.compile(r"^\.\. code(?:-block)?:: yaml\n((?:[ \t].*\n|\n)+)", re.MULTILINE)
# For the examples that come with no page. It has what their filters look for.
PAGE = """<html><title>A page</title><body><div id="objects_container"><section role="main">
<p>The Current stable version is 2.29, as Thing A 7 and Thing B 7 say.</p>
<p>There are 3 lines I care about.</p>
<a href="/file">Download 2.29</a></section></div></body></html>"""


class Pages(dict):
    def get(self, path, default=None):
        return (404, {}, "") if path == "/robots.txt" else self["page"]


def examples(source):
    texts = [
        (path.name, textwrap.dedent(block))
        for path in sorted((source / "docs/source").glob("*.rst"))
        for block in BLOCK.findall(path.read_text(encoding="utf-8"))
    ]
    sample = source / "share/urlwatch/examples/urls.yaml.example"
    for name, text in [*texts, (sample.name, sample.read_text(encoding="utf-8"))]:
        for job in yaml.safe_load_all(text):
            if isinstance(job, dict) and {"url", "navigate", "command"} & set(job):
                yield name, job


def watch(store, *arguments):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()):
        assert run(["watch", *arguments, "--store", str(store), "--format", "json"]) == 0
    return json.loads(out.getvalue())


def page_for(url, source):
    """Return a job's page and, if urlwatch's tests have it, what its filters make of the page."""
    data = source / "lib/urlwatch/tests/data"
    known = yaml.safe_load((data / "filter_documentation_testdata.yaml").read_bytes()).get(url)
    if known is None:
        return PAGE.encode(), None
    page = (
        (data / known["filename"]).read_bytes() if "filename" in known else known["input"].encode()
    )
    return page, known["output"]


def has_the_same_words(output, path):
    with open_store(path) as store:
        (page,) = store.pages.all()
        ours = snapshot_of(store.versions.of(page.id)[0], page.url, store.watches.get(1).rules)
    lines = (block.text.removeprefix(f"{block.place}: ") for block in ours.blocks)
    theirs = html.unescape(re.sub("<[^>]*>", " ", output))
    return set(re.findall(r"\w+", " ".join(lines))) == set(re.findall(r"\w+", theirs))


def edited(page):
    """Shift the digits and some letters of the text. A PDF or an image only gains a byte."""
    if page.startswith((b"%PDF", b"\x89PNG")):
        return page + b"\n"
    if page.lstrip()[:1] in (b"[", b"{"):
        return re.sub(rb'(: *"[^"]*)"', rb'\1 x"', page)
    shifted = bytes.maketrans(b"0123456789oeB", b"1234567890uiQ")
    return re.sub(
        rb"(<[^>]*>|Current.*?version|lines I care about|&\w+;)|[^<]",
        lambda m: m[1] or m[0].translate(shifted),
        page,
    )


def try_job(job, site, source, folder):
    key = next((key for key in ("url", "navigate") if key in job), None)
    if key:
        page, output = page_for(job[key], source)
        job[key] = re.sub(r"^https?://[^/]*", site.url(""), job[key])
    (folder / "urls.yaml").write_text(yaml.safe_dump(job), encoding="utf-8")
    (done,) = watch(folder / "store", "import", str(folder / "urls.yaml"))["jobs"]
    if done["outcome"] == "skipped":
        return "not at all", "not run", done["left_out"]
    kinds = []
    for body in (page, edited(page)):
        site.pages["page"] = (200, {"Content-Type": ""}, body)
        kinds += [event["kind"] for event in watch(folder / "store", "run", "--now")["events"]]
    result = " ".join(kinds) or "quiet"
    if output and not done["left_out"]:
        result += (
            ", same words" if has_the_same_words(output, folder / "store") else ", other words"
        )
    return "in part" if done["left_out"] else "whole", result, done["left_out"]


def main(source):
    site = Site(Pages(), "127.0.0.1")
    site.RequestHandlerClass.do_PUT = site.RequestHandlerClass.do_GET
    site.RequestHandlerClass.do_PURGE = site.RequestHandlerClass.do_GET
    threading.Thread(target=site.serve_forever, daemon=True).start()
    tally = Counter()
    for name, job in examples(source):
        label = job.get("url") or job.get("navigate") or "a command"
        with tempfile.TemporaryDirectory() as folder:
            carried, result, notes = try_job(job, site, source, Path(folder))
        tally[carried, result] += 1
        print(f"{carried:10} {result:20} {name}: {label}", *notes, sep="\n    ")
    for (carried, result), number in sorted(tally.items()):
        print(f"{number:3} carried over {carried}; {result}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
