"""A model-written blog in two themes, and the same posts as an API."""

import json

PER_PAGE = 4
_WORDS = ["Harbour", "Meadow", "Copper", "Orchard", "Ferry", "Granite", "Willow"]
_THINGS = ["lanterns", "kettles", "herons", "mills", "saddles"]
_AUTHORS = ["Ann Lee", "Omar Haddad", "Mei Tanaka"]
_MENU = '<nav><a href="/">Field Notes</a> <a href="/about">About this blog</a></nav>'
_FOOTER = "<footer><p>Field Notes is written in Leeds.</p></footer>"

RECIPE = """\
each = "article.post"
follow = "h2 a"
next = "a.older"  # the pager

[fields]
date = "time"

[item.fields]
title = "h1"
author = "span.by"
"""


def post(number):
    title = f"{_WORDS[number % 7]} {_THINGS[number % 5]}"
    return {"date": f"2025-03-{number + 1:02}", "title": title, "author": _AUTHORS[number % 3]}


def link_of(item):
    return f"/posts/{item['title'].lower().replace(' ', '-')}.html"


def address(page):
    return "/" if page == 1 else f"/page/{page}/"


def older_link(page, last):
    return f'<a class="older" href="{address(page + 1)}">Older posts</a>' * (page < last)


def _page(title, body):
    return f"<!doctype html><title>{title} - Field Notes</title>{_MENU}{body}{_FOOTER}"


def _row(item, is_new, is_first):
    link, teaser = link_of(item), f"<p>Some thoughts on {item['title'].lower()}.</p>"
    if not is_new:
        head = f'<h2><a href="{link}">{item["title"]}</a></h2><time>{item["date"]}</time>'
        return f'<article class="post">{head}{teaser}</article>'
    date = f'<span class="when">{item["date"]}</span>'
    if is_first:
        return f'<aside id="lead"><h1><a href="{link}">{item["title"]}</a></h1>{date}</aside>'
    return f'<li class="entry">{date}<a class="open" href="{link}">{item["title"]}</a>{teaser}</li>'


def _post_page(item, is_new):
    text = f"<p>We went to see the {item['title'].lower()}, and stayed until it was dark.</p>"
    if is_new:
        head = f'<h1>{item["title"]}</h1><p>By <b class="author">{item["author"]}</b></p>'
    else:
        head = f'<h1>{item["title"]}</h1><p>By <span class="by">{item["author"]}</span></p>'
    return _page(item["title"], f"<main>{head}{text}</main>")


def blog(posts, *, is_new=False, pager=older_link):
    """Return the pages by path. The new theme sets the very first post apart."""
    pages = {link_of(item): _post_page(item, is_new) for item in posts}
    last = -(-len(posts) // PER_PAGE)
    for page in range(1, last + 1):
        own = posts[(page - 1) * PER_PAGE : page * PER_PAGE]
        rows = [_row(item, is_new, item is posts[0]) for item in own]
        lead = rows.pop(0) if is_new and page == 1 else ""
        links = f'<div class="pages">{pager(page, last)}</div>'
        body = f"<main>{lead}<ul>{''.join(rows)}</ul>{links}</main>"
        pages[address(page)] = _page("All posts", body)
    return pages


def reply(data):
    return 200, {"Content-Type": "application/json"}, json.dumps(data)
