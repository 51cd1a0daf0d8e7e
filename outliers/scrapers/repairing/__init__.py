"""Find a scraper's fields again after a redesign (start at `pipeline`), or from example values."""

from outliers.scrapers.repairing.from_examples import derive_layout
from outliers.scrapers.repairing.inputs.repair_input import repair_input
from outliers.scrapers.repairing.pipeline import fixes_for, repair
from outliers.scrapers.repairing.results import Fix, Fixes

__all__ = ["Fix", "Fixes", "derive_layout", "fixes_for", "repair", "repair_input"]
