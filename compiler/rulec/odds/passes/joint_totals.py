"""Two totals of which only one sum is read, such as the lead of one score over another, become one total."""

from __future__ import annotations

from itertools import permutations

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.walk import assigned, children, expressions, inside_changed, rebuilt, statements
from rulec.odds.analysis.drifts import Differs, drift_of
from rulec.odds.analysis.trees import Body, Statement, is_among, loops_that_roll
from rulec.pack.type_facts import is_whole

MOST_TOTALS = 6
ZERO = ir.Constant("int", 0)


def joined_totals(body: Body, parameters: tuple[str, ...]) -> Body:
    at = next((at for at, each in enumerate(body) if loops_that_roll([each])), len(body))
    before, rest = body[:at], body[at:]
    known = {*parameters, *[each.name for each in before if isinstance(each, (ir.Let, ir.Sample))]}
    while pair := _pair(list(statements(rest)), known):
        before.append(_gaining(rest[0].line, pair[1], pair[2], ir.Local("int", pair[0])))
        rest = _moved(rest, *pair)
    return before + rest


def _pair(flat: Body, known: set[str]) -> tuple[str, str, int] | None:
    """Two totals, and what one of the first is worth in the second."""
    totals = list(dict.fromkeys([each.name for each in flat if type(each) is ir.Let and _adds_to(each, known)]))
    if not 1 < len(totals) <= MOST_TOTALS:
        return None
    scalings = [x for x in expressions(flat) if type(x) is ir.Apply and x.op in (Op.MULTIPLY, Op.FLOOR_DIVIDE)]
    factors = [x.value for each in scalings for x in each.arguments if type(x) is ir.Constant and type(x.value) is int]
    rates = [sign * rate for rate in list(dict.fromkeys([1, *factors]))[:MOST_TOTALS] if rate for sign in (1, -1)]
    for one, other in permutations(totals, 2):
        for rate in rates:
            if _unmoved(flat, {one: 1, other: -rate}):
                return one, other, rate
    return None


def _adds_to(let: ir.Let, known: set[str]) -> bool:
    value = let.value
    adds = let.name in known and type(value) is ir.Apply and value.op in (Op.ADD, Op.SUBTRACT)
    return adds and is_whole(value.type) and is_among(children(value)[0], {let.name})


def _unmoved(flat: Body, drifts: dict[str, int]) -> bool:
    """Whether nothing else changes if the totals move so far."""
    try:
        for statement in reversed(flat):
            own = drifts.get(assigned(statement) or "", 0)
            if own and type(statement) is not ir.Let:
                return False
            for expr in children(statement):
                if drift_of(expr, drifts) != own:
                    return False
    except Differs:
        return False
    return True


def _gaining(line: int, name: str, rate: int, gain: ir.Expr) -> ir.Let:
    gain = gain if abs(rate) == 1 else apply("int", Op.MULTIPLY, ir.Constant("int", abs(rate)), gain)
    return ir.Let(line, name, apply("int", Op.ADD if rate > 0 else Op.SUBTRACT, ir.Local("int", name), gain))


def _moved(body: Body, one: str, other: str, rate: int) -> Body:
    """`one` stays 0, and `other` takes its gains."""

    def read(expr: ir.Expr) -> ir.Expr:
        if type(expr) is ir.Local:
            return ZERO if expr.name == one else ir.Local("int", other) if expr.name == other else expr
        return rebuilt(expr, read)

    def changed(statement: Statement) -> Statement:
        if type(statement) is ir.Let and statement.name == one:
            return _gaining(statement.line, other, rate, read(statement.value))
        return inside_changed(rebuilt(statement, read), lambda block: list(map(changed, block)))

    return list(map(changed, body))
