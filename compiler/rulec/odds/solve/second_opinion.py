"""A run of the machine that asks for a circuit once it has grown dear.

The machine is far the quicker on most loops. It multiplies out figures that do not bear on each other, though, as the
members of a party on a journey, and a circuit keeps those apart however they are written.
"""

from __future__ import annotations

from collections.abc import Callable

from rulec.odds.solve.flows import Node, NodeCode
from rulec.odds.solve.plan import Plan
from rulec.odds.solve.runs import Host, Run
from rulec.odds.weights import Outcomes

TRIES = ((750_000, 1_000_000), (4_000_000, 4_000_000))
"""The steps of the machine after which a circuit is tried, and those that it is given."""
FEW_STATES = 200
"""With fewer, the steps have gone into what it calls."""
STEPS_PER_STATE = 75
"""What each state at a node is reckoned to cost from there on."""


class Overruled(Exception):
    """The circuit has the odds."""

    def __init__(self, found: Outcomes) -> None:
        self.found = found


class DoubtedRun(Run):
    tries: tuple[tuple[int, int], ...] = TRIES

    def __init__(
        self,
        machine: Host,
        plan: Plan,
        functions: NodeCode,
        repeated: bool,
        by_circuit: Callable[[int], Outcomes | None],
    ) -> None:
        """`by_circuit` is given the steps that it may take."""
        super().__init__(machine, plan, functions, repeated)
        self.by_circuit = by_circuit
        self.start = self.budget.done
        """The steps that were not the machine's."""

    def step(self, node: Node) -> None:
        if self.tries and (states := len(self.waiting[node.number].weights)) > FEW_STATES:
            (due, steps), before = self.tries[0], self.budget.done
            if before - self.start + STEPS_PER_STATE * states > due:
                self.tries = self.tries[1:]
                if found := self.by_circuit(steps):
                    raise Overruled(found)
                self.start += self.budget.done - before
        super().step(node)
