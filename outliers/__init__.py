"""Find what does not belong in web content, and say why.

The names here are the whole public library. Each loads on first use, so importing is cheap.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from outliers.auditing.findings import Audit as Audit
    from outliers.auditing.findings import AuditFinding as AuditFinding
    from outliers.errors import OutliersError as OutliersError
    from outliers.filtering.hits import Hit as Hit
    from outliers.jobs.audit.documents import audit as audit
    from outliers.jobs.detector import Detector as Detector
    from outliers.jobs.dictionary import Dictionary as Dictionary
    from outliers.jobs.filtering import filter_results as filter_results
    from outliers.jobs.ranking import rank as rank
    from outliers.ranking.findings import Finding as Finding
    from outliers.ranking.findings import Ranking as Ranking
    from outliers.scrapers.repairing import Fix as Fix
    from outliers.scrapers.repairing import Fixes as Fixes
    from outliers.scrapers.repairing import repair as repair
    from outliers.scrapers.scraping.recipe import Recipe as Recipe
    from outliers.scrapers.verifying import FieldVerdict as FieldVerdict
    from outliers.scrapers.verifying import OddRow as OddRow
    from outliers.scrapers.verifying import Profile as Profile
    from outliers.scrapers.verifying import Verdict as Verdict
    from outliers.scrapers.verifying import verify as verify
    from outliers.sources.loading import load as load
    from outliers.text.document import Document as Document
    from outliers.text.document import Skipped as Skipped
    from outliers.watching.freshness.dating import Contribution as Contribution
    from outliers.watching.history import History as History
    from outliers.watching.history import Visit as Visit
    from outliers.watching.history import history as history

_HOMES = {
    "Audit": "auditing.findings",
    "AuditFinding": "auditing.findings",
    "Contribution": "watching.freshness.dating",
    "Detector": "jobs.detector",
    "Dictionary": "jobs.dictionary",
    "Document": "text.document",
    "FieldVerdict": "scrapers.verifying",
    "Finding": "ranking.findings",
    "Fix": "scrapers.repairing",
    "Fixes": "scrapers.repairing",
    "History": "watching.history",
    "Hit": "filtering.hits",
    "OddRow": "scrapers.verifying",
    "OutliersError": "errors",
    "Profile": "scrapers.verifying",
    "Ranking": "ranking.findings",
    "Recipe": "scrapers.scraping.recipe",
    "Skipped": "text.document",
    "Verdict": "scrapers.verifying",
    "Visit": "watching.history",
    "audit": "jobs.audit.documents",
    "filter_results": "jobs.filtering",
    "history": "watching.history",
    "load": "sources.loading",
    "rank": "jobs.ranking",
    "repair": "scrapers.repairing",
    "verify": "scrapers.verifying",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'outliers' has no attribute {name!r}")
    return getattr(import_module(f"outliers.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
