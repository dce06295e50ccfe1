"""Loops that roll nothing. No states need gather between their turns, so they run as Python's own loops."""

from __future__ import annotations

from rulec.ir.nodes import Ref
from rulec.odds.analysis.cfg import Graph, Span
from rulec.odds.budget import NeverEnds, bulk
from rulec.odds.solve.flows import Step
from rulec.odds.weights import State, Value, representation
from rulec.runtime.limits import spend

TURNS_AT_ONCE = 256
UNWATCHED_TURNS = 32
"""A power of two."""
MOST_TESTS = 16
"""With more, the code might be nested deeper than Python allows."""


def without_chance(graph: Graph, steps: dict[int, Step]) -> dict[int, Span]:
    """By their first blocks. A chain tells more of a `while` that runs away, so one is taken only among many states."""
    lists = any(step.act and step.act.kind in ("pool", "hand", "cards") for step in steps.values())
    rolling = [loop for loop in graph.loops if any(steps[number].act for number in range(loop.first, loop.end))]
    found: dict[int, Span] = {}
    for loop in graph.loops:
        inside = [steps[number] for number in range(loop.first, loop.end)]
        ends = all(inner.counted for inner in graph.loops if loop.first <= inner.first < loop.end)
        size = sum([bool(step.test) for step in inside]) + sum([loop.first < first < loop.end for first in found])
        in_a_turn = any(x.first < loop.first < x.end for x in rolling)
        if (lists or ends or in_a_turn) and size <= MOST_TESTS and not any(step.act for step in inside):
            found[loop.first] = loop
    return found


def turned(state: State) -> None:
    """Counts some turns as work."""
    spend(TURNS_AT_ONCE * (2 + bulk(state)[0]))


class CycleWatch:
    """Brent's cycle detection. It is told each turn of a `while` from the first that is watched."""

    def __init__(self, function: Ref, what: str) -> None:
        self.function, self.what = function, what
        self.mark: Value = None

    def __call__(self, turn: int, state: State) -> None:
        if turn.bit_count() == 1:
            self.mark = state
        elif state == self.mark and representation(state) == representation(self.mark):
            error = NeverEnds(f"{self.what} can come to a point from which it never ends")
            error.function = self.function
            raise error
