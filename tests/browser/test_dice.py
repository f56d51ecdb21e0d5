"""Rolling dice, and finding them."""

import re
from pathlib import Path

from playwright.sync_api import expect

from driver import HEAVY, PHONE, local_server

SLOW = "for k = 1..40; loop n = k times 9000 next n = n*3 % 7 + n*5 % 11 in n"
EXAMPLE_PLUGIN = '''
from typing import Annotated, Literal
import diceexpr as dx

def pad(expr, engine, *, by: Annotated[int, "How much."] = 1, sign: Literal["+", "-"] = "+",
        twice: bool = False):
    """Add a number."""
    yield dx.Candidate(engine.parse(f"{expr}{sign}{by * (1 + twice)}"), "padded")

@dx.hookimpl
def diceexpr_transformers():
    return [dx.Transformer("pad", pad)]
'''


def test_a_roll_shows_every_die_each_label_and_the_luck(page):
    page.type("4d6kh3[fire] + 2d1[cold]")
    page.press("Roll")
    roll = page.tab.locator("#last-roll")
    expect(roll.locator(".die")).to_have_count(6)
    expect(roll.locator(".die.dropped")).to_have_count(1)
    kept = [
        int(text.strip(", ")) for text in roll.locator(".die:not(.dropped)").all_text_contents()
    ]
    expect(roll.locator("strong")).to_have_text(str(sum(kept)))
    expect(roll.locator(".labels span")).to_have_text([f"{sum(kept) - 2} fire", "2 cold"])
    expect(roll).to_contain_text("Luck: the median" if sum(kept) == 14 else "% of rolls")


def test_roll_is_of_the_text_of_the_moment(page):
    page.type("Sword: 1d1+3")
    expect(page.roll()).to_contain_text(re.compile(r"4Sword1d11, +\+ 3"))
    page.box.fill("1d1+*")
    expect(page.roll()).to_contain_text("Not rolled")
    expect(page.tab.locator("#last-roll .die")).to_have_count(0)


def test_a_roll_is_put_away_when_its_settings_change(visit, server):
    page = visit(server)
    page.type("1d1+a")
    page.tab.locator("#values input").fill("2")
    expect(page.roll().locator("strong")).to_have_text("3")
    page.tab.locator("#values input").fill("5")
    expect(page.tab.locator("#last-roll")).to_be_empty()
    page.type("[[1d20+5]] to hit for [[2d6+3]]")
    page.roll().get_by_role("button", name="the rulebook notation").click()
    expect(page.tab.locator("#last-roll")).to_be_empty()


def test_a_copy_that_must_wait_says_so(visit, server):
    page = visit(server)
    page.tab.route("**/api/markdown", lambda _: None)  # It is never answered.
    page.press("Copy as Markdown")
    expect(page.tab.locator("#toast")).to_have_text("Getting it ready…")


def test_a_quick_roll_takes_the_place_of_a_slow_one(page):
    page.box.fill(SLOW)
    page.box.press("Control+Enter")
    expect(page.tab.locator("#last-roll")).to_have_text("Rolling…")
    page.box.fill("2d1")
    expect(page.roll().locator("strong")).to_have_text("2")
    page.box.fill(HEAVY)
    expect(page.tab.locator("#status")).to_contain_text("Working")
    page.box.fill("3d1")
    expect(page.roll().locator("strong")).to_have_text("3")


def test_a_roll_does_not_wait_for_slow_odds(page):
    page.box.fill("for n = 1..8; 120d(100+n)kh60")
    expect(page.tab.locator("#status")).to_contain_text("Working")
    page.box.press("Control+Enter")
    expect(page.tab.locator("#last-roll .roll")).to_have_count(8)
    expect(page.answer).to_have_attribute("aria-busy", "true", timeout=1)


def test_a_finding_tab_rolls_and_copies_what_is_picked(page):
    page.press("Dice for a range", "tab")
    page.type("3-18")
    page.box.fill("30-300")
    page.box.press("Control+Enter")
    assert 30 <= int(page.tab.locator("#last-roll strong").inner_text()) <= 300
    page.answer.get_by_role("radio").nth(1).check()
    first, second, *_ = page.answer.locator(".found code").all_text_contents()
    assert "".join(page.roll().locator("code").all_text_contents()).replace(" ", "") == second
    copied = page.copied("Copy as Markdown")
    assert (f"`{second}`" in copied, f"`{first}`" in copied) == (True, False)


