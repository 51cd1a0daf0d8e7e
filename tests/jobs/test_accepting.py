import json
from pathlib import Path

import pytest

from outliers.errors import OutliersError
from outliers.jobs.accepting.accepted import Accepted, AcceptedFinding
from outliers.jobs.accepting.reading import as_stored, read_accepted
from outliers.sources.opening import Source
from outliers.text.words.sketches import Sketch, sketch_of
from tests.sources.samples import write
from tests.topics import documents_on

SAMPLE = Path(__file__).parents[1] / "formats" / "accepted-1.json"
SITE = "https://example.org"


def stored(*findings, **rest):
    return json.dumps({"format": "outliers-accepted", "findings": findings, **rest})


def test_the_sample_of_version_1_accepts_what_it_did():
    accepted = read_accepted(str(SAMPLE))
    letters = "abcdefghijklmnopqrst"
    note = "Größere Bestellungen liefern wir seit dem 3. März 2025 frei Haus. 配達は無料です"
    for path, kind, text in [
        ("/any/page", "passage", note),
        ("/about/", "links", "our printer https://www.inkwell.example/"),
        ("/faq", "off-topic", " ".join(f"{a}{b}x" for a in letters for b in letters)),
        ("/old", "dead-link", ""),
    ]:
        assert sketch_of(text) in [finding.sketch for finding in accepted.findings]
        assert accepted.covers(SITE + path, None, kind, sketch_of(text))
        assert not accepted.covers(SITE + path, None, kind, sketch_of("online casino bonus"))
        assert not accepted.covers(SITE + path, None, "hidden", sketch_of(text))
    for path, kind in [("/tags/rye", "thin"), ("/legal/terms", "title"), ("/poem", "links")]:
        assert accepted.covers(SITE + path, None, kind, sketch_of("anything"))
    assert json.loads(json.dumps(as_stored(accepted))) == json.loads(SAMPLE.read_bytes())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_file_is_known_by_its_content(encoding):
    text = json.dumps(json.loads(SAMPLE.read_bytes()), sort_keys=True, ensure_ascii=False)
    Path("seen.txt").write_text(f"\r\n{text}", encoding)
    assert read_accepted("seen.txt").findings == read_accepted(str(SAMPLE)).findings


def test_a_typed_file_without_its_mark_is_not_taken_for_a_list_of_pages():
    typed = {"findings": [{"kind": "thin", "page": f"{SITE}/a"}]}
    accepted = read_accepted(write("a.json", json.dumps(typed)))
    assert (accepted.pages, accepted.findings) == ((), (AcceptedFinding(f"{SITE}/a", "thin"),))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (stored()[:-1], "is not valid JSON"),
        (stored(version=2), "has version 2; upgrade"),
        (stored(version="1"), "must be a whole number"),
        (stored(page=["/a"]), "did you mean 'pages'"),
        (stored(pages="/a"), '"pages" must be a list'),
        (stored("/a"), "finding 1 must be an object"),
        (stored({"page": "/a"}), 'finding 1 has no "kind"'),
        (stored({"page": "/a", "kind": "thin", "Sketch": ""}), "did you mean 'sketch'"),
        (stored({"page": "/a", "kind": "thin", "sketch": None}), "must be a text"),
        (stored({"page": "/a", "kind": "thin", "sketch": "A"}), "damaged sketch"),
    ],
)
def test_a_faulty_file_is_refused_with_its_fault(content, message):
    with pytest.raises(OutliersError, match=message):
        read_accepted(write("a.json", content))


