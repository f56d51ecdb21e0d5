"""Books, AnyDice, best play, targets and estimates, on both back ends."""

from playwright.sync_api import expect

from driver import PHONE

BOOK = """# Beasts

## Ogre

**Club.** Melee Weapon Attack: +6 to hit, reach 5 ft. Hit: 15 (2d8 + 4) bludgeoning damage.

## Wolf

**Bite.** Melee Weapon Attack: +4 to hit, reach 5 ft. Hit: 7 (2d4 + 2) piercing damage.

| d4 | Found |
|---|---|
| 1-3 | 1d4 bones |
| 4 | 1d6 bones |
"""


def test_a_book_is_a_sheet(page, tmp_path):
    (tmp_path / "beasts.md").write_text(BOOK)
    page.tab.locator("#file").set_input_files(tmp_path / "beasts.md")
    lines = page.answer.get_by_role("listitem")
    expect(lines.first).to_contain_text("Ogre")
    page.press("1 slip")
    expect(lines).to_have_count(1)
    expect(lines).to_contain_text("Line 5")
    expect(page.tab.locator("#marks .marked")).to_contain_text("Club")
    page.tab.get_by_role("searchbox").fill("wolf piercing")
    lines.get_by_role("button", name="Roll").click()
    assert 4 <= int(lines.locator(".roll strong").inner_text()) <= 10
    page.tab.get_by_role("searchbox").fill("wolf")
    expect(page.roll().locator("strong").last).to_contain_text("bones")
    lines.get_by_role("button", name="Odds").first.click()
    expect(page.figure("mean")).to_have_text("14.5")
    page.tab.go_back()
    expect(page.tab.get_by_role("searchbox")).to_have_value("wolf")
    page.type("max(2d20)+3")  # The notation that the file's name chose goes with its text.
    expect(page.tab.locator("#dialect")).to_have_value("auto")
    expect(page.figure("range")).to_have_text("4 to 23")


def test_the_odds_of_a_line_come_into_view_and_back_returns_to_it(visit, server):
    page = visit(server, viewport=PHONE)
    page.type(BOOK * 8)
    line = page.answer.get_by_role("button", name="Odds").nth(20)
    line.click()
    expect(page.figure("mean")).to_be_in_viewport(timeout=5000)
    page.tab.go_back()
    expect(line).to_be_in_viewport(timeout=5000)


def test_a_program_is_not_saved_as_the_book_that_it_replaced(visit, server):
    page = visit(server)
    page.type(BOOK)
    page.type("max(2d20)+")
    with page.tab.expect_download() as download:
        page.press("Save")
    assert download.value.suggested_filename == "rolls.dice"


def test_an_anydice_program_is_answered_and_rolled(page):
    page.type('output [highest 1 of 2d1]+2 named "Three"')
    expect(page.figure("mean")).to_have_text("3")
    expect(page.roll().locator("code")).to_contain_text("highest 1 of 2d1")
    expect(page.tab.locator("#last-roll")).to_contain_text("no dice to show")


def test_best_play_shows_its_card_and_is_rolled(page):
    page.type("maximize(let r = 1d6 in choose(r, 1d6))")
    expect(page.figure("mean")).to_have_text("4.25")
    assert page.rows(0)[1:] == [["r 1 to 3", "1d6"], ["r 4 to 6", "r"]]
    expect(page.roll().locator("table")).to_contain_text("choose(r, 1d6)")


def test_a_sweep_takes_a_target(page):
    page.type("for b = 3..4\nfor dc = 1..20\n1d20+b >= dc")
    page.tab.get_by_label("Target").press_sequentially("65%")
    page.settle()
    assert [row[:2] for row in page.rows(0)] == [["b", "dc"], ["3", "11"], ["4", "12"]]
    expect(page.roll().locator(".result b")).to_have_text(["b=3, dc=11", "b=4, dc=12"])
    page.type('for n = 1..2\n1d(n) -> {1: "a", 2: "b"}')
    expect(page.tab.get_by_label("Target")).to_have_value("")


def test_a_roll_past_the_limits_is_estimated_and_says_so(page):
    page.type("1d1000000*1d1000000 > 10000000000")
    expect(page.answer).to_contain_text("An estimate.")
    assert "estimate" in page.copied("Copy as Markdown")
    page.type("1d4")
    expect(page.answer).not_to_contain_text("estimate")
