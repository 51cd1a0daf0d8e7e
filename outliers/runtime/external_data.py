"""Name the files in which an ONNX graph keeps its weights, without the `onnx` package."""

import mmap
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

# The fields of onnx.proto that lead to a tensor's `external_data`, by their numbers.
_PARTS = {
    "model": {7: "graph", 25: "function"},
    "function": {7: "node"},
    "graph": {1: "node", 5: "tensor", 15: "sparse"},
    "node": {5: "attribute"},
    "attribute": {5: "tensor", 6: "graph", 10: "tensor", 11: "graph", 22: "sparse", 23: "sparse"},
    "sparse": {1: "tensor", 2: "tensor"},
    "tensor": {13: "entry"},
}
_KEY, _VALUE = 1, 2
_NUMBER, _SIZED = 0, 2
_FIXED_SIZES = {1: 8, 5: 4}


def data_names(graph: Path) -> list[str]:
    """Return paths from the graph's folder. A damaged graph is left for the runtime to refuse."""
    with graph.open("rb") as file:
        try:
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
                names = sorted(set(_locations(data, slice(0, len(data)), "model")))
        except (ValueError, LookupError, RecursionError):
            return []
    for name in names:
        path = PureWindowsPath(name)  # It knows both kinds of slash.
        if path.anchor or ".." in path.parts:
            raise ValueError(f"its graph names a file outside its folder, {name!r}")
    return names


def _locations(data: mmap.mmap, message: slice, kind: str) -> Iterator[str]:
    if kind == "entry":
        entry = {number: data[part] for number, part in _sized_fields(data, message)}
        if entry[_KEY] == b"location":
            yield entry[_VALUE].decode()
        return
    for number, part in _sized_fields(data, message):
        if number in _PARTS[kind]:
            yield from _locations(data, part, _PARTS[kind][number])


def _sized_fields(data: mmap.mmap, message: slice) -> Iterator[tuple[int, slice]]:
    """Yield the number and place of each string or inner message, in Protocol Buffers."""
    at = message.start
    while at < message.stop:
        tag, at = _number(data, at)
        number, encoding = divmod(tag, 8)
        if encoding == _SIZED:
            size, at = _number(data, at)
            yield number, slice(at, at + size)
            at += size
        elif encoding == _NUMBER:
            _, at = _number(data, at)
        else:
            at += _FIXED_SIZES[encoding]


def _number(data: mmap.mmap, start: int) -> tuple[int, int]:
    value = 0
    for place, byte in enumerate(data[start : start + 10]):
        value |= (byte & 127) << 7 * place
        if byte < 128:
            return value, start + place + 1
    raise ValueError("a number has no end")
