"""The committed versions of documents in a git repository, across renames and merges."""

import os
import re
import subprocess
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from outliers.errors import OutliersError

ENDINGS = (".html", ".htm", ".xhtml", ".md", ".markdown", ".mdx", ".txt", ".rst", ".adoc")
_FILE_MODES = ("100644", "100755")
_NO_REPOSITORY = "it is not in a repository; leave out --git for dated copies"


class Change(NamedTuple):
    """What a name holds in a commit, and where that was in one parent. None is no file."""

    blob: str | None
    old_name: str
    old_blob: str | None


class Commit(NamedTuple):
    id: str
    parents: list[str]
    written: int
    committed: int
    author: str
    diffs: list[dict[str, Change]]
    """One for each parent, or one for a first commit."""

    def limited_to(self, names: Container[str]) -> "Commit":
        diffs = [{name: diff[name] for name in diff if name in names} for diff in self.diffs]
        return self._replace(diffs=diffs)


@dataclass(frozen=True)
class Repository:
    root: Path

    @classmethod
    def around(cls, path: Path) -> "Repository":
        if not path.exists():
            raise OutliersError(f"cannot read {path}: there is no such file or folder")
        folder = path if path.is_dir() else path.resolve().parent
        # Where there is a repository, git's own words say best what is wrong with it.
        cause = "" if is_in_checkout(folder) else _NO_REPOSITORY
        top = os.fsdecode(_git(folder, "rev-parse", "--show-toplevel", cause=cause))
        _git(folder, "rev-parse", "--verify", "HEAD", cause="it has no commits yet")
        return cls(Path(top.rstrip("\r\n")).resolve())

    @property
    def is_shallow(self) -> bool:
        return _git(self.root, "rev-parse", "--is-shallow-repository").strip() == b"true"

    def documents(self, path: Path) -> dict[str, str]:
        """Return the blobs at HEAD by name: a folder's documents, or one file of any ending."""
        inside = path.resolve().relative_to(self.root).as_posix()
        listing = _git(self.root, "--literal-pathspecs", "ls-tree", "-rz", "HEAD", "--", inside)
        blobs = {}
        for entry in os.fsdecode(listing).split("\0")[:-1]:
            details, _, name = entry.partition("\t")
            mode, _, blob = details.split()
            if mode in _FILE_MODES and (name == inside or name.lower().endswith(ENDINGS)):
                blobs[name] = blob
        return blobs

    @contextmanager
    def contents(self) -> Iterator[Callable[[str], bytes]]:
        """Yield a function that reads one blob, so that a history is never all in memory."""
        command = ["git", "-c", "core.deltaBaseCacheLimit=16m", "cat-file", "--batch"]
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command,
            cwd=self.root,
            env=_environment(),
            stdin=pipe,
            stdout=pipe,
            stderr=subprocess.DEVNULL,
        ) as git:

            def content(blob: str) -> bytes:
                assert git.stdin is not None
                assert git.stdout is not None
                git.stdin.write(f"{blob}\n".encode())
                git.stdin.flush()
                size = git.stdout.readline().rpartition(b" ")[2].strip()
                if not size.isdigit():
                    raise OutliersError(f"{self.root} lacks old versions; fetch its whole history")
                data = git.stdout.read(int(size))
                git.stdout.readline()
                return data

            yield content

    def commits(self, documents: Iterable[str]) -> list[Commit]:
        """Return the commits that touch any text file, parents first.

        Unlike `git log`, these two commands take next to nothing from the user's configuration.
        """
        paths = _pathspecs(documents)
        options = "--topo-order --reverse --parents --encoding=UTF-8 --format=%at:%ct:%aN HEAD --"
        lines = _git(self.root, "rev-list", *options.split(), *paths).split(b"\n")
        commits, pairs = [], []
        for head, details in zip(lines[:-1:2], lines[1::2], strict=True):
            _, id, *parents = head.decode().split()
            *times, author = details.decode(errors="replace").split(":", 2)
            written, committed = (int(time[:18] or 0) for time in times)  # git prints any digits.
            commits.append(Commit(id, parents, written, committed, author, []))
            pairs += [f"{id} {parent}" for parent in parents] or [id]
        # -l0: by default git gives up on renames in a commit that moves over 1,000 files.
        options = "--stdin --always --root -r -z -M -l0 --"
        diffs = _diffs(_git(self.root, "diff-tree", *options.split(), *paths, lines=pairs))
        for commit in commits:
            commit.diffs.extend(next(diffs) for _ in range(len(commit.parents) or 1))
        for commit in commits:
            # diff-tree says nothing of a merge whose own parents were left out for having no text.
            if not (commit.parents or commit.diffs[0]):
                empty = _git(self.root, "hash-object", "-t", "tree", "--stdin").decode().strip()
                added = _git(self.root, "diff-tree", "-r", "-z", empty, commit.id, "--", *paths)
                commit.diffs[0] = next(_diffs(b"\0" + added))
        return commits


def _pathspecs(documents: Iterable[str]) -> list[str]:
    """A rename is only seen if both names are included, and README.md may have been README."""
    paths = list(map(PurePosixPath, documents))
    endings = {*ENDINGS, *(path.suffix for path in paths)} - {""}
    bare = {path.name for path in paths if not path.suffix}
    bare |= {"README", "INSTALL", "NEWS", "CHANGES", "CHANGELOG", "CONTRIBUTING", "FAQ", "LICENSE"}
    return [":(icase)*" + re.sub(r"[][*?\\]", r"\\\g<0>", end) for end in sorted(endings | bare)]


def _diffs(output: bytes) -> Iterator[dict[str, Change]]:
    fields = iter(os.fsdecode(output).split("\0")[1:])
    diff: dict[str, Change] = {}
    for field in fields:
        if not field.startswith(":"):  # The next commit, or the end.
            yield diff
            diff = {}
            continue
        old_mode, mode, old_blob, blob, status = field[1:].split()
        name = old_name = next(fields)
        if status.startswith("R"):
            name = next(fields)
            diff.setdefault(old_name, Change(None, old_name, None))
        diff[name] = Change(
            blob if mode in _FILE_MODES else None,
            old_name,
            old_blob if old_mode in _FILE_MODES else None,
        )


def _environment() -> dict[str, str]:
    """Within a hook, GIT_DIR names the hook's repository, wherever the folder is."""
    kept = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
    return kept | {"LC_ALL": "C"}


def is_in_checkout(folder: Path) -> bool:
    return any((one / ".git").exists() for one in (folder, *folder.resolve().parents))


def _git(folder: Path, *arguments: str, lines: Iterable[str] = (), cause: str = "") -> bytes:
    """`cause` explains a failure, in place of what git says."""
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=folder,
            env=_environment(),
            input="".join(f"{line}\n" for line in lines).encode(),
            capture_output=True,
        )
    except FileNotFoundError as error:
        raise OutliersError("--git needs the git program; install it") from error
    if done.returncode:
        cause = cause or " ".join(done.stderr.decode(errors="replace").split())
        raise OutliersError(f"cannot read the git history of {folder}: {cause}")
    return done.stdout
