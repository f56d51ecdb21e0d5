"""What is particular to each back end."""

import re

from playwright.sync_api import expect

from driver import PLAIN_HOST, hosted, local_server


def without(files):
    return lambda profile: profile.route(files, lambda request: request.abort())


def test_the_static_page_draws_its_first_example_without_the_runtime(visit, static):
    page = visit(static, prepare=without("**/python/**"))
    expect(page.answer.get_by_role("slider")).to_be_visible()
    page.press("At least")
    assert page.rows()[-1] == ["18", "1.62%", "0.46%"]


def test_the_static_page_works_offline_after_one_visit(visit, site):
    failing = ["flint.zip"]
    with hosted(site, failing) as address:
        page = visit(address)
        expect(page.tab.locator("#offline-notice")).to_contain_text("will not work offline")
        page.type("1d4")
        expect(page.figure("mean")).to_have_text("2.5")
        failing.clear()
        page.press("Try again")
        page.tab.evaluate("navigator.serviceWorker.ready")
    page.context.set_offline(True)
    page.tab.goto(address + "index.html")
    page.type("100d20kh50")
    expect(page.figure("range")).to_have_text("50 to 1000")
    page.follow({"text": "10d6", "find": "reduce", "options": {"max_rolls": "4"}})
    expect(page.answer.locator(".found code").first).to_have_text("2d6*2+2d6+14")


def test_the_static_page_works_under_plain_http(visit, static):
    page = visit(static.replace("127.0.0.1", PLAIN_HOST), prepare=without("**/flint.zip"))
    assert not page.tab.evaluate("isSecureContext")
    page.type("2d4")
    page.press("Copy as Markdown")
    expect(page.tab.locator("#toast")).to_contain_text("Copied")
    page.box.press("Control+a")
    page.box.press("Control+v")
    expect(page.box).to_have_value(re.compile(r"\| +5 \| +25.00%"))
    expect(page.tab.locator("#offline-notice")).to_be_hidden()


def test_the_page_says_when_its_server_has_stopped(visit):
    with local_server() as address:
        page = visit(address)
    page.type("1d4")
    expect(page.tab.locator("#problems")).to_contain_text("diceexpr serve")
