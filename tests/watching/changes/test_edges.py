"""Ordinary pages on which a promise of the manual rests on one small rule."""

import pytest

from outliers.watching.changes.snapshots import digest, numbered_digest
from tests.watching.changes.pages import outcomes, page, verdict

TAGS = [f"<a href='/tag/{tag}'>{tag}</a> " for tag in ("copper", "tin", "walnut")]
OFFERS = [f"<li><h3>{name}</h3><a href='https://{name}.example/'>Buy</a></li>" for name in "abc"]
LONG = "Ada of the Alder works in Leeds, who mends kettles and pans for the whole of the valley"


def cloaked(address, key):
    """An e-mail link as Cloudflare writes it."""
    code = bytes([key, *(byte ^ key for byte in address.encode())]).hex()
    return f"<p>Write to <a href='/cdn-cgi/l/email-protection#{code}'>us</a></p>"


def cards(*names):
    classes = ["first card", "card", "card"]
    return "".join(
        f"<div class='{one}'><p>{name}</p><p>Made by {name}wright</p></div>"
        for one, name in zip(classes, names, strict=True)
    )


def swapped(pattern, first, second):
    return pattern.format(first, second), pattern.format(second, first)


HELD = {
    "links in a line": (f"<p>{''.join(TAGS)}</p>", f"<p>{''.join(TAGS[::-1])}</p>"),
    "cards with like links": ("".join(OFFERS), "".join(OFFERS[::-1])),
    "cards with a class for the first": (cards("Lid", "Pot", "Cup"), cards("Cup", "Lid", "Pot")),
    "a cloaked address": (cloaked("a@a.test", 7), cloaked("a@a.test", 99)),
    "an age that ends a long line": (f"<p>{LONG}, 2 days ago</p>", f"<p>{LONG}, 3 days ago</p>"),
    "an age in a long byline": tuple(f"<p>Posted {n} days ago by {LONG}</p>" for n in (2, 3)),
    "today with seconds": tuple(f"<p>Leeds, 2026-03-02 {n}:17:04</p>" for n in (9, 10)),
}
ALERTED = {
    "a cloaked address": (cloaked("a@a.test", 7), cloaked("b@a.test", 99)),
    "a link to another host": ("<a href='/pay'>Pay</a>", "<a href='https://b.example/pay'>Pay</a>"),
    "a plan without adverts": tuple(f"<p class='no-ads'>Plus ${n}</p>" for n in (5, 6)),
    "a plan free of adverts": tuple(f"<p class='ad-free'>Plus ${n}</p>" for n in (5, 6)),
    "a wrapper named for adverts": tuple(
        f"<div class='ad-layout'><p>{LONG * 5}</p><p>Lid ${n}</p></div>" for n in (5, 6)
    ),
    "prices with words": swapped("<p>Lid</p><p>${} each</p><p>Cup</p><p>${} each</p>", 5, 7),
    "prices in list items": swapped("<li>Lid</li><li>${}</li><li>Cup</li><li>${}</li>", 5, 7),
    "cells of a row": swapped(
        "<table><tr><td>Lid</td><td>{}</td><td>{}</td></table>", "tin", "oak"
    ),
    "answers": swapped("<p>Gas</p><p>{}</p><p>Ovens</p><p>{}</p>", "Yes", "No"),
    "a heading with a colon": swapped(
        "<p>Allowed:</p><p>{}</p><p>Banned:</p><p>{}</p>", "Gas", "Oil"
    ),
    "an age in a condition": tuple(f"<p>Void if bought {n} days ago</p>" for n in (30, 60)),
    "a deadline": tuple(f"<p>Updated deadline: {n}:00</p>" for n in (10, 11)),
}


@pytest.mark.parametrize("name", HELD)
def test_held_back(name):
    assert outcomes(*map(page, HELD[name])) in (["noise"], ["same"])


@pytest.mark.parametrize("name", ALERTED)
def test_alerts(name):
    assert outcomes(*map(page, ALERTED[name])) == ["changed"]


def test_a_selected_sentence_is_followed_though_it_changes_at_every_visit():
    notes = ["We open late on Monday", "The forge is being swept", "Tin has come by barge"] * 2
    assert outcomes(*(page(f"<b>{note}</b>") for note in notes), selector="b") == ["changed"] * 5


def test_a_learned_number_does_not_mask_its_neighbour():
    pattern = "<p>Cups</p><p>{}</p><p>Lids</p><p>{}</p>"
    pages = [page(pattern.format(2000 + n, 5000 + (n > 3))) for n in range(5)]
    assert outcomes(*pages) == ["changed", "changed", "noise", "changed"]


def test_an_unlabelled_time_of_day_is_learned():
    pages = [page(f"<p>Leeds {hour}:17</p>") for hour in range(9, 13)]
    assert outcomes(*pages) == ["changed", "changed", "noise"]


def test_a_line_that_only_leaves_the_main_text_is_held_back():
    line = "<p>Made in Leeds.</p>"
    assert outcomes(page(line), page(beside=f"<aside>{line}</aside>")) == ["noise"]


def test_a_new_post_is_summed_up_by_its_text_and_not_its_time():
    post = "<p>11:12</p><p>The forge opens again</p>"
    assert verdict(page(), page(post)).summary.startswith('added "The forge')


def test_the_slots_of_a_line_keep_the_names_that_stores_hold():
    for number in (0, 1, 0, 12, -1):
        for shape in ("\ufffc views", "\ufffc Aufrufe \ud800"):
            assert numbered_digest("p", shape, number=number) == digest("p", shape, str(number))
