import csv
import json
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest
from scrapy.exporters import CsvItemExporter, JsonItemExporter, JsonLinesItemExporter

from outliers import OutliersError, Profile, verify
from outliers.scrapers.verifying.flattening import flatten
from outliers.sources.records import read_records
from tests.scrapers.verifying.shop import alarms, changed, products

RECORDS = [{"a": 1, "b": "x"}, {"a": 2, "b": "y"}]


def export(records, name):
    if name.endswith(".xlsx"):
        book = openpyxl.Workbook()
        book.active.append(list(records[0]))
        for record in records:
            book.active.append(
                [json.dumps(v) if isinstance(v, list | dict) else v for v in record.values()]
            )
        book.save(name)
        return name
    kinds = {".csv": CsvItemExporter, ".json": JsonItemExporter, ".jl": JsonLinesItemExporter}
    with Path(name).open("wb") as file:
        exporter = kinds[Path(name).suffix](file)
        exporter.start_exporting()
        for record in records:
            exporter.export_item(record)
        exporter.finish_exporting()
    return name


def with_reviews(records):
    return [r | {"reviews": [{"stars": 4, "by": "Al"}, {"stars": r["id"] % 5}]} for r in records]


@pytest.mark.parametrize("suffix", [".csv", ".json", ".jl", ".xlsx"])
def test_every_format_gives_the_same_verdict(suffix):
    good = with_reviews(products(60))
    new = changed(with_reviews(products(30, seed=1)), "price", lambda r: "Sold out", 3)
    expected = verify(new, against=good)
    assert list(alarms(expected)) == ["price"]
    assert {"seller.name", "reviews.stars"} < set(expected.fields)
    for verdict in (
        verify(export(new, "new" + suffix), against=good),
        verify(new, against=export(good, "good" + suffix)),
    ):
        assert (alarms(verdict), verdict.odd_rows) == (alarms(expected), expected.odd_rows)
        assert list(verdict.fields) == list(expected.fields)


def test_prices_keep_their_look_when_json_drops_a_zero():
    good = [{"price": f"{n}.{n % 2 * 5}0"} for n in range(10, 70)]
    assert verify([{"price": float(r["price"]) + 1} for r in good], against=good).status == "ok"


@pytest.mark.parametrize(
    "whole",
    [
        {"count": 2, "items": RECORDS},
        {"response": {"products": RECORDS}},
        {"a": {"0": 1, "1": 2}, "b": {"0": "x", "1": "y"}},
        {"a": [1, 2], "b": ["x", "y"]},
        {"sku-1": RECORDS[0], "sku-2": RECORDS[1]},
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_records_inside_one_object(whole, indent):
    Path("r.json").write_text(json.dumps(whole, indent=indent))
    assert list(read_records("r.json")) == RECORDS


def test_one_record_with_a_list_stays_one_record():
    record = {"name": "Lamp", "reviews": RECORDS}
    Path("r.jsonl").write_text(json.dumps(record) + "\n")
    assert list(read_records("r.jsonl", expect=["name", "reviews.a"])) == [record]


@pytest.mark.parametrize("columns", [["a"], ["a", "b"]])
@pytest.mark.parametrize(("every", "records"), [(2, 61), (25, 59)])
def test_bare_rows_are_empty_records_only_when_many(columns, every, records):
    with Path("r.csv").open("w", newline="") as file:
        rows = [["" if n % every == 1 and n > 1 else f"v{n}"] * len(columns) for n in range(61)]
        csv.writer(file).writerows([columns, *rows, *[[""] * len(columns)] * 30])
    assert len(list(read_records("r.csv"))) == records


def test_values_are_flattened():
    record = {
        "a": {"b": [1, None, 2]},
        "t": datetime.fromisoformat("2024-01-02"),
        "c": "[sic] x\n y",
    }
    assert flatten(record) == {"a.b": "1,2", "t": "2024-01-02T00:00:00", "c": "[sic] x y"}
    record["a"] = record
    with pytest.raises(OutliersError, match="nested over 32"):
        flatten(record)


def test_the_apostrophe_that_guards_a_formula_is_no_part_of_the_value(tmp_path):
    (tmp_path / "run.csv").write_text("name,phone\n'Tis Tea,'+44 20 7946 0001\n")
    (record,) = read_records(tmp_path / "run.csv")
    assert record == {"name": "'Tis Tea", "phone": "+44 20 7946 0001"}


@pytest.mark.parametrize("suffix", [".csv", ".json", ".jl"])
def test_the_feed_of_an_empty_crawl_is_broken(suffix):
    verdict = verify(export([], "new" + suffix), against=products(30))
    assert (verdict.status, verdict.reason) == ("broken", "there are no records")


@pytest.mark.parametrize("suffix", [".csv", ".json", ".jl"])
def test_a_feed_that_two_crawls_appended_to_holds_both(suffix):
    feed = Path(export(products(20), "new" + suffix))
    feed.write_bytes(feed.read_bytes() * 2)
    assert verify(feed, against=products(30)).new_records == 40


@pytest.mark.parametrize(
    "text",
    [
        "name;price\nLampe à pied;12\nTent;5\n",
        "Export of today\n\nname,price\nLampe à pied,12\nTent,5\n",
        '\ufeffNAME,Price\r\n"Lampe à pied",12\r\n\r\nTent,5\r\n',
    ],
)
def test_a_spreadsheets_habits_change_nothing(text):
    good = [{"name": "Lampe à pied", "price": 12}, {"name": "Tent", "price": 5}]
    Path("run.csv").write_bytes(text.encode())
    assert verify("run.csv", against=good) == verify(good, against=good)


@pytest.mark.parametrize("name", ["run.csv", "run.jl"])
def test_a_meta_charset_in_a_value_has_no_say(name):
    record = {"html": '<meta charset="shift_jis"><p>Crème brûlée</p>'}
    assert list(read_records(export([record], name))) == [record]


def test_numbers_keep_their_look_with_an_exponent():
    good = [{"cost": round(n * 1.37, 2)} for n in range(10, 70)]
    assert verify([{"cost": f"{r['cost']:.3E}"} for r in good], against=good).status == "ok"


def test_the_limits_on_depth_and_on_fields():
    def nested(depth):
        return {"a": nested(depth - 1) if depth else 1}

    def wide(count):
        return [dict.fromkeys(map(str, range(count)), 1)]

    assert list(flatten(nested(32)).values()) == ["1"]
    assert len(Profile.build(wide(2000)).fields) == 2000
    for records, message in ([nested(33)], "over 32 levels"), (wide(2001), "over 2,000 different"):
        with pytest.raises(OutliersError, match=message):
            Profile.build(records)
