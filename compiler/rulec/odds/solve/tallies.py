"""Tallies: whole numbers that a loop only adds to, such as a score.

They are taken out of the states, which leaves far fewer. Each of those holds all its tallies' values at once, as a
polynomial that is packed into one long integer, so that to add to them all is to shift it.
"""

from __future__ import annotations

from collections.abc import Callable
from math import gcd, lcm, prod
from operator import mul
from typing import Any, NamedTuple

from rulec.odds.budget import BITS_PER_STEP, MAX_BITS, Budget
from rulec.odds.dice.polynomials import times, unpacked
from rulec.odds.solve.chains import PATIENCE, ByNode, Chain, Exits
from rulec.odds.solve.factors import picker
from rulec.odds.solve.markov import Trapped, eliminated
from rulec.odds.weights import State
from rulec.pack.analysis.digraphs import components

START = -1
MOST_SHAPES = PATIENCE[0][0]
Gains = tuple[int, ...]
"""What is added to each tally."""
Links = dict[int, tuple[int, Gains]]
"""For each state that has gained something, the one with 0 for all its tallies, and the gains."""
Move = tuple[int, dict[int, list[tuple[Gains, int]]], int]
"""A state; for each that it leads to, the gains and their weights; and the denominator."""


class _Reach(NamedTuple):
    """What comes to a state, whatever its tallies."""

    weight: int
    total: int
    low: list[int]
    high: list[int]
    ways: int
    """No fewer than the values that its tallies have together."""


