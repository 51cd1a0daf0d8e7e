"""Pages' histories from wherever they are kept: the watch store, saved copies, WARC or git."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path
from statistics import mode
from typing import NamedTuple

from outliers.errors import OutliersError
from outliers.files import PathLike
from outliers.jobs.archived_pages import archived_pages
from outliers.jobs.exclusions import Exclusions
from outliers.jobs.git_histories import Progress, TracedPage, traced_pages
from outliers.jobs.watch.names import each_once, find_pages
from outliers.phrases import counted
from outliers.sources.dated_files import copies_by_page
from outliers.sources.git_history import ENDINGS, Repository, is_in_checkout
from outliers.sources.http.addresses import looks_like_url
from outliers.sources.warc import REVISIT
from outliers.store.opening import Store, open_store
from outliers.text.content import Body
from outliers.text.pages.problems import Problem
from outliers.watching.changes.ignore_rules import IgnoreRules
from outliers.watching.changes.memory import Memory
from outliers.watching.changes.reading import take_snapshot
from outliers.watching.changes.snapshots import Snapshot
from outliers.watching.freshness.authored import authored_snapshot
from outliers.watching.freshness.claims import Claim, claim
from outliers.watching.freshness.dating import Dating
from outliers.watching.freshness.formulas import Formula
from outliers.watching.freshness.metrics import Metric
from outliers.watching.freshness.pieces import PieceReader
from outliers.watching.freshness.traced_dating import TracedDating
from outliers.watching.freshness.versions import Version, judged, quiet_versions, real_versions
from outliers.watching.records import WatchedPage, moment

_COPY_ENDINGS = (*ENDINGS, ".pdf", ".json", ".docx", ".xml", ".php", ".asp", ".aspx")
_ARCHIVE = re.compile(r"\.(?:warc|wet|wacz)(?:\.gz)?$", re.IGNORECASE)
_SHALLOW = "A shallow clone makes pages look new; run git fetch --unshallow"


class Trail(NamedTuple):
    """One page's real versions, oldest first, or the `trouble` that keeps it from being dated."""

    id: str
    versions: Sequence[Version]
    latest: Body | None = None
    claims: Sequence[Claim] = ()
    """Those made outside the page's body."""
    trouble: Problem | None = None
    gone: bool = False
    """Whether it had been deleted when it was last looked for."""
    place: str | None = None
    """Its path within the folder that was given, where that is not its id."""
    traced: Callable[[Metric, Formula], Dating] | None = None
    """Dates a page from git, whose versions are not kept. Call it before taking the next page."""

    def dating(self, metric: Metric, formula: Formula) -> Dating:
        return (self.traced or partial(Dating, self.versions))(metric, formula)


