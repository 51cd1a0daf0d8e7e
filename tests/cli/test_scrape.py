import csv
import json
import re
import shlex
from pathlib import Path

import pytest

from outliers import Recipe
from outliers.scrapers.scraping import memory_updates
from outliers.scrapers.scraping.memory import load_memory
from tests.shop import RECIPE, listing, new_page, old_page, product

PAGES = 24


class Shop:
    def __init__(self, serve, cli):
        self.site, self.cli = serve({}), cli
        self.items = [product(number) for number in range(PAGES)]
        self.show(old_page)
        Path("shop.toml").write_text(RECIPE)
        Path("urls.txt").write_text("\n".join(self.site.url(f"/{n}") for n in range(PAGES)))

    def show(self, design, numbers=range(PAGES)):
        self.site.pages |= {f"/{number}": design(self.items[number]) for number in numbers}

    def scrape(self, *options):
        return self.cli("scrape", "shop.toml", "urls.txt", "--retries", 0, *options)


@pytest.fixture
def shop(serve, cli):
    return Shop(serve, cli)


def records(done):
    rows = map(json.loads, done.out.splitlines())
    return [{name: value for name, value in row.items() if name != "_page"} for row in rows]


def test_a_shop_rolls_out_a_redesign_and_the_records_stay_true(shop, serve):
    hook = serve({"/": ""})

    def stage(*expected):
        done = shop.scrape("--heal", "--notify", hook.url())
        assert all(words in done.err for words in expected), done.err
        assert (done.code, records(done)) == (0, shop.items)

    stage("ok: 24 records from 24 pages")
    shop.items[3]["price"] = "$18.50"
    shop.show(new_page, range(0, PAGES, 3))
    stage("warning: a phased rollout broke 8 of 24 pages, healed", "span.price is now")
    healed = Path("shop.toml").read_text()
    assert re.findall("#.*", healed) == re.findall("#.*", RECIPE)
    assert Path("shop.toml.previous").read_text() == RECIPE
    stage("ok: a phased rollout goes on: 8 of 24")
    shop.show(new_page)
    stage("ok: a redesign is complete")
    stage("ok: 24 records from 24 pages")
    assert Path("shop.toml").read_text() == healed
    assert [b"rollout" in request.body for request in hook.requests] == [True]


def test_a_healed_selector_does_not_overreach_on_a_rare_page(cli):
    def publish(kind, tag):
        for number in range(PAGES):
            item = product(number)
            box = f"<div><{tag}>Caution</{tag}><p>It gets hot.</div>" * (number == 17)
            parts = (
                f"<div class={kind}><{tag}>{name}</{tag}><p>About the {name} {item['name']}.</p>"
                f"{box * (place == 1)}</div>"
                for place, name in enumerate(item["tags"])
            )
            page = f"<title>{item['name']}</title><h1>{item['name']}</h1>{''.join(parts)}"
            Path(f"pages/{number:02}.html").write_text(page)

    Path("pages").mkdir()
    fields = "name = 'h1'\ntags = { selector = 'div.part > h2', list = true }"
    Path("parts.toml").write_text(f"[fields]\n{fields}")
    publish("part", "h2")
    good = records(cli("scrape", "parts.toml", "pages"))
    publish("block", "h3")
    assert records(cli("scrape", "parts.toml", "pages", "--heal")) == good


def test_a_redesign_overnight_is_critical_until_it_is_healed(shop):
    shop.scrape()
    shop.show(new_page)
    broken = shop.scrape()
    assert (broken.code, broken.out) == (1, "")
    assert "a redesign broke 24 of 24 pages, not healed" in broken.err
    critical = shop.scrape("--nagios")
    assert critical.code == 2 and critical.out.startswith("OUTLIERS CRITICAL: a redesign")
    assert Path("shop.toml").read_text() == RECIPE
    healed = shop.scrape("--heal", "--nagios", "-o", "out.csv")
    assert healed.code == 1 and "'healed'=24;" in healed.out
    with Path("out.csv").open(newline="") as table:
        assert [row["price"] for row in csv.DictReader(table)] == [i["price"] for i in shop.items]


