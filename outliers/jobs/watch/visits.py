"""One visit to a watched page, from the request to the transaction that records it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from outliers.jobs.watch.links import current_links, is_alias, save_links
from outliers.sources.crawling import site_of, without_tracking
from outliers.sources.http import Reply, Request
from outliers.sources.http.answers import Answer
from outliers.store.events import TERMINAL
from outliers.store.opening import Store
from outliers.text.problems import Problem, ProblemStatus
from outliers.watching import schedule, sightings, twins
from outliers.watching.calendar import Calendar
from outliers.watching.changes import Snapshot
from outliers.watching.health import Health, after_problem, after_reading
from outliers.watching.records import Copy, Event, Page, Visit, Watch
from outliers.watching.schedule import Rhythm
from outliers.watching.sightings import Sighting

_EVERY_HOST = ""
_SITE_WIDE = ("outage", "wall", "topic")


@dataclass(frozen=True)
class _Call:
    """A visit that has been judged and not yet recorded."""

    watch: Watch
    page: Page
    reply: Reply
    sighting: Sighting
    now: float

    @property
    def is_start(self) -> bool:
        return self.page.url == self.watch.url

    @property
    def has_version(self) -> bool:
        return self.page.changed is not None

    @property
    def is_signpost(self) -> bool:
        """A site's page may serve for its links alone, having no text or no selected part."""
        return bool(self.watch.rules.window and self.sighting.digest and not self.has_version)


