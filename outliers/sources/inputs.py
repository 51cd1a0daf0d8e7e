"""A user's file, whether it is plain, gzipped or a pipe, to be read as often as needed."""

import gzip
import io
import os
import re
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePath
from typing import IO, cast

from outliers.errors import OutliersError
from outliers.files import PathLike, encoding_of

STDIN = "-"
MAX_ROW_CHARACTERS = 256_000_000
"""In characters. It stops a file with no line ends, or an open quote, from filling the memory."""

_GZIP = b"\x1f\x8b"
_CONTROLS = re.compile("[\0-\x08\x0e-\x19]")
_HEAD_BYTES = 65_536
_SAMPLE_BYTES = 4_000_000
_SAMPLE_CHARACTERS = 200_000


class InputFile:
    """`name` is what the user called it. A pipe is copied to a temporary file at once."""

    def __init__(self, source: PathLike, name: str | None = None) -> None:
        self.name = name or os.fspath(source)
        self.label = "standard input" if self.name == STDIN else self.name
        self.path = Path(source)
        self.is_pipe = self.name == STDIN or self.path.is_fifo()
        with self.explaining():
            if self.name == STDIN:
                self._copy(sys.stdin.buffer)
            elif self.is_pipe:
                with self.path.open("rb") as pipe:
                    self._copy(pipe)
            with self.path.open("rb") as file:
                self.is_gzipped = file.read(2) == _GZIP
            self._stamp = self._current_stamp()

    def has_changed(self) -> bool:
        with self.explaining():
            return self._current_stamp() != self._stamp

    def _current_stamp(self) -> tuple[int, int]:
        status = self.path.stat()
        return status.st_size, status.st_mtime_ns

    @property
    def suffix(self) -> str:
        return suffix_of(self.name)

    @cached_property
    def head(self) -> bytes:
        with self.binary() as file:
            return file.read(_HEAD_BYTES)

    @cached_property
    def encoding(self) -> str:
        """Judged from the first few megabytes. A byte-order mark is left for the reader to drop."""
        with self.binary() as file:
            sample = file.read(_SAMPLE_BYTES)
        if len(sample) == _SAMPLE_BYTES:  # No byte below "@" lies inside a character.
            sample = sample.rstrip(bytes(range(0x40, 0x100))) or sample
        return encoding_of(sample)

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        with self.explaining(), (gzip.open if self.is_gzipped else open)(self.path, "rb") as file:
            yield cast(IO[bytes], file)

    @contextmanager
    def text(self, encoding: str | None = None, errors: str = "strict") -> Iterator[IO[str]]:
        with self.binary() as file:
            yield io.TextIOWrapper(file, encoding or self.encoding, errors, newline="")

    def first_lines(self, count: int) -> list[str]:
        """Return enough lines to tell what the file is. A very long one is cut short."""
        with self.text() as file:
            opening = file.read(_SAMPLE_CHARACTERS).removeprefix("\ufeff")
        self._require_text(opening[:1000])
        return list(islice(io.StringIO(opening, newline=""), count))

    def _require_text(self, opening: str) -> None:
        if len(_CONTROLS.findall(opening)) > 2 + len(opening) // 50:
            raise OutliersError(f"{self.label} is not a text file")

    def lines(self) -> Iterator[str]:
        """Yield the lines with their endings."""
        with self.text() as file:
            self._require_text(file.read(1000))
            file.seek(0)
            line = file.readline(MAX_ROW_CHARACTERS).removeprefix("\ufeff")
            while line:
                if len(line) >= MAX_ROW_CHARACTERS - 1:
                    raise self.row_too_long()
                yield line
                line = file.readline(MAX_ROW_CHARACTERS)

    def row_too_long(self) -> OutliersError:
        return OutliersError(f"{self.label} has a row of over {MAX_ROW_CHARACTERS:,} characters")

    def _copy(self, pipe: IO[bytes]) -> None:
        with tempfile.NamedTemporaryFile(prefix="outliers-", delete=False) as copy:
            self.path = Path(copy.name)
            weakref.finalize(self, self.path.unlink, missing_ok=True)
            shutil.copyfileobj(pipe, copy)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise OutliersError(f"{self.label} is a damaged or incomplete gzip file") from error
        except UnicodeError as error:
            raise OutliersError(
                f"{self.label} is not a text file, or mixes encodings; save it as UTF-8"
            ) from error
        except OSError as error:
            raise OutliersError(f"cannot read {self.label}: {error.strerror or error}") from error


Readable = InputFile | PathLike


def as_input(source: Readable) -> InputFile:
    """Open a path or `-`. Hand the result to each reader that is to see the same input."""
    return source if isinstance(source, InputFile) else InputFile(source)


def suffix_of(name: str) -> str:
    """Return a name's ending in lower case, looking past `.gz`."""
    return PurePath(name.lower().removesuffix(".gz")).suffix
