"""One whole job in Firefox, on each back end."""

import pytest

from driver import HEAVY, link
from firefox import CONTROL, ENTER, firefox


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("profile")) as running:
        yield running


@pytest.mark.parametrize("backend", ["server", "static"])
def test_odds_rewrites_rolls_undo_drafts_and_links(tab, backend, request):
    address = request.getfixturevalue(backend)
    tab.goto(address)
    tab.type("Maul: 2d6r1\nAxe: 7d1")
    tab.expect("#answer[aria-busy=false]", "Axe")
    tab.expect("#marks mark", "r1")
    tab.click("#problems code")
    tab.expect(".readout", "Maul")
    tab.chord(CONTROL, ENTER)
    tab.expect("#last-roll .roll:last-child strong", "7")
    tab.chord(CONTROL, "z")
    tab.expect("#text", "2d6r1\nAxe")

    tab.evaluate("Worker.prototype.terminate = () => document.body.classList.add('restarted')")
    tab.type(HEAVY)
    tab.expect("#status", "Working")
    tab.type("100d20kh50")
    tab.expect(".figures", "50 to 1000")
    tab.expect("body:not(.restarted)", "")
    tab.click("#example-list button")
    tab.expect("#text", "4d6kh3")
    tab.back()
    tab.expect("#text", "100d20kh50")
    tab.click("#share")
    tab.expect("#toast", "copied")

    tab.goto(address + link({"text": "3-18", "find": "range-fit"}))
    tab.expect(".found", "5d4-2")
    tab.goto(address)
    tab.expect("#text", "100d20kh50")
