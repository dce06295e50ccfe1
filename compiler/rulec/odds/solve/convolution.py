"""Adds the outcomes of a node to the numbers in its states, all at once, as a product of polynomials.

Several such numbers are the digits of one. The node's code then meets each sum only once.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, repeat
from math import prod
from operator import mul
from typing import Any

from rulec.odds.budget import Budget
from rulec.odds.dice.totals import added
from rulec.odds.solve.factors import picker
from rulec.odds.solve.flows import Addend, Members
from rulec.odds.weights import Outcomes, State, Value, Weights

FEW_TO_ADD = 4
"""What each sum costs, in steps of the plain way."""
STEPS_PER_SUM = 6
PER_PRODUCT = 12
"""What a product costs besides, in sums."""


def convolved(
    adds: list[Addend], members: Members, found: Outcomes, budget: Budget, what: str
) -> Iterator[tuple[Members, Outcomes]]:
    """States and outcomes that come to the same as these. Where they have been added, the outcome has 0."""
    if not adds or len(found.values) <= FEW_TO_ADD or len(members) <= FEW_TO_ADD:
        yield members, found
        return
    size = len(members[0][0])
    places = [each.place for each in adds]
    others = [place for place in range(size) if place not in places]
    states, weights = zip(*members, strict=True)
    rests = list(map(picker(others), states))
    shapes = len(set(rests))
    if len(members) < FEW_TO_ADD * shapes:
        yield members, found
        return
    budget.spend(STEPS_PER_SUM * len(members) + 60 * shapes, what)
    numbers: list[list[Any]] = [[state[place] for state in states] for place in places]
    outcomes: list[Any] = list(found.values)
    gains = [[sign * (x if part is None else x[part]) for x in outcomes] for part, _, sign in adds]
    lows = [min(ours) + min(theirs) for ours, theirs in zip(numbers, gains, strict=True)]
    spans = [max(ours) + max(theirs) - low + 1 for ours, theirs, low in zip(numbers, gains, lows, strict=True)]
    strides = list(accumulate(spans, mul, initial=1))
    groups = _grouped(rests, _joined(numbers, strides), weights)
    kinds = _grouped([_without(adds, each) for each in outcomes], _joined(gains, strides), found.values.values())
    plain = set()
    for kind, more in kinds.items():
        sums = min(shapes * prod(spans), len(members) + shapes * len(more))
        if len(members) * len(more) < FEW_TO_ADD * (sums + shapes * PER_PRODUCT):
            plain.add(kind)
            continue
        onward: Members = []
        for rest, some in groups.items():
            ways = added(some, more, budget, what)
            budget.spend(STEPS_PER_SUM * len(ways) + 60, what)
            columns: list[Any] = [None] * size
            for place, part in zip(others, rest, strict=True):
                columns[place] = repeat(part)
            for place, low, stride, span in zip(places, lows, strides, spans, strict=False):
                columns[place] = [low + at // stride % span for at in ways]
            onward += zip(zip(*columns, strict=False), ways.values(), strict=True)
            budget.hold(len(onward), what)
        yield onward, Weights({kind: 1})
    if plain:
        yield members, Weights({x: ways for x, ways in found.values.items() if _without(adds, x) in plain}, found.total)


def _without(adds: list[Addend], outcome: Any) -> Value:
    parts = [each.part for each in adds]
    return 0 if parts == [None] else tuple([0 if at in parts else part for at, part in enumerate(outcome)])


def _joined(columns: list[list[int]], strides: list[int]) -> list[int]:
    """Each digit counts from its lowest."""
    found = [0] * len(columns[0])
    for column, stride in zip(columns, strides, strict=False):
        low = min(column)
        found = [total + (value - low) * stride for total, value in zip(found, column, strict=True)]
    return found


def _grouped(rests: Sequence[Any], numbers: list[int], weights: Any) -> dict[Any, dict[int, int]]:
    groups: dict[State, dict[int, int]] = defaultdict(dict)
    for rest, number, weight in zip(rests, numbers, weights, strict=True):
        groups[rest][number] = weight
    return groups
