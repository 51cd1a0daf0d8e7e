import pytest

from outliers.sources.http import downloads


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(downloads, "_FIRST_BACKOFF", 0.01)
