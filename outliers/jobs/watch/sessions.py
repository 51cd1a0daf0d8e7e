"""A watch's cookies: those that the user gave, and what the site has made of them since."""

from pathlib import Path

from outliers.errors import OutliersError
from outliers.sources.http import FetchSettings
from outliers.sources.http.cookies import Cookies, read_cookies
from outliers.sources.http.messages import Headers
from outliers.store.cookie_jars import Jar
from outliers.store.opening import Store
from outliers.watching.changes.links import host_of
from outliers.watching.changes.snapshots import digest
from outliers.watching.records import Watch
from outliers.watching.variables import expanded

MAX_COOKIES = 300


def jar_key(watch: Watch) -> str:
    """Watches that were given one log-in share a jar, since a site may rotate its session."""
    given = Headers(watch.rules.headers.items()).get("cookie", ""), watch.rules.cookies
    return digest(host_of(watch.url), *given) if any(given) else str(watch.id)


def forget_unused_jars(store: Store) -> None:
    store.cookie_jars.keep_only(set(map(jar_key, store.watches.all())))


def keep_given_cookies(store: Store, watch: Watch) -> None:
    """Copy a watch's cookie file into the store, so that the file need not stay."""
    if watch.rules.cookies:
        sessions = Sessions(store, FetchSettings())
        sessions.keep(watch, sessions.cookies(watch))


class Sessions:
    """The jars, as one run uses them."""

    def __init__(self, store: Store, settings: FetchSettings) -> None:
        self._jars = store.cookie_jars
        self._settings = settings
        self._files: dict[str, Cookies | OutliersError] = {}

    def cookies(self, watch: Watch) -> Cookies:
        """Raise `OutliersError` if its cookie file or variable is missing."""
        return self._jar(watch).cookies

    def keep(self, watch: Watch, cookies: Cookies) -> None:
        stored = self._jars.get(jar_key(watch))
        jar = Jar(self._jar(watch).seed, cookies[-MAX_COOKIES:])
        if jar != stored and (stored or cookies):
            self._jars.save(jar_key(watch), jar)

    def is_logged_in(self, watch: Watch) -> bool:
        """Whether the user gave it cookies."""
        headers = Headers([*self._settings.headers.items(), *watch.rules.headers.items()])
        return bool(watch.rules.cookies or self._settings.cookies or "cookie" in headers)

    def _jar(self, watch: Watch) -> Jar:
        stored = self._jars.get(jar_key(watch))
        given = self._file(watch.rules.cookies) if watch.rules.cookies else self._settings.cookies
        if isinstance(given, OutliersError):
            if stored is None:
                raise given
            return stored
        # A browser exports the cookies of every site.
        site = host_of(watch.url).split(".")[-2:]
        own = tuple(cookie for cookie in given if cookie.domain.strip(".").split(".")[-2:] == site)
        header = expanded(Headers(watch.rules.headers.items()).get("cookie", ""))
        header = header or Headers(self._settings.headers.items()).get("cookie", "")
        # The digests are listed singly, as a cookie that has merely expired is no new log-in.
        seed = {digest(cookie.name, cookie.value) for cookie in own} | {digest(header)}
        is_same = stored is not None and seed <= set(stored.seed.split())
        return stored if stored and is_same else Jar(" ".join(sorted(seed)), own)

    def _file(self, path: str) -> Cookies | OutliersError:
        if path not in self._files:
            try:
                self._files[path] = read_cookies(Path(path))
            except OutliersError as error:
                self._files[path] = error
        return self._files[path]
