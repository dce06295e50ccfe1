"""Factored states: independent variables are kept apart, and not multiplied until something reads both.

A variable that is set aside has None in the states, and its values and weights in a factor.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Any

from rulec.odds.budget import Budget
from rulec.odds.weights import Heap, State, mapped, scaled

States = dict[State, int]
FEW_TO_SET_ASIDE = 3
STEPS_PER_JOIN = 4


def picker(places: Sequence[int]) -> Callable[[State], State]:
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


class Factor:
    """Some variables, and a weight for each tuple of their values."""

    __slots__ = ("mass", "names", "parts", "weights")

    def __init__(self, names: list[str], weights: States) -> None:
        self.names, self.weights, self.mass = names, weights, sum(weights.values())
        self.parts: dict[tuple[int, ...], Factor] = {}

    def within(self, live: Sequence[str]) -> Factor | None:
        """What is left when all but some variables are forgotten."""
        places = tuple([place for place, name in enumerate(self.names) if name in live])
        if len(places) in (0, len(self.names)):
            return self if places else None
        if places not in self.parts:
            self.parts[places] = Factor([self.names[at] for at in places], mapped(self.weights, picker(places)))
        return self.parts[places]


class Waiting(Heap[Any]):
    """The states at a node: each of `weights` together with each state of each of `factors`.

    At the end of a function they are its results or failures, which need not be tuples and have no factors.
    """

    __slots__ = ("budget", "factors", "names", "what")

    def __init__(self, names: list[str], budget: Budget, what: str) -> None:
        self.weights, self.total = {}, 1
        self.names, self.budget, self.what = names, budget, what
        self.factors: list[Factor] = []

    def receive(self, states: dict[Any, int], total: int, factors: list[Factor]) -> None:
        """Adds states, which only stay apart from the factors that all so far share."""
        kept, mass = [], 1
        for factor in factors:
            if part := factor.within(self.names):
                kept.append(part)
            else:
                mass *= factor.mass
        shared = [factor for factor in kept if factor in self.factors] if self.weights else kept
        if self.weights:
            self.weights = self._joined(self.weights, self.total, (f for f in self.factors if f not in shared))
        self.factors = shared
        self.add(self._joined(scaled(states, mass), total, (f for f in kept if f not in shared)), total)

    def take(self, unread: set[str]) -> tuple[States, list[Factor]]:
        """All the states, with as many as can be of the `unread` variables set aside."""
        states, factors, self.weights, self.factors = self.weights, self.factors, {}, []
        if not (unread or factors):
            return states, factors
        aside = [factor for factor in factors if unread.issuperset(factor.names)]
        if len(states) > FEW_TO_SET_ASIDE and (free := unread.difference(*[factor.names for factor in factors])):
            places = [at for at, name in enumerate(self.names) if name in free]
            others = picker([at for at, name in enumerate(self.names) if name not in free])
            first = next(iter(states))
            if all(map(others(first).__eq__, map(others, states))):
                weights = dict(zip(map(picker(places), states), states.values(), strict=True))
                aside.append(Factor([self.names[at] for at in places], weights))
                states = {tuple([None if at in places else part for at, part in enumerate(first)]): 1}
        return self._joined(states, self.total, (factor for factor in factors if factor not in aside)), aside

    def _joined(self, states: States, total: int, factors: Iterable[Factor]) -> States:
        for factor in factors:
            size, names = len(states) * len(factor.weights), self.names
            self.budget.hold(size, self.what, total.bit_length())
            self.budget.spend(STEPS_PER_JOIN * size, self.what, total.bit_length())
            places = [len(names) + factor.names.index(n) if n in factor.names else at for at, n in enumerate(names)]
            state_of, parts = picker(places), factor.weights.items()
            states = {state_of(state + part): weight * way for state, weight in states.items() for part, way in parts}
        return states
