"""Crawl and rank a real docsify site and a React app built with Vite, each with a planted page.

    python scripts/try_apps.py [FOLDER]

It needs npm, a browser and the `render` extra. The packages go in FOLDER, to be used again, or in
a temporary one. The pages are the tests' model-written prose: gardening, and one of spam.
"""

import json
import subprocess
import sys
import tempfile
import threading
import tomllib
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from shutil import copy, which

from demo import QuietHandler
from environment import CHECKOUT

PACKAGES = ["docsify@5", "vite@8", "react@19", "react-dom@19", "react-router-dom@7"]
PROSE = tomllib.loads((CHECKOUT / "tests" / "prose.toml").read_text(encoding="utf-8"))
TEXTS = [*PROSE["gardening"][:9], PROSE["spam"][0], *PROSE["gardening"][9:15]]
PLANTED = 9

DOCSIFY = """<!doctype html><meta charset=utf-8><title>Garden notes</title><div id=app></div>
<script>window.$docsify = {loadSidebar: true, subMaxLevel: 2}</script>
<script src=docsify.min.js></script>"""
REACT = """import React, {Suspense, lazy} from 'react'
import {createRoot} from 'react-dom/client'
import {BrowserRouter, Link, Route, Routes} from 'react-router-dom'
const Note = lazy(() => import('./Note.jsx'))
createRoot(document.getElementById('root')).render(<BrowserRouter>
  <nav>{[...Array(COUNT).keys()].map(n =>
    <Link key={n} to={n ? `/note-${n}` : '/'}>Note {n} </Link>)}</nav>
  <Suspense fallback="Loading…">
    <Routes><Route path="/:name?" element={<Note/>}/></Routes></Suspense>
</BrowserRouter>)"""
NOTE = """import React, {useEffect, useState} from 'react'
import {useParams} from 'react-router-dom'
export default function Note() {
  const {name = 'note-0'} = useParams(), [text, setText] = useState('Loading…')
  useEffect(() => { fetch(`/api/${name}.json`).then(reply => reply.json()).then(setText) }, [name])
  return <main><p>{text}</p></main>
}"""


class AppHandler(QuietHandler):
    def do_GET(self) -> None:
        self.path = "/" if self.path.startswith("/note-") and "." not in self.path else self.path
        super().do_GET()


def save(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def docsify_site(folder: Path) -> Path:
    names = ["README", *(f"note-{number}" for number in range(1, len(TEXTS)))]
    pages = {
        f"{name}.md": f"# Note\n\n## Today\n\n{text}"
        for name, text in zip(names, TEXTS, strict=True)
    }
    sidebar = "- [Home](/)\n" + "".join(f"- [{name}]({name}.md)\n" for name in names[1:])
    save(folder / "docsify", pages | {"index.html": DOCSIFY, "_sidebar.md": sidebar})
    copy(folder / "node_modules/docsify/dist/docsify.min.js", folder / "docsify")
    return folder / "docsify"


def react_site(folder: Path) -> Path:
    data = {f"public/api/note-{number}.json": json.dumps(text) for number, text in enumerate(TEXTS)}
    shell = '<!doctype html><div id="root"></div><script type="module" src="/main.jsx"></script>'
    code = {"main.jsx": REACT.replace("COUNT", str(len(TEXTS))), "Note.jsx": NOTE}
    save(folder / "react", data | code | {"index.html": shell})
    build = ["node", "node_modules/vite/bin/vite.js", "build", "react", "--logLevel", "error"]
    subprocess.run(build, cwd=folder, check=True)
    return folder / "react" / "dist"


def finds_the_planted_page(site: Path) -> bool:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(AppHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        rank = ["rank", f"http://127.0.0.1:{server.server_port}/", "--crawl", "--render", "auto"]
        command = [sys.executable, "-P", "-m", "outliers", *rank, "--no-cache", "--format", "json"]
        result = json.loads(subprocess.check_output(command))
        server.shutdown()
    ids = [row["id"] for row in result["documents"]]
    print(f"{len(ids)} of {len(TEXTS)} pages, {len(result['skipped'])} skipped; first is {ids[0]}")
    return len(ids) == len(TEXTS) and ids[0].endswith(f"/note-{PLANTED}")


def main(folder: Path) -> bool:
    if not (folder / "node_modules").exists():
        save(folder, {"package.json": "{}"})
        install = ["install", "--silent", "--ignore-scripts", "--no-audit", "--no-fund"]
        subprocess.run([which("npm") or "npm", *install, *PACKAGES], cwd=folder, check=True)
    results = [finds_the_planted_page(build(folder)) for build in (docsify_site, react_site)]
    return all(results)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(sys.argv[1] if sys.argv[1:] else scratch).absolute()))
