"""A short, seeded run of the fuzzers."""

from hypothesis import given, settings
from hypothesis import strategies as st

import fuzzing


@settings(max_examples=60)
@given(fuzzing.texts())
def test_the_evaluators_agree_or_refuse(text):
    fuzzing.check_evaluators(text)


@settings(max_examples=40)
@given(fuzzing.texts(), st.sampled_from(fuzzing.COMMANDS))
def test_every_command_answers_or_refuses(text, command):
    fuzzing.check_command(text, command)
