"""Finds the states that have the same future, though they hold different numbers.

The schedule keeps a number until its last reader has run. In most states that reader is settled long before, or is on
a side of a branch that the state has not taken. So the rest of the circuit is run on the bounds of its numbers, for all
states at once. What is left open in a state, with the settled numbers that this reads, is all that decides its future.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import compress
from operator import ge, or_
from typing import NamedTuple

from rulec.odds.solve.circuit.lanes import Flags, Lanes, Vector
from rulec.odds.solve.circuit.nodes import Codes, Column, Node, Pool, Window, is_coded

Bounds = tuple[Vector, Vector]


class Fold(NamedTuple):
    """What a sum, or a greatest or least, is still to take in."""

    terms: Mapping[Node, int]
    elsewhere: Window | None
    """The bounds of the terms that it has had, but not in these states' own column."""


class Outlook:
    def __init__(
        self, lanes: Lanes, columns: Mapping[Node, Vector], windows: Mapping[Node, Window], codes: Mapping[Node, Codes]
    ) -> None:
        self.lanes, self.columns, self.windows, self.codes = lanes, columns, windows, codes
        self.evaluated = 0
        """How many values have been worked out one by one."""
        self.bounds: dict[Node, Bounds] = {}
        """Of the nodes that these states tell anything of."""
        self.unsettled: dict[Node, Flags] = {}
        self.taken_in: dict[Node, Vector] = {}
        """Of a fold: what tells its settled terms apart."""
        self.undecided: dict[Node, list[Flags]] = {}
        """Of a node that tests several operands: where each test can go either way."""
        self.needed: dict[Node, Flags] = {}
        self.unread: dict[Pool, Flags] = {}
        """Where nothing depends on how the rest of a pool's dice fall."""
        self.numbers: set[Vector] = set()
        self.flags: set[Flags] = set()

    def work_out(
        self, to_come: Sequence[Node], folds: Mapping[Node, Fold], drawn: Mapping[Pool, Node], falling: bool,
        wanted: Iterable[Node],
    ) -> None:  # fmt: skip
        """`drawn` has the last count of each pool that these states are in the middle of."""
        lanes, bounds, coming = self.lanes, self.bounds, set(to_come)
        for node, known in self.columns.items():
            if node not in coming:
                if node in self.windows:
                    known = lanes.clamped(known, *self.windows[node])
                bounds[node], self.unsettled[node] = (known, known), 0
        cursors = {pool: self.columns[node] for pool, node in drawn.items()}
        self.unread = dict.fromkeys(drawn, lanes.ones)
        for node in to_come:
            if node.kind == "count":
                if (last := cursors.get(node.pool)) is not None:
                    most = self._of(size)[1] if isinstance(size := node.pool.size, Node) else size * lanes.ones
                    self._note(node, *((last, most) if falling else (0, last)), (0, node.high))
            elif node in folds:
                self._fold(node, folds[node])
            elif not bounds.keys().isdisjoint(node.operands):
                self._function(node)
        for node in wanted:
            self._read(node, lanes.ones)
        for node in reversed(to_come):
            if node.kind in ("count", "roll"):
                for operand in node.operands:
                    self._read(operand, lanes.ones)
            if rows := self.needed.get(node, 0) & self.unsettled.get(node, 0):
                self.flags.add(rows)
                self._reads(node, rows, folds.get(node))
                if node.kind == "count":
                    self.unread[node.pool] &= ~rows

    def futures(self, exact: Iterable[Vector]) -> Sequence[bytes]:
        """A key for each state. The `exact` columns weigh later draws, so they always count."""
        return self.lanes.keys({*self.numbers, *exact}, self.flags)

    def _of(self, node: Node) -> Bounds:
        return self.bounds.get(node) or (node.low * self.lanes.ones, node.high * self.lanes.ones)

    def _note(self, node: Node, low: Vector, high: Vector, span: Window) -> None:
        """Bounds that lie within `span`. They are cut to what the node's readers tell apart."""
        lanes, (first, last) = self.lanes, self.windows.get(node) or (node.low, node.high)
        if span[0] < first or last < span[1]:
            cuts = first if span[0] < first else None, last if last < span[1] else None
            exact, low = low == high, lanes.clamped(low, *cuts)
            high = low if exact else lanes.clamped(high, *cuts)
        self.bounds[node] = low, high
        unsettled = high - low if last - first == 1 else lanes.positive(high - low)
        self.unsettled[node] = unsettled if node.low < node.high else lanes.ones

    def _fold(self, node: Node, fold: Fold) -> None:
        lanes, bounds = self.lanes, self.bounds
        if node not in self.columns and bounds.keys().isdisjoint(fold.terms):
            return
        share = self.columns.get(node)
        if node.kind == "sum":
            low = high = share or 0
            least, most = fold.elsewhere or (0, 0)
            for term, factor in fold.terms.items():
                if (found := bounds.get(term)) is None:
                    least += factor * (term.low if factor > 0 else term.high)
                    most += factor * (term.high if factor > 0 else term.low)
                elif factor == 1:
                    low, high = low + found[0], high + found[1]
                else:
                    low, high = low + factor * found[factor < 0], high + factor * found[factor > 0]
            self.taken_in[node] = low
            least, most = least + node.constant, most + node.constant
            self._note(node, low + least * lanes.ones, high + most * lanes.ones, _ANY)
            return
        parts = [*map(self._of, fold.terms), *([] if share is None else [(share, share)])]
        if fold.elsewhere:
            parts.append((node.low * lanes.ones, node.high * lanes.ones))
        (low, high), sign = parts[0], 1 if node.kind == "max" else -1
        for below, above in parts[1:]:
            low += sign * lanes.excess(sign * (below - low))
            high += sign * lanes.excess(sign * (above - high))
        self._note(node, low, high, _ANY)
        self.taken_in[node] = bounds[node][sign < 0]

    def _function(self, node: Node) -> None:
        lanes, ones = self.lanes, self.lanes.ones
        if node.kind == "at_least" or node.tests:
            tests = node.tests or ((ge, node.constant),)
            sure = possible = ones
            self.undecided[node] = undecided = []
            for operand, (test, edge) in zip(node.operands, tests, strict=True):
                low, high = self._of(operand)
                low, high = lanes.reach(low, edge), lanes.reach(high, edge)
                undecided.append(low ^ high)
                sure &= low if test is ge else ones ^ high
                possible &= high if test is ge else ones ^ low
            self.bounds[node], self.unsettled[node] = (sure, possible), sure ^ possible
        elif node.kind in ("clamp", "check", "filter"):
            self._note(node, *self._of(node.operands[0]), _ANY)
        elif node.sides and node.low < node.high:
            sure, possible = self._of(node.operands[0])
            (a, b), (c, d) = [self._of(side) if side else (0, 0) for side in node.sides]
            low = c + lanes.only(sure, a - c) - lanes.only(sure ^ possible, lanes.excess(c - a))
            high = d + lanes.only(sure, b - d) + lanes.only(sure ^ possible, lanes.excess(b - d))
            self._note(node, low, high, _ANY)
        else:
            self._worked_out(node)

    def _worked_out(self, node: Node) -> None:
        """Any other function is run where all that it reads is settled."""
        lanes, ones = self.lanes, self.lanes.ones
        waits = [self.unsettled.get(each, ones) for each in node.operands]
        if node.sides:
            sure, possible = self._of(node.operands[0])
            sides = zip(node.sides, (possible, ones ^ sure), strict=True)
            waits[1:] = [self.unsettled.get(side, ones) & taken for side, taken in sides if side]
        unsettled = reduce(or_, waits) if node.kind == "function" else ones
        low, high = node.low * unsettled, node.high * unsettled
        if settled := ones ^ unsettled:
            rows = list(compress(range(lanes.rows), lanes.numbers(settled)))
            found = node.kernel(*[self._values(each, rows) for each in node.operands])
            results = [0] * lanes.rows
            for row, result in zip(
                rows, map(self.codes[node].__getitem__, found) if is_coded(node) else found, strict=True
            ):
                results[row] = result
            low, high = low + (known := lanes.of(results)), high + known
            self.evaluated += len(rows) * len(node.operands)
        if is_coded(node):
            self.bounds[node], self.unsettled[node] = (low, high), unsettled
        else:
            self._note(node, low, high, (node.low, node.high))

    def _values(self, node: Node, rows: list[int]) -> Column:
        """Where it is not settled, it is a side that is not taken, and anything will do."""
        numbers = list(map(self.lanes.numbers(self._of(node)[0]).__getitem__, rows))
        return list(map((self.codes[node].meanings or [0]).__getitem__, numbers)) if is_coded(node) else numbers

    def _need(self, node: Node, rows: Flags) -> None:
        self.needed[node] = self.needed.get(node, 0) | rows

    def _read(self, node: Node, rows: Flags) -> None:
        """Its value counts in these rows, if it is settled."""
        if node in self.bounds:
            self._need(node, rows)
            if settled := rows & ~self.unsettled[node]:
                self.numbers.add(self.lanes.only(settled, self.bounds[node][0]))

    def _reads(self, node: Node, rows: Flags, fold: Fold | None) -> None:
        """What a node still reads in the rows where it is needed and not settled."""
        lanes, unsettled = self.lanes, self.unsettled
        if fold:
            self.numbers.add(lanes.only(rows, held := self.taken_in[node]))
            for term in fold.terms:
                if not unsettled.get(term):
                    continue
                if node.kind == "sum":
                    self._need(term, rows)
                else:
                    low, high = self.bounds[term]
                    self._need(term, rows & lanes.positive(high - held if node.kind == "max" else held - low))
        elif node in self.undecided:
            for operand, undecided in zip(node.operands, self.undecided[node], strict=True):
                self._need(operand, rows & undecided)
        elif node.sides:
            sure, possible = self._of(node.operands[0])
            self._read(node.operands[0], rows)
            for side, taken in zip(node.sides, (possible, lanes.ones ^ sure), strict=True):
                if side:
                    self._read(side, rows & taken)
        else:
            for operand in node.operands:
                self._read(operand, rows)


_ANY: Window = (-(1 << 64), 1 << 64)
