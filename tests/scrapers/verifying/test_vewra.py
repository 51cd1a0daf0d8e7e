from dataclasses import replace

import pytest

from outliers import verify
from outliers.scrapers.verifying.checks import vewra
from outliers.scrapers.verifying.checks.vewra import CRITICAL_VALUE, PENALTY, measure
from outliers.scrapers.verifying.checks.vewra_patterns import (
    is_significant,
    learn_patterns,
    pattern_length,
    pruned,
    sets_correlate,
    token_type,
    tokens_of,
)
from tests.scrapers.verifying.shop import alarms, changed, products

TABLE_6 = [
    "Sony VAIO Z600LEK",
    "Toshiba Qosmio G35",
    "Toshiba Tecra A8",
    "Everex NM3500",
    "Sony VAIO TXN17PB",
    "HP Pavillion dv6227cl",
    "Acer Aspire 5100",
    "Mitsubishi AA141XA01",
    "Panasonic EDTCB21QAF",
    "IBM ITXG77C",
    "IBM ITXG76E2",
    "IBM ITSX68C",
    "Sony VAIO VGN-FE41E00",
]


def types(*values):
    return [tuple(map(token_type, tokens_of(value))) for value in values]


def test_each_token_has_its_most_specific_type():
    assert " ".join(*types("CS123 PeertoPeer Greece 17.5 17 IBM of, <b>")) == (
        "ALPHANUMERIC ALPHABETIC CAPITALIZED DECIMAL INTEGER ALL_UPPERCASE ALL_LOWERCASE "
        "PUNCTUATION HTML"
    )


def test_the_papers_laptops():
    records = types(*TABLE_6)
    assert pattern_length(records) == 2
    assert learn_patterns(records, 1) == {("CAPITALIZED",): 9, ("ALL_UPPERCASE",): 4}
    assert learn_patterns(records, 2) == {
        ("CAPITALIZED", "ALPHANUMERIC"): 3,
        ("CAPITALIZED", "ALL_UPPERCASE"): 3,
        ("CAPITALIZED", "CAPITALIZED"): 3,
        ("ALL_UPPERCASE", "ALPHANUMERIC"): 3,
    }
    assert (is_significant(3, 9), is_significant(2, 9)) == (True, False)


def test_a_wildcard_bridges_a_place_with_no_significant_type():
    records = types(
        *(f"Go {middle} 1" for middle in ["a", "AB", "Ab", "aB", "1", "1.5", "a1", "-"])
    )
    assert learn_patterns(records, 3) == {("CAPITALIZED", "WILDCARD", "INTEGER"): 8}


def test_html_never_enters_a_pattern():
    assert learn_patterns(types(*["<b>1"] * 9), 2) == {("WILDCARD", "INTEGER"): 9}


def test_the_five_means_and_pearsons_statistic_by_hand():
    assert vewra.means(["ab 12!", "abcd"]) == pytest.approx([2 / 3, 1 / 12, 1 / 6, 3, 2])
    # Only the word length differs: (6 - 2)² / 2.
    assert measure(["ab"] * 9, ["abcdef"] * 9).pearson == pytest.approx(8)


def test_the_papers_correlated_sets():
    good = {("ALL_UPPERCASE", "INTEGER"), ("CAPITALIZED", "INTEGER")}
    new = pruned({("ALL_LOWERCASE", "INTEGER", "ALL_UPPERCASE"): 1}, 2)
    assert sets_correlate(good, new)
    assert not sets_correlate(good, {("INTEGER", "INTEGER")})


def test_the_penalty_moves_as_the_paper_says():
    def r(good, new):
        return measure(good, new).r(replace(PENALTY, gain=1))

    good = ["Ab Cd"] * 40
    assert r(good, ["Ef Gh"] * 10) == 0
    assert 0 < r(good, ["ef gh"] * 10) < r(good, ["12 34"] * 10) <= 1
    assert r(good[:5], ["12 34"] * 10) < r(good, ["12 34"] * 10)
    assert r(good, good[:7] + ["12 34"] * 3) < r(good, good[:3] + ["12 34"] * 7)
    assert r(["Ab Cd Ef Gh"] * 99, ["1 2 3 4"] * 10) < r(good, ["12 34"] * 10)


def test_patterns_catch_what_the_means_do_not():
    good, new = [f"A{n} {n}" for n in range(40)], [f"{n} A{n}" for n in range(40)]
    found = measure(good, new)
    assert found.pearson < 0.01 < CRITICAL_VALUE <= found.statistic(PENALTY)


def test_verify_takes_the_method():
    new = products(60, seed=1)
    assert alarms(verify(new, against=products(200), method="vewra")) == {}
    broken = changed(new, "price", lambda r: r["about"])
    found = alarms(verify(broken, against=products(200), method="vewra"))
    assert list(found) == ["price"]
    assert "Pearson" in found["price"]
