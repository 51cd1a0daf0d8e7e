"""Evidence in the keys that lead to a place."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from outliers.scrapers.repairing.json_fields.inputs import JsonField
from outliers.scrapers.repairing.json_fields.outline import value_key
from outliers.scrapers.repairing.json_fields.places import JsonPlace
from outliers.scrapers.repairing.parsing.names import MEANINGS, QUALIFIERS, words_in
from outliers.scrapers.repairing.parsing.regions import SUPERSEDED
from outliers.scrapers.repairing.parsing.similarity import key_of

PLAIN_KEYS = frozenset({"value", "text", "name", "amount", "content", "raw", "url", "rendered"})
"""Where a value goes when it becomes an object."""
_ENVELOPE_WORDS = """
    data attributes attrs properties props fields meta metadata details info result results payload
    response node edges item items record source pageprops
"""
_ENVELOPES = frozenset(_ENVELOPE_WORDS.split())
"""Keys that group others, and are no thing of their own as `author` is."""
_IDENTIFIERS = frozenset({"@type", "__typename", "@id", "id"})
_THINGS = frozenset({"author", "brand", "category", "company", "image", "location", "tag"})
_KEY_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+")
_QUALIFYING = "currency unit modified min max alternative alternate format version"
_OTHER_FIGURES = QUALIFIERS | {*SUPERSEDED.split(), "list", "regular", "cent", "pence", "minor"}
_OTHER_WORDS = QUALIFIERS | {*SUPERSEDED.split(), *_QUALIFYING.split()}


@lru_cache(maxsize=50_000)
def plain(key: str) -> str:
    """Return the same for `unitPrice` and `unit_price`."""
    return key_of(key[:80])


@lru_cache(maxsize=50_000)
def words_of(key: str) -> frozenset[str]:
    words = words_in(key[:80])
    return frozenset({"title"}) if words == {"name"} else words


def likeness(key: str, others: Iterable[str]) -> float:
    """Return, from 0 to 1, how like a key is to the likest of others, in words or in spelling."""
    return max((_likeness(key, other) for other in others), default=0)


@lru_cache(maxsize=50_000)
def _likeness(key: str, other: str) -> float:
    mine, theirs = words_of(key), words_of(other)
    spelling = fuzz.ratio(plain(key), plain(other)) / 100
    return max(len(mine & theirs) / (len(mine | theirs) or 1), 2.5 * (spelling - 0.6))


def qualifies(key: str, own: Iterable[str]) -> bool:
    """Tell `oldPrice` or `priceCurrency` from a field's own names, which say no such thing."""
    return bool((words_of(key) & _OTHER_WORDS).difference(*map(words_of, own)))


def names_another_figure(field: JsonField, place: JsonPlace) -> bool:
    """`wasPrice` holds the old price on the day of a sale, and is still not the price."""
    own = frozenset().union(*map(words_of, (*field.keys, field.name)))
    words = frozenset().union(*map(words_of, (*place.family.keys[-2:], place.label)))
    is_list_of_them = "list" in words and (place.per_record > 1 or place.is_in_array)
    others = (words & _OTHER_FIGURES) - own - ({"list"} if is_list_of_them else set())
    return field.are_figures and bool(others)


def _has_other_meaning(gone: Sequence[str], came: Sequence[str]) -> bool:
    """A price may become a cost, but no weight."""
    old, new = (MEANINGS.intersection(words_of("".join(keys[-1:]))) for keys in (gone, came))
    return bool(old and new) and old.isdisjoint(new)


