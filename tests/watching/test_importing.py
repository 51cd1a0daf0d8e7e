"""The jobs here are model-written, in the formats that each tool's own source reads."""

import json
import random
import tomllib
import zipfile
from pathlib import Path

import pytest
import yaml

from outliers.jobs.watch import import_files
from outliers.store.database import store_path
from outliers.watching.importing.changedetection import changedetection_jobs
from outliers.watching.importing.selectors import path_from_jq
from tests.watching.changes.pages import page
from tests.watching.changes.test_feeds_and_json import rss
from tests.watching.driving import terms

URL = "https://example.org/a"
SAMPLE = Path(__file__).parents[1] / "formats" / "watches-1.toml"


def exported(watch, *arguments):
    return tomllib.loads(watch("export", "--secrets", *arguments).out)["watch"]


def from_urlwatch(watch, *jobs):
    Path("urls.yaml").write_text(yaml.safe_dump_all(jobs, sort_keys=False), encoding="utf-8")
    return watch.data("import", "urls.yaml")["jobs"]


def listing(a, b, c="Lid"):
    rows = "".join(f"<li class=row>{one}</li>" for one in (c, a, b))
    return page(f"<ul id=goods>{rows}</ul>")


def paragraphs(a, b):
    return page(f"<div class='x y'><p>Size: {a}</p><i>Tint: {b}</i></div>")


def records(a, b):
    return json.dumps({"rows": [{"id": 1, "size": a}, {"id": 2, "size": b}], "tint": b})


def tagged_feed(a, b):
    keywords = f"<m:words xmlns:m='urn:m'>{a}</m:words><title>{b}</title></item>"
    return rss(1).replace(b"</item>", keywords.encode())


@pytest.mark.parametrize(
    ("filters", "form"),
    [
        ([{"css": {"selector": "li.row", "skip": 1, "maxitems": 1}}, "html2text"], listing),
        ([{"element-by-id": "goods"}, {"xpath": "//li[2]"}, {"html2text": "re"}, "strip"], listing),
        ([{"element-by-class": "x y"}, {"css": "p, b"}], paragraphs),
        ([{"css": {"selector": "main", "exclude": "i"}}], paragraphs),
        ([{"xpath": {"path": "//main", "exclude": "//i"}}], paragraphs),
        (["html2text", {"grep": "(?i)size"}, {"grep": ":"}], paragraphs),
        (["html2text", {"grepi": "(?i)^tint"}, "sort"], paragraphs),
        (["html2text", {"re.sub": r"Tint: \w+"}], paragraphs),
        ("element-by-tag:main,html2text,grep:Size", paragraphs),
        ([{"jq": ".rows[0].size"}], records),
        ([{"jq": {"query": ".rows[] | select(.id == 1) | {size}"}}], records),
        ([{"jq": ".rows[0]"}, "format-json", {"grep": '"size":'}], records),
        ([{"css": {"selector": "item > q|words", "namespaces": {"q": "urn:m"}}}], tagged_feed),
    ],
)
def test_filters_select_what_they_did(watch, serve, filters, form):
    """Each filter keeps the first of a page's two values, and leaves out the second."""
    site = serve({})
    (job,) = from_urlwatch(watch, {"url": site.url(), "filter": filters})
    assert job["left_out"] == []
    alerts = []
    for values in (("small", "red"), ("small", "blue"), ("large", "blue")):
        site.pages["/"] = form(*values)
        alerts.append(watch.visit())
    assert alerts == [[], [], ["changed"]]


def test_a_jobs_request_and_its_other_keys_carry_over(watch):
    jobs = from_urlwatch(
        watch,
        {"name": "Form", "url": f"{URL}#1", "data": {"q": "a b", "n": 4}, "tags": "x"},
        {"name": "Form", "url": f"{URL}#2", "cookies": {"a": 1, "b": "${HOME}"}, "enabled": False},
        {"name": 2024, "navigate": URL, "wait_for": "#p", "useragent": "Me", "wait_until": "load"},
        {"url": URL, "diff_filter": [{"grep": "^[@+]"}], "max_tries": 2},
        {"url": URL, "filter": ["sha1sum"], "method": "PUT", "headers": {"X-N": 7}},
    )
    assert [job["left_out"] for job in jobs] == [[]] * 5
    assert [{**one, "url": None} for one in exported(watch)] == [
        {"url": None, **options}
        for options in (
            {"name": "Form", "tags": ["x"], "data": "q=a+b&n=4"},
            {"name": "Form (2)", "paused": True, "headers": {"Cookie": "a=1; b=$${HOME}"}},
            {
                "name": "job 2024",
                "render": "always",
                "wait_for": "#p",
                "headers": {"User-Agent": "Me"},
            },
            {"only_additions": True},
            {"checksum": True, "method": "PUT", "headers": {"X-N": "7"}},
        )
    ]
    assert {job["outcome"] for job in watch.data("import", "urls.yaml")["jobs"]} == {"unchanged"}


