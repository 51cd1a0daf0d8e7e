import pytest

from outliers.errors import OutliersError
from outliers.sources.inputs import InputFile
from outliers.sources.lists import read_list
from outliers.sources.local import names_a_folder
from tests.sources.samples import write

ENTRIES = ["https://example.org/a#top", "example.org/x", "https://bücher.example/straße"]
CLEAN = "\n".join(ENTRIES) + "\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-16"),
        "# mine\n" + CLEAN.replace("\n", "  # checked\n"),
        "URL\n" + CLEAN * 2,
        ("\ufeffURL\n" + CLEAN) * 2,
        "Pages to check, 01/02/2024\n\nAddress\n" + CLEAN,
        "Die häufigsten Seiten\n" + CLEAN,
        "".join(f'  "{entry}",\n' for entry in ENTRIES),
        "".join(f"- <{entry}>\n" for entry in ENTRIES),
        "".join(f"* [A page]({entry})\n" for entry in ENTRIES),
        CLEAN.encode("cp1252"),
        "".join(f"{number}. {entry}\n" for number, entry in enumerate(ENTRIES, 1)),
    ],
)
def test_an_untidy_list_equals_the_clean_one(content):
    assert read_list(write("list.txt", content)) == ENTRIES


@pytest.mark.parametrize(
    "entries",
    [
        ["doc-1", "7", "Issue #4 notes", "id"],
        ["pages/a.html", "1. Intro.pdf", "https://example.org/"],
        ["doc-1", "doc-2", "https://example.org/"],
        ["12", "files", "14"],
    ],
)
def test_ids_and_paths_are_not_taken_for_a_heading(entries):
    assert read_list(write("list.txt", "\n".join(entries))) == entries
    assert read_list(write("list.txt", "\n".join(["id", *entries]))) == entries


def test_a_missing_or_binary_list():
    with pytest.raises(OutliersError, match="cannot read gone"):
        read_list("gone.txt")
    with pytest.raises(OutliersError, match="not a text file"):
        read_list(write("list.txt", bytes(range(256)) * 4))


def test_a_stray_root_or_home_in_a_list_is_no_folder_to_read(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    for entry in ["/", "..", "~", "file:///", "file://a.test"]:
        assert not names_a_folder(InputFile(write("list.txt", entry)))
    write("pages/a.html", "")
    assert names_a_folder(InputFile(write("list.txt", "~/pages")))
