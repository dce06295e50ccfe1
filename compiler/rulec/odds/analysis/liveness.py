"""Which parts of which variables are ever read. What is not read is not worked out, so that states merge."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import chain, repeat
from typing import Final, Literal, TypeAlias, cast

from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.odds.analysis.fallibility import Risks, checks
from rulec.pack.type_facts import is_whole
from rulec.pack.types import ListType, RowType

Demand: TypeAlias = "tuple[tuple[str, Demand], ...] | None"
"""The fields or members that are read of a value, or of those in a list, and what is read of each."""

ALL: Final = None
SHAPE: Final = ()
"""Only whether there is a value, or how long a list is."""
ANY_MEMBER: Final = "*"
"""Stands among the members of a `per` value for one that is picked as the rule runs."""
IS_ROW: Final = "="
"""Before a row's id, it stands among the cells for whether this is that row."""
REACHES: Final = "\0"
"""Before a number, it stands for whether a whole number is at least that. No name begins so."""
DEEPEST = 4


class Live(dict[str, Demand]):
    """What is read of each variable from some point on."""

    __slots__ = ("handed", "risks")

    def __init__(self, risks: Risks, handed: Callable[[ir.Call], Sequence[Demand]]) -> None:
        """`handed` gives what a call reads of each of its arguments."""
        self.risks, self.handed = risks, handed

    def fresh(self) -> Live:
        return Live(self.risks, self.handed)

    def need(self, name: str, demand: Demand) -> None:
        self[name] = either(self[name], demand) if name in self else demand

    def need_all(self, other: dict[str, Demand]) -> None:
        for name, demand in other.items():
            self[name] = either(self[name], demand) if name in self else demand


def whether(row: ir.Expr) -> Demand:
    """All that a comparison with a row reads: of a constant one, only whether it is that."""
    return ((f"{IS_ROW}{row.value}", ALL),) if type(row) is ir.Constant and type(row.type) is RowType else ALL


def is_compared(demand: Demand | Literal[False]) -> bool:
    """Whether it is of whole numbers that are only compared with constants."""
    return bool(demand and demand[0][0].startswith(REACHES))


def uncompared(demand: Demand) -> Demand:
    """With all read of each number that is compared."""
    if demand is ALL or is_compared(demand):
        return ALL
    return tuple([(name, uncompared(inner)) for name, inner in demand])


def _compared(expr: ir.Apply) -> Demand:
    """All that a comparison reads: beside a constant, only the side of it on which a whole number lies."""
    left, right = expr.arguments
    for constant, steps in ((right, _CUTS[expr.op]), (left, [1 - step for step in _CUTS[expr.op]])):
        if type(constant) is ir.Constant and type(at := constant.value) is int:
            whole = is_whole(left.type) and is_whole(right.type) and at.bit_length() < 64
            return tuple(sorted([(f"{REACHES}{at + step}", ALL) for step in steps])) if whole else ALL
    return (whether(left) or whether(right)) if expr.op in (Op.EQUAL, Op.NOT_EQUAL) else ALL


def cuts_of(op: Op, constant: int) -> list[int]:
    """A comparison of a number with a constant asks only whether it is at least each of these."""
    return [constant + step for step in _CUTS[op]]


def either(left: Demand, right: Demand) -> Demand:
    if left is ALL or right is ALL:
        return ALL
    if left == right or not right:
        return left
    fields = dict(left)
    for name, demand in right:
        fields[name] = either(fields[name], demand) if name in fields else demand
    return tuple(sorted(fields.items()))


def _within(name: str, demand: Demand) -> Demand:
    return ((name, demand if _depth(demand) < DEEPEST else ALL),)


def _member(key: ir.Expr) -> str:
    return str(key.value) if type(key) is ir.Constant else ANY_MEMBER


def _depth(demand: Demand) -> int:
    return 1 + max(_depth(inner) for _, inner in demand) if demand else 0


_CUTS = {Op.LESS: [0], Op.AT_LEAST: [0], Op.AT_MOST: [1], Op.GREATER: [1], Op.EQUAL: [0, 1], Op.NOT_EQUAL: [0, 1]}
"""How far above the right side of a comparison its answer changes."""
_PLAIN = frozenset((Op.ADD, Op.SUBTRACT, Op.NOT, Op.AND, Op.OR))
"""The commonest of those that read all, which need not go through the cases."""
_PASSED_ON = frozenset((Op.LIST, Op.JOIN_LISTS, Op.OTHERWISE, Op.FIRST, Op.REST, Op.WEIGHED))
"""What is read of the result is read of each operand."""


