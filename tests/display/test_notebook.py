from fractions import Fraction
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import diceexpr as dx


def page(text):
    return ElementTree.fromstring(dx.distribution(text)._repr_html_())


def test_a_distribution_is_a_table_and_a_chart():
    html = page("2d2")
    rows = [[cell.text for cell in row] for row in html.findall(".//tbody/tr")]
    assert rows == [
        ["2", "25.00%", "100.00%"],
        ["3", "50.00%", "75.00%"],
        ["4", "25.00%", "25.00%"],
    ]
    low, middle, high = (float(bar.get("height")) for bar in html.findall(".//{*}rect"))
    assert 2 * low == middle == 2 * high > 0


@pytest.mark.parametrize("text", ["2d6", "1d{1,2,10}", "40d6", "1d20 > 15", "1d{1,2,1000000}", "5"])
def test_the_chart_draws_the_layout_that_the_page_gets(text):
    [blocks] = dx.Report(dx.distribution(text)).blocks(rows=100)
    [plot] = (block for block in blocks if block["kind"] == "plot")
    [line], names = plot["lines"], dict(plot["places"])
    bars = page(text).findall(".//{*}rect")
    tips = [f"{names[x]}: {text}" for x, text in zip(line["xs"], line["texts"], strict=True)]
    assert [bar[0].text for bar in bars] == tips

    def shares(values):
        return [(value - values[0]) / (values[-1] - values[0] or 1) for value in values]

    along, up = ("y", "width") if plot["x_names"] else ("x", "height")
    places, lengths = ([float(bar.get(key)) for bar in bars] for key in (along, up))
    assert shares(places) == pytest.approx(shares(line["xs"]), abs=0.001)
    assert [each / max(lengths) for each in lengths] == pytest.approx(
        [y / max(line["ys"]) for y in line["ys"]], abs=0.001
    )


def test_a_label_cannot_add_markup():
    html = page("1d6![<script>&</script>]")
    assert html.find(".//code").text == "1d6![<script>&</script>]"
    assert html.find(".//script") is None


def test_a_long_table_gives_a_short_page():
    assert len(dx.distribution("100d100")._repr_html_()) < 30_000


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("40d6", "<Distribution 40d6: mean 140, std dev 10.80, 201 outcomes (40 to 240)>"),
        ("1d20 > 15", "<Distribution 1d20 > 15: chance 25.00%>"),
        ("5", "<Distribution 5: mean 5, std dev 0, 1 outcome (5)>"),
    ],
)
def test_a_distributions_repr(text, expected):
    assert repr(dx.distribution(text)) == expected


def test_a_repr_is_short_whatever_it_holds():
    huge = 10**100_000
    moments = dx.Moments(Fraction(huge, 3), Fraction(7, 2), -huge, None)
    assert repr(moments) == "<Moments: mean 3.3333e99999, variance 7/2, range -1e100000 or more>"
    assert len(repr(dx.Distribution({huge: 1, -huge: huge}))) < 120
    assert len(repr(dx.Candidate(dx.constant(huge), "long " * 999, {"count": huge}))) < 300


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.dictionaries(st.fractions(max_denominator=9), st.integers(1, 6**500), min_size=1))
def test_rows_and_figures_follow_from_the_counts(counts):
    table = dx.Distribution(counts)
    assert table.rows() == [
        {
            "value": value,
            "count": counts[value],
            "probability": float(table.probability(value)),
            "at_least": float(table.at_least(value)),
        }
        for value in sorted(counts)
    ]
    chances = {value: table.probability(value) for value in counts}
    assert table.mean == sum(value * chance for value, chance in chances.items())
    assert table.variance == sum((value - table.mean) ** 2 * chances[value] for value in counts)
