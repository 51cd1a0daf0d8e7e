"""The pages that `freshness --exclude` leaves out."""

import os
from collections.abc import Iterable
from pathlib import Path

from outliers.errors import OutliersError
from outliers.sources.settings import Scope


class Exclusions:
    """A pattern is any part of a path or URL, as for a crawl."""

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        self._scopes = {pattern: Scope(exclude=_spellings(pattern)) for pattern in patterns}
        self._used: set[str] = set()

    def admits(self, name: str, path: Path | None = None) -> bool:
        """A file is known by its name as a page, and by its path from the working folder."""
        if not self._scopes:
            return True
        names = [name] if path is None else [f"/{name}", _from_here(path)]
        matched = {one for one, scope in self._scopes.items() if not all(map(scope.admits, names))}
        self._used |= matched
        return not matched

    @property
    def unused(self) -> list[str]:
        return [pattern for pattern in self._scopes if pattern not in self._used]

    @property
    def were_used(self) -> bool:
        return bool(self._used)


def _spellings(pattern: str) -> tuple[str, ...]:
    """People also write what a shell completes, or what .gitignore takes."""
    if not pattern.strip():
        raise OutliersError("--exclude needs a part of a path or URL, such as drafts/")
    plain = pattern.replace("\\", "/").removeprefix("./").replace("**/", "*") or "*"
    if (path := Path(pattern)).is_absolute() and path.exists():
        return plain, _from_here(path) + ("/" if path.is_dir() else "$")
    return (plain,)


def _from_here(path: Path) -> str:
    try:
        return Path(os.path.relpath(path)).as_posix()
    except ValueError:  # On Windows, it is on another drive.
        return path.as_posix()
