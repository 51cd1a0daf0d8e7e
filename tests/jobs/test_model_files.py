"""Models whose weights lie beside their graph, from a hub on loopback."""

import hashlib
import json
import os

import numpy as np
import pytest

from outliers import OutliersError
from outliers.runtime import encoder, model_files
from tests.conftest import SiteHandler

pytest.importorskip("onnxruntime")
hub = pytest.importorskip("huggingface_hub")
constants = pytest.importorskip("huggingface_hub.constants")

MODEL, COMMIT = "tiny/encoder", "c" * 40
FLOAT, INT64, BOOL = 1, 7, 9
TABLE = np.eye(2, 64, dtype=np.float32)
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "Whitespace"},
    "model": {
        "type": "WordPiece",
        "vocab": {"[UNK]": 0, "cat": 1},
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
    },
}


def number(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)


def message(*fields):
    """Write Protocol Buffers from pairs of a field's number in onnx.proto and its value."""
    data = b""
    for field, value in fields:
        value = value.encode() if isinstance(value, str) else value
        if isinstance(value, int):
            data += number(8 * field) + number(value)
        else:
            data += number(8 * field + 2) + number(len(value)) + value
    return data


def port(name, kind):
    return message((1, name), (2, message((1, message((1, kind))))))


def graph_with(location, place="initializer"):
    """A model that looks each token up in `TABLE`, which it keeps in the file `location`."""
    entry = message((1, "location"), (2, location))
    table = message((1, 2), (1, 64), (2, FLOAT), (8, "table"), (13, entry), (14, 1))
    output = "inner" if place == "branch" else "tokens"
    parts = [(1, message((1, "table"), (1, "input_ids"), (2, output), (4, "Gather")))]
    if place == "constant":
        value = message((1, "value"), (5, table), (20, 4))
        parts.insert(0, (1, message((2, "table"), (4, "Constant"), (5, value))))
    else:
        parts.append((5, table))
    if place == "branch":
        inner = message(*parts, (2, "branch"), (12, port(output, FLOAT)))
        arms = [(5, message((1, f"{arm}_branch"), (6, inner), (20, 5))) for arm in ("then", "else")]
        choice = message((1, "yes"), (2, "tokens"), (4, "If"), *arms)
        parts = [(1, choice), (5, message((2, BOOL), (8, "yes"), (9, b"\1")))]
    ports = (11, port("input_ids", INT64)), (12, port("tokens", FLOAT))
    return message((1, 8), (7, message(*parts, (2, "tiny"), *ports)), (8, message((2, 14))))


def files_of(location="model.onnx_data", place="initializer"):
    return {
        "tokenizer.json": json.dumps(TOKENIZER).encode(),
        "onnx/model.onnx": graph_with(location, place),
        os.path.normpath(f"onnx/{location}").replace(os.sep, "/"): TABLE.tobytes(),
    }


def save(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def vector_of_cat(model=MODEL):
    encoder._load.cache_clear()
    model_files._default_weights.cache_clear()
    return encoder.load_encoder(str(model))(["cat"])[0].tolist()


@pytest.fixture
def publish(serve, monkeypatch, tmp_path):
    site = serve({})
    monkeypatch.setattr(SiteHandler, "do_HEAD", SiteHandler.do_GET, raising=False)
    template = site.url("/{repo_id}/resolve/{revision}/{filename}")
    monkeypatch.setattr(constants, "ENDPOINT", site.url(""))
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)

    def add(files):
        for name, data in files.items():
            headers = {"X-Repo-Commit": COMMIT, "ETag": hashlib.sha256(data).hexdigest()}
            for revision in ("main", COMMIT):
                site.pages[f"/{MODEL}/resolve/{revision}/{name}"] = (200, headers, data)
        return site

    return add


@pytest.mark.parametrize("location", ["model.onnx_data", "model.onnx.data", "./parts/table"])
def test_the_files_that_a_graph_names_are_downloaded_once(publish, location):
    site = publish(files_of(location))
    assert vector_of_cat() == TABLE[1].tolist()
    site.requests.clear()
    assert vector_of_cat() == TABLE[1].tolist()
    assert site.requests == []


# It gives "cat" the other row, so that a test can tell which graph ran.
QUANTISED_FILES = {
    model_files.QUANTISED: graph_with("quantised_data"),
    "onnx/quantised_data": TABLE[::-1].tobytes(),
}


