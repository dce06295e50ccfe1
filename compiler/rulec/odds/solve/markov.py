"""Absorbing Markov chains, solved exactly in whole numbers by state elimination."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from heapq import heapify, heappop, heappush
from math import gcd, lcm
from typing import TypeAlias

from rulec.odds.budget import BITS_PER_STEP, Budget
from rulec.odds.weights import Key
from rulec.pack.analysis.digraphs import components

Row: TypeAlias = tuple[dict[Key, int], int]
"""Where a state leads: a weight for each next state or exit, and their denominator."""
DIVISION_STEPS = 8
"""To divide a long weight takes as long as so many products."""


class Trapped(Exception):
    """The expected number of visits to a state is not finite."""


def whole_numbers(chances: dict[Key, Fraction]) -> Row[Key]:
    total = lcm(*(chance.denominator for chance in chances.values()))
    return {key: chance.numerator * (total // chance.denominator) for key, chance in chances.items()}, total


def absorbed(start: dict[Key, int], total: int, rows: Mapping[Key, Row[Key]], budget: Budget, what: str) -> Row[Key]:
    """How much of `start` ends at each key that has no row. A row's weights need not add up to its denominator.

    All weights share one denominator, which grows only when a division would not come out even.
    """
    mass = dict(start)
    get = mass.get
    budget.spend(sum([10 + 2 * len(row) for row, _ in rows.values()]), what)
    for component in components(start, rows, lambda state: rows[state][0]):
        for state, row, divisor in eliminated(component, rows, budget, what):
            # Long weights are multiplied and divided digit by digit.
            digits = 1 + divisor.bit_length() // 200
            share, rest = divmod(held := mass.pop(state, 0), divisor)
            if rest:
                factor = divisor // gcd(rest, divisor)
                if len(mass) > 50:
                    # Each rescaling passes over all that is pending, so take several turns' worth at once.
                    factor *= divisor ** (32 // divisor.bit_length())
                total *= factor
                budget.spend(len(mass), what, total.bit_length() * (2 + factor.bit_length() // 200))
                budget.hold(len(mass), what, total.bit_length())
                for key in mass:
                    mass[key] *= factor
                share = held * factor // divisor
            if share:
                bits = total.bit_length() * digits
                budget.spend(len(row) + DIVISION_STEPS * (bits > BITS_PER_STEP), what, bits)
                for target, weight in row.items():
                    mass[target] = get(target, 0) + share * weight
    return mass, total


def eliminated(
    component: list[Key], rows: Mapping[Key, Row[Key]], budget: Budget, what: str
) -> Iterator[tuple[Key, dict[Key, int], int]]:
    """The states in turn, each with a row that leads neither to itself nor to an earlier one."""
    if len(component) == 1 and component[0] not in rows[component[0]][0]:
        yield component[0], *rows[component[0]]
        return
    if len(component) == 1:
        row, divisor = rows[state := component[0]]
        yield state, *_without_return(state, dict(row), divisor)
        return
    left = {state: (dict(rows[state][0]), rows[state][1]) for state in component}
    sources: dict[Key, set[Key]] = {state: set() for state in component}
    for state, (row, _) in left.items():
        for target in row.keys() & sources.keys():
            sources[target].add(state)
    for state in component if len(component) < 3 else _fewest_links_first(component, left, sources):
        row, divisor = _without_return(state, *left.pop(state))
        yield state, row, divisor
        inward = sources.pop(state)
        for target in row.keys() & sources.keys():
            sources[target].discard(state)
        for source in inward:
            if source not in left:
                continue
            theirs, their_divisor = left[source]
            bits = divisor.bit_length()
            product = bits * their_divisor.bit_length()
            budget.spend((len(row) + len(theirs)) * (30_000 * 3 + 100 * bits + product) // 30_000, what)
            through = theirs.pop(state)
            common = gcd(through, divisor)
            through, factor = through // common, divisor // common
            merged = {target: weight * factor for target, weight in theirs.items()}
            for target, weight in row.items():
                if target in merged:
                    merged[target] += weight * through
                else:
                    merged[target] = weight * through
                    if target in sources:
                        sources[target].add(source)
            their_divisor *= factor
            if bits > 60 and (common := gcd(their_divisor, *merged.values())) > 1:
                their_divisor //= common
                merged = {target: weight // common for target, weight in merged.items()}
            left[source] = merged, their_divisor


def _without_return(state: Key, row: dict[Key, int], divisor: int) -> Row[Key]:
    """Where a state leads once it does not lead to itself. The row is used up."""
    divisor -= row.pop(state, 0)
    if divisor <= 0:
        raise Trapped
    if (common := gcd(divisor, *row.values())) > 1:
        return {target: weight // common for target, weight in row.items()}, divisor // common
    return row, divisor


def _fewest_links_first(states: list[Key], left: dict[Key, Row[Key]], sources: dict[Key, set[Key]]) -> Iterator[Key]:
    """Taking a state out links all that lead to it with all that it leads to, so the order matters greatly."""

    def links(place: int) -> tuple[int, int]:
        return len(sources[states[place]]) * len(left[states[place]][0]), place

    queue = list(map(links, range(len(states))))
    heapify(queue)
    while queue:
        then = heappop(queue)
        if (now := links(then[1])) > then:
            heappush(queue, now)
        else:
            yield states[then[1]]
