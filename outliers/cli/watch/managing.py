"""`outliers watch add`, `edit`, `remove` and `list`."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence

import click

from outliers.cli.output_options import OUTPUT_OPTIONS
from outliers.cli.watch.options import NAMES_ARGUMENT, STORE_OPTION, TAG_OPTION, check_target
from outliers.cli.watch.rule_options import RULE_OPTIONS, RuleCommand
from outliers.errors import OutliersError
from outliers.files import user_path
from outliers.jobs.watch.adding import Outcome, Saved, Wanted, add_watch, edit_watch, wanted_watch
from outliers.jobs.watch.lists import Listed, listed_watches
from outliers.jobs.watch.names import by_watch, one_watch, require_pages
from outliers.jobs.watch.options import OptionError, Options, option_named
from outliers.jobs.watch.sessions import forget_unused_jars
from outliers.phrases import counted, listed
from outliers.reports.terminal import remark
from outliers.reports.watch.events import watch_name
from outliers.reports.watch.listing import print_listing
from outliers.sources.http.cookies import read_cookies
from outliers.store.opening import open_store
from outliers.watching.records import Watch
from outliers.watching.variables import unset_variables

_MAX_FREE_SHARE = 0.25  # Shrinking writes the whole file anew, and later visits fill small gaps.
_SOME_NAMES = click.argument("names", nargs=-1, required=True, metavar="NAME...")


@click.command(cls=RuleCommand)
@click.argument("source", nargs=-1, required=True, metavar="URL|FILE...")
@RULE_OPTIONS
@STORE_OPTION
def add(source: tuple[str, ...], options: Options, store_file: str | None) -> None:
    """Watch pages, parts of pages, or sites.

    A FILE, or -, is a list of URLs, or a table whose other columns are named after these options.
    Adding a watch again replaces all its options; `watch edit` changes one.

    \b
    Examples:
      outliers watch add https://example.org/terms urls.txt
      outliers watch add https://example.org/kettle --name kettle --price-below 20
      outliers watch add https://forum.example.org --crawl --depth 3
    """
    _check(options)
    wanted = _each_once(_wanted(entry, options) for entry in listed_watches(source, remark))
    if options.get("name") and len(wanted) > 1:
        raise click.UsageError("--name is for one watch; for several, give a table a name column.")
    saved: dict[int, Saved] = {}
    with open_store(store_file, create=True) as store, store.transaction():
        for url, rules in wanted:
            one = add_watch(store, url, rules, time.time(), taken=saved)
            saved[one.watch.id] = one
        if any(one.outcome == "updated" for one in saved.values()):
            forget_unused_jars(store)
    _say_what_was_added(list(saved.values()))
    remark_on_variables([one.watch for one in saved.values()])


def _check(options: Options) -> None:
    if options.get("selector") == "":
        raise click.UsageError("--selector is empty; write CSS such as span.price, or XPath.")
    if path := options.get("cookies"):
        read_cookies(user_path(path))


def _wanted(entry: Listed, options: Options) -> Wanted:
    """A table's own cells count for more than the command's options."""
    try:
        wanted = wanted_watch(entry.url, options | entry.options)
        for url in wanted.rules.notify if "notify" in entry.options else ():
            check_target(url)
    except OutliersError as error:
        is_typed = isinstance(error, OptionError) and error.option not in entry.options
        raise OutliersError(
            f"{'' if is_typed else entry.where}{error}; nothing was added"
        ) from error
    return wanted


def _each_once(wanted: Iterable[Wanted]) -> list[Wanted]:
    return list({repr(one): one for one in wanted}.values())


def _say_what_was_added(saved: Sequence[Saved]) -> None:
    outcomes = Counter(one.outcome for one in saved)

    def watches(outcome: Outcome) -> str:
        return counted(outcomes[outcome], "watch", "watches")

    if outcomes["added"]:
        remark(f"Added {watches('added')}. `outliers watch run` makes the first visit.")
    if outcomes["updated"]:
        remark(f"Replaced the options of {watches('updated')}, and kept the history.")
    if dropped := list(dict.fromkeys(flag for one in saved for flag in one.dropped)):
        remark(
            f"That dropped {listed(dropped, len(dropped))}."
            " `outliers watch edit` changes one option and leaves the rest."
        )
    if outcomes["unchanged"]:
        remark(f"Already had {watches('unchanged')} with these options.")


def remark_on_variables(watches: Sequence[Watch]) -> None:
    texts = (t for w in watches for t in (*w.rules.notify, *w.rules.headers.values(), w.rules.data))
    if names := list(dict.fromkeys(name for text in texts for name in unset_variables(text))):
        remark(f"Set {listed(names)} in the environment of `outliers watch run`.")


@click.command(cls=RuleCommand)
@_SOME_NAMES
@click.option("--url", metavar="URL", help="Watch this address instead, and keep the history.")
@click.option("--pause/--resume", "paused", default=None, help="Stop its visits, or go on.")
@click.option("--unset", multiple=True, metavar="OPTION", help="Remove an option, such as notify.")
@RULE_OPTIONS
@STORE_OPTION
def edit(
    names: tuple[str, ...],
    url: str | None,
    unset: tuple[str, ...],
    options: Options,
    store_file: str | None,
) -> None:
    """Change some options of a watch, and leave the rest.

    A NAME is a watch's name, URL or id. An option that may be repeated replaces its earlier values,
    but --header replaces only the header of that name.

    \b
    Examples:
      outliers watch edit kettle --header "Cookie: session=4f2a"
      outliers watch edit kettle --pause
    """
    changes: Options = {}
    for word in unset:
        if not (option := option_named(word)):
            raise click.UsageError(f"--unset takes the name of an option, and {word!r} is none.")
        changes[option] = None
    if not (changes := changes | options) and not url:
        raise click.UsageError("Give an option to change; `outliers watch export NAME` shows them.")
    _check({"cookies": options.get("cookies")})
    with open_store(store_file) as store, store.transaction():
        watches = {watch.id: watch for watch in (one_watch(store, name) for name in names)}
        saved = [edit_watch(store, watch, changes, url, time.time()) for watch in watches.values()]
        forget_unused_jars(store)
    for outcome, words in (
        ("updated", "Changed {}."),
        ("unchanged", "{} had these options already."),
    ):
        if found := [_name_of(one.watch) for one in saved if one.outcome == outcome]:
            remark(words.format(listed(found)))
    remark_on_variables([one.watch for one in saved])


def _name_of(watch: Watch) -> str:
    return watch.rules.name or watch_name(watch.url, watch.rules.selector)


@click.command()
@_SOME_NAMES
@STORE_OPTION
def remove(names: tuple[str, ...], store_file: str | None) -> None:
    """Stop watching, and delete the stored versions and log.

    \b
    Example:
      outliers watch remove https://example.org/terms
    """
    with open_store(store_file) as store:
        with store.transaction():
            watches = {watch.id: watch for watch in (one_watch(store, name) for name in names)}
            waiting = sum(store.outbox.counts().values())
            for number in watches:
                store.watches.remove(number)
            forget_unused_jars(store)
            dropped = waiting - sum(store.outbox.counts().values())
        remark(f"Removed {listed([_name_of(one) for one in watches.values()])}.")
        if dropped:
            remark(f"Dropped {counted(dropped, 'alert')} that had not been delivered.")
        if store.free_share() > _MAX_FREE_SHARE:
            store.shrink()


@click.command("list")
@NAMES_ARGUMENT
@TAG_OPTION
@OUTPUT_OPTIONS
@STORE_OPTION
def list_watches(
    names: tuple[str, ...], tags: tuple[str, ...], form: str, store_file: str | None
) -> None:
    """List the watches, or the pages of those that are named.

    \b
    Example:
      outliers watch list
    """
    with open_store(store_file) as store:
        pages = require_pages(store, names, tags)
        listing = by_watch(store, pages) if names or tags else store.watches.with_pages()
        is_empty = not store.watches.count()
        if form != "table" or not is_empty:
            print_listing(listing, form, every_page=bool(names))
        undelivered = store.outbox.undelivered()
    if is_empty:
        remark(f"Nothing is watched in {store.path}. Start with `outliers watch add URL`.")
    if undelivered:
        ids = listed([str(number) for number in undelivered])
        remark(
            f"Not delivered yet: {counted(sum(undelivered.values()), 'alert')}, of the ids {ids}."
        )
