"""urlwatch's chains of filters. One that is left out makes a watch see more, never less."""

import json
import re
from collections.abc import Iterator
from typing import Any

from outliers.phrases import shortened
from outliers.watching.importing import selectors
from outliers.watching.importing.jobs import Job, mapping_of, text_of

# The key that a filter's bare argument stands for.
_ARGUMENTS = {
    **{f"element-by-{name}": name for name in ("id", "class", "style", "tag")},
    **dict.fromkeys(("grep", "grepi"), "re"),
    **dict.fromkeys(("re.sub", "re.findall"), "pattern"),
    **dict.fromkeys(("sort", "reverse"), "separator"),
    "css": "selector",
    "xpath": "path",
    "jq": "query",
}
# Every page is read as text, without regard to its layout or to the order of its lines.
_BUILT_IN = {
    *("html2text", "strip", "striplines", "beautify", "format-json", "pretty-xml", "pdf2text"),
    *("sort", "reverse"),
}
_ONLY_NARROWING = {"grep", "grepi", "re.findall", "sort", "remove-duplicate-lines"}
_WHY_NOT = {
    "shellpipe": "commands are never run",
    "ocr": "the image is watched by its checksum",
    "csv2text": "the table's lines are watched as they are",
    "ical2text": "the calendar's lines are watched as they are",
    "remove-duplicate-lines": "a repeated line counts",
}
_MARKUP = re.compile(r"""(?<!\(\?)(?<!\(\?P)<|\w\\?=\\?["']|\b(?:href|src)\b|&\w+;""")
_ADDED_LINES = re.compile(r"\^(?:\[[@\\]*\+[@\\]*\]|\\\+|\(@\|\\\+\))(?:\.\*)?")
_OTHER_LINES = re.compile(r"\^(?:-|\[[-@ \\]+\]|(?:\[\+\]|\\\+)\{3\}|(?:\\\+){3}|---|@@?)(?:\.\*)?")


def take_filters(job: Job, chain: Any) -> None:
    filters = list(_filters(chain))
    kept: list[str] = []
    is_text = is_rewritten = False
    for name, arguments in filters:
        argument = text_of(arguments.get(_ARGUMENTS[name])) if name in _ARGUMENTS else ""
        why_not = ""
        if name in _BUILT_IN:
            is_text |= name in ("html2text", "pdf2text")
            why_not = _unusual_part(name, arguments)
        elif name in ("sha1sum", "hexdump"):
            job.options["checksum"] = all(one in ("sha1sum", "hexdump") for one, _ in filters)
        elif name not in _ARGUMENTS:
            why_not = _WHY_NOT.get(name, "there is no such filter")
        elif not argument:
            why_not = "it has no argument"
        elif is_rewritten:
            why_not = "it works on the output of a filter that was left out"
        elif name.startswith(("grep", "re.")):
            why_not = _take_pattern(job, name, argument, arguments, kept, is_text=is_text)
        else:
            why_not = _take_selector(job, name, argument, arguments)
        if why_not:
            is_rewritten |= name not in _ONLY_NARROWING
            shown = f" {shortened(argument, 60)}" * bool(argument.strip())
            job.left_out.append(f"the filter {name}{shown}: {why_not}")
    if len(kept) == 1:
        job.add("keep", f"/{kept[0]}/")
    elif kept:  # A line must pass each of them.
        job.add("keep", f"/^{''.join(f'(?=.*?{selectors.grouped(one)})' for one in kept)}/")


def take_diff_filters(job: Job, chain: Any) -> None:
    for name, arguments in _filters(chain):
        pattern = text_of(arguments.get("re"))
        if name == "grep" and _ADDED_LINES.fullmatch(pattern):
            job.options["only_additions"] = True
        elif name == "grepi" and _OTHER_LINES.fullmatch(pattern):
            if re.match(r"\^(?:-(?!-)|\[[^\]]*-)", pattern):
                job.options["only_additions"] = True
        else:
            why_not = _WHY_NOT.get(name, "only one that keeps the added lines carries over")
            job.left_out.append(f"the diff_filter {name}: {why_not}")


def _filters(chain: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    if isinstance(chain, str):  # The older spelling: "element-by-id:news,html2text".
        chain = [dict([one.split(":", 1)]) if ":" in one else one for one in chain.split(",")]
    for one in chain if isinstance(chain, list) else [chain] if chain else []:
        for name, given in (mapping_of(one) or {text_of(one): None}).items():
            arguments = given if isinstance(given, dict) else {_ARGUMENTS.get(name, ""): given}
            yield name.strip(), mapping_of(arguments)


def _unusual_part(name: str, arguments: dict[str, Any]) -> str:
    if arguments.get("password"):
        return "a PDF with a password is watched by its checksum"
    if name == "sort" and text_of(arguments.get("separator")).strip():
        return "another order within one line may alert"
    return ""


def _take_pattern(
    job: Job, name: str, pattern: str, arguments: dict[str, Any], kept: list[str], *, is_text: bool
) -> str:
    if not is_text:
        if _MARKUP.search(pattern):
            return "it works on the markup, and we watch the text"
        # We show JSON as `key: value`, without its quotes and its indent.
        pattern = re.sub(r'(?<![\[^])(?<!\[\\)\\?"(?![*+?{\]])', '"?', pattern)
    if name == "grepi":
        job.add("ignore", selectors.whole_lines(pattern))
    elif name == "re.sub":
        if text_of(arguments.get("repl")).strip():
            return "text can be ignored, but not replaced"
        job.add("ignore", f"/{pattern}/")
    elif name == "grep":
        kept.append(pattern)
    elif re.search(r"\\n|\(\?\w*s", pattern):
        return "it looks across lines"
    else:
        kept.append(pattern)
        return "the lines that match are watched whole"
    return ""


def _take_selector(job: Job, name: str, argument: str, arguments: dict[str, Any]) -> str:
    earlier = job.options.get("selector")
    if name == "jq":
        if not (path := selectors.path_from_jq(argument)) or (earlier and earlier[0] != "$"):
            return "no JSON path says the same, so all of it is watched"
        job.options["selector"] = earlier + path[1:] if earlier else path
        return ""
    selector = _markup_selector(name, argument, arguments)
    if selector and earlier:
        selector = selectors.within(earlier, selector)
    skip, most = (text_of(arguments.get(key)) or "0" for key in ("skip", "maxitems"))
    if selector and (skip, most) != ("0", "0"):
        is_count = re.fullmatch("[0-9]{1,9} [0-9]{1,9}", f"{skip} {most}")
        selector = selectors.sliced(selector, int(skip), int(most)) if is_count else None
    if not selector:
        return "no selector of ours says the same"
    job.options["selector"] = selector
    if exclude := text_of(arguments.get("exclude")):
        if exclude.endswith("text()"):
            return "its exclude names text, and only elements can be left out"
        job.add("ignore_selectors", _markup_selector(name, exclude, arguments) or exclude)
    return ""


def _markup_selector(name: str, argument: str, arguments: dict[str, Any]) -> str | None:
    if name == "element-by-tag":
        return argument
    if name.startswith("element-by-"):
        attribute = name.removeprefix("element-by-")
        if attribute == "id" and re.fullmatch(r"[A-Za-z][\w-]*", argument):
            return f"#{argument}"
        return f"[{attribute}={json.dumps(argument, ensure_ascii=False)}]"
    selector = selectors.as_xpath(argument) if name == "xpath" else argument
    prefixes = mapping_of(arguments.get("namespaces"))
    return selectors.without_prefixes(selector, prefixes) if prefixes else selector
