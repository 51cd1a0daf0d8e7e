"""Put in place the parts of a page that a browser moves while it loads."""

import re
from collections import defaultdict

from selectolax.lexbor import LexborNode

_MAX_SHADOW_DEPTH = 10
_MAX_STREAMED_PARTS = 2_000
# React streams a hidden part such as "S:1", then a call that names the placeholder it is for.
_PLACEHOLDER_ID = re.compile(r"[BP](?=:[0-9a-f]+$)")
_PLACING_CALL = re.compile(r"""\$R([CRS])\(\s*["']([^"']+)["']\s*,\s*["']([^"']+)["']""")


def is_deferred(template: LexborNode) -> bool:
    return "shadowrootmode" in template.attrs or bool(_PLACEHOLDER_ID.search(template.id or ""))


def place_deferred_content(body: LexborNode) -> None:
    """Fill React's placeholders and open declarative shadow roots."""
    templates = body.css("template")
    placeholders = [node for node in templates if _PLACEHOLDER_ID.search(node.id or "")]
    if placeholders:
        _place_streamed_parts(body, placeholders[:_MAX_STREAMED_PARTS])
    for _ in range(_MAX_SHADOW_DEPTH):
        shadow_roots = [node for node in templates if "shadowrootmode" in node.attributes]
        if not shadow_roots:
            break
        for template in shadow_roots:
            _show_shadow_root(template)
        templates = body.css("template[shadowrootmode]")


def _place_streamed_parts(body: LexborNode, placeholders: list[LexborNode]) -> None:
    parts = {node.id: node for node in body.css("[id*='S:']")}
    calls = _PLACING_CALL.findall(" ".join(script.text() for script in body.css("script")))
    part_ids = dict((b, a) if call == "S" else (a, b) for call, a, b in calls)
    for placeholder in placeholders:
        name = placeholder.id or ""
        # Without the scripts, the numbers tell: recent versions give both the same one.
        part_id = part_ids.get(name) if calls else _PLACEHOLDER_ID.sub("S", name)
        part = parts.pop(part_id, None)
        if part is None or placeholder.parent is None or _is_within(placeholder, part):
            continue
        _remove_fallback(placeholder)
        for child in list(part.iter(include_text=True)):
            placeholder.insert_before(child, move=True)


def _remove_fallback(placeholder: LexborNode) -> None:
    """Remove the "Loading" that stands between `<!--$?-->` and its `<!--/$-->`."""
    if placeholder.prev is None or placeholder.prev.comment_content != "$?":
        return
    depth = 1
    while node := placeholder.next:
        mark = node.comment_content or ""
        depth += mark.startswith("$") - (mark == "/$")
        if not depth:
            break
        node.decompose(recursive=False)


def _is_within(node: LexborNode | None, ancestor: LexborNode) -> bool:
    while node is not None and node.mem_id != ancestor.mem_id:
        node = node.parent
    return node is not None


def _show_shadow_root(template: LexborNode) -> None:
    """The host's own children show only where the shadow root has a slot for them."""
    host = template.parent
    if host is None:
        return
    shadow_root = template.template_fragments()[0]
    template.decompose(recursive=False)
    slotted = defaultdict(list)
    for child in list(host.iter(include_text=True)):
        name = child.attributes.get("slot") if child.is_element_node else ""
        slotted[name or ""].append(child)
        child.decompose(recursive=False)
    for slot in shadow_root.css("slot"):
        if children := slotted.pop(slot.attributes.get("name") or "", None):
            for default in list(slot.iter(include_text=True)):
                default.decompose(recursive=False)
            for child in children:
                slot.insert_child(child, move=True)
    for child in list(shadow_root.iter(include_text=True)):
        host.insert_child(child, move=True)
