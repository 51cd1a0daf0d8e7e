"""Plant a change of price and of stock in real product pages, and count the alerts.

Usage: python scripts/benchmark_products.py DATA_FOLDER

The planting reads the markup with patterns of its own, not with the code that is measured. The
rules were written after reading the even-numbered pages; the odd ones are held out.
"""

import html
import re
import sys
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from ranking_data import read_jsonl

from outliers.text.content import Body
from outliers.watching.changes.judging import judge
from outliers.watching.changes.memory import Memory
from outliers.watching.changes.reading import take_snapshot
from outliers.watching.changes.snapshots import Snapshot

TEXT = re.compile(r"<(?P<tag>\w+)(?P<attributes>[^<>]*)>(?P<text>[^<>]*)|</\w+>(?P<tail>[^<>]+)")
AMOUNT = r"\d[\d,]*(?:\.\d\d)?"
PRICE = re.compile(rf"(?<=[$£€]) ?({AMOUNT})|({AMOUNT}) ?(?=€)|^\s*(\d[\d,]*\.\d\d)\s*$")
BUY = re.compile(r"\s*(add to (cart|bag|basket)|buy now|in stock)\W*", re.IGNORECASE)
SOLD = re.compile(r"\s*(sold out|out of stock)\W*", re.IGNORECASE)
SIGNS = ("$", "£", "€")
SAID = {"price": "→", "stock": " stock"}


def runs_after_heading(markup: str) -> Iterator[tuple[re.Match[str], str]]:
    heading = re.search(r"<h1\b", markup)
    for found in TEXT.finditer(markup, heading.start() if heading else 0):
        yield found, "tail" if found["tail"] else "text"


def is_shown(markup: str, edited: str, url: str) -> bool:
    """Shops keep hidden copies of their buy box, where a change is none to a reader."""
    return snapshot(markup, url).blocks != snapshot(edited, url).blocks


def with_other_price(markup: str, url: str) -> str | None:
    """Change the first amount that is shown after the heading, and no copy of it."""
    for found, group in runs_after_heading(markup):
        price = PRICE.search(found[group])
        # A bare amount is a price if its currency has an element of its own, just before it.
        lead = html.unescape(re.sub("<[^>]*>", "", markup[found.start() - 80 : found.start()]))
        if price and price[0].strip(" 0.,\n\t") and (not price[3] or lead.rstrip().endswith(SIGNS)):
            at = found.start(group) + price.start(price.lastindex)
            edited = markup[:at] + str(int(markup[at]) % 9 + 1) + markup[at + 1 :]
            if is_shown(markup, edited, url):
                return edited
    return None


def with_other_stock(markup: str, url: str, *, disable: bool) -> str | None:
    """Reword the first button or notice after the heading, or disable the button."""
    for found, group in runs_after_heading(markup):
        value = re.search(r'value="([^"]*)"', found["attributes"] or "")
        start, end = found.span(group)
        if found["tag"] == "input" and value:
            start, end = (found.start("attributes") + at for at in value.span(1))
        words = html.unescape(markup[start:end])
        button = max(markup.rfind(tag, 0, start) for tag in ("<button", "<input"))
        if disable and BUY.fullmatch(words) and button > markup.rfind("</button", 0, start):
            end = markup.index(">", button) if found["tag"] != "input" else button + 6
            edited = f"{markup[:end]} disabled {markup[end:]}"
            if "disabled" not in markup[button:start]:
                reworded = with_other_stock(markup, url, disable=False)
                return edited if reworded and reworded[:button] == markup[:button] else None
        elif not disable and (BUY.fullmatch(words) or SOLD.fullmatch(words)):
            edited = markup[:start] + ("Sold out" if BUY.fullmatch(words) else "Add to cart")
            if is_shown(markup, edited + markup[end:], url):
                return edited + markup[end:]
    return None


def snapshot(markup: str, url: str) -> Snapshot:
    return take_snapshot(Body(markup, "text/html", url), time=datetime(2026, 3, 2, tzinfo=UTC))


def measure(page: dict, name: str, part: str, tally: Counter[tuple[str, ...]]) -> None:
    markup, url = page["html"], page["url"]
    real = snapshot(markup, url)
    plants = {
        "price": with_other_price(markup, url),
        "stock, reworded": with_other_stock(markup, url, disable=False),
        "stock, disabled": with_other_stock(markup, url, disable=True),
    }
    for kind, edited in plants.items():
        if edited and not real.problem:
            planted = snapshot(edited, url)
            verdicts = [judge(*pair, Memory()) for pair in ((real, planted), (planted, real))]
            alerted = all(one.outcome == "changed" for one in verdicts)
            named = alerted and all(SAID[kind[:5]] in one.summary for one in verdicts)
            for count, number in (("planted", 1), ("alerted", alerted), ("named", named)):
                tally[part, kind, count] += number
            print(f"{'ok' if alerted else 'MISSED':6} {name} {kind}: {verdicts[0].summary[:110]}")


def main(folder: Path) -> None:
    products = [page for page in read_jsonl(folder / "pages.jsonl.gz") if page["kind"] == "product"]
    tally: Counter[tuple[str, ...]] = Counter()
    for number, page in enumerate(products):
        measure(page, f"page {number}", "held out" if number % 2 else "read", tally)
    for part, kind in sorted({key[:2] for key in tally}):
        counts = (f"{tally[part, kind, one]} {one}" for one in ("planted", "alerted", "named"))
        print(f"{part}, {kind}: {', '.join(counts)}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
