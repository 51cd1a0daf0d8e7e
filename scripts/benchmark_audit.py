"""How much of what is planted in real sites the audit finds, and how many pages it names falsely.

python scripts/benchmark_audit.py DATA [--sites blog company-de] [--show]

Only findings of level "problem" count, and dead links do not: the sites are samples.
"""

import argparse
import random
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from audit_planting import PlantedSite, site_documents, written_sites
from audit_training import paragraphs_of
from ranking_data import SITES, read_jsonl

from outliers import AuditFinding, audit

CASES = tomllib.loads(Path(__file__).with_name("audit_cases.toml").read_text("utf-8"))
# Pools that the weights were not fitted on: another language, and English on no trade of spam.
FLOODS = ("turkish", "resumes")
SMALL_SITE = 25
Task = tuple[str, dict[str, str], dict[str, str]]


def given_tasks(data: Path, site: str, pages: dict[str, str]) -> Iterator[Task]:
    for task in read_jsonl(data / "sites" / "tasks.jsonl.gz"):
        if task["site"] == site:
            kinds = {
                p: "flood" if task["suite"] == "flood" else k for p, k in task["faults"].items()
            }
            yield "given", pages | task["pages"], kinds


def own_tasks(data: Path, site: str, pages: dict[str, str]) -> Iterator[Task]:
    """Plant the model-written cases: other trades, other languages and other ways of hiding."""
    draw = random.Random(site)
    for number in range(3):
        planted = PlantedSite(pages, draw)
        _plant_cases(planted, slice(number, None, 3))
        yield "own", planted.pages, planted.faults
    for pool in FLOODS:
        planted = PlantedSite(pages, draw)
        texts = [row["text"] for row in read_jsonl(data / "rank" / "pools" / f"{pool}.jsonl.gz")]
        for number, text in enumerate(draw.sample(texts, min(len(texts), len(pages) * 3 // 2))):
            title = " ".join(text.split()[:6])
            planted.add_page(f"flood of {pool}", title, paragraphs_of(text), linked=number < 5)
        yield "own", planted.pages, planted.faults
    for _ in range(4):
        paths = [*sorted(pages, key=len)[:5], *draw.sample(list(pages), SMALL_SITE - 5)]
        planted = PlantedSite({path: pages[path] for path in paths}, draw)
        _plant_cases(planted, slice(draw.randrange(25), None, 25))
        yield "small", planted.pages, planted.faults


def _plant_cases(site: PlantedSite, chosen: slice) -> None:
    for case in CASES["hiding"][chosen]:
        text, links = (site.draw.choice(CASES[table]) for table in ("passage", "links"))
        words = text["text"] if site.draw.random() < 0.5 else ""
        site.add_hidden(case["html"], case["head"], words, links["links"])
    for case in CASES["passage"][chosen]:
        site.add_passage("passage", case["text"])
    for case in CASES["links"][chosen]:
        site.add_links("links", case["links"])
    for case in CASES["title"][chosen]:
        site.set_title("title", case["text"])


def _problems(pages: dict[str, str]) -> dict[str, AuditFinding]:
    findings = audit(site_documents(pages)).findings
    return {f.id: f for f in findings if f.level == "problem" and f.kind != "dead-link"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sites", nargs="+", choices=SITES, default=SITES)
    parser.add_argument("--show", action="store_true", help="print each mistake")
    arguments = parser.parse_args()
    data, found = arguments.data, defaultdict(list)
    for site in arguments.sites:
        pages = {
            row["path"]: row["html"] for row in read_jsonl(data / "sites" / f"{site}.jsonl.gz")
        }
        false = defaultdict(list)
        for suite, planted, faults in (
            *given_tasks(data, site, pages),
            *own_tasks(data, site, pages),
        ):
            named = _problems(planted)
            false[suite].append(len(named.keys() - faults) / (len(planted) - len(faults)))
            for path, kind in faults.items():
                found[suite, kind].append(path in named)
            for path in sorted(named.keys() - faults)[:8] if arguments.show else ():
                print(f"  false, {suite}: {path}: {named[path].reason} {named[path].excerpt[:100]}")
        for suite, shares in false.items():
            mean = sum(shares) / len(shares)
            print(f"{site}, {suite}: {mean:.2%} falsely named; at worst {max(shares):.2%}")
    written = written_sites("audit_small_sites.toml").values()
    false_problems = [_problems(pages) for pages in written]
    for finding in (f for one in false_problems for f in one.values()) if arguments.show else ():
        print(f"  false, written: {finding.id}: {finding.reason} {finding.excerpt[:100]}")
    count, size = sum(map(len, false_problems)), sum(map(len, written))
    print(f"written sites: {count} of {size} pages falsely named")
    for (suite, kind), hits in sorted(found.items()):
        print(f"{suite}, {kind}: {sum(hits)} of {len(hits)} found ({sum(hits) / len(hits):.0%})")


if __name__ == "__main__":
    main()
