import random
from contextlib import suppress
from itertools import permutations
from pathlib import Path

import pytest

from outliers.errors import OutliersError
from outliers.watching.freshness.dating import Stage
from outliers.watching.freshness.link_files import check_factors, parse_links
from outliers.watching.freshness.propagation import FACTORS, Link, LinkGraph, derived_links
from tests.mistyping import mistyped
from tests.watching.freshness.texts import day

SAMPLE = (Path(__file__).parents[2] / "formats/links-1.toml").read_text(encoding="utf-8")
PAPERS_SITE = [
    Link("background", ("breaking",), ("interview", "history")),
    Link("part", ("breaking",), ("today",)),
    Link("part", ("interview",), ("today",)),
    Link("part", ("today", "history"), ("chronicle",)),
]


def test_the_papers_example_in_any_order():
    expected = {"breaking": 4, "today": 2, "interview": 1, "history": 1, "chronicle": 1}
    for links in permutations(PAPERS_SITE):
        changes = LinkGraph(links).spread({"breaking": 4 * 3600})
        assert {page: seconds / 3600 for page, seconds in changes.items()} == expected


def test_spreading_equals_the_best_of_all_paths():
    chance = random.Random(0)
    for _ in range(100):
        pairs = [sorted(chance.sample("abcdefg", 2)) for _ in range(10)]
        links = [Link(chance.choice(["part", "background"]), (a,), (b,)) for a, b in pairs]
        best = {"a": 2.0**20, "c": 2.0**18}
        spread = LinkGraph(links).spread(best)
        for link in sorted(links, key=lambda link: link.sources):
            passed = best.get(link.sources[0], 0) * (0.5 if link.type == "part" else 0.25)
            best[link.targets[0]] = max(passed, best.get(link.targets[0], 0))
        assert spread == {page: change for page, change in best.items() if change}


def stages(*pairs):
    return [Stage(day(time), day(effective), day(effective)) for time, effective in pairs]


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ([(0, 0), (10, 8)], [(0, 0)], 4),
        ([(0, 0), (10, 8)], [(9, 9)], 10),
        ([(0, 0), (10, 8)], [(20, 20)], 20),
        ([(0, 0), (10, 8), (11, 0)], [(0, 0)], 0),
        ([(0, 0), (10, 8)], [(0, 0), (10, 6)], 6),
    ],
)
def test_up_to_dateness_over_time(source, target, expected):
    network = LinkGraph([Link("part", ("a",), ("b",))])
    assert network.up_to_dateness({"a": stages(*source), "b": stages(*target)})["b"] == day(
        expected
    )


def test_hyperlinks_both_ways_do_not_feed_back():
    links = derived_links({"docs/index.md": ["docs/a.md"], "docs/a.md": ["docs/index.md"]})
    assert [link.type for link in links] == ["part", "background"]
    assert LinkGraph(links).spread({"docs/a.md": 100}) == {"docs/a.md": 100, "docs/index.md": 50}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'links = [{type="part", sources="a", targets="b"}, {type="part", sources="b", '
            'targets=["c", "a"]}]',
            "cycle: (a -> b -> a|b -> a -> b)",
        ),
        ('links = [{type="part", sources="a", targets="a"}]', "cycle: a -> a"),
        ('links = [{type="part", source="a", targets="b"}]', "did you mean 'sources'"),
        ('links = [{sources="a", targets="b"}]', "no type"),
        ("a,b,part", "not valid TOML"),
        ("", "no links"),
        ("version = 2", "version 2; upgrade"),
    ],
)
def test_a_bad_links_file_is_refused(text, message):
    with pytest.raises(OutliersError, match=message):
        parse_links(text, "links.toml", str)


def test_version_1_opens_whole():
    assert parse_links(SAMPLE, "links.toml", str) == (
        [
            Link("translation", ("news.html",), ("old.html",)),
            Link("background", ("news.html", "old.html"), ("index.html",)),
        ],
        {"translation": 1.0},
    )


def test_a_mutated_links_file_is_refused_or_works():
    draw, read = random.Random(0), 0
    for _ in range(1000):
        with suppress(OutliersError):
            links, factors = parse_links(mistyped(SAMPLE, draw), "links.toml", str)
            check_factors(links, FACTORS | factors)
            assert max(LinkGraph(links, FACTORS | factors).spread({"news.html": 99}).values()) == 99
            read += 1
    assert 50 < read < 950


@pytest.mark.parametrize(("length", "cut"), [(20, False), (21, True)])
def test_a_long_cycle_is_named_by_its_start(length, cut):
    links = (
        f'{{type="part", sources="p{n}", targets="p{(n + 1) % length}"}}' for n in range(length)
    )
    with pytest.raises(OutliersError, match="has a cycle") as caught:
        parse_links(f"links = [{', '.join(links)}]", "links.toml", str)
    assert ("…" in str(caught.value)) == cut