def pruned(expr: ir.Expr, demand: Demand, live: Live) -> ir.Expr:
    """The expression with none for the parts that are not demanded. What it still reads is added to `live`."""
    if type(expr) is ir.Local:
        live.need(expr.name, demand)
        return expr
    if type(expr) is ir.Constant:
        return expr
    if type(expr) is ir.Comprehension:
        return _comprehension(expr, demand, live)
    reads = _reads(expr, demand) if type(expr) is ir.Apply else live.handed(expr) if type(expr) is ir.Call else ()
    parts = []
    for part, read in zip(expr.arguments, chain(reads, repeat(ALL)), strict=False):
        parts.append(unread(part, live) if read is False else pruned(part, read, live))
    return replace(expr, arguments=tuple(parts))


def _reads(expr: ir.Apply, demand: Demand) -> Sequence[Demand | Literal[False]]:
    """What is read of the first operands, or False for nothing. All is read of the rest."""
    op, operands, names = expr.op, expr.arguments, expr.names
    if op in _PLAIN:
        return ()
    if op in _CUTS:
        return [_compared(expr)] * 2
    if op in _PASSED_ON:
        return [demand] * len(operands)
    match op:
        case Op.FIELD | Op.CELL:
            return [_within(names[0], demand)]
        case Op.IS_NONE | Op.IS_SOME | Op.COUNT:
            return [SHAPE]
        case Op.IF:
            return [ALL, demand, demand]
        case Op.ITEM | Op.AT:
            return [demand]
        case Op.MEMBER:
            return [_within(_member(operands[1]), demand)]
    if demand is ALL:
        return []
    match op:
        case Op.RECORD | Op.WITH_CELLS:
            found: list[Demand | Literal[False]] = [ALL] if op is Op.WITH_CELLS else []
            return found + [_of_part(name, demand) for name in names]
        case Op.PER:
            return [_of_part(name, demand) for name in names]
        case Op.WITH_FIELD:
            return [tuple(field for field in demand if field[0] != names[0]), _of_part(names[0], demand)]
        case Op.WITH_ITEM:
            return [demand, ALL, False if demand == SHAPE and is_whole(cast(ListType, expr.type).item) else demand]
        case Op.WITH_MEMBER:
            member = _member(operands[1])
            rest = tuple(field for field in demand if field[0] != member or member == ANY_MEMBER)
            return [rest, ALL, _of_part(member, demand)]
        case Op.GRID_VALUE:
            return [(("value", demand),)]
    return []


def _of_part(part: str, demand: Demand) -> Demand | Literal[False]:
    """What is read of one field, cell or member."""
    reads = [inner for name, inner in demand or () if name == part or ANY_MEMBER in (name, part)]
    return reduce(either, reads) if reads else False


def _comprehension(expr: ir.Comprehension, demand: Demand, live: Live) -> ir.Expr:
    inner = live.fresh()
    test = expr.test and pruned(expr.test, ALL, inner)
    item = expr.item and pruned(expr.item, demand, inner)
    of_items = either(inner.pop(expr.variable, SHAPE), SHAPE if item else demand)
    live.need_all(inner)
    return ir.Comprehension(expr.type, expr.variable, pruned(expr.source, of_items, live), test, item)


def kept_checks(value: ir.Expr, live: Live) -> list[ir.Expr]:
    """What is still evaluated of a value that nothing reads."""
    kept = []
    for check in checks(value):
        reads = live.fresh()
        code = pruned(check, SHAPE, reads)
        free = all(name in live and either(live[name], read) == live[name] for name, read in reads.items())
        if free or live.risks.keeps(check):
            live.need_all(reads)
            kept.append(code)
    return kept


def unread(value: ir.Expr, live: Live) -> ir.Expr:
    """None, after whatever in the value can fail."""
    kept = kept_checks(value, live)
    return (
        apply("none", Op.AT, apply(ListType("none"), Op.LIST, ir.NONE, *kept), ir.Constant("int", 0))
        if kept
        else ir.NONE
    )
