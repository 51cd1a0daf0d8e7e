import csv
import gzip
import io
import json
import random
import zipfile

import openpyxl
import pyarrow.parquet
import pytest

from outliers.errors import OutliersError
from outliers.sources import inputs
from outliers.sources.tables import find_column, json_rows, read_rows
from tests.sources.samples import write, write_parquet, write_workbook

ROWS = [
    {"name": "Lamp", "note": "warm, soft; dim"},
    {"name": "Café table", "note": "two\nlines"},
    {"name": "Chair", "note": ""},
]
CLEAN = 'name,note\nLamp,"warm, soft; dim"\nCafé table,"two\nlines"\nChair,\n'
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def cells(source, **options):
    return [row.cells for row in read_rows(source, **options)]


def separated(separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([ROWS[0], *(row.values() for row in ROWS)])
    return text.getvalue()


SAVED = {
    "clean.csv": CLEAN,
    "bom.csv": "\ufeff" + CLEAN,
    "semicolons.csv": separated(";"),
    "tabs.txt": separated("\t").encode("utf-16"),
    "pasted.csv": f"```csv\n{CLEAN}```\n",
    "bars.csv": separated("|"),
    "declared.csv": "sep=;\n" + separated(";"),
    "title.csv": "Furniture of 2024\n\n" + CLEAN,
    "padded-title.csv": "Furniture;\nExported:;2024-01-02\n;\n" + separated(";"),
    "blank-rows.csv": CLEAN.replace("note\n", "note\n\n,\n") + "\n,\n",
    "spaces.csv": CLEAN.replace("name,", " name , ").replace("Lamp,", "Lamp, "),
    "short-row.csv": CLEAN.replace("Chair,", "Chair"),
    "joined.csv": CLEAN.replace("Chair", "name,note\nChair"),
    "joined-exports.csv": '\ufeff"name","note"\n'.join(["", *CLEAN[10:].partition("Chair,\n")[:2]]),
    "joined-titles.csv": "Stock\n" + CLEAN.replace("Chair", "\ufeffStock\nName,Note\nChair"),
    "joined-declared.csv": "sep=,\n" + CLEAN.replace("Chair", "sep=,\nname,note\nChair"),
    "appended.csv": CLEAN.replace("Chair", "\ufeffChair"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "lines.jsonl": "\ufeff" + JSONL.replace("\n", "\r\n\r\n"),
    "lines.json": JSONL,
    "powershell.jsonl": JSONL.encode("utf-16"),
    "array.json": json.dumps(ROWS, indent=2),
    "array.jsonl": json.dumps(ROWS),
    "pretty.json": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "nameless": gzip.compress(JSONL.encode()),
}


@pytest.mark.parametrize("expect", [(), ("name",)])
@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(name, expect):
    assert cells(write(name, SAVED[name]), expect=expect) == ROWS


@pytest.mark.parametrize("text", ["Mudu 👩‍🔬 ✅", "£5 ★★★★☆ →", "Ünï©ödé ™ ½"])
def test_short_utf8_is_never_taken_for_a_code_page(text):
    assert cells(write("a.csv", f"id,text\n1,{text}\n")) == [{"id": "1", "text": text}]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Müller verkauft Stühle in Köln", "cp1252"),
        ("café", "cp1252"),
        ("Crème brûlée à la française", "cp1252"),
        ("El niño comió mañana", "cp1252"),
        ("It’s “only” £5", "cp1252"),
        ("Příliš žluťoučký kůň úpěl ďábelské ódy", "cp1250"),
        ("Привет как дела у тебя сегодня", "cp1251"),
        ("これは日本語の文章です。今日は晴れです。", "cp932"),
    ],
)
def test_a_code_page(text, encoding):
    assert cells(write("a.csv", f"id,text\n1,{text}\n".encode(encoding)))[0]["text"] == text


def test_rows_know_their_lines():
    assert [row.line for row in read_rows(write("a.csv", "Title\n\n" + CLEAN))] == [4, 5, 7]


def test_excel_and_parquet():
    rows = [["A title"], [], ["id", "note"], [7, "seven"], [], [8.5, "more"]]
    book = write_workbook("a.xlsx", empty=[], other=[["x"], [1]], wanted=rows)
    assert [(row.line, repr(row.get("ID"))) for row in read_rows(book, expect=["id"])] == [
        (4, "7"),
        (6, "8.5"),
    ]
    assert cells(write_parquet("a.parquet", ROWS)) == ROWS