@dataclass
class Histories:
    """Reads one page's versions at a time, so that a site's past is never all in memory."""

    now: datetime
    store_file: PathLike | None = None
    selector: str | None = None
    ignore: IgnoreRules | None = None
    exclusions: Exclusions = field(default_factory=Exclusions)
    is_check: bool = False
    """A check must not pass on dates that make every page look new."""
    progress: Progress = lambda items, label, total: items
    remarks: list[str] = field(default_factory=list)

    def of(self, names: Sequence[str], *, git: bool) -> Iterator[Trail]:
        is_empty = True
        for trail in self._in_git(list(map(Path, names))) if git else self._saved(names):
            is_empty = False
            yield trail
        if is_empty and self.exclusions.were_used:
            raise OutliersError("--exclude leaves no page to date")
        self.remarks += (f"--exclude {one} matches no page." for one in self.exclusions.unused)

    def _saved(self, names: Sequence[str]) -> Iterator[Trail]:
        paths = [Path(name) for name in names if "://" not in name and Path(name).exists()]
        folder = _common_folder(paths)
        files = [pair for path in paths for pair in _files_in(path, folder)]
        yield from self._in_archives([path for _, path in files if _ARCHIVE.search(path.name)])
        copies = [(name, path) for name, path in files if not _ARCHIVE.search(path.name)]
        if copies := [copy for copy in copies if self.exclusions.admits(*copy)]:
            yield from self._in_copies(copies, folder)
        if watched := [name for name in names if Path(name) not in paths]:
            yield from self._in_store(watched)

    def _judged(
        self, id: str, snapshots: Iterable[Snapshot], bodies: dict[datetime, Body]
    ) -> Trail:
        visits = list(judged(snapshots, self.ignore))
        usable = [snapshot.time for snapshot, judgement in visits if judgement.usable]
        if not usable:
            return Trail(id, (), trouble=mode(one.problem for _, one in reversed(visits)))
        if len(usable) < len(visits):
            causes = sorted({one.summary for _, one in visits if not one.usable})
            left_out = counted(len(visits) - len(usable), "copy", "copies")
            self.remarks.append(f"{id}: left out {left_out} ({'; '.join(causes[:3])})")
        gone = visits[-1][1].outcome in ("gone", "parked")
        return Trail(id, real_versions(visits, self.ignore), bodies[usable[-1]], gone=gone)

    def _of_bodies(self, id: str, dated: Sequence[tuple[datetime, Body]]) -> Trail:
        if dated[-1][0] > self.now:
            self.remarks.append(f"{id}: a copy dated in the future counts as made now")
            dated = [(min(time, self.now), body) for time, body in dated]
        snapshots = (take_snapshot(body, time=time, selector=self.selector) for time, body in dated)
        return self._judged(id, snapshots, dict(dated))

    def _in_copies(self, files: list[tuple[str, Path]], folder: Path) -> Iterator[Trail]:
        pages = copies_by_page(files, folder.name)
        if undated := sum(not copy.is_dated for copies in pages.values() for copy in copies):
            if self.is_check and undated == len(files) and is_in_checkout(folder):
                raise OutliersError("cannot check ages: a checkout makes files look new; add --git")
            self.remarks.append(
                f"{counted(undated, 'file')} with no date in the name, dated by the time of saving;"
                " name copies like page-2026-03-31.html, or try --git."
            )
        for id, copies in pages.items():
            if self.exclusions.admits(id, folder / id):
                yield self._of_bodies(id, [(copy.time, Body(copy.path)) for copy in copies])

    def _in_archives(self, paths: list[Path]) -> Iterator[Trail]:
        for url, captures, last_modified in archived_pages(paths) if paths else ():
            if not self.exclusions.admits(url):
                continue
            dated = [(time, body) for time, body in captures if isinstance(body, Body)]
            if dated:
                if lost := sum(body is REVISIT for time, body in captures if time > dated[0][0]):
                    self.remarks.append(
                        f"{url}: left out {counted(lost, 'revisit record')} whose original is in"
                        " none of these archives; add the earlier ones."
                    )
                trail, last = self._of_bodies(url, dated), captures[-1][1]
                gone = trail.gone or (isinstance(last, Problem) and last.kind == "gone")
                yield trail._replace(claims=claim(last_modified, "header"), gone=gone)
            else:
                problem = next(body for _, body in captures if isinstance(body, Problem))
                yield Trail(url, (), trouble=problem)

    def _in_store(self, names: list[str]) -> Iterator[Trail]:
        with open_store(self.store_file) as store:
            pages = []
            for name in names:
                if not (found := find_pages(store, name)):
                    raise OutliersError(_unknown(name))
                pages += [page for page in found if page.status != "alias"]
            for page in each_once(store, pages):
                if self.exclusions.admits(page.url):
                    yield stored_trail(store, page, self.selector, self.ignore)[0]

    def _in_git(self, paths: list[Path]) -> Iterator[Trail]:
        documents: dict[Repository, dict[str, str]] = defaultdict(dict)
        for path in paths:
            repository = Repository.around(path)
            if not (found := repository.documents(path)):
                raise OutliersError(f"no HTML, Markdown or text is committed at {path}")
            admits, root = self.exclusions.admits, repository.root
            documents[repository] |= {one: found[one] for one in found if admits(one, root / one)}
        folder = _common_folder([path.resolve() for path in paths])
        reader = PieceReader(self.selector, self.ignore)
        for repository, blobs in documents.items():
            if repository.is_shallow:
                if self.is_check:
                    raise OutliersError(f"cannot check ages: {_SHALLOW.lower()}")
                self.remarks.append(f"{_SHALLOW}.")
            for page in traced_pages(repository, blobs, reader, self.now, self.progress):
                id = page.name if len(documents) == 1 else f"{repository.root.name}/{page.name}"
                place = (repository.root / page.name).relative_to(folder).as_posix()
                yield self._committed(id, page)._replace(place=place)

    def _committed(self, id: str, page: TracedPage) -> Trail:
        if page.trace.words:
            return Trail(id, (), page.latest, traced=partial(TracedDating, page.trace, page.reread))
        problem = authored_snapshot(page.latest, self.now, self.selector).problem
        return Trail(id, (), trouble=problem or Problem("empty", "it has no text to read"))


