"""Scrape sites that real generators build, change their theme, and heal the recipe.

    python scripts/benchmark_blog.py [--keep FOLDER]

It needs the commands `pelican` and `mkdocs`: pip install "pelican[markdown]" mkdocs. Pelican pins
an older Pygments, so give it an environment of its own. The posts are generated.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import threading
from datetime import date, timedelta
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

POSTS, CHAPTERS = 119, 25
WORDS = """
    harbour lantern meadow copper orchard ferry granite willow market cellar kettle autumn ridge
    thistle barley chapel furnace heron ledger mill quarry saddle timber valley weir bramble
"""
AUTHORS = ("Ann Lee", "Omar Haddad", "Mei Tanaka", "Rui Costa")
PELICAN_SETTINGS = """
SITENAME, TIMEZONE, DEFAULT_PAGINATION = "Field Notes", "UTC", 10
ARTICLE_URL = ARTICLE_SAVE_AS = "posts/{slug}.html"
FEED_ALL_ATOM = CATEGORY_FEED_ATOM = AUTHOR_FEED_ATOM = AUTHOR_FEED_RSS = None
TAG_SAVE_AS = AUTHOR_SAVE_AS = CATEGORY_SAVE_AS = ""
"""
RECIPES = {
    "simple": """
        each = "main > article"
        follow = "h2 a"
        next = '//nav//a[. = "⟩"]'
        [fields]
        published = "time::attr(datetime)"
        author = "address a"
        [item.fields]
        title = "article h2"
        category = 'footer a[href*="/category/"]'
        tags = { selector = 'footer a[href*="/tag/"]', list = true }
        body = { selector = "article > p", list = true }
    """,
    "notmyidea": """
        each = "article"
        follow = "h1 a"
        next = "#content > nav a:contains('⟩')"
        [fields]
        published = "abbr.published::attr(title)"
        author = "a.fn"
        [item.fields]
        title = "h1.entry-title"
        category = '.post-info a[href*="/category/"]'
        tags = { selector = '.post-info a[href*="/tag/"]', list = true }
        body = { selector = "div.entry-content > p", list = true }
    """,
    "mkdocs": """
        next = "a.nav-link[rel=next]"
        [fields]
        title = "div.col-md-9 h1"
        body = { selector = "div.col-md-9 > p", list = true }
    """,
    "readthedocs": """
        next = "div.rst-footer-buttons a.float-right"
        [fields]
        title = "div.section h1"
        body = { selector = "div.section > p", list = true }
    """,
}


def post(number: int) -> dict:
    draw, words = random.Random(number), WORDS.split()

    def sentence() -> str:
        return " ".join(draw.choices(words, k=draw.randint(8, 16))).capitalize() + "."

    return {
        "published": f"{date(2024, 1, 1) + timedelta(3 * number)}T09:{number % 60:02}:00+00:00",
        "author": draw.choice(AUTHORS),
        "title": " ".join(draw.sample(words, draw.randint(3, 5))).capitalize(),
        "category": draw.choice(["Walks", "Kitchen", "Workshop"]),
        "tags": draw.sample(words[:9], draw.randint(1, 3)),
        "body": [" ".join(sentence() for _ in range(3)) for _ in range(draw.randint(2, 4))],
    }


def build_blog(folder: Path, theme: str) -> list[dict]:
    posts = [post(number) for number in range(POSTS)]
    (folder / "posts").mkdir(exist_ok=True)
    for number, one in enumerate(posts):
        head = {key: one[key] for key in ("title", "author", "category")}
        head |= {"date": one["published"], "tags": ", ".join(one["tags"])}
        lines = "\n".join(f"{key}: {value}" for key, value in head.items())
        (folder / f"posts/{number}.md").write_text("\n\n".join([lines, *one["body"]]))
    (folder / "settings.py").write_text(PELICAN_SETTINGS)
    if not (folder / theme).exists():
        command = ["pelican", "posts", "-q", "-s", "settings.py", "-t", theme, "-o", f"_{theme}"]
        subprocess.run(command, cwd=folder, check=True)
        (folder / f"_{theme}").rename(folder / theme)
    return posts[::-1]


def build_manual(folder: Path, theme: str) -> list[dict]:
    pages = [{key: post(number)[key] for key in ("title", "body")} for number in range(CHAPTERS)]
    (folder / "docs").mkdir(exist_ok=True)
    for number, one in enumerate(pages):
        name = f"{chr(96 + number)}-{one['title'].split()[0].lower()}" if number else "index"
        (folder / f"docs/{name}.md").write_text("\n\n".join([f"# {one['title']}", *one["body"]]))
    (folder / "mkdocs.yml").write_text("site_name: Field Notes\n")
    if not (folder / theme).exists():
        subprocess.run(["mkdocs", "build", "-q", "-t", theme, "-d", theme], cwd=folder, check=True)
    return pages


class Server(ThreadingHTTPServer):
    request_queue_size = 128
    folder: Path


class Handler(SimpleHTTPRequestHandler):
    def __init__(self, request, address, server: Server) -> None:
        super().__init__(request, address, server, directory=server.folder)

    def log_message(self, *arguments: object) -> None:
        pass


def change_theme(folder: Path, build, first: str, second: str) -> None:
    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    recipe = folder / f"{first}.toml"
    recipe.write_text("\n".join(map(str.strip, RECIPES[first].strip().splitlines())) + "\n")
    steps = [(first, "--relearn"), (second, ""), (second, "--heal"), (second, "--strict")]
    for theme, option in steps:
        truth, server.folder = build(folder, theme), folder / theme
        url = f"http://127.0.0.1:{server.server_port}/"
        command = [sys.executable, "-m", "outliers", "scrape", recipe, url, "--no-cache"]
        done = subprocess.run(command + option.split(), capture_output=True, text=True)
        records = [json.loads(line) for line in done.stdout.splitlines()]
        right = sum(any(one.items() <= record.items() for record in records) for one in truth)
        print(f"{theme} {option}: exit {done.returncode}, {right} of {len(truth)} records exact")
        print(done.stderr)
    server.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="build the sites here, and keep them")
    parser.add_argument("--from", dest="themes", action="append", choices=RECIPES)
    arguments = parser.parse_args()
    pairs = [(build_blog, "simple", "notmyidea"), (build_manual, "mkdocs", "readthedocs")]
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        for build, *themes in pairs:
            for first, second in (themes, themes[::-1]):
                if first in (arguments.themes or RECIPES):
                    print(f"== from {first} to {second}")
                    change_theme(folder, build, first, second)


if __name__ == "__main__":
    main()
