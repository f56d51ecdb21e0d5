"""The page by keyboard, by finger and under axe-core, at both widths and in both schemes."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from driver import DESKTOP, PHONE

AXE = Path(__file__).with_name("node_modules") / "axe-core" / "axe.min.js"
STATES = [
    {},
    {"text": "Plain: 3d6!\n2d6r1"},
    {"text": "Maul: 2d6\nAxe: 1d12\nSword: 1d8+2", "exact": True},
    {"text": "for b = 0..2\nfor dc = 5..20\n1d20+b >= dc"},
    {"text": 'for n = 0..1\n1d4+n -> {..2: "low", 3..: "high"}'},
    {"text": "1d20+bonus\n1d4+" + "long" * 20},
    {"text": "## Ogre\n**Club.** Melee Weapon Attack: +6 to hit. Hit: 14 (2d8 + 4) damage."},
    {"text": "3-18", "find": "range-fit"},
    {"text": "4d6ro1kh3[fire] + 2d2!![" + "cold" * 30 + "]"},
]


def check(page):
    # Describing each node that passes would take most of the time.
    found = page.tab.evaluate("axe.run({resultTypes: ['violations']}).then(it => it.violations)")
    assert [(each["id"], [node["html"] for node in each["nodes"]]) for each in found] == []
    assert page.tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(("viewport", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_every_state_is_accessible_and_fits_the_screen(visit, server, viewport, scheme):
    page = visit(server, viewport=viewport, color_scheme=scheme)
    page.tab.evaluate(AXE.read_text("utf-8"))
    check(page)
    for state in STATES:
        page.follow(state)
        check(page)
    page.press("Roll")
    expect(page.tab.locator("#rolls")).to_be_visible()
    check(page)
    for dialog in ("Guide", "Open"):
        page.press(dialog)
        check(page)
        page.press("Close")


def test_the_keyboard_is_enough(visit, server):
    page = visit(server)
    keys = page.tab.keyboard
    keys.press("Control+a")
    keys.type("10d6")
    expect(page.tab.locator("#spoken")).to_contain_text("mean 35")
    for key in ["Tab", "Tab", "Tab", "Tab", "Tab", "Enter"]:
        keys.press(key)
    expect(page.tab.get_by_role("button", name="At least", pressed=True)).to_be_focused()
    for key in ["Shift+Tab", "Shift+Tab", "ArrowRight"]:
        keys.press(key)
    expect(page.tab.get_by_role("tab", name="Fewer dice", selected=True)).to_be_focused()
    expect(page.answer.locator(".found")).to_be_visible()


def test_a_finger_moves_the_readout(visit, server):
    page = visit(server, viewport=PHONE, has_touch=True, is_mobile=True)
    page.type("1d4")
    chart = page.answer.get_by_role("slider")
    chart.tap(position={"x": chart.bounding_box()["width"] - 10, "y": 50})
    expect(page.answer.locator(".readout strong")).to_have_text("4")
