"""Find the files of a git history that the chosen documents may have taken text from.

Tracing words means parsing every version, and a repository may hold far more text than its
manual. This pass only compares bytes.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from outliers.sources.git_history import Commit

MIN_SHARED = 2
"""Fingerprints that a file must be the first to hold. One may be a common phrase."""
MAX_SEEN_LINES = 500_000
_PHRASE = 5
_LONG_WORD = 24
_WORD = re.compile(rb"[0-9A-Za-z\x80-\xff]+")


def files_to_trace(
    commits: Sequence[Commit], documents: Mapping[str, str], content: Callable[[str], bytes]
) -> set[str]:
    """Return the documents, the files that had their text first, and all their other names."""
    renames = defaultdict(set)
    for diff in (diff for commit in commits for diff in commit.diffs):
        for name, change in diff.items():
            if change.old_name != name:
                renames[name].add(change.old_name)
                renames[change.old_name].add(name)
    chosen = _with_other_names(documents, renames)
    others = [at for at, commit in enumerate(commits) if not commit.diffs[0].keys() <= chosen]
    if not others:
        return chosen
    wanted: set[int] = set()
    for blob in documents.values():
        wanted |= _fingerprints(content(blob), step=_PHRASE)
    donors = _first_holders(commits[: others[-1] + 1], wanted, chosen, content)
    return chosen | _with_other_names(donors, renames)


def _first_holders(
    commits: Iterable[Commit], wanted: set[int], chosen: set[str], content: Callable[[str], bytes]
) -> set[str]:
    held: dict[str, int] = defaultdict(int)
    seen: set[int] = set()
    for commit in commits:
        # A page and its built copy may arrive together, and then the page is the source.
        for name in sorted(commit.diffs[0], key=lambda name: name not in chosen):
            if wanted and (blob := commit.diffs[0][name].blob):
                lines = [line for line in content(blob).splitlines() if hash(line) not in seen]
                if len(seen) > MAX_SEEN_LINES:
                    seen.clear()
                seen.update(map(hash, lines))
                found = wanted & _fingerprints(b" ".join(lines), step=1)
                wanted -= found
                held[name] += len(found)
    return {name for name, number in held.items() if number >= MIN_SHARED}


def _fingerprints(text: bytes, step: int) -> set[int]:
    """Hash runs of words, whatever the markup. Without spaces, a "word" is a whole clause."""
    words = _WORD.findall(text)
    phrases = zip(*(words[start::step] for start in range(_PHRASE)), strict=False)
    return {*map(hash, phrases), *(hash(word) for word in words if len(word) >= _LONG_WORD)}


def _with_other_names(names: Iterable[str], renames: Mapping[str, set[str]]) -> set[str]:
    found = set(names)
    waiting = list(found)
    while waiting:
        more = renames.get(waiting.pop(), set()) - found
        found |= more
        waiting += more
    return found
