"""The sums that are under way in a run. Each set of states has its own share of each.

The widest sums are no columns for long: they become the exponents of a polynomial, packed into the weight, so that
adding to one is a shift and joining two sets a product.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from math import prod
from operator import lshift, mul

from rulec.odds.solve.circuit.lanes import Lanes, Vector, lane_width
from rulec.odds.solve.circuit.nodes import Node, Unsupported, Ways, Window, is_coded
from rulec.odds.solve.circuit.numbers import Circuit
from rulec.odds.solve.circuit.schedule import Schedule, span
from rulec.odds.solve.circuit.states import States
from rulec.odds.weights import Key

FEWEST_PACKED = 3
MOST_PACKED_BITS = 200_000, 8_000
"""For one sum, and for several, whose polynomial may be mostly gaps."""
MOST_CODES = 1 << 28
BITS_PER_LANE_STEP = 700
"""Of a column, for one operation on it."""


class RunningSums:
    def __init__(self, schedule: Schedule, circuit: Circuit) -> None:
        self.schedule, self.circuit, self.budget, self.what = schedule, circuit, circuit.budget, circuit.what
        self.tasks = schedule.tasks[::-1]
        """Those still to be done, the next one last."""
        self.home: dict[Node, States] = {}
        self.under_way: dict[Node, list[States]] = {}
        self.spans = {node: span(terms) for node, terms in schedule.terms.items()}
        self.terms_to_come = {node: dict(terms) for node, terms in schedule.terms.items()}
        self.readers = Counter(chain(schedule.roots, *map(schedule.operands, schedule.nodes)))
        rolls = [node for node in schedule.nodes if node.kind == "roll"]
        self.total = prod([each.total for each in rolls]) * prod([pool.total for pool in schedule.pools])
        # Sizes that are guessed make the weights add up to more than the total, until the wrong ones are dropped.
        self.guesses = prod([len(node.ways[()][0]) for node in rolls if node.total == 1 and not node.operands])
        self.bits = (self.total * self.guesses).bit_length() + 1
        self.packed = self._packing()
        self.width = _width(schedule)

    def _packing(self) -> dict[Node, tuple[int, int]]:
        """The sums that are packed, as digits of the exponent: the unit and the base of each."""
        schedule, gains, bases = self.schedule, {}, {}
        # What picks the side of a branch stays in sight, so that the other side can be forgotten.
        steering = set[Node]()
        for node in reversed(schedule.nodes):
            steering.update(schedule.operands(node) if node in steering else node.operands[: bool(node.sides)])
        for node, terms in schedule.terms.items():
            if node.kind == "sum" and node not in steering and _is_long(terms):
                first, last = schedule.windows.get(node) or (node.low, node.high)
                least, most = self.spans[node]
                # Where operands are cut to their windows, the sum may leave its own bounds.
                bases[node] = (most if node in schedule.windows else min(most, node.high - node.constant)) - least + 1
                if last - first >= FEWEST_PACKED and bases[node] < 30 * (last - first):
                    gains[node] = (last - first) * len(terms)
        packed: dict[Node, tuple[int, int]] = {}
        unit = 1
        for node in sorted(gains, key=gains.__getitem__, reverse=True):
            ends_together = not packed or schedule.times[node] >= schedule.times[next(iter(packed))]
            if ends_together and unit * bases[node] * self.bits <= MOST_PACKED_BITS[bool(packed)]:
                packed[node], unit = (unit, bases[node]), unit * bases[node]
        return packed

    def _spend(self, states: States, rows: int) -> None:
        """For making so many rows, and merging them later."""
        bits, columns = self.bits * (1 + states.packed), len(states.columns)
        self.circuit.ahead = max(self.circuit.ahead, rows * len(self.tasks) * self.width // BITS_PER_LANE_STEP)
        self.budget.hold(rows, self.what, bits + 4 * self.width * columns)
        self.budget.spend(60 + 12 * columns + rows * (20 + columns + 10 * (rows > 50_000)) // 10, self.what, bits // 2)

    def _operate(self, states: States, operations: int) -> None:
        """On few rows, the task's own steps cover it."""
        if (bits := states.lanes.rows * self.width) > 2 * BITS_PER_LANE_STEP:
            self.budget.spend(operations * bits // BITS_PER_LANE_STEP, self.what)
            if bits > 500_000:
                self.budget.hold(len(states.columns), self.what, bits)

    def _done_with(self, nodes: Iterable[Node], states: States) -> None:
        for node in nodes:
            self.readers[node] -= 1
            if not self.readers[node]:
                del states.columns[node], self.home[node]
                states.stale = True

    def _merge(self, states: States) -> None:
        if states.stale:
            for node in states.shares:
                if node in self.packed:
                    self._shift(node, states)
                elif node in self.schedule.windows:
                    self._saturate(node, states)
            states.merge()

    def _add(self, node: Node, term: Node) -> None:
        states, factor = self.home[term], self.terms_to_come[node].pop(term)
        columns = states.columns
        self._operate(states, 1)
        column = columns[term] if factor == 1 else factor * columns[term]
        self._shared(states, node, term, factor)
        columns[node] = folded(node, states.lanes, columns[node], column) if node in columns else column
        states.stale = True
        self._done_with((term,), states)

    def _multiply(
        self, states: States, total: Node, roll: Node, keys: Sequence[Key], outcomes: dict[Key, Ways]
    ) -> None:
        """A roll that is only added to a packed sum is a polynomial itself."""
        factor, (unit, _) = self.terms_to_come[total].pop(roll), self.packed[total]
        self._shift(total, states)
        least, most = self._shared(states, total, roll, factor)
        step, before = unit * self.bits, self.bits * states.packed
        self._widen(states, total)
        bits = step * (most - least)
        self.budget.spend(sum([len(values) for values, _ in outcomes.values()]) * 2, self.what, bits // 2)
        self.budget.spend(len(keys), self.what, bits * (1 + before // 200))
        polynomials = {
            key: sum([way << (factor * value - least) * step for value, way in zip(*each, strict=True)])
            for key, each in outcomes.items()
        }
        states.weights = list(map(mul, states.weights, map(polynomials.__getitem__, keys)))

    def _shared(self, states: States, node: Node, term: Node, factor: int) -> Window:
        """Notes that these states have a term of a sum, and gives its bounds."""
        least, most = (factor * term.low, factor * term.high) if factor > 0 else (factor * term.high, factor * term.low)
        if (before := states.shares.get(node)) is None:
            self.under_way.setdefault(node, []).append(states)
            before = 0, 0
        states.shares[node] = before[0] + least, before[1] + most
        return least, most

    def _widen(self, states: States, node: Node) -> int:
        """Makes room in the weights for the terms of a packed sum that are new, and gives the least that they add."""
        (unit, base), now, old = self.packed[node], states.shares[node], states.shifted.get(node, (0, 0))
        least, most, states.shifted[node] = now[0] - old[0], now[1] - old[1], now
        states.packed = max(states.packed, min(states.packed + unit * (most - least), unit * base))
        self.budget.hold(states.lanes.rows, self.what, self.bits * states.packed)
        return least

    def _shift(self, node: Node, states: States) -> None:
        """Moves the column of a packed sum into the weights."""
        if node not in states.columns:
            return
        (unit, _), lanes, least = self.packed[node], states.lanes, self._widen(states, node)
        self.budget.spend(lanes.rows, self.what, self.bits * states.packed // 2)
        moves = map(mul, lanes.numbers(states.columns.pop(node) - least * lanes.ones), repeat(unit * self.bits))
        states.weights = list(map(lshift, states.weights, moves))

    def _saturate(self, node: Node, states: States) -> None:
        """Shares that lead to the same, whatever the other terms are, become equal."""
        first, last = self.schedule.windows[node]
        if node.kind == "sum":
            (least, most), (own_least, own_most) = self.spans[node], states.shares[node]
            first, last = first - node.constant - most + own_most, last - node.constant - least + own_least
            if first <= own_least and last >= own_most:
                return
            first, last = max(own_least, min(first, own_most)), min(own_most, max(last, own_least))
        self._operate(states, 4)
        states.columns[node] = states.lanes.clamped(states.columns[node], first, last)

    def _unpack(self, states: States) -> None:
        """Makes columns of the packed sums."""
        if not (sums := [node for node in self.packed if node in states.shares]):
            return
        self._merge(states)
        bits, mask = self.bits, (1 << self.bits) - 1
        found: list[int] = []
        outcomes = []
        for weight in states.weights:
            ways, exponent = [], 0
            while weight:
                if not weight & mask:
                    gap = ((weight & -weight).bit_length() - 1) // bits
                    exponent, weight = exponent + gap, weight >> gap * bits
                found.append(exponent)
                ways.append(weight & mask)
                exponent, weight = exponent + 1, weight >> bits
            self.budget.spend(2 * len(ways), self.what, bits * len(ways) // 8)
            outcomes.append(ways)
        states.weights, states.packed, states.stale = [1] * len(outcomes), 0, True
        self._spend(states, len(found))
        states.branch(sums[0], (), outcomes)
        for node in sums:
            (unit, base), least = self.packed[node], states.shares[node][0]
            if node is next(reversed(self.packed)):
                # The highest digit has all the room that it needs.
                base = 1 + self.spans[node][1] - self.spans[node][0]
            states.columns[node] = states.lanes.of([exponent // unit % base + least for exponent in found])


def folded(node: Node, lanes: Lanes, ours: Vector, theirs: Vector) -> Vector:
    if node.kind == "sum":
        return ours + theirs
    return ours + lanes.excess(theirs - ours) if node.kind == "max" else ours - lanes.excess(ours - theirs)


def _is_long(terms: dict[Node, int]) -> bool:
    """The counts on either side of one face are held anyway, so a sum of those gains nothing from being packed."""
    return len(terms) > 3 and len({term.place if term.kind == "count" else term for term in terms}) > 2


def _width(schedule: Schedule) -> int:
    """Of a lane that holds every number that is worked out."""
    sizes = [
        len(node.values or range(MOST_CODES)) if is_coded(node) else max(node.high, -node.low)
        for node in schedule.nodes
    ]
    for node, terms in schedule.terms.items():
        if node.kind == "sum":
            sizes.append(abs(node.constant) + sum([abs(by) * max(x.high, -x.low) for x, by in terms.items()]))
    sizes += [pool.missing for pool in schedule.pools]
    if not (width := lane_width(max(sizes, default=0))):
        raise Unsupported
    return width