def test_a_first_run_learns_from_the_pages_that_have_not_changed(shop):
    shop.show(new_page, range(8))
    done = shop.scrape("--heal", "--strict")
    assert (done.code, records(done)) == (1, shop.items)


def test_a_first_run_with_no_good_page_cannot_heal(shop):
    shop.show(new_page)
    done = shop.scrape("--heal")
    assert done.code == 1 and "nothing to learn from" in done.err
    assert "check its selectors" in shop.scrape().err


@pytest.mark.parametrize("has_run", [False, True])
@pytest.mark.parametrize("slip", [("span.price", "span.prcie"), ("[fields]", "[fields]\nx = 'q'")])
def test_a_mistyped_selector_is_not_called_a_redesign(shop, has_run, slip):
    if has_run:
        assert shop.scrape().code == 0
    Path("shop.toml").write_text(RECIPE.replace(*slip))
    done = shop.scrape()
    assert done.code == 1 and "the recipe does not fit 24 of 24 pages" in done.err
    assert "redesign" not in done.err and "check " in done.err


def test_a_first_run_on_which_most_pages_lack_a_field_suggests_making_it_optional(shop):
    Path("shop.toml").write_text("[fields]\nname = 'h1'\nsale = 'q'")
    shop.show(lambda item: old_page(item) + "<q>Sale</q>", range(2))
    done = shop.scrape()
    assert "does not fit 22 of 24" in done.err and "required = false" in done.err


@pytest.mark.parametrize(
    "former",
    [
        '<del><b class="amount">$99.00</b></del>',
        '<b class="amount was">$99.00</b>',
        '<span class="old-price"><i><b class="amount">$99.00</b></i></span>',
    ],
)
def test_a_healed_price_passes_over_the_struck_out_one_of_a_rare_sale(shop, former):
    on_sale = [product(number) for number in (13, 18, 22)]

    def page(item):
        price = former * (item in on_sale) + f'<b class="amount">{item["price"]}</b>'
        return new_page(item).replace(f' class="amount">{item["price"]}', f">{price}")

    good = records(shop.scrape())
    shop.show(page)
    assert records(shop.scrape("--heal")) == records(shop.scrape("--strict")) == good


@pytest.mark.parametrize("advert", ["Any amount you like", "$25.00"])
def test_a_field_that_is_gone_is_not_guessed_and_the_others_are_healed(shop, advert):
    shop.scrape()
    shop.show(lambda item: new_page(item | {"price": ""}).replace("Any amount you like", advert))
    done = shop.scrape("--heal")
    assert done.code == 1 and "partly healed" in done.err
    assert "price could not be found again" in done.err
    healed = Path("shop.toml").read_text()
    for run in (done, shop.scrape(), shop.scrape("--heal")):
        assert (run.code, records(run)) == (1, [item | {"price": None} for item in shop.items])
    assert Path("shop.toml").read_text() == healed
    shop.show(new_page)
    assert records(shop.scrape("--heal")) == shop.items


def test_another_site_heals_nothing(shop):
    shop.scrape()
    shop.show(lambda item: f"<title>Rain</title><h2>Rain on day {item['sku'][3:]}</h2><p>Wet.")
    assert shop.scrape("--heal").code == 1
    assert Path("shop.toml").read_text() == RECIPE


def with_offers(item, every=6):
    """Some of the new pages mark their price in another way."""
    is_offer = int(item["sku"][3:]) % every == every // 2
    return new_page(item).replace('"amount"', '"offer"') if is_offer else new_page(item)


@pytest.mark.parametrize("every", [2, 6, 24])
def test_a_second_heal_in_one_run_is_no_rollout(shop, every):
    shop.scrape()
    shop.show(
        lambda item: with_offers(item, every).replace(
            'Price:</dt><dd class="o', 'Now</dt><dd class="o'
        )
    )
    healed, rerun = shop.scrape("--heal"), shop.scrape("--strict")
    assert records(healed) == records(rerun) == shop.items
    assert rerun.code == 0 and "rollout" not in healed.err + rerun.err


