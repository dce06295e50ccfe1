"""Finds the odds of a circuit. Only a run shows how much it merges, so a dear one waits while others are tried."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain
from math import inf, prod

from rulec.odds.solve.circuit.nodes import Node, Unsupported
from rulec.odds.solve.circuit.numbers import Circuit
from rulec.odds.solve.circuit.run import Run
from rulec.odds.solve.circuit.schedule import Schedule
from rulec.odds.weights import State, Weights, scaled

WORTH_ANOTHER_ORDER = 200
"""The steps for each task that an order must look to need before the next is tried."""
SHORT_RUN = 150_000
"""The steps within which any order will do."""


def solved(circuit: Circuit, roots: Sequence[Node], first: int = 0, last_use: bool = True) -> Weights[State]:
    """The odds of some nodes together, which read none before the `first`. What is missing is unresolved."""
    return first_solved(Schedule(roots, circuit, first, last_use), ())[1]


def first_solved(schedule: Schedule, others: Iterable[Schedule]) -> tuple[Circuit, Weights[State]]:
    """The `others` are of the same call, traced in other ways. They are asked for only if the first is dear."""
    circuit, orders = schedule.circuit, _in_turn(chain([schedule], others))
    run = Run(next(orders), circuit)
    runs, fresh = [run], float(WORTH_ANOTHER_ORDER * len(run.tasks) + SHORT_RUN)
    while True:
        waiting = min([other.ahead for other in runs if other is not run], default=inf)
        try:
            if found := run.advanced(min(fresh, 2 * waiting)):
                break
        except Unsupported:
            if run.schedule.circuit is circuit:
                raise
            runs.remove(run)  # A wrong guess may meet an error that no run of the rules does.
        run = min(runs, key=lambda each: each.ahead)
        if run.ahead > fresh:
            fresh = min(run.ahead, 2 * fresh) * 1.5 if (order := next(orders, None)) else inf
            if order:
                runs.append(run := Run(order, circuit))
    circuit.ahead, kept = 0, prod(run.schedule.filters.values(), start=Fraction(1))
    return run.schedule.circuit, Weights(scaled(found.values, kept.denominator), found.total * kept.numerator)


def _in_turn(schedules: Iterable[Schedule]) -> Iterator[Schedule]:
    """The best order of each that promises more than those before it, then the second best, and so on."""
    waiting, least = list[Iterator[Schedule]](), inf
    for schedule in schedules:
        if (best := next(orders := schedule.in_each_order())).cost < least or best.merges_unseen or not waiting:
            waiting.append(orders)
            least = min(least, best.cost)
            yield best
    for orders in waiting:
        if order := next(orders, None):
            waiting.append(orders)
            yield order
