"""Packs side by side, from other packages, and beside plugins that own the names they need."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

import diceexpr as dx
import namesakes

PAGE = Path(__file__).parents[2] / "docs" / "packs.md"
# Stored programs call these. A pack may gain a definition, but none of these may change.
HEADINGS = {
    "blades": [
        "highest(dice)",
        "action(dice)",
        "resistance(dice)",
        "ticks(dice)",
        "rolls_to_fill(segments, dice)",
    ],
    "cards": [
        "ranks()",
        "deck()",
        "copies_drawn(cards, copies, size)",
        "draws_to_find(copies, size)",
        "has_straight(hand)",
        "poker_hand()",
    ],
    "dnd5e": [
        "advantage()",
        "disadvantage()",
        "critical_on(lowest, roll)",
        "hit(roll, bonus, ac)",
        "attack_with(roll, bonus, ac, damage(), extra)",
        "attack(bonus, ac, damage(), extra)",
        "turn(attacks, roll(), bonus(), ac, damage(), extra(), once())",
        "smites(attacks, slots, roll(), bonus(), ac, damage(), extra(), smite())",
        "save_for_half_with(roll, bonus, dc, damage)",
        "save_for_half(bonus, dc, damage)",
        "rounds_to_drop(hp, damage())",
        "death_saves()",
    ],
    "genesys": [
        "boost(n)",
        "ability(n)",
        "proficiency(n)",
        "setback(n)",
        "difficulty(n)",
        "challenge(n)",
        "force(n)",
        "pips(dice)",
        "skill(characteristic, ranks)",
        "net_successes(dice)",
        "net_advantage(dice)",
        "succeeds(dice)",
        "check(dice)",
        "symbols(dice)",
    ],
    "pbta": [
        "advantage()",
        "disadvantage()",
        "move_with(roll, stat)",
        "move(stat)",
        "hold(stat, partial, full)",
    ],
    "pf2e": [
        "fortune()",
        "misfortune()",
        "degree(roll, bonus, dc)",
        "check_with(roll, bonus, dc)",
        "check(bonus, dc)",
        "strike_with(roll, bonus, ac, damage(), deadly())",
        "strike(bonus, ac, damage())",
        "fatal_strike_with(roll, bonus, ac, dice, sides, extra(), fatal)",
        "fatal_strike(bonus, ac, dice, sides, extra(), fatal)",
        "strikes(attacks, penalty, bonus, ac, damage())",
        "basic_save_with(roll, bonus, dc, damage)",
        "basic_save(bonus, dc, damage)",
    ],
    "wargame": [
        "passes(roll, needed)",
        "reroll_ones()",
        "reroll_fails(needed)",
        "hits_with(roll(), attacks, needed)",
        "hits(attacks, needed)",
        "wound_on(strength, toughness)",
        "wounds_with(roll(), hits, needed)",
        "wounds(hits, needed)",
        "wounds_with_sixes(hit_die(), wound_die(), attacks, to_hit, to_wound, sustained(), lethal)",
        "save_on(armour, piercing, invulnerable)",
        "unsaved_with(roll(), wounds, needed)",
        "unsaved(wounds, needed)",
        "not_ignored(damage, needed)",
        "slain(unsaved, damage(), health, models)",
    ],
    "year_zero": [
        "successes(dice)",
        "unpushed(base, skill, gear)",
        "pushed(base, skill, gear)",
        "attempt(needed, base, skill, gear)",
        "gamble(cost, needed, base, skill, gear)",
    ],
}


def with_pack(folder, name, text, encoding="utf-8"):
    (folder / "game.dice").write_text(text, encoding)

    class Plugin:
        @dx.hookimpl
        def diceexpr_packs(self):
            return [dx.Pack(name, folder / "game.dice")]

    return dx.Engine(plugins=[Plugin()], installed=False)


def headings(name):
    text = dx.Engine(installed=False).provided("pack")[name].file.read_text("utf-8")
    return re.findall(r"^def (.*?\)) =", text, re.M)


@pytest.mark.parametrize("name", HEADINGS)
def test_a_pack_keeps_its_names_and_parameters(name):
    assert set(HEADINGS[name]) <= set(headings(name))


@pytest.mark.parametrize("name", HEADINGS)
def test_the_page_lists_every_definition(name):
    section = PAGE.read_text("utf-8").split(f"## {name}\n")[1].split("\n## ")[0]
    assert [each for each in headings(name) if f"`{each}`" not in section] == []


def test_all_the_packs_can_be_used_at_once():
    uses = "".join(f"use {name}; " for name in HEADINGS)
    assert dx.moments(f"{uses}hit(1d20, 7, 15)+successes(6)").mean == Fraction(17, 10)


def test_only_a_call_of_a_shared_name_is_refused():
    with pytest.raises(dx.DiceValueError, match=r"'advantage'.*dnd5e.*pbta"):
        dx.parse("use dnd5e; use pbta; advantage()")
    assert dx.evaluate("use dnd5e; use pbta; move(0)").probability("full") == Fraction(1, 6)


def test_a_shared_name_can_be_defined_anew_or_kept_under_another():
    assert dx.moments("use dnd5e; use pbta; def advantage() = 5; advantage()").mean == 5
    kept = "use dnd5e; def best() = advantage(); use pbta; best()"
    assert dx.distribution(kept) == dx.distribution("2d20kh1")


def test_using_a_pack_twice_is_no_clash():
    assert dx.moments("use pbta; use PBTA; advantage()").max == 12


def test_a_pack_is_deaf_to_the_names_of_its_user():
    mine = "def hit() = 0; use blades; def highest(n) = 0; let dice = 9, thrown = 9 in ticks(2)"
    assert dx.distribution(mine) == dx.distribution("use blades; ticks(2)")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_third_party_can_build_on_a_pack(tmp_path, encoding):
    text = "# Épées\r\nuse dnd5e\r\ndef rapier(ac) =\r\n  attack(5, ac, 1d8, 3)\r\n"
    engine = with_pack(tmp_path, "duels", text, encoding)
    expected = dx.distribution("use dnd5e; attack(5, 14, 1d8, 3)")
    assert engine.distribution("use duels; rapier(14)") == expected
    assert engine.distribution("use dnd5e; use duels; attack(5, 14, 1d8, 3)") == expected


def test_a_third_party_keeps_a_name_that_a_built_in_pack_has(tmp_path):
    engine = with_pack(tmp_path, "cards", "def ranks() = 7")
    assert engine.moments("use cards; ranks()").mean == 7
    assert engine.moments("use diceexpr-cards; ranks()").mean == 8


def test_a_broken_pack_is_blamed_and_spoils_no_other(tmp_path):
    engine = with_pack(tmp_path, "broken", "def fine() = 1\ndef bad() = 1d6+\n")
    with pytest.raises(dx.PluginError) as refusal:
        engine.parse("use broken; fine()")
    assert (refusal.value.file, refusal.value.line) == ("broken.dice", 2)
    assert engine.moments("use pbta; advantage()").max == 12


def test_an_unknown_pack_gets_a_suggestion():
    with pytest.raises(dx.DiceValueError, match="dnd5e"):
        dx.parse("use dnd5; 1")


@pytest.mark.parametrize("call", ["poker_hand()", "copies_drawn(7, 4, 60)"])
def test_packs_work_where_a_plugin_owns_draw_and_largest_set(call):
    engine = dx.Engine(plugins=[namesakes], installed=False)
    assert engine.moments("use cards; draw(1, 2)+largest_set(3d6)").mean == 99
    assert engine.evaluate(f"use cards; {call}") == dx.evaluate(f"use cards; {call}")
