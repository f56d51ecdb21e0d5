"""Finding what some terms really read: `if hp > 0 then ...` needs one bit of `hp`, and no more."""

from collections.abc import Set

from diceexpr_plugins._ir import forms
from diceexpr_plugins._ir.terms import ASSOCIATIVE, Bindings, Slot, Term, Variable


class Hoisting:
    """Gives a name to each largest part that rolls nothing and reads nothing `unknown`."""

    def __init__(self, unknown: Set[Variable]) -> None:
        self._unknown = unknown
        self._names: dict[Term, Variable] = {}

    @property
    def bindings(self) -> Bindings:
        return {variable: term for term, variable in self._names.items()}

    def __call__(self, term: Term, *, is_sure: bool = True) -> Term:
        """Return a term that reads those names. What may not be reached must not fail early."""
        if term.reads <= self._unknown:
            return term
        if self._is_known(term, is_sure):
            return self._named(term)
        if term.op in ASSOCIATIVE:
            places = [p for p, arg in enumerate(term.args) if self._is_known(arg, is_sure)]
            if 1 < len(places) < len(term.args):
                term = forms.regrouped(term, [(places, forms.part_of(term, places))])
        return term.with_args(
            self(arg, is_sure=is_sure and term.slot(place) in (Slot.ONCE, Slot.KNOWN))
            for place, arg in enumerate(term.args)
        )

    def _is_known(self, term: Term, is_sure: bool) -> bool:
        is_early = term.can_fail and not is_sure
        return not term.random and not is_early and term.reads.isdisjoint(self._unknown)

    def _named(self, term: Term) -> Variable:
        if isinstance(term, Variable):
            return self._names.setdefault(term, term)
        if term not in self._names:
            self._names[term] = Variable(is_pool=term.is_pool, width=forms.width(term))
        return self._names[term]
