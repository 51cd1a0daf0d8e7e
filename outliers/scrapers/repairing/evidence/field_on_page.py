"""A field on one new page: the values that it had, and what its old selector gives now."""

import re
from collections.abc import Sequence
from functools import cached_property

from outliers.scrapers.repairing.inputs.examples import Example
from outliers.scrapers.repairing.inputs.fields import Field
from outliers.scrapers.repairing.parsing.matches import Matches, selected_matches
from outliers.scrapers.repairing.parsing.page import ParsedPage
from outliers.scrapers.repairing.parsing.similarity import key_of

_POSITIONAL = re.compile(r"nth-|first|last|\[\d")


class FieldOnPage:
    def __init__(self, field: Field, page: ParsedPage, same_item: Example | None) -> None:
        self.field, self.page, self.same_item = field, page, same_item
        self.old = field.old_matches(same_item)
        self.wanted = (
            same_item.values[field.name]
            if same_item and len(same_item.values[field.name])
            else None
        )

    @cached_property
    def current(self) -> Matches:
        """Give what the old selector matches now."""
        return selected_matches(self.page, self.field.selector, self.page.scopes(self.field.each))

    def is_as_known(self, texts: Sequence[str]) -> bool:
        """Tell whether these are the very values that the page had, and none is struck out."""
        if not self.wanted or list(map(key_of, texts)) != self.wanted.keys:
            return False
        return self.was_superseded or not self.page.regions.superseded[self.current.elements].all()

    @cached_property
    def is_in_old_markup(self) -> bool:
        """Tell whether the old selector reaches its matches by the same tags and classes."""
        if not (self.old and len(self.current)) or _POSITIONAL.search(self.field.selector.text):
            return False
        before, now = _markup_paths(self.old), _markup_paths(self.current)
        has_names = any(len(signature) > 1 for path in now for signature in path)
        return has_names and 2 * len(now & before) > len(now)

    @cached_property
    def was_superseded(self) -> bool:
        if self.old and isinstance(was := self.old.page, ParsedPage):
            return bool(was.regions.superseded[was.inner[self.old.elements[0]]])
        return self.field.names_a_former_value


def _markup_paths(matches: Matches) -> set[tuple[tuple[str, ...], ...]]:
    page = matches.page
    return {
        tuple(page.signatures[one] for one in (index, *page.ancestors(index)[:-2]))
        for index in matches.elements[:50].tolist()
    }
