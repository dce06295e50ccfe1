"""Saturation: a number that a loop moves one way is kept only as far as its readers tell it apart.

A count of rounds that is compared with 3 stops at 4, and one that says whose turn it is goes round. The hit points of
the foes in a list stop at 0.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from math import lcm
from typing import TypeAlias

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.walk import children, inside_changed, rebuilt, statements
from rulec.odds.analysis.liveness import cuts_of
from rulec.odds.analysis.signs import LowerBounds
from rulec.odds.analysis.trees import COMPARISONS, Body, Source, loops_that_roll
from rulec.pack.type_facts import is_whole

Place: TypeAlias = tuple[str, ...]
"""A variable, and the way to a part of it: the names of fields, and `ANY` for any item or member."""
ANY = "*"
_PICKS = frozenset((Op.ITEM, Op.MEMBER))
_SETS = frozenset((Op.WITH_ITEM, Op.WITH_MEMBER, Op.WITH_FIELD))


def saturated(body: Body, parameters: tuple[str, ...]) -> Body:
    looped = [x for loop in loops_that_roll(body) for x in statements(loop.body)]
    if not (names := {x.name for x in looped if type(x) is ir.Let and _may_saturate(x.value)}):
        return body
    reads = _Reads(body, parameters, looped)
    changes = {id(old): made for place in reads.sums if place[0] in names for old, made in reads.cut_down(place)}

    def changed(expr: ir.Expr) -> ir.Expr:
        return changes.get(id(expr)) or rebuilt(expr, changed)

    def block(body: Body) -> Body:
        return [rebuilt(x, changed) if type(x) is ir.Let else inside_changed(x, block) for x in body]

    return block(body) if changes else body


def _may_saturate(value: ir.Expr) -> bool:
    """A plain number that gains rolls is left alone, as polynomials add those."""
    if type(value) is not ir.Apply:
        return False
    return value.op in _SETS or (value.op in (Op.ADD, Op.SUBTRACT) and type(value.arguments[1]) is ir.Constant)


class _Reads:
    """How each place is read, anywhere in a function."""

    def __init__(self, body: Body, parameters: tuple[str, ...], looped: Body) -> None:
        self.flat, self.parameters = list(statements(body)), parameters
        self.cuts = defaultdict[Place, list[int]](list)
        """It is asked whether the number is at least each of these."""
        self.capped: set[Place] = set()
        """Those that are read in full below their cuts."""
        self.periods = defaultdict[Place, list[int]](list)
        self.sums = defaultdict[Place, list[ir.Apply]](list)
        """Those that add to it or take from it, and are stored there again."""
        self.whole: set[Place] = set()
        self.steering: set[Place] = set()
        """Those that a loop reads for more than to end."""
        inside = set(map(id, looped))
        for each in self.flat:
            self.in_loop = id(each) in inside
            self.ending = _alone(each.test, Op.OR) if type(each) is ir.If and _only_leaves(each) else []
            if type(each) is ir.Let:
                self._stored(each.value, (each.name,), ir.Local(each.value.type, each.name))
            else:
                for tree in children(each):
                    self._read(tree, {})

    @cached_property
    def least(self) -> LowerBounds:
        return LowerBounds(self.flat, self.parameters)

    def cut_down(self, place: Place) -> list[tuple[ir.Expr, ir.Expr]]:
        """Each of its sums, and what takes the place of that."""
        cuts, periods, sums = self.cuts[place], self.periods[place], self.sums[place]
        if place not in self.steering or any(place[:end] in self.whole for end in range(1, len(place) + 1)):
            return []
        if periods:
            op, edge = Op.REMAINDER, lcm(*periods)
        else:
            op, edge = (Op.MIN, max(cuts)) if sums[0].op is Op.ADD else (Op.MAX, min(cuts) - 1)
        if op is Op.MAX and place in self.capped:
            return []
        if cuts and (periods or any(x.op is not sums[0].op or self.least.of(x.arguments[1]) < 0 for x in sums)):
            return []
        return [(each, apply(each.type, op, each, ir.Constant("int", edge))) for each in sums]

    def _stored(self, value: ir.Expr, place: Place, old: ir.Expr) -> None:
        """Reads a value that takes the place of the `old`."""
        if type(value) is not ir.Apply or not value.arguments or not _is_same(value.arguments[0], old):
            self._read(value, {})
        elif value.op in (Op.ADD, Op.SUBTRACT) and value.type == "int":
            self.sums[place].append(value)
            self._read(value.arguments[1], {})
        elif value.op is Op.WITH_FIELD:
            self._stored(value.arguments[1], (*place, *value.names), ir.Apply(ir.OPAQUE, Op.FIELD, (old,), value.names))
        elif value.op in _SETS:
            _, key, new = value.arguments
            self._read(key, {})
            self._stored(
                new, (*place, ANY), ir.Apply(ir.OPAQUE, Op.ITEM if value.op is Op.WITH_ITEM else Op.MEMBER, (old, key))
            )
        else:
            self._read(value, {})

    def _place(self, expr: ir.Expr, items: Mapping[str, Place]) -> Place | None:
        """If it names one. All else in it is read. `items` has the variables of comprehensions."""
        if type(expr) is ir.Local:
            return items.get(expr.name, (expr.name,))
        if type(expr) is ir.Apply and (expr.op is Op.FIELD or expr.op in _PICKS):
            place = self._place(expr.arguments[0], items)
            for key in expr.arguments[1:]:
                self._read(key, items)
            return place and (*place, expr.names[0] if expr.op is Op.FIELD else ANY)
        self._parts(expr, items)
        return None

    def _read(self, expr: ir.Expr, items: Mapping[str, Place]) -> None:
        if place := self._place(expr, items):
            self.whole.add(place)

    def _parts(self, expr: ir.Expr, items: Mapping[str, Place]) -> None:
        match expr:
            case ir.Apply(op=Op.COUNT, arguments=[ir.Comprehension() as made]):
                self._comprehension(made, items, False)
            case ir.Apply(op=Op.COUNT, arguments=[ir.Local()]):
                pass
            case ir.Comprehension():
                self._comprehension(expr, items, True)
            case ir.Apply(op=op, arguments=[number, ir.Constant(value=int(edge))]) if is_whole(number.type) and (
                op in COMPARISONS or op is Op.MIN or (op is Op.REMAINDER and edge > 0)
            ):
                if place := self._place(number, items):
                    self.steering.update([place] * (len(place) > 1 or (self.in_loop and expr not in self.ending)))
                    if op is Op.REMAINDER:
                        self.periods[place].append(edge)
                    else:
                        self.cuts[place] += [edge] if op is Op.MIN else cuts_of(op, edge)
                        self.capped.update([place] * (op is Op.MIN))
            case _:
                for part in children(expr):
                    self._read(part, items)

    def _comprehension(self, made: ir.Comprehension, items: Mapping[str, Place], gives: bool) -> None:
        source = self._place(made.source, items)
        own = (*source, ANY) if source else ("",)
        self.whole.update([own] * (gives and not made.item))
        for part in filter(None, (made.test, made.item)):
            self._read(part, {**items, made.variable: own})


def _is_same(expr: ir.Expr, other: ir.Expr) -> bool:
    """Whatever their types."""
    if type(expr) is ir.Apply and type(other) is ir.Apply:
        alike = (expr.op, expr.names, len(expr.arguments)) == (other.op, other.names, len(other.arguments))
        return alike and all(map(_is_same, expr.arguments, other.arguments))
    return expr.name == other.name if type(expr) is ir.Local and type(other) is ir.Local else expr == other


def _alone(test: ir.Expr, joined: Op) -> list[ir.Expr]:
    """The parts of a test, through the operator by which each settles it alone."""
    if type(test) is ir.Apply and test.op is Op.NOT:
        return _alone(test.arguments[0], Op.AND if joined is Op.OR else Op.OR)
    if type(test) is ir.Apply and test.op is joined:
        return [part for each in test.arguments for part in _alone(each, joined)]
    return [test]


def _only_leaves(test: ir.If[Source]) -> bool:
    return not test.otherwise and bool(test.then) and isinstance(test.then[-1], (ir.Break, ir.Return))
