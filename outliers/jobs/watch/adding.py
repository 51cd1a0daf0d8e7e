"""Adding watches, and changing those that are there."""

import base64
from collections.abc import Container, Mapping
from dataclasses import replace
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit

from outliers.errors import OutliersError
from outliers.jobs.watch.options import flag_of, options_of, rules_from
from outliers.jobs.watch.sessions import keep_given_cookies
from outliers.phrases import shortened
from outliers.sources.http.addresses import looks_like_url, normal_url, routed_url, without_login
from outliers.store.opening import Store
from outliers.watching.records import Watch, WatchRules

Outcome = Literal["added", "updated", "unchanged"]

_WHAT_IS_READ = ("selector", "ignore_selectors", "keep", "checksum")
_BOOKKEEPING = ("name", "tags", "notify")


class Wanted(NamedTuple):
    url: str
    rules: WatchRules


class Saved(NamedTuple):
    watch: Watch
    outcome: Outcome
    dropped: tuple[str, ...] = ()
    """The options that it had before, and has no more, as they are typed."""


def wanted_watch(url: str, options: Mapping[str, Any]) -> Wanted:
    """Check an address and its options."""
    rules = rules_from(options)
    try:
        if not looks_like_url(url.strip()):
            raise ValueError("not a URL")
        url = routed_url(url) if rules.render or rules.wait_for else normal_url(url)
    except ValueError as error:
        raise OutliersError(f"{shortened(url, 80)!r}: {error}") from error
    if login := urlsplit(url).netloc.rpartition("@")[0]:
        # As a header the password reaches the site's other pages, and no log or alert.
        pair = base64.b64encode(unquote_to_bytes(login if ":" in login else f"{login}:")).decode()
        rules = replace(rules, headers={**rules.headers, "Authorization": f"Basic {pair}"})
    return Wanted(without_login(url), rules)


def add_watch(
    store: Store, url: str, rules: WatchRules, now: float, taken: Container[int] = ()
) -> Saved:
    """Watch a URL. If it is watched in this way already, keep its history and take the rules.

    `taken` holds the watches that the same list has named already.
    """
    old = store.watches.named(rules.name)
    if old and (old.url != url or old.id in taken):
        raise OutliersError(
            f"{rules.name!r} is the name of the watch {old.id}, of {old.url}; choose another name,"
            " or change that watch with `outliers watch edit`"
        )
    if old is None:
        alike = [one for one in similar_watches(store, Wanted(url, rules)) if one.id not in taken]
        alike = [one for one in alike if one.rules.data == rules.data]
        unnamed = [one for one in alike if not one.rules.name]
        old = next(iter(unnamed), alike[0] if len(alike) == 1 and not rules.name else None)
    if old and not rules.name:
        rules = replace(rules, name=old.rules.name)
    return save_watch(store, old, Wanted(url, rules), now)


def similar_watches(store: Store, wanted: Wanted) -> list[Watch]:
    """Return the watches of the same part of the same page, the likest first."""

    def subject(rules: WatchRules) -> tuple[str, bool]:
        return rules.selector, rules.window is None

    def differences(watch: Watch) -> int:
        own = options_of(watch.rules)
        return sum(own.get(name) != options.get(name) for name in {*own, *options})

    found = [
        one for one in store.watches.at(wanted.url) if subject(one.rules) == subject(wanted.rules)
    ]
    if len(found) < 2:
        return found
    options = options_of(wanted.rules)
    return sorted(found, key=differences)


def save_watch(store: Store, old: Watch | None, wanted: Wanted, now: float) -> Saved:
    url, rules = wanted
    if old is None:
        watch = store.watches.add(url, rules)
        store.pages.add(watch.id, url, due=now)
        keep_given_cookies(store, watch)
        return Saved(watch, "added")
    watch = Watch(old.id, url, rules)
    keep_given_cookies(store, watch)
    before, after = options_of(old.rules), options_of(rules)
    changed = {name for name in {*before, *after} if before.get(name) != after.get(name)}
    if url != old.url:
        changed.add("url")
    if not changed:
        return Saved(old, "unchanged")
    _update(store, old, watch, changed, now)
    names = {name.lower() for name in rules.headers}
    dropped = [flag_of(name) for name in before if name not in (*after, "headers", "paused")]
    dropped += [f"--header {name}" for name in old.rules.headers if name.lower() not in names]
    if rules.notify and set(old.rules.notify) - set(rules.notify):
        dropped.append("an earlier --notify")
    if old.rules.paused and not rules.paused:
        dropped.append("the pause")
    return Saved(watch, "updated", tuple(dropped))


def _update(store: Store, old: Watch, watch: Watch, changed: set[str], now: float) -> None:
    rules = watch.rules
    if "crawl" in changed or ("url" in changed and rules.window):
        raise OutliersError(
            f"the watch {old.id} cannot become another site, or change between a page and a site;"
            " add a new one, under another name"
        )
    if (other := store.watches.named(rules.name)) and other.id != old.id:
        raise OutliersError(f"the watch {other.id} has the name {rules.name!r}; choose another")
    store.watches.set_rules(watch.id, rules)
    if "url" in changed:
        store.watches.move(watch.id, watch.url)
    # With no address to take them over, the alerts that wait still go to the old one.
    if "notify" in changed and rules.notify:
        store.outbox.readdress(rules.notify, watch.id)
    if rules.window != old.rules.window:
        store.watches.set_links_moved(watch.id, True)
    for page in store.pages.of(watch.id) if changed.difference(_BOOKKEEPING) else ():
        store.pages.bring_forward(page.id, now)
        store.learned.forget_validators(page.id)  # A header may choose another language or user.
        store.learned.forget_digest(page.id)
        if changed.intersection(_WHAT_IS_READ):
            store.prices.forget(page.id)


def edit_watch(
    store: Store, watch: Watch, changes: Mapping[str, Any], url: str | None, now: float
) -> Saved:
    """Change the given options, and leave the rest. Headers change one by one."""
    options = options_of(watch.rules)
    is_even = options.get("min_interval") == options.get("max_interval") == options.get("every")
    if is_even and "min_interval" in options and changes.get("every"):
        options |= dict.fromkeys(("min_interval", "max_interval"), changes["every"])
    options |= changes
    if given := changes.get("headers"):
        names = {name.lower() for name in given}
        headers = {k: v for k, v in watch.rules.headers.items() if k.lower() not in names}
        options["headers"] = headers | {name: value for name, value in given.items() if value}
    wanted = wanted_watch(url or watch.url, options)
    saved = save_watch(store, watch, wanted if url else wanted._replace(url=watch.url), now)
    if "notify" in changes and not wanted.rules.notify:
        store.outbox.readdress((), watch.id)
    return saved