@pytest.mark.parametrize(("default", "row"), [(MODEL, 0), ("another/model", 1)])
def test_only_the_default_model_runs_quantised(publish, monkeypatch, default, row):
    monkeypatch.setattr(model_files, "DEFAULT_MODEL", default)
    site = publish(files_of() | QUANTISED_FILES)
    assert vector_of_cat() == TABLE[row].tolist()
    assert len({request.path for request in site.requests if request.path.endswith(".onnx")}) == 1


def test_cached_full_weights_serve_until_the_quantised_can_be_had(publish, monkeypatch, caplog):
    site = publish(files_of() | QUANTISED_FILES)
    assert vector_of_cat() == TABLE[1].tolist()
    monkeypatch.setattr(model_files, "DEFAULT_MODEL", MODEL)
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert vector_of_cat() == TABLE[1].tolist()
    assert "slower, cached weights" in caplog.text
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    assert vector_of_cat() == TABLE[0].tolist()
    site.requests.clear()
    assert vector_of_cat() == TABLE[0].tolist()
    assert site.requests == []


def test_a_folder_runs_quantised_only_if_it_has_nothing_else(tmp_path):
    save(tmp_path, files_of() | QUANTISED_FILES)
    assert vector_of_cat(tmp_path) == TABLE[1].tolist()
    (tmp_path / model_files.WEIGHTS).unlink()
    assert vector_of_cat(tmp_path) == TABLE[0].tolist()


@pytest.mark.parametrize(("before", "is_read"), [(255, True), (256, False)])
def test_full_weights_read_256_tokens(tmp_path, before, is_read):
    save(tmp_path, files_of())
    vector = encoder.load_encoder(str(tmp_path))(["dog " * before + "cat"])[0]
    assert (vector[1] > 0) == is_read


def test_a_download_that_stopped_after_the_graph_is_finished(publish):
    files = files_of()
    data = {"onnx/model.onnx_data": files.pop("onnx/model.onnx_data")}
    publish(files)
    with pytest.raises(OutliersError, match="cannot get the model"):
        vector_of_cat()
    publish(data)
    assert vector_of_cat() == TABLE[1].tolist()


@pytest.mark.parametrize("place", ["constant", "branch"])
def test_weights_are_found_anywhere_in_the_graph(publish, place):
    publish(files_of(place=place))
    assert (model_files.model_folder(MODEL) / "onnx/model.onnx_data").is_file()


def move_blobs(folder, store):
    """Link on to `<store>/<two digits>/<hash>`, as the hub does with files that come by Xet."""
    for link in folder.glob("onnx/*"):
        blob = link.resolve()
        moved = store / blob.name[:2] / blob.name
        moved.parent.mkdir(parents=True, exist_ok=True)
        blob.rename(moved)
        blob.symlink_to(moved)


@pytest.mark.skipif(os.name == "nt", reason="the cache may hold no links")
@pytest.mark.parametrize("store", ["hub/blobs", "another-disk/blobs"])
def test_a_model_loads_from_the_blobs_that_cached_models_share(publish, tmp_path, store):
    publish(files_of())
    move_blobs(folder := model_files.model_folder(MODEL), tmp_path / store)
    assert vector_of_cat() == vector_of_cat(folder) == TABLE[1].tolist()


def test_new_weights_under_the_same_graph_give_new_embeddings(tmp_path):
    save(tmp_path, files_of())
    assert vector_of_cat(tmp_path) == TABLE[1].tolist()
    save(tmp_path, {"onnx/model.onnx_data": TABLE[::-1].tobytes()})
    os.utime(tmp_path / "onnx/model.onnx_data", (1, 1))
    assert vector_of_cat(tmp_path) == TABLE[0].tolist()


def test_a_graph_may_not_name_a_file_outside_its_folder(publish):
    site = publish(files_of("../table"))
    with pytest.raises(OutliersError, match="outside its folder"):
        vector_of_cat()
    assert not any("table" in request.path for request in site.requests)


@pytest.mark.parametrize("graph", [b"", b"\xff" * 50, graph_with("model.onnx_data")[:60]], ids=len)
def test_a_damaged_graph_is_refused(publish, graph):
    publish(files_of() | {"onnx/model.onnx": graph})
    with pytest.raises(OutliersError, match="cannot use the model"):
        vector_of_cat()
