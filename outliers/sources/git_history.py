"""The committed versions of documents in a git repository, across renames and merges."""

import io
import os
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from outliers.errors import OutliersError

ENDINGS = (".html", ".htm", ".xhtml", ".md", ".markdown", ".mdx", ".txt", ".rst", ".adoc")
_FILE_MODES = ("100644", "100755")
_NO_REPOSITORY = "it is not in a repository; leave out --git for dated copies"


class Revision(NamedTuple):
    time: int
    author: str
    blob: str
    parent: str | None
    """The blob that the commit started from."""


class _Change(NamedTuple):
    """What a name holds in a commit, and where that was in one parent. None is no file."""

    blob: str | None
    old_name: str
    old_blob: str | None


class _Commit(NamedTuple):
    id: str
    parents: list[str]
    written: int
    committed: int
    author: str
    diffs: list[dict[str, _Change]]
    """One for each parent, or one for a first commit."""


_Edit = tuple[_Commit, str, list[str]]
"""A commit, the blob that it made, and the blobs that it made it from."""


@dataclass(frozen=True)
class Repository:
    root: Path

    @classmethod
    def around(cls, path: Path) -> "Repository":
        if not path.exists():
            raise OutliersError(f"cannot read {path}: there is no such file or folder")
        folder = path if path.is_dir() else path.resolve().parent
        # Where there is a repository, git's own words say best what is wrong with it.
        has_one = any((one / ".git").exists() for one in (folder, *folder.resolve().parents))
        cause = "" if has_one else _NO_REPOSITORY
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

    def revisions(self, documents: dict[str, str]) -> dict[str, list[Revision]]:
        """Return each document's revisions, oldest first and ending in what HEAD holds."""
        edits: dict[str, list[_Edit]] = {name: [] for name in documents}
        commits = self._commits(documents)
        # For each commit yet to come, the documents by the names that they have in it.
        waiting = {commit.id: {name: name for name in documents} for commit in commits[:1]}
        for commit in commits:
            names = waiting.pop(commit.id, {})
            onward: list[dict[str, str]] = [{} for _ in commit.diffs]
            for name in [name for name in commit.diffs[0] if name in names]:
                document = names.pop(name)
                old_names, edit = _traced(commit, name)
                for side, old_name in old_names.items():
                    onward[side][old_name] = document
                edits[document] += [edit] if edit else []
            names |= onward[0]
            for parent, passed in zip(commit.parents, [names, *onward[1:]], strict=False):
                fewer, more = sorted((waiting.get(parent, {}), passed), key=len)
                more |= fewer
                waiting[parent] = more
        return {name: _in_order(edits[name][::-1], blob) for name, blob in documents.items()}

    def contents(self, blobs: Iterable[str]) -> dict[str, bytes]:
        wanted = list(dict.fromkeys(blobs))
        stream = io.BytesIO(_git(self.root, "cat-file", "--batch", lines=wanted))
        contents = {}
        for blob in wanted:
            size = stream.readline().split()[-1]
            if not size.isdigit():
                raise OutliersError(f"{self.root} lacks old versions; fetch its whole history")
            contents[blob] = stream.read(int(size) + 1)[:-1]
        return contents

    def _commits(self, documents: Iterable[str]) -> list[_Commit]:
        """Return the commits that touch any document, children first.

        Unlike `git log`, these two commands take next to nothing from the user's configuration.
        """
        paths = _pathspecs(documents)
        options = "--topo-order --parents --encoding=UTF-8 --format=%at:%ct:%aN HEAD --"
        lines = _git(self.root, "rev-list", *options.split(), *paths).split(b"\n")
        commits, pairs = [], []
        for head, details in zip(lines[:-1:2], lines[1::2], strict=True):
            _, id, *parents = head.decode().split()
            written, committed, author = details.decode(errors="replace").split(":", 2)
            commits.append(_Commit(id, parents, int(written or 0), int(committed or 0), author, []))
            pairs += [f"{id} {parent}" for parent in parents] or [id]
        # -l0: by default git gives up on renames in a commit that moves over 1,000 files.
        options = "--stdin --always --root -r -z -M -l0 --"
        diffs = _diffs(_git(self.root, "diff-tree", *options.split(), *paths, lines=pairs))
        for commit in commits:
            commit.diffs.extend(next(diffs) for _ in range(len(commit.parents) or 1))
        return commits


