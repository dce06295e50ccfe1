"""The ways for the dice of a pool, or the cards of a hand, to fall on the next of its faces."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, repeat
from math import comb
from operator import mul

from rulec.odds.solve.circuit.nodes import Node, Ways
from rulec.odds.solve.circuit.schedule import Schedule


class Draw:
    """One step along a pool's faces: how many of the dice that are left fall before the next count."""

    def __init__(self, node: Node, before: Node | None, to_come: Sequence[Node], schedule: Schedule) -> None:
        self.pool, self.falling, self.last = node.pool, schedule.falling, len(to_come) == 1
        weights, place, old = node.pool.weights, node.place, before.place if before else None
        self.here = sum(weights[place:old] if self.falling else weights[old:place])
        self.rest = sum(weights[:place] if self.falling else weights[place:])
        self.total = 0 if before else node.pool.total
        self.powers = list(accumulate(repeat(self.here, node.pool.most), mul, initial=1))
        windows = [schedule.windows.get(each) or (0, node.high) for each in to_come]
        self.enough = max([last for _, last in windows]) if self.falling else min([first for first, _ in windows])
        """Past this count nothing more is told apart, so the other dice are taken as placed."""

    def ways(self, size: int, length: int, count: int | None, gone: int = 0, gone_before: int | None = None) -> Ways:
        """Of the weights, `length` is there. `gone` is missing from this place on, `gone_before` from the last."""
        pool, here, rest = self.pool, self.here, self.rest
        if pool.missing:
            missing = sum(pool.weights) - length
            here -= abs(gone - ((0 if self.falling else missing) if gone_before is None else gone_before))
            rest -= missing - gone if self.falling else gone
        left = size if count is None else size - count if self.falling else count
        scale = self.total // pool.falls(size, length) if count is None else 1
        if pool.cards:
            taken = range(max(0, left - rest), min(left, here) + 1)
            ways = [comb(here, some) for some in taken]
        elif pool.missing:
            taken = range(0 if rest else left, left + 1 if here else 1)
            ways = [comb(left, some) * here**some for some in taken]
        else:
            taken = range(left + 1)
            ways = list(map(mul, map(comb, repeat(left), taken), self.powers))
        ways = ways if scale == 1 else [way * scale for way in ways]
        start, step = (size - left, 1) if self.falling else (left, -1)
        values = list(range(start + step * taken.start, start + step * taken.stop, step))
        # The others are placed now if no later count is drawn, or none is told from another.
        going_on = max(0, min(len(values), (self.enough - values[0]) * step))
        if going_on == len(values) - 1 and values[-1] == (size if self.falling else 0) and not self.last:
            return values, ways
        for at in range(0 if self.last else going_on, len(values)):
            ways[at] *= comb(rest, left - taken[at]) if pool.cards else rest ** (left - taken[at])
        if going_on < len(values):
            values[going_on:], ways[going_on:] = [size if self.falling else 0], [sum(ways[going_on:])]
        return values, ways
