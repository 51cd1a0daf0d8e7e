import gzip
import io
import random
import subprocess
import sys
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

from outliers import Document, OutliersError
from outliers.jobs.scraped_site import html_of
from outliers.text.content import Body
from outliers.text.document import document_from
from outliers.text.formats.hyphens import without_line_end_hyphens
from outliers.text.formats.reading import read_body
from outliers.watching.changes.reading import take_snapshot

RESUMES = Path(__file__).parents[2] / "corpora" / "resumes"
PDF = (RESUMES / "samir-haddadin.pdf").read_bytes()
WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def archive(parts, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as written:
        for name, text in parts.items():
            written.writestr(name, text)
    return data.getvalue()


def docx(body, **others):
    main = f"<w:document {WORD} xmlns:mc='m'><w:body>{body}</w:body></w:document>"
    return archive({"word/document.xml": main} | others)


@pytest.mark.parametrize("extract", ["main", "all"])
@pytest.mark.parametrize("place", ["header", "meta", "late meta"])
@pytest.mark.parametrize(
    ("charset", "text"),
    [("iso-8859-1", "Crème brûlée"), ("shift_jis", "日本語の文章"), ("gb2312", "中文网页内容")],
)
def test_a_charset_is_found_wherever_it_is_declared(charset, text, place, extract):
    filler = "<link rel=preload href=x>" * 1000 * (place == "late meta")
    meta = f'<meta charset="{charset}">' * (place != "header")
    header = "text/html" + f"; charset={charset}" * (place == "header")
    data = f"<html><head>{filler}{meta}</head><p>{text}".encode(charset)
    assert read_body(Body(data, header), extract).text == text


@pytest.mark.parametrize("codec", ["utf-16", "utf-8-sig"])
@pytest.mark.parametrize("text", ["<html><p>Grüße aus Köln</p>", "Grüße aus Köln"])
def test_a_byte_order_mark_is_obeyed_and_dropped(text, codec):
    assert read_body(Body(text.encode(codec))).text == "Grüße aus Köln"


def test_html_that_is_already_decoded_ignores_its_meta_tag():
    assert Document.from_html('<meta charset="shift_jis"><p>Crème', id="a").text == "Crème"


@pytest.mark.parametrize("content_type", ["application/pdf", "text/html", "text/plain", ""])
def test_a_pdf_is_read_whatever_it_is_called(content_type):
    content = read_body(Body(PDF, content_type, "page.html"))
    assert content.title == "Samir Haddadin - Resume"
    assert "Inspected bridges and culverts and wrote condition reports." in content.blocks


def test_a_pdf_without_text_suggests_ocr():
    import pypdfium2

    pdf, data = pypdfium2.PdfDocument.new(), io.BytesIO()
    pdf.new_page(100, 100)
    pdf.save(data)
    kind, reason = read_body(Body(data.getvalue())).problem
    assert kind == "empty" and "OCR" in reason


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (Body(b"if a <b then\r\n\r\n  c", "application/octet-stream"), "if a <b then\nc"),
        (Body(b"<!DOCTYPE html><p>Pears", "text/plain"), "Pears"),
        (Body("£5 ★★★★☆ →".encode(), "", "a.txt"), "£5 ★★★★☆ →"),
        (Body('é <meta charset="koi8-r">'.encode(), "", "a.txt"), 'é <meta charset="koi8-r">'),
        (Body("Crème brûlée à côté".encode("cp1252"), "", "a.txt"), "Crème brûlée à côté"),
        (Body("日本語の文章です".encode("shift_jis"), "", "a.txt"), "日本語の文章です"),
        (Body(b"<p>Pears", "application/octet-stream"), "Pears"),
        (Body(b"Ripe <b>pears</b>", "", "A.HTM"), "Ripe pears"),
        (Body(b"<svg><path/></svg><p>Pears", "text/html"), "Pears"),
        (Body(b"<p> starts a paragraph", "", "notes.txt"), "<p> starts a paragraph"),
        (Body("<html> is a tag", "text/plain"), "<html> is a tag"),
        (Body(b"A file starts with %PDF-1.7", "text/plain"), "A file starts with %PDF-1.7"),
        (Body(b"**Pears**", "text/plain", "http://example.org/a.md?raw=1"), "Pears"),
        (Body(gzip.compress(b"# Pears"), "application/gzip", "a.md.gz"), "Pears"),
        (Body("Привет".encode("koi8-r"), "text/plain; charset=koi8-r"), "Привет"),
    ],
)
def test_the_format_is_told_from_content_type_name_and_bytes(body, text):
    content = read_body(body)
    assert (content.text, content.problem) == (text, None)


