"""Ending requests from another thread."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Abort:
    """Ends the requests that carry it, so that they free their host's connections at once."""

    def __init__(self) -> None:
        self.is_set = False
        self._sockets: set[socket.socket] = set()
        self._lock = threading.Lock()

    def set(self) -> None:
        with self._lock:
            self.is_set = True
            for sock in self._sockets:
                with suppress(OSError, TypeError):  # TLS inside a proxy's TLS is no real socket.
                    socket.socket.shutdown(sock, socket.SHUT_RDWR)  # Beneath any TLS.

    @contextmanager
    def watching(self, sock: socket.socket) -> Iterator[None]:
        """Wrap a read, which raises an error if it was ended."""
        with self._lock:
            self._raise_if_set()
            self._sockets.add(sock)
        try:
            yield
        finally:
            with self._lock:
                self._sockets.discard(sock)
                self._raise_if_set()

    def _raise_if_set(self) -> None:
        if self.is_set:
            raise ConnectionAbortedError
