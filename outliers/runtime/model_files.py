"""Find a sentence encoder's files: in a folder, in Hugging Face's cache, or on its hub."""

import logging
from contextlib import suppress
from pathlib import Path, PurePosixPath
from types import ModuleType

from outliers.errors import OutliersError
from outliers.extras import import_extra
from outliers.runtime.external_data import data_names

WEIGHTS = "onnx/model.onnx"
TOKENIZER = "tokenizer.json"
POOLING = "1_Pooling/config.json"


def model_folder(model: str) -> Path:
    """A cached model is never checked for a newer revision, so its scores stay as they were."""
    if Path(model).is_dir():
        return Path(model)
    hub, errors = extra("huggingface_hub"), extra("huggingface_hub.errors")
    try:
        cached = [hub.try_to_load_from_cache(model, name) for name in (TOKENIZER, WEIGHTS)]
        is_cached = all(isinstance(file, str) for file in cached)
        folder = Path(cached[0]).parent if is_cached else _download(model, hub, errors)
        # A download may have stopped between the graph and the weights that it names.
        for name in data_names(folder / WEIGHTS):
            if not (folder / (file := str(PurePosixPath(WEIGHTS).parent / name))).is_file():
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


def _download(model: str, hub: ModuleType, errors: ModuleType) -> Path:
    folder = Path(hub.hf_hub_download(model, TOKENIZER)).parent
    revision = folder.name  # So that all files come from one commit.
    with suppress(errors.EntryNotFoundError):  # Through a mirror, a 404 is the "local" kind.
        hub.hf_hub_download(model, POOLING, revision=revision)
    logging.getLogger("outliers").warning(
        "Downloading the model %s from huggingface.co, once.", model
    )
    hub.hf_hub_download(model, WEIGHTS, revision=revision)
    return folder


def extra(module: str) -> ModuleType:
    return import_extra(module, extra="semantic", purpose="the semantic method")


def first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")
