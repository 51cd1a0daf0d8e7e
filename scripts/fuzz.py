"""Give each parser damaged samples, and report any crash, and any input that is slow for its size.

Usage: python scripts/fuzz.py [TARGET...] [--seconds 5] [--seed 0] [--sample FILE]...

Each target gets so many seconds of CPU. An input that fails is saved in a temporary folder. Samples
name arbitrary hosts, so every look-up and connection is refused. It needs the test extra, and Unix.
"""

import argparse
import gzip
import io
import json
import os
import random
import re
import resource
import signal
import sys
import tempfile
import time
import tomllib
import traceback
import zipfile
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / "scripts")]

from fuzz_targets import TARGETS, made_samples  # noqa: E402

from outliers.errors import OutliersError  # noqa: E402
from outliers.text.content import ReadError  # noqa: E402

MAX_SECONDS = 1.0
MAX_MEMORY = 3_000_000_000
RUN_BYTES = 20_000

TOKEN = re.compile(rb"\w+|\s+|.", re.DOTALL)
SLIPS = [
    *(bytes([byte]) for byte in b"\0\xff\r\n\t \"',;[]{}()<>&#%:*|\\/=-.$@"),
    *(text.encode() for text in ("²", "٣", "İ", "\u2028", "\ufeff", "😀", "\\ud800", "&#xd800;")),
    *(b"", b"-1", b"0", b"1e999", b"nan", b"null", b"9" * 9, b"9" * 400, b"9" * 5000, b"http://["),
]
VALUES = [None, True, -1, 1e308, 10**400, float("nan"), "", " ", "\ud800", "\0", [], {}, [[]], [{}]]


def with_slip(data: bytes, draw: random.Random) -> bytes:
    tokens = TOKEN.findall(data) or [b""]
    at, size = draw.randrange(len(tokens)), draw.choice([0, 1, 1, 1, 3, 12])
    start = draw.randrange(len(tokens))
    moved = tokens[start : start + draw.choice([1, 1, 3, 12])]
    tokens[at : at + size] = [draw.choice(SLIPS)] if draw.random() < 0.7 else moved
    return b"".join(tokens)


def with_long_run(data: bytes, draw: random.Random) -> bytes:
    """Repeat a few tokens, which shows work that grows with the square of the size."""
    tokens = TOKEN.findall(data) or [b" "]
    at = draw.randrange(len(tokens))
    piece = b"".join(tokens[at : at + draw.choice([1, 1, 2, 3, 8])])
    tokens[at] = piece * (RUN_BYTES // len(piece)) + draw.choice([b"", b"!"]) + tokens[at]
    return b"".join(tokens)


def with_other_value(value, draw: random.Random):
    if not (value and isinstance(value, dict | list)) or draw.random() < 0.15:
        return draw.choice([*VALUES, [value], {"a": value}])
    key = draw.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = with_other_value(value[key], draw)
    return value


def damaged(data: bytes, draw: random.Random) -> bytes:
    """Checksums and syntax would hide most damage, so some is done inside them."""
    with suppress(Exception):
        if data.startswith(b"\x1f\x8b") and draw.random() < 0.8:
            return gzip.compress(damaged(gzip.decompress(data), draw), 1, mtime=0)
        if data.startswith(b"PK") and draw.random() < 0.6:
            old, new = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
            chosen = draw.choice(old.namelist())
            with zipfile.ZipFile(new, "w", zipfile.ZIP_DEFLATED) as archive:
                for name in old.namelist():
                    part = old.read(name)
                    archive.writestr(name, damaged(part, draw) if name == chosen else part)
            return new.getvalue()
        if data.startswith(b"{") and draw.random() < 0.5:
            return json.dumps(with_other_value(json.loads(data), draw)).encode()
    if draw.random() < 0.1:
        return with_long_run(data, draw)
    for _ in range(draw.choice([1, 1, 2, 4])):
        if data and (data.startswith((b"PK", b"\x1f\x8b")) or draw.random() < 0.1):
            at = draw.randrange(len(data))
            data = data[:at] + draw.randbytes(1) + data[at + 1 :]
        else:
            data = with_slip(data, draw)
    return data


class TooSlow(BaseException):
    pass


def interrupt(*_):
    raise TooSlow


def refuse_network(event, _):
    if event in ("socket.getaddrinfo", "socket.connect"):
        raise SystemExit(f"a parser tried {event}")


def fault_in(target, path: Path) -> str | None:
    """Name the error and the last line of ours that it passed."""
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, MAX_SECONDS)
        try:
            target(path)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except (OutliersError, ReadError):
        pass
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # noqa: BLE001
        frames = traceback.extract_tb(error.__traceback__)
        ours = [one for one in frames if one.filename.startswith(str(ROOT / "outliers"))] or frames
        return f"{type(error).__name__} at {Path(ours[-1].filename).name}:{ours[-1].lineno}"
    return None


def fuzz(name: str, samples: dict[str, bytes], seconds: float, seed: int) -> int:
    target, draw = TARGETS[name], random.Random(f"{name} {seed}")
    for file, data in samples.items():  # This also loads the libraries, which takes time.
        Path(file).write_bytes(data)
        with suppress(OutliersError):
            target(Path(file))
    faults, tries, end = set(), 0, time.process_time() + seconds
    while time.process_time() < end:
        tries += 1
        path = Path(draw.choice(list(samples)))
        path.write_bytes(damaged(samples[path.name], draw))
        if (fault := fault_in(target, path)) and fault not in faults:
            faults.add(fault)
            print(f"  {fault}: {path.rename(f'{name}-{tries}-{path.name}').absolute()}", flush=True)
    print(f"{name}: {tries:,} inputs, {len(faults)} faults", flush=True)
    return len(faults)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sample", type=Path, action="append", default=[], help="use this file")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"no target {unknown.pop()}")
    given = {path.name: path.read_bytes() for path in options.sample}
    written = tomllib.loads((ROOT / "scripts/fuzz_samples.toml").read_text(encoding="utf-8"))
    os.chdir(tempfile.mkdtemp(prefix="fuzz-"))
    os.environ["OUTLIERS_CACHE"] = "cache"
    made = made_samples()
    sys.addaudithook(refuse_network)
    signal.signal(signal.SIGVTALRM, interrupt)
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    faults = 0
    for name in options.targets or TARGETS:
        samples = {file: text.encode() for file, text in written.get(name, {}).items()}
        samples |= {path.name: path.read_bytes() for path in made.get(name, ())}
        faults += fuzz(name, given or samples, options.seconds, options.seed)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
