"""Finds the loops whose turns can be taken in any order, because they only accumulate."""

from __future__ import annotations

from collections.abc import Container
from typing import Literal, TypeAlias

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.walk import assigned, free_names, statements
from rulec.odds.analysis.trees import Body, Statement, is_among, leaves
from rulec.pack.type_facts import is_whole

Accumulator: TypeAlias = Literal["sum", "list"] | Op | ir.Constant
"""It is added to, or appended to, or keeps the `MAX` or `MIN` of what it meets, or is only ever set to one constant."""


def accumulators(body: Body, outer: Container[str]) -> dict[str, Accumulator] | None:
    """The `outer` variables that a loop's body sets. None if it does more with them, or can leave the loop."""
    found: dict[str, Accumulator] = {}
    read: set[str] = set()
    taken: set[int] = set()
    kind: Accumulator
    for statement in statements(body):
        if type(statement) is ir.Fail:
            return None
        if id(statement) in taken:
            continue
        if best := _best_so_far(statement, outer):
            taken.add(id(best[0]))
            name, (kind, gain) = best[0].name, (best[1], best[0].value)
        elif (name := assigned(statement) or "") not in outer:
            read |= free_names(statement)
            continue
        elif type(statement) is ir.Let and (step := _step(statement)):
            kind, gain = step
        else:
            return None
        if found.setdefault(name, kind) != kind:
            return None
        read |= free_names(gain)
    return None if leaves(body) or not read.isdisjoint(found) else found


def _step(let: ir.Let) -> tuple[Accumulator, ir.Expr] | None:
    match let.value:
        case ir.Constant():
            return let.value, let.value
        case ir.Apply(op=Op.ADD | Op.SUBTRACT | Op.JOIN_LISTS as op, arguments=[ir.Local(name=let.name), gain]):
            return "list" if op is Op.JOIN_LISTS else "sum", gain
        case ir.Apply(op=Op.MAX | Op.MIN | Op.ADD as op, arguments=[first, second], type=kind) if is_whole(kind):
            for own, gain in ((first, second), (second, first)):
                if is_among(own, {let.name}):
                    return "sum" if op is Op.ADD else op, gain
    return None


def _best_so_far(statement: Statement, outer: Container[str]) -> tuple[ir.Let, Op] | None:
    """`if x > best`, then `best = x`."""
    match statement:
        case ir.If(test=ir.Apply(op=op, arguments=[left, right]), then=[ir.Let() as let], otherwise=[]) if (
            op in (Op.GREATER, Op.AT_LEAST, Op.LESS, Op.AT_MOST) and let.name in outer and is_whole(left.type)
        ):
            more, less = (left, right) if op in (Op.GREATER, Op.AT_LEAST) else (right, left)
            for kind, new, old in ((Op.MAX, more, less), (Op.MIN, less, more)):
                if new == let.value and is_among(old, {let.name}):
                    return let, kind
    return None
