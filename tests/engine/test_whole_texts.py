"""Dialects that read a whole text."""

import pytest

import diceexpr as dx


def tally(text, engine):
    """Each line is `throw ROLL as TITLE`."""
    offset = 0
    for line, source in enumerate(text.split("\n"), 1):
        at = dx.Number(0).at(text, offset)
        offset += len(source) + 1
        if source == "stop":
            raise dx.DiceSyntaxError("Stopped.", at=at)
        if source == "skip":
            yield dx.Output(source, line, error=dx.DiceValueError("Skipped.", at=at))
        elif source == "junk":
            yield source
        else:
            roll, _, title = source.removeprefix("throw ").partition(" as ")
            slips = [dx.Slip(line, "odd", "An odd die.")] if roll == "d7" else []
            yield dx.Output(source, line, engine.parse(roll), title=title, slips=slips)


class Tally:
    @dx.hookimpl
    def diceexpr_dialects(self):
        yield dx.Dialect(
            "tally",
            tally,
            whole_text=True,
            recognizes=lambda text: text.startswith("throw"),
            suffixes=[".tally"],
        )


ENGINE = dx.Engine(plugins=[Tally()])


def run(text, dialect="auto", engine=ENGINE, **keywords):
    return list(dx.run(text, engine=engine, dialect=dialect, **keywords))


@pytest.mark.parametrize("dialect", ["auto", "tally"])
def test_each_output_has_its_title_line_and_source(dialect):
    first, second = run("throw 2d6 as Sword\nthrow d7 as A\x1bxe", dialect)
    assert (first.title, first.line, first.input) == ("Sword", 1, "throw 2d6 as Sword")
    assert (first.result.mean, first.dialect, first.slips) == (7, "tally", [])
    assert (second.title, second.slips) == ("A\\x1bxe", [dx.Slip(2, "odd", "An odd die.")])


def test_one_line_is_a_whole_text_too():
    assert run("throw 2d6")[0].result.mean == 7
    assert ENGINE.distribution("throw 2d6", dialect="tally").mean == 7


def test_our_own_program_is_never_taken_for_another():
    assert [(each.title, each.dialect) for each in run("throw: 2d6\n3")] == [
        ("throw", None),
        (None, None),
    ]


def test_a_refusal_that_is_yielded_stands_alone_and_one_that_is_raised_ends_the_text():
    answers = run("throw 1\nskip\nthrow 2\nstop\nthrow 3")
    assert [each.error and each.error.line for each in answers] == [None, 2, None, 4]
    assert answers[-1].input == "stop"


def test_a_plugin_is_blamed_for_what_is_no_output():
    assert isinstance(run("throw 1\njunk")[-1].error, dx.PluginError)


def test_a_whole_text_has_a_limit_of_its_own():
    text = "throw 1\n" * 5 + "throw 1"
    assert len(run(text, engine=ENGINE.limited(length=10))) == 6
    assert run(text, engine=ENGINE.limited(document=10))[0].error.limit == "document"


def test_only_keeps_the_titles_that_hold_a_text():
    program = "Goblin bow: 1d6\nOrc: 1d12\nHobGOBLIN: 1d8\n2d6"
    assert [each.line for each in run(program, only="goblin")] == [1, 3]
    assert run(program, only="elf")[0].error.message == "No title holds 'elf'."
