"""The address holds the state. Links are stored data: those here must open in every release."""

from random import Random

import pytest
from playwright.sync_api import expect

from driver import link

FIRST_PLAIN = "#1.eJyrVipJrShRslIySTHLzjBWqgUAMdMFVA"
FIRST_COMPARED = (
    "#1.eJyrVipJrShRslI63FlweGWqlYJRilmRYUyeYwWQbZhiaKSko5SSmZiTmgxSVJSfk2NkABQqy0wtB_ITS3RzUhO"
    "LS4AiqRWJICUlRaWptQDLPhwy"
)
FIRST_FOUND = (
    "#1.eJwdi0EKwCAMBL8iOSu0RXrob0RjCRWVmkNB_Hujt5lhtwPjx3ApsMZuoBVEymH66_KNJhLPWCpTyU16h0Ae10G"
    "fa5_c_EeXGg5xLlX0EKrkH8F9_LJxHHk"
)


def follow(page, fragment, text):
    page.tab.goto(page.address + fragment)
    expect(page.box).to_have_value(text)
    page.settle()


def test_links_of_the_first_version_open(page):
    follow(page, FIRST_PLAIN, "4d6kh3")
    expect(page.figure("median")).to_have_text("12")
    follow(page, FIRST_COMPARED, "Épée: 2d6r1\nAxe: 1d12")
    assert page.rows()[-2] == ["11", "3/25", "1/6"]
    follow(page, FIRST_FOUND, "4-40")
    expect(page.tab.get_by_label("Dice", exact=True)).to_have_value("4,6")
    expect(page.answer.get_by_role("radio")).to_have_count(2)
    expect(page.answer.get_by_role("radio").nth(1)).to_be_checked()


def test_a_link_may_end_a_sentence(page):
    follow(page, f"{FIRST_PLAIN}).", "4d6kh3")


@pytest.mark.parametrize(
    ("fragment", "fault"),
    [
        (FIRST_PLAIN[:-2], "damaged"),
        (FIRST_PLAIN[:20] + "A" + FIRST_PLAIN[21:], "damaged"),
        ("#1.", "damaged"),
        ("#3d6", "damaged"),
        (link(["3d6"]), "damaged"),
        (link({"text": 3}), "damaged"),
        (link({"view": "sideways"}), "damaged"),
        (link({"text": "1" * 300_000}), "damaged"),
        (FIRST_PLAIN.replace("#1", "#2"), "newer release"),
    ],
    ids=range(9),
)
def test_a_damaged_link_says_so(page, fragment, fault):
    page.tab.goto(page.address + fragment)
    expect(page.tab.get_by_role("alert")).to_contain_text(fault)


def test_a_link_to_a_missing_plugin_names_it(page):
    page.follow({"text": "3d6", "find": "polish"})
    expect(page.tab.locator("#problems")).to_contain_text("polish")
    page.press("Odds", "tab")
    expect(page.figure("mean")).to_have_text("10.5")


def test_a_copied_link_opens_elsewhere(page, visit, server):
    page.type("Épée 🗡: 3d8")
    page.press("At most")
    other = visit(server + "#" + page.copied("Copy link").partition("#")[2])
    expect(other.box).to_have_value("Épée 🗡: 3d8")
    expect(other.tab.get_by_role("button", name="At most")).to_have_attribute(
        "aria-pressed", "true"
    )


def test_a_text_too_long_for_a_link_says_so(visit, server):
    page = visit(server)
    page.type(f"1d6 # {Random(0).randbytes(20_000).hex()}")
    page.press("Copy link")
    expect(page.tab.locator("#toast")).to_contain_text("too long for a link")
    expect(page.tab).to_have_url(server)
    page.tab.reload()
    expect(page.figure("mean")).to_have_text("3.5")


def test_reload_and_back_lose_nothing(visit, server):
    page = visit(server)
    first = page.box.input_value()
    page.box.clear()
    page.box.press_sequentially("10d6")
    page.press("Fewer dice", "tab")
    page.tab.get_by_label("Max rolls").fill("5")
    page.tab.wait_for_url(page.copied("Copy link"))
    page.tab.reload()
    expect(page.tab.get_by_label("Max rolls")).to_have_value("5")
    page.tab.go_back()
    expect(page.tab.get_by_label("Max rolls")).to_have_value("4")
    page.tab.go_back()
    expect(page.figure("mean")).to_have_text("35")
    page.tab.go_back()
    expect(page.box).to_have_value(first)
