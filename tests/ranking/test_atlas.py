import random

import numpy as np
from scipy.spatial.distance import cdist

from outliers import Document
from outliers.ranking.collection import Collection
from outliers.reports.map import atlas
from outliers.runtime.local_batches import read_locally
from outliers.text.batches import Reading
from outliers.text.words.analyzer import Analyzer

TOPICS = {
    "food": "flour sugar butter oven whisk dough lemon cream bake salt yeast honey",
    "sea": "hull mast anchor tide harbour sail keel deck rope wave gull buoy",
    "law": "court judge appeal clause statute jury verdict plea bail oath writ tort",
}


def mapped(ids=(), order=1, most=None):
    chance = random.Random(0)
    common = [f"word{a}{b}" for a in "bcdfgh" for b in "klmnpr"]
    documents = [
        Document(f"{topic} {number}", " ".join(chance.choices(words.split() * 2 + common, k=40)))
        for topic, words in TOPICS.items()
        for number in range(20)
    ]
    collection = Collection(read_locally(documents[:most:order], Reading(), 1))
    return atlas.map_collection(collection, Analyzer(), ids)


def test_pages_lie_beside_pages_of_their_topic_under_its_words():
    chart = mapped()
    topics = np.array([id.split()[0] for id in chart.places])
    points = np.array(list(chart.places.values()))
    assert (topics[cdist(points, points).argsort()[:, 1:6]] == topics[:, None]).all()
    assert chart.regions
    for place, words in chart.regions:
        topic = topics[cdist([place], points).argmin()]
        assert words.split(", ")[0] in TOPICS[topic]


def test_the_map_is_a_sample_with_the_named_pages_whatever_the_order(monkeypatch):
    monkeypatch.setattr(atlas, "SAMPLE_SIZE", 12)
    named = [f"law {number}" for number in range(8)]
    places = mapped(named).places
    assert set(named) <= set(places) and 12 < len(places) <= 20
    assert mapped(named, order=-1).places == places


def test_a_map_needs_five_pages():
    assert mapped(most=4) is None
    assert len(mapped(most=5).places) == 5