@pytest.mark.parametrize("was_whole", [False, True])
def test_a_later_heal_that_refines_the_first_is_no_rollout(shop, was_whole):
    if was_whole:
        shop.scrape()
    every = Path("urls.txt").read_text().splitlines()
    plain = [
        url for url, item in zip(every, shop.items, strict=True) if "offer" not in with_offers(item)
    ]
    Path("urls.txt").write_text("\n".join(plain))
    shop.scrape()
    shop.show(with_offers)
    shop.scrape("--heal")
    Path("urls.txt").write_text("\n".join(every))
    healed, rerun = shop.scrape("--heal"), shop.scrape("--strict")
    assert records(healed) == records(rerun) == shop.items
    assert "the last repair missed 4 of 24 pages, healed" in healed.err
    assert rerun.err == "ok: 24 records from 24 pages\n"


def test_a_second_rollout_is_still_one(shop):
    shop.scrape()
    shop.show(new_page)
    shop.scrape("--heal")
    shop.show(with_offers)
    assert "a phased rollout broke 4 of 24 pages, healed" in shop.scrape("--heal").err


def test_the_run_decides_between_a_thousand_and_a_fraction(shop):
    for item, price in zip(shop.items, ["1.149 €", "2.399 €", *["189,95 €"] * 22], strict=True):
        item["price"] = price
    shop.show(old_page)
    Path("shop.toml").write_text(RECIPE.replace("min = 1", "min = 50\nmax = 2000"))
    assert [row["price"] for row in records(shop.scrape())[:3]] == ["1.149 €", None, "189,95 €"]


def test_json_is_an_array_only_when_it_is_asked_for(shop):
    done = shop.scrape("-o", "out.json")
    assert "out.json holds JSON Lines" in done.err
    lines = list(map(json.loads, Path("out.json").read_text().splitlines()))
    done = shop.scrape("-o", "out.json", "--format", "json")
    assert json.loads(Path("out.json").read_text()) == lines and "JSON Lines" not in done.err
    assert shop.scrape("--format", "json", "-o", "-").json == lines


def test_a_selector_that_matches_the_wrong_thing_gives_no_value(shop):
    shop.scrape()
    shop.show(lambda item: old_page(item | {"sku": f"Ships in {len(item['name'])} days, by van"}))
    done = shop.scrape()
    assert done.code == 1
    assert records(done) == [item | {"sku": None} for item in shop.items]
    assert shop.scrape("--relearn").code == shop.scrape("--strict").code == 0


def on_sale(item):
    """Its `span.price` is now the list price, which looks as good as the true one."""
    struck = '<del><span class="price">$99.95</span></del> <span class="now">'
    return old_page(item).replace('<span class="price">', struck)


@pytest.mark.parametrize("changed", [range(PAGES), range(8)])
def test_a_selector_that_slips_to_a_plausible_value_is_caught_and_healed(shop, changed):
    shop.scrape()
    shop.show(on_sale, changed)
    done = shop.scrape()
    assert done.code == 1 and "price has moved to" in done.err and "99.95" not in done.out
    assert records(shop.scrape("--heal")) == shop.items
    done = shop.scrape("--strict")
    assert (done.code, records(done)) == (0, shop.items)


def test_a_new_wrapper_round_the_same_values_is_no_fault(shop):
    shop.scrape()
    shop.show(lambda item: old_page(item).replace('"product"', '"sheet"'))
    assert shop.scrape("--strict").code == 0


def test_a_written_repair_wins_over_an_old_selector_that_still_matches(shop):
    shop.scrape()
    shop.show(on_sale)
    assert shop.cli("repair", "shop.toml", "--new", shop.site.url("/0"), "--write").code == 0
    assert records(shop.scrape()) == shop.items
    assert Recipe.load("shop.toml").extract(on_sale(product(1))) == [product(1)]


def test_an_edited_selector_is_not_held_to_its_old_values(shop):
    shop.scrape()
    Path("shop.toml").write_text(RECIPE.replace("td.sku", "title"))
    assert shop.scrape("--strict").code == 0


