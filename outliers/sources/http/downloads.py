"""The way from a URL to its page: robots.txt, turns at the host, retries and redirects."""

import base64
import math
import random
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import unquote_to_bytes, urljoin

from outliers.phrases import shortened
from outliers.sources.http import cookies, robots
from outliers.sources.http.addresses import (
    host_of,
    login_of,
    may_share_credentials,
    normal_url,
    root_of,
    without_login,
)
from outliers.sources.http.answers import Answer, status_problem
from outliers.sources.http.lifetimes import lifetime_of
from outliers.sources.http.messages import FetchSettings, Reply, Request
from outliers.sources.http.rate_limit import RateLimit
from outliers.sources.http.scheduling import Steps, Turn
from outliers.text.pages.problems import Problem

if TYPE_CHECKING:
    from outliers.sources.http.client import Client

MAX_REDIRECTS = 10

_FIRST_BACKOFF = 0.5
_MAX_BACKOFF = 30.0
_REPEATING_REDIRECTS = (307, 308)
_SCRIPTS_SAY = ("accept", "content-type")
# Any other header of the user's may be a key, whatever its name.
_HARMLESS_HEADERS = {"accept", "accept-encoding", "accept-language", "user-agent"}


class HttpTransport:
    """Gets pages from their servers. It holds what the downloads of one fetcher share."""

    def __init__(self, settings: FetchSettings, rate_limit: Callable[[str], RateLimit]) -> None:
        self.settings = settings
        self.rate_limit = rate_limit
        self.robots = robots.RobotsCache()
        self._client: Client | None = None
        self._lock = threading.Lock()

    def fetch(self, request: Request) -> Steps[Reply]:
        return Download(self, request).steps()

    def close(self) -> None:
        if self._client:
            self._client.close()

    def client(self) -> "Client":
        with self._lock:
            if self._client is None:
                from outliers.sources.http.client import Client

                self._client = Client(self.settings)
            return self._client


