import random
from xml.etree import ElementTree

import pytest

from outliers.reports.axes import Axis
from outliers.reports.charts import Bar, Bars, ChartLabels, ChartLine, Dots, VerticalRule, chart


def test_an_axis_covers_its_range_with_a_few_distinct_marks():
    chance = random.Random(0)
    for _ in range(300):
        scale = 10 ** chance.uniform(-3, 7)
        low, high = sorted(chance.uniform(-scale, scale) for _ in range(2))
        axis = Axis.of_numbers("", low, high)
        assert axis.low <= low and high <= axis.high
        assert 2 <= len({text for _, text in axis.ticks}) == len(axis.ticks) <= 8


@pytest.mark.parametrize(("high", "marks"), [(0, "0 1"), (2, "0 1 2"), (4100, "0 1,000 2,000")])
def test_counts_get_whole_marks(high, marks):
    ticks = Axis.of_numbers("", 0, high, whole=True).ticks
    assert " ".join(text for _, text in ticks[:3]) == marks


def test_marks_land_where_their_values_say_and_text_stays_text():
    text = '</svg>"<script>&'
    x, y = Axis(text, 10, 20, [(10, text)]), Axis(text, 0, 4, [(4, text)])
    drawing = chart(
        text,
        x,
        y,
        Dots([(12, 1)], [text], [text], name=text),
        Bars([Bar(15, 20, 2, text, base=1)]),
        ChartLine([(10, 0), (15, 4)], steps=True),
        VerticalRule(11, text),
        ChartLabels([((11, 1), text)]),
    )
    plot = ElementTree.fromstring(drawing).find("div[@class='plot']/svg")
    assert "<script" not in drawing
    assert plot.get("aria-label") == plot.findtext(".//circle/title") == text
    assert [plot.find(".//circle").get(key) for key in ("cx", "cy")] == ["20%", "75%"]
    assert [plot.find(".//rect").get(key) for key in ("x", "y", "height")] == ["50%", "25%", "50%"]
    assert plot.find(".//path").get("d") == "M0.0 100.0H50.0V0.0"
