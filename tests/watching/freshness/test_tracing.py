"""Text keeps its age wherever it goes in a git history."""

import random
import runpy
import textwrap
import tracemalloc
from datetime import datetime
from pathlib import Path

import pytest

from tests.sources.repositories import commit, git, save
from tests.watching.freshness.texts import day, html, paragraphs, with_typo

SCRIPTS = Path(__file__).parents[3] / "scripts"
HISTORIES = runpy.run_path(str(SCRIPTS / "git_histories.py"))
CHANCE = random.Random(0)
OLD, OTHER, NEW = paragraphs(CHANCE, 12), paragraphs(CHANCE, 12), paragraphs(CHANCE, 12)


@pytest.fixture
def dated(cli):
    def run(path=".", *options):
        outcome = cli("freshness", path, "--git", "--format", "json", *options)
        assert outcome.code == 0, outcome.err
        return outcome.json

    git("init", "-b", "main")
    return run


def days(found):
    """Return each page's effective date as a number of days."""
    return {
        page["id"]: round((datetime.fromisoformat(page["effective"]) - day(0)) / (day(1) - day(0)))
        for page in found["pages"]
    }


def split_in_four():
    commit("guide.md", OLD)
    Path("guide.md").unlink()
    for part in range(3):
        save(f"docs/{part}.md", "\n\n".join(OLD[3 * part : 3 * part + 3]))
    commit("docs/3.md", OLD[9:], author="Bo", number=300)


@pytest.mark.parametrize("options", [(), ("--metric", "semantic"), ("--formula", "paper")])
def test_the_parts_of_a_split_page_are_as_old_as_it(dated, options):
    split_in_four()
    found = dated("docs", *options)
    assert len(found["pages"]) == 4
    assert max(days(found).values()) <= (4 if options else 0)
    for page in found["pages"]:
        assert (page["note"], page["last_modified"]) == (
            "100% was written in guide.md",
            day(300).isoformat(),
        )
        assert page["incremental"] < day(5).isoformat()
        assert [part["author"] for part in page["contributions"]] == ["Ada", "Bo"]
        assert sum(part["share"] for part in page["contributions"]) == pytest.approx(1)


def test_the_effort_stays_with_the_writer(dated):
    split_in_four()
    efforts = {author["name"]: author["effort_seconds"] for author in dated()["authors"]}
    assert efforts == pytest.approx({"Ada": 360 * 1.92, "Bo": 4 * 2})


def test_pages_that_are_joined_keep_both_ages(dated):
    commit("a.md", OLD)
    commit("b.md", OTHER, number=100)
    git("rm", "a.md", "b.md")
    commit("all.md", [*OTHER, *NEW, *OLD], number=200)
    assert days(dated()) == {"all.md": 100}


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("b.md", "\n\n".join),
        ("b.html", html),
        ("b.rst", lambda texts: "\n\n".join(textwrap.fill(text, 40) for text in texts)),
    ],
)
def test_text_that_is_moved_may_be_corrected_wrapped_and_converted(dated, name, source):
    save(name, source(OTHER[:6]))
    commit("a.txt", [textwrap.fill(text, 60) for text in OLD])
    save(name, source(OTHER[:6] + with_typo(OLD[6:], random.Random(1))))
    commit("a.txt", [textwrap.fill(text, 60) for text in OLD[:6]], number=300)
    assert days(dated()) == {"a.txt": 0, name: 1}


@pytest.mark.parametrize("is_copied_first", [True, False])
def test_a_move_may_take_two_commits(dated, is_copied_first):
    section = ["## Setup", *OLD[6:], "Done."]
    commit("README.md", OLD[:6] + section)
    steps = [("README.md", OLD[:6]), ("docs/b.md", with_typo(section, random.Random(1)))]
    if not is_copied_first:
        steps[1] = ("docs/b.md", section[:-1])
    for number, (name, texts) in enumerate(steps[::-1] if is_copied_first else steps):
        commit(name, texts, number=100 + number)
    assert days(dated("docs")) == {"docs/b.md": int(is_copied_first)}


def test_a_date_does_not_depend_on_which_pages_are_asked_for(dated):
    commit("drafts/notes.md", OLD)
    commit("docs/a.md", OTHER, number=100)
    save("drafts/notes.md", "\n\n".join(OLD[:8]))
    commit("docs/a.md", OTHER + OLD[8:], number=300)
    for arguments in (["."], ["docs"], ["docs/a.md"], [".", "--exclude", "drafts/"]):
        assert days(dated(*arguments))["docs/a.md"] == 75


def test_files_that_gave_no_text_are_not_parsed(dated, monkeypatch):
    save("site/a.html", html(OLD))
    save("fixtures/b.html", html(OTHER))
    commit("docs/a.md", OLD)
    monkeypatch.setattr("outliers.watching.freshness.pieces.authored_snapshot", None)
    assert days(dated("docs")) == {"docs/a.md": 0}


def test_new_text_inherits_nothing_by_chance(dated):
    commit("a.md", ["Example", *OLD])
    save("b.md", "\n\n".join(["Example", *NEW[:2]]))
    commit("a.md", OTHER[:1], number=300)
    assert days(dated()) == {"a.md": 300, "b.md": 300}


