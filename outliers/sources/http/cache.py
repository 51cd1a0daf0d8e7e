"""Fetched pages on disk. It is disposable: whatever cannot be read or written is a miss."""

import hashlib
import json
import secrets
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from outliers.sources.http.addresses import login_of, may_share_credentials, normal_url
from outliers.sources.http.lifetimes import NO_STORE
from outliers.sources.http.messages import USER_AGENT, FetchSettings, Headers, Reply, Request
from outliers.text.pages.problems import Problem

FRESH_SECONDS = 3600
KEPT_SECONDS = 30 * 86_400

_VERSION = 1
_OWN_AGENT_IN_KEYS = "outliers/0.1 (content checker)"
"""It stands for any release's default, so that `--offline` still finds pages after an upgrade."""
_DAMAGE = (OSError, ValueError, KeyError, TypeError, zlib.error)


@dataclass(frozen=True, slots=True)
class CachedReply:
    """A cached reply. Its body stays on disk until it is wanted."""

    path: Path
    final_url: str
    headers: Headers
    failed: bool
    seconds_left: float
    """Until its server must be asked again."""

    @property
    def validators(self) -> tuple[str | None, str | None]:
        if self.failed:
            return None, None
        return self.headers.get("ETag"), self.headers.get("Last-Modified")

    @property
    def is_current(self) -> bool:
        return not self.failed and self.seconds_left > 0

    def reply(self, url: str) -> Reply | None:
        with suppress(*_DAMAGE), self.path.open("rb") as file:
            about = json.loads(file.readline())
            return Reply(
                url=url,
                final_url=about["final_url"],
                status=about["status"],
                headers=Headers(about["headers"]),
                body=zlib.decompress(file.read()),
                problem=Problem(*about["problem"]) if about["problem"] else None,
                public=about["public"],
                lifetime=self.seconds_left,
                rendered=about.get("rendered", False),
            )
        return None


class Cache:
    """One file a reply: a line of JSON, then the compressed body."""

    def __init__(self, folder: Path, settings: FetchSettings) -> None:
        self._folder, self._settings = folder, settings
        self._was_written = False

    def find(self, request: Request, *, rendered: bool = False) -> CachedReply | None:
        """Return the stored reply, however old, if this request may have it."""
        path, settings = self._path(request, rendered), self._settings
        guarded = request.from_public and not settings.allow_private
        with suppress(*_DAMAGE), path.open("rb") as file:
            about = json.loads(file.readline())
            too_large = about["size"] > max(settings.max_bytes, request.max_bytes)
            if too_large or (guarded and not about["public"]):
                return None
            age = time.time() - about["time"]
            lifetime = 0 if settings.revalidate or age < 0 else about.get("lifetime", 0)
            return CachedReply(
                path,
                final_url=about["final_url"],
                headers=Headers(about["headers"]),
                failed=bool(about["problem"]),
                seconds_left=max(min(lifetime, FRESH_SECONDS) - max(age, 0), 0),
            )
        return None

    def keep(self, request: Request, reply: Reply) -> None:
        if not _is_cacheable(reply):
            return
        path = self._path(request, reply.rendered)
        if reply.lifetime == NO_STORE:
            with suppress(OSError):
                path.unlink()
            return
        self._was_written = True
        about = {
            "time": time.time(),
            "lifetime": min(reply.lifetime, KEPT_SECONDS),
            "final_url": reply.final_url,
            "status": reply.status,
            # That cookies were set is kept, and what they were is not.
            "headers": [
                (name, "" if name == "set-cookie" else value)
                for name, value in reply.headers.items()
            ],
            "size": len(reply.body),
            "problem": reply.problem,
            "public": reply.public,
            "rendered": reply.rendered,
        }
        scratch = path.with_suffix(f".{secrets.token_hex(4)}")
        # No fsync, unlike users' files: a torn entry fails its checksum and is fetched again.
        with suppress(OSError):
            if not path.parent.is_dir():
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                path.parent.mkdir(exist_ok=True)
            scratch.write_bytes(json.dumps(about).encode() + b"\n" + zlib.compress(reply.body, 1))
            scratch.replace(path)

    def sweep(self) -> None:
        """Delete entries that are a month old, at most once a day."""
        if not self._was_written:
            return
        stamp, now = self._folder / "swept", time.time()
        with suppress(OSError):
            if stamp.exists() and now - stamp.stat().st_mtime < 86_400:
                return
            stamp.touch()
            for path in self._folder.glob("[0-9a-f][0-9a-f]/" + "[0-9a-f]" * 38 + "*"):
                if now - path.stat().st_mtime > KEPT_SECONDS:
                    path.unlink()

    def _path(self, request: Request, rendered: bool) -> Path:
        """Name an entry after everything that may change the reply, or our right to it."""
        settings = self._settings
        headers = sorted({**settings.headers, **request.headers}.items())
        rights = login_of(request.credentials_url), settings.ignore_robots, settings.allow_private
        agent = _OWN_AGENT_IN_KEYS if settings.user_agent == USER_AGENT else settings.user_agent
        key: list[object] = [normal_url(request.url), headers, agent, *rights]
        if request.cookies:
            key.append([cookie[:4] for cookie in request.cookies])
        if request.method != "GET" or not request.follows_redirects:
            # Pages share their scripts, whichever of them asks.
            paged = sorted(pair for pair in request.page_headers.items() if pair[0] != "referer")
            is_own = may_share_credentials(request.credentials_url, normal_url(request.url))
            key.append([request.method, (request.body or b"").hex(), paged, is_own])
        if rendered:
            key.append({"fragment": request.url.partition("#")[2], "wait_for": request.wait_for})
        digest = hashlib.sha256(json.dumps([_VERSION, key]).encode()).hexdigest()
        return self._folder / digest[:2] / digest[2:40]


def _is_cacheable(reply: Reply) -> bool:
    """An outage, or a refusal of our own, must not push a good copy out of the cache."""
    if reply.status is None or reply.not_modified:
        return False
    return reply.problem is None or reply.problem.kind in ("gone", "forbidden")
