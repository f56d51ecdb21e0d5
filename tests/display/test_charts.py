import sys
from xml.etree import ElementTree

import pytest

import diceexpr as dx
import views
from diceexpr._views.formats.chart import Chart
from diceexpr._views.results import view_of
from diceexpr._views.view import Style


def series(*texts):
    return [(text, dx.distribution(text)) for text in texts]


def save_chart(path, labelled, view="exactly"):
    chart = Chart(path)
    for _, table in labelled:
        chart.add(view_of(views.answer(table)), Style())
    chart.save(view)
    return chart.notes


def texts_in(path):
    return {node.text for node in ElementTree.parse(path).findall(".//{*}text")}


@pytest.mark.parametrize(("name", "signature"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")])
def test_the_suffix_picks_the_format(tmp_path, name, signature):
    save_chart(tmp_path / name, series("2d6"))
    assert (tmp_path / name).read_bytes().startswith(signature)


@pytest.mark.filterwarnings("error")
def test_labels_are_kept_as_literal_text(tmp_path):
    labels = [r"1d6[$\nonsense^$ <火>]", "_1d8"]
    tables = [dx.distribution(labels[0]), dx.distribution("1d8")._with(_expression=dx.Name("_1d8"))]
    save_chart(tmp_path / "a.svg", list(zip(labels, tables, strict=True)), view="at-least")
    assert {*labels, "Outcome", "Chance of at least this (%)"} <= texts_in(tmp_path / "a.svg")


def layout(answers, **view):
    [display] = dx.Report(answers, **view).blocks(rows=250)
    [plot] = [block for block in display if block["kind"] == "plot"]
    return plot


def plot_of(program, **view):
    plot = layout(dx.run(program), **view)
    return plot["stacked"], [(line["label"], line["xs"], line["ys"]) for line in plot["lines"]]


def test_a_sweep_is_drawn_against_its_parameter(tmp_path):
    program = "for ac = 16, 11; 1d20 >= ac"
    assert plot_of(program) == (False, [("", [11, 16], [50, 25])])
    chart = Chart(tmp_path / "a.svg")
    for answer in dx.run(program):
        chart.add(view_of(answer), Style())
    chart.save()
    assert {"1d20 >= ac", "ac", "Chance (%)"} <= texts_in(tmp_path / "a.svg")


def test_a_second_parameter_gives_more_lines():
    assert plot_of("for n = 1..2; for k = 3, 5, 7; (n)d(k)")[1] == [
        ("n=1", [3, 5, 7], [2, 3, 4]),
        ("n=2", [3, 5, 7], [4, 6, 8]),
    ]


def test_words_and_exact_outcomes_are_stacked():
    words = plot_of('for n = 0..1; 1d4+n -> {..1: "no", 2..: "yes"}')
    assert words == (True, [("no", [0, 1], [25, 0]), ("yes", [0, 1], [75, 100])])
    outcomes = plot_of("for n = 1..2; (n)d2kh1", view="exactly")
    assert outcomes == (True, [("1", [0, 1], [50, 25]), ("2", [0, 1], [50, 75])])


@pytest.mark.parametrize(
    ("view", "heights"),
    [("exactly", [25, 50, 25]), ("at-least", [100, 75, 25]), ("at-most", [25, 75, 100])],
)
def test_the_view_picks_the_curve(view, heights):
    assert plot_of("2d2", view=view)[1][0][1:] == ([2, 3, 4], heights)


def test_a_long_table_is_grouped_and_says_so():
    plot = layout(dx.run("100d100"))
    assert len(plot["places"]) <= 250
    assert sum(plot["lines"][0]["ys"]) == pytest.approx(100, abs=0.2)
    assert "group" in plot["y_label"]


@pytest.mark.parametrize("view", ["exactly", "at-least", "at-most"])
def test_every_view_leaves_out_the_same_thin_tails(view):
    places = layout(dx.run("40d6"), view=view)["places"]
    assert (places[0], places[-1]) == ([107, "107"], [173, "173"])


@pytest.mark.parametrize(
    ("program", "view", "mark", "is_named"),
    [
        ("2d6; 1d12", "exactly", "lines", False),
        ("2d6*10; 1d100", "exactly", "points", False),
        ("2d6*10; 1d100", "at-least", "steps-pre", False),
        ("1d{0,4,5}", "exactly", "bars", False),
        ("1d{0,1,1000000}", "exactly", "bars", True),
        ('1d{"a","b"}; 1d{"b","c"}', None, "bars", True),
        ("for b = 0..12; for dc = 1..20; 1d20+b >= dc", None, "shades", False),
    ],
)
def test_the_marks_suit_the_answer_and_a_file_can_draw_them(
    tmp_path, program, view, mark, is_named
):
    answers = list(dx.run(program, compare=True))
    plot = layout(answers, view=view)
    assert (plot["mark"], bool(plot["x_names"])) == (mark, is_named)
    chart = Chart(tmp_path / "a.svg")
    for answer in answers:
        chart.add(view_of(answer), Style())
    chart.save(view or "exactly")
    assert {plot["x_label"], plot["y_label"]} <= texts_in(tmp_path / "a.svg")


@pytest.mark.parametrize(
    ("name", "label", "is_told"),
    [("a.png", "火", True), ("a.png", "é", False), ("a.svg", "火", False)],
)
def test_a_script_that_the_font_lacks_is_told_of(tmp_path, name, label, is_told):
    notes = save_chart(tmp_path / name, series(f"1d4[{label}]"))
    assert any("font lacks" in note for note in notes) == is_told


@pytest.mark.parametrize(
    ("text", "label", "xs"),
    [
        ("1d3*big", "Outcome, in units of 1e400", [1, 2, 3]),
        ("1d3/big", "Outcome, in units of 1e-400", [1, 2, 3]),
        ("1d3+big", "Outcome, counted from 1e400", [0, 1, 2]),
    ],
)
def test_outcomes_past_a_float_are_moved_or_scaled(text, label, xs):
    plot = layout(dx.distribution(dx.parse(text).bind(big=10**400)))
    assert (plot["x_label"], plot["lines"][0]["xs"]) == (label, xs)


@pytest.mark.parametrize(
    ("name", "complaint"), [("a.gif", r"\.png, \.svg or \.pdf"), ("no/a.svg", "Cannot write")]
)
def test_a_bad_path_is_refused(tmp_path, name, complaint):
    with pytest.raises(dx.DiceError, match=complaint):
        save_chart(tmp_path / name, series("1d2"))


def test_a_failed_write_leaves_the_old_chart(tmp_path, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    (tmp_path / "a.svg").write_text("old")
    monkeypatch.setattr(type(tmp_path), "write_bytes", fill_the_disk)
    with pytest.raises(dx.DiceError, match="No space"):
        save_chart(tmp_path / "a.svg", series("1d2"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_without_matplotlib_it_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(dx.DiceError, match=r'pip install "\.\[plot\]"'):
        save_chart(tmp_path / "a.png", series("1d2"))