def test_an_optional_field_may_be_absent_but_not_everywhere(shop):
    Path("shop.toml").write_text(RECIPE.replace("list = true", "list = true, required = false"))
    for item in shop.items[::3]:
        item["tags"] = []
    shop.show(old_page)
    assert shop.scrape("--strict").code == 0
    shop.show(lambda item: old_page(item).replace('"tags"', '"labels"'))
    assert "tags is missing from every page" in shop.scrape().err
    done = shop.scrape("--heal")
    assert (done.code, records(done)) == (0, shop.items)


def test_one_odd_page_changes_nothing(shop):
    shop.scrape()
    shop.show(lambda item: old_page(item | {"price": "Call us"}), [5])
    done = shop.scrape("--heal")
    assert done.code == 0 and "warning: 1 odd page" in done.err and "/5: price must" in done.err
    assert records(done)[5] == shop.items[5] | {"price": None}
    assert Path("shop.toml").read_text() == RECIPE


@pytest.mark.parametrize(
    ("page", "name"),
    [
        ((502, {}, "Bad gateway"), "an outage"),
        ("<h1>Down for maintenance</h1><p>We will be back soon.</p>", "an outage"),
        ("<title>Just a moment...</title><h1>Verify you are human</h1>", "a wall"),
        ('<div id="root"></div><script src="/app.js"></script>', "a wall"),
        ("<title>Page not found</title><h1>Page not found</h1>", "an outage"),
        ("<h1>Choose your region</h1><p>Europe, Asia or the Americas.</p>", "a wall"),
    ],
)
def test_a_wall_or_an_outage_is_not_a_redesign(shop, page, name):
    shop.scrape("-o", "out.jsonl")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    shop.show(lambda item: page)
    done = shop.scrape("--heal", "-o", "out.jsonl")
    assert done.code == 1 and done.err.startswith(f"broken: {name}: 24 pages")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_lost_page_is_named_and_the_rest_go_on(shop):
    del shop.site.pages["/2"]
    shop.site.pages["/4"] = (200, {"Content-Type": "application/pdf"}, b"%PDF-1.4\n")
    done = shop.scrape()
    assert done.code == 0 and len(records(done)) == PAGES - 2
    assert "skipped (gone)" in done.err and "not an HTML page" in done.err
    assert (shop.scrape("--nagios").code, shop.scrape("--nagios", "--strict").code) == (1, 2)


def test_a_listing_from_examples_heals_with_its_fields_in_step(serve, cli):
    items = [product(number) for number in range(24)]
    site = serve({"/": listing(items[:12])})
    examples = [f"--example={name}={items[0][name]}" for name in ("name", "price")]

    def true(items):
        return [{"name": item["name"], "price": item["price"]} for item in items]

    assert records(cli("scrape", "all.toml", site.url(), "--repeated", *examples)) == true(
        items[:12]
    )
    assert cli("scrape", "all.toml", site.url(), *examples).code == 2
    site.pages["/"] = listing(items[6:], redesigned=True)
    done = cli("scrape", "all.toml", site.url(), "--heal")
    assert records(done) == true(items[6:]), done.err


def test_a_failed_notification_loses_no_records(shop, serve):
    del shop.site.pages["/2"]
    done = shop.scrape("--notify", serve({}).url("/secret"))
    assert len(records(done)) == PAGES - 1
    assert "cannot notify" in done.err and "secret" not in done.err


def test_bad_usage(shop):
    assert "also an input" in shop.scrape("-o", "shop.toml").err
    assert "name the recipe before" in shop.cli("scrape", "urls.txt", "shop.toml").err
    assert shop.cli("scrape", "absent.toml", "urls.txt", "--nagios").code == 3
    Path("shop.toml.memory").write_text("damaged")
    assert "delete it" in shop.scrape().err


def test_options_with_no_use_here_are_not_offered(cli):
    shown = cli("scrape", "--help").out
    assert "Fetching:" in shown and "--url-column" in shown
    assert "--text-column" not in shown and "--refresh" not in shown + cli("repair", "--help").out


def test_examples_may_come_from_any_page_and_a_field_that_some_lack_is_optional(shop):
    for item in shop.items[:3]:
        item["tags"] = []
    shop.show(old_page)
    item = shop.items[7]
    examples = [f"--example={name}={item[name]}" for name in ("name", "sku", "price")]
    examples += [f"--example=tags={tag}" for tag in item["tags"]]
    done = shop.cli("scrape", "made.toml", "urls.txt", "--strict", *examples)
    assert (done.code, records(done)) == (0, shop.items)
    assert "tags may be absent" in done.err


