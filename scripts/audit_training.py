"""The sites that the audit's weights are fitted on, and what is planted in them."""

import random
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import zip_longest
from pathlib import Path

from audit_planting import Links, PlantedSite, folder_pages, written_sites
from ranking_data import read_jsonl

from outliers.text.words.language import UNKNOWN, detect_language

# Folders of Debian's manuals, under /usr/share/doc.
MANUALS = (
    *("apache2-doc/manual", "git-doc", "postgresql-doc-15/html", "python-django-doc/html"),
    *("anarchism/html", *(f"debian-handbook/html/{code}" for code in ("de-DE", "fr-FR", "ja-JP"))),
)
# The other two sites of the benchmark, all that it plants, and the pool bbc, are set aside.
SITES = ("university", "manual")
POOLS = ("recipes", "reddit", "newsgroups", "complaints", "dbpedia", "ru_news", "sv_web_genres")
# Real pages of many firms stand in for one that sells, which no manual does.
SHOPS = (("product", "collection"), ("service",), ("article",), ("forum", "documentation"))
SIZES = (15, 25, 40, 150, 300)
FOLDS = (0, 1)
"""A site has the texts of one fold, and is measured with a pitch fitted on the other."""
SPAM = {
    trade: {key: text.strip().splitlines() for key, text in table.items()}
    for trade, table in tomllib.loads(
        Path(__file__).with_suffix(".toml").read_text("utf-8")
    ).items()
}
ADVERTS = SPAM.pop("adverts")
SMALL_SITES = written_sites("audit_training_sites.toml")
_YOU = re.compile(r"\b[Yy]our?\b")
OWN_LINKS = ("Buy {} online", "Order {}", "The best {}", "Free {} service", "Official {} store")


@dataclass(frozen=True)
class Texts:
    """Real texts, to plant and to make sites of."""

    pools: dict[str, list[dict]]
    articles: list[dict]
    legal: list[str]

    @classmethod
    def read(cls, data: Path) -> "Texts":
        folder = data / "rank" / "pools"
        pools = {name: read_jsonl(folder / f"{name}.jsonl.gz") for name in POOLS}
        legal = [row["text"] for row in read_jsonl(folder / "legal_pages.jsonl.gz")]
        return cls(pools, read_jsonl(data / "pages.jsonl.gz"), legal)

    def paragraphs(self, kinds: str, folds: tuple[int, ...], most: int) -> list[str]:
        """Return some paragraphs of each real page of these kinds."""
        rows = _in_folds([row for row in self.articles if row["kind"] in kinds.split()], folds)
        return [text for row in rows for text in _whole_paragraphs(row["main_text"] or "")[:most]]

    def pitch_sets(self, folds: tuple[int, ...]) -> list[tuple[float, list[str]]]:
        """Return pitches and other texts, as `fit_pitch` takes them."""
        tables = [*SPAM.values(), ADVERTS]
        written = [text for one in tables for text in _in_folds(one["passages"], folds)]
        brief = [
            line.partition(">")[0]
            for one in tables
            for line in _in_folds(one["titles"], folds) + _in_folds(one["links"], folds)
        ]
        pooled = [row["text"] for rows in self.pools.values() for row in rows[::3]] + self.legal
        small = [
            html for site in _in_folds(list(SMALL_SITES.values()), folds) for html in site.values()
        ]
        return [
            (
                0.4,
                list(filter(_is_english, self.paragraphs("service product collection", folds, 10))),
            ),
            (0.6, list(filter(_is_english, written))),
            (0.2, list(filter(_is_english, brief))),
            (-0.4, [p for whole in pooled for p in _whole_paragraphs(whole)[:1] if p.isascii()]),
            (-0.2, self.paragraphs("forum documentation", folds, 8)),
            (-0.2, self.paragraphs("article", folds, 3)),
            (
                -0.3,
                [re.sub("<.*?>", "", p) for html in small for p in re.findall("<p>.*?</p>", html)],
            ),
        ]


def training_sites(
    texts: Texts, data: Path, manuals: Path
) -> Iterator[tuple[str, int, PlantedSite]]:
    """Yield each site's source and fold, and the site."""
    draw = random.Random(0)
    strays = {name: [row["text"] for row in rows] for name, rows in texts.pools.items()}
    strays["articles"] = [row["main_text"] for row in texts.articles if row["main_text"]]
    adverts = [
        [text for text in texts.paragraphs("service product", (fold,), 50) if _YOU.search(text)]
        for fold in FOLDS
    ]
    for number, pages in enumerate(SMALL_SITES.values()):
        fold = FOLDS[number % len(FOLDS)]
        yield "written", fold, PlantedSite(pages, draw)
        for _ in range(2):
            yield "written", fold, _planted(pages, strays, adverts[fold], [], fold, draw)
    for number, (name, pages) in enumerate(_clean_sites(texts, data, manuals, draw)):
        fold = FOLDS[number % len(FOLDS)]
        is_mixed = name == "shops"
        others = {k: v for k, v in strays.items() if k != ("articles" if is_mixed else name)}
        real, legal = ([], []) if is_mixed else (adverts[fold], texts.legal)
        yield name, fold, _planted(pages, others, real, legal, fold, draw)