@pytest.mark.parametrize(
    ("keys", "outcome", "cause"),
    [
        ({"command": "touch ran"}, "skipped", "never run"),
        ({"url": "file:///etc/hosts"}, "skipped", "file:"),
        ({"url": URL, "kind": "custom-login"}, "skipped", "hooks.py"),
        ({"name": "No address"}, "skipped", "no url"),
        ({"url": URL, "filter": [{"shellpipe": "touch ran"}]}, "added", "never run"),
        ({"url": URL, "diff_tool": "touch ran"}, "added", "never run"),
        ({"url": URL, "filter": [{"jq": "length"}]}, "added", "no JSON path"),
        ({"url": URL, "filter": [{"css": "p["}]}, "added", "--selector"),
        ({"url": URL, "filter": [{"grep": "<h1>"}]}, "added", "markup"),
        ({"url": URL, "filter": [{"grep": "("}]}, "added", "--keep"),
        ({"url": URL, "headers": {"X-Key": "SECRET\nb"}}, "added", "X-Key"),
        ({"url": URL, "https_proxy": "http://me:SECRET@p/"}, "added", "--proxy"),
        ({"navigate": URL, "wait_for": "//p"}, "added", "--wait-for"),
        ({"url": URL, "colour": "red"}, "added", "colour"),
    ],
)
def test_what_cannot_carry_over_is_listed_by_job(watch, keys, outcome, cause):
    first, second = from_urlwatch(watch, keys, {"url": f"{URL}/b"})
    assert (first["outcome"], second["outcome"], len(first["left_out"])) == (outcome, "added", 1)
    assert cause in first["left_out"][0]
    printed = watch("import", "urls.yaml").out
    assert (cause in printed, "SECRET" in printed, Path("ran").exists()) == (True, False, False)


def test_a_filter_that_works_on_a_left_out_ones_output_is_left_out_too(watch):
    (job,) = from_urlwatch(watch, {"url": URL, "filter": [{"shellpipe": "rev"}, {"grep": "ecirp"}]})
    assert (len(job["left_out"]), exported(watch)) == (2, [{"url": URL}])


def test_urlwatchs_defaults_and_reporters_are_read_from_beside_its_jobs(watch):
    hook = "https://example.org/hook"
    reporters = {"slack": {"enabled": True, "webhook_url": hook}, "email": {"enabled": True}}
    config = {"job_defaults": {"url": {"headers": {"Accept": "a/b"}}}, "report": reporters}
    Path("urlwatch.yaml").write_text(yaml.safe_dump(config))
    from_urlwatch(watch, {"url": URL})
    assert exported(watch) == [{"url": URL, "notify": [hook], "headers": {"Accept": "a/b"}}]
    assert "the reporter email" in watch("import", ".").out


@pytest.mark.parametrize(
    ("query", "path"),
    [
        (".", "$"),
        (".[].title", "$[*].title"),
        ('."a b"["c|d"][-1][1:3]?', '$["a b"]["c|d"][-1][1:3]'),
        (".a | map(.b)", "$.a[*].b"),
        ('.[] | select(.n > 2 and .s == "x") | .id', '$[?@.n > 2 && @.s == "x"].id'),
        (".a, .b", None),
        (".a | keys", None),
        ("..", None),
    ],
)
def test_jq_as_a_json_path(query, path):
    assert path_from_jq(query) == path


SETTINGS = {
    "requests": {"time_between_check": {"hours": 3, "minutes": None}},
    "application": {
        "notification_urls": ["posts://example.org/all"],
        "global_ignore_text": ["Ad:"],
    },
}
TAG = {"title": "Shops", "subtractive_selectors": ["nav"]}
WATCHES = {
    "u1": {
        "url": URL,
        "title": "Kettle",
        "tags": ["t1"],
        "include_filters": [".price", "xpath://h1"],
        "ignore_text": [r"/\d+ views/"],
        "headers": {"Cookie": "a=b"},
        "fetch_backend": "html_webdriver",
        "time_between_check": {"days": 1, "minutes": 30},
        "time_between_check_use_default": False,
        "notification_urls": ["https://example.org/own"],
        "last_checked": 1772400000,
        "browser_steps": [{"operation": "Choose one"}],
        "time_schedule_limit": {"enabled": False},
    },
    "u2": {
        "url": f"{URL}/api",
        "include_filters": ["json:rows[?(@.id = 1)].size", "jq:.tint"],
        "method": "POST",
        "body": "{}",
        "paused": True,
        "notification_muted": True,
        "filter_text_removed": False,
    },
    "u3": {
        "url": f"{URL}/pan",
        "processor": "restock_diff",
        "restock_settings": {"price_change_min": 40, "price_change_max": 90},
        "browser_steps": [{"operation": "Click element"}],
    },
    "u4": {"url": URL + "/{% now 'utc' %}"},
}


