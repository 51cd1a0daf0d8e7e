"""Put into words how a value differs from a field's good values."""

from collections import Counter

from outliers.scrapers.verifying.model.field_statistics import FieldStatistics
from outliers.scrapers.verifying.model.traits import KIND_NAMES, traits_of
from outliers.scrapers.verifying.wording import quoted

_MIN_LARGE_EXCESS = 3


def typical(stats: FieldStatistics) -> str:
    """Return a good value of the commonest shape and of middling length."""
    shapes: Counter[str] = Counter()
    traits = stats.traits_by_value
    for value, count in stats.counts.items():
        shapes[traits[value].shape] += count
    shape = shapes.most_common(1)[0][0]
    alike = sorted((v for v in stats.counts.elements() if traits[v].shape == shape), key=len)
    return alike[len(alike) // 2]


def difference(stats: FieldStatistics, value: str) -> str:
    """Name the plainest way in which a value departs, as in "has no digits"."""
    traits = traits_of(value)
    found = stats.features(traits)
    for name in ("contents", "marks"):
        if found[f"lacks {name}"] > 1:
            part = next(p for p in stats.sets[name].usual if p not in getattr(traits, name))
            return f"has no {part if name == 'contents' else quoted(part)}"
    if extra := sorted(traits.contents - stats.sets["contents"].counts.keys()):
        return f"has {extra[0]}"
    if max(found["longer"], found["shorter"]) > _MIN_LARGE_EXCESS:
        return f"is much {'longer' if found['longer'] else 'shorter'}"
    if found["larger"] or found["smaller"]:
        return f"holds a much {'larger' if found['larger'] else 'smaller'} number"
    for place, verb, kind in (("first", "starts", traits.first), ("last", "ends", traits.last)):
        if found[f"new {place}"]:
            return f"{verb} with {KIND_NAMES.get(kind, quoted(kind))}"
    if extra := sorted(traits.marks - stats.sets["marks"].counts.keys()):
        return f"holds {quoted(extra[0])}"
    if max(found["longer"], found["shorter"]) > 1:
        return f"is {'longer' if found['longer'] else 'shorter'}"
    return "has other words" if found["share of new words"] > 0.5 else "has another shape"
