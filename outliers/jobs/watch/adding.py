"""Adding watches."""

import base64
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal
from urllib.parse import unquote_to_bytes, urlsplit

from outliers.errors import OutliersError
from outliers.phrases import shortened
from outliers.sources.http.addresses import looks_like_url, normal_url, without_login
from outliers.sources.inputs import InputFile
from outliers.sources.lists import read_entries
from outliers.sources.opening import Source
from outliers.sources.row_items import NoContentColumnError, row_items
from outliers.sources.settings import SourceSettings
from outliers.store.opening import Store
from outliers.watching.records import Watch, WatchRules

Outcome = Literal["added", "updated", "unchanged"]


def urls_from(names: Iterable[str]) -> list[str]:
    """Return the URLs that were typed or that the named lists hold, normalised, each once."""
    urls = [_checked(url, where) for name in names for url, where in _entries(name)]
    if not urls:
        raise OutliersError("the list holds no URL; write one a line")
    return list(dict.fromkeys(urls))


def add_watch(store: Store, url: str, rules: WatchRules, now: float) -> tuple[Watch, Outcome]:
    """Watch a URL. If it is watched in this way already, keep its history and take the rules."""
    if login := urlsplit(url).netloc.rpartition("@")[0]:
        # As a header the password reaches the site's other pages, and no log or alert.
        pair = base64.b64encode(unquote_to_bytes(login if ":" in login else f"{login}:")).decode()
        rules = replace(rules, headers={**rules.headers, "Authorization": f"Basic {pair}"})
    url = without_login(url)
    for watch in store.watches.at(url):
        old = watch.rules
        if old.selector == rules.selector and (old.window is None) == (rules.window is None):
            if old == rules:
                return watch, "unchanged"
            _update(store, watch, rules, now)
            return replace(watch, rules=rules), "updated"
    watch = store.watches.add(url, rules)
    store.pages.add(watch.id, url, due=now)
    return watch, "added"


def _update(store: Store, watch: Watch, rules: WatchRules, now: float) -> None:
    store.watches.set_rules(watch.id, rules)
    if rules.notify != watch.rules.notify:
        store.outbox.readdress(rules.notify, watch.id)
    if rules.window != watch.rules.window:
        store.watches.set_links_moved(watch.id, True)
    for page in store.pages.of(watch.id):
        store.pages.bring_forward(page.id, now)
        if rules.headers != watch.rules.headers:  # They may choose another language or user.
            store.learned.forget_validators(page.id)


def _entries(name: str) -> Iterator[tuple[str, str]]:
    """Yield each URL with the place to name if it is wrong."""
    if "://" in name and not name.startswith("file:"):
        yield name, ""
        return
    source = Source(name, alone=True)
    file = source.file
    if source.kind == "url":
        yield name, ""
    elif file and source.kind == "table":
        yield from _table_entries(file)
    elif file and source.kind == "list":
        for entry in read_entries(file):
            yield entry.text, f"{file.label}, line {entry.line}: "
    else:
        raise OutliersError(
            f"{name} is not a list of URLs; give one URL a line, or a table of them"
        )


def _table_entries(file: InputFile) -> Iterator[tuple[str, str]]:
    try:
        items = list(row_items(file, SourceSettings()))
    except NoContentColumnError as error:
        raise OutliersError(f'{error.cause}; head one of them "url"') from error
    for item in items:
        if not item.url:
            raise OutliersError(f"{file.label}, line {item.line}: no URL; nothing was added")
        yield item.url, f"{file.label}, line {item.line}: "


def _checked(url: str, where: str) -> str:
    try:
        if not looks_like_url(url.strip()):
            raise ValueError("not a URL")
        return normal_url(url)
    except ValueError as error:
        raise OutliersError(f"{where}{shortened(url, 80)!r}: {error}; nothing was added") from error
