"""A ranking as a pandas frame, and as a table in a notebook."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

from outliers.errors import OutliersError
from outliers.phrases import counted, shortened
from outliers.text.document import Skipped

SHOWN_ROWS = 20
PREVIEW_LENGTH = 160

_MAX_CELL_LENGTH = 300
_VERDICT = ("rank", "score", "dissimilarity", "outlier", "reason", "suggested", "duplicate_of")
_TYPES = {"rank": "Int64", "score": "float64", "dissimilarity": "Int64", "outlier": "bool"}


@dataclass(frozen=True)
class InputRows:
    """What a ranking keeps of the frame or the list that it was made from."""

    index: Any = None
    """That of a pandas object."""
    columns: tuple[str, ...] = ()
    previews: Mapping[str, str] = field(default_factory=dict)
    """The start of the first findings' texts, by id."""


def as_pandas(findings: Sequence[Any], skipped: Sequence[Skipped], given: InputRows) -> Any:
    try:
        import pandas
    except ImportError:
        raise OutliersError("to_pandas needs pandas; run: pip install pandas") from None
    rows = [*findings, *skipped]
    ids = [row.id for row in rows]
    are_positions = set(ids) == set(map(str, range(len(ids))))
    index = pandas.Index(ids, name="id")
    if are_positions:
        rows.sort(key=lambda row: int(row.id))
        index = pandas.RangeIndex(len(rows)) if given.index is None else given.index

    names = _VERDICT if are_positions else (*_VERDICT, "title", "url")
    columns = {name: [getattr(row, name, None) for row in rows] for name in names}
    columns["outlier"] = list(map(bool, columns["outlier"]))
    columns["skipped"] = [getattr(row, "kind", None) for row in rows]
    if are_positions:
        columns["duplicate_of"] = [id and index[int(id)] for id in columns["duplicate_of"]]
    else:
        for name in dict.fromkeys(name for finding in findings for name in finding.fields):
            cells = [getattr(row, "fields", {}).get(name) for row in rows]
            columns[f"input_{name}" if name in columns else name] = cells

    # As objects, labels that are whole numbers stay so beside the missing ones.
    table = pandas.DataFrame(columns, dtype=object).astype(_TYPES).set_axis(index)
    return table.rename(columns={name: f"ranking_{name}" for name in given.columns})


def as_html(findings: Sequence[Any], skipped: int, remarks: Sequence[str], given: InputRows) -> str:
    shown = findings[:SHOWN_ROWS]
    columns = {
        "rank": [finding.rank for finding in shown],
        "id": [finding.id for finding in shown],
        "index": [given.index[int(one.id)] for one in shown] if given.index is not None else [],
        "score": [f"{finding.score:.2f}" for finding in shown],
        "outlier": ["yes" if finding.outlier else "no" for finding in shown],
        "suggested": ["" if one.suggested is None else one.suggested for one in shown],
        "text": [given.previews.get(finding.id, finding.title) for finding in shown],
        "reason": [finding.reason for finding in shown],
    }
    texts = {name: list(map(str, cells)) for name, cells in columns.items()}
    if texts["index"] == texts["id"]:
        del texts["index"]
    texts = {name: cells for name, cells in texts.items() if any(cells)}

    def row(tag: str, cells: Sequence[str]) -> str:
        start, end = f'<{tag} style="text-align: left">', f"</{tag}>"
        inner = "".join(start + escape(shortened(cell, _MAX_CELL_LENGTH)) + end for cell in cells)
        return f"<tr>{inner}</tr>"

    flagged = counted(sum(finding.outlier for finding in findings), "outlier")
    summary = f"{flagged} among {counted(len(findings), 'document')}"
    summary += f"; {skipped:,} skipped." if skipped else "."
    if len(findings) > len(shown):
        summary += f" These are the first {len(shown)}; to_pandas() gives all."
    body = "".join(row("td", cells) for cells in zip(*texts.values(), strict=True))
    # The classes keep a notebook from typesetting what stands between two dollar signs.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        f"<table><thead>{row('th', list(texts))}</thead><tbody>{body}</tbody></table>"
        f"<p>{escape(' '.join([summary, *remarks]))}</p></div>"
    )
