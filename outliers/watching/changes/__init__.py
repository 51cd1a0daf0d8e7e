"""Judge the versions of a page: what really changed, and what only looks as if it had.

`reading` turns a body into a snapshot, through `html_blocks`, `json_blocks`, `feeds` or
`selecting`, with a product's offer from `buy_box` and `declared_offers`. `lines` masks the noise
that `values` finds and that `memory` has learned. `judging` leaves out the posts that `pagination`
explains, compares the `main_text`, the `side_text` and the `offers`, and checks `topics`.
"""

from outliers.watching.changes.differences import Edit, Held
from outliers.watching.changes.ignore_rules import IgnoreRules
from outliers.watching.changes.judging import Judgement, judge
from outliers.watching.changes.memory import Memory
from outliers.watching.changes.pagination import fingerprints
from outliers.watching.changes.reading import check_selector, take_snapshot
from outliers.watching.changes.snapshots import Snapshot
from outliers.watching.changes.word_diffs import DiffLine, DiffPart, word_diff

__all__ = [
    "DiffLine",
    "DiffPart",
    "Edit",
    "Held",
    "IgnoreRules",
    "Judgement",
    "Memory",
    "Snapshot",
    "check_selector",
    "fingerprints",
    "judge",
    "take_snapshot",
    "word_diff",
]
