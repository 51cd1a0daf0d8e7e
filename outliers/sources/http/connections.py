"""Connections that keep a total deadline and can refuse private addresses.

A socket timeout starts afresh with each byte, so a server that drips never trips it. Here every
read gets only the time that is left. Addresses are checked where they are dialled, so a name
cannot resolve one way for the check and another way for the connection.

No public hook sees the address or an interim status, so this overrides `_new_conn` of urllib3 and
`_read_status` of http.client. `tests/test_private_seams.py` holds both.
"""

import contextlib
import http.client
import io
import ipaddress
import socket
import threading
import time
from concurrent.futures import Future
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util.connection import create_connection

from outliers.sources.http import addresses
from outliers.sources.http.aborting import Abort


class PrivateAddressError(Exception):
    """Not an OSError, so that urllib3 and requests let it through as it is."""


@dataclass(slots=True)
class Limits:
    """What holds for the exchange that this thread is making."""

    deadline: float
    public_only: bool
    abort: Abort | None = None
    reached_public: bool = False

    def seconds_left(self) -> float:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError
        return left

    def admit(self, address: str) -> None:
        self.reached_public = addresses.is_public(address)
        if self.public_only and not self.reached_public:
            raise PrivateAddressError(address)

    def admit_name(self, host: str) -> None:
        """When a proxy dials, all we can do is look the name up too. Unknown counts as public."""
        self.reached_public = True
        with contextlib.suppress(socket.gaierror):
            for address in resolve(host, None):
                self.admit(address)


LIMITS: ContextVar[Limits] = ContextVar("limits")


def resolve(host: str, port: int | None) -> list[str]:
    """Look a name up in a thread of its own, since the system's resolver takes no timeout."""
    with contextlib.suppress(ValueError):
        return [str(ipaddress.ip_address(host.strip("[]")))]
    found: Future[list[Any]] = Future()

    def look_up() -> None:
        try:
            found.set_result(socket.getaddrinfo(host, port, 0, socket.SOCK_STREAM))
        except (OSError, UnicodeError) as error:
            found.set_exception(error)

    threading.Thread(target=look_up, daemon=True).start()
    return list(dict.fromkeys(entry[4][0] for entry in found.result(LIMITS.get().seconds_left())))


class _TimedReader(io.RawIOBase):
    def __init__(self, sock: socket.socket) -> None:
        self._sock = sock
        self._file = sock.makefile("rb", buffering=0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        limits = LIMITS.get()
        self._sock.settimeout(limits.seconds_left())
        if limits.abort is None:
            return self._file.readinto(buffer)
        with limits.abort.watching(self._sock):
            return self._file.readinto(buffer)

    def close(self) -> None:
        self._file.close()
        super().close()


class _TimedResponse(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *arguments: Any, **options: Any) -> None:
        super().__init__(sock, *arguments, **options)
        untimed, self.fp = self.fp, io.BufferedReader(_TimedReader(sock))
        untimed.close()

    def _read_status(self) -> tuple[str, int, str]:
        """http.client reads past only a 100, and would take 103 Early Hints for the answer."""
        version, status, reason = super()._read_status()  # type: ignore[misc]
        return version, 100 if 102 <= status < 200 else status, reason


class _Connection(HTTPConnection):
    response_class = _TimedResponse
    _address = ""

    def connect(self) -> None:
        super().connect()
        if not self._address:  # Nothing may be sent on a connection that was not checked.
            raise RuntimeError("this release of urllib3 does not call _new_conn; use an older one")

    def _new_conn(self) -> socket.socket:
        limits = LIMITS.get()
        *others, last = resolve(self._dns_host, self.port)
        for address in others:
            # An address that never answers must leave time for the next.
            with contextlib.suppress(OSError):
                return self._dial(address, limits.seconds_left() / 3)
        return self._dial(last, limits.seconds_left())

    def _dial(self, address: str, seconds: float) -> socket.socket:
        self._address = address
        self._admit()
        sock = create_connection((address, self.port), seconds, socket_options=self.socket_options)
        sock.settimeout(max(LIMITS.get().deadline - time.monotonic(), 0.001))  # For the handshake.
        return sock

    def request(self, *arguments: Any, **options: Any) -> None:
        if self.sock is not None:  # Kept alive from a request that may have had other limits.
            self._admit()
        super().request(*arguments, **options)

    def _admit(self) -> None:
        if self.proxy is None:  # The user chose the proxy, wherever it is.
            LIMITS.get().admit(self._address)


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


POOLS = {"http": _Pool, "https": _SecurePool}
