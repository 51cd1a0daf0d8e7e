import os
import random
import subprocess
from pathlib import Path

import pytest

from tests.sources.repositories import commit, git, save
from tests.watching.freshness.texts import day, paragraphs, with_typo

CHANCE = random.Random(0)
FIRST, OTHER = paragraphs(CHANCE), paragraphs(CHANCE)
TYPO = with_typo(FIRST, CHANCE)


@pytest.fixture(autouse=True)
def repository(private_folders):
    git("init", "-b", "main")


@pytest.fixture
def survey(cli):
    def run(path=".", *options):
        outcome = cli("freshness", path, "--git", "--format", "json", *options)
        assert outcome.code == 0, outcome.err
        return outcome.json

    return run


def shares(page):
    """Return the days that brought a hundredth of the page or more, with their shares."""
    found = {}
    for part in page["contributions"]:
        number = next(n for n in range(400) if day(n).isoformat() == part["time"])
        found[number] = found.get(number, 0) + part["share"]
    return {number: round(share, 2) for number, share in found.items() if share >= 0.01}


def efforts(found):
    return {author["name"]: author["effort_seconds"] for author in found["authors"]}


@pytest.mark.parametrize("old", ["notes.md", "README", "docs/a.rst"])
@pytest.mark.parametrize("new", ['docs/my "guide" é\t[1].md', "docs/:GUIDE.MD"])
def test_renames_are_followed_and_a_namesake_is_another_page(survey, old, new):
    commit(old, FIRST)
    Path(old).unlink()
    commit(new, TYPO, author="Bo", number=100)
    commit(old, ["# Page not found"], number=150)
    (page,) = survey(f"./{new}")["pages"]
    assert (page["id"], page["versions"], shares(page)) == (new, 2, {0: 1})
    assert survey(old)["pages"][0]["versions"] == 1


def test_effort_goes_to_each_author_under_the_name_in_the_mailmap(survey):
    commit("a.md", FIRST)
    commit("a.md", TYPO, author="bo", number=1)
    save(".mailmap", "Bö Lind <docs@example.org> bo <docs@example.org>\n")
    git("config", "i18n.logOutputEncoding", "ISO-8859-1")
    found = survey(".", "--weight", "changed=7")
    assert efforts(found) == {"Ada": 300 * 1.92 + 10 * 2, "Bö Lind": 7}


def test_merged_edits_keep_their_authors_and_dates_after_a_later_typo(survey):
    commit("a.md", FIRST)
    git("checkout", "-b", "side")
    commit("a.md", [OTHER[0], *FIRST], author="Bo", number=10)
    git("checkout", "main")
    commit("a.md", [*FIRST, OTHER[1]], author="Cy", number=20)
    git("merge", "side", "-m", "Merge", author="Di", number=30)
    assert efforts(survey()) == {"Ada": 596, "Bo": 59.6, "Cy": 59.6}
    commit("a.md", [OTHER[0], *TYPO, OTHER[1]], number=300)
    assert shares(survey()["pages"][0]) == {0: 0.83, 10: 0.08, 20: 0.08}


def test_a_branch_may_edit_a_page_that_was_renamed_meanwhile(survey):
    commit("a.md", FIRST)
    git("branch", "side")
    git("mv", "a.md", "b.md")
    git("commit", "-m", "Rename", number=10)
    git("checkout", "side")
    commit("a.md", FIRST + OTHER[:2], author="Bo", number=20)
    git("checkout", "main")
    git("merge", "side", "-m", "Merge", number=30)
    assert shares(survey()["pages"][0]) == {0: 0.83, 20: 0.17}


def test_pages_that_a_merge_brings_in_are_dated(survey):
    commit("a.md", FIRST)
    git("checkout", "--orphan", "manual")
    git("rm", "-rf", ".")
    commit("b.md", OTHER, number=5)
    git("checkout", "main")
    git("merge", "-s", "ours", "--no-commit", "--allow-unrelated-histories", "manual")
    git("read-tree", "--prefix=docs/", "-u", "manual")
    commit("docs/c.md", ["Written during the merge."], number=50)
    found = {page["id"]: shares(page) for page in survey()["pages"]}
    assert found == {"a.md": {0: 1}, "docs/b.md": {5: 1}, "docs/c.md": {50: 1}}


def test_a_rebased_commit_does_not_backdate_the_text_under_it(survey):
    commit("a.md", FIRST)
    commit("a.md", FIRST + OTHER, number=100)
    commit("a.md", TYPO + OTHER, number=50, committed=101)
    assert shares(survey()["pages"][0]) == {0: 0.5, 100: 0.5}


def test_a_deleted_page_that_is_restored_is_as_old_as_before(survey):
    commit("a.md", FIRST)
    git("rm", "a.md")
    git("commit", "-m", "Remove", number=10)
    commit("a.md", FIRST, author="Bo", number=20)
    found = survey()
    assert (shares(found["pages"][0]), efforts(found)["Bo"]) == ({0: 1}, 0)


def test_gits_limit_on_renames_does_not_apply(survey):
    git("config", "diff.renameLimit", "1")
    save("a.md", "\n\n".join(FIRST))
    commit("b.md", OTHER)
    git("rm", "a.md", "b.md")
    save("c.md", "\n\n".join(TYPO))
    commit("d.md", with_typo(OTHER, random.Random(1)), number=9)
    assert [shares(page) for page in survey()["pages"]] == [{0: 1}, {0: 1}]


def test_a_check_of_a_checkout_needs_its_history(cli):
    commit("docs/a.md", FIRST)
    done = cli("freshness", "docs", "--check", "--older-than", "1y")
    assert done.code == 2 and "add --git" in done.err


def test_a_shallow_clone_is_pointed_out(cli):
    commit("a.md", FIRST)
    commit("a.md", TYPO, number=10)
    git("clone", "--depth", "1", Path.cwd().as_uri(), "copy")
    assert "git fetch --unshallow" in cli("freshness", "copy", "--git").err


def test_it_works_within_a_hook_and_through_a_link(survey, monkeypatch, tmp_path_factory):
    commit("docs/a.md", FIRST)
    link = tmp_path_factory.mktemp("elsewhere") / "link.md"
    link.symlink_to(Path("docs/a.md").resolve())
    monkeypatch.setenv("GIT_DIR", str(Path(".git").resolve()))
    assert survey("docs") == survey(link)
    assert survey("docs")["pages"][0]["id"] == "docs/a.md"


def test_a_commit_from_the_future_is_not_fresher_than_now(survey):
    commit("a.md", FIRST, number=26_000)
    assert survey()["pages"][0]["effective"] < day(25_000).isoformat()


def test_a_repository_that_cannot_be_read_says_why(cli, monkeypatch):
    assert "no commits yet" in cli("freshness", ".", "--git").err
    commit("a.py", ["pass"])
    assert "no HTML, Markdown or text" in cli("freshness", ".", "--git").err
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    assert "safe.directory" in cli("freshness", ".", "--git").err


def test_a_commit_whose_date_is_no_time(survey):
    commit("a.md", FIRST)
    tree = subprocess.check_output(["git", "write-tree"], text=True)
    who = f"Ada <docs@example.org> {'9' * 5000} +0000"
    store = ["git", "hash-object", "-w", "--literally", "-t", "commit", "--stdin"]
    body = f"tree {tree}author {who}\ncommitter {who}\n\nEdit\n"
    save(".git/refs/heads/main", subprocess.check_output(store, input=body, text=True))
    assert len(survey()["pages"]) == 1
