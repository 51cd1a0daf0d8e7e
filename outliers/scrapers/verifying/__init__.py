"""Learn what a scraper's fields look like, and notice when they stop."""

from outliers.scrapers.verifying.profile import Profile
from outliers.scrapers.verifying.rules import Rules
from outliers.scrapers.verifying.verdicts import FieldVerdict, OddRow, Verdict
from outliers.scrapers.verifying.verification import verify

__all__ = ["FieldVerdict", "OddRow", "Profile", "Rules", "Verdict", "verify"]
