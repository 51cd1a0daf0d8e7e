"""One request and its answer, within a deadline and a size limit. Only this uses requests."""

import contextlib
import http.client
import os
import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from requests.adapters import HTTPAdapter
from requests.utils import DEFAULT_CA_BUNDLE_PATH, get_environ_proxies, select_proxy

from outliers.sources.http import robots
from outliers.sources.http.aborting import Abort
from outliers.sources.http.addresses import root_of
from outliers.sources.http.answers import REDIRECTS, Answer, answer_from
from outliers.sources.http.connections import LIMITS, POOLS, Limits, PrivateAddressError
from outliers.sources.http.messages import FetchSettings, Headers, too_large
from outliers.text.pages.problems import Problem

_CHUNK = 65_536
_MAX_ERROR_PAGE_BYTES = 300_000
_MAX_POOLS = 64
_NETWORK_ERRORS = (OSError, ValueError, urllib3.exceptions.HTTPError, http.client.HTTPException)
_TIMEOUTS = (TimeoutError, urllib3.exceptions.ReadTimeoutError)
_USUAL_HEADERS = {
    "accept": "text/html,application/xhtml+xml,*/*;q=0.8",
    "accept-encoding": urllib3.util.make_headers(accept_encoding=True)["accept-encoding"],
}


class _Adapter(HTTPAdapter):
    """Uses our connections, and reads the trusted certificates once and not per connection."""

    def __init__(self, per_host: int) -> None:
        super().__init__(pool_connections=_MAX_POOLS, pool_maxsize=per_host)
        self.poolmanager.pool_classes_by_scheme = POOLS
        self._lock = threading.Lock()
        self._context: ssl.SSLContext | None = None

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        if proxy.lower().startswith("socks"):
            raise ValueError("SOCKS proxies are not supported; name an HTTP one with --proxy")
        if proxy.lower().startswith("https:"):
            options["proxy_ssl_context"] = self._shared_context()
        with self._lock:
            manager = super().proxy_manager_for(proxy, **options)
            manager.pool_classes_by_scheme = POOLS
        return manager

    def build_connection_pool_key_attributes(self, *arguments: Any, **options: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*arguments, **options)
        if host["scheme"] == "https":
            pool["ssl_context"] = self._shared_context()
        return host, pool

    def _shared_context(self) -> ssl.SSLContext:
        with self._lock:
            self._context = self._context or _verifying_context()
            return self._context

    def cert_verify(self, *arguments: Any, **options: Any) -> None:
        """Leave verification to the shared context."""


def _verifying_context() -> ssl.SSLContext:
    named = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE")
    if named and not Path(named).exists():
        raise ValueError(f"the certificate bundle {named} does not exist")
    # Systems set OpenSSL's variables for all programs, so those add to the bundle, if they exist.
    added = [os.environ.get("SSL_CERT_FILE"), *os.environ.get("SSL_CERT_DIR", "").split(os.pathsep)]
    bundles = [
        named or DEFAULT_CA_BUNDLE_PATH,
        *(one for one in added if one and Path(one).exists()),
    ]
    context = urllib3.util.create_urllib3_context()
    for bundle in bundles:
        context.load_verify_locations(*((None, bundle) if Path(bundle).is_dir() else (bundle,)))
    return context


class Client:
    """No Session: it would read a redirect's body without limit and add logins from .netrc."""

    def __init__(self, settings: FetchSettings) -> None:
        self._settings = settings
        self._adapter = _Adapter(settings.per_host)
        self._proxy_for = lru_cache(maxsize=1024)(self._find_proxy)

    def close(self) -> None:
        self._adapter.close()

    def ask(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        body: bytes | None,
        *,
        abort: Abort | None,
        seconds: float,
        max_bytes: int,
        public_only: bool,
    ) -> Answer:
        """Ask once. Over the limit, only as small a body as robots.txt comes back, cut short."""
        limits = Limits(time.monotonic() + seconds, public_only, abort)
        LIMITS.set(limits)
        try:
            request = requests.PreparedRequest()
            request.prepare(method, url, _USUAL_HEADERS | dict(headers), data=body)
            with self._send(request, url, limits) as response:
                return _read(response, max_bytes, limits.reached_public)
        except PrivateAddressError as error:
            reason = (
                f"a public host or a search reply led to the private address {error}; "
                "--allow-private allows it"
            )
            return Answer(problem=Problem("forbidden", reason))
        except _NETWORK_ERRORS as error:
            problem, retryable = _explain(error, self._settings.timeout)
            timed_out = any(isinstance(cause, _TIMEOUTS) for cause in _causes(error))
            return Answer(problem=problem, retryable=retryable, timed_out=timed_out)

    def _send(
        self, request: requests.PreparedRequest, url: str, limits: Limits
    ) -> requests.Response:
        proxy = self._proxy_for(root_of(url))
        if proxy:
            limits.admit_name(urlsplit(url).hostname or "")
        return self._adapter.send(
            request,
            stream=True,
            timeout=limits.seconds_left(),
            proxies={"all": proxy} if proxy else {},
        )

    def _find_proxy(self, root: str) -> str | None:
        return self._settings.proxy or select_proxy(root, get_environ_proxies(root))


