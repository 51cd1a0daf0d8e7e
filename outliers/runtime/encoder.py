"""Sentence embeddings through ONNX Runtime, with a cache on disk."""

import hashlib
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from outliers.cores import usable_cores
from outliers.errors import OutliersError
from outliers.runtime.external_data import data_names
from outliers.runtime.model_files import (
    POOLING,
    QUANTISED,
    TOKENIZER,
    WEIGHTS,
    choose_weights,
    extra,
    first_line,
    model_folder,
)
from outliers.store.embeddings import cached_embeddings, save_embeddings

MAX_TOKENS = 256
# Quantised weights are there for speed, and the last quarter of the tokens adds little.
MAX_QUANTISED_TOKENS = 192
_TEXTS_BETWEEN_SAVES = 256
_POOLINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mean": lambda tokens: tokens.mean(axis=0),
    "max": lambda tokens: tokens.max(axis=0),
    "cls": lambda tokens: tokens[0],
    "lasttoken": lambda tokens: tokens[-1],
}


@dataclass(frozen=True)
class Encoder:
    """Turns texts into unit vectors. It holds only names, so it travels to other processes."""

    model: str
    weights: str = WEIGHTS

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        runtime = _load(self.model, self.weights)
        texts = [text.encode(errors="replace").decode() for text in texts]
        keys = [hashlib.sha256(f"{runtime.identity}\0{text}".encode()).digest() for text in texts]
        vectors = cached_embeddings(keys)
        missing = [(key, text) for key, text in zip(keys, texts, strict=True) if key not in vectors]
        # One text to a thread needs no padding, and gives the same vector in any company.
        # In a batch, a quantised model would round all texts on one scale.
        with ThreadPoolExecutor(usable_cores()) as pool:
            for start in range(0, len(missing), _TEXTS_BETWEEN_SAVES):
                new_keys, new_texts = zip(
                    *missing[start : start + _TEXTS_BETWEEN_SAVES], strict=True
                )
                new = dict(zip(new_keys, pool.map(runtime.embed, new_texts), strict=True))
                save_embeddings(new)
                vectors |= new
        return np.array([np.frombuffer(vectors[key], np.float32) for key in keys], dtype=float)


def load_encoder(model: str) -> Encoder:
    """Fail, or download, before any page is read."""
    for module in ("onnxruntime", "tokenizers"):
        extra(module)
    weights = choose_weights(model)
    _load(model, weights)
    return Encoder(model, weights)


class _Runtime:
    def __init__(self, folder: Path, weights: Path) -> None:
        tokenizers = extra("tokenizers")
        data = {name: (weights.parent / name).resolve() for name in data_names(weights)}
        self._session = _session(weights, data)
        self._output = embedding_output([port.name for port in self._session.get_outputs()])
        self._tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER)).compile()
        limit = MAX_QUANTISED_TOKENS if weights == folder / QUANTISED else MAX_TOKENS
        self._truncation = tokenizers.Truncation(limit)
        self._pooling = _pooling(folder / POOLING)
        files = [
            f"{file} {file.stat().st_mtime_ns}" for file in (weights.resolve(), *data.values())
        ]
        self.identity = " ".join([*files, self._pooling, str(limit)])

    def embed(self, text: str) -> bytes:
        encoding = self._tokenizer.encode(text, padding=None, truncation=self._truncation)
        ids = np.array([encoding.ids], dtype=np.int64)
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": np.arange(ids.size, dtype=np.int64)[None],
        }
        wanted = {port.name: given[port.name] for port in self._session.get_inputs()}
        tokens = np.atleast_2d(self._session.run([self._output], wanted)[0][0])
        vector = _POOLINGS[self._pooling](tokens)
        return (vector / np.linalg.norm(vector)).astype(np.float32).tobytes()


def _session(graph: Path, data: dict[str, Path]) -> Any:
    onnxruntime, providers = extra("onnxruntime"), ["CPUExecutionProvider"]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    try:
        return onnxruntime.InferenceSession(graph, options, providers)
    except Exception:
        # Some releases refuse the links of Hugging Face's cache. Other links stay refused.
        in_cache = all("blobs" in file.parts[-3:-1] for file in data.values())
        if not (data and in_cache):
            raise
    contents = [np.memmap(file, mode="r") for file in data.values()]
    sizes = [len(content) for content in contents]
    options.add_external_initializers_from_files_in_memory(list(data), contents, sizes)
    return onnxruntime.InferenceSession(graph, options, providers)


def embedding_output(names: Sequence[str]) -> str:
    """Prefer the model's own pooling. A classifier or a reranker has only logits."""
    usable = [name for name in names if "logits" not in name]
    if not usable:
        raise ValueError("it gives logits, not embeddings")
    return "sentence_embedding" if "sentence_embedding" in usable else usable[0]


def _pooling(config: Path) -> str:
    """Read how the tokens' vectors become one. sentence-transformers has two spellings for it."""
    settings = json.loads(config.read_bytes()) if config.is_file() else {}
    flags = [key for key, value in settings.items() if value is True]
    named = f"{settings.get('pooling_mode')} {flags}"
    return next((mode for mode in _POOLINGS if mode in named), "mean")


@cache
def _load(model: str, weights: str) -> _Runtime:
    folder = model_folder(model, weights)
    try:
        runtime = _Runtime(folder, folder / weights)
        runtime.embed("a trial")
    except Exception as error:  # Neither library's errors share a narrower base.
        raise OutliersError(
            f"cannot use the model {model}: {first_line(error)}; "
            f"it needs a sentence encoder in {WEIGHTS}, and {TOKENIZER}"
        ) from error
    return runtime
