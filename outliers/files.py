"""Reading and replacing users' files."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from outliers.errors import OutliersError

PathLike = str | os.PathLike[str]

# The domain tells the detector to expect Western Europe, where "£5" could also be Polish "Ł5".
_WESTERN_ORIGIN = "file://local.uk/"


def encoding_of(data: bytes, content_type: str | None = None) -> str:
    """Return the encoding of bytes that are not HTML, so that a quoted meta tag has no say."""
    from w3lib.encoding import html_encoding

    return html_encoding(content_type, data.replace(b"<", b" "), url=_WESTERN_ORIGIN)


def decode_text(data: bytes, name: str) -> str:
    """Return the text of a list or table, in whichever encoding it was saved."""
    text = data.decode(encoding_of(data), errors="replace").removeprefix("\ufeff")
    if "\0" in text:
        raise OutliersError(f"{name} is not a text file")
    return text


def user_path(name: PathLike) -> Path:
    """Expand `~`. Path's own method raises for a name such as `~draft.txt`."""
    return Path(os.path.expanduser(name))  # noqa: PTH111


def read_text(path: PathLike) -> str:
    try:
        return decode_text(Path(path).read_bytes(), str(path))
    except OSError as error:
        raise OutliersError(f"cannot read {path}: {error.strerror}") from error


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    if Path(path).is_char_device() or Path(path).is_fifo():
        yield Path(path)
        return
    target = Path(path).resolve()
    scratch = target.with_name(f".{secrets.token_hex(4)}.{target.name}")
    try:
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        if target.is_file():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise OutliersError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        if scratch.exists():
            scratch.unlink()


def write_text(path: PathLike, text: str) -> None:
    """Replace a file atomically with UTF-8 text."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="replace", newline="")


def require_apart(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """Refuse, before any long work, an output that would replace an input or has no folder."""
    target = Path(output)
    if os.fspath(output) == "-":
        raise OutliersError("cannot write to -: this output needs the name of a file")
    if target.is_dir():
        raise OutliersError(f"cannot write {output}: it is a folder")
    if not target.absolute().parent.is_dir():
        raise OutliersError(f"cannot write {output}: there is no folder {target.parent}")
    if not target.exists() and not os.access(target.absolute().parent, os.W_OK):
        raise OutliersError(f"cannot write {output}: its folder is read-only")
    # os.path answers False, where Path would raise, for a URL too long to be a file's name.
    files = filter(os.path.isfile, inputs)
    if target.is_file() and any(map(target.samefile, files)):
        raise OutliersError(f"{output} is also an input; write to another file")


def cache_folder() -> Path:
    """Return the home of everything disposable: fetched pages and embeddings."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("OUTLIERS_CACHE") or user_cache_path("outliers"))
