"""A loop as an absorbing Markov chain: every state that it can reach, by number, and where each leads."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from itertools import count, islice
from typing import Any

from rulec.odds.budget import NeverEnds, bulk
from rulec.odds.dice.tails import Undecided
from rulec.odds.solve.counters import Places, counted_out
from rulec.odds.solve.factors import picker
from rulec.odds.solve.flows import LOST, Spot
from rulec.odds.solve.markov import Row, Trapped, absorbed
from rulec.odds.solve.runs import Run
from rulec.odds.weights import UNRESOLVED, Heap

ByNode = dict[int, dict[Any, int]]
"""Weighted states, by their node."""
Exits = list[tuple[int, dict[Any, int], int]]
"""Each has a node, weighted states and their denominator."""
PATIENCE = ((60_000, 400), (250_000, 5_000))
"""How many states, and turns, to go through before taking a loop to be endless: at first, and when going deep."""
STEPS_PER_STATE = 20


class Chain:
    def __init__(self, run: Run, inside: list[int], what: str, counters: Places) -> None:
        self.run, self.inside, self.what, self.budget, self.counters = run, inside, what, run.budget, counters
        numbers = count().__next__
        self.numbers: defaultdict[int, defaultdict[Any, int]] = defaultdict(lambda: defaultdict(numbers))
        """For each node, in the loop or after it, the numbers of its states. To ask for one is to give it."""
        self.rows: dict[int, Row[int]] = {}
        self.taken = dict.fromkeys(inside, 0)
        """How many of each node's states have been gone on from."""
        self.last = inside[0]
        """The node at which that was last done."""
        self.sizes: list[int] = []
        """How many rows there were after each turn."""

    def numbered(self, states: ByNode) -> dict[int, int]:
        return {self.numbers[n][state]: weight for n, some in states.items() for state, weight in some.items()}

    def named(self, weights: dict[int, int]) -> ByNode:
        found = {n: {x: weights[at] for x, at in some.items() if at in weights} for n, some in self.numbers.items()}
        return {number: states for number, states in found.items() if states}

    def is_open(self) -> bool:
        return any(len(self.numbers[number]) > taken for number, taken in self.taken.items())

    def newest(self, number: int, known: int) -> list[tuple[Any, int]]:
        """A node's states with their numbers, but for the first that are `known`."""
        states = self.numbers[number]
        return list(islice(reversed(states.items()), len(states) - known))[::-1]

    def solved(self, entering: ByNode, total: int, odds: int) -> tuple[ByNode, int]:
        """Where the states leave the loop. If it has no last state, less than 1 in `odds` of them is unresolved."""
        machine, start = self.run.machine, self.numbered(entering)
        tails = bool(machine.planner.symbolic_tails and self.counters)
        most_states, most_turns = (1_000, 20) if tails else PATIENCE[machine.deep]
        most_states += 4 * len(start)
        sizes, tried = self.sizes, 0
        while True:
            while self.is_open() and len(self.rows) < most_states and len(sizes) < most_turns:
                for number in self.inside:
                    self.explore(number, self.newest(number, self.taken[number]))
                sizes.append(len(self.rows))
                if not tails and self._is_endless(len(sizes)):
                    break
            if not self.is_open():
                return self._absorbed(start, total, self.rows)
            # The earliest states that are enough give the shortest answer.
            while tried < len(sizes):
                tried = min(len(sizes), tried + tried // 2 + 8)
                ends, out_of = self._absorbed(start, total, dict(islice(self.rows.items(), sizes[tried - 1])))
                left: dict[Any, int] = {(n, *x): weight for n in self.inside for x, weight in ends.pop(n, {}).items()}
                if (weight := sum(left.values())) * odds * total < out_of * sum(start.values()):
                    if tails:
                        with suppress(Undecided, Trapped):
                            return self._counted_out(left, ends, out_of)
                    lost = ends.setdefault(LOST, {})
                    lost[UNRESOLVED] = lost.get(UNRESOLVED, 0) + weight
                    machine.cut_a_loop = True
                    return ends, out_of
            if len(self.rows) >= most_states or len(sizes) >= most_turns:
                most_states, most_turns = 2 * most_states, 2 * most_turns

    def _is_endless(self, turns: int) -> bool:
        """A way to a new state that is longer than that has gone round, adding something, and can do so for ever."""
        if turns.bit_count() > 1 or turns < 16 or not self.counters:
            return False
        shapes = 0
        for number in self.inside:
            rest = picker([at for at in range(len(self.run.nodes[number].state)) if at not in self.counters[number]])
            shapes += len(set(map(rest, self.numbers[number])))
        return shapes < turns

    def explore(self, number: int, states: list[tuple[Any, int]]) -> None:
        """Takes the newest states of a node through its act, one by one."""
        self.taken[number] = len(self.numbers[number])
        if not states:
            return
        self.last = number
        run, rows, budget, what = self.run, self.rows, self.budget, self.what
        node, push = run.nodes[number], run.functions[number][0]
        extra, bits = bulk(states[-1][0])
        budget.hold(2 * (len(rows) + len(states)), what, bits // 2)
        budget.spend((STEPS_PER_STATE + extra) * len(states) + 50, what)
        outs: list[dict[Any, int]] = [{} for _ in range(1 + len(node.targets))]
        ways = [(out, self.numbers[n].__getitem__) for out, n in zip(outs, (LOST, *node.targets), strict=True)]
        same = None if run.asked[number] or run.machine.planner.symbolic_tails else run.outcomes(node, states[0][0])
        unpaid = 0
        for state, at in states:
            found = same or run.outcomes(node, state)
            if (unpaid := unpaid + len(found.values)) > 2_000:
                budget.spend((2 + node.cost + 2 * extra) * unpaid, what)
                budget.hold(2 * sum(map(len, self.numbers.values())), what, bits // 2)
                budget.pay_for_work(what)
                unpaid = 0
            if found.lost:
                outs[0].update(found.lost)
            push(((state, 1),), found.values.items(), *outs)
            row: dict[int, int] = {}
            for out, number_of in ways:
                if out:
                    for onward, weight in out.items():
                        row[number_of(onward)] = weight
                    out.clear()
            rows[at] = row, found.total
        budget.spend((2 + node.cost + 2 * extra) * unpaid, what)
        budget.pay_for_work(what)

    def _absorbed(self, start: dict[int, int], total: int, rows: dict[int, Row[int]]) -> tuple[ByNode, int]:
        try:
            ends, total = absorbed(start, total, rows, self.budget, self.what)
        except Trapped:
            raise NeverEnds(f"{self.what} can come to a point from which it never ends") from None
        return self.named(ends), total

    def _counted_out(self, left: dict[Spot, int], ends: ByNode, total: int) -> tuple[ByNode, int]:
        spots: Heap[Any] = Heap()
        places = {n: {at + 1: name for at, name in names.items()} for n, names in self.counters.items()}
        spots.add(*counted_out(left, total, places, self._row, self.budget))
        spots.add({(n, state): weight for n, some in ends.items() for state, weight in some.items()}, total)
        ends = {}
        for (number, state), weight in spots.weights.items():
            ends.setdefault(number, {})[state] = weight
        return ends, spots.total

    def _row(self, spot: Spot) -> Row[Spot]:
        """A way out is its node and its whole state."""
        node = self.run.nodes[spot[0]]
        found = self.run.outcomes(node, spot[1:])
        outs: ByNode = {LOST: dict(found.lost), **{target: {} for target in node.targets}}
        self.run.functions[node.number][0](((spot[1:], 1),), found.values.items(), *outs.values())
        row: dict[Any, int] = {
            (n, *x) if n in self.taken else (n, x): ways for n, out in outs.items() for x, ways in out.items()
        }
        return row, found.total
