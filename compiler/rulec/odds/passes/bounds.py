"""Drops the check of a lower bound that cannot fail, as when a field of type `0..` gains a roll.

Such a check reads the number, which could otherwise be dropped or tallied.
"""

from __future__ import annotations

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.walk import inside_changed, statements
from rulec.odds.analysis.signs import LowerBounds
from rulec.odds.analysis.trees import Body, Statement
from rulec.pack import types as t
from rulec.pack.type_facts import is_whole


def unchecked(body: Body, parameters: tuple[str, ...]) -> Body:
    least = LowerBounds(list(statements(body)), parameters).of

    def changed(statement: Statement) -> Statement:
        match statement:
            case ir.Let(value=ir.Apply(op=Op.CONVERT, type=t.RangeType(low=int(low), high=None), arguments=[value])):
                if is_whole(value.type) and least(value) >= low:
                    return ir.Let(statement.line, statement.name, value)
        return inside_changed(statement, lambda block: list(map(changed, block)))

    return list(map(changed, body))