def _read(response: requests.Response, max_bytes: int, public: bool) -> Answer:
    status, pairs = response.status_code, list(response.headers.items())
    if cookies := response.raw.headers.getlist("Set-Cookie"):  # Commas would not keep them apart.
        pairs.append(("Set-Cookie", "\n".join(cookies)))
    headers = Headers(pairs)
    if status in REDIRECTS or status >= 400:
        body = b""
        with contextlib.suppress(
            *_NETWORK_ERRORS
        ):  # The status says enough if the rest never comes.
            if status >= 400 or response.raw.length_remaining is not None:
                body = b"".join(_read_past(response, min(max_bytes, _MAX_ERROR_PAGE_BYTES)))
        return answer_from(status, headers, body, public=public)
    chunks = _read_past(response, max_bytes)
    if sum(map(len, chunks)) > max_bytes:
        body = b"".join(chunks) if max_bytes <= robots.MAX_BYTES else b""
        problem = too_large(max_bytes)
        return Answer(status=status, headers=headers, body=body, problem=problem, public=public)
    return answer_from(status, headers, b"".join(chunks), public=public)


def _read_past(response: requests.Response, max_bytes: int) -> list[bytes]:
    """Read the body, but stop as soon as it is longer than the limit."""
    chunks, size = [], 0
    for chunk in response.raw.stream(_CHUNK, decode_content=True):
        chunks.append(chunk)
        size += len(chunk)
        if size > max_bytes:
            break
    return chunks


def _explain(error: BaseException, timeout: float) -> tuple[Problem, bool]:
    """Return a failure in plain words, and whether another try may help."""
    causes = list(_causes(error))
    by_proxy = any(isinstance(cause, urllib3.exceptions.ProxyError) for cause in causes)
    prefix = "the proxy failed: " if by_proxy else ""
    for cause in causes:
        if isinstance(cause, urllib3.exceptions.DecodeError):
            return Problem("unreadable", "the body is not compressed as its header says"), False
        if known := _known_cause(cause, timeout):
            return Problem("unreachable", prefix + known[0]), known[1]
    root = causes[-1]
    return Problem("unreachable", prefix + str(getattr(root, "strerror", None) or root)), False


def _known_cause(cause: BaseException, timeout: float) -> tuple[str, bool] | None:
    match cause:
        case TimeoutError() | urllib3.exceptions.ReadTimeoutError():
            return f"timed out: no complete reply in {timeout:g} s", False
        case socket.gaierror():
            return "the host name was not found", cause.errno == socket.EAI_AGAIN
        case ssl.SSLCertVerificationError():
            return f"the TLS certificate is not trusted ({cause.verify_message})", False
        case ssl.SSLError():
            return f"TLS failed ({cause.reason})", isinstance(cause, ssl.SSLEOFError)
        case ConnectionRefusedError():
            return "connection refused", False
        case ConnectionError():
            return "the server dropped the connection", True
        case http.client.IncompleteRead():
            return "the reply was cut short", True
        case http.client.HTTPException():
            return "the reply is not valid HTTP", False
    return None


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """Unwrap the layers that requests and urllib3 put around a failure, outermost first."""
    while error is not None:
        yield error
        wrapped = (argument for argument in error.args if isinstance(argument, BaseException))
        error = error.__cause__ or next(wrapped, None) or error.__context__