def backup_files(in_folders):
    application = {**SETTINGS["application"], "tags": {} if in_folders else {"t1": TAG}}
    index = {"settings": {**SETTINGS, "application": application}}
    if not in_folders:
        return {"url-watches.json": index | {"watching": WATCHES}}
    files = {f"{uuid}/watch.json": dict(keys) for uuid, keys in WATCHES.items()}
    limits = {"restock_diff": files["u3/watch.json"].pop("restock_settings")}
    return files | {
        "changedetection.json": index,
        "t1/tag.json": TAG,
        "u3/restock_diff.json": limits,
    }


@pytest.mark.parametrize("in_folders", [False, True])
@pytest.mark.parametrize("given", ["backup.zip", "data"])
def test_a_backup_of_changedetection(watch, in_folders, given):
    with zipfile.ZipFile("backup.zip", "w") as archive:
        for name, value in backup_files(in_folders).items():
            archive.writestr(name, json.dumps(value))
        archive.writestr("u1/1772400000.txt.br", b"\xff")
        archive.writestr("u1/headers.txt", "# mine\nX-Key: k\n")
        archive.extractall("data")
    jobs = watch.data("import", given)["jobs"]
    notes = [[note.partition(":")[0] for note in job["left_out"]] for job in jobs]
    assert notes == [[], [], [], ["price_change_max", "browser_steps"], ["its URL is a template"]]
    kettle, size, tint, pan = exported(watch)
    assert kettle.pop("selector").endswith("' price ')] | //h1")
    assert kettle == {
        "name": "Kettle",
        "url": URL,
        "tags": ["Shops"],
        "ignore_selectors": ["nav"],
        "ignore": [r"/^(?=.*?(?i:\d+ views)).*/", "Ad:"],
        **dict.fromkeys(["every", "min_interval", "max_interval"], "1d 30m"),
        "render": "always",
        "notify": ["https://example.org/own"],
        "headers": {"Cookie": "a=b", "X-Key": "k"},
    }
    assert (size["selector"], tint["selector"]) == ("$.rows[?(@.id == 1)].size", "$.tint")
    assert (size["data"], size["paused"], size["only_additions"]) == ("{}", True, True)
    assert (pan["price_below"], pan["every"], "notify" in size) == (40, "3h", False)
    assert pan["notify"] == ["https://example.org/all"]
    assert {job["outcome"] for job in watch.data("import", given)["jobs"]} == {
        "unchanged",
        "skipped",
    }


def test_the_first_format_comes_back_as_it_was_written(watch):
    assert watch("import", SAMPLE).code == 0
    assert watch("export", "--secrets").out == SAMPLE.read_text(encoding="utf-8")
    assert {job["outcome"] for job in watch.data("import", SAMPLE)["jobs"]} == {"unchanged"}


def test_an_export_leaves_secrets_out_and_importing_it_keeps_them(watch, serve, monkeypatch):
    site = serve({"/": terms(), "/SECRET-1": "", "/SECRET-2": ""})
    hooks = [word for n in (1, 2) for word in ("--notify", site.url(f"/SECRET-{n}"))]
    watch("add", f"{URL}/first", "--notify", f"{URL}/SECRET-0")
    login = site.url().replace("//", "//me:SECRET@")
    watch("add", login, "--header", "Cookie: SECRET", "--data", "password=SECRET", *hooks)
    before = exported(watch, 2)
    assert "Left out 5 secrets" in watch("export", 2, "-o", "w.toml").err
    assert not any(word in Path("w.toml").read_text() for word in ("SECRET", "Basic"))
    assert watch.data("import", "w.toml")["jobs"][0]["outcome"] == "unchanged"
    watch("remove", 1)
    watch("import", "w.toml")
    assert exported(watch) == before

    assert "Set OUTLIERS_NOTIFY_2" in watch("import", "w.toml", "--store", "other").err
    for name in ("COOKIE", "AUTHORIZATION", "DATA"):
        monkeypatch.setenv(f"OUTLIERS_{name}_1", name)
    watch.run("--store", "other")
    assert (site.requests[-1].headers["Cookie"], site.requests[-1].body) == ("COOKIE", b"DATA")


def test_an_edited_file_updates_its_watches_and_leaves_the_others(watch):
    watch("add", URL, "--name", "a", "--header", "Cookie: SECRET")
    watch("add", f"{URL}/b")
    text = watch("export", "a").out.replace("example.org/a", "example.net/c") + 'Every = "1h"\n'
    assert "Left alone 1 watch" in watch("import", "-", stdin="\ufeff" + text).err
    moved, other = watch.data("list")["watches"]
    assert (moved["id"], moved["url"], moved["every_seconds"]) == (1, "https://example.net/c", 3600)
    assert (other["id"], "SECRET" in watch("export", "--secrets").out) == (2, False)


