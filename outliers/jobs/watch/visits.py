"""One visit to a watched page, from the request to the transaction that records it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from outliers.errors import OutliersError
from outliers.jobs.watch.asking import request_for
from outliers.jobs.watch.links import current_links, is_alias, save_links
from outliers.jobs.watch.replies import Errand
from outliers.jobs.watch.sessions import Sessions, jar_key
from outliers.sources.crawling import final_address, site_of
from outliers.sources.http import FetchSettings, Reply, Request
from outliers.sources.http.answers import Answer
from outliers.sources.http.cookies import Cookies
from outliers.store.events import TERMINAL
from outliers.store.opening import Store
from outliers.text.pages.problems import Problem, ProblemStatus
from outliers.watching import aliases, observations, schedule
from outliers.watching.calendar import Calendar
from outliers.watching.changes.snapshots import Snapshot
from outliers.watching.health import Health, after_problem, after_reading
from outliers.watching.narrowing import snapshot_of
from outliers.watching.observations import Observation
from outliers.watching.records import Copy, Event, VisitRecord, Watch, WatchedPage
from outliers.watching.schedule import RateEstimate

_EVERY_HOST = ""
_SITE_WIDE = ("outage", "wall", "topic")


@dataclass(frozen=True)
class _JudgedVisit:
    """A visit that has been judged and not yet recorded."""

    watch: Watch
    page: WatchedPage
    reply: Reply
    observation: Observation
    now: float

    @property
    def is_start(self) -> bool:
        return self.page.url == self.watch.url

    @property
    def has_version(self) -> bool:
        return self.page.changed is not None

    @property
    def serves_for_links(self) -> bool:
        """A site's page may serve for its links alone, having no text or no selected part."""
        return bool(self.watch.rules.window and self.observation.digest and not self.has_version)


