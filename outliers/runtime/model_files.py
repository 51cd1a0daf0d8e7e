"""Find a sentence encoder's files: in a folder, in Hugging Face's cache, or on its hub."""

import logging
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath
from types import ModuleType

from outliers.errors import OutliersError
from outliers.extras import import_extra
from outliers.ranking.options import DEFAULT_MODEL
from outliers.runtime.external_data import data_names

WEIGHTS = "onnx/model.onnx"
QUANTISED = "onnx/model_quantized.onnx"
TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"

_log = logging.getLogger("outliers")


def choose_weights(model: str) -> str:
    """Return the name of the model's graph, within its folder or repository.

    Nothing is known of how other models than the default were quantised, so that file comes last.
    """
    if Path(model).is_dir():
        names = (WEIGHTS, "model.onnx", QUANTISED)
        return next((name for name in names if Path(model, name).is_file()), WEIGHTS)
    return _default_weights(model) if model == DEFAULT_MODEL else WEIGHTS


@cache
def _default_weights(model: str) -> str:
    """The quantised weights span 7 bits, so their sums cannot overflow on x86 without VNNI."""
    try:
        model_folder(model, QUANTISED)
    except OutliersError:
        # Release 0.1.0 cached the full weights, and an upgrade must not need the network.
        if not _cached_folder(model, WEIGHTS):
            raise
        _log.warning("Cannot get the quantised %s, so its slower, cached weights are used.", model)
        return WEIGHTS
    return QUANTISED


def model_folder(model: str, weights: str = WEIGHTS) -> Path:
    """A cached model is never checked for a newer revision, so its scores stay as they were."""
    if Path(model).is_dir():
        return Path(model)
    hub, errors = extra("huggingface_hub"), extra("huggingface_hub.errors")
    try:
        folder = _cached_folder(model, weights) or _download(model, weights, hub, errors)
        # A download may have stopped between the graph and the weights that it names.
        for name in data_names(folder / weights):
            if not (folder / (file := str(PurePosixPath(weights).parent / name))).is_file():
                hub.hf_hub_download(model, file, revision=folder.name)
        return folder
    except Exception as error:  # The hub passes on the errors of whichever HTTP client it uses.
        causes = {
            errors.GatedRepoError: "it is gated, so accept its terms and set HF_TOKEN",
            errors.RepositoryNotFoundError: "there is no such folder or public model",
            errors.HFValidationError: "there is no such folder",
            errors.RemoteEntryNotFoundError: "it lacks a file",
            errors.LocalEntryNotFoundError: "it is not in the cache, and the hub is out of reach, "
            "is turned off by HF_HUB_OFFLINE, or does not have it",
        }
        raise OutliersError(
            f"cannot get the model {model}: {causes.get(type(error)) or first_line(error)}; "
            f"name a folder or a Hugging Face model that holds {WEIGHTS} and {TOKENIZER}"
        ) from error


def _cached_folder(model: str, weights: str) -> Path | None:
    hub = extra("huggingface_hub")
    cached = [hub.try_to_load_from_cache(model, name) for name in (TOKENIZER, weights)]
    return Path(cached[0]).parent if all(isinstance(file, str) for file in cached) else None


def _download(model: str, weights: str, hub: ModuleType, errors: ModuleType) -> Path:
    # Moving on to a newer revision would lose the cached weights, should this download fail.
    folder = _cached_folder(model, WEIGHTS) or Path(hub.hf_hub_download(model, TOKENIZER)).parent
    revision = folder.name  # So that all files come from one commit.
    with suppress(errors.EntryNotFoundError):  # Through a mirror, a 404 is the "local" kind.
        hub.hf_hub_download(model, POOLING, revision=revision)
    if not hub.constants.HF_HUB_OFFLINE:
        _log.warning("Downloading the model %s from huggingface.co, once.", model)
    hub.hf_hub_download(model, weights, revision=revision)
    return folder


def extra(module: str) -> ModuleType:
    return import_extra(module, extra="semantic", purpose="the semantic method")


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")
