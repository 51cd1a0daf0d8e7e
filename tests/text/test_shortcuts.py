"""Each quick function gives what the plain one that it stands for does."""

import random

import numpy as np
import pytest

from outliers.text.blocks import shows_at_most, visible_length
from outliers.text.words.arrays import is_among, sorted_distinct


@pytest.mark.parametrize("size", [0, 1, 300])
def test_hashes_are_matched_and_made_distinct_as_numpy_would(size):
    draw = np.random.default_rng(size)
    known = draw.integers(0, 2**64, size, dtype=np.uint64)
    # Neighbours share their leading bits, and so pass the filter.
    near = np.concatenate([known, known + np.uint64(1), known - np.uint64(1), known])
    hashes = draw.permutation(np.append(near, draw.integers(0, 2**64, 500, dtype=np.uint64)))
    assert np.array_equal(is_among(hashes, known), np.isin(hashes, known))
    assert np.array_equal(sorted_distinct(near), np.unique(near))


def test_a_limit_on_visible_text_holds_wherever_the_spaces_are():
    draw = random.Random(0)
    for _ in range(500):
        text = "".join(draw.choice("aé語 \n") * draw.randint(1, 20) for _ in range(4))
        assert shows_at_most(text, 20) == (visible_length(text) <= 20)
