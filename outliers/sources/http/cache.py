"""Fetched pages on disk. It is disposable: whatever cannot be read or written is a miss."""

import hashlib
import json
import re
import secrets
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from outliers.sources.http.messages import Headers, Reply
from outliers.text.pages.problems import Problem

FRESH_SECONDS = 3600
KEPT_SECONDS = 30 * 86_400

_VERSION = 1
_DAMAGE = (OSError, ValueError, KeyError, TypeError, zlib.error)
_MAX_AGE = re.compile(r"\bmax-age=(\d{1,12})|no-cache|no-store", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class CachedReply:
    """A cached reply. Its body stays on disk until it is wanted."""

    path: Path
    age: float
    final_url: str
    headers: Headers
    size: int
    failed: bool
    public: bool

    @property
    def validators(self) -> tuple[str | None, str | None]:
        if self.failed:
            return None, None
        return self.headers.get("ETag"), self.headers.get("Last-Modified")

    @property
    def is_fresh(self) -> bool:
        """A server may shorten the hour if it offers a cheap way to ask again."""
        lifetime = FRESH_SECONDS
        if any(self.validators) and (
            said := _MAX_AGE.search(self.headers.get("Cache-Control", ""))
        ):
            lifetime = min(lifetime, int(said[1] or 0))
        return not self.failed and 0 <= self.age < lifetime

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
            )
        return None


class Cache:
    """One file a reply: a line of JSON, then the compressed body."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find(self, key: object) -> CachedReply | None:
        path = self._path(key)
        with suppress(*_DAMAGE), path.open("rb") as file:
            about = json.loads(file.readline())
            return CachedReply(
                path,
                age=time.time() - about["time"],
                final_url=about["final_url"],
                headers=Headers(about["headers"]),
                size=about["size"],
                failed=bool(about["problem"]),
                public=about["public"],
            )
        return None

    def keep(self, key: object, reply: Reply) -> None:
        about = {
            "time": time.time(),
            "final_url": reply.final_url,
            "status": reply.status,
            "headers": [pair for pair in reply.headers.items() if pair[0] != "set-cookie"],
            "size": len(reply.body),
            "problem": reply.problem,
            "public": reply.public,
        }
        path = self._path(key)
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
        stamp, now = self._folder / "swept", time.time()
        with suppress(OSError):
            if stamp.exists() and now - stamp.stat().st_mtime < 86_400:
                return
            stamp.touch()
            for path in self._folder.glob("[0-9a-f][0-9a-f]/" + "[0-9a-f]" * 38 + "*"):
                if now - path.stat().st_mtime > KEPT_SECONDS:
                    path.unlink()

    def _path(self, key: object) -> Path:
        digest = hashlib.sha256(json.dumps([_VERSION, key]).encode()).hexdigest()
        return self._folder / digest[:2] / digest[2:40]