class Visitor:
    """Makes the requests of one run and records their replies."""

    def __init__(
        self, store: Store, *, notify: Sequence[str], scale: float, fetching: FetchSettings
    ) -> None:
        self._store = store
        self._notify = notify
        self._scale = scale
        self._obey_nofollow = not fetching.ignore_robots
        self._per_host = fetching.per_host
        self._sessions = Sessions(store, fetching)
        self._everywhere = Calendar(None, store.learned.calendar(_EVERY_HOST))

    def errand(self, page_id: int) -> Errand | None:
        """Pages that share cookies go one by one, since each reply may replace them."""
        if not (found := self._find(page_id)):
            return None
        watch, page = found
        key = jar_key(watch)
        if self._sessions.is_logged_in(watch) or self._store.cookie_jars.get(key):
            return Errand(page_id, key, 1)
        return Errand(page_id, f"at {site_of(page.url)}", 2 * self._per_host)

    def request(self, page_id: int) -> Request | Reply | None:
        """Return a failed reply if the page cannot be asked for, and None if it is to be left."""
        if not (found := self._find(page_id)) or found[0].rules.paused:
            return None
        watch, page = found
        try:
            cookies = self._sessions.cookies(watch)
            return request_for(watch, page, self._store.learned.reading(page.id), cookies)
        except OutliersError as error:
            problem = Problem("unreachable", f"not asked for, since {error}")
            return Reply(url=page.url, final_url=page.url, problem=problem)

    def _find(self, page_id: int) -> tuple[Watch, WatchedPage] | None:
        """The user may remove a watch at any moment."""
        page = self._store.pages.get(page_id)
        watch = page and self._store.watches.get(page.watch)
        return (watch, page) if watch and page else None

    def record(self, page_id: int, reply: Reply, now: float) -> None:
        """Keep the visit, the version, the events and their alerts, all together or not at all."""
        store = self._store
        if not (found := self._find(page_id)):
            return
        watch, page = found
        if reply.url != page.url:  # It was given another address meanwhile, and stays due.
            return
        if reply.status is not None or reply.cookies:
            self._keep_cookies(watch, reply.cookies)
        if reply.postponed:
            store.pages.save(page._replace(due=now + watch.rules.intervals.minimum))
            return
        if reply.not_modified and final_address(reply) != page.final_url:
            # The validators are another address's, so this says nothing. The page stays due.
            store.learned.forget_validators(page.id)
            return
        if page.status == "gone" and not page.readings:  # A dead link may come to life.
            page = page._replace(born_on=page.born_on or page.found_on)
        # Judging is the slow part, so it comes before the transaction, which blocks `watch add`.
        observation = self._observe(watch, page, reply, now)
        is_walled = observation.problem and observation.problem.status == "wall"
        if is_walled and not self._sessions.is_logged_in(watch):
            self._keep_cookies(watch, ())  # A paywall may count visits in a cookie.
        if is_alias(store, watch, page, reply) or self._is_other_spelling(watch, page, observation):
            self._keep_alias(watch, page, now)
            return
        links = current_links(
            store, watch, page, reply, observation, obey_nofollow=self._obey_nofollow
        )
        with store.transaction():
            if store.pages.get(page_id):
                self._keep(_JudgedVisit(watch, page, reply, observation, now), links)

    def _keep_cookies(self, watch: Watch, cookies: Cookies) -> None:
        with suppress(OutliersError):  # An edit made meanwhile may name a variable that we lack.
            self._sessions.keep(watch, cookies)

    def _observe(self, watch: Watch, page: WatchedPage, reply: Reply, now: float) -> Observation:
        if reply.problem:
            return Observation(problem=reply.problem)
        if aliases.leads_home(page, final_address(reply)):
            return Observation(problem=Problem.named("redirects-home"))
        last = self._store.learned.reading(page.id)
        if last and (reply.not_modified or last.digest == observations.digest_of(reply.body)):
            return observations.unchanged(last, reply.headers)
        before = self._as_last_read(watch, page)
        observation = observations.examine(
            _copy_of(reply, now),
            reply.headers,
            page=page,
            last=last,
            before=before,
            rules=watch.rules,
            seen=self._store.learned.fingerprints(watch.id) if watch.rules.window else (),
            known_prices=self._store.prices.since_alert(page.id),
        )
        new = observation.snapshot
        # The title must have changed, as `/page/1` may always have been a copy of the home page.
        if observation.changed and before and new and before.title != new.title:
            start = self._store.pages.find(watch.id, watch.url)
            home = self._as_last_read(watch, start) if start and start.id != page.id else None
            if home and aliases.shows_home(page, new, home):
                return Observation(problem=Problem.named("shows-home"))
        return observation

    def _as_last_read(self, watch: Watch, page: WatchedPage) -> Snapshot | None:
        copy = self._store.versions.latest_copy(page.id)
        snapshot = copy and snapshot_of(copy, page.url, watch.rules)
        return snapshot if snapshot and not snapshot.problem else None

    def _is_other_spelling(self, watch: Watch, page: WatchedPage, observation: Observation) -> bool:
        """Whether a site's page is watched already, as `/index.html` is under `/`."""
        if page.readings or page.url == watch.url or not (new := observation.snapshot):
            return False
        others = self._store.pages.among(watch.id, aliases.other_spellings(page.url))
        # Once it is known as an alias, it must not become a page by seeing a change first.
        return any(
            page.status == "alias" or aliases.look_alike(new, old)
            for other in others
            if other.depth is not None and other.status != "gone"
            if (old := self._as_last_read(watch, other))
        )

    def _keep_alias(self, watch: Watch, page: WatchedPage, now: float) -> None:
        due = None if page.depth is None else now + watch.rules.intervals.maximum
        with self._store.transaction():
            if self._store.pages.get(page.id):
                self._store.visits.add(page.id, VisitRecord(now, None, False))
                self._store.pages.save(page._replace(status="alias", visited=now, due=due))

    def _keep(self, visit: _JudgedVisit, links: list[str] | None) -> None:
        store, page, intervals = self._store, visit.page, visit.watch.rules.intervals
        new_pages = 0 if links is None else save_links(store, visit.watch, page, links)
        health, estimate = store.learned.schedule_state(page.id)
        health = self._check_health(visit, health)
        if visit.observation.problem and not visit.serves_for_links:
            due = schedule.next_try(health.failures, intervals, now=visit.now, scale=self._scale)
            pause = Answer(status=visit.reply.status, headers=visit.reply.headers).retry_after or 0
            due = max(due, visit.now + min(pause, intervals.maximum))
        else:
            estimate, due = self._plan(visit, estimate, new_pages)
        store.learned.save_schedule_state(
            page.id, health, estimate, schedule.wanted_gap(estimate, intervals)
        )
        self._keep_content(visit)
        self._keep_visit(visit, due)

    def _plan(
        self, visit: _JudgedVisit, estimate: RateEstimate, new_pages: int
    ) -> tuple[RateEstimate, float]:
        learned, intervals, now = self._store.learned, visit.watch.rules.intervals, visit.now
        host = site_of(visit.page.url)
        calendar = Calendar(self._everywhere, learned.calendar(host))
        estimate = schedule.observe(
            estimate,
            calendar,
            intervals,
            now=now,
            changed=visit.observation.changed,
            new_pages=new_pages,
        )
        learned.save_calendar(host, calendar.tallies)
        learned.save_calendar(_EVERY_HOST, self._everywhere.tallies)
        return estimate, schedule.next_visit(
            estimate, calendar, intervals, now=now, scale=self._scale
        )

    def _check_health(self, visit: _JudgedVisit, health: Health) -> Health:
        problem = visit.observation.problem
        if problem and not visit.is_start and self._site_shares(visit, problem.status):
            return health._replace(failures=health.failures + 1)
        # A site's dead links and unreadable files are logged, but they are no news.
        matters = visit.has_version or (visit.is_start and not (problem and visit.serves_for_links))
        if problem is None:
            health, event = Health(), after_reading(health) if matters else None
            # Bytes that an upgrade has made readable did not come back: they were never away.
            matters = matters and (
                visit.has_version or visit.observation.digest != visit.page.digest
            )
        else:
            health, event = after_problem(health, problem, ever_read=visit.has_version)
        if event:
            self._log(visit, replace(event, alert=event.alert and matters))
        return health

    def _site_shares(self, visit: _JudgedVisit, status: ProblemStatus) -> bool:
        """A site that is down is one event, told of its start page. If in doubt, go and see."""
        start = self._store.pages.find(visit.watch.id, visit.watch.url)
        if start is None or status not in _SITE_WIDE:
            return False
        if start.status != status and visit.has_version and visit.page.status == "ok":
            least = visit.watch.rules.intervals.minimum
            self._store.pages.bring_forward(start.id, (start.visited or visit.now) + least)
        return start.status == status and start.digest is None

    def _keep_content(self, visit: _JudgedVisit) -> None:
        store, observation, version = self._store, visit.observation, None
        if observation.reading:
            store.learned.save_reading(visit.page.id, observation.reading)
        store.learned.add_fingerprints(visit.watch.id, observation.fingerprints)
        if observation.is_version:
            version = store.versions.add(visit.page.id, *_copy_of(visit.reply, visit.now))
        elif observation.snapshot:
            store.versions.save_copy(visit.page.id, *_copy_of(visit.reply, visit.now))
        for event in observation.events:
            self._log(visit, event, version)
        for point in observation.prices:
            store.prices.add(visit.page.id, point)

    def _keep_visit(self, visit: _JudgedVisit, due: float) -> None:
        page, observation, reply = visit.page, visit.observation, visit.reply
        available, mark = observation.digest is not None, observation.mark(page)
        page = page._replace(
            status=observation.problem.status if observation.problem else "ok",
            due=due,
            first_read=page.first_read or (visit.now if available else None),
            visited=visit.now,
            changed=visit.now if observation.is_version else page.changed,
            readings=page.readings + available,
            private=not reply.public if available else page.private,
            digest=observation.digest,
            final_url=final_address(reply) if available else page.final_url,
        )
        if page.depth is None:  # This was a last look, to tell a deleted page from a moved one.
            mark, page = None, page._replace(due=None, digest=None)
            if page.status != "gone":
                page = page._replace(status="left")
                self._log(visit, Event("left", "no link in the window leads to it", alert=False))
        self._store.visits.add(page.id, VisitRecord(visit.now, mark, observation.changed))
        self._store.pages.save(page)

    def _log(self, visit: _JudgedVisit, event: Event, version: int | None = None) -> None:
        entry = self._store.events.add(visit.page.id, visit.now, event, version)
        if event.alert:
            self._store.outbox.add(entry, [TERMINAL, *visit.watch.rules.notify], from_run=False)
            self._store.outbox.add(entry, self._notify, from_run=True)


def _copy_of(reply: Reply, now: float) -> Copy:
    return Copy(now, reply.headers.get("Content-Type", ""), reply.body)
