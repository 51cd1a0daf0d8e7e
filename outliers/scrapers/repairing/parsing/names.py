"""What the names in markup say, and which of them will outlive the next build of a site."""

import re
from functools import lru_cache

_NAMING_WORDS = """
    itemprop data-testid data-test-id data-test data-qa data-cy data-component data-field data-label
    data-role property name rel role slot
"""
NAMING_ATTRIBUTES = frozenset(_NAMING_WORDS.split())

# The first word of a line stands for the rest.
_SYNONYMS = """
    title headline hed
    author byline writer creator contributor autor auteur yazar
    summary description dek lead intro standfirst subtitle teaser excerpt abstract desc lede
    tag topic keyword themen thema
    subhead subheading crosshead subheadline
    instruction direction method step preparation
    date time published pubdate datetime posted
    price cost amount
    image img photo picture thumbnail thumb
    rating star score
    availability stock
    brand manufacturer vendor
    sku mpn
    paragraph para
    location address
    company employer
    category
    weight
    phone telephone tel
    next
    previous prev
    shipping delivery postage ship
    tax vat
    discount saving save
    logo
    copyright legal
"""
_MEANING = {word: line.split()[0] for line in _SYNONYMS.splitlines() for word in line.split()}
MEANINGS = frozenset(_MEANING.values())
QUALIFIERS = frozenset({"shipping", "tax", "discount", "logo", "copyright", "previous"})
"""Meanings that count in the text beside a value too, as in "Save $5.00"."""
_FILLER_WORDS = """
    div span class text nth child type attr contains normalize space following sibling container
    wrapper wrap inner outer root module style component element block css the and not last first
    odd even field view data testid itemprop href
"""
_FILLER = frozenset(_FILLER_WORDS.split())
_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])|[^\W\d_a-zA-Z]{2,}")
_PLAIN_NAME = re.compile(r"[^\W\d][\w-]*")
_GENERATED_PREFIX = re.compile(r"(?:css|sc|jsx|svelte|astro|emotion|jss|styled|tw|ng|ember)-|_")
_MODULE_NAME = re.compile(r"([A-Za-z][\w-]*?[A-Za-z](?:_{2,3}|--))([\w-]{5,8})")
_UTILITY = re.compile(
    r"""-?(?:[mp][trblxyse]?|[whdz]|gap|space|col|cols|row|text|font|bg|border|rounded|shadow
    |flex|grid|items|justify|align|self|leading|tracking|max|min|top|left|right|bottom|order
    |overflow|opacity|float|pull|offset|hidden|visible|inline|block|relative|absolute|fixed
    |sticky|clearfix|container|uppercase|underline|italic|bold|truncate|transition|cursor
    |whitespace|break|line|object|list-none|not|no|u|has|small|large|center|w-full)(?:-.*|\d+)?""",
    re.VERBOSE,
)
_STATE = re.compile(
    r"(?:.*[-_])?(?:odd|even|first|last|active|selected|current|open|loaded|featured)|is-.*"
    r"|(?:tag|category|status|format)-(?!link|list|name|title|label|item).*"
)


@lru_cache(maxsize=50_000)
def words_in(name: str) -> frozenset[str]:
    """Return the meaningful words of `ProductCard_salePrice__x7Yq2`, each as its usual synonym."""
    words = [_singular(word.lower()) for word in _WORD.findall(module_stem(name) or name)]
    found: list[str] = []
    for word in words:
        if found and found[-1] + word in _MEANING:
            found[-1] += word
        else:
            found.append(word)
    return frozenset(
        _MEANING.get(word, word) for word in found if len(word) > 2 and word not in _FILLER
    )


def _singular(word: str) -> str:
    return word[:-1] if re.fullmatch(r".{2,}[^su]s", word) else word


@lru_cache(maxsize=50_000)
def is_generated(name: str) -> bool:
    """Tell a hash or an item's number, as in `css-1x2y3z` and `post-31511`, from a chosen name."""
    if not is_plain(name) or _GENERATED_PREFIX.match(name) or module_stem(name):
        return True
    return any(map(_is_random, re.split(r"[-_]+", name)))


def is_plain(name: str) -> bool:
    """Tell whether CSS can spell a name without escapes."""
    return bool(_PLAIN_NAME.fullmatch(name))


def _is_random(part: str) -> bool:
    if re.search(r"\d{3}|\d[A-Za-z]|^(?:[^A-Z]*+[A-Z]){2}.*\d", part):
        return True
    humps = re.findall(r"[A-Z]+[a-z]*|[a-z]+", part)
    if len(humps) > 1 and not part.isupper():
        short = sum(len(hump) < 3 or hump[:2].isupper() for hump in humps)
        if len(part) < 9 and (short > 1 or (short and len(part) < 8)):
            return True
    return any(len(hump) > 3 and not re.search("[aeiouy]", hump, re.I) for hump in humps) and (
        part.lower() not in ("html", "wprm")
    )


@lru_cache(maxsize=50_000)
def module_stem(name: str) -> str | None:
    """Return `Card_price__` of `Card_price__x7Yq2`: the part that the next build keeps."""
    match = _MODULE_NAME.fullmatch(name)
    if not match or re.fullmatch(r"[a-z]+(?:[-_]+[a-z]+)*(?:-\d)?|[A-Z][a-z]+", match[2]):
        return match[1] if match and match[1].endswith("___") else None
    return None if re.fullmatch(r"[a-z]{3,}[A-Z][a-z]{2,}", match[2]) else match[1]


@lru_cache(maxsize=50_000)
def is_utility(name: str) -> bool:
    """Tell a class that says how an element looks from one that says what it is."""
    return bool(_UTILITY.fullmatch(name)) or ":" in name or "[" in name


@lru_cache(maxsize=50_000)
def is_state(name: str) -> bool:
    """Tell a class that differs between elements of one kind, such as `odd` or `item-3`."""
    return bool(_STATE.fullmatch(name) or re.search(r"[-_]\d{3,}$|(?:row|item|step)-\d+$", name))
