"""What lies round each element: its part of the page, its label, and the page's main heading."""

import re
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from outliers.scrapers.repairing.parsing.flat_tree import FlatTree
from outliers.scrapers.repairing.parsing.similarity import key_of
from outliers.text.pages.boilerplate import boilerplate_words

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_MAX_LABEL_LENGTH = 40
_BOILERPLATE = (
    (("nav",), boilerplate_words("navigation")),
    (("footer",), boilerplate_words("footer")),
    (("aside",), boilerplate_words("sidebar", "related", "teasers")),
    (("button", "select", "dialog"), boilerplate_words("buttons", "consent", "overlay")),
    (("figcaption",), {"caption", "credit", "comment"}),
)
_FORMS = (("h1",), HEADINGS[1:], ("p",), ("li",), ("td", "dd"), ("th", "dt", "label"), ("a",))
STRUCK = ("del", "s", "strike")
SUPERSEDED = "old was original compare strike strikethrough rrp msrp previous"
_OTHER_ITEMS = boilerplate_words("related")
_OTHER_ITEMS_HEADING = re.compile(
    r"^(?:related|similar|recommended)\b|\b(?:also (?:bought|like|viewed)|others bought)\b", re.I
)
_PATH_START = re.compile(r"(?:(?:https?:)?//[^/]*)?/?([^/?#]*)")