def test_any_text_survives_an_export(watch):
    chance = random.Random(0)
    for number in range(20):
        data = "".join(chance.choices("a'\"\\\n\t\x1b\x7f\u2028é😀 #=[]", k=8))
        watch("add", f"{URL}/{number}", "--data", data)
        assert exported(watch, number + 1)[0]["data"] == data


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("w.toml", f"[[watch]]\nurl = '{URL}'\nselecter = 'p'", "did you mean selector"),
        ("w.toml", f"[[watch]]\nurl = '{URL}'\n[[watch]]\nurl = '{URL}'\nevery = 5", "watch 2"),
        ("w.toml", f"[[watch]]\nurl = '{URL}'\nname = 'a'\n" * 2, "same name"),
        ("w.toml", "[[watch]]\nname = 'a'", "needs a url"),
        ("w.toml", "version = 2", "upgrade"),
        ("w.toml", "[[watch]\n", "line 1"),
        ("urls.yaml", "url: a\n  SECRET: b: c", "line 2"),
        ("urls.yaml", "!!python/object/apply:os.getcwd []", "not valid YAML"),
        ("urls.yaml", "- " * 1000, "not valid YAML"),
        ("urls.txt", URL, "watch add"),
        ("a.json", '{"a": 1}', "no watch"),
        ("a.zip", "PK\x03\x04 cut short", "cannot unpack"),
    ],
    ids=range(12),
)
def test_a_wrong_file_is_named_and_imports_nothing(watch, name, text, cause):
    Path(name).write_text(text)
    outcome = watch("import", name)
    assert (outcome.code, cause in outcome.err, "SECRET" in outcome.err) == (2, True, False), (
        outcome.err
    )
    assert not store_path().exists()


def test_the_limits_on_size(watch, monkeypatch):
    text = json.dumps({"watching": {"u": {"url": URL}}})
    for limit in ("MAX_FILE_BYTES", "MAX_BACKUP_BYTES"):
        monkeypatch.setattr(import_files, limit, len(text))
    for extra, code in (("", 0), (" ", 2)):
        Path("a.json").write_text(text + extra)
        with zipfile.ZipFile("a.zip", "w") as archive:
            archive.writestr("url-watches.json", text + extra)
        assert [watch("import", name).code for name in ("a.json", "a.zip")] == [code] * 2


def test_a_job_with_values_of_any_type_is_imported_or_listed(watch):
    chance = random.Random(0)
    odd = [None, True, 7, 1.5, "", "x", "/(/", [], [7], [[]], [None], {}, {"a": []}, [{"css": 7}]]
    odd += [[{"css": {"selector": "p", "skip": "x", "namespaces": 3}}], {"hours": "9" * 30}]
    for name, keys in (
        ("urls.yaml", "name tags kind filter diff_filter headers cookies data method wait_for"),
        (
            "a.json",
            " ".join({key: 0 for one in WATCHES.values() for key in one}).removeprefix("url"),
        ),
    ):
        jobs = [
            {
                "url": f"{URL}/{n}",
                **{key: chance.choice(odd) for key in chance.sample(keys.split(), 4)},
            }
            for n in range(150)
        ]
        as_json = json.dumps({"watching": dict(enumerate(jobs))})
        Path(name).write_text(as_json if name == "a.json" else yaml.safe_dump_all(jobs))
        assert len(watch.data("import", name)["jobs"]) == 150


@pytest.mark.parametrize(
    ("mode", "own", "told"),
    [
        (None, [], ["tag"]),
        ("fallback", ["own"], ["own"]),
        ("off", [], ["all"]),
        ("add", [], ["tag"]),
        ("add", ["own"], ["own", "tag"]),
        ("replace", ["own"], ["tag"]),
        ("off", ["own", "{{ watch_tag }}", "own?+Key=secret"], ["own"]),
    ],
)
def test_who_changedetection_would_have_told(mode, own, told):
    def urls(*paths):
        return {"notification_urls": [f"posts://example.org/{path}" for path in paths]}

    files = {
        "changedetection.json": {"settings": SETTINGS},
        "t/tag.json": {"notification_group_mode": mode, **urls("tag")},
        "u/watch.json": {"url": URL, "tags": ["t"], **urls(*own)},
    }
    (job,), _ = changedetection_jobs(files)
    assert job.options["notify"] == [f"https://example.org/{path}" for path in told]
    assert len(job.left_out) == len(own[1:])


def test_a_tilde_in_a_name_and_a_version_in_a_body(watch):
    Path("~urls.yaml").write_text(f"url: {URL}\ndata: |-\n  version=2\n")
    watch("import", "~urls.yaml")
    assert exported(watch)[0]["data"] == "version=2"
