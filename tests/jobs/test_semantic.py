import sys
from pathlib import Path

import pytest

from outliers import Detector, OutliersError, load, rank
from outliers.ranking.options import DEFAULT_MODEL
from outliers.runtime import encoder, model_files
from tests.topics import RECRUITERS, SAMPLE, documents_on, flagged_ids, ids_of

pytest.importorskip("onnxruntime")
hub = pytest.importorskip("huggingface_hub")
needs_model = pytest.mark.skipif(
    not hub.try_to_load_from_cache(DEFAULT_MODEL, model_files.QUANTISED),
    reason="the model is not downloaded",
)
COOKING, STRANGERS = documents_on("cooking", 20, length=40), documents_on("finance", 2, length=40)


@needs_model
def test_embeddings_know_meaning_and_are_cached(monkeypatch):
    encode = encoder.load_encoder(DEFAULT_MODEL)
    texts = ["The physician cured him.", "A doctor treated her patient.", "Bond yields fell."]
    vectors = encode(texts)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3
    monkeypatch.delattr(encoder._Runtime, "embed")
    assert (encode(texts) == vectors).all()


@needs_model
def test_a_text_has_the_same_vector_in_any_company(monkeypatch):
    monkeypatch.setattr(encoder, "cached_embeddings", lambda keys: {})
    encode = encoder.load_encoder(DEFAULT_MODEL)
    texts = [document.text for document in COOKING[:3] + STRANGERS] + ["cat", "dog"]
    alone = [encode([text])[0].tolist() for text in texts]
    assert encode(texts).tolist() == encode(texts[::-1])[::-1].tolist() == alone


@needs_model
def test_the_method_ranks_with_examples_a_dictionary_or_neither():
    for like in (None, documents_on("cooking", 10, 1, 40)):
        assert flagged_ids(rank(COOKING + STRANGERS, method="semantic", like=like)) == ids_of(
            STRANGERS
        )
    ranking = rank(load(SAMPLE), method="semantic", dictionary="resumes")
    assert {Path(finding.id).name for finding in ranking[:4]} == RECRUITERS
    detector = Detector(method="semantic").fit(COOKING)
    assert detector.predict(STRANGERS + documents_on("cooking", 1, 9, 40)).tolist() == [1, 1, 0]


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(OutliersError, match="cannot use the model"):
        rank(COOKING, method="semantic", model=str(tmp_path))


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(OutliersError, match=r'pip install "\.\[semantic\]"'):
        rank(COOKING, method="semantic", model="never/asked")


@needs_model
@pytest.mark.parametrize(
    ("config", "is_mean"),
    [
        ('{"pooling_mode_cls_token": false, "pooling_mode_mean_tokens": true}', True),
        ('{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}', False),
        ('{"pooling_mode": "lasttoken"}', False),
    ],
)
def test_a_model_is_pooled_as_its_folder_says(tmp_path, config, is_mean):
    folder = model_files.model_folder(DEFAULT_MODEL, model_files.QUANTISED)
    (tmp_path / "onnx").mkdir()
    for name in (model_files.QUANTISED, "tokenizer.json"):
        (tmp_path / name).symlink_to(folder / name)
    (tmp_path / "1_Pooling").mkdir()
    (tmp_path / model_files.POOLING).write_text(config)
    models = (DEFAULT_MODEL, str(tmp_path))
    usual, own = (encoder.load_encoder(model)(["A cat"])[0] for model in models)
    assert (usual @ own > 0.999) == is_mean


@needs_model
def test_a_text_is_read_up_to_the_limit():
    def last_word_counts(words):
        encode = encoder.load_encoder(DEFAULT_MODEL)
        one, other = encode(["cat " * words + end for end in ("a", "b")])
        return (one != other).any()

    # Two tokens mark the start and the end.
    assert last_word_counts(encoder.MAX_QUANTISED_TOKENS - 3)
    assert not last_word_counts(encoder.MAX_QUANTISED_TOKENS - 2)


def test_a_models_own_pooling_wins_and_a_reranker_is_refused():
    names = ["token_embeddings", "sentence_embedding"]
    assert encoder.embedding_output(names) == "sentence_embedding"
    with pytest.raises(ValueError, match="logits"):
        encoder.embedding_output(["logits"])


@pytest.mark.parametrize(
    ("model", "cause"), [("never/cached", "HF_HUB_OFFLINE"), ("./a/b", "no such folder;")]
)
def test_a_model_that_cannot_be_had_is_explained(monkeypatch, caplog, model, cause):
    monkeypatch.setattr(hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(OutliersError, match=cause):
        rank(COOKING, method="semantic", model=model)
    assert "Downloading" not in caplog.text
