"""Tell a site's boilerplate (menus, banners, share bars) by the names that authors give it."""

import re
from enum import IntEnum
from functools import lru_cache


class Role(IntEnum):
    """What an element is for. Where its names disagree, the highest counts."""

    UNKNOWN = 0
    COMMENTS = 1
    """Readers' remarks: the page's text only where it has little else, as in a forum."""
    BOILERPLATE = 2
    """Probably beside the text, though the name may be on a wrapper around it."""
    NOTICE = 3
    """A footer, an overlay or something hidden: the page's text only where it has no other."""
    CONTENT = 4
    """Part of the text, whatever its tag or id suggests."""


# The words in class names and ids, by the kind of box that they name.
_KINDS = {
    "navigation": (
        Role.BOILERPLATE,
        """nav navbar navigation navheader navfooter subnav topnav sidenav menu submenu megamenu
        mainmenu breadcrumb breadcrumbs pagination pager minicart""",
    ),
    "controls": (
        Role.BOILERPLATE,
        """toolbar topbar masthead dropdown toc skip tooltip login quickview filter filters facets
        actions feedback respond""",
    ),
    "buttons": (Role.BOILERPLATE, "share sharing social cart basket"),
    "sidebar": (Role.BOILERPLATE, "sidebar sphinxsidebar rail promo cta testimonial testimonials"),
    "related": (
        Role.BOILERPLATE,
        "related recommended recommendation recommendations similar upsell",
    ),
    "teasers": (Role.BOILERPLATE, "trending popular"),
    "advert": (
        Role.BOILERPLATE,
        """ad ads advert adverts advertisement advertising adsbygoogle adslot adbox adunit sponsor
        sponsored dfp taboola outbrain werbung anzeige publicidad""",
    ),
    "byline": (Role.BOILERPLATE, "byline author bio meta tags signature"),
    "comments": (Role.COMMENTS, "comment comments commentlist disqus reviews"),
    "footer": (Role.NOTICE, "footer contentinfo copyright disclaimer disclosure"),
    "consent": (Role.NOTICE, "cookie cookies consent gdpr onetrust cookiebot newsletter"),
    "overlay": (Role.NOTICE, "modal popup dialog drawer offcanvas subscribe signup"),
    # Documentation names a section after its heading, so its id="cookies" says nothing of its role.
    "text": (
        Role.CONTENT,
        """sect1 sect2 sect3 sect4 refsect1 refsect2 refentry chapter footnote footnotes admonition
        callout""",
    ),
}
_WHOLE_NAMES = {
    Role.BOILERPLATE: "header site-header page-header top-header main-header hd",
    Role.NOTICE: "hidden sr-only visually-hidden screen-reader-text noprint ft",
    Role.CONTENT: "topic note tip",
}
_ARIA = {
    Role.BOILERPLATE: "navigation banner complementary search menu menubar toolbar",
    Role.NOTICE: "contentinfo dialog alertdialog",
}
# In "has-sidebar" or "tag-social" the word describes the page, not the element.
_DESCRIBING = ("has-", "is-", "no-", "with-", "without-", "tag-", "category-")
# As an id, one of these is as likely to anchor a passage about the thing.
_ALSO_SUBJECTS = {"actions", "author", "cookies", "filter", "filters", "login", "meta", "tags"}
_WORD = re.compile("[A-Z]?[a-z]+[0-9]?|[A-Z]+(?![a-z])")
_MAX_CLASS_LENGTH = 300
_UNKNOWN = Role.UNKNOWN  # Looking a member up costs as much as the rest of a cached answer.


def _by_word(table: dict[Role, str]) -> dict[str, Role]:
    return {word: role for role, words in table.items() for word in words.split()}


_ROLE_OF_WORD = {word: role for role, words in _KINDS.values() for word in words.split()}
_ROLE_OF_WHOLE_NAME = _by_word(_WHOLE_NAMES)
_ROLE_OF_ARIA = _by_word(_ARIA)
_TELLING = {*_ROLE_OF_WORD, *(name.rpartition("-")[2] for name in _ROLE_OF_WHOLE_NAME)}


def boilerplate_words(*kinds: str) -> frozenset[str]:
    """Return the words that name these kinds of box, such as "navigation" or "advert"."""
    return frozenset(word for kind in kinds for word in _KINDS[kind][1].split())


_CONTROL_WORDS = boilerplate_words("navigation", "controls", "buttons", "consent")


def role_of(attributes: dict[str, str | None], *, trust_id: bool) -> Role:
    role = _UNKNOWN
    if classes := attributes.get("class"):
        role = _role_of_classes(classes[:_MAX_CLASS_LENGTH])
        if role or len(attributes) == 1:
            return role
    # An id of many words was made from a heading.
    if trust_id and (name := attributes.get("id")) and len(name) < 30 and name.count("-") < 3:
        role = _UNKNOWN if name in _ALSO_SUBJECTS else _role_of_name(name)
    return role or _ROLE_OF_ARIA.get(attributes.get("role") or "", _UNKNOWN)


def names_only_controls(attributes: dict[str, str | None]) -> bool:
    """Say whether the names all call for links or buttons. With none, they name a subject."""
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}"
    return attributes.get("role") not in _ROLE_OF_ARIA and _name_controls(names[:_MAX_CLASS_LENGTH])


@lru_cache(maxsize=20_000)
def _name_controls(names: str) -> bool:
    return all(
        name not in _ROLE_OF_WHOLE_NAME and _words_in(name) <= _CONTROL_WORDS
        for name in filter(_role_of_name, names.split())
    )


@lru_cache(maxsize=20_000)
def _role_of_classes(classes: str) -> Role:
    if classes == "section":
        return Role.CONTENT
    # Most classes have no telling word, and one look at them all shows it.
    if classes.islower() and _TELLING.isdisjoint(
        classes.replace("-", " ").replace("_", " ").split()
    ):
        return _UNKNOWN
    return max([_UNKNOWN, *map(_role_of_name, classes.split())])


@lru_cache(maxsize=50_000)
def _role_of_name(name: str) -> Role:
    if name in _ROLE_OF_WHOLE_NAME:
        return _ROLE_OF_WHOLE_NAME[name]
    # A colon or a bracket marks a style that applies only at times, as in "md:hidden".
    if name.startswith(_DESCRIBING) or ":" in name or "[" in name:
        return _UNKNOWN
    words = _words_in(name)
    return max(map(_ROLE_OF_WORD.__getitem__, words)) if words else _UNKNOWN


def _words_in(name: str) -> set[str]:
    spaced = name.replace("_", "-") if name.islower() else "-".join(_WORD.findall(name)).lower()
    return _ROLE_OF_WORD.keys() & spaced.split("-")
