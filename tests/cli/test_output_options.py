from pathlib import Path

import click
import pytest

from outliers.cli.main import outliers
from tests.sources.samples import write

PAGE = "pears-2025-01-01.html"


@pytest.fixture(autouse=True)
def files(private_folders):
    write(PAGE, "<p>Pears ripen best off the tree, à l'ombre.")
    write("words.txt", "oven flour dough")


@pytest.mark.parametrize("ending", ["txt", "json", "JSONL", "csv"])
@pytest.mark.parametrize("command", [f"text {PAGE}", "dict show words.txt", f"freshness {PAGE}"])
def test_the_file_holds_what_would_be_printed_in_the_format_of_its_ending(cli, command, ending):
    outcome = cli(*command.split(), "-o", f"out.{ending}")
    assert (outcome.code, outcome.out) == (0, "")
    form = [] if ending == "txt" else ["--format", ending]
    assert Path(f"out.{ending}").read_text(encoding="utf-8") == cli(*command.split(), *form).out


def commands(group=outliers, name=""):
    for child in group.list_commands(click.Context(group)):
        command, path = group.get_command(click.Context(group), child), f"{name} {child}".strip()
        yield from (
            commands(command, path) if isinstance(command, click.Group) else [(path, command)]
        )


def test_every_command_with_a_result_takes_the_same_output_options():
    for name, command in commands():
        options = {flag: option for option in command.params for flag in option.opts}
        assert ("-o" in options) == (name not in ("watch add", "watch edit", "watch remove")), name
        if "-o" in options and name not in ("dict build", "watch export"):
            has_rows = name not in ("watch diff", "watch stats")
            wanted = {"json", "jsonl", "csv"} if has_rows else {"json"}
            assert wanted <= set(options["--format"].type.choices), name


def test_a_chosen_format_wins_and_a_dash_is_stdout(cli):
    cli("text", PAGE, "--format", "csv", "-o", "out.json")
    assert Path("out.json").read_text(encoding="utf-8").startswith("id,title")
    assert cli("text", PAGE, "-o", "-").out.startswith("Pears")


def test_a_failed_check_writes_its_result_and_an_error_keeps_the_old_file(cli):
    check = "--copy-from", "2020-01-01", "--tolerance", "1d"
    assert cli("freshness", PAGE, *check, "-o", "out.csv").code == 1
    assert cli("freshness", "nowhere.html", "-o", "out.csv").code == 2
    assert "pears.html" in Path("out.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("dict show words.txt -o ./words.txt", "also an input"),
        (f"dict list -o {PAGE}", "it would replace"),
        ("dict list -o all.xlsx", "end the name in .json, .jsonl, .csv or .txt"),
        ("dict list -o all.tsv", "cannot write .tsv"),
        (f"freshness {PAGE} -o out.html", "use --report out.html"),
        ("dict list -o nowhere/all.csv", "there is no folder"),
        (f"freshness {PAGE} -o both --report both", "use two files"),
    ],
)
def test_an_output_that_would_go_wrong_is_refused(cli, arguments, message):
    outcome = cli(*arguments.split())
    assert (outcome.code, message in outcome.err) == (2, True), outcome.err