def _pathspecs(documents: Iterable[str]) -> list[str]:
    """A rename is only seen if both names are included, and README.md may have been README."""
    paths = list(map(PurePosixPath, documents))
    endings = {*ENDINGS, *(path.suffix for path in paths)} - {""}
    bare = {path.stem for path in paths if not path.suffix}
    bare |= {"README", "INSTALL", "NEWS", "CHANGES", "CHANGELOG", "CONTRIBUTING", "FAQ", "LICENSE"}
    return [f":(icase)*{end}" for end in sorted(endings | bare)]


def _diffs(output: bytes) -> Iterator[dict[str, _Change]]:
    fields = iter(os.fsdecode(output).split("\0")[1:])
    diff: dict[str, _Change] = {}
    for field in fields:
        if not field.startswith(":"):  # The next commit, or the end.
            yield diff
            diff = {}
            continue
        old_mode, mode, old_blob, blob, status = field[1:].split()
        name = old_name = next(fields)
        if status.startswith("R"):
            name = next(fields)
            diff.setdefault(old_name, _Change(None, old_name, None))
        diff[name] = _Change(
            blob if mode in _FILE_MODES else None,
            old_name,
            old_blob if old_mode in _FILE_MODES else None,
        )


def _traced(commit: _Commit, name: str) -> tuple[dict[int, str], _Edit | None]:
    """Return a file's name in each parent that it came from, and the commit's own edit."""
    blob, _, old_blob = commit.diffs[0][name]
    if blob is None:
        # A deleted file may be restored. One that was renamed is not its later namesake.
        return {0: name} if old_blob else {}, None
    changes = [diff.get(name, _Change(blob, name, blob)) for diff in commit.diffs]
    for side, change in enumerate(changes):
        if change.old_blob == blob:
            return {side: change.old_name}, None
    bases = list(dict.fromkeys(change.old_blob for change in changes if change.old_blob))
    return dict(enumerate(change.old_name for change in changes)), (commit, blob, bases)


def _in_order(edits: list[_Edit], head: str) -> list[Revision]:
    """`edits` come parents first."""
    revisions: list[Revision] = []
    times: dict[str, int] = {}
    for commit, blob, bases in edits:
        bases = bases or [last.blob for last in revisions[-1:]]
        before = max((times.get(base, 0) for base in bases), default=0)
        if len(bases) > 1:  # A merge joins edits, and adds no work of its own.
            revision = Revision(before or commit.written, "", blob, blob)
        else:
            # A rebased commit keeps its date, but holds the text of later ones.
            time = max(commit.written, min(before, commit.committed))
            revision = Revision(time, commit.author, blob, next(iter(bases), None))
        revisions.append(revision)
        times[blob] = revision.time
    revisions.sort(key=lambda revision: revision.time)
    if revisions and revisions[-1].blob != head:
        revisions.append(Revision(revisions[-1].time, "", head, head))
    return revisions


def _git(folder: Path, *arguments: str, lines: Iterable[str] = (), cause: str = "") -> bytes:
    """`cause` explains a failure, in place of what git says."""
    # Within a hook these name the hook's repository, wherever the folder is.
    environment = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_WORK_TREE")}
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=folder,
            env=environment | {"LC_ALL": "C"},
            input="".join(f"{line}\n" for line in lines).encode(),
            capture_output=True,
        )
    except FileNotFoundError as error:
        raise OutliersError("--git needs the git program; install it") from error
    if done.returncode:
        cause = cause or " ".join(done.stderr.decode(errors="replace").split())
        raise OutliersError(f"cannot read the git history of {folder}: {cause}")
    return done.stdout