def key_evidence(field: JsonField, place: JsonPlace) -> dict[str, float]:
    keys = _keys_of(place, field.keys)
    old, new = tuple(map(plain, field.keys)), tuple(map(plain, keys))
    gone = [key for key in field.keys if plain(key) not in new]
    came = [key for key in keys if plain(key) not in old]
    labels = {place.family.kind, place.label} - {""}
    names = [*came, place.label] if place.label else came
    is_last_kept = old[-1:] == new[-1:]
    is_nested = bool(old) and old[-1] in new[-3:-1] and not (is_last_kept and old[-1] in old[:-1])
    # In `{"name": "price", "value": 5}`, the key `name` holds a key and no value.
    is_label = (
        place.first.text in field.keys and value_key(place.first.text) not in field.value_keys
    )
    # A new object that has nothing beside it is an envelope, whatever its name.
    alone = {step.at for step in place.first.holders[1:] if len(step.container) == 1}
    path = [key for key in keys if key not in came or key not in alone]
    was, now = (_bare(list(map(plain, one))) for one in (field.keys, path))
    is_plain = not PLAIN_KEYS.isdisjoint(new[-1:])
    kinds = field.labels
    return {
        "same keys": old == new,
        "same key": is_last_kept,
        "all old keys": not gone,
        "wrapped": is_last_kept and not gone and old != new,
        "in an envelope": was == now and old != new and not is_label,
        "nested in place": is_nested and was == now[:-1],
        "in another thing": _is_in_another_thing(place, came) and not (gone or is_nested),
        "part of the old key": any(_is_part(plain(a), plain(b)) for a in gone for b in came),
        "nested": is_nested,
        "plain key": is_nested and is_plain,
        "plain key elsewhere": is_last_kept
        and is_plain
        and not is_nested
        and was[-2:-1] != now[-2:-1],
        "same parent": old[:-1] == new[:-1] and not is_last_kept,
        **_renaming_evidence(_bare(field.keys), _bare(path)),
        "like the old key": max((likeness(name, gone) for name in names), default=0),
        "like the old label": max((likeness(name, field.labels) for name in names), default=0),
        "own name": max((likeness(name, [field.name]) for name in names), default=0),
        "keys lost": min(len(gone), 3),
        "keys added": min(len(came), 3),
        "other name": any(qualifies(name, (*field.keys, field.name)) for name in names),
        "other meaning": _has_other_meaning(gone, came),
        "technical key": is_label
        or (_is_technical(place.family.keys) and not _is_technical(field.keys)),
        "same type": bool(field.labels) and field.labels <= labels,
        "other type of item": bool(kinds and place.family.kind) and place.family.kind not in kinds,
        "by label": place.labelled is not None,
        "by position": bool(place.counted) and _positions(place) != _old_positions(field),
        "later position": any(_positions(place)) and _positions(place) != _old_positions(field),
    }


def is_one_key_apart(old: Sequence[str], new: Sequence[str]) -> bool:
    return len(old) == len(new) and sum(a != b for a, b in zip(old, new, strict=True)) == 1


def steps_between(old: Sequence[str], new: Sequence[str]) -> int:
    """Count the keys that were added, dropped or renamed, envelopes aside."""
    old, new = ([key for key in map(plain, keys) if key not in _ENVELOPES] for keys in (old, new))
    return Levenshtein.distance(old, new)


def _bare(keys: Sequence[str]) -> tuple[str, ...]:
    return (*(key for key in keys[:-1] if plain(key) not in _ENVELOPES), *keys[-1:])


def _renaming_evidence(old: Sequence[str], new: Sequence[str]) -> dict[str, float]:
    """`prepTime` may become `prepTimeText`, but `cookTime` is its sibling."""
    pairs = [(a, b) for a, b in zip(old, new, strict=False) if plain(a) != plain(b)]
    is_renamed = len(old) == len(new) and len(pairs) == 1
    was, now = pairs[0] if is_renamed else ("", "")
    before, after = (set(map(str.lower, _KEY_WORD.findall(key[:80]))) for key in (was, now))
    is_synonym = is_renamed and bool(words_of(was)) and words_of(was) == words_of(now)
    return {
        "one key renamed": is_renamed,
        "object renamed": is_renamed and plain(old[-1]) == plain(new[-1]),
        "words added": bool(before) and before <= after,
        "words dropped": bool(after) and after < before,
        "word swapped": all((before & after, before - after, after - before)) and not is_synonym,
        "synonym": is_synonym,
    }


def _is_in_another_thing(place: JsonPlace, came: Sequence[str]) -> bool:
    """An `author` has a `name` of its own. So has an object with a type or an id, in another."""
    is_plain = not PLAIN_KEYS.isdisjoint(place.family.keys[-1:])
    return any(
        (is_plain and not _THINGS.isdisjoint(words_of(str(outer.at))))
        or all(not _IDENTIFIERS.isdisjoint(step.container) for step in (inner, outer))
        for inner, outer in pairwise(place.first.holders)
        if outer.at in came and plain(str(outer.at)) not in _ENVELOPES
    )


def _keys_of(place: JsonPlace, old: Sequence[str]) -> Sequence[str]:
    """Read `authorName` as `author.name`, and the entry named `colour` as that key."""
    keys = place.family.keys
    if len(old) > 1 and keys and plain(keys[-1]) == plain(old[-2] + old[-1]):
        return (*keys[:-1], *old[-2:])
    if place.label and plain(place.label) in map(plain, old) and keys[-1:] != tuple(old[-1:]):
        return (*keys[:-1], place.label, *keys[-1:])
    return keys


def _is_part(old: str, new: str) -> bool:
    """Tell `desc` and `descriptionText` for `description`."""
    short, long = sorted((old, new), key=len)
    return len(short) > 2 and (long.startswith(short) or long.endswith(short))


def _is_technical(keys: Sequence[str]) -> bool:
    return "".join(keys[-1:]).startswith(("@", "__"))


def _positions(place: JsonPlace) -> list[str | int]:
    return [place.first.steps[level].at for level in place.counted if level >= 0]


def _old_positions(field: JsonField) -> list[str | int]:
    steps = field.old.leaves[0].steps if field.old else ()
    return [step.at for step in steps if step.is_member]
