"""The little that a sweep keeps of each answer, so that its tables can be freed."""

from diceexpr._display.sweep import Digest, digest
from diceexpr._output.answer import Answer, Compared
from diceexpr._output.plain import Custom
from diceexpr._text import printable


def digest_of(answer: Answer) -> Digest:
    match answer.result:
        case Compared(inputs, comparison):
            return digest(comparison, list(map(printable, inputs)))
        case Custom(fields):
            return digest(fields)
    return digest(answer.error or answer.result)
