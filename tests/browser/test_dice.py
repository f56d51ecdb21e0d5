"""Rolling dice, and finding them."""

from pathlib import Path

from playwright.sync_api import expect

from driver import PHONE, local_server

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


def test_a_loop_shows_its_state_at_each_step(page):
    page.type("loop hp = 3 until hp <= 0 next hp = hp-2d1 in hp")
    page.press("Roll")
    expect(page.tab.locator("#last-roll tbody td:first-of-type")).to_have_text(["3", "1", "-1"])


def test_a_long_total_stays_on_one_line_of_a_phone(visit, server):
    page = visit(server, viewport=PHONE)
    page.type("1d6*100000000000000")
    page.press("Roll")
    assert page.tab.locator("#last-roll strong").bounding_box()["height"] < 30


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
    page.tab.reload()
    expect(page.tab.locator("#rolls strong")).to_have_text([str(n) for n in range(10, 2, -1)])


def test_fewer_dice_are_laid_over_the_original_and_rolled(page):
    page.type("10d6")
    page.press("Fewer dice", "tab")
    expect(page.answer.locator(".found code").first).to_have_text("2d6*2+2d6+14")
    assert [row[1] for row in page.rows(0)[1:]] == ["35", "35"]
    page.press("Roll 2d6*2+2d6+14")
    expect(page.tab.locator("#last-roll code")).to_have_text("2d6*2+2d6+14")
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
