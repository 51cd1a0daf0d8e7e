"""Import both fixtures. Every name is 127.0.0.1, so nothing leaves here even if a guard fails."""

import socket
import time

import pytest

from outliers.sources.http import addresses, connections


@pytest.fixture(autouse=True)
def resolver(monkeypatch):
    real = socket.getaddrinfo

    def look_up(host, *arguments, **options):
        if host == "missing.test":
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        if host == "stuck.test":
            time.sleep(3)
        return real("127.0.0.1", *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)


@pytest.fixture
def public(monkeypatch):
    """Let public.test pass for a public host, under an address that only the tests know."""
    real = connections.resolve
    monkeypatch.setattr(
        connections,
        "resolve",
        lambda host, port: ["127.0.0.2"] if host == "public.test" else real(host, port),
    )
    monkeypatch.setattr(addresses, "is_public", lambda address: address == "127.0.0.2")


def named(site, host, path="/"):
    return site.url(path).replace("127.0.0.1", host)
