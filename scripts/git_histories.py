"""Generate git histories of a manual, knowing when each word was written."""

import random
import subprocess
import textwrap
from collections.abc import Iterable, Iterator
from itertools import accumulate, count
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

START = 1_420_070_400
YEARS = 9 * 365 * 86_400

Paragraph = tuple[tuple[str, int], ...]
"""Words, each with the time at which it was written."""
Page = tuple[Paragraph, ...]
Tree = dict[str, Page]


class Commit(NamedTuple):
    time: int
    files: dict[str, str | None]
    """What differs from the first parent. None deletes a file."""
    parents: tuple[int, ...] = ()
    """Counted from 1. With none, it follows the commit before."""


def write_repository(folder: Path, commits: Iterable[Commit]) -> None:
    subprocess.run(["git", "init", "-q", "-b", "main", str(folder)], check=True)
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=folder, stdin=-1) as git:
        assert git.stdin is not None
        for number, (time, files, parents) in enumerate(commits, 1):
            who = f"Author {number % 7} <docs@example.org> {time} +0000"
            lines = [f"commit refs/heads/main\nmark :{number}\ncommitter {who}\ndata 0"]
            lines += [
                f"{word} :{one}" for word, one in zip(("from", "merge"), parents, strict=False)
            ]
            for name, text in files.items():
                size = len((text or "").encode())
                lines.append(f"M 644 inline {name}\ndata {size}\n{text}" if text else f"D {name}")
            git.stdin.write("\n".join([*lines, "\n"]).encode())
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=folder, check=True)


class Manual:
    """Pages are written, edited, renamed, split and joined, some of it on branches."""

    def __init__(self, seed: int, ending: str = ".md", width: int = 0, small_edits: float = 0.25):
        """`width` wraps the lines. `small_edits` is the share of edits that change one word."""
        self._chance = chance = random.Random(seed)
        self._ending, self._width, self._small_edits = ending, width, small_edits
        self._words = [
            "".join(chance.choices("abcdeghilmnoprstu", k=2 + min(rank // 20, chance.randrange(8))))
            for rank in range(5000)
        ]
        self._zipf = list(accumulate(1 / rank for rank in range(1, 5001)))
        self._names = (f"docs/page-{number}{ending}" for number in count())
        self._time = START
        self.tree: Tree = {}

    def true_time(self, name: str) -> float:
        return fmean(time for paragraph in self.tree[name] for _, time in paragraph)

    def commits(self, total: int) -> Iterator[Commit]:
        self.tree = {next(self._names): self._page() for _ in range(10)}
        yield Commit(self._time, self._files({}, self.tree))
        number = 1
        while number < total:
            base, fork = self.tree, number
            ends = []
            for _ in range(2 if self._chance.random() < 0.1 else 1):
                tree, parent = base, fork
                # The second branch only edits, and only pages that the first left in place.
                for _ in range(self._chance.randint(1, 3)):
                    self._time += self._chance.randint(1, 2 * YEARS // total)
                    kept = [name for name in base if name in ends[0][0]] if ends else []
                    after = self._edited(tree, kept) if ends else self._changed(tree)
                    yield Commit(self._time, self._files(tree, after), (parent,))
                    tree, parent = after, (number := number + 1)
                ends.append((tree, parent))
            self.tree = ends[0][0]
            if len(ends) == 2:
                (ours, first), (theirs, second) = ends
                self.tree = ours | {
                    name: _merged(page, ours[name], theirs[name])
                    for name, page in base.items()
                    if theirs[name] is not page
                }
                yield Commit(self._time + 1, self._files(ours, self.tree), (first, second))
                number += 1

    def _changed(self, before: Tree) -> Tree:
        chance, tree = self._chance, dict(before)
        name, other = chance.sample(list(tree), 2)
        page, draw = tree[name], chance.random()
        if draw < 0.02:
            tree[next(self._names)] = self._page()
        elif draw < 0.04:
            del tree[name]
            tree[next(self._names)] = self._with_typo(page) if self._small_edits else page
        elif draw < 0.07 and len(page) >= 8:
            cuts = sorted(chance.sample(range(2, len(page) - 1, 2), min(len(page) // 4 - 1, 3)))
            del tree[name]
            for start, end in zip([0, *cuts], [*cuts, len(page)], strict=True):
                keeps_name = not start and chance.random() < 0.5
                part = (self._paragraph(2, 4), *page[start:end])
                tree[name if keeps_name else next(self._names)] = part
        elif draw < 0.09 and len(tree) > 5:
            joined = tree.pop(name) + tree.pop(other)
            tree[chance.choice([name, next(self._names)])] = joined
        elif draw < 0.13 and len(page) >= 6:
            at = chance.randrange(1, len(page) - 2)
            tree[name], tree[other] = page[:at] + page[at + 2 :], tree[other] + page[at : at + 2]
        else:
            return self._edited(tree, [name])
        return tree

    def _edited(self, tree: Tree, names: list[str]) -> Tree:
        chance = self._chance
        page = tree[name := chance.choice(names)]
        at = chance.randrange(1, len(page) + 1)
        if chance.random() < self._small_edits:
            return tree | {name: self._with_typo(page)}
        written, removed = chance.choice([(1, 0), (2, 0), (1, 1), (1, 1), (0, 1)])
        new = tuple(self._paragraph(20, 80) for _ in range(written or len(page) < 4))
        return tree | {name: page[:at] + new + page[at + removed :]}

    def _with_typo(self, page: Page) -> Page:
        at = self._chance.randrange(len(page))
        word = self._chance.randrange(len(page[at]))
        paragraph = page[at][:word] + self._paragraph(1, 2) + page[at][word + 1 :]
        return (*page[:at], paragraph, *page[at + 1 :])

    def _page(self) -> Page:
        body = (self._paragraph(20, 80) for _ in range(self._chance.randint(6, 24)))
        return (self._paragraph(2, 4), *body)

    def _paragraph(self, least: int, most: int) -> Paragraph:
        size = self._chance.randint(least, most)
        words = self._chance.choices(self._words, cum_weights=self._zipf, k=size)
        return tuple((word, self._time) for word in words)

    def _files(self, before: Tree, after: Tree) -> dict[str, str | None]:
        changed = {name: page for name, page in after.items() if before.get(name) is not page}
        gone: dict[str, str | None] = dict.fromkeys(name for name in before if name not in after)
        return gone | {name: self._source(page) for name, page in changed.items()}

    def _source(self, page: Page) -> str:
        texts = [" ".join(word for word, _ in paragraph) for paragraph in page]
        texts = [textwrap.fill(text, self._width) if self._width else text for text in texts]
        if self._ending == ".html":
            return "<html><body>\n<p>" + "</p>\n<p>".join(texts) + "</p>\n</body></html>\n"
        return "# " * (self._ending == ".md" and len(page[0]) < 9) + "\n\n".join(texts) + "\n"


def _merged(base: Page, ours: Page, theirs: Page) -> Page:
    """Take their paragraphs, less what we removed, and then what we added."""
    kept = tuple(one for one in theirs if one in ours or one not in base)
    return kept + tuple(one for one in ours if one not in base)


def changelog(total: int) -> Iterator[Commit]:
    """Each commit puts a line of about 87 bytes on top of one list."""
    chance, text = random.Random(0), ""
    for number in range(total):
        words = ("".join(chance.choices("abcdeghilmnoprstu", k=6)) for _ in range(12))
        text = f"- {' '.join(words)}.\n{text}"
        yield Commit(START + number * 20_000, {"CHANGELOG.md": f"# Changes\n\n{text}"})
