import math
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from outliers import Dictionary, OutliersError, rank
from outliers.ranking.methods import paper
from outliers.ranking.ztest import CRITICAL_VALUES, count_alike, count_higher, z_statistic
from outliers.text.words.analyzer import Analyzer
from tests.topics import WORDS, documents_on


def plain_z(p1, n1, p2, n2):
    if p1 == p2:
        return 0.0
    variance = p1 * (1 - p1) / n1 + p2 * (1 - p2) / n2
    return abs(p1 - p2) / math.sqrt(variance) if variance else math.inf


def test_table_2_gives_the_papers_counts_and_outliers():
    rows = [
        line.split()
        for line in (Path(__file__).parent / "table_2.txt").read_text().splitlines()[1:]
    ]
    counts = count_alike(np.array([row[1:-1] for row in rows], dtype=float), CRITICAL_VALUES[95])
    assert counts.tolist() == [int(row[-1]) for row in rows]
    assert {rows[index][0] for index in np.argsort(-counts)[:4]} == {"D12", "D6", "D9", "D7"}


def test_z_of_a_worked_example_and_without_variance():
    z = z_statistic(*map(np.array, ([0.6, 1, 1], [100, 5, 5], [0.4, 1, 0], [100, 9, 9])))
    assert z.tolist() == pytest.approx([0.2 / math.sqrt(0.0048), 0, math.inf])


@pytest.mark.parametrize("seed", range(10))
def test_the_count_by_sorting_equals_the_double_loop(seed):
    draw = random.Random(seed)
    proportions = [draw.choice([0.0, 1.0, 0.5, draw.random(), draw.random()]) for _ in range(80)]
    size, critical = draw.choice([3, 30, 500]), draw.choice(list(CRITICAL_VALUES.values()))
    expected = [
        sum(q > p and plain_z(p, size, q, size) > critical for q in proportions)
        for p in proportions
    ]
    values = np.array(proportions)
    assert count_higher(values, values, size, critical).tolist() == expected


@pytest.mark.parametrize("seed", range(6))
def test_the_papers_rule_equals_the_printed_double_loop(seed, monkeypatch):
    monkeypatch.setattr(paper, "_BLOCK_CELLS", 200)
    draw = random.Random(seed)
    words = WORDS["cooking"].split()
    Path("words.txt").write_text("\n".join(words[:20]))
    texts = [" ".join(draw.choices(words, k=draw.randint(8, 60))) for _ in range(25)]
    texts.append(" ".join(words[25:]))
    confidence = draw.choice([90, 95, 99])
    listed = set(Analyzer().terms(" ".join(words[:20])))
    counts = [Counter(t for t in Analyzer().terms(text) if t in listed) for text in texts]

    def z(ours, theirs):
        n1, n2 = max(ours.total(), 1), max(theirs.total(), 1)
        common = ours.keys() & theirs.keys()
        return plain_z(
            sum(ours[w] for w in common) / n1, n1, sum(theirs[w] for w in common) / n2, n2
        )

    expected = {
        str(row): sum(z(ours, theirs) < CRITICAL_VALUES[confidence] for theirs in counts)
        for row, ours in enumerate(counts)
    }
    ranking = rank(
        texts, dictionary=Dictionary.load("words.txt"), method="paper", confidence=confidence
    )
    assert {finding.id: finding.dissimilarity for finding in ranking} == expected
    assert [f.dissimilarity for f in ranking] == sorted(expected.values(), reverse=True)


def test_the_papers_rule_refuses_a_large_collection_with_advice(monkeypatch):
    monkeypatch.setattr(paper, "MAX_DOCUMENTS", 10)
    assert len(rank(documents_on("cooking", 10), method="paper")) == 10
    with pytest.raises(OutliersError, match=r"at most 10 .* use the adaptive method"):
        rank(documents_on("cooking", 11), method="paper")
