"""Map fusion: a list of rolls that is read through one comprehension gathers what that gives.

In `[find.worth for find in roll 6 from finds]`, the rows become numbers as they come, and the list is then a pool.
"""

from __future__ import annotations

from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import appended, apply
from rulec.ir.walk import assigned, children, free_names, inside_changed, rebuilt, statements
from rulec.odds.analysis.logs import fails_if_moved
from rulec.odds.analysis.trees import (
    Body,
    appended_to,
    copied_with,
    is_among,
    loops_that_roll,
    normal_form,
    substituted,
)
from rulec.pack.analysis.graph import Graph
from rulec.pack.type_facts import is_whole


def fused(body: Body, parameters: tuple[str, ...], graph: Graph) -> Body:
    for loop in loops_that_roll(body):
        match loop.body[-1], appended_to(loop.body[-1]):
            case ir.Let(name=name), ir.Apply(op=Op.LIST, arguments=[ir.Local() as item]) if not is_whole(item.type):
                names = copied_with(name, flat := list(statements(body)))
                if (
                    names.isdisjoint(parameters)
                    and (made := _only_read(names, flat))
                    and not fails_if_moved(made, graph)
                ):
                    body = _changed(body, names, made)
    return body


def _only_read(names: set[str], flat: Body) -> ir.Comprehension | None:
    """Of variables that start empty, and are only copied to each other or gain one item."""
    trees: list[ir.Expr] = []
    for each in flat:
        if assigned(each) not in names:
            trees += children(each)
        elif type(each) is not ir.Let or not (is_among(each.value, names) or _is_empty(each.value) or _gained(each)):
            return None
    reads: list[ir.Comprehension] = []
    for expr in trees:
        if is_among(expr, names):
            return None
        if type(expr) is ir.Comprehension and is_among(expr.source, names):
            reads.append(expr)
        else:
            trees += children(expr)
    forms = [normal_form(replace(read, source=ir.NONE)) for read in reads]
    if not reads or forms.count(forms[0]) < len(forms) or reads[0].test or not (item := reads[0].item):
        return None
    return reads[0] if is_whole(item.type) and free_names(item) <= {reads[0].variable} else None


def _is_empty(expr: ir.Expr) -> bool:
    return type(expr) is ir.Apply and expr.op is Op.LIST and not expr.arguments


def _gained(let: ir.Let) -> ir.Local | None:
    match appended_to(let):
        case ir.Apply(op=Op.LIST, arguments=[ir.Local() as item]):
            return item
    return None


def _changed(body: Body, names: set[str], made: ir.Comprehension) -> Body:
    def read(expr: ir.Expr) -> ir.Expr:
        if type(expr) is ir.Comprehension and type(source := expr.source) is ir.Local and source.name in names:
            return ir.Local(expr.type, source.name)
        return rebuilt(expr, read)

    result: Body = []
    for each in body:
        if type(each) is not ir.Let or each.name not in names:
            result.append(inside_changed(rebuilt(each, read), lambda block: _changed(block, names, made)))
        elif made.item and (item := _gained(each)):
            number = substituted(made.item, {made.variable: item})
            result.append(replace(each, value=appended(ir.Local(made.type, each.name), number)))
        else:
            copied = type(each.value) is ir.Local and ir.Local(made.type, each.value.name)
            result.append(replace(each, value=copied or apply(made.type, Op.LIST)))
    return result
