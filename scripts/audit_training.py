"""The sites that the audit's weights are fitted on, and what is planted in them."""

import random
import re
import tomllib
from collections.abc import Iterator
from html import escape
from itertools import zip_longest
from pathlib import Path

from audit_planting import Links, PlantedSite, folder_pages
from ranking_data import read_jsonl

# Folders of Debian's manuals, under /usr/share/doc.
MANUALS = (
    *("apache2-doc/manual", "git-doc", "postgresql-doc-15/html", "python-django-doc/html"),
    *("anarchism/html", *(f"debian-handbook/html/{code}" for code in ("de-DE", "fr-FR", "ja-JP"))),
)
# The other two sites of the benchmark, all that it plants, and the pool bbc, are set aside.
SITES = ("university", "manual")
POOLS = ("recipes", "reddit", "newsgroups", "complaints", "dbpedia", "ru_news")
# Real pages of many firms stand in for one that sells, which no manual does.
SHOPS = (("product", "collection"), ("service",))
SIZES = (15, 40, 150, 300)
SPAM = {
    trade: {key: text.strip().splitlines() for key, text in table.items()}
    for trade, table in tomllib.loads(
        Path(__file__).with_suffix(".toml").read_text("utf-8")
    ).items()
}
ADVERTS = SPAM.pop("adverts")["links"]
OWN_LINKS = ("Buy {} online", "Order {}", "The best {}", "Free {} service", "Official {} store")


def training_sites(data: Path, manuals: Path) -> Iterator[tuple[str, PlantedSite]]:
    draw = random.Random(0)
    pools = {name: read_jsonl(data / "rank" / "pools" / f"{name}.jsonl.gz") for name in POOLS}
    articles = read_jsonl(data / "pages.jsonl.gz")
    strays = {name: [row["text"] for row in rows] for name, rows in pools.items()}
    strays["articles"] = [row["main_text"] for row in articles if row["main_text"]]
    adverts = [
        paragraph
        for row in articles
        if row["kind"] in ("service", "product")
        for paragraph in paragraphs_of(row["main_text"] or "")
        if 200 < len(paragraph) < 700 and re.search(r"\b[Yy]our?\b", paragraph)
    ]
    legal = [row["text"] for row in read_jsonl(data / "rank" / "pools" / "legal_pages.jsonl.gz")]
    whole = {name: folder_pages(manuals / name) for name in MANUALS}
    for name in SITES:
        rows = read_jsonl(data / "sites" / f"{name}.jsonl.gz")
        whole[name] = {row["path"]: row["html"] for row in rows}
    # A firm that writes in German, and some of its technical notes in English.
    notes = draw.sample(sorted(whole["postgresql-doc-15/html"].items()), 25)
    whole["two languages"] = whole["debian-handbook/html/de-DE"] | dict(notes)
    webkb = read_jsonl(data / "rank" / "pools" / "webkb.jsonl.gz")
    whole["webkb"] = {f"/{row['id']}.html": row["html"] for row in webkb}
    for name, pages in whole.items():
        pages = {path: html for path, html in pages.items() if len(html) < 60_000 or path == "/"}
        for size in (*SIZES, *SIZES) if name in (*SITES, "webkb") else (*SIZES[:2], 200):
            yield name, _planted(_sampled(pages, size, draw), strays, adverts, legal, draw)
    for kinds in SHOPS:
        pages = {f"/{n}": row["html"] for n, row in enumerate(articles) if row["kind"] in kinds}
        yield "shops", _planted(pages, {name: strays[name] for name in pools}, [], [], draw)
    for name, rows in pools.items():
        others = {other: texts for other, texts in strays.items() if other != name}
        for size in SIZES:
            yield name, _planted(_site_of_pool(rows, size, draw), others, adverts, legal, draw)


def _sampled(pages: dict[str, str], size: int, draw: random.Random) -> dict[str, str]:
    tops = sorted(pages, key=lambda path: (len(path.replace("index.html", "")), path))[: size // 8]
    return {path: pages[path] for path in [*tops, *draw.sample(list(pages), min(size, len(pages)))]}


def _site_of_pool(rows: list[dict], size: int, draw: random.Random) -> dict[str, str]:
    """Make a blog of one to three of a pool's classes."""
    labels = sorted({row["label"] for row in rows})
    labels = draw.sample(labels, min(draw.randint(1, 3), len(labels)))
    texts = [row["text"] for row in rows if row["label"] in labels]
    texts = draw.sample(texts, min(size, len(texts)))
    menu = "".join(f'<a href="/{n}.html">{n}</a> ' for n in range(5))
    pages = {}
    for n, text in enumerate(texts):
        body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs_of(text))
        others = "".join(f'<a href="/{k}.html">{k}</a> ' for k in draw.sample(range(len(texts)), 2))
        pages[f"/{n}.html" if n else "/"] = (
            f"<html><head></head><body><nav>{menu}</nav><main><h1></h1>{body}</main>"
            f"<footer>{others}{' ' * 1500}</footer></body></html>"
        )
    return pages


def paragraphs_of(text: str) -> list[str]:
    """Cut a text into runs of three sentences."""
    sentences = iter(re.split(r"(?<=[.!?]) ", " ".join(text[:5000].split())))
    return [" ".join(run).strip() for run in zip_longest(*[sentences] * 3, fillvalue="")]


def _planted(
    pages: dict[str, str],
    strays: dict[str, list[str]],
    adverts: list[str],
    legal: list[str],
    draw: random.Random,
) -> PlantedSite:
    site = PlantedSite(pages, draw)

    def stray() -> list[str]:
        [pool] = draw.choices(list(strays), [8 if name == "articles" else 1 for name in strays])
        paragraphs = paragraphs_of(draw.choice(strays[pool]))[: draw.randint(3, 9)]
        return paragraphs if sum(map(len, paragraphs)) > 400 else stray()

    def heading(paragraphs: list[str]) -> str:
        return " ".join(paragraphs[0].split()[: draw.randint(4, 9)])

    for text in draw.sample(legal, min(len(legal), 1)):
        site.add_page("", "Terms", paragraphs_of(text)[: draw.randint(3, 12)], linked=True)
    for _ in range(1 + len(pages) // 40):
        page, passage, title, links = (SPAM[trade] for trade in draw.sample(list(SPAM), 4))
        paragraphs = draw.sample(page["passages"], 3)
        linked = draw.random() < 0.5
        site.add_page("spam-page", draw.choice(page["titles"]), paragraphs, linked=linked)
        site.add_page("stray-page", heading(text := stray()), text, linked=not linked)
        site.add_passage("spam-passage", draw.choice(passage["passages"]))
        site.add_passage("stray-passage", max(stray()[:3], key=len)[:700].strip())
        if adverts:
            site.add_passage("advert-passage", draw.choice(adverts))
        site.set_title("spam-title", draw.choice(title["titles"]))
        site.set_title("stray-title", heading(stray()))
        site.add_links("spam-link", _links(links["links"], draw))
        site.add_links("advert-link", _links(ADVERTS, draw))
        site.add_own_link(draw.choice(OWN_LINKS))
    return site


def _links(lines: list[str], draw: random.Random) -> Links:
    chosen = (line.split(">") for line in draw.sample(lines, draw.randint(1, 4)))
    return [(anchor, f"https://{host}.example/") for anchor, host in chosen]
