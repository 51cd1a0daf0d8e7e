"""A site's links: its home page, its menus, and how well each page is vouched for."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import takewhile

import numpy as np
from scipy import sparse

from outliers.auditing.addresses import FROM_ROOT, LOCAL, host_in, key_of, path_in
from outliers.auditing.reading.batch import AuditBatch, Place
from outliers.text.pages.home_page import is_home_page

_MIN_MENU_SHARE = 0.25
_MIN_OWN_HOST_PAGES = 3
_MIN_OWN_HOST_SHARE = 0.2
_DAMPING = 0.85
_STEPS = 30
_NOWHERE = "?"


class Structure:
    def __init__(
        self, names: Sequence[Sequence[str]], batches: Sequence[AuditBatch], readable: np.ndarray
    ) -> None:
        """`names` has each page's location, and then any other; an example has none."""
        self.keys = [key_of(own[0]) if own else _NOWHERE for own in names]
        self._rows = {key_of(name): row for row, own in enumerate(names) for name in own[1:]}
        for row in np.argsort(readable, kind="stable").tolist():
            self._rows[self.keys[row]] = row
        self.root = _root_of([own[0] for own in names if own])
        """What the keys of all pages start with."""
        self._hosts = {host_in(key) for key in self.keys}
        self.own_hosts = self._hosts | self._other_names(batches)
        self.missing: dict[str, list[int]] = defaultdict(list)
        """The pages that link to each file that is not among the documents."""
        self.links = self._links(batches, len(names))
        """1 where the page of the row links to the page of the column."""
        self.inbound = self.links.sum(axis=0)
        self.homes = self._homes(readable)
        self.menu = self._menu(readable)
        self.trust = self._trust()
        """TrustRank from the home page (Gyöngyi and others, 2004); 0 where no links lead."""

    def row_of(self, key: str) -> int:
        """Return the page that a link leads to, or -1."""
        if key in self._rows:
            return self._rows[key]
        key = self.absolute(key)
        return self._rows.get(key, -1 if host_in(key) else self._rows.get(key + ".html", -1))

    def is_own(self, host: str) -> bool:
        """Whether a host is the site's, or lies under it or above it."""
        parents = (host.split(".", depth)[-1] for depth in range(host.count(".") + 1))
        return not self.own_hosts.isdisjoint(parents) or host_in(self.root).endswith(f".{host}")

    def absolute(self, key: str) -> str:
        if key.startswith(FROM_ROOT):
            return self.root + key[1:]
        if (host := host_in(key)) in self.own_hosts and host not in self._hosts:
            return self.site_root + path_in(key)
        return key

    @property
    def site_root(self) -> str:
        return host_in(self.root) or self.root

    def _other_names(self, batches: Sequence[AuditBatch]) -> set[str]:
        """A copy of a site, in a folder or on a test server, may link to the live host."""
        hosts = {
            key: batch.hosts[host]
            for batch in batches
            for key, host in zip(
                batch.link_keys.values(),
                batch.link_hosts[list(batch.link_keys)].tolist(),
                strict=True,
            )
        }
        paths = [(host, key[len(host) :]) for key, host in hosts.items() if key != host]
        root = self.site_root
        linked = Counter(host for host, _ in paths)
        matched = Counter(host for host, path in paths if root + path in self._rows)
        return {
            host
            for host, pages in matched.items()
            if pages >= max(_MIN_OWN_HOST_PAGES, _MIN_OWN_HOST_SHARE * linked[host])
        }

    def _links(self, batches: Sequence[AuditBatch], size: int) -> sparse.csr_array:
        from_root: dict[str, bool] = {}
        edges, start = [np.empty((2, 0), np.int32)], 0
        for batch in batches:
            rows = np.array([self.row_of(key) for key in batch.targets], np.int32)
            pages, targets = batch.edges
            edges.append(np.array([pages + start, rows[targets]], np.int32))
            is_file = np.array([key[:1] in ("", "/", FROM_ROOT) for key in batch.targets], bool)
            for page, target in batch.edges[:, ((rows < 0) & is_file)[targets]].T.tolist():
                self.missing[batch.targets[target]].append(page + start)
            pairs = zip(batch.targets, rows.tolist(), strict=True)
            from_root.update((key, row >= 0) for key, row in pairs if key[:1] == FROM_ROOT)
            of_texts = np.full(len(batch.hashes), -1, np.int32)
            for text in np.flatnonzero(batch.by_host(self.own_hosts.__contains__)).tolist():
                of_texts[text] = self.row_of(batch.link_keys[text])
            shown = (batch.snippets.places == Place.LINK) & (batch.snippets.parts < 0)
            pages, texts = batch.snippets.pages[shown], batch.snippets.texts[shown]
            edges.append(np.array([pages + start, of_texts[texts]], np.int32))
            for row, page in enumerate(batch.pages, start):
                if others := [self.row_of(key) for key in page.translations]:
                    edges.append(np.array([[row] * len(others), others], np.int32))
            start += len(batch.pages)
        if 2 * sum(from_root.values()) < len(from_root):  # The folder is not the site's root.
            for key in from_root:
                self.missing.pop(key, None)
        sources, targets = np.hstack(edges)
        is_page = np.array([key != _NOWHERE for key in self.keys], bool)
        kept = (targets >= 0) & (sources != targets) & is_page[sources]
        entries = (np.ones(kept.sum(), np.float32), (sources[kept], targets[kept]))
        links = sparse.csr_array(entries, shape=(size, size))
        links.data[:] = 1
        return links

    def _homes(self, readable: np.ndarray) -> np.ndarray:
        """The page at the root of what was given, else the one that most others link to."""
        rows = [
            row
            for row, key in enumerate(self.keys)
            if key == self.root or (host_in(key) and is_home_page(key) and "#" not in key)
        ]
        rows = [row for row in rows if readable[row]]
        if not rows and (self.inbound * readable).any():
            best = np.flatnonzero(self.inbound * readable == (self.inbound * readable).max())
            rows = [min(best.tolist(), key=lambda row: (len(self.keys[row]), self.keys[row]))]
        return np.array(rows, dtype=int)

    def _menu(self, readable: np.ndarray) -> np.ndarray:
        """Mark the home page, and the pages that it and many others link to."""
        from_home = self.links[self.homes].sum(axis=0) > 0
        menu = from_home & (self.inbound >= max(2, _MIN_MENU_SHARE * readable.sum()))
        menu[self.homes] = True
        return menu & readable

    def _trust(self) -> np.ndarray:
        seeds = self.menu / max(self.menu.sum(), 1)
        outbound, trust = np.maximum(self.links.sum(axis=1), 1), seeds
        for _ in range(_STEPS):
            trust = (1 - _DAMPING) * seeds + _DAMPING * ((trust / outbound) @ self.links)
        # Rounded, so that the order of the sums above cannot break a tie.
        return trust.astype(np.float32).astype(float)


def _root_of(locations: list[str]) -> str:
    keys = list(map(key_of, locations))
    if not keys:
        return ""
    if all(location.startswith(LOCAL) for location in locations):
        keys = [key_of(location[: location.rfind("/") + 1]) for location in locations]
    else:
        host = Counter(filter(None, map(host_in, keys))).most_common(1)
        keys = [key for key in keys if host and host_in(key) == host[0][0]] or keys
    paths = [key.partition("?")[0].partition("#")[0].split("/") for key in keys]
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(min(paths), max(paths), strict=False))
    return "/".join(name for name, _ in shared)