class Regions:
    """Arrays with a row for each element of a page."""

    def __init__(self, page: FlatTree) -> None:
        self.page = page

    def _within(self, mask: np.ndarray) -> np.ndarray:
        return mask | self.page.below(mask)

    def _named(self, words: Iterable[str]) -> np.ndarray:
        """Mark the elements with one of these names, but no wrapper such as `.has-sidebar`."""
        page = self.page
        named = page.mask(index for word in words for index in page.by_word.get(word, ()))
        if self.heading is not None:
            named[page.ancestors(self.heading)] = False
        return named & (page.length * 2 <= page.length[0])

    def wrapped_in(self, mask: np.ndarray) -> np.ndarray:
        """Mark the elements that have the same text as a marked one."""
        page = self.page
        return page.mask(page.inner[mask].tolist())[page.inner]

    @cached_property
    def heading(self) -> int | None:
        """Find the page's own heading: the `h1`, or else the `h2`, that its title repeats."""
        page = self.page
        titles = page.by_tag.get("title", [])
        title = key_of(page.text_of(titles[0], 300)) if titles else ""

        def fit(index: int) -> tuple[bool, int]:
            key = key_of(page.text_of(index, 300))
            return key[:20] in title, len(key)

        headings = [
            index
            for index in page.by_tag.get("h1", [])
            if page.length[index] and not any("logo" in page.words[i] for i in page.wrappers(index))
        ]
        if not headings:
            minor = (page.tagged("h2", "h3") & (page.length > 4)).nonzero()[0][:50].tolist()
            headings = [index for index in minor if fit(index)[0]]
        return max(headings[:20], key=fit, default=None)

    @cached_property
    def distance(self) -> np.ndarray:
        """Give the signed logarithm of the text nodes between the main heading and each element."""
        text_nodes = self.page.first_node - self.page.first_node[self.heading or 0]
        return np.sign(text_nodes) * np.log1p(np.abs(text_nodes) / 3)

    @cached_property
    def boilerplate(self) -> np.ndarray:
        """Mark, in one column each, menus, footers, side boxes, controls and captions."""
        page = self.page
        small = page.length * 2 <= page.length[0]
        parts = [(page.tagged(*tags) & small) | self._named(words) for tags, words in _BOILERPLATE]
        return np.column_stack([self._within(part) for part in parts])

    @cached_property
    def other_items(self) -> np.ndarray:
        """Mark what a page says of other items, in a box of that name or under such a heading."""
        page = self.page
        marked = self._named(_OTHER_ITEMS)
        for index in page.tagged(*HEADINGS[1:]).nonzero()[0].tolist():
            if index != self.heading and _OTHER_ITEMS_HEADING.search(page.text_of(index, 60)):
                for sibling in page.elements[index].itersiblings("*"):
                    if sibling.tag in HEADINGS and sibling.tag <= page.tags[index]:
                        break
                    marked[page.number[sibling]] = True
        return self._within(marked)

    @cached_property
    def in_sentence(self) -> np.ndarray:
        """Mark the elements that are only a few words of their parent's text."""
        page = self.page
        is_wordy = np.array([node.count(" ") > 1 for node in page.text_nodes], bool)
        has_sentence = page.mask(np.array(page.node_owner, int)[is_wordy].tolist())
        return self.wrapped_in(has_sentence[page.parent] & (np.arange(len(page)) > 0))

    @cached_property
    def forms(self) -> np.ndarray:
        """Mark, in one column each, headings, paragraphs, items, cells, labels and links."""
        forms = np.column_stack([self._within(self.page.tagged(*tags)) for tags in _FORMS])
        if self.heading is not None:
            forms[self.heading : self.page.end[self.heading], :2] = True, False
        return forms

    @cached_property
    def forms_for_a_title(self) -> np.ndarray:
        """Where nothing shows a page's main heading, its only `h2` may have replaced the `h1`."""
        forms, minor = self.forms.copy(), self.page.by_tag.get("h2", [])
        if self.heading is None and len(minor) == 1:
            forms[:, 0] = False
            forms[minor[0] : self.page.end[minor[0]], :2] = True, False
        return forms

    @cached_property
    def in_row(self) -> np.ndarray:
        return self._within(self.page.tagged("a", "td"))

    @cached_property
    def unseen(self) -> np.ndarray:
        # Not `head`: where a page has no <body> tag, libxml2 leaves <main> and its like there.
        tags = ("title", "meta", "link", "noscript", "template", "svg")
        return self._within(self.page.tagged(*tags))

    @cached_property
    def superseded(self) -> np.ndarray:
        """Mark what is struck out or named as a former value, as a price before a sale is."""
        named = self._named(SUPERSEDED.split()) & (self.page.length < _MAX_LABEL_LENGTH)
        struck = self.wrapped_in(self._within(self.page.tagged(*STRUCK)))
        return self._within(named) | struck

    @cached_property
    def in_main_content(self) -> np.ndarray:
        """Mark the smallest part of the page that holds the heading and a good deal of text."""
        page = self.page
        above = page.ancestors(self.heading or 0)
        main = next((one for one in above if page.length[one] * 4 > page.length[0]), 0)
        return self._within(page.mask([main]))

    @cached_property
    def in_prose(self) -> np.ndarray:
        """Mark what lies among the paragraphs of the page's longest text."""
        page = self.page
        paragraphs = np.array(page.by_tag.get("p", []), int)
        paragraphs = paragraphs[page.length[paragraphs] > 80]
        holders = [page.parents[page.wrappers(one)[-1]] for one in paragraphs.tolist()]
        mass = np.bincount(np.array(holders, int), page.length[paragraphs], len(page))
        kinds = np.array(page.kind)
        by_kind = np.bincount(kinds, mass)
        return page.below((kinds == by_kind.argmax()) & (mass > 0) & (by_kind.max() > 500))

    @cached_property
    def link_folders(self) -> list[str]:
        """Give `author` for whatever lies in a link to `/author/ann`."""
        page = self.page
        folders = [""] * len(page)
        for index in page.by_tag.get("a", []):
            start = _PATH_START.match(page.elements[index].get("href", ""))
            end = int(page.end[index])
            folders[index:end] = [start[1][:40] if start else ""] * (end - index)
        return folders

    @cached_property
    def labels(self) -> list[str]:
        """Give the text that names each element: its column's header, a `dt`, or "Price:"."""
        page = self.page
        labels = [""] * len(page)
        namers = self._within(page.tagged("th", "dt", "label"))
        first_cells = page.tagged("td") & (np.array(page.nth_child) == 1)
        pairs = np.bincount(page.parent, minlength=len(page))[page.parent] == 2
        naming = (namers | self._within(first_cells & pairs)).tolist()
        starts, ends = page.first_node.tolist(), page.end_node.tolist()
        headers = self._column_headers()
        for index, parent in enumerate(page.parents):
            node = starts[index] - 1
            if index in headers:
                labels[index] = headers[index]
            elif starts[parent] > node:
                labels[index] = labels[parent]
            elif len(text := page.text_nodes[node]) <= _MAX_LABEL_LENGTH and (
                text.endswith((":", "：")) or (naming[page.node_owner[node]] and not naming[index])
            ):
                # A row with a label of its own does not belong to one that lost its value.
                own = page.text_nodes[node + 1] if ends[index] > node + 2 else ""
                labels[index] = own if own.endswith((":", "：")) else text
        return labels

    def _column_headers(self) -> dict[int, str]:
        page = self.page
        headers: dict[int, str] = {}
        names: dict[int, list[str]] = {}
        for row in page.by_tag.get("tr", []):
            table = page.parents[row]
            table = table if page.tags[table] == "table" else page.parents[table]
            cells = [page.number[cell] for cell in page.elements[row].iterchildren("td", "th")]
            if len(cells) > 1 and self._is_header(cells, table not in names):
                names[table] = [page.text_of(cell, _MAX_LABEL_LENGTH) for cell in cells]
            elif len(names.setdefault(table, [])) == len(cells):
                headers.update(zip(cells, names[table], strict=True))
        return headers

    def _is_header(self, cells: list[int], is_first: bool) -> bool:
        page = self.page
        if all(page.tags[cell] == "th" for cell in cells):
            return True
        texts = "".join(page.text_of(cell, _MAX_LABEL_LENGTH) for cell in cells)
        return is_first and len(cells) > 2 and not any(map(str.isdigit, texts))

    def inline_label(self, index: int, value: str) -> str:
        """Return the label of a text node, which may lie in the same element: `<b>By:</b> Ann`."""
        page = self.page
        start = int(page.first_node[index])
        for node in range(start + 1, min(int(page.end_node[index]), start + 20)):
            if (
                page.text_nodes[node] == value
                and len(page.text_nodes[node - 1]) <= _MAX_LABEL_LENGTH
            ):
                return page.text_nodes[node - 1]
        return self.labels[index]

    @cached_property
    def sections(self) -> tuple[list[str], np.ndarray]:
        """Give the page's minor headings, and for each element the last one before it."""
        page = self.page
        headings = page.tagged(*HEADINGS, "legend", "caption", "summary") & (page.length > 0)
        indexes = headings.nonzero()[0]
        texts = ["", *(page.text_of(index, 60) for index in indexes)]
        return texts, np.searchsorted(np.sort(page.end[indexes]), np.arange(len(page)), "right")
