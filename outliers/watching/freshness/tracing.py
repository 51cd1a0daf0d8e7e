"""Replay a git history, and keep for each word of each file the revision that wrote it."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import PurePosixPath
from typing import NamedTuple

from outliers.sources.git_history import Change, Commit
from outliers.text.content import Body
from outliers.watching.freshness.authored import typed_text
from outliers.watching.freshness.pieces import PieceReader, Pieces
from outliers.watching.freshness.renewal import ChangedLines, rewordings
from outliers.watching.freshness.syntactic import NodeCounts
from outliers.watching.freshness.word_origins import (
    Draft,
    LineMemory,
    Origins,
    Phrases,
    TracedText,
    exchange_lines,
    leftovers,
)


class Revision(NamedTuple):
    """What one commit made of one file. Times are in Unix seconds."""

    page: int
    """The same through renames."""
    parents: tuple[int, ...]
    commit: str
    name: str
    blob: str
    author: str
    written: int
    time: int
    """When the page came to be so. A rebased commit holds the text of later ones."""
    nodes: NodeCounts
    inherited: dict[int, int]
    """How many words it brought in from other pages, by their origin."""
    effective: float
    """The mean time at which the page's words had been written."""


class Trace(NamedTuple):
    """A page's past. Revisions are named by their place in `revisions`, which all pages share."""

    revisions: Sequence[Revision]
    own: list[int]
    """Oldest first, and ending in today's."""
    words: Counter[int]
    """Today's, by their origin."""
    living: Container[int]
    """The pages that still exist."""


class _File(NamedTuple):
    revision: int
    text: TracedText
    pieces: Pieces
    size: int
    """In words."""
    seconds: int
    """The sum of its words' times."""


class _Edit(NamedTuple):
    name: str
    blob: str
    bases: list[_File]
    draft: Draft
    pieces: Pieces


_Tree = dict[str, _File]
_NO_FILE = _File(-1, TracedText(), {}, 0, 0)


