"""Run every command that prints data, on input that fills its output, and read the keys."""

import csv
import json
import re
import shlex
import time
from collections import defaultdict
from pathlib import Path

from tests.auditing.sites import LOAN, Site
from tests.shop import new_page, old_page, product
from tests.sources.repositories import commit, git
from tests.topics import documents_on, write_jsonl
from tests.watching.driving import MONDAY, terms

DAY = 86_400
# What stands under these keys is named by the user.
_USERS_NAMES = re.compile(r"\b(fields|methods|records\[\])\.[^.\[]+")


def keys_in(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            whole = _USERS_NAMES.sub(r"\1.*", f"{path}.{key}".lstrip("."))
            yield from (
                keys_in(inner, whole) if inner and isinstance(inner, dict | list) else [whole]
            )
    elif isinstance(value, list):
        for inner in value:
            yield from keys_in(inner, f"{path}[]")
    else:
        yield path


class Outputs:
    def __init__(self, cli, site, monkeypatch):
        self._cli, self._site, self._monkeypatch = cli, site, monkeypatch
        site.pages["/hook"] = ""

    def keys_of(self, job):
        """An empty list hides its keys, so name it only if no run has filled it."""
        found = defaultdict(dict)
        for subject, keys in getattr(self, job)():
            found[subject] |= dict.fromkeys(keys)
        for subject, keys in found.items():
            yield subject, [k for k in keys if not any(one.startswith(f"{k}[") for one in keys)]

    def run(self, line):
        outcome = self._cli(*shlex.split(line.replace("SITE", self._site.url(""))))
        assert outcome.code in (0, 1) or "--nagios" in line, outcome.err
        return outcome.out

    def printed(self, name, arguments, forms="json"):
        for form in forms.split():
            lines = self.run(f"{name} {arguments} --format {form}").splitlines()
            if form == "csv":
                keys = next(csv.reader(lines))
            else:
                texts = lines if form == "jsonl" else ["".join(lines)]
                keys = [key for text in texts for key in keys_in(json.loads(text))]
            yield f"{name} prints {form}", keys

    def alerted(self, name, arguments):
        self.run(f"{name} {arguments} --notify SITE/hook")
        message = [request for request in self._site.requests if request.path == "/hook"][-1]
        yield f"{name} posts", list(keys_in(json.loads(message.body)))

    def measured(self, name, arguments):
        figures = self.run(f"{name} {arguments} --nagios").splitlines()[0].partition("|")[2]
        yield f"{name} tells Nagios", re.findall(r"(\w+)'?=", figures)

    def ranking(self):
        documents = documents_on("cooking", 20) + documents_on("finance", 3)
        self._site.pages["/"] = f"<p>{documents_on('cooking', 1, seed=1)[0].text}<a href=/a></a>"
        self._site.pages["/a"] = f"<p>{documents_on('cooking', 1, seed=2)[0].text}<a href=/b></a>"
        write_jsonl("corpus.jsonl", documents)
        for name in ("rank", "text"):
            yield from self.printed(name, "corpus.jsonl SITE/ --crawl", "json jsonl csv")
        yield from self.printed("text", "corpus.jsonl --terms", "json jsonl csv")
        write_jsonl("cooking.jsonl", documents[:20], group="cooking")
        write_jsonl("finance.jsonl", documents[20:], group="finance")
        for subject, keys in self.printed(
            "rank --by", "group cooking.jsonl finance.jsonl", "jsonl"
        ):
            yield subject, [key for key in keys if key != "group"]
        yield from self.printed("rank --pairs", "corpus.jsonl", "json")
        yield from self.printed("dict show", "resumes", "json jsonl csv")
        yield from self.printed("dict list", "", "json jsonl csv")
        labels = [f"{one.id},{int('finance' in one.id)}" for one in documents]
        Path("labels.csv").write_text("\n".join(["id,outlier", *labels, "/b,1"]))
        labelled = "corpus.jsonl SITE/b --labels labels.csv"
        yield from self.printed("evaluate", labelled, "json jsonl csv")
        yield from self.printed("evaluate --experiments", labelled, "json jsonl csv")

    def auditing(self):
        site = Site()
        site.insert("/notes/4", f'<p>{LOAN}</p><a href="/gone"></a>')
        self._site.pages.update(site.pages)
        Path("accepted.txt").write_text("/gone")
        yield from self.printed("audit", "SITE/ --accept accepted.txt", "json jsonl csv")
        yield from self.alerted("audit", "SITE/")

    def filtering(self):
        documents = documents_on("cooking", 3) + documents_on("sailing", 3)
        write_jsonl("corpus.jsonl", documents)
        Path("run.txt").write_text("".join(f"1 Q0 {one.id} 1 1 run\n" for one in documents))
        Path("qrels.txt").write_text("".join(f"1 0 {one.id} 1\n" for one in documents[:3]))
        run = "run.txt --documents corpus.jsonl --query 'oven recipe'"
        yield from self.printed("filter", "corpus.jsonl --query oven", "json jsonl csv")
        yield from self.printed("filter", run, "json jsonl csv")
        yield from self.printed("evaluate --qrels", f"qrels.txt {run}", "json jsonl csv")

    def verifying(self):
        for name, price in ("good", "${}.99"), ("new", "Add to cart"):
            records = [{"price": price.format(number)} for number in range(40)]
            Path(f"{name}.json").write_text(json.dumps(records))
        for read in self.printed, self.alerted, self.measured:
            yield from read("verify", "new.json --against good.json")
        yield from self.printed("verify", "new.json --against good.json", "jsonl csv")

    def repairing(self):
        Path("old.html").write_text("<h1>Blue Kettle</h1><p>Price: <i>$19.99</i><p><u>Steel</u>")
        Path("new.html").write_text(
            "<h1>Blue Kettle</h1><p>Price: <b>$19.99</b><p>Our Steel is best."
        )
        selectors = "--selector price=i --selector make=u"
        yield from self.printed(
            "repair", f"{selectors} --old old.html --new new.html", "json jsonl csv"
        )

    def scraping(self):
        Path("shop.toml").write_text("[fields]\nname = 'h1.title'\n")
        Path("urls.txt").write_text("\n".join(self._site.url(f"/{n}") for n in range(6)))
        self._site.pages |= {f"/{number}": old_page(product(number)) for number in range(6)}
        yield from self.printed("scrape", "shop.toml urls.txt", "jsonl json csv")
        self._site.pages |= {f"/{number}": new_page(product(number)) for number in range(6)}
        for read in self.alerted, self.measured:
            yield from read("scrape", "shop.toml urls.txt")

    def watching(self):
        def publish(day):
            self._monkeypatch.setattr(time, "time", lambda: MONDAY + day * DAY)
            links = "".join(f"<a href=/{page}></a>" for page in range(day, day + 2))
            self._site.pages |= {f"/{page}": f"<p>Our offer number {page}." for page in range(9)}
            self._site.pages["/"] = terms(price=19 + day, age=2 + day) + links
            self._site.pages.pop(f"/{day - 1}", None)

        publish(0)
        self.run("watch add SITE/ --crawl --tag shop")
        self.run("watch run")
        for day in 1, 2, 3:
            publish(day)
            yield from self.printed("watch run", "--now")
        publish(4)
        yield from self.alerted("watch run", "--now")
        for day, form in (5, "jsonl"), (6, "csv"):
            publish(day)
            yield from self.printed("watch run", "--now --check", form)
        for name in ("list", "log", "diff", "stats"):
            yield from self.printed(f"watch {name}", "")
        yield from self.printed("watch list", "1", "json jsonl csv")
        yield from self.printed("watch log", "", "jsonl csv")
        Path("urls.yaml").write_text("command: date")
        yield from self.printed("watch import", "urls.yaml", "json jsonl csv")
        yield from self.printed("watch vacuum", "--accuracy 1y", "json jsonl csv")

    def dating(self):
        claim = '<meta property="article:modified_time" content="2021-06-01">'
        for name, day, price in (
            ("a", "2020-01-01", 19),
            ("a", "2021-06-01", 18),
            ("b", "2020-01-01", 1),
        ):
            Path(f"{name}-{day}.html").write_text(claim + terms(price=price))
        Path("c-2020-01-01.html").write_text("<p>Sorry, this page could not be found.")
        yield from self.printed("freshness", ". --derive-links", "json jsonl csv")
        yield from self.printed("freshness", ". --copy-from 2020-06-01 --tolerance 1d")
        git("init", "-b", "main")
        commit("guide.md", "Orders ship from Leeds.")
        yield from self.printed("freshness", "guide.md --git")


JOBS = (
    "ranking",
    "auditing",
    "filtering",
    "verifying",
    "repairing",
    "scraping",
    "watching",
    "dating",
)