def test_a_listing_that_loses_half_its_records_is_named(cli):
    items = [product(number) for number in range(12)]
    Path("all.toml").write_text('each = "div.card"\n[fields]\nname = "a"')

    def verdict(count):
        Path("all.html").write_text(listing(items[:count]))
        return cli("scrape", "all.toml", "all.html").err

    assert verdict(12).startswith("ok") and verdict(7).startswith("ok")
    assert "the page has 3 records, but had 7" in verdict(3)


def test_a_failed_heal_says_where_the_old_value_went(shop):
    shop.scrape()
    meta = '<meta name="cost" content="now {price} only"><aside>'
    shop.show(lambda item: new_page(item | {"price": ""}).replace("<aside>", meta.format(**item)))
    lines = shop.scrape("--heal").err.splitlines()
    assert any('meta[name="cost"]::attr(content)' in line for line in lines)
    command = next(line for line in lines if "change record" in line).partition("run: ")[2]
    assert "price: unresolved" in shop.cli(*shlex.split(command)[1:]).out


def test_page_text_stays_text_in_csv_nagios_and_the_terminal(shop):
    shop.items[0] |= {"name": "=cmd() <script>", "price": "[bold]a|b\x9b[m"}
    shop.show(lambda item: old_page(item).replace("<script>", "&lt;script&gt;"))
    done = shop.scrape("--format", "csv")
    assert "'=cmd() <script>" in done.out
    assert "[bold]a|b" in done.err and "\x9b" not in done.err
    assert shop.scrape("--nagios").out.count("|") == 1


@pytest.mark.parametrize(
    ("name", "charset", "header"),
    [
        ("Café crème", "latin-1", False),
        ("鉄のやかん", "shift_jis", True),
        ("铁壶", "utf-16", False),
    ],
)
def test_a_page_is_read_in_its_own_encoding(serve, cli, name, charset, header):
    html = f"<meta charset={charset}>" * (not header) + old_page(product(0) | {"name": name})
    kind = "text/html" + f"; charset={charset}" * header
    site = serve({"/": (200, {"Content-Type": kind}, html.encode(charset))})
    Path("shop.toml").write_text(RECIPE)
    assert records(cli("scrape", "shop.toml", site.url()))[0]["name"] == name


def test_html_in_a_table_keeps_its_text_whatever_its_meta_tag(cli):
    html = "<meta charset=latin-1>" + old_page(product(0) | {"name": "Café crème"})
    Path("pages.jsonl").write_text(json.dumps({"html": html}, ensure_ascii=False), "utf-8")
    Path("shop.toml").write_text(RECIPE)
    assert records(cli("scrape", "shop.toml", "pages.jsonl"))[0]["name"] == "Café crème"


def test_rows_with_one_id_are_all_scraped(cli):
    rows = [json.dumps({"id": "a", "html": old_page(product(number))}) for number in range(2)]
    Path("pages.jsonl").write_text("\n".join(rows))
    Path("shop.toml").write_text(RECIPE)
    assert records(cli("scrape", "shop.toml", "pages.jsonl")) == [product(0), product(1)]


def test_a_page_past_the_size_limit_is_skipped(cli, monkeypatch):
    page = old_page(product(0))
    monkeypatch.setattr("outliers.text.formats.loading.MAX_MARKUP", len(page))
    Path("shop.toml").write_text(RECIPE)
    Path("a.html").write_text(page)
    Path("b.html").write_text(page + " ")
    done = cli("scrape", "shop.toml", "a.html", "b.html")
    assert records(done) == [product(0)] and "skipped (too-large) b.html" in done.err


def test_the_memory_is_bounded(shop, monkeypatch):
    monkeypatch.setattr(memory_updates, "MAX_RECORDS", PAGES - 1)
    shop.scrape()
    memory = load_memory("shop.toml")
    assert (len(memory.pages), len(memory.records)) == (4, PAGES - 1)