def test_each_tab_opens_on_an_answer_and_advice_turns_an_option_on(visit, server):
    page = visit(server)
    for tab in page.tab.get_by_role("tab").all()[1:]:
        tab.click()
        page.settle()
        expect(page.tab.locator("#problems")).to_be_empty(timeout=1)
    page.follow({"text": "4d6kh3", "find": "reduce", "options": {"max_rolls": "3"}})
    page.press("closest")
    expect(page.answer.locator(".found")).to_be_visible()


def test_a_loop_shows_its_state_at_each_step(page):
    page.type("loop hp = 3 until hp <= 0 next hp = hp-max(1d1, 2) in hp")
    expect(page.roll().locator("td s")).to_have_text(["1", "1"])
    expect(page.tab.locator("#last-roll tbody td:first-of-type")).to_have_text(["3", "1", "-1"])


def test_a_long_total_stays_on_one_line_of_a_phone(visit, server):
    page = visit(server, viewport=PHONE)
    page.type("1d6*100000000000000")
    page.press("Roll")
    assert page.tab.locator("#last-roll strong").bounding_box()["height"] < 30


def test_a_phone_shows_every_column_of_a_rolls_table(visit, server):
    page = visit(server, viewport=PHONE)
    page.type("5d10")
    assert page.answer.locator(".scroller").evaluate("it => it.scrollWidth <= it.clientWidth")


def test_a_phone_shows_an_option_that_must_be_given(visit, server):
    page = visit(server, viewport=PHONE)
    page.follow({"text": "12d6", "find": "reduce"})
    expect(page.tab.get_by_label("Max rolls")).to_be_visible()


def test_the_last_few_rolls_outlast_a_reload(visit, server):
    page = visit(server)
    for number in range(1, 11):
        page.type(f"{number}d1")
        page.box.press("Control+Enter")
        expect(page.tab.locator("#last-roll strong")).to_have_text(str(number))
    page.type("1d4")
    page.tab.reload()
    page.tab.get_by_text("Earlier rolls").click()
    expect(page.tab.locator("#last-roll")).to_be_empty()
    expect(page.tab.locator("#rolls strong")).to_have_text([str(n) for n in range(10, 2, -1)])


def test_fewer_dice_are_laid_over_the_original_and_rolled(page):
    page.type("10d6")
    page.press("Fewer dice", "tab")
    expect(page.answer.locator(".found code").first).to_have_text("2d6*2+2d6+14")
    assert [row[1] for row in page.rows(0)[1:]] == ["35", "35"]
    page.press("Roll 2d6*2+2d6+14")
    expect(page.tab.locator("#last-roll code")).to_have_text(["2d6", "*2 + 2d6", "+ 14"])
    page.tab.get_by_label("Max rolls").fill("1")
    expect(page.tab.locator("#problems")).not_to_be_empty()


def test_any_dice_for_a_range_can_be_picked(page):
    page.press("Dice for a range", "tab")
    page.type("3-18")
    page.answer.get_by_role("radio", name="5d4-2").check()
    assert page.rows()[1][-1] == "0.10%"  # 1 in 4 to the 5th
    page.type("10-100")
    page.press("More answers")
    expect(page.answer.get_by_role("radio")).to_have_count(10)


def test_dice_are_found_for_odds(page):
    page.press("Dice for these odds", "tab")
    page.type("miss 25%, hit 75%")
    expect(page.answer.locator(".found code").first).to_contain_text("1d4")
    page.press("Roll")
    assert page.tab.locator("#last-roll strong").inner_text() in ("miss", "hit")


def test_a_third_partys_transformer_gets_a_form(visit, tmp_path: Path):
    (tmp_path / "padding.py").write_text(EXAMPLE_PLUGIN)
    (info := tmp_path / "padding-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: padding\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[diceexpr]\npadding = padding\n")
    with local_server(PYTHONPATH=str(tmp_path)) as address:
        page = visit(address)
        page.type("1d6")
        page.press("pad", "tab")
        expect(page.tab.get_by_label("By", exact=True)).to_have_accessible_description("How much.")
        page.tab.get_by_label("By", exact=True).fill("3")
        page.tab.get_by_label("Sign").select_option("-")
        page.tab.get_by_label("Twice").check()
        expect(page.answer.locator(".found code")).to_have_text("1d6-6")