class Visitor:
    """Makes the requests of one run and records their replies."""

    def __init__(
        self, store: Store, *, notify: Sequence[str], scale: float, obey_nofollow: bool
    ) -> None:
        self._store = store
        self._notify = notify
        self._scale = scale
        self._obey_nofollow = obey_nofollow
        self._everywhere = Calendar(None, store.learned.calendar(_EVERY_HOST))

    def request(self, watch: Watch, page: Page) -> Request:
        etag, modified = sightings.validators(page, self._store.learned.reading(page.id))
        is_start = page.url == watch.url
        return Request(
            page.url,
            headers=watch.rules.headers,
            etag=etag,
            last_modified=modified,
            from_public=not (is_start or page.private),
            found_on=None if is_start else watch.url,
        )

    def record(self, page_id: int, reply: Reply, now: float) -> None:
        """Keep the visit, the version, the events and their alerts, all together or not at all."""
        store = self._store
        # The user may remove a watch at any moment.
        if not (page := store.pages.get(page_id)) or not (watch := store.watches.get(page.watch)):
            return
        if reply.postponed:
            store.pages.save(page._replace(due=now + watch.rules.intervals.least))
            return
        if reply.not_modified and without_tracking(reply.final_url) != page.final_url:
            # The validators are another address's, so this says nothing. The page stays due.
            store.learned.forget_validators(page.id)
            return
        if page.status == "gone" and not page.readings:  # A dead link may come to life.
            page = page._replace(born_on=page.born_on or page.found_on)
        # Judging is the slow part, so it comes before the transaction, which blocks `watch add`.
        sighting = self._sight(watch, page, reply, now)
        if is_alias(store, watch, page, reply) or self._has_twin(watch, page, sighting):
            self._keep_alias(watch, page, now)
            return
        links = current_links(watch, page, reply, sighting, obey_nofollow=self._obey_nofollow)
        with store.transaction():
            if store.pages.get(page_id):
                self._keep(_Call(watch, page, reply, sighting, now), links)

    def _sight(self, watch: Watch, page: Page, reply: Reply, now: float) -> Sighting:
        if reply.problem:
            return Sighting(problem=reply.problem)
        if twins.leads_home(page, without_tracking(reply.final_url)):
            return Sighting(problem=Problem.named("redirects-home"))
        last = self._store.learned.reading(page.id)
        if last and (reply.not_modified or last.digest == sightings.digest_of(reply.body)):
            return sightings.unchanged(last, reply.headers)
        before = self._as_last_read(watch, page)
        sighting = sightings.examine(
            _copy_of(reply, now),
            reply.headers,
            page=page,
            last=last,
            before=before,
            rules=watch.rules,
            seen=self._store.learned.fingerprints(watch.id) if watch.rules.window else (),
        )
        new = sighting.snapshot
        # The title must have changed, as `/page/1` may always have been a copy of the home page.
        if sighting.changed and before and new and before.title != new.title:
            start = self._store.pages.find(watch.id, watch.url)
            home = self._as_last_read(watch, start) if start and start.id != page.id else None
            if home and twins.shows_home(page, new, home):
                return Sighting(problem=Problem.named("shows-home"))
        return sighting

    def _as_last_read(self, watch: Watch, page: Page) -> Snapshot | None:
        copy = self._store.versions.latest_copy(page.id)
        snapshot = copy and sightings.snapshot_of(copy, page.url, watch.rules)
        return snapshot if snapshot and not snapshot.problem else None

    def _has_twin(self, watch: Watch, page: Page, sighting: Sighting) -> bool:
        """Whether a site's page is watched already, as `/index.html` is under `/`."""
        if page.readings or page.url == watch.url or not (new := sighting.snapshot):
            return False
        others = self._store.pages.among(watch.id, twins.other_spellings(page.url))
        # Once it is known as a twin, it must not become a page by seeing a change first.
        return any(
            page.status == "alias" or twins.look_alike(new, old)
            for other in others
            if other.depth is not None and other.status != "gone"
            if (old := self._as_last_read(watch, other))
        )

    def _keep_alias(self, watch: Watch, page: Page, now: float) -> None:
        due = None if page.depth is None else now + watch.rules.intervals.greatest
        with self._store.transaction():
            if self._store.pages.get(page.id):
                self._store.visits.add(page.id, Visit(now, None, False))
                self._store.pages.save(page._replace(status="alias", visited=now, due=due))

    def _keep(self, call: _Call, links: list[str] | None) -> None:
        store, page, intervals = self._store, call.page, call.watch.rules.intervals
        new_pages = 0 if links is None else save_links(store, call.watch, page, links)
        health, rhythm = store.learned.schedule_state(page.id)
        health = self._check_health(call, health)
        if call.sighting.problem and not call.is_signpost:
            due = schedule.next_try(health.failures, intervals, now=call.now, scale=self._scale)
            pause = Answer(status=call.reply.status, headers=call.reply.headers).retry_after or 0
            due = max(due, call.now + min(pause, intervals.greatest))
        else:
            rhythm, due = self._plan(call, rhythm, new_pages)
        store.learned.save_schedule_state(
            page.id, health, rhythm, schedule.wanted_gap(rhythm, intervals)
        )
        self._keep_content(call)
        self._keep_visit(call, due)

    def _plan(self, call: _Call, rhythm: Rhythm, new_pages: int) -> tuple[Rhythm, float]:
        learned, intervals, now = self._store.learned, call.watch.rules.intervals, call.now
        host = site_of(call.page.url)
        calendar = Calendar(self._everywhere, learned.calendar(host))
        rhythm = schedule.observe(
            rhythm, calendar, intervals, now=now, changed=call.sighting.changed, new_pages=new_pages
        )
        learned.save_calendar(host, calendar.tallies)
        learned.save_calendar(_EVERY_HOST, self._everywhere.tallies)
        return rhythm, schedule.next_visit(rhythm, calendar, intervals, now=now, scale=self._scale)

    def _check_health(self, call: _Call, health: Health) -> Health:
        problem = call.sighting.problem
        if problem and not call.is_start and self._site_shares(call, problem.status):
            return health._replace(failures=health.failures + 1)
        # A site's dead links and unreadable files are logged, but they are no news.
        matters = call.has_version or (call.is_start and not (problem and call.is_signpost))
        if problem is None:
            health, event = Health(), after_reading(health) if matters else None
        else:
            health, event = after_problem(health, problem, ever_read=call.has_version)
        if event:
            self._log(call, replace(event, alert=event.alert and matters))
        return health

    def _site_shares(self, call: _Call, status: ProblemStatus) -> bool:
        """A site that is down is one event, told of its start page. If in doubt, go and see."""
        start = self._store.pages.find(call.watch.id, call.watch.url)
        if start is None or status not in _SITE_WIDE:
            return False
        if start.status != status and call.has_version and call.page.status == "ok":
            least = call.watch.rules.intervals.least
            self._store.pages.bring_forward(start.id, (start.visited or call.now) + least)
        return start.status == status and start.digest is None

    def _keep_content(self, call: _Call) -> None:
        store, sighting, version = self._store, call.sighting, None
        if sighting.reading:
            store.learned.save_reading(call.page.id, sighting.reading)
        store.learned.add_fingerprints(call.watch.id, sighting.fingerprints)
        if sighting.is_version:
            version = store.versions.add(call.page.id, *_copy_of(call.reply, call.now))
        elif sighting.snapshot:
            store.versions.save_copy(call.page.id, *_copy_of(call.reply, call.now))
        if sighting.event:
            self._log(call, sighting.event, version)

    def _keep_visit(self, call: _Call, due: float) -> None:
        page, sighting, reply = call.page, call.sighting, call.reply
        available, mark = sighting.digest is not None, sighting.mark(page)
        page = page._replace(
            status=sighting.problem.status if sighting.problem else "ok",
            due=due,
            first_read=page.first_read or (call.now if available else None),
            visited=call.now,
            changed=call.now if sighting.is_version else page.changed,
            readings=page.readings + available,
            private=not reply.public if available else page.private,
            digest=sighting.digest,
            final_url=without_tracking(reply.final_url) if available else page.final_url,
        )
        if page.depth is None:  # This was a last look, to tell a deleted page from a moved one.
            mark, page = None, page._replace(due=None, digest=None)
            if page.status != "gone":
                page = page._replace(status="left")
                self._log(call, Event("left", "no link in the window leads to it", alert=False))
        self._store.visits.add(page.id, Visit(call.now, mark, sighting.changed))
        self._store.pages.save(page)

    def _log(self, call: _Call, event: Event, version: int | None = None) -> None:
        entry = self._store.events.add(call.page.id, call.now, event, version)
        if event.alert:
            self._store.outbox.add(entry, [TERMINAL, *call.watch.rules.notify], from_run=False)
            self._store.outbox.add(entry, self._notify, from_run=True)


def _copy_of(reply: Reply, now: float) -> Copy:
    return Copy(now, reply.headers.get("Content-Type", ""), reply.body)
