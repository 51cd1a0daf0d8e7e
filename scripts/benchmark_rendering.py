"""Time rendering against plain Playwright loops, and weigh its memory.

    python scripts/benchmark_rendering.py speed     200 pages of an app
    python scripts/benchmark_rendering.py memory    2,000 of them
    python scripts/benchmark_rendering.py static    --render auto on a site that needs no browser

Each contestant is a process of its own, timed from its start to its end, and the site is served
on loopback by this one. Memory is that of the whole tree of processes: PSS, which counts a shared
page once, where the system has it.
"""

import argparse
import json
import os
import random
import statistics
import sys
import tempfile
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import psutil

WORDS = "pear plum orchard harvest ripe graft prune blossom cider root soil frost crate".split()  # noqa: SIM905
SHELL = """<!doctype html><title>Orchard</title><link rel=stylesheet href=/app.css>
<div id=root></div><script type=module src=/app.js></script>"""
LIBRARY = "".join(
    f"window.part{n} = props => ({{...props, key: {n}, name: 'part number {n}'}});\n"
    for n in range(2500)
)
APP = """const page = await (await fetch('/api' + location.pathname)).json();
document.getElementById('root').innerHTML = `<main><h1>${page.title}</h1>` + page.paragraphs.map(
  (text, n) => `<p>${text}</p>` + (n < 3 ? `<img src="/img${location.pathname}/${n}.svg">` : '')
).join('') + '</main>';"""
LOOPS = {
    "networkidle": "Playwright loop, until the network is idle",
    "selector": "Playwright loop, until a known selector",
}


def paragraphs(path: str, count: int) -> list[str]:
    draw = random.Random(path)
    return [" ".join(draw.choices(WORDS, k=60)) for _ in range(count)] + [f"End of {path}."]


def content(path: str) -> tuple[str, str]:
    if path == "/app.js":
        return "text/javascript", LIBRARY + APP
    if path == "/app.css":
        return "text/css", "".join(f".c{n} {{margin: {n}px}}" for n in range(500))
    if path.startswith("/api/"):
        page = {"title": "Notes", "paragraphs": paragraphs(path.removeprefix("/api"), 10)}
        return "application/json", json.dumps(page)
    if path.startswith("/img/"):
        return "image/svg+xml", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
    if path.startswith("/static/"):
        menu = "".join(f'<li><a href="/static/{n}">Part {n}</a>' for n in range(150))
        text = "".join(f"<p>{one}</p>" for one in paragraphs(path, 30))
        return "text/html", f"<script src=/app.js></script><ul>{menu}</ul><main>{text}</main>"
    return ("text/plain", "") if path == "/robots.txt" else ("text/html", SHELL)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    latency = 0.0

    def do_GET(self) -> None:
        kind, body = content(self.path)
        time.sleep(self.latency)
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=3600")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments: object) -> None:
        pass


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: list[float]
    had_browser: bool


def measured(command: list[str], urls: list[str], *, weighs: bool = True) -> Run:
    """Run a command on a list of URLs, and check that it printed the end of every page."""
    with tempfile.TemporaryDirectory() as folder, Path(folder, "out").open("w+") as out:
        Path(folder, "urls.txt").write_text("\n".join(urls))
        environment = os.environ | {"OUTLIERS_CACHE": folder}
        started, megabytes, had_browser = time.perf_counter(), [], False
        cpu: dict[int, float] = {}
        process = psutil.Popen(
            [sys.executable, *command, f"{folder}/urls.txt"], stdout=out, env=environment
        )
        ended = []
        waiting = threading.Thread(
            target=lambda: ended.append((process.wait(), time.perf_counter()))
        )
        waiting.start()
        while waiting.is_alive():
            total = 0
            with suppress(psutil.Error):
                for member in (process, *process.children(recursive=True)):
                    with suppress(psutil.Error):
                        had_browser |= "chrom" in member.name().lower()
                        cpu[member.pid] = sum(member.cpu_times()[:2])
                        memory = member.memory_full_info() if weighs else member.memory_info()
                        total += getattr(memory, "pss", memory.rss)
                megabytes.append(total / 1e6)
            waiting.join(1)
        out.seek(0)
        text = out.read()
    read = sum(f"End of /{url.split('/', 3)[3]}." in text for url in urls)
    if ended[0][0] or read < len(urls):
        sys.exit(f"{' '.join(command)} read {read} of {len(urls)} pages")
    return Run(ended[0][1] - started, sum(cpu.values()), megabytes, had_browser)


def ours(*options: str) -> list[str]:
    return ["-m", "outliers", "text", *options]


def plain_loop(until: str, listing: str) -> None:
    from playwright.sync_api import sync_playwright

    from outliers.sources.http.browser.chromium import installed_browser

    alone = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(
            executable_path=installed_browser(), args=[alone]
        ).new_page()
        for url in Path(listing).read_text().split():
            page.goto(url, wait_until="networkidle" if until == "networkidle" else "load")
            if until == "selector":
                page.wait_for_selector("main")
            print(page.content())


def speed(root: str, pages: int) -> None:
    urls = [f"{root}/page/{n}" for n in range(pages)]
    runs = {"outliers text --render auto": measured(ours("--render", "auto"), urls)}
    runs |= {name: measured([__file__, "--loop", until], urls) for until, name in LOOPS.items()}
    first = next(iter(runs.values()))
    for name, run in runs.items():
        print(
            f"{name:44} {run.seconds:6.1f} s {run.cpu_seconds:6.1f} CPU s "
            f"{max(run.megabytes):5.0f} MB   ours / this: {first.seconds / run.seconds:.2f}"
        )


def memory(root: str, pages: int) -> None:
    run = measured(ours("--render", "auto"), [f"{root}/page/{n}" for n in range(pages)])
    count = len(run.megabytes)
    peaks = (max(run.megabytes[count * n // 5 : count * (n + 1) // 5]) for n in range(5))
    print(f"{pages:,} pages in {run.seconds:.0f} s, {run.cpu_seconds:.0f} CPU s")
    print("peak MB in each fifth:", *(f"{peak:.0f}" for peak in peaks))


def static(root: str, pages: int) -> None:
    Handler.latency = 0  # Waiting would hide what the check costs.
    urls = [f"{root}/static/{n}" for n in range(pages)]
    pairs = [
        [measured(ours(*given), urls, weighs=False) for given in ((), ("--render", "auto"))]
        for _ in range(5)
    ]
    plain, auto = (
        statistics.median(run.seconds for run in runs) for runs in zip(*pairs, strict=True)
    )
    print(
        f"{pages:,} pages: {plain:.2f} s, with --render auto {auto:.2f} s ({auto / plain - 1:+.1%})"
    )
    print("a browser was started:", "yes" if any(pair[1].had_browser for pair in pairs) else "no")


def main() -> None:
    if sys.argv[1:2] == ["--loop"]:
        return plain_loop(*sys.argv[2:])
    jobs = {"speed": (speed, 200), "memory": (memory, 2000), "static": (static, 1000)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("job", choices=jobs)
    parser.add_argument("--pages", type=int)
    parser.add_argument("--latency", type=float, default=0.02, help="seconds for each reply")
    given = parser.parse_args()
    Handler.latency = given.latency
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    job, pages = jobs[given.job]
    return job(f"http://127.0.0.1:{server.server_port}", given.pages or pages)


if __name__ == "__main__":
    main()
