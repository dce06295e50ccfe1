"""Jump threading: where the end of a function asks again why a loop stopped, each `stop` gets its own end.

That end reads less, so the two sides of a race need not be multiplied together when one of them has won.
"""

from __future__ import annotations

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.walk import assigned, free_names, rebuilt, statements
from rulec.odds.analysis.trees import Body
from rulec.stack import with_stack_room

MOST_COPIED = 8
Facts = list[tuple[ir.Expr, bool]]
_OPPOSITES = {Op.AT_LEAST: Op.LESS, Op.AT_MOST: Op.GREATER, Op.NOT_EQUAL: Op.EQUAL}


def threaded(body: Body) -> Body:
    at = max([at for at, each in enumerate(body) if isinstance(each, (ir.Loop, ir.Each))], default=0)
    loop, end = body[at], body[at + 1 :]
    flat = list(statements(end))
    if not isinstance(loop, (ir.Loop, ir.Each)) or len(flat) > MOST_COPIED:
        return body
    if not all(isinstance(each, (ir.Let, ir.If, ir.Return)) for each in flat):
        return body
    turn = _block(loop.body, [], end)
    if isinstance(loop, ir.Loop):
        return [*body[:at], ir.Loop(loop.line, turn, loop.draws), *end]
    return [*body[:at], ir.Each(loop.line, loop.name, loop.source, turn), *end]


def _block(body: Body, facts: Facts, end: Body) -> Body:
    result: Body = []
    for statement in body:
        if type(statement) is ir.Break and (own := _decided(end, facts)) != end:
            return result + own
        if isinstance(statement, ir.If):
            test, holds = _plain(statement.test)
            then = _block(statement.then, [*facts, (test, holds)], end)
            otherwise = with_stack_room(_block, statement.otherwise, [*facts, (test, not holds)], end)
            if then and isinstance(then[-1], (ir.Break, ir.Return)):
                facts = [*facts, (test, not holds)]
            statement = ir.If(statement.line, statement.test, then, otherwise)
        result.append(statement)
        facts = _after([statement], facts)
    return result


def _plain(test: ir.Expr) -> tuple[ir.Expr, bool]:
    """One of a test and its opposite, and whether that is the test."""
    if type(test) is ir.Apply and test.op is Op.NOT:
        inner, holds = _plain(test.arguments[0])
        return inner, not holds
    if type(test) is ir.Apply and test.op in _OPPOSITES:
        return ir.Apply("bool", _OPPOSITES[test.op], test.arguments), False
    return test, True


def _after(body: Body, facts: Facts) -> Facts:
    changed = set(map(assigned, statements(body))) if facts else set()
    return [fact for fact in facts if changed.isdisjoint(free_names(fact[0]))]


def _decided(end: Body, facts: Facts) -> Body:
    def known(expr: ir.Expr) -> ir.Expr:
        if expr.type == "bool":
            test, holds = _plain(expr)
            for fact, value in facts:
                if fact == test:
                    return ir.Constant("bool", value == holds)
        match expr := rebuilt(expr, known):
            case ir.Apply(op=Op.IF, arguments=[ir.Constant(value=passes), then, otherwise]):
                return then if passes else otherwise
        return expr

    result: Body = []
    for statement in end:
        if isinstance(statement, ir.If):
            sides = _decided(statement.then, facts), _decided(statement.otherwise, facts)
            result.append(ir.If(statement.line, known(statement.test), *sides))
        else:
            result.append(rebuilt(statement, known))
        facts = _after([statement], facts)
    return result
