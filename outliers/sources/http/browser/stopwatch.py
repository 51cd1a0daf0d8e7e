"""A job's time on the network, without its waits for a turn."""

import time
from typing import TypeVar

from outliers.sources.http.scheduling import Steps

T = TypeVar("T")


class Stopwatch:
    def __init__(self) -> None:
        self._counted = 0.0
        self._since: float | None = None

    @property
    def is_running(self) -> bool:
        return self._since is not None

    @property
    def seconds(self) -> float:
        since = self._since
        return self._counted + (0 if since is None else time.monotonic() - since)

    def timing(self, steps: Steps[T]) -> Steps[T]:
        while True:
            self._since = time.monotonic()
            try:
                awaited = next(steps)
            except StopIteration as end:
                return end.value
            finally:
                self._counted, self._since = self.seconds, None
            yield awaited