class Tracer:
    """Holds one version of each file for each open branch, and of the past only line hashes."""

    def __init__(self, content: Callable[[str], bytes], reader: PieceReader, now: int) -> None:
        self._content, self._reader, self._now = content, reader, now
        self._revisions: list[Revision] = []
        self._memory = LineMemory()
        self._last_text: dict[int, TracedText] = {}
        self._deleted: _Tree = {}

    def trace(self, commits: Iterable[Commit], children: Counter[str]) -> Callable[[str], Trace]:
        """`commits` come parents first, and `children` says how many each has."""
        trees: dict[str, _Tree] = {}
        tree: _Tree = {}
        for commit in commits:
            parents = [trees[parent] for parent in commit.parents] or [{}]
            children.subtract(commit.parents)
            for parent in commit.parents:
                if not children[parent]:
                    trees.pop(parent, None)
            is_fork = commit.parents and children[commit.parents[0]]
            tree = trees[commit.id] = dict(parents[0]) if is_fork else parents[0]
            for name, file in self._changed_files(commit, parents).items():
                if file:
                    tree[name] = file
                else:
                    tree.pop(name, None)
        living = {self._revisions[file.revision].page for file in tree.values()}
        return lambda name: self._trace_of(tree[name], living)

    def _trace_of(self, file: _File, living: set[int]) -> Trace:
        earlier, waiting = set[int](), [file.revision]
        while waiting:
            parents = set(self._revisions[waiting.pop()].parents) - earlier
            earlier |= parents
            waiting += parents
        own = sorted(earlier, key=lambda number: (self._revisions[number].time, number))
        words = Counter(chain.from_iterable(file.text.origins))
        return Trace(self._revisions, [*own, file.revision], words, living)

    def _changed_files(self, commit: Commit, parents: list[_Tree]) -> dict[str, _File | None]:
        files: dict[str, _File | None] = {}
        edits, deletions = [], []
        for name, (blob, _, old_blob) in commit.diffs[0].items():
            if blob is None:
                files[name] = None
                # A deleted file may be restored. One that was renamed is not its later namesake.
                if old_blob and name in parents[0]:
                    self._deleted[name] = parents[0][name]._replace(pieces={})
                    deletions.append(Draft(parents[0][name].text, ()))
                continue
            bases = self._bases(name, blob, commit, parents)
            if blob in bases:
                files[name] = bases[blob]
            else:
                restored = [self._deleted.pop(name)] if not bases and name in self._deleted else []
                edits.append(self._edit(name, blob, [*bases.values(), *restored]))
        self._find_origins(commit, edits, deletions)
        self._renew([edit for edit in edits if len(edit.bases) == 1])
        return files | {edit.name: self._finished(commit, edit) for edit in edits}

    def _bases(self, name: str, blob: str, commit: Commit, parents: list[_Tree]) -> _Tree:
        """Return the versions that a file was made from, by their blobs."""
        names = (diff.get(name, Change(blob, name, blob)).old_name for diff in commit.diffs)
        found = [tree[old] for tree, old in zip(parents, names, strict=True) if old in tree]
        bases: _Tree = {}
        for file in found:
            bases.setdefault(self._revisions[file.revision].blob, file)
        return bases

    def _edit(self, name: str, blob: str, bases: list[_File]) -> _Edit:
        base = bases[0] if bases else _NO_FILE
        lines, pieces = self._reader.read(Body(self._content(blob), "", name), base.pieces)
        return _Edit(name, blob, bases, Draft(base.text, lines), pieces)

    def _find_origins(self, commit: Commit, edits: list[_Edit], deletions: list[Draft]) -> None:
        def is_past(origins: Origins) -> bool:
            """A branch that was replayed earlier may have been written later."""
            latest = max(self._revisions[one].written for one in set(origins))
            return latest <= max(commit.written, commit.committed)

        drafts = [*(edit.draft for edit in edits), *deletions]
        exchange_lines(drafts)
        removed = leftovers(drafts)
        for edit in edits:
            sources = self._memory.recall(edit.draft, is_past)
            edit.draft.compare_words()
            for base in edit.bases[1:]:
                branch = Draft(base.text, edit.draft.lines)
                branch.compare_words()
                edit.draft.take_from_branch(branch)
            edit.draft.take_phrases(removed)
            own = {self._revisions[base.revision].page for base in edit.bases}
            if copied := [self._last_text[page] for page in sources if page not in own]:
                edit.draft.take_phrases(Phrases([(one, range(len(one.lines))) for one in copied]))

    def _renew(self, edits: list[_Edit]) -> None:
        reworded = rewordings(one for edit in edits for one in edit.draft.replacements())
        for edit in edits if reworded else ():
            base = self._revisions[edit.bases[0].revision]
            # In another format, the markup is replaced and nothing is reworded.
            if PurePosixPath(base.name).suffix == PurePosixPath(edit.name).suffix:
                edit.draft.renew(reworded, cache(partial(self._changed_lines, base.blob, edit)))

    def _changed_lines(self, old_blob: str, edit: _Edit) -> ChangedLines:
        bodies = (Body(self._content(blob), "", edit.name) for blob in (old_blob, edit.blob))
        return ChangedLines(*map(typed_text, bodies))

    def _finished(self, commit: Commit, edit: _Edit) -> _File:
        number, draft = len(self._revisions), edit.draft
        base = edit.bases[0] if edit.bases else _NO_FILE
        parents = [self._revisions[one.revision] for one in edit.bases]
        page, text = parents[0].page if parents else number, draft.text(number)
        self._memory.remember(base.text, draft.removed, page)
        self._memory.remember(text, draft.added, page)
        self._last_text[page] = text

        gained = Counter(chain.from_iterable(text.origins[at] for at in draft.added))
        gained.subtract(Counter(chain.from_iterable(base.text.origins[at] for at in draft.removed)))
        typed = gained.pop(number, 0)
        before = max((parent.time for parent in parents), default=commit.written)
        author, written = commit.author, min(commit.written, self._now)
        if len(parents) > 1:  # A merge joins edits, and its only work is the words that it adds.
            nodes, inherited = NodeCounts(added=typed), {}
            if not typed:
                author, written = "", before
        else:
            nodes = draft.counts()
            inherited = {
                one: n for one, n in gained.items() if n > 0 and self._revisions[one].page != page
            }
        size = base.size + typed + gained.total()
        seconds = base.seconds + typed * written
        seconds += sum(n * self._revisions[one].written for one, n in gained.items())
        self._revisions.append(
            Revision(
                page=page,
                parents=tuple(one.revision for one in edit.bases),
                commit=commit.id,
                name=edit.name,
                blob=edit.blob,
                author=author,
                written=written,
                time=max(written, min(before, commit.committed, self._now)),
                nodes=nodes,
                inherited=inherited,
                effective=seconds / size if size else written,
            )
        )
        return _File(number, text, edit.pieces, size, seconds)