class Download:
    """One page being fetched."""

    def __init__(self, network: HttpTransport, request: Request) -> None:
        self._network = network
        self._settings = network.settings
        self._request = request
        self._url = without_login(normal_url(request.url))
        self._method, self._body = request.method, request.body
        self._credentials_url = request.credentials_url
        self._public = request.from_public
        self._seconds_left = self._settings.timeout
        self._max_bytes = max(self._settings.max_bytes, request.max_bytes)
        self._retries = self._redirects = 0
        self._postponed = False
        self._cookies = request.cookies
        self._lifetime = math.inf

    def steps(self) -> Steps[Reply]:
        pause = 0.0
        while True:
            problem = yield from self._await_turn(pause)
            answer = Answer(problem=problem) if problem else self._ask()
            if answer.retryable and (pause := self._backoff()):
                continue
            if answer.location is None or not self._request.follows_redirects:
                return self._reply(answer)
            if answer.status not in _REPEATING_REDIRECTS:
                self._method, self._body = "GET", None
            if problem := self._follow(answer.location):
                return self._reply(replace(answer, problem=problem))
            pause = 0

    def _await_turn(self, pause: float) -> Steps[Problem | None]:
        host = host_of(self._url)
        yield Turn(host, pause)
        rules = robots.RobotsRules()
        if not self._settings.ignore_robots and self._url != self._robots_url:
            rules = self._network.robots.rules(root_of(self._url), self._fetch_robots)
        if problem := rules.problem(self._url, self._agent):
            return problem
        rate_limit = self._network.rate_limit(host)
        while not rate_limit.claim(time.monotonic(), rules.crawl_delay(self._agent)):
            if rate_limit.is_closed(time.monotonic()):
                self._postponed = True
                return Problem("unreachable", f"not asked for, since {rate_limit.cause}")
            yield Turn(host)
        return None

    def _ask(self) -> Answer:
        answer = self._exchange()
        self._rate_limit.record(time.monotonic(), answer.status, answer.retry_after)
        if answer.timed_out and self._request.abort is None:  # A script may poll on purpose.
            self._rate_limit.record_stall(time.monotonic())
        elif answer.status and answer.location is None and self._url != self._robots_url:
            self._rate_limit.record_page()
        return answer

    def _exchange(self) -> Answer:
        client = self._network.client()
        started = time.monotonic()
        answer = client.ask(
            self._method,
            self._url,
            self._headers(),
            self._body,
            abort=self._request.abort,
            seconds=self._seconds_left,
            max_bytes=self._max_bytes,
            public_only=self._public and not self._settings.allow_private,
        )
        self._seconds_left -= time.monotonic() - started
        self._public |= answer.public
        if not answer.retryable:
            self._lifetime = min(self._lifetime, lifetime_of(answer.headers))
        # Some sites redirect until their cookie comes back.
        set_cookie = answer.headers.get("Set-Cookie", "")
        self._cookies = cookies.updated(self._cookies, self._url, set_cookie)
        return answer

    def _fetch_robots(self) -> Answer:
        """Fetch this site's robots.txt within the current turn."""
        asked = self._request
        request = Request(
            asked.url,
            headers=asked.headers,
            cookies=asked.cookies,
            found_on=asked.found_on,
            from_public=self._public,
        )
        download = Download(self._network, request)
        download._url, download._max_bytes = self._robots_url, robots.MAX_BYTES
        while True:
            answer = download._exchange()
            if "cookie" in self._headers():  # A site may replace its session at any request.
                self._cookies = download._cookies
            if answer.status is None and download._redirects and not answer.retryable:
                # A refused redirect is no verdict on the site's own address.
                refused = answer.problem is not None and answer.problem.kind == "forbidden"
                return Answer(status=404) if refused else answer
            wanted = answer.retry_after or 0
            if answer.retryable and wanted <= _MAX_BACKOFF and (pause := download._backoff()):
                time.sleep(max(pause, wanted))
            elif answer.location is None or download._follow(answer.location):
                self._rate_limit.record(time.monotonic(), answer.status, answer.retry_after)
                return answer

    def _backoff(self) -> float:
        """Use up a retry and return the seconds to wait for it, or 0 if there is none."""
        closed = self._rate_limit.is_closed(time.monotonic())
        if self._retries >= self._settings.retries or self._seconds_left <= 0 or closed:
            return 0
        self._retries += 1
        pause = _FIRST_BACKOFF * 2 ** (self._retries - 1) * random.uniform(1, 1.25)
        return min(pause, _MAX_BACKOFF)

    def _follow(self, location: str) -> Problem | None:
        self._redirects += 1
        if self._redirects > MAX_REDIRECTS:
            return Problem("unreachable", f"a redirect loop: more than {MAX_REDIRECTS} redirects")
        try:
            self._url = without_login(normal_url(urljoin(self._url, location)))
        except ValueError as error:
            return Problem("unsupported", f"redirects to {shortened(location, 80)!r}: {error}")
        return None

    def _headers(self) -> dict[str, str]:
        own = {"user-agent": self._settings.user_agent} | _login_header(self._credentials_url)
        for given in (self._settings.headers, self._request.headers):
            own |= {name.lower(): value for name, value in given.items()}
        if not may_share_credentials(self._credentials_url, self._url):
            own = {name: value for name, value in own.items() if name in _HARMLESS_HEADERS}
        paged = self._request.page_headers
        jar = cookies.header_for(self._cookies, self._url)
        cookie = cookies.merged(own.get("cookie"), jar, paged.get("cookie"))
        # A script knows what its own request must accept and carry. All else is the user's say.
        own = {**paged, **own, **{name: paged[name] for name in _SCRIPTS_SAY if name in paged}}
        if cookie:
            own["cookie"] = cookie
        if self._body is None and self._request.body is not None:
            own.pop("content-type", None)
        if self._request.validated_url in (None, self._url):
            validators = {
                "if-none-match": self._request.etag,
                "if-modified-since": self._request.last_modified,
            }
            own |= {name: value for name, value in validators.items() if value}
        return own

    def _reply(self, answer: Answer) -> Reply:
        problem, status = answer.problem, answer.status
        expected = status == 304 and (self._request.etag or self._request.last_modified)
        handed_over = answer.location and not self._request.follows_redirects
        if problem is None and status and status // 100 != 2 and not (expected or handed_over):
            problem = status_problem(status)
        return Reply(
            url=self._request.url,
            final_url=self._url,
            status=status,
            headers=answer.headers,
            body=b"" if problem and problem.kind == "too-large" else answer.body,
            problem=problem,
            public=self._public,
            postponed=self._postponed,
            cookies=self._cookies,
            lifetime=self._lifetime,
        )

    @property
    def _rate_limit(self) -> RateLimit:
        return self._network.rate_limit(host_of(self._url))

    @property
    def _robots_url(self) -> str:
        return root_of(self._url) + "/robots.txt"

    @property
    def _agent(self) -> str:
        return self._headers()["user-agent"]


def _login_header(url: str) -> dict[str, str]:
    login = login_of(url)
    if not login:
        return {}
    pair = unquote_to_bytes(login if ":" in login else login + ":")
    return {"authorization": "Basic " + base64.b64encode(pair).decode()}
