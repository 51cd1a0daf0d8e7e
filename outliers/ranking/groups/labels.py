"""The groups of a collection's rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from outliers.errors import OutliersError
from outliers.ranking.collection import Collection

MAX_GROUPS = 5000
MIN_GROUP_SIZE = 2


class Label(NamedTuple):
    name: str
    """Rows with the same name are one group. It is empty for a row that has no label."""
    value: Any
    """As the input has it, which may be a number."""


@dataclass(frozen=True)
class Groups:
    labels: list[Label]
    """In order of name. The first is the empty one, whether or not a row has it."""
    numbers: np.ndarray
    """The place in `labels` of each page, and then of each number dump."""
    compared: np.ndarray
    """The places of the groups that hold enough distinct texts to show what belongs in them."""

    @classmethod
    def of(cls, collection: Collection, given: Sequence[Label]) -> "Groups":
        labels = sorted({label.name: label for label in [*given, Label("", None)]}.values())
        places = {label.name: place for place, label in enumerate(labels)}
        numbers = np.array([places[label.name] for label in given], dtype=int)
        distinct = np.unique(
            collection.originals_within(numbers[: len(collection.pages)])[collection.ranked]
        )
        sizes = np.bincount(numbers[distinct], minlength=len(labels))
        compared = 1 + np.flatnonzero(sizes[1:] >= MIN_GROUP_SIZE)
        if len(compared) > MAX_GROUPS:
            raise OutliersError(
                f"there are {len(compared):,} groups, and the limit is {MAX_GROUPS:,}; "
                "group by a coarser column, or split the rows"
            )
        return cls(labels, numbers, compared)