def tallied(chain: Chain, names: list[str], entering: ByNode, total: int, turns: int) -> Exits | None:
    """Where the states leave the loop. None if it takes more `turns`, or can come back to a state with a gain."""
    start = chain.numbered(entering)
    links = _explored(chain, names, turns)
    if links is None or (moves := _in_order(chain, (start, total), links, (0,) * len(names))) is None:
        return None
    reach = _reached(moves, len(names), chain.budget, chain.what)
    # All the tallies are the digits of one number, each counted in the steps in which it moves.
    gaps = [gcd(*[gains[at] for _, gains in links.values()]) or 1 for at in range(len(names))]
    spans = [max([(x.high[at] - x.low[at]) // gap for x in reach.values()]) + 1 for at, gap in enumerate(gaps)]
    strides = [prod(spans[:at]) for at in range(len(spans))]

    def place(gains: Gains | list[int]) -> int:
        return sum(map(mul, map(int.__floordiv__, gains, gaps), strides))

    ends = _spread(moves, reach, place, chain.budget, chain.what)
    if ends is None:
        return None
    exits: Exits = []
    for number, states in chain.numbers.items():
        held = chain.run.nodes[number].state if number >= 0 else []
        found = [(state, reach[at], at) for state, at in states.items() if at in reach and at not in chain.rows]
        common, out = lcm(*[came.total for _, came, _ in found]), dict[Any, int]()
        for state, came, at in found:
            factor = common // came.total
            if set(names).isdisjoint(held):
                out[state] = came.weight * factor
                continue
            weights = ends(at)
            chain.budget.spend(4 * len(weights), chain.what, common.bit_length())
            chain.budget.hold(len(out) + len(weights), chain.what, common.bit_length())
            columns = {
                name: [low + x // stride % span * gap for x in weights]
                for name, low, stride, span, gap in zip(names, came.low, strides, spans, gaps, strict=True)
                if name in held
            }
            parts = [columns.get(name) or [part] * len(weights) for name, part in zip(held, state, strict=True)]
            for full, weight in zip(zip(*parts, strict=True), weights.values(), strict=True):
                out[full] = out.get(full, 0) + weight * factor
        exits += [(number, out, common)] * bool(out)
    return exits


def _explored(chain: Chain, names: list[str], turns: int) -> Links | None:
    links: Links = {}
    pickers: dict[int, tuple[Callable[[State], State], ...]] = {}

    def without_gains(number: int, known: int) -> list[tuple[Any, int]]:
        """Of a node's newest states. The others are linked to such ones."""
        if number not in pickers:
            held = chain.run.nodes[number].state
            pickers[number] = (
                picker([len(held) if name in names else at for at, name in enumerate(held)]),
                picker([held.index(name) if name in held else len(held) for name in names]),
            )
        (shape_of, gains_of), numbers = pickers[number], chain.numbers[number]
        chain.budget.spend(8 * (len(numbers) - known), chain.what)
        for state, at in chain.newest(number, known):
            if any(gains := gains_of(more := (*state, 0))):
                links[at] = numbers[shape_of(more)], gains  # type: ignore[assignment]
        return [each for each in chain.newest(number, known) if each[1] not in links]

    while chain.is_open():
        if (turns := turns - 1) < 0 or len(chain.rows) > MOST_SHAPES:
            return None
        for number in chain.inside:
            chain.explore(number, without_gains(number, chain.taken[number]))
    for number in list(chain.numbers):
        if number >= 0 and number not in chain.taken:
            without_gains(number, 0)
    return links


def _in_order(chain: Chain, start: tuple[dict[int, int], int], links: Links, none: Gains) -> list[Move] | None:
    """Each state before all that it leads to."""
    rows = {**chain.rows, START: start}
    shapes = {at: shape for at, (shape, _) in links.items()}
    moves: list[Move] = []
    met = {START}
    chain.budget.spend(sum([20 + 4 * len(row) for row, _ in rows.values()]), chain.what)
    for component in components([START], rows, lambda at: map(shapes.get, rows[at][0], rows[at][0])):
        within = set(component)
        if any(not within.isdisjoint(map(shapes.get, rows[at][0])) for at in component):
            return None
        try:
            for at, row, divisor in eliminated(component, rows, chain.budget, chain.what):
                onward: dict[int, list[tuple[Gains, int]]] = {}
                for target, weight in row.items():
                    shape, gains = links.get(target) or (target, none)
                    onward.setdefault(shape, []).append((gains, weight))
                if at in met:
                    moves.append((at, onward, divisor))
                    met.update(onward)
        except Trapped:
            return None
    return moves


def _reached(moves: list[Move], size: int, budget: Budget, what: str) -> dict[int, _Reach]:
    reach = {START: _Reach(1, 1, [0] * size, [0] * size, 1)}
    for at, onward, divisor in moves:
        came = reach[at]
        total = came.total * divisor
        budget.spend(25 * len(onward), what, total.bit_length())
        for target, ways in onward.items():
            gains, weights = zip(*ways, strict=True)
            columns = list(zip(*gains, strict=True))
            low, high = map(int.__add__, came.low, map(min, columns)), map(int.__add__, came.high, map(max, columns))
            weight, count = came.weight * sum(weights), came.ways * len(ways)
            if old := reach.get(target):
                common = lcm(total, old.total)
                weight = weight * (common // total) + old.weight * (common // old.total)
                lows, highs = list(map(min, low, old.low)), list(map(max, high, old.high))
                reach[target] = _Reach(weight, common, lows, highs, min(count + old.ways, MAX_BITS))
            else:
                reach[target] = _Reach(weight, total, list(low), list(high), min(count, MAX_BITS))
    return reach


def _spread(
    moves: list[Move], reach: dict[int, _Reach], place: Callable[[Any], int], budget: Budget, what: str
) -> Callable[[int], dict[int, int]] | None:
    """Gives for each way out the weights by their places, from its lowest. None if that is past the budget."""
    width = max([came.weight for came in reach.values()]).bit_length() // 8 + 1
    bits = 8 * width
    lows = {at: place(came.low) for at, came in reach.items()}
    sizes = {at: place(came.high) - lows[at] + 1 for at, came in reach.items()}
    packed = listed = 0
    for at, onward, divisor in moves:
        edges = sum(map(len, onward.values()))
        packed += edges * (4 + sizes[at] * bits * (3 + divisor.bit_length() // 30) // (3 * BITS_PER_STEP))
        listed += edges * (4 + min(sizes[at], reach[at].ways) * (1 + bits // BITS_PER_STEP))
    # Each way out is unpacked place by place, however few of those are filled.
    packed += sum(sizes.values()) // 8 + 2 * sum(map(sizes.__getitem__, sizes.keys() - {at for at, _, _ in moves}))
    packs = packed < listed and max(sizes.values()) * bits * 8 < MAX_BITS
    if packs and packed > budget.left:
        return None
    budget.spend(packed * packs, what)
    places = {gains: place(gains) for gains in {x for _, onward, _ in moves for y in onward.values() for x, _ in y}}
    held: dict[int, Any] = {START: 1 if packs else {0: 1}}
    for at, onward, divisor in moves:
        came, total = held.pop(at), reach[at].total * divisor
        budget.hold(len(held) * (1 if packs else len(came)), what, bits * (sizes[at] if packs else 1))
        for target, ways in onward.items():
            factor, offset = reach[target].total // total, lows[at] - lows[target]
            if packs:
                scaled = came * factor if factor > 1 and len(ways) > 1 else came
                factor = factor if scaled is came else 1
                terms = [(offset + places[gains], weight * factor) for gains, weight in ways]
                held[target] = held.get(target, 0) + times(scaled, terms, width)
                continue
            budget.spend(len(ways) * (4 + len(came)), what, bits)
            out = held.setdefault(target, {})
            for gains, weight in ways:
                shift, weight = offset + places[gains], weight * factor
                for x, before in came.items():
                    out[x + shift] = out.get(x + shift, 0) + before * weight
    if not packs:
        return held.__getitem__
    return lambda at: {x: weight for x, weight in enumerate(unpacked(held[at], width, sizes[at])) if weight}