def test_an_undone_rewrite_leaves_the_date_alone(dated):
    for number, texts in enumerate([OLD, NEW, OLD]):
        commit("a.md", ["# Title" + "s" * (texts is NEW), *texts], number=100 * number)
    assert days(dated()) == {"a.md": 0}


def test_a_merge_that_brings_the_first_text_is_read(dated):
    commit("a.py", ["pass"])
    git("checkout", "-b", "side")
    commit("b.py", ["pass"])
    git("checkout", "main")
    git("merge", "--no-ff", "--no-commit", "side")
    commit("a.md", OLD, number=7)
    assert days(dated()) == {"a.md": 7}


@pytest.mark.parametrize("style", [(1, ".md", 0, 0), (2, ".rst", 72, 0), (3, ".html", 0, 0)])
def test_generated_histories_give_the_time_at_which_the_words_were_written(dated, style):
    manual = HISTORIES["Manual"](*style)
    HISTORIES["write_repository"](Path.cwd(), manual.commits(120))
    pages = dated()["pages"]
    assert len(pages) == len(manual.tree)
    for page in pages:
        effective = datetime.fromisoformat(page["effective"]).timestamp()
        assert effective == pytest.approx(manual.true_time(page["id"]), abs=30 * 86_400)
        credited = sum(
            part["share"] * (datetime.fromisoformat(part["time"]).timestamp() - effective)
            for part in page["contributions"]
        )
        assert credited == pytest.approx(0, abs=86_400)


@pytest.mark.parametrize("style", [(4, ".md", 72), (5, ".rst", 72), (6, ".html", 0)])
def test_histories_with_edits_of_one_word_agree_with_blame(dated, style, monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)
    blame_time = runpy.run_path(str(SCRIPTS / "benchmark_git_freshness.py"))["blame_time"]
    HISTORIES["write_repository"](Path.cwd(), HISTORIES["Manual"](*style, 0.5).commits(50))
    gaps = [
        datetime.fromisoformat(page["effective"]).timestamp() - blame_time(Path(), page["id"])
        for page in dated()["pages"]
    ]
    # A short random word may be one letter from the next, and then it is taken for a typo.
    assert sum(abs(gap) <= 30 * 86_400 for gap in gaps) >= 0.8 * len(gaps)


# Ten words a line, and the first four lines are one paragraph.
LINES = [" ".join(text.split()[:10]) for text in OLD[:9]]
FIRST_LINE = "Acme waits 30 seconds, and then it will receive data."
PAGE = "\n".join([FIRST_LINE, *LINES[:3], "", *LINES[3:], ""])


@pytest.mark.parametrize(
    ("old", "new", "renewed"),
    [
        ("30", "60", 10),
        ("waits", "sleeps", 10),
        ("then it will", "then will", 9),
        ("receive", "recieve", 1),
        ("seconds,", "Seconds;", 1),
        ("\n" + LINES[4], " " + LINES[4], 0),
    ],
)
@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.html"])
def test_a_rewording_renews_its_line_and_a_correction_does_not(dated, name, old, new, renewed):
    for number, text in enumerate([PAGE, PAGE.replace(old, new, 1)]):
        source = html(text.split("\n\n")) if name == "a.html" else text
        commit(name, [source], number=100 * number)
    assert days(dated()) == {name: renewed}


@pytest.mark.parametrize(("pages", "renewed"), [(2, 10), (3, 1)])
def test_a_search_and_replace_renews_only_its_own_words(dated, pages, renewed):
    for number, name in enumerate(["Acme", "Zenith"]):
        for page, form in enumerate(["{}", "{}.run()", "py{}"][:pages]):
            save(f"{page}.md", PAGE.replace("Acme", form.format(name)))
        commit("index.md", NEW, number=100 * number)
    assert days(dated())["0.md"] == renewed


def test_new_line_breaks_count_only_in_a_reworded_paragraph(dated):
    commit("a.txt", [PAGE])
    wrapped = [textwrap.fill(text, 35) for text in PAGE.replace("30", "60").split("\n\n")]
    commit("a.txt", wrapped, number=100)
    assert days(dated()) == {"a.txt": 40}


def test_a_changelogs_versions_are_not_held_in_memory(dated):
    HISTORIES["write_repository"](Path.cwd(), HISTORIES["changelog"](400))
    dated()
    tracemalloc.start()
    (page,) = dated()["pages"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert page["versions"] == 400
    assert peak < 3_500_000  # The versions add up to twice that.


@pytest.mark.parametrize(("size", "copied"), [(1000, 0), (1001, 9)])
def test_the_limit_on_a_copied_paragraph_does_not_hold_for_a_moved_one(dated, size, copied):
    text = [" ".join(f"word{number}" for number in range(size))]
    commit("a.md", text)
    commit("copied.md", text, number=9)
    save("a.md", OLD[0])
    commit("b.md", [*text, *text], number=20)
    found = days(dated())
    assert (found["copied.md"], found["b.md"]) == (copied, 0)
