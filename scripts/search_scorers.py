"""Scorers as users bring them, on three scales: logits, cosines and BM25."""

import hashlib
import json
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from search_lists import Corpus

from outliers.filtering.hits import Passage
from outliers.ranking.options import DEFAULT_MODEL
from outliers.runtime.encoder import load_encoder
from outliers.store.embeddings import cached_embeddings, save_embeddings

CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"


def bm25(query: str, texts: Sequence[str]) -> np.ndarray:
    return Corpus([("", Passage("", text)) for text in texts]).scores(query)


@cache
def embed(text: str) -> np.ndarray:
    return load_encoder(DEFAULT_MODEL)([text])[0]


def cosine(query: str, texts: Sequence[str]) -> np.ndarray:
    return np.array([embed(text) for text in texts]) @ embed(query)


def cross_encoder(query: str, texts: Sequence[str]) -> np.ndarray:
    """Return logits. They take minutes in all, so they are kept beside the embeddings."""
    keys = [hashlib.sha256(json.dumps([CROSS_ENCODER, query, t]).encode()).digest() for t in texts]
    scores = cached_embeddings(keys)
    if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in scores}:
        logits = _model().predict([(query, text) for text in missing.values()], batch_size=4)
        new = {key: logit.tobytes() for key, logit in zip(missing, logits, strict=True)}
        save_embeddings(new)
        scores |= new
    return np.frombuffer(b"".join(scores[key] for key in keys), np.float32).astype(float)


@cache
def _model() -> Any:
    try:
        from sentence_transformers import CrossEncoder
    except ImportError:
        raise SystemExit("first run fit_filter.py --cross-encode; see its --help") from None
    return CrossEncoder(CROSS_ENCODER)
