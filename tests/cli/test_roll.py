"""`roll`."""

import diceexpr as dx

HUGE_DIE = "d1000000000000"


def totals(run, *arguments):
    return [row["total"] for row in run("roll", *arguments, "--format=csv").rows]


def test_the_first_roll_is_the_one_that_python_gives(run):
    assert run("roll", "4d6kh3", "--seed", 7, "--times", 2).lines[0] == str(
        dx.roll("4d6kh3", seed=7)
    )


def test_a_seed_repeats_a_run_in_which_no_roll_repeats(run):
    arguments = (HUGE_DIE, HUGE_DIE, "--times", 3)
    first = totals(run, *arguments, "--seed", 0)
    assert totals(run, *arguments, "--seed", 0) == first
    assert len({*first, *totals(run, *arguments, "--seed", 1)}) == 12


def test_without_a_seed_runs_differ(run):
    assert totals(run, HUGE_DIE) != totals(run, HUGE_DIE)


def test_json_has_every_die_and_text_fits_a_chat_message(run):
    command = ("roll", "(n)d100", "--for", "n=2000..2000", "--seed", 1)
    [roll] = run(*command, "--format=json").objects[0]["rolls"]
    values = [int(die["value"]) for die in roll["throws"][0]["dice"]]
    assert (len(values), str(sum(values))) == (2000, roll["total"])
    text = run(*command).out
    assert text.startswith("n=2000: ")
    assert len(text) <= 2000


def test_eval_with_roll_is_the_same_roll(run):
    flags = ("3d6", "--seed", 5, "--format=json")
    assert run("eval", "--with", "roll", *flags) == run("roll", *flags)


def test_many_dear_rolls_are_refused_before_any_is_written(run):
    result = run("roll", "10000d6", "--times", 1_000_000)
    assert (result.status, result.out) == (2, "")
    assert "--times asks for too many rolls of this size" in result.err


def test_the_table_for_luck_does_not_count_against_each_roll(run):
    assert len(run("roll", "4d6kh3", "--times", 100, "--limit", "work=30000").lines) == 100
    assert len(run("roll", "4d20kh3", "--times", 300, "--limit", "work=9000").lines) == 300


def test_the_strategy_of_a_game_does_not_count_against_each_roll(run):
    game = "maximize(let r = 1d200 in choose(r, 1d200)//2)"
    assert len(run("roll", game, "--times", 300, "--limit", "work=100000").lines) == 300
