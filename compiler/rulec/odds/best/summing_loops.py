"""A loop that only adds up something for each item of a list becomes sums, which read the list in no order."""

from __future__ import annotations

from rulec.ir import nodes as ir
from rulec.ir import walk
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.odds.analysis.fallibility import Risks
from rulec.pack.types import ListType


def as_sums(loop: ir.Each[ir.Source], risks: Risks) -> list[ir.Let] | None:
    """None if it does anything else, or a `require` could tell which item came first."""
    body = walk.without_notes(loop.body)
    totals = {walk.assigned(each) for each in walk.statements(body)}
    if not isinstance(loop.source, ir.Local) or not totals.isdisjoint((loop.name, loop.source.name)):
        return None
    sums: list[ir.Let] = []
    pending: list[tuple[ir.Statement[ir.Source], ir.Expr | None]] = [(each, None) for each in body]
    for statement, test in pending:
        match statement:
            case ir.If(test=read):
                for block, side in ((statement.then, read), (statement.otherwise, apply("bool", Op.NOT, read))):
                    pending += [(each, apply("bool", Op.AND, test, side) if test else side) for each in block]
                if not (statement.then or statement.otherwise):
                    return None
            case ir.Let(value=ir.Apply(op=Op.ADD | Op.SUBTRACT as op, arguments=[ir.Local() as old, read])) if (
                old.name == statement.name
            ):
                terms = ir.Comprehension(ListType("int"), loop.name, loop.source, test, read)
                sums.append(ir.Let(statement.line, old.name, apply("int", op, old, apply("int", Op.SUM, terms))))
            case _:
                return None
        if totals & walk.free_names(read) or risks.may_require([statement]):
            return None
    return sums
