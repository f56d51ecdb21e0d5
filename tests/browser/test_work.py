"""No work is lost. Drafts are stored data: the one here must open in every release."""

import json

import pytest
from playwright.sync_api import expect

from driver import link

PROGRAM = "def hit(b) = 1d20+b >= 15\nFighter: hit(7)\nWizard: hit(2)"
FIRST_DRAFT = {
    "version": 1,
    "saved": 1798000000000,
    "state": {"text": "1d4+a", "values": {"a": "2"}},
}


@pytest.fixture
def page(visit, server):
    page = visit(server)
    page.type(PROGRAM)
    return page


def test_a_draft_of_the_first_version_opens(page):
    page.tab.evaluate(
        "draft => { localStorage.clear(); localStorage['diceexpr draft a'] = draft; }",
        json.dumps(FIRST_DRAFT),
    )
    expect(page.reopen().figure("mean")).to_have_text("4.5")


def test_a_draft_outlasts_its_tab_a_link_and_another_tab(page):
    page.tab.close()
    page.reopen(link({"text": "1d4"})).press("At least")
    second = page.reopen()
    expect(second.tab).to_have_url(page.address)
    expect(second.box).to_have_value(PROGRAM)
    second.box.press("Control+End")
    second.box.press_sequentially("+1")
    second.type("2d8")
    second.press("Open")
    drafts = second.tab.locator("#draft-list li")
    expect(drafts).to_have_count(3)
    drafts.last.get_by_role("button").first.click()
    expect(second.box).to_have_value(PROGRAM)


def test_undo_and_back_bring_back_what_a_click_replaced(page):
    page.tab.locator("#example-list button").nth(1).click()
    page.tab.keyboard.press("Control+z")
    expect(page.box).to_have_value(PROGRAM)
    page.tab.keyboard.press("Control+Shift+z")
    expect(page.box).to_have_value("2d20kh1+5 >= 15")
    page.box.fill(f"{PROGRAM}\n2d6")
    page.press("Guide")
    page.tab.get_by_role("button", name="4dF").click()
    page.tab.go_back()
    expect(page.box).to_have_value(f"{PROGRAM}\n2d6")
    page.type("2d6r1")
    page.press("2d6ro1")
    page.tab.keyboard.press("Control+z")
    expect(page.box).to_have_value("2d6r1")


def test_all_that_is_typed_fast_is_in_a_reload_and_in_the_address(page):
    text = "1d6" + "+1" * 120
    type_and_reload = """(box, text) => {
        for (let end = 0; end <= text.length; end++) {
            box.value = text.slice(0, end);
            box.dispatchEvent(new Event("input"));
        }
        location.reload();
    }"""
    with page.tab.expect_event("load"):
        page.box.evaluate(type_and_reload, text)
    expect(page.box).to_have_value(text)
    page.box.press_sequentially("+2+3")
    page.tab.wait_for_url(page.copied("Copy link"))
    expect(page.reopen("#" + page.tab.url.partition("#")[2]).box).to_have_value(f"{text}+2+3")


def test_an_old_rewrite_cannot_delete_a_new_line(page):
    page.type("A: 2d6r1")
    type_and_click = """box => {
        box.value += "\\nB: 1d4";
        box.dispatchEvent(new Event("input"));
        document.querySelector("#problems button").click();
    }"""
    page.box.evaluate(type_and_click)
    page.settle()
    page.press("A: 2d6ro1")
    expect(page.box).to_have_value("A: 2d6ro1\nB: 1d4")


def test_each_tab_keeps_its_options(page):
    page.type("10d6")
    page.press("Fewer dice", "tab")
    page.tab.get_by_label("Max rolls").fill("6")
    page.press("Dice for a range", "tab")
    page.press("Fewer dice", "tab")
    expect(page.tab.get_by_label("Max rolls")).to_have_value("6")


def test_a_file_is_saved_and_opened(page, tmp_path):
    saved = page.downloaded("Save")
    assert saved.decode() == PROGRAM
    page.type("1d4")
    (tmp_path / "a.dice").write_bytes(b"\xef\xbb\xbf" + saved.replace(b"\n", b"\r\n"))
    page.tab.locator("#file").set_input_files(tmp_path / "a.dice")
    expect(page.box).to_have_value(PROGRAM)
    (tmp_path / "b.dice").write_bytes("Épée: 1d8".encode("cp1252"))
    page.tab.locator("#file").set_input_files(tmp_path / "b.dice")
    expect(page.tab.get_by_role("alert")).to_contain_text("UTF-8")
    expect(page.box).to_have_value(PROGRAM)


def test_a_browser_that_keeps_no_draft_says_so(page):
    page.tab.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('Full'); }; }")
    page.type("2d6")
    expect(page.tab.get_by_role("alert")).to_contain_text("Save it as a file")
    expect(page.figure("mean")).to_have_text("7")