def _clean_sites(
    texts: Texts, data: Path, manuals: Path, draw: random.Random
) -> Iterator[tuple[str, dict[str, str]]]:
    whole = {name: folder_pages(manuals / name) for name in MANUALS}
    for name in SITES:
        rows = read_jsonl(data / "sites" / f"{name}.jsonl.gz")
        whole[name] = {row["path"]: row["html"] for row in rows}
    # A firm that writes in German, and some of its technical notes in English.
    notes = draw.sample(sorted(whole["postgresql-doc-15/html"].items()), 25)
    whole["two languages"] = whole["debian-handbook/html/de-DE"] | dict(notes)
    for code, other in (("de-DE", "debian-handbook/html/en-US"), ("fr-FR", "git-doc")):
        english = draw.sample(sorted(folder_pages(manuals / other).items()), 40)
        both = whole[f"debian-handbook/html/{code}"] | {f"/en{p}": html for p, html in english}
        whole[f"two languages, {code}"] = both
    webkb = read_jsonl(data / "rank" / "pools" / "webkb.jsonl.gz")
    whole["webkb"] = {f"/{row['id']}.html": row["html"] for row in webkb}
    for name, pages in whole.items():
        pages = {path: html for path, html in pages.items() if len(html) < 60_000 or path == "/"}
        sizes = (*SIZES, *SIZES) if name in (*SITES, "webkb") else (*SIZES[:3], 200)
        for size in sizes + SIZES[:3] * 2 * name.startswith((*SITES, "two languages")):
            yield name, _sampled(pages, size, draw)
    for kinds in SHOPS:
        rows = [row for row in texts.articles if row["kind"] in kinds]
        # The other half of the longer lists is set aside.
        rows = rows if kinds in SHOPS[:2] else rows[::2]
        yield "shops", {f"/{n}": row["html"] for n, row in enumerate(rows)}
    for name, rows in texts.pools.items():
        for size in SIZES:
            yield name, _site_of_pool(rows, size, draw)


def _is_english(text: str) -> bool:
    """Else a foreign word that English has too, such as "de", would be learned as a pitch."""
    return text.isascii() and detect_language(text) in ("en", UNKNOWN)


def _in_folds(items: list, folds: tuple[int, ...]) -> list:
    return [item for number, item in enumerate(items) if number % len(FOLDS) in folds]


def _whole_paragraphs(text: str) -> list[str]:
    return [paragraph for paragraph in paragraphs_of(text) if 120 < len(paragraph) < 700]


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
    fold: int,
    draw: random.Random,
) -> PlantedSite:
    site = PlantedSite(pages, draw)

    def stray() -> list[str]:
        [pool] = draw.choices(list(strays), [8 if name == "articles" else 1 for name in strays])
        paragraphs = paragraphs_of(draw.choice(strays[pool]))[: draw.randint(3, 9)]
        return paragraphs if sum(map(len, paragraphs)) > 400 else stray()

    def heading(paragraphs: list[str]) -> str:
        return " ".join(paragraphs[0].split()[: draw.randint(4, 9)])

    def written(table: dict[str, list[str]], key: str) -> list[str]:
        return _in_folds(table[key], (fold,))

    for text in draw.sample(legal, min(len(legal), 1)):
        site.add_page("", "Terms", paragraphs_of(text)[: draw.randint(3, 12)], linked=True)
    for _ in range(1 + len(pages) // 40):
        page, passage, title, links = (SPAM[trade] for trade in draw.sample(list(SPAM), 4))
        paragraphs = [draw.choice(written(page, "passages")), *draw.sample(page["passages"], 3)]
        paragraphs = list(dict.fromkeys(paragraphs))[: draw.randint(1, 4)]
        linked = draw.random() < 0.5
        site.add_page("spam-page", draw.choice(page["titles"]), paragraphs, linked=linked)
        site.add_page("stray-page", heading(text := stray()), text, linked=not linked)
        spam = draw.choice(written(passage, "passages"))
        is_cut = draw.random() < 0.25
        site.add_passage("spam-passage", max(spam.split(". "), key=len) if is_cut else spam)
        site.add_passage("stray-passage", max(stray()[:3], key=len)[:700].strip())
        real = adverts if draw.random() < 0.25 else []
        site.add_passage("advert-passage", draw.choice(real or written(ADVERTS, "passages")))
        site.set_title("spam-title", draw.choice(written(title, "titles")))
        if draw.random() < 0.5:
            site.set_title("stray-title", heading(stray()))
        else:
            site.set_title("advert-title", draw.choice(written(ADVERTS, "titles")))
        site.add_links("spam-link", _links(written(links, "links"), draw))
        site.add_links("advert-link", _links(written(ADVERTS, "links"), draw))
        site.add_own_link(draw.choice(OWN_LINKS))
    return site


def _links(lines: list[str], draw: random.Random) -> Links:
    chosen = (
        line.split(">")
        for line in draw.sample(lines, min(draw.choice((1, 1, 2, 3, 4)), len(lines)))
    )
    links = []
    for anchor, host in chosen:
        # Some spammers write their keywords as a title, and some buy a domain that spells them.
        is_spelled = draw.random() < 0.25 and anchor.isascii()
        name = draw.choice(("", "-")).join(anchor.lower().split()) if is_spelled else host
        path = draw.choice(("", "", "blog/", "-".join(anchor.lower().split())))
        text = anchor.title() if draw.random() < 0.2 else anchor
        links.append((text, f"https://{name}.example/{path}"))
    return links
