"""Typing, reading the answer, and taking it away."""

import csv
import io
import re
import struct
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from driver import HEAVY, PHONE


def test_odds_appear_as_you_type(page):
    page.box.press_sequentially("2d6")
    expect(page.figure("mean")).to_have_text("7")
    page.box.press_sequentially("+3")
    expect(page.figure("mean")).to_have_text("10")
    assert page.rows()[1:3] == [
        ["5", "2.78%", "100.00%", "2.78%"],
        ["6", "5.56%", "97.22%", "8.33%"],
    ]


def test_fractions_come_on_request(page):
    page.type("4d6kh3")
    page.press("Fractions", "checkbox")
    expect(page.figure("mean")).to_contain_text("15869/1296")
    assert page.rows()[1][:2] == ["3", "1/1296"]


def test_the_readout_follows_the_keys_and_the_pointer(page):
    page.type("2d6")
    chart, readout = page.answer.get_by_role("slider"), page.answer.locator(".readout")
    chart.press("ArrowRight")
    said = "8: exactly 13.89%, at least 41.67%, at most 72.22%"
    expect(chart).to_have_attribute("aria-valuetext", said)
    chart.hover(position={"x": chart.bounding_box()["width"] - 5, "y": 50})
    expect(readout).to_contain_text("12exactly2.78%")


def test_several_outputs_are_compared_in_each_view(page):
    page.type("Maul: 2d6\nAxe: 1d12")
    expect(page.answer).to_contain_text(re.compile(r"50\.00%.*8\.33%.*41\.67%"))
    page.press("At least")
    assert page.rows()[0][1:] == ["Maul", "Axe"]
    assert page.rows()[-1] == ["12", "2.78%", "8.33%"]
    page.press("At most")
    assert page.rows()[2] == ["2", "2.78%", "16.67%"]


def test_two_sweeps_make_a_grid(page):
    page.type("for b = 0..2\nfor dc = 10, 20\n1d20+b >= dc")
    assert page.rows()[-1] == ["2", "65.00%", "15.00%"]


def test_swept_words_are_stacked(page):
    page.type('for n = 0..1\n1d4+n -> {..2: "low", 3..: "high"}')
    expect(page.answer.locator(".stacks")).to_be_visible()
    assert page.rows()[-1] == ["1", "25.00%", "75.00%"]


def test_an_error_marks_its_place_and_leaves_the_last_answer(page):
    page.type("2d6")
    page.type("def f() = 1d6\nf() + * 2")
    expect(page.tab.locator("mark")).to_have_text("*")
    expect(page.tab.locator("#problems")).to_contain_text("Line 2")
    expect(page.tab.locator("#status")).to_contain_text("last good answer")
    expect(page.figure("mean")).to_have_text("7")


def test_each_rewrite_is_a_button(page):
    page.type("Plain: 1d4\nLucky: 2d6r1")
    expect(page.tab.locator("#problems code")).to_have_text(["Lucky: 2d6rr1", "Lucky: 2d6ro1"])
    page.press("Lucky: 2d6ro1")
    expect(page.box).to_have_value("Plain: 1d4\nLucky: 2d6ro1")
    expect(page.tab.locator("#problems")).to_be_empty()


def test_a_dialect_settles_a_spelling(page):
    page.type("2d6r1")
    page.tab.get_by_label("Notation", exact=True).select_option("roll20")
    expect(page.figure("mean")).to_have_text("8")


def test_advice_to_use_a_dialect_is_a_button(visit, server):
    page = visit(server)
    page.type("1d20+?{Bonus|2}")
    page.press("the roll20 notation")
    expect(page.tab.get_by_label("bonus", exact=True)).to_have_value("2")
    expect(page.figure("mean")).to_have_text("12.5")
    page.tab.get_by_label("bonus", exact=True).fill("4")
    expect(page.figure("mean")).to_have_text("14.5")


def test_each_name_with_no_value_gets_a_field(page):
    page.type("/r 1d1+@{strength_mod}+@{pb}")
    page.tab.get_by_label("pb", exact=True).fill("2")
    page.tab.get_by_label("strength_mod").press_sequentially("-1")
    expect(page.roll().locator("strong")).to_have_text("2")
    page.tab.get_by_label("pb", exact=True).fill("2..3")
    page.settle()
    assert [row[:2] for row in page.rows(0)[1:]] == [["2", "2"], ["3", "3"]]


def test_the_error_of_a_long_program_is_on_the_screen(visit, server):
    page = visit(server)
    expect(page.box).to_be_focused()
    page.type("1d6 +* 2\n" + "# A comment\n" * 60 + "1d4")
    expect(page.tab.locator("#problems")).to_be_in_viewport(ratio=1)
    page.press("Line 1")
    expect(page.tab.locator("mark")).to_be_in_viewport()
    assert page.box.evaluate("box => box.selectionStart") == len("1d6 +")


