import json
from pathlib import Path

import pytest

from outliers import Profile
from tests.scrapers.verifying.shop import changed, products

HOSTILE = "<script>x</script> | [bold]=cmd()\x1b[2J"


@pytest.fixture(autouse=True)
def runs(private_folders):
    new = products(40, seed=1)
    for name, records in {
        "good": products(60),
        "ok": new,
        "warning": [r | {"size": "M"} for r in new],
        "broken": changed(new, "price", lambda r: HOSTILE, 2),
    }.items():
        Path(f"{name}.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records))


@pytest.mark.parametrize("ending", ["txt", "json", "jsonl", "csv"])
def test_a_broken_verdict_is_written_to_a_file_too(cli, ending):
    command = "verify", "broken.jsonl", "--against", "good.jsonl"
    done = cli(*command, "-o", f"out.{ending}")
    assert (done.code, done.out) == (1, "")
    printed = cli(*command, "--format", ending.replace("txt", "table")).out
    assert Path(f"out.{ending}").read_text(encoding="utf-8") == printed
    assert "price" in printed and "broken" in printed


def test_rows_of_fields_do_not_hide_a_fault_of_the_whole_run(cli):
    Path("few.json").write_text(json.dumps(products(3, seed=1)))
    done = cli("verify", "few.json", "--against", "good.jsonl", "--format", "csv")
    assert done.out.startswith("field,status,reason")
    assert (done.code, done.err) == (1, "Broken: only 3 records, where a good run has 60.\n")


def test_the_report_leads_with_the_verdict(cli):
    cli("verify", "broken.jsonl", "--against", "good.jsonl", "--report", "r.html")
    assert "<h1>broken.jsonl is broken</h1>" in Path("r.html").read_text(encoding="utf-8")


def test_rules_that_lack_their_heading_are_told_where_they_go(cli):
    Path("rules.toml").write_text("[price]\nmin = 1")
    assert "[fields.price]" in cli("verify", "ok.jsonl", "--rules", "rules.toml").err


@pytest.mark.parametrize(
    ("status", "codes"), [("ok", [0, 0, 0]), ("warning", [0, 1, 1]), ("broken", [1, 1, 2])]
)
def test_exit_codes(cli, status, codes):
    results = [
        cli("verify", f"{status}.jsonl", "--against", "good.jsonl", *flags)
        for flags in ([], ["--strict"], ["--nagios"])
    ]
    assert [result.code for result in results] == codes
    assert results[0].out.splitlines()[-1].lower().startswith(f"{status}: ")


def test_json_from_stdin(cli):
    stdin = Path("broken.jsonl").read_text()
    found = cli("verify", "-", "--against", "good.jsonl", "--format", "json", stdin=stdin).json
    assert (found["status"], found["new_records"]) == ("broken", 40)
    assert found["fields"]["price"]["odd_examples"] == [HOSTILE]
    assert [odd["row"] for odd in found["odd_rows"]] == list(range(1, 41, 2))


def test_a_pages_text_stays_text_everywhere(cli):
    arguments = "verify", "broken.jsonl", "--against", "good.jsonl"
    table = cli(*arguments, "--report", "r.html").out
    assert "[bold]" in table
    assert "\x1b" not in table
    page = Path("r.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    nagios = cli(*arguments, "--nagios").out
    assert nagios.startswith("OUTLIERS CRITICAL: price is broken (40 records) | 'records'=40;")
    assert nagios.count("|") == 1


def test_a_profile_learns_only_from_runs_that_pass_or_are_forced(cli):
    assert cli("verify", "--against", "good.jsonl", "--save-profile", "p.json").code == 0
    for name, flag, runs in [
        ("broken", "--update", (60,)),
        ("warning", "--update", (60,)),
        ("ok", "--update", (60, 40)),
        ("warning", "--force-update", (60, 40, 40)),
    ]:
        cli("verify", f"{name}.jsonl", "--against", "p.json", flag)
        assert Profile.load("p.json").runs == runs
    assert cli("verify", "warning.jsonl", "--against", "p.json", "--strict").code == 0


def test_rules_work_alone_and_are_saved_with_the_profile(cli):
    Path("rules.toml").write_text("[fields.rating]\nmax = 3\n")
    assert cli("verify", "ok.jsonl", "--rules", "rules.toml").code == 1
    cli("verify", "--against", "good.jsonl", "--rules", "rules.toml", "--save-profile", "p.json")
    assert "must be at most 3" in cli("verify", "ok.jsonl", "--against", "p.json").out


def test_only_faults_are_notified_and_a_failed_delivery_keeps_the_verdict(cli, serve):
    site = serve({"/SECRET": (500, {}, "")})
    options = "--against", "good.jsonl", "--notify", site.url("/SECRET")
    assert (cli("verify", "ok.jsonl", *options).code, site.requests) == (0, [])
    result = cli("verify", "broken.jsonl", *options)
    assert "price is broken" in json.loads(site.requests[0].body)["text"]
    assert (result.code, "500" in result.err, "SECRET" in result.err) == (1, True, False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ok.jsonl", "--against"),
        ("--against good.jsonl", "NEW"),
        ("none.csv --against good.jsonl", "cannot read none.csv"),
        ("cut.jsonl --against good.jsonl", "cut.jsonl, line 2"),
        ("ok.jsonl --against empty.csv", "empty.csv has no records"),
        ("ok.jsonl --against good.jsonl --save-profile good.jsonl", "would replace good"),
        ("ok.jsonl --against good.jsonl --report ok.jsonl", "would replace ok.jsonl"),
        ("ok.jsonl --against good.jsonl --update", "saved profile"),
        ("ok.jsonl --rules cut.jsonl", "not valid JSON"),
        ("- --against -", "stdin"),
        ("items.xml --against good.jsonl", "export them as JSON Lines"),
    ],
)
def test_bad_input_exits_2_or_unknown(cli, arguments, message):
    Path("cut.jsonl").write_text('{"a": 1}\n{"a": ')
    Path("empty.csv").write_text("a,b\n")
    Path("items.xml").write_text('<?xml version="1.0" encoding="utf-8"?>\n<items><item/></items>')
    plain, nagios = cli("verify", *arguments.split()), cli("verify", *arguments.split(), "--nagios")
    assert (plain.code, nagios.code) == (2, 3)
    assert message in plain.err
    assert nagios.out.startswith("OUTLIERS UNKNOWN: ")


def test_an_empty_rules_file_does_not_pass_everything(cli):
    Path("rules.toml").write_text("\n")
    Path("run.csv").write_text("price\n1\n")
    done = cli("verify", "run.csv", "--rules", "rules.toml")
    assert done.code == 2 and "is empty" in done.err


def test_every_notify_url_is_told(cli, serve):
    site = serve({"/a": "ok", "/b": "ok"})
    Path("good.csv").write_text("price\n1\n")
    Path("run.csv").write_text("")
    hooks = "--notify", site.url("/a"), "--notify", site.url("/b")
    cli("verify", "run.csv", "--against", "good.csv", *hooks)
    assert [request.path for request in site.requests] == ["/a", "/b"]


def test_nothing_comes_before_the_status_line_of_a_nagios_check(cli):
    learning = "--against", "good.jsonl", "--save-profile", "p.json", "--update"
    done = cli("verify", "ok.jsonl", *learning, "--nagios")
    assert (done.err, done.out.splitlines()[1:]) == ("", ["Saved the profile to p.json."])


def test_a_field_that_never_had_a_value_is_pointed_out(cli):
    Path("run.csv").write_text("price,title\n" + "".join(f"{n},\n" for n in range(40)))
    done = cli("verify", "run.csv", "--against", "run.csv", "--save-profile", "p.json")
    assert "title never has a value" in done.out
    assert "no value of title" in done.err
