from outliers.scrapers.scraping.recrawls import Recrawl, passed_over, selector_by_old_values

PRICES = ["$10.50", "$23.00", "$7.25", "$61.90"]


def recrawls(markup):
    return [Recrawl(markup.format(price), [{"price": price}]) for price in PRICES]


def test_old_values_choose_the_selector():
    pages = recrawls('<p class="fee">$4.00</p><p class="cost">{}</p>')
    found = selector_by_old_values(pages, "price", ["p.fee"], is_list=False)
    assert "cost" in found
    assert selector_by_old_values(pages[:2], "price", ["p.cost"], is_list=False) is None
    assert selector_by_old_values(recrawls("<p>$4.00</p>"), "price", ["p"], is_list=False) is None


def test_a_changed_value_counts_against_a_repair_only_while_the_old_one_stands():
    def judged(markup):
        return passed_over([(page, [{"price": "$4.00"}]) for page in recrawls(markup)], "price")

    assert judged("<p>$4.00</p><p>{}</p>") == "$10.50"
    assert judged("<p>$4.00</p>") is None
