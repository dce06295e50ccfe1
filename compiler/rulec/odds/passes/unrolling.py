"""Writes out each turn of a short loop that picks members of a `per` value.

What it reads is then known beforehand, and the rest can be left.
"""

from __future__ import annotations

from rulec.ir import nodes as ir
from rulec.ir.module import Module
from rulec.ir.operations import Op
from rulec.ir.walk import assigned, expressions, inside_changed, statements, statements_changed
from rulec.odds.analysis.trees import Body, Source, Statement, is_among, rolls_pool, substituted
from rulec.pack import types as t

MOST_STATEMENTS = 200
MOST_FACES = 12


def unrolled(body: Body, module: Module) -> Body:
    result: Body = []
    for statement in body:
        statement = inside_changed(statement, lambda block: unrolled(block, module))
        if isinstance(statement, ir.Each) and (members := _members(statement, module)) is not None:
            result += [each for member in members for each in _turn(statement, member)]
        else:
            result.append(statement)
    return result


def _members(loop: ir.Each[Source], module: Module) -> list[ir.Constant] | None:
    """None if the loop stays as it is."""
    match loop.source:
        case ir.Apply(op=Op.MEMBERS, type=t.ListType(item=t.ChoiceType() as choice)):
            members = [ir.Constant(choice, member) for member in module.choices[choice.choice].members]
        case ir.Apply(op=Op.MEMBERS, type=t.ListType(item=t.RowType() as row)):
            members = [ir.Constant(row, each.id) for each in module.tables[row.table].rows]
        case ir.Apply(op=Op.RANGE, arguments=[ir.Constant(value=int(low)), ir.Constant(value=int(high))]) if (
            high - low < MOST_FACES
        ):
            members = [ir.Constant("int", number) for number in range(low, high + 1)]
        case _:
            return None
    flat = list(statements(loop.body))
    if len(flat) * len(members) > MOST_STATEMENTS or any(_needs_a_loop(each, loop.name) for each in flat):
        return None
    return members if any(_picks_member(node, loop.name) for node in expressions(flat)) else None


def _needs_a_loop(statement: Statement, variable: str) -> bool:
    """Pools are read best from variables that are set in one place."""
    return rolls_pool(statement) or type(statement) is ir.Break or assigned(statement) == variable


def _picks_member(node: ir.Expr, variable: str) -> bool:
    match node:
        case ir.Apply(op=Op.MEMBER | Op.ITEM | Op.WITH_MEMBER):
            return is_among(node.arguments[1], {variable})
    return False


def _turn(loop: ir.Each[Source], member: ir.Constant) -> Body:
    turn = statements_changed(loop.body, lambda expr: substituted(expr, {loop.name: member}))
    return [ir.Let(loop.line, loop.name, member), *turn]