def stored_trail(
    store: Store, page: WatchedPage, selector: str | None = None, ignore: IgnoreRules | None = None
) -> tuple[Trail, list[int]]:
    """Return a watched page's history without its learned noise, and its versions' ids."""
    watch, reading = store.watches.get(page.watch), store.learned.reading(page.id)
    assert watch is not None
    rules = watch.rules
    id = f"{page.url} ({rules.selector})" if rules.selector else page.url
    snapshots, ids, latest = [], [], None
    for version in store.versions.of(page.id):
        body = Body(version.body, version.content_type, page.final_url or page.url)
        snapshot = take_snapshot(
            body, time=moment(version.time), selector=selector or rules.selector or None
        )
        if not snapshot.problem:
            snapshots.append(snapshot)
            ids.append(version.id)
            latest = body
    if not snapshots:
        trouble = Problem("empty", "no version is stored yet; see `outliers watch list`")
        return Trail(id, (), trouble=trouble), []
    memory = Memory.from_json(reading.memory) if reading else Memory()
    patterns = (*rules.ignore, *(ignore.patterns if ignore else ()))
    versions = quiet_versions(snapshots, memory, IgnoreRules(patterns) if patterns else None)
    claims = claim(reading.headers.get("last-modified"), "header") if reading else []
    return Trail(id, versions, latest, claims, gone=page.status == "gone"), ids


def _common_folder(paths: Sequence[Path]) -> Path:
    """Names start here, so that `copies/*` keeps the dates in its folders' names."""
    folders = {(path if path.is_dir() else path.parent).resolve() for path in paths}
    above = [{folder, *folder.parents} for folder in folders]
    shared = set.intersection(*above) if above else ()
    return max(shared, key=lambda folder: len(folder.parts), default=Path())


def _files_in(path: Path, folder: Path) -> list[tuple[str, Path]]:
    """Return files with their names: within the common folder, or as the user gave them."""
    if not path.is_dir():
        return [(path.as_posix(), path)]
    start = Path(*path.resolve().parts[len(folder.parts) :])
    files = [
        ((start / name).as_posix(), path / name)
        for name in sorted(found.relative_to(path) for found in path.rglob("*") if found.is_file())
        if not any(part.startswith(".") for part in name.parts) and _is_page(name.name)
    ]
    if not files:
        raise OutliersError(f"{path} holds no saved pages or WARC files")
    return files


def _is_page(name: str) -> bool:
    name = name.lower().removesuffix(".gz")
    has_ending = re.search(r"\.[a-z][a-z\d]{0,4}$", name)
    return not has_ending or name.endswith(_COPY_ENDINGS) or bool(_ARCHIVE.search(name))


def _unknown(name: str) -> str:
    if "://" in name or (looks_like_url(name) and not name.lower().endswith(_COPY_ENDINGS)):
        return f"{name} has no history, as it is not watched; start one with `outliers watch add`"
    return f"cannot read {name}: there is no such file, folder or watched page"
