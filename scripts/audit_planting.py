"""Plant faults in a clean site, as an intruder or a careless editor would."""

import random
import re
import tomllib
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser, LexborNode

from outliers import Document

Links = list[tuple[str, str]]


@dataclass
class PlantedSite:
    pages: dict[str, str]
    draw: random.Random
    faults: dict[str, str] = field(default_factory=dict)
    """The kind of fault on each path."""
    texts: dict[str, list[str]] = field(default_factory=dict)
    """What was planted there."""

    def __post_init__(self) -> None:
        self.pages = dict(self.pages)
        self._clean = [
            path
            for path, html in self.pages.items()
            if len(html) > 1500 and "<frameset" not in html.lower()
        ]
        self.draw.shuffle(self._clean)
        models = (self.pages[path] for path in self._clean[:40])
        self._models = list(filter(_has_one_text, models)) or [self.pages[self._clean[0]]]

    def documents(self) -> list[Document]:
        return site_documents(self.pages)

    def add_page(self, kind: str, title: str, paragraphs: list[str], *, linked: bool) -> None:
        tree = LexborHTMLParser(self.draw.choice(self._models))
        body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
        content_of(tree).inner_html = f"<h1>{escape(title)}</h1>{body}"
        _set_title(tree, title, keep_site=True)
        for node in tree.css("meta[content]"):
            node.decompose()
        folder = self.draw.choice(list(self.pages)).rpartition("/")[0]
        path = f"{folder}/page-{len(self.pages)}.html"
        self.pages[path], self.faults[path] = tree.html, kind
        if linked:
            other = self.draw.choice([one for one in self.pages if one != path])
            self.pages[other] += f'<a href="{path}">more</a>'

    def add_passage(self, kind: str, text: str) -> None:
        self._insert(kind, f"<p>{escape(text)}</p>", [text])

    def add_own_link(self, pattern: str) -> None:
        """Link out as an owner would, in a few words of the page."""
        if self._clean:
            text = Document.from_html(self.pages[self._clean[-1]], id="").text
            words = re.findall(r"[^\W\d]{5,}", text) or ["notes"]
            first, second = self.draw.choices(words, k=2)
            self.add_links(
                "", [(pattern.format(f"{first} {second}"), f"https://{second}.example/")]
            )

    def add_links(self, kind: str, links: Links) -> None:
        self._insert(kind, f"<p>{_anchors(links)}</p>", [url for _, url in links])

    def add_hidden(self, wrapper: str, head: str, text: str, links: Links) -> None:
        self._insert("hidden", wrapper.replace("{}", f"{escape(text)} {_anchors(links)}"), [], head)

    def set_title(self, kind: str, title: str) -> None:
        if self._clean:
            tree = LexborHTMLParser(self.pages[path := self._clean.pop()])
            _set_title(tree, title, keep_site=self.draw.random() < 0.5)
            self.pages[path], self.faults[path], self.texts[path] = tree.html, kind, [title]

    def _insert(self, kind: str, html: str, texts: list[str], head: str = "") -> None:
        if not self._clean:
            return
        tree = LexborHTMLParser(self.pages[path := self._clean.pop()])
        places = content_of(tree).css("p")
        if places and self.draw.random() < 0.7:
            self.draw.choice(places).insert_after("@PLANTED@")
        else:
            tree.body.insert_child("@PLANTED@")
        self.pages[path] = tree.html.replace("@PLANTED@", html).replace("</head>", head + "</head>")
        self.faults[path], self.texts[path] = kind, texts


def site_documents(pages: dict[str, str]) -> list[Document]:
    return [
        Document.from_html(html, id=path, url=f"https://site.example{path}")
        for path, html in pages.items()
    ]


def folder_pages(folder: Path) -> dict[str, str]:
    paths = sorted(filter(Path.is_file, folder.rglob("*.html")))
    return {f"/{path.relative_to(folder)}": path.read_text(errors="replace") for path in paths}


def written_sites(name: str) -> dict[str, dict[str, str]]:
    """Return the pages of each site in a file such as audit_small_sites.toml."""
    tables = tomllib.loads(Path(__file__).with_name(name).read_text("utf-8"))
    return {key: _written_site(table) for key, table in tables.items()}


def _written_site(table: dict[str, str]) -> dict[str, str]:
    def marked_up(text: str) -> str:
        return re.sub(r"\[(.*?)>(.*?)\]", r'<a href="https://\2.example/">\1</a>', text)

    def listing(folder: str) -> str:
        inside = (row for row in rows if row[0].rpartition("/")[0] == folder)
        return "".join(f'<li><a href="/{path}">{title}</a>' for path, title, *_ in inside)

    rows = [line.split("|") for line in table["pages"].strip().splitlines()]
    return {
        f"/{path}": f'<html lang="{table["language"]}"><head><title>{title} | {table["name"]}'
        f"</title></head><body><nav><ul>{listing('')}</ul></nav><main><h1>{title}</h1>"
        f"{''.join(f'<p>{marked_up(text)}</p>' for text in paragraphs)}"
        f"<ul>{listing(path) if path else ''}</ul></main>"
        f"<footer>{marked_up(table['footer'])}{' ' * 1500}</footer></body></html>"
        for path, title, *paragraphs in rows
    }


def content_of(tree: LexborHTMLParser) -> LexborNode:
    """Return the smallest element that holds most of the page's text."""
    node, size = tree.body, len(tree.body.text())
    while True:
        children = [child for child in node.iter() if child.tag in ("div", "main", "article")]
        child = max(children, key=lambda child: len(child.text()), default=None)
        if child is None or len(child.text()) < 0.5 * size or not child.css_first("h1,h2,h3"):
            return node
        node = child


def _has_one_text(html: str) -> bool:
    """Whether little is left of a page once its content is taken out."""
    tree = LexborHTMLParser(html)
    content_of(tree).inner_html = "<p>" + "Some words stand in for the text. " * 20
    return len(Document.from_html(tree.html, id="").text) in range(650, 800)


def _set_title(tree: LexborHTMLParser, title: str, *, keep_site: bool) -> None:
    old = tree.css_first("title")
    site = re.search(r" [|—–-] [^|—–]*$", old.text()) if old and keep_site else None
    if old:
        old.decompose()
    tree.head.inner_html += f"<title>{escape(title + (site[0] if site else ''))}</title>"


def _anchors(links: Links) -> str:
    return " ".join(f'<a href="{escape(url)}">{escape(anchor)}</a>' for anchor, url in links)