@pytest.mark.parametrize(
    ("body", "kind", "cause"),
    [
        (Body(b"\x89PNG\r\n\x1a\n....", "text/html"), "unsupported", "an image"),
        (Body(b"<svg><text>Pears</text></svg>", "image/svg+xml"), "unsupported", "image"),
        (Body(random.Random(0).randbytes(2000), "text/html"), "unsupported", "binary"),
        (Body(b"p { color: red }", "text/css"), "unsupported", "style sheet"),
        (Body(archive({"xl/workbook.xml": ""})), "unsupported", "spreadsheet"),
        (Body(gzip.compress(gzip.compress(gzip.compress(b"a")))), "unsupported", "gzipped"),
        (Body(PDF[:2000]), "unreadable", "damaged"),
        (Body(docx("<w:p>")), "unreadable", "damaged"),
        (Body(archive({"word/document.xml": "<!DOCTYPE a []><a/>"})), "unreadable", "DOCTYPE"),
        (
            Body(archive({"word/document.xml": "<a/>"}, zipfile.ZIP_BZIP2)),
            "unreadable",
            "Word uses",
        ),
        (Body(gzip.compress(b"Pears" * 100)[:-12]), "unreadable", "damaged"),
        (Body(Path("missing.html")), "gone", "no such file"),
        (Body(Path()), "unreadable", "cannot read"),
        (Body(b""), "empty", "no text"),
        (Body(" \n", "text/plain"), "empty", "no text"),
        (Body("<html><body> </body>", "text/html"), "empty", "no text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_is_a_problem_with_its_cause(body, kind, cause):
    problem = read_body(body).problem
    assert problem.kind == kind and cause in problem.reason


def test_docx_is_read_as_word_shows_it():
    box = "<w:p><w:r><w:t>Boxed</w:t></w:r></w:p>"
    data = docx(
        "<w:p><w:r><w:t>Pe</w:t></w:r><w:r><w:t>ars</w:t><w:tab/><w:t>ripen</w:t></w:r>"
        "<w:del><w:r><w:delText>rot</w:delText></w:r></w:del>"
        "<w:r><w:instrText>PAGE</w:instrText></w:r></w:p>"
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>",
        **{
            "word/footnotes.xml": f"<w:footnotes {WORD}><w:p><w:t>A note</w:t></w:p></w:footnotes>",
            "docProps/core.xml": "<c xmlns:dc='d'><dc:title>Orchard</dc:title></c>",
        },
    )
    content = read_body(Body(data, "application/octet-stream"))
    assert (content.title, content.blocks) == ("Orchard", ("Pears ripen", "Boxed", "A note"))


def test_markdown_is_read_without_its_markup():
    text = (
        '---\ntitle: "Orchard"\n---\n# Pears\n\nSee [the\nguide](http://example.org/x).\n\na|b\n-|-'
    )
    content = read_body(Body(text, "text/markdown"))
    assert (content.title, content.blocks) == ("Orchard", ("Pears", "See the guide.", "a", "b"))
    assert read_body(Body("# *Ripe* pears", "text/markdown")).title == "Ripe pears"


@pytest.mark.parametrize(
    "front",
    [
        "---\n# shown in the menu\ntitle: Pears\n---",
        "---\rtitle: Pears\r---",
        "---\r\n\r\ntags:\r\n- a\r\nTitle: >\r\n  Pears\r\n...",
        "---\ntitle: 'Pears' # for now\nmenu:\n  title: Fruit\n---",
        "+++\n# a comment\ntitle = 'Pears'\n[extra]\ntitle = 'Fruit'\n+++",
    ],
)
def test_front_matter_is_settings_and_not_text(front):
    content = read_body(Body(front + "\nThey are ripe.", "text/markdown"))
    assert (content.title, content.text) == ("Pears", "They are ripe.")


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("---\n---\nRipe", ("Ripe",)),
        ("---\ntitle: a: b\n---\nRipe", ("Ripe",)),
        ("---\nPears are in season\n---\nRipe", ("Pears are in season", "Ripe")),
    ],
)
def test_odd_front_matter_is_told_from_a_rule(text, blocks):
    assert read_body(Body(text, "text/markdown")).blocks == blocks


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("well|known", "well-known"),
        ("inter|national", "international"),
        ("some|thing", "something"),
        ("Anglo|Saxon", "Anglo-Saxon"),
        ("12|year-old", "12-year-old"),
        ("espal|iered", "espaliered"),
        ("rootstock or root|stock", "rootstock or rootstock"),
        ("co-op or co|op", "co-op or co-op"),
    ],
)
def test_a_hyphen_at_the_end_of_a_printed_line_stays_only_in_a_compound(broken, whole):
    sentence = "The people who look after the orchard would say that it is {} in every way."
    printed = sentence.format(broken.replace("|", "\ufffe"))
    assert without_line_end_hyphens(printed) == sentence.format(whole)


