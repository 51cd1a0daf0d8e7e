import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from outliers import Detector, Dictionary, OutliersError, rank
from tests.topics import documents_on


def texts_on(*arguments):
    return [document.text for document in documents_on(*arguments)]


TRAINING = texts_on("cooking", 40) + texts_on("finance", 2)
NEW = texts_on("cooking", 10, 7) + texts_on("sailing", 2)


@pytest.mark.parametrize("method", ["adaptive", "ngram"])
def test_fitting_agrees_with_rank_and_new_texts_are_judged(method):
    detector = Detector(method=method, sensitivity=0.5).fit(np.array(TRAINING))
    by_id = {finding.id: finding.score for finding in rank(TRAINING, method=method)}
    assert detector.decision_scores_.tolist() == [by_id[str(row)] for row in range(42)]
    assert detector.labels_.tolist() == [0] * 40 + [1] * 2
    assert detector.predict(TRAINING).tolist() == detector.labels_.tolist()
    assert detector.predict([*NEW, ""]).tolist() == [0] * 10 + [1, 1, 0]


@pytest.mark.parametrize("method", ["adaptive", "ngram"])
def test_a_fitted_text_is_scored_like_any_other(method):
    detector = Detector(method=method).fit(TRAINING)
    nearly = detector.decision_function([f"{text} the" for text in TRAINING])
    assert nearly == pytest.approx(detector.decision_function(TRAINING), abs=0.3)


def test_it_clones_pickles_and_ends_a_pipeline():
    detector = Detector(dictionary=Dictionary.build(texts_on("cooking", 20, 3)))
    lower = FunctionTransformer(lambda texts: [text.lower() for text in texts])
    pipeline = clone(make_pipeline(lower, detector)).set_params(detector__mixed=False).fit(TRAINING)
    assert pipeline.predict(NEW).tolist() == [0] * 10 + [1, 1]
    thawed = pickle.loads(pickle.dumps(pipeline[-1]))
    assert thawed.decision_function(NEW).tolist() == pipeline.decision_function(NEW).tolist()


def test_contamination_flags_that_share():
    assert Detector(contamination=0.25).fit_predict(TRAINING[2:]).sum() == 10


def test_misuse_is_named():
    with pytest.raises(OutliersError, match="not fitted"):
        Detector().predict(NEW)
    with pytest.raises(OutliersError, match="fits no model"):
        Detector(method="paper").fit(TRAINING)
    with pytest.raises(OutliersError, match="contamination is a share"):
        Detector(contamination="auto").fit(TRAINING)
    with pytest.raises(OutliersError, match="no vectorizer"):
        make_pipeline(TfidfVectorizer(), Detector()).fit(TRAINING)


def test_it_takes_a_column_of_a_table_with_gaps():
    table = np.array([*enumerate([*TRAINING, None, np.nan])], dtype=object)
    pipeline = make_pipeline(make_column_transformer(("passthrough", [1])), Detector())
    assert pipeline.fit(table).predict(table).tolist() == [0] * 40 + [1, 1, 0, 0]


def test_scikit_learn_scores_it_against_labels():
    scores = cross_val_score(
        Detector(), TRAINING, [0] * 40 + [1] * 2, scoring="roc_auc", cv=StratifiedKFold(2)
    )
    assert scores.tolist() == [1, 1]
