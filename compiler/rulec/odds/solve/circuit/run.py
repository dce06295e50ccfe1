"""Works out a circuit by variable elimination. States are held apart while they are independent.

Each set of states has its own share of a sum that is under way. The widest sums are no columns for long: they become
the exponents of a polynomial, packed into the weight, so that adding to one is a shift and joining two sets a product.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import chain, compress, repeat
from math import inf, prod
from operator import ge, lshift, mul, not_

from rulec.odds.solve.circuit.draws import Draw
from rulec.odds.solve.circuit.lanes import Lanes, Vector, lane_width
from rulec.odds.solve.circuit.nodes import Column, Node, Pool, Unsupported, Ways, Window, dealt_before, is_coded
from rulec.odds.solve.circuit.numbers import Circuit
from rulec.odds.solve.circuit.outlook import Fold, Outlook
from rulec.odds.solve.circuit.schedule import FOLDS, Schedule, span
from rulec.odds.solve.circuit.states import States
from rulec.odds.weights import Key, State, Weights, scaled

FEWEST_PACKED = 3
MOST_PACKED_BITS = 200_000, 8_000
"""For one sum, and for several, whose polynomial may be mostly gaps."""
MOST_CODES = 1 << 28
STEPS_PER_TASK = 18
BITS_PER_LANE_STEP = 700
"""Of a column, for one operation on it."""
WORTH_ANOTHER_ORDER = 200
"""The steps for each task that an order must look to need before the next is tried."""
WORTH_A_LOOK = 50
"""The same, before it seeks the rows that have the same future."""
SHORT_RUN = 150_000
"""The steps within which any order will do."""
_GUARDS = ("check", "filter")


def solved(circuit: Circuit, roots: Sequence[Node], first: int = 0, last_use: bool = True) -> Weights[State]:
    """The odds of some nodes together, which read none before the `first`. What is missing is unresolved."""
    filters = {node: kept for node, kept in circuit.filters if node.id >= first}
    schedule = Schedule([*roots, *filters], circuit, first, last_use)
    found, kept = _in_the_best_order(schedule, circuit), prod(filters.values(), start=Fraction(1))
    circuit.ahead = 0
    return Weights(scaled(found.values, kept.denominator), found.total * kept.numerator)


def _in_the_best_order(schedule: Schedule, circuit: Circuit) -> Weights[State]:
    """Only a run shows how much an order merges. One that grows dear waits while the next is tried."""
    orders = schedule.in_each_order()
    run = _Run(next(orders), circuit)
    runs, fresh = [run], float(WORTH_ANOTHER_ORDER * len(run.tasks) + SHORT_RUN)
    while True:
        waiting = min([other.ahead for other in runs if other is not run], default=inf)
        if found := run.advanced(min(fresh, 2 * waiting)):
            return found
        run = min(runs, key=lambda each: each.ahead)
        if run.ahead > fresh:
            fresh = min(run.ahead, 2 * fresh) * 1.5 if (order := next(orders, None)) else inf
            if order:
                runs.append(run := _Run(order, circuit))


class _Dear(Exception):
    """A run looks to need more steps than it may take for now. It has not begun its next task."""


class _Codes(dict[int, int]):
    """Numbers the values of a node that are not numbers, as they come."""

    def __init__(self) -> None:
        self.meanings: list[int] = []

    def __missing__(self, value: int) -> int:
        self[value] = code = len(self.meanings)
        self.meanings.append(value)
        return code


class _Run:
    def __init__(self, schedule: Schedule, circuit: Circuit) -> None:
        self.schedule, self.circuit, self.budget, self.what = schedule, circuit, circuit.budget, circuit.what
        self.tasks = schedule.tasks[::-1]
        """Those still to be done, the next one last."""
        self.ahead = 0
        """Roughly, the steps that it still needs."""
        self.most = inf
        self.home: dict[Node, States] = {}
        self.under_way: dict[Node, list[States]] = {}
        self.sets: list[States] = []
        self.spans = {node: span(terms) for node, terms in schedule.terms.items()}
        self.readers = Counter(chain(schedule.roots, *map(schedule.operands, schedule.nodes)))
        self.counts = {pool: counts[:: 1 if schedule.falling else -1] for pool, counts in schedule.pools.items()}
        """Those still to be drawn, the next one last."""
        for counts in self.counts.values():
            self.readers.update(chain(counts[1:], *map(dealt_before, counts[1:])))
        self.drawn: dict[Pool, Node] = {}
        self.total = prod([node.total for node in schedule.nodes if node.kind == "roll"])
        self.total *= prod([pool.total for pool in self.counts])
        # Sizes that are guessed make the weights add up to more than the total, until the wrong ones are dropped.
        self.bits = (self.total * prod([pool.most + 1 for pool in self.counts if pool.missing])).bit_length() + 1
        self.packed = self._packing()
        self.mixed = False
        """Whether the packed sums of one row may have gone on with the columns of another."""
        self.to_come = dict.fromkeys(schedule.nodes)
        self.terms_to_come = {node: dict(terms) for node, terms in schedule.terms.items()}
        self.draws = sum([node.kind in ("count", "roll") for node in schedule.nodes])
        """How many are still to come."""
        self.codes = defaultdict[Node, _Codes](_Codes)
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

    def advanced(self, most: float) -> Weights[State] | None:
        """The odds, unless it comes to a draw from which it looks to need more than so many steps."""
        self.most = most
        try:
            return self._ended()
        except _Dear:
            return None

    def _ended(self) -> Weights[State]:
        tasks = self.tasks
        if len(tasks) == len(self.schedule.tasks):
            self.budget.spend(STEPS_PER_TASK * len(tasks), self.what)
        while tasks:
            node, term = tasks[-1]
            if term:
                self._add(node, term)
                tasks.pop()
                continue
            if node.kind in FOLDS:
                self._finish(node)
            elif node.kind == "count":
                if (last := self.drawn.get(node.pool)) and self._reckoned(self.home[last]) > self.most:
                    raise _Dear
                self._count(node)
            elif node.kind == "roll":
                self._roll(node)
            else:
                self._work_out(node)
            del self.to_come[node]
            tasks.pop()
        states = self._joined(self.sets)
        self._merge(states)
        roots = [root for root in self.schedule.roots if root.kind not in _GUARDS]
        rows = zip(*[self._values(root, states) for root in roots], strict=True) if roots else [()]
        return Weights(dict(zip(rows, states.weights, strict=True)), self.total)

    def _reckoned(self, states: States) -> int:
        self._thin(states)
        self.circuit.ahead = 1 + max(map(self._cost_ahead, self.sets))
        pools = [pool for pool, counts in self.counts.items() if counts]
        apart = [pool.most for pool in pools if pool not in self.drawn or self.home[self.drawn[pool]] is not states]
        self.ahead = self.circuit.ahead * (1 + max(apart, default=0))
        return self.ahead

    def _cost_ahead(self, states: States) -> int:
        """If there were as many rows before each draw that is to come."""
        each = self.draws * (2 + states.packed * self.bits // 1500) + len(self.tasks) * self.width // BITS_PER_LANE_STEP
        return 4 * len(states.weights) * each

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

    def _merge(self, states: States) -> None:
        if states.stale:
            for node in states.shares:
                if node in self.packed:
                    self._shift(node, states)
                elif node in self.schedule.windows:
                    self._saturate(node, states)
            states.merge()

    def _thin(self, states: States) -> None:
        """Merges, before the rows are multiplied. One of them stands for all that have the same future."""
        self._merge(states)
        rows, work = len(states.weights), 2 * len(self.to_come) + len(self.tasks)
        steps = work * rows * self.width // 500 + rows * 4
        if rows < states.next_look or self._cost_ahead(states) < WORTH_A_LOOK * work + steps:
            return
        self.budget.spend(7 * work + steps, self.what)
        folds = {}
        for node in self.to_come:
            if node.kind in FOLDS:
                sets = self.under_way.get(node, ())
                others = [x.shares[node] for x in sets if x is not states or node in self.packed]
                elsewhere = (sum([low for low, _ in others]), sum([high for _, high in others])) if others else None
                folds[node] = Fold(self.terms_to_come[node], elsewhere)
        drawn = {pool: node for pool, node in self.drawn.items() if self.counts[pool] and self.home[node] is states}
        outlook = Outlook(states.lanes, states.columns, self.schedule.windows)
        # With another row's future, a packed sum could outgrow its digit, and carry into the next.
        narrow = [node for node in list(self.packed)[:-1] if node not in self.schedule.windows]
        outlook.work_out(list(self.to_come), folds, drawn, self.schedule.falling, [*self.schedule.roots, *narrow])
        for pool, unread in outlook.unread.items():
            if unread and pool.plain:
                self._place_the_rest(states, pool, states.lanes.numbers(unread))
        exact = [node for pool in drawn for node in (self.drawn[pool], *dealt_before(self.drawn[pool]))]
        states.merge_by(outlook.futures([states.columns[node] for node in exact]))
        left = len(states.weights)
        self.mixed |= bool(states.packed)
        states.next_look = left * (5 if left < rows * 0.8 else 12) // 4

    def _place_the_rest(self, states: States, pool: Pool, unread: Column) -> None:
        """Where its other dice are not read, one way for them to fall takes the weight of all.

        Not for cards: a deck may have too few of one face, and the bounds of numbers hold only for hands that can be.
        """
        last, falling = self.drawn[pool], self.schedule.falling
        sizes = _each_row(pool.size, states)
        rest = sum(pool.weights[: last.place] if falling else pool.weights[last.place :])
        ways = [rest**left for left in range(pool.most + 1)]
        counts, weights = list(states.numbers(last)), list(states.weights)
        for row in compress(range(len(unread)), unread):
            weights[row] *= ways[sizes[row] - counts[row] if falling else counts[row]]
            counts[row] = sizes[row] if falling else 0
        # The count itself may still be read, so the next draw goes on from a copy.
        self.drawn[pool] = copy = Node(-1, "count", (), 0, pool.most)
        copy.pool, copy.place, self.readers[copy], self.home[copy] = pool, last.place, 1, states
        states.columns[copy], states.weights = states.lanes.of(counts), weights
        self._done_with([last], states)

    def _done_with(self, nodes: Iterable[Node], states: States) -> None:
        for node in nodes:
            self.readers[node] -= 1
            if not self.readers[node]:
                del states.columns[node], self.home[node]
                states.stale = True

    def _joined(self, parts: Sequence[States]) -> States:
        if not parts:
            self.sets.append(states := States(self.width))
            return states
        return parts[0] if parts.count(parts[0]) == len(parts) else reduce(self._join, dict.fromkeys(parts))

    def _join(self, ours: States, theirs: States) -> States:
        for states, other in ((ours, theirs), (theirs, ours)):
            self._thin(states) if len(other.weights) > 1 else self._merge(states)
        rows, others = len(ours.weights), len(theirs.weights)
        if min(rows, others) > 1 and (ahead := self._cost_ahead(ours) * others // 4) > self.most:
            self.ahead = ahead
            raise _Dear
        if ours.packed and theirs.packed:
            bits = self.bits * ours.packed * (1 + self.bits * theirs.packed // 200)
            self.budget.spend(rows * others, self.what, bits)
        ours.packed += theirs.packed
        self._spend(ours, rows * others)
        self._spend(theirs, rows * others // 2)
        ours.cross(theirs)
        for node, (least, most) in theirs.shares.items():
            sets = self.under_way[node]
            sets.remove(theirs)
            if node not in ours.shares:
                sets.append(ours)
            before = ours.shares.get(node, (0, 0))
            ours.shares[node] = before[0] + least, before[1] + most
            if node in self.packed:
                ours.shifted[node] = ours.shares[node]
        for node, column in theirs.columns.items():
            if node not in theirs.shares:
                self.home[node] = ours
            elif node in ours.columns:
                column, ours.stale = _folded(node, ours.lanes, ours.columns[node], column), True
            ours.columns[node] = column
        self.sets.remove(theirs)
        return ours

    def _values(self, node: Node, states: States) -> Column:
        numbers = states.numbers(node)
        return list(map(self.codes[node].meanings.__getitem__, numbers)) if is_coded(node) else numbers

    def _numbers(self, node: Node, values: Column) -> Column:
        return list(map(self.codes[node].__getitem__, values)) if is_coded(node) else values

    def _work_out(self, node: Node) -> None:
        operands = node.operands
        states = self._joined([self.home[operand] for operand in operands])
        lanes, columns = states.lanes, states.columns
        self._operate(states, 2 * len(operands))
        if node.kind == "at_least":
            found = lanes.reach(columns[operands[0]], node.constant)
        elif node.tests:
            found = lanes.ones
            for operand, (test, edge) in zip(operands, node.tests, strict=True):
                reached = lanes.reach(columns[operand], edge)
                found &= reached if test is ge else reached ^ lanes.ones
        elif node.kind == "clamp":
            found = lanes.clamped(columns[operands[0]], node.low, node.high)
        elif node.kind in _GUARDS:
            found = columns[operands[0]]
        elif node.sides and not is_coded(node):
            first, second = [columns[side] if side else 0 for side in node.sides]
            found = second + lanes.only(columns[operands[0]], first - second)
        else:
            self.budget.spend(lanes.rows * (2 + len(operands)) // 3, self.what)
            found = lanes.of(self._numbers(node, node.kernel(*[self._values(each, states) for each in operands])))
        columns[node], self.home[node] = found, states
        if node.kind in _GUARDS:
            if found and node.kind == "check":
                raise Unsupported
            if found:
                states.keep(list(map(not_, lanes.numbers(found))))
            operands = [*operands, node]
        self._done_with(operands, states)

    def _branch(self, states: States, node: Node, keys: Sequence[Key], outcomes: dict[Key, Ways]) -> None:
        """Takes each row through the outcomes that it has the key of."""
        values = {key: states.lanes.spelled(each) for key, (each, _) in outcomes.items()}
        ways = list(map({key: each for key, (_, each) in outcomes.items()}.__getitem__, keys))
        self._spend(states, sum(map(len, ways)))
        states.branch(node, map(values.__getitem__, keys), ways)
        self.home[node] = states

    def _roll(self, node: Node) -> None:
        self._thin(states := self._joined([self.home[operand] for operand in node.operands]))
        given = [self._values(operand, states) for operand in node.operands]
        keys = list(zip(*given, strict=True)) if given else [()]
        outcomes = {key: (self._numbers(node, node.ways[key][0]), node.ways[key][1]) for key in dict.fromkeys(keys)}
        total, term = self.tasks[-2] if len(self.tasks) > 1 else (node, None)
        if term is node and total in self.packed and self.readers[node] == 1:
            self._multiply(states, total, node, keys, outcomes)
            del self.tasks[-2]
        else:
            self._branch(states, node, keys, outcomes)
        self.draws -= 1
        self._done_with(node.operands, states)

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

    def _count(self, node: Node) -> None:
        pool = node.pool

        def read() -> list[Node]:
            return [*node.operands, *([last, *dealt_before(last)] if (last := self.drawn.get(pool)) else [])]

        self._thin(states := self._joined([self.home[each] for each in read()]))
        before, done = self.drawn.get(pool), read()
        sizes = _each_row(pool.size, states)
        counts: Sequence[int | None] = states.numbers(before) if before else [None] * len(sizes)
        gone = [
            states.lanes.numbers(sum([states.columns[each] for each in dealt_before(count)]))
            for count in (node, before)
            if count and pool.missing
        ]
        keys = list(zip(sizes, _each_row(pool.ways, states), counts, *gone, strict=True))
        draw = Draw(node, before, self.counts[pool], self.schedule)
        different = set(keys)
        steps = len(keys) + len(different) * (pool.most + 20)
        self.budget.spend(steps, self.what, 2 * self.bits * (1 + self.bits // 3000))
        self._branch(states, node, keys, {key: draw.ways(*key) for key in different})
        self.counts[pool].pop()
        self.drawn[pool], self.draws = node, self.draws - 1
        self._done_with(done, states)

    def _add(self, node: Node, term: Node) -> None:
        states, factor = self.home[term], self.terms_to_come[node].pop(term)
        columns = states.columns
        self._operate(states, 1)
        column = columns[term] if factor == 1 else factor * columns[term]
        self._shared(states, node, term, factor)
        columns[node] = _folded(node, states.lanes, columns[node], column) if node in columns else column
        states.stale = True
        self._done_with((term,), states)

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

    def _finish(self, node: Node) -> None:
        states = self._joined(list(self.under_way[node]))
        if node in self.packed:
            for each in self.sets:
                self._unpack(each)
            self.packed = {}
        del states.shares[node], self.under_way[node]
        self._operate(states, 3)
        if node.constant:
            states.columns[node] += node.constant * states.lanes.ones
        if window := self.schedule.windows.get(node):
            states.columns[node], states.stale = states.lanes.clamped(states.columns[node], *window), True
        elif self.mixed:
            # The outlook has counted on these bounds, which only rows that can truly be are sure to keep.
            states.columns[node] = states.lanes.clamped(states.columns[node], node.low, node.high)
        self.home[node] = states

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


def _folded(node: Node, lanes: Lanes, ours: Vector, theirs: Vector) -> Vector:
    if node.kind == "sum":
        return ours + theirs
    return ours + lanes.excess(theirs - ours) if node.kind == "max" else ours - lanes.excess(ours - theirs)


def _each_row(number: Node | int, states: States) -> Column:
    return states.numbers(number) if isinstance(number, Node) else [number] * len(states.weights)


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
