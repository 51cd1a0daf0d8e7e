from pathlib import Path

import pytest

from outliers.sources.http.browser.chromium import installed_browser
from tests.sources.http.browser.pages import app


@pytest.mark.skipif(installed_browser() is None, reason="neither Chrome nor Chromium is installed")
def test_the_page(manual, serve):
    site = serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /drafts",
            "/about": "<p>We grow pears.",
            "/app": app("show('Pears are sold out.')"),
            "/orders": lambda request: request.headers["Cookie"] and "<p>You ordered two crates.",
        }
    )
    Path("cookies.txt").write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t1")
    manual.run("docs/fetching.md", replace={"https://example.org": site.url("")})
    pages = [request for request in site.requests if request.path != "/robots.txt"]
    assert [request.path for request in pages] == ["/about", "/app", "/orders"]
    assert pages[0].headers["Accept-Language"] == "en"
