"""Where replies wait for their turn to be handed over."""

import itertools
import tempfile
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from outliers.sources.http.messages import MEGABYTE, Reply

MAX_HELD_BYTES = 64 * MEGABYTE


class ReplyBuffer:
    """Holds bodies in memory up to a limit, and the rest in temporary files."""

    def __init__(self) -> None:
        self._held = 0
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._numbers = itertools.count()
        self._lock = threading.Lock()

    def put(self, reply: Reply) -> Callable[[], Reply]:
        """Return the function that takes the reply back, once."""
        with self._lock:
            if self._held + len(reply.body) <= MAX_HELD_BYTES:
                self._held += len(reply.body)
                return lambda: self._release(reply)
            if self._folder is None:
                self._folder = tempfile.TemporaryDirectory(
                    prefix="outliers-", ignore_cleanup_errors=True
                )
            path = Path(self._folder.name, str(next(self._numbers)))
        path.write_bytes(reply.body)
        emptied = replace(reply, body=b"")
        return lambda: _refilled(emptied, path)

    def clear(self) -> None:
        if self._folder:
            self._folder.cleanup()

    def _release(self, reply: Reply) -> Reply:
        with self._lock:
            self._held -= len(reply.body)
        return reply


def _refilled(reply: Reply, path: Path) -> Reply:
    body = path.read_bytes()
    path.unlink()
    return replace(reply, body=body)
