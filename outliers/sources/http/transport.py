"""The one interface between the fetcher and whatever gets a page."""

from typing import Protocol

from outliers.sources.http.messages import Reply, Request
from outliers.sources.http.scheduling import Steps


class Transport(Protocol):
    """`HttpTransport` asks a server. The cache and the browser each wrap another transport."""

    def fetch(self, request: Request) -> Steps[Reply]:
        """Return the job that gets the reply. The request's URL is valid, and it is complete:
        nothing in it is left to the settings."""

    def close(self) -> None: ...