def test_a_given_text_comes_back_unchanged():
    assert Document("a", "One.\n\n  Two.").text == "One.\n\n  Two."


@pytest.mark.parametrize("given", [{"text": None}, {"title": 1.5}, {"url": 1}, {"fields": [1]}])
def test_a_document_refuses_values_of_the_wrong_type(given):
    with pytest.raises(OutliersError, match="of 'a'"):
        Document("a", **{"text": "Pears"} | given)


def test_damaged_files_never_raise():
    chance = random.Random(1)
    page = (RESUMES / "tobias-renwick.html").read_bytes()
    kinds = set()
    markdown = b"---\ntitle: a\n---\n# Pears\n\n- [b](c) *d*\n\n|e|\n|-|\n"
    feed = b"<?xml version='1.0' encoding='utf-8'?><rss><channel><item><title>&#233;</title>"
    feed += b"<link>http://a.test/</link><pubDate>1 May 2024</pubDate></item></channel></rss>"
    word = docx("<w:p><w:t>Pears</w:t></w:p>")
    for sample in (PDF, word, gzip.compress(page), page, markdown, feed, "Grüße".encode("utf-16")):
        for _ in range(150):
            data = bytearray(sample)
            for _ in range(chance.randint(1, 6)):
                data[chance.randrange(len(data))] = chance.randrange(256)
            content = read_body(Body(bytes(data), "", "a.md"))
            assert content.blocks or content.problem
            kinds.add(content.problem and content.problem.kind)
    assert {None, "unreadable"} <= kinds


def test_plain_text_loads_no_parser():
    program = (
        "import sys, outliers; outliers.Document('a', 'Pears').skipped;"
        "print(*{'bs4', 'selectolax', 'pypdfium2', 'markdown_it', 'numpy'} & set(sys.modules))"
    )
    home = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-c", program], cwd=home).strip() == b""


def test_every_job_unzips_a_page_alike():
    body = Body(gzip.compress(gzip.compress("<p>Crème".encode())), "text/html")
    assert read_body(body).text == take_snapshot(body, time=datetime.now(UTC)).text == "Crème"
    assert html_of(document_from(body, id="a")) == "<p>Crème"
