"""The unit that every source yields and every job reads."""

from collections.abc import Mapping
from dataclasses import InitVar, dataclass, replace
from typing import Any

from outliers.errors import OutliersError
from outliers.text.content import Body, Content, Extract
from outliers.text.formats.reading import read_body
from outliers.text.pages.problems import Problem, SkipKind


@dataclass(frozen=True)
class Skipped:
    """An input that could not be judged, and why."""

    id: str
    kind: SkipKind
    reason: str
    # For our own decisions. They are not fields, so they stay out of `asdict` and the output.
    _problem: InitVar[Problem | None] = None
    _found_on: InitVar[str] = ""

    def __post_init__(self, _problem: Problem | None, _found_on: str) -> None:
        vars(self).update(_problem=_problem, _found_on=_found_on)


class Document:
    """A page or a text. It is parsed on first use, in whichever process needs it.

    An input that could not be fetched or read is still a document: `skipped` says why, and
    `text` is empty or holds what the wall or error page said.
    """

    __slots__ = ("_content", "_origin", "_title", "fields", "id", "status", "url")

    def __init__(
        self,
        id: str,
        text: str,
        *,
        title: str | None = None,
        url: str | None = None,
        fields: Mapping[str, Any] | None = None,
    ) -> None:
        if not isinstance(text, str):
            raise OutliersError(f"the text of {id!r} is {type(text).__name__}, not a string")
        if not isinstance(title, str | None) or not isinstance(url, str | None):
            raise OutliersError(f"the title and the URL of {id!r} must be strings")
        if not isinstance(fields, Mapping | None):
            raise OutliersError(f"the fields of {id!r} are {type(fields).__name__}, not a dict")
        self.id = str(id)
        self.url = url
        self.fields = dict(fields or {})
        self.status: int | None = None
        self._title = title or ""
        self._origin: Body | Problem = Body(text, "text/plain")
        self._content: Content | None = None

    @classmethod
    def from_html(
        cls,
        html: str | bytes,
        *,
        id: str,
        url: str | None = None,
        fields: Mapping[str, Any] | None = None,
    ) -> "Document":
        """Bytes are decoded as a browser would; `fields` come back on the page's finding."""
        if not isinstance(html, str | bytes):
            raise OutliersError(f"the HTML of {id!r} is {type(html).__name__}, not str or bytes")
        return document_from(Body(html, "text/html"), id=id, url=url, fields=fields)

    @property
    def text(self) -> str:
        """The text as it was given, or else the main text with one block a line."""
        origin = self._origin
        if (
            isinstance(origin, Body)
            and isinstance(origin.data, str)
            and origin.content_type == "text/plain"
        ):
            return origin.data
        return self._main_content().text

    @property
    def title(self) -> str:
        return self._main_content().title

    @property
    def skipped(self) -> Skipped | None:
        problem = self._main_content().problem
        return skip_of(self, problem) if problem else None

    def _main_content(self) -> Content:
        if self._content is None:
            self._content = content_of(self)
        return self._content

    def __repr__(self) -> str:
        return f"Document(id={self.id!r})"


def document_from(
    origin: Body | Problem,
    *,
    id: str,
    title: str = "",
    url: str | None = None,
    status: int | None = None,
    fields: Mapping[str, Any] | None = None,
) -> Document:
    """Wrap what a source found: a body to parse later, or the reason why there is none."""
    document = Document(id, "", title=title, url=url, fields=fields)
    document.status = status
    document._origin = origin
    return document


def bare_copy(document: Document, id: str) -> Document:
    """Return only what it takes to read a document."""
    return document_from(document._origin, id=id, title=document._title, url=document.url)


def skip_of(document: Document, problem: Problem) -> Skipped:
    """A dead link is mended on the page that holds it, so a crawl's skip names that page."""
    referrer = document.fields.get("found_on")
    referrer = referrer if isinstance(referrer, str) else ""
    where = f"; linked from {referrer}" if referrer else ""
    return Skipped(document.id, problem.kind, problem.reason + where, problem, referrer)


def problem_of(skip: Skipped) -> Problem:
    return vars(skip)["_problem"] or Problem(skip.kind, skip.reason)


def referrer_of(skip: Skipped) -> str:
    """Return the page on which a crawl found the link, or nothing."""
    return vars(skip)["_found_on"]


def origin_of(document: Document) -> Body | Problem:
    return document._origin


def content_of(document: Document, extract: Extract = "main") -> Content:
    """Parse a document without keeping the result, so that a long run holds no text."""
    if extract == "main" and document._content is not None:
        return document._content
    if isinstance(document._origin, Problem):
        return Content(title=document._title, problem=document._origin)
    content = read_body(document._origin, extract)
    if document._title:
        return replace(content, title=document._title)
    return content