def test_impossible_totals_get_no_line_and_a_large_grid_is_shaded(page):
    page.type("2d6*10\n1d100")
    expect(page.answer.locator(".plot.points")).to_be_visible()
    expect(page.answer.locator(".plot path[stroke-dasharray]")).to_have_count(0)
    page.type("for b = 0..14\nfor dc = 1..20\n1d20+b >= dc")
    expect(page.answer.locator(".plot.shades g rect")).to_have_count(300)


def test_a_legend_tells_long_titles_apart(visit, server):
    page = visit(server, viewport=PHONE)
    title = "The great and terrible sword of the northern marches, with"
    page.type(f"{title} fire: 2d6\n{title} cold: 1d12")
    picture = ElementTree.fromstring(page.downloaded("Download SVG"))
    endings = [text[-4:] for text in picture.itertext() if " vs " not in text and "with" in text]
    assert endings[-2:] == ["fire", "cold"]
    for name in page.answer.locator(".readout span span").all():
        assert name.evaluate("name => name.scrollWidth <= name.clientWidth")


def test_what_is_taken_away_is_what_is_on_the_screen(visit, server):
    page = visit(server)
    page.type("for b = -1..0\nfor dc = 10, 20\n1d20+b >= dc")
    assert list(csv.reader(io.StringIO(page.downloaded("Download CSV").decode()))) == page.rows()
    page.follow({"text": "for n = 1..2\n(n)d2", "exact": True})
    assert "|2|0|1/4|1/2|1/4|" in page.copied("Copy as Markdown").replace(" ", "")
    page.type('1d{"=1+1", "b"}')
    assert page.downloaded("Download CSV").decode().splitlines()[1] == "'=1+1,'1/2"


def test_newer_input_stops_older_work(page):
    page.type("1d6")
    workers = page.tab.workers
    page.box.fill(HEAVY)
    expect(page.tab.locator("#status")).to_contain_text("Working")
    page.type("1d4")
    expect(page.figure("mean")).to_have_text("2.5")
    assert page.tab.workers == workers  # Python was interrupted, and did not have to start again.


@pytest.mark.parametrize(
    "text", ["1000000d1000000", "-" * 1999 + "1", "not " * 1999 + "1"], ids=len
)
def test_input_past_a_limit_is_refused_and_the_page_goes_on(page, text):
    page.type(text)
    expect(page.tab.locator("#problems")).to_contain_text("limit")
    page.type("30d20kh5")
    expect(page.figure("range")).to_have_text("5 to 100")


def test_markup_stays_text(page):
    markup = "<img src=x onerror=alert(1)>"
    page.follow({"text": f'"{markup}": 1d2 -> {{1: "{markup}", 2: "b"}}\n1d6[{markup}]\n{markup}'})
    page.press("Roll")
    expect(page.tab.locator("#rolls")).to_contain_text(markup)
    expect(page.answer).to_contain_text(markup)
    expect(page.tab.locator("main img")).to_have_count(0)
    picture = ElementTree.fromstring(page.downloaded("Download SVG"))
    assert markup in "".join(picture.itertext())
    assert "<img" not in page.copied("Copy as Markdown").replace("\\<", "").split("`")[0]


def test_the_answer_can_be_taken_away(page):
    page.type("2d4")
    assert "|5|25.00%|62.50%|62.50%|" in page.copied("Copy as Markdown").replace(" ", "")
    rows = list(csv.DictReader(io.StringIO(page.downloaded("Download exact counts").decode())))
    assert [row["count"] for row in rows] == list("1234321")
    picture = ElementTree.fromstring(page.downloaded("Download SVG"))
    assert {"2d4", "25%", "8"} <= set(picture.itertext())
    signature, width = struct.unpack(">8s8xI", page.downloaded("Download PNG")[:20])
    assert (signature, width) == (b"\x89PNG\r\n\x1a\n", 2 * int(picture.get("width")))


def test_every_example_is_answered(page):
    examples = page.tab.locator("#example-list button").all()
    assert len(examples) > 10
    for example in examples:
        example.click()
        page.settle()
        expect(page.tab.locator("#problems")).to_have_text("", timeout=1)
        expect(page.answer.locator("table, .sheet").first).to_be_visible()


def test_the_guide_fits_one_screen_and_its_lines_can_be_tried(page):
    page.press("Guide")
    guide = page.tab.get_by_role("dialog")
    assert guide.evaluate("guide => guide.scrollHeight <= guide.clientHeight")
    guide.get_by_role("button", name="4dF").click()
    expect(guide).to_be_hidden()
    expect(page.figure("range")).to_have_text("-4 to 4")
