import csv
from pathlib import Path

from outliers import Recipe
from tests.blog import blog, post
from tests.shop import new_page, old_page, product


def test_the_examples_heal_a_rollout(manual, serve):
    site = serve({f"/{number}": old_page(product(number)) for number in range(24)})
    Path("urls.txt").write_text("\n".join(map(site.url, site.pages)))

    def roll_out():
        site.pages |= {f"/{number}": new_page(product(number)) for number in range(8)}

    notes = serve(blog([post(number) for number in range(14)]))

    manual.run(
        "docs/scrape.md",
        replace={"https://example.org": site.url(""), "https://blog.example": notes.url("")},
        before={"outliers scrape shop.toml urls.txt --heal": roll_out},
    )
    assert Recipe.load("api.toml").extract('{"items": [{"name": "Mug"}]}') == [{"name": "Mug"}]
    with Path("products.csv").open(newline="") as table:
        prices = [row["price"] for row in csv.DictReader(table)]
    assert prices == [product(number)["price"] for number in range(24)]
