import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from outliers import OutliersError, Profile, verify
from outliers.scrapers.verifying.model.plausibility import why_foreign
from outliers.scrapers.verifying.profile import good_statistics, rules_of
from tests.scrapers.verifying.shop import alarms, changed, products

SAMPLE = Path(__file__).parents[2] / "formats" / "profile-1.json"


def test_a_saved_profile_is_the_same_profile():
    records = changed(products(700), "about", lambda r: r["about"] * 30)
    profile = Profile.build(records, rules={"fields": {"id": {"min": 0, "pattern": r"\d+"}}})
    profile.save("p.json")
    assert Profile.load("p.json") == profile
    assert Path("p.json").stat().st_size < 500_000


def test_version_1_opens_whole():
    profile = Profile.load(SAMPLE)
    assert profile.runs == (15, 5)
    assert {name: (field.filled, field.sample) for name, field in profile.fields.items()} == {
        "name": ((15, 5), tuple(f"Lamp {n}" for n in range(10, 30))),
        "price": ((15, 5), tuple(f"${n}.50" for n in range(10, 30))),
        "seller.town": ((3, 1), ("Zürich",) * 4),
        "note": ((0, 0), ()),
        "about": ((1,), (f"{'word ' * 60} [… 99 more …] {' word' * 20}",)),
    }
    assert rules_of(profile).as_json() == {
        "records": {"min": 5, "max": 1000},
        "fields": {
            "price": {"required": True, "min": 0.5, "max": 500, "pattern": r"\$\d+\.\d\d"},
            "sizes": {"type": "integer", "list": True},
        },
    }


def test_version_1_still_judges():
    prices = [{"name": f"Lamp {n}", "price": f"${n}.50"} for n in range(20, 40)]
    assert verify(prices, against=SAMPLE).status == "ok"
    assert list(alarms(verify(changed(prices, "price", lambda r: None, 20), against=SAMPLE))) == [
        "price"
    ]


def test_a_profile_with_sorted_keys_still_opens():
    Profile.build(products(600)).save("p.json")
    Path("p.json").write_text(json.dumps(json.loads(Path("p.json").read_text()), sort_keys=True))
    assert Profile.load("p.json").runs == (600,)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2; upgrade"),
        ({"version": "1"}, "no valid version"),
        ({"format": "other"}, "not a profile"),
        ({"rule": {}}, "unknown 'rule'"),
        ({"runs": [0]}, "damaged"),
        ({"runs": [3, 3]}, "does not fit"),
        ({"fields": {"a": {"required": True}}}, "rules go under"),
        ({"fields": {"a": {"filled": [1], "sample": [1]}}}, "list of texts"),
    ],
)
def test_a_damaged_or_newer_profile_is_refused(change, message):
    Path("p.json").write_text(json.dumps(json.loads(SAMPLE.read_bytes()) | change))
    with pytest.raises(OutliersError, match=message):
        Profile.load("p.json")


def test_an_update_learns_new_looks_and_fields_and_keeps_the_old():
    def relaunched(seed):
        records = changed(products(120, seed=seed), "price", lambda r: f"EUR {r['cost']} net")
        return [{k: v for k, v in r.items() if k != "colour"} | {"size": "M"} for r in records]

    before = Profile.build(products(550), rules={"records": {"min": 1}})
    assert set(alarms(verify(relaunched(1), against=before))) == {"price", "colour", "size"}
    after = before.updated(relaunched(1))
    assert alarms(verify(relaunched(2), against=after)) == {}
    assert verify(products(120, seed=3), against=after).fields["price"].status == "ok"
    assert (after.runs, rules_of(after)) == ((550, 120), rules_of(before))
    assert len(after.fields["price"].sample) == 500


@pytest.mark.parametrize("value", ["Add to cart", "4.5", "<b>$12.99</b>", "$12.99 In stock"])
def test_one_value_is_enough_to_judge_its_plausibility(value):
    good = good_statistics(Profile.build(products(60)), "price")
    assert why_foreign([value], good)


@pytest.mark.parametrize(("count", "is_foreign"), [(9, False), (10, True)])
def test_ten_good_values_can_show_that_one_is_foreign(count, is_foreign):
    good = good_statistics(Profile.build(products(count)), "price")
    assert why_foreign(["$17.25"], good) is None
    assert ("'Add to cart' has no" in str(why_foreign(["Add to cart"], good))) == is_foreign


def test_a_profile_keeps_500_values_and_20_runs():
    profile = Profile.build({"n": n} for n in range(500))
    assert profile.fields["n"].sample == tuple(map(str, range(500)))
    for count in range(1, 21):
        profile = profile.updated([{"n": 1}] * count)
    assert (profile.runs, len(profile.fields["n"].sample)) == (tuple(range(1, 21)), 500)


def mutated(value, draw):
    if draw.random() < 0.02:
        return draw.choice([None, True, -1, 0, 1e308, 10**400, "", "(", "\ud800", [], [0], {}])
    if isinstance(value, dict):
        return {k: mutated(v, draw) for k, v in value.items() if draw.random() > 0.02}
    is_counts = isinstance(value, list) and len(value) < 5
    return [mutated(part, draw) for part in value] if is_counts else value


def test_a_mutated_profile_is_refused_or_works():
    draw, verdicts = random.Random(0), 0
    records = [{"name": f"Lamp {n}", "price": f"${n}.50", "sizes": [n]} for n in range(6)]
    for _ in range(200):
        Path("p.json").write_text(json.dumps(mutated(json.loads(SAMPLE.read_bytes()), draw)))
        with suppress(OutliersError):
            profile = Profile.load("p.json")
            verdicts += bool(verify(records, against=profile).reason)
            profile.updated(records).save("p.json")
    assert 20 < verdicts < 180


def test_a_long_value_is_kept_by_its_ends():
    whole, cut = Profile.build([{"x": "a" * 440}, {"x": "a" * 441}]).fields["x"].sample
    assert (whole, cut) == ("a" * 440, f"{'a' * 300} [… 41 more …] {'a' * 100}")
