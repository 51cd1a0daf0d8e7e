import pytest

from outliers.errors import OutliersError
from outliers.text.content import ReadError
from outliers.text.formats import json_paths
from outliers.text.formats.json_paths import compile_path, parse_json

SHOP = {
    "items": [{"name": "lid", "price": 5}, {"name": "pan", "price": 48, "tags": ["new"]}],
    "unit-price": {"@value": 3, "0": "zero", "a b": 1, "a\\n": "backslash", "é😀": 2},
    "aA": "escaped",
}


@pytest.mark.parametrize(
    ("path", "values"),
    [
        ("$.items[?@.price > 10].name", ["pan"]),
        ("$.items[?(@.tags)].name", ["pan"]),
        ("$..price", [5, 48]),
        ("$.items[::-1].name", ["pan", "lid"]),
        ("$.items[0]['name','price']", ["lid", 5]),
        ("$.items[?match(@.name, 'l.')].price", []),
        ("$.items[?search(@.name, 'l.')].price", [5]),
        ("$.items[?length(@.tags) == 1].price", [48]),
        ("$['a\\u0041']", ["escaped"]),
        ("$.items [0] .name", ["lid"]),
        ("$.items[0].name[0]", []),
        # Spellings that the RFC refuses, or reads otherwise.
        (" $.unit-price.@value ", [3]),
        ("$.unit-price.0", ["zero"]),
        ("$.unit-price.a b", [1]),
        ("$.unit-price.é😀", [2]),
        ("$.unit-price['a\\n']", ["backslash"]),
        ("$.items.[01].name", ["pan"]),
        ("$.items.*.price", [5, 48]),
        ("$.items.0", []),
    ],
)
def test_what_a_path_selects(path, values):
    assert [match.value for match in compile_path(path).find(SHOP)] == values


def test_a_match_knows_its_place_and_a_string_is_a_value():
    assert compile_path("$..tags[0]").find(SHOP) == [("new", ("items", 1, "tags", 0))]
    assert compile_path("$").find("[1]") == [("[1]", ())]


@pytest.mark.parametrize("path", ["$[", "$.", "$[?@.a ==]", "items", "$" + ".a" * 1000])
def test_a_wrong_path_is_refused(path):
    with pytest.raises(OutliersError, match="JSON path"):
        compile_path(path)


def test_limits(monkeypatch):
    monkeypatch.setattr(json_paths, "MAX_MATCHES", 3)
    monkeypatch.setattr(json_paths, "MAX_REGEX_SECONDS", 0.01)
    assert len(compile_path("$[*]").find([1, 2, 3])) == 3
    with pytest.raises(OutliersError, match="more than 3"):
        compile_path("$[*]").find([1, 2, 3, 4])
    with pytest.raises(OutliersError, match="too long"):
        compile_path("$[?match(@, '(a|aa)+')]").find(["a" * 200 + "b"])
    with pytest.raises(OutliersError, match="too long"):  # No one value would use it up.
        compile_path("$[?match(@, '(a|aa)+')]").find(["a" * 20 + "b"] * 10_000)
    with pytest.raises(OutliersError, match="too deeply"):
        compile_path("$..a").find(parse_json("[" * 200 + "]" * 200))


@pytest.mark.parametrize("guard", ["", "\ufeff", ")]}',\n", ")]}'\n", "while(1);", "for (;;);"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_json_is_read_behind_a_guard(guard, encoding):
    assert parse_json(f'{guard}{{"é": 1}}'.encode(encoding)) == {"é": 1}


def test_only_a_content_type_makes_broken_json_an_error():
    assert parse_json("[1] is a footnote") is parse_json("<p>") is None
    with pytest.raises(ReadError):
        parse_json(b'{"a": ', "application/ld+json")


def test_a_pattern_may_have_classes_and_flags_but_no_huge_count():
    assert len(compile_path(r"$[?match(@, '(?i)a\\d+')]").find(["A12", "b"])) == 1
    with pytest.raises(OutliersError, match="too large"):
        compile_path("$[?match(@.a, @.b)]").find([{"a": "a", "b": "(a{999}){999}"}])
