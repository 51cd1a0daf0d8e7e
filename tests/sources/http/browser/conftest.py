import pytest

from outliers.sources.http import Fetcher, FetchSettings, Request
from outliers.sources.http.browser.chromium import installed_browser


@pytest.fixture(autouse=True)
def needs_chromium():
    if installed_browser() is None:
        pytest.skip("neither Chrome nor Chromium is installed")


@pytest.fixture(scope="module")
def fetcher():
    """Starting the browser costs more than most tests do."""
    with Fetcher(FetchSettings(render="always", cache=None, timeout=90, retries=0)) as shared:
        yield shared


@pytest.fixture
def render(fetcher):
    return lambda url, **options: fetcher.fetch(Request(url, **options))
