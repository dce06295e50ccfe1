"""Works out a circuit in one order, task by task. This is variable elimination."""

from __future__ import annotations

from collections.abc import Sequence
from operator import ge, not_

from rulec.odds.solve.circuit.draws import Draw
from rulec.odds.solve.circuit.joins import Dear, Joins, each_row
from rulec.odds.solve.circuit.nodes import Column, Node, Unsupported, Ways, dealt_before, is_coded
from rulec.odds.solve.circuit.schedule import FOLDS
from rulec.odds.solve.circuit.states import States
from rulec.odds.weights import Key, State, Weights

STEPS_PER_TASK = 18
_GUARDS = ("check", "filter")


class Run(Joins):
    def advanced(self, most: float) -> Weights[State] | None:
        """The odds, unless it comes to a draw from which it looks to need more than so many steps."""
        self.most = most
        try:
            return self._ended()
        except Dear:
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
                    raise Dear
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

    def _count(self, node: Node) -> None:
        pool = node.pool

        def read() -> list[Node]:
            return [*node.operands, *([last, *dealt_before(last)] if (last := self.drawn.get(pool)) else [])]

        self._thin(states := self._joined([self.home[each] for each in read()]))
        before, done = self.drawn.get(pool), read()
        sizes = each_row(pool.size, states)
        counts: Sequence[int | None] = states.numbers(before) if before else [None] * len(sizes)
        gone = [
            states.lanes.numbers(sum([states.columns[each] for each in dealt_before(count)]))
            for count in (node, before)
            if count and pool.missing
        ]
        keys = list(zip(sizes, each_row(pool.ways, states), counts, *gone, strict=True))
        draw = Draw(node, before, self.counts[pool], self.schedule)
        different = set(keys)
        steps = len(keys) + len(different) * (pool.most + 20)
        self.budget.spend(steps, self.what, 2 * self.bits * (1 + self.bits // 3000))
        self._branch(states, node, keys, {key: draw.ways(*key) for key in different})
        self.counts[pool].pop()
        self.drawn[pool], self.draws = node, self.draws - 1
        self._done_with(done, states)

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