def test_a_zip_of_tables_gives_the_one_with_urls():
    with zipfile.ZipFile("export.zip", "w") as archive:
        archive.writestr("Suchanfragen.csv", "Suchanfrage,Klicks\nlampe,3\nmarkdown,2\n")
        archive.writestr(
            "Filter.csv", "Filter,Wert\nTyp,Web\nPage,+/p\nSeite,https://example.org/\n"
        )
        archive.writestr("Seiten.csv", "Seiten,Klicks\nhttps://example.org/,3\n")
    assert cells("export.zip", expect=["url", "page", "markdown"]) == [
        {"Seiten": "https://example.org/", "Klicks": "3"}
    ]


def test_odd_headers_and_cells():
    assert cells(write("a.csv", ",a,a\n0,1,2\n")) == [{"column 1": "0", "a": "1", "a (3)": "2"}]
    assert cells(write("b.csv", "http://a.test/,1\n")) == [
        {"column 1": "http://a.test/", "column 2": "1"}
    ]
    assert cells(write("c.tsv", 'a\tb\n"Hi," he said\t5" nail\n')) == [
        {"a": '"Hi," he said', "b": '5" nail'}
    ]
    huge = "word " * 1_000_000
    assert cells(write("d.csv", f"id,text\n1,{huge}\n2,é\n"))[1:] == [{"id": "2", "text": "é"}]
    assert find_column(["Status Code", "URL "], "missing", "status_code") == "Status Code"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "a,b\n1,2\n3,4\n5,6,7\n", "line 4: it has 3 cells but the header has 2"),
        ("a.csv", 'a,b\n1,"open\n3,4\n', "line 2: a quote opens and is never closed"),
        ("a.csv", 'a,b\n1,"open\n2,x\n3,15" wide\n', "line 2: a stray quote .* to line 4"),
        ("a.csv", 'a,b\n1,"open\n2,x\n3,"y, z"\n', "line 2: a stray quote .* to line 4"),
        ("a.csv", 'a;b\n1;"open\n2;of 15"\n3;x\n', "line 2: a stray quote .* to line 3"),
        ("a.csv", 'a,b,c\n1,"open,x\n2,y,15"\n3,4,5\n', "line 2: a stray quote .* to line 3"),
        ("a.csv", 'a,b,c\n1,"open,15" wide\n3,4,5\n', "line 2: a quote closes in the middle"),
        ("a.tsv", 'a\tb\n1\t"two\nlines "of" text"\n', "line 2: a stray quote"),
        ("a.csv", "a,b\n1,2\n\ufeffb,a\n2,1\n", "line 3: a second header"),
        ("a.csv", "a,b,c\n1,2,3\na,c\n1,3\n", "line 3: a second header"),
        ("a.csv", bytes(range(256)) * 9, "not a text file"),
        ("a.jsonl", '{"a": 1}\n{"a": \n', "line 2: not valid JSON"),
        ("a.jsonl", '{"a": ' + "[" * 100_000, "nested too deeply"),
        ("a.json", '[{"a": 1},\n{"a": 2}', "line 2: not valid JSON"),
        ("a.jsonl.gz", gzip.compress(JSONL.encode())[:-9], "incomplete gzip"),
        ("a.xlsx", b"PK\x03\x04broken", "not a readable workbook"),
        ("a.parquet", b"PAR1broken", "not a readable Parquet file"),
        ("a.parquet", b"PAR1" + bytes(20) + b"\x10\0\0\0PAR1", "not a readable Parquet file"),
        ("a.zip", b"PK\x03\x04broken", "not a readable zip"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_a_broken_table_gets_one_clear_line(name, content, message):
    with pytest.raises(OutliersError, match=message):
        cells(write(name, content))


@pytest.mark.parametrize("before", [0, 30_000])
@pytest.mark.parametrize("closing", ['a 15" screen', 'a screen of 15"', "no quote"])
def test_in_unquoted_tsv_a_quote_is_text_wherever_it_comes(before, closing):
    texts = ["a plain kitchen thing"] * before + ['"Best kettle', "a lid", closing, "a cup"]
    table = "id\ttext\n" + "".join(f"{id}\t{text}\n" for id, text in enumerate(texts, 2))
    rows = list(read_rows(write("a.tsv", table)))
    assert [(row.line, row.cells["text"]) for row in rows] == list(enumerate(texts, 2))


@pytest.mark.parametrize(
    ("id", "text"),
    [
        ("a", "Dear Ann\nThanks, Bob\nLeeds, 15"),
        ("a", "Total\n1,299"),
        ("7", "Sizes\nsmall,1\nlarge,2"),
    ],
)
def test_a_quoted_cell_may_have_lines_with_separators(id, text):
    assert cells(write("a.csv", f'id,text\n{id},"{text}"\n')) == [{"id": id, "text": text}]


def test_a_header_of_one_column_is_dropped_when_it_comes_again():
    table = write("a.csv", "text\none\n\ufefftext\ntwo\n")
    assert cells(table) == [
        {"text": "one"},
        {"text": "two"},
    ]


@pytest.mark.parametrize("row", ["markdown,9", "Page,+/p", "text,Plain files"])
def test_a_row_that_holds_a_columns_name_is_no_header(row):
    table = write("a.csv", f"Subject,Value\npears,ripe\n{row}\nplums,sour\n")
    assert len(cells(table, expect=["markdown", "page", "text"])) == 3


def test_a_header_below_notes_of_its_own_width():
    table = write("a.csv", "Author,Ann\nurl,clicks\nhttp://a.test/,3\n")
    assert cells(table, expect=["url"]) == [{"url": "http://a.test/", "clicks": "3"}]


def test_hidden_sheets_are_not_read():
    sheets = {name: [["text"], [name]] for name in ("hidden", "veryHidden", "visible")}
    book = openpyxl.load_workbook(write_workbook("a.xlsx", **sheets))
    for sheet in book:
        sheet.sheet_state = sheet.title
    book.save("a.xlsx")
    assert cells("a.xlsx", expect=["text"]) == [{"text": "visible"}]


def test_random_csv_survives():
    generator = random.Random(2)
    for _ in range(60):
        names = ["id", "text", "note"][: generator.randint(2, 3)]
        rows = [
            {name: "w" + "".join(generator.choices('ab ,;|\t"\n', k=8)) for name in names}
            for _ in range(generator.randint(1, 6))
        ]
        text = io.StringIO()
        writer = csv.DictWriter(text, names, delimiter=generator.choice(",;|\t"))
        writer.writeheader()
        writer.writerows(rows)
        assert cells(write("a.csv", text.getvalue()), expect=["text"]) == rows


def test_random_json_survives_any_cut_between_chunks(monkeypatch):
    generator = random.Random(3)
    values = [-12345.678e-20, 10**12, True, None, 'a"\\é😀]', [1, {"b": []}], "x" * 40]
    for _ in range(200):
        monkeypatch.setattr(json_rows, "_CHUNK", generator.randint(1, 30))
        items = [
            generator.choice([value, {"a": value}]) for value in generator.choices(values, k=5)
        ]
        text = json.dumps(items, indent=generator.choice([None, 1]))
        wanted = [item if isinstance(item, dict) else {"value": item} for item in items]
        assert cells(write("a.json", text)) == wanted


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
@pytest.mark.parametrize("sample_bytes", range(200, 204))
def test_the_sample_that_tells_the_encoding_ends_anywhere(monkeypatch, encoding, sample_bytes):
    monkeypatch.setattr(inputs, "_SAMPLE_BYTES", sample_bytes)
    text = "これは日本語の文章です。今日は晴れです。 " * 20 + "終"
    assert cells(write("a.csv", f"text\n{text}\n".encode(encoding))) == [{"text": text}]


def test_a_table_that_starts_further_down_and_right():
    book = write_workbook("a.xlsx", rows=[[], [None, "id", "note"], [None, 7, "seven"]])
    assert [(row.line, row.cells) for row in read_rows(book)] == [(3, {"id": 7, "note": "seven"})]


def test_parquet_times_that_python_cannot_hold():
    moment = pyarrow.array([1_700_000_000_123_456_789], pyarrow.timestamp("ns"))
    nested = pyarrow.ListArray.from_arrays([0, 1], moment)
    pyarrow.parquet.write_table(pyarrow.table({"at": moment, "all": nested}), "a.parquet")
    [row] = cells("a.parquet")
    assert str(row["at"]) == "2023-11-14 22:13:20.123456789"