@pytest.mark.parametrize(
    ("pattern", "inside", "outside"),
    [
        ("/legal/*", f"{SITE}/legal/a/b?c", f"{SITE}/legalese"),
        ("/legal/*", f"{SITE}/legal/", f"{SITE}/en/legal/a"),
        ("example.org/legal/*", f"{SITE}/legal/a", "https://other.example/legal/a"),
        ("https://*.example.org/*", "http://shop.example.org/a", "http://example.com/a"),
        ("*.pdf", "papers/a.pdf", "papers/a.pdf.html"),
        ("*/über/*", f"{SITE}/de/%C3%BCber/uns", f"{SITE}/uber/uns"),
        ("/list?page=*", f"{SITE}/list?page=2", f"{SITE}/listspage=2"),
        ("/a[1]*", f"{SITE}/a[1]/b", f"{SITE}/a1/b"),
        ("ab*ba", "abba", "aba"),
        ("*a" * 40 + "*b*", "a" * 40 + "b", "a" * 5000),
        ("site\\legal\\*", "./site/legal/a.html", "site/a.html"),
    ],
)
def test_patterns(pattern, inside, outside):
    accepted = read_accepted(write("list.txt", pattern))
    assert (accepted.covers_page(inside), accepted.covers_page(outside)) == (True, False)


def test_an_entry_names_a_path_only_where_the_run_reads_one_site():
    Path("site/legal").mkdir(parents=True)

    def page(id, *names):
        sources = [Source(name, alone=False) for name in names]
        return read_accepted(None, sources).entry_for(id, "thin", "", "").page

    assert page("https://www.example.org/a/", SITE) == "/a"
    assert page("site/legal/a.html", "site/") == "/legal/a.html"
    assert page("https://other.example/a", SITE) == "https://other.example/a"
    assert page(f"{SITE}/a", SITE, "https://other.example") == f"{SITE}/a"
    starred = Accepted(findings=[AcceptedFinding(page(f"{SITE}/*", SITE), "thin")])
    assert [starred.covers(SITE + path, None, "thin", "") for path in ("/*", "/a")] == [True, False]


def test_remarks_name_what_changed_and_what_matched_nothing():
    link, other = sketch_of("the mill mill.example"), sketch_of("slots casino.example")
    entries = [AcceptedFinding(page, "links", "", link) for page in ("/a", "/b", "/c")]
    accepted = Accepted(["/typo", "/a*", "/old/*"], entries[1:])
    asked = [("/b", link), ("/b", other), ("/c", other)]
    assert [accepted.covers(id, None, "links", s) for id, s in asked] == [True, False, False]
    assert [accepted.has_changed(id, None, "links") for id in ("/b", "/c")] == [False, True]
    assert accepted.remarks([("/a", None)]) == [
        "1 accepted finding has changed since the review: /c (links).",
        "1 accepted page is not in this run: /typo.",
        "1 accepted pattern matches no page of this run: /old/*.",
    ]
    assert "3 accepted findings matched nothing" in Accepted((), entries).remarks([])[0]
    assert Accepted((), entries).remarks([], ["off-topic"]) == []


def test_many_entries_on_every_page_are_not_each_compared(monkeypatch):
    compared, compare = [], Sketch.still_describes
    monkeypatch.setattr(Sketch, "still_describes", lambda *two: compared.append(1) or compare(*two))
    names = ["".join(chr(97 + int(digit)) for digit in f"{n:04}") for n in range(500)]
    texts = [f"visit our friends at {name} {name}y {name}z" for name in names]
    accepted = Accepted((), [AcceptedFinding("*", "links", "", sketch_of(t)) for t in texts])
    assert all(accepted.covers("/a", None, "links", sketch_of(f"{t} now")) for t in texts)
    assert len(compared) < 2 * len(texts)


def test_a_pattern_accepts_a_section_of_a_folder_in_rank(cli):
    Path("site/legal").mkdir(parents=True)
    for folder, topic, count in [("site", "cooking", 20), ("site/legal", "finance", 2)]:
        for page in documents_on(topic, count):
            Path(folder, f"{page.id}.html").write_text(f"<p>{page.text}</p>")
    assert cli("rank", "site", "--check").code == 1
    for pattern in ("/legal/*", "site/legal/*"):
        assert cli("rank", "site", "--check", "--accept", write("a.txt", pattern)).code == 0
