"""A short, seeded run of the fuzzers. Each floor is four standard deviations under its mean."""

from hypothesis import strategies as st

import fuzzing
from floors import answers
from fuzz_inputs import from_grammar, inflated, programs


@answers(30, of=70, text=inflated())
def test_the_evaluators_agree_or_refuse(text):
    return fuzzing.check_evaluators(text)


@answers(17, of=60, text=inflated() | programs())
def test_programs_are_answered_or_refused(text):
    return fuzzing.check_evaluators(text)


@answers(26, of=70, text=inflated(), command=st.sampled_from(fuzzing.COMMANDS))
def test_every_command_answers_or_refuses(text, command):
    return fuzzing.check_command(text, command)


@answers(9, of=80, text=from_grammar(), command=st.sampled_from(fuzzing.COMMANDS))
def test_whatever_the_grammar_spells_is_answered_or_refused(text, command):
    return fuzzing.check_evaluators(text) | fuzzing.check_command(text, command)
