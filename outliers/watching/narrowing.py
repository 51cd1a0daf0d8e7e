"""A stored or fetched body, read as its watch's rules say."""

from dataclasses import replace

from outliers.errors import OutliersError
from outliers.text.content import Body
from outliers.text.pages.problems import Problem
from outliers.watching.changes.ignore_rules import LinePatterns
from outliers.watching.changes.reading import checksum_snapshot, take_snapshot
from outliers.watching.changes.snapshots import Block, Snapshot
from outliers.watching.records import Copy, StoredVersion, WatchRules, moment

_BINARY_DOCUMENTS = (b"%PDF-", b"PK\x03\x04")


def snapshot_of(copy: Copy | StoredVersion, url: str, rules: WatchRules) -> Snapshot:
    """Only bodies are stored, so that an upgrade, which may read them anew, is no change."""
    time = moment(copy.time)
    if rules.checksum:
        return checksum_snapshot(copy.body, time)
    snapshot = take_snapshot(
        Body(copy.body, copy.content_type, url),
        time=time,
        selector=rules.selector or None,
        left_out=rules.ignore_selectors,
    )
    if snapshot.problem:
        has_no_text = snapshot.problem.name == "unsupported" or copy.body.startswith(
            _BINARY_DOCUMENTS
        )
        is_file = has_no_text and not (rules.window or rules.selector or rules.keep)
        return checksum_snapshot(copy.body, time) if is_file else snapshot
    try:
        snapshot = _kept(snapshot, LinePatterns(rules.keep)) if rules.keep else snapshot
    except OutliersError as error:
        return replace(snapshot, problem=Problem("unreadable", str(error)))
    return _exact(snapshot) if rules.exact else snapshot


def _kept(snapshot: Snapshot, patterns: LinePatterns) -> Snapshot:
    """Keep the lines that match, wherever they stand. Of a feed, keep the items that have one."""
    texts = patterns.matching(block.text for block in snapshot.blocks)
    blocks = [block for block in snapshot.blocks if block.text in texts]
    if snapshot.entries is not None:
        records = {block.records for block in blocks}
        return replace(
            snapshot,
            blocks=tuple(block for block in snapshot.blocks if block.records in records),
            entries=tuple(entry for entry in snapshot.entries if (entry.record,) in records),
        )
    followed = tuple(block._replace(zone="main", is_followed=True) for block in blocks)
    return replace(snapshot, blocks=followed, selected=True, offer=None)


def _exact(snapshot: Snapshot) -> Snapshot:
    is_titled = snapshot.title and not snapshot.selected and snapshot.entries is None
    title = [Block(snapshot.title, tag="title")] if is_titled else []
    blocks = (*title, *(block._replace(zone="main") for block in snapshot.blocks))
    return replace(snapshot, blocks=blocks, is_exact=True)
