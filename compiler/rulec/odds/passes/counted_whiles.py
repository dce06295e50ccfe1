"""A `while` that only counts, as `while i <= n` or `while count(rolls) < hits` may, becomes the `for` that it is."""

from __future__ import annotations

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.walk import assigned, expressions, free_names, inside_changed, statements, statements_changed
from rulec.odds.analysis.trees import Body, Source, Statement, appended_to, bare, is_among, leaves, substituted, variant
from rulec.pack import types as t
from rulec.pack.type_facts import bounds, is_whole

MOST_TURNS = 200
"""Of a loop that calls steps, whose `require` may end it early."""
ONE = ir.Constant("int", 1)
_TESTS = {Op.LESS: (1, 0), Op.AT_MOST: (1, 1), Op.GREATER: (-1, 0), Op.AT_LEAST: (-1, 1)}
"""The way that the left side must go, and the turns that it has at the bound."""


def as_counted(body: Body) -> Body:
    if ir.Loop not in map(type, statements(body)):
        return body
    result: Body = []
    for each in body:
        each = inside_changed(each, as_counted)
        made = _counted(each, result) if type(each) is ir.Loop else None
        result += made or [each]
    return result


def _counted(loop: ir.Loop[Source], before: Body) -> Body | None:
    match loop.body:
        case [ir.If(test=ir.Apply(op=Op.NOT, arguments=[ir.Apply() as test]), then=[ir.Break()], otherwise=[]), *turn]:
            if test.op not in _TESTS or not all(is_whole(side.type) for side in test.arguments):
                return None
        case _:
            return None
    (way, more), (left, right) = _TESTS[test.op], test.arguments
    changed = list(map(assigned, flat := list(statements(turn))))
    # A `while` is followed only as far as is likely, and a `for` to its end.
    if leaves(turn) or ir.Fail in map(type, flat):
        return None
    for counter, bound, step in ((left, right, way), (right, left, -way)):
        at = next((at for at, each in enumerate(turn) if _step(each, counter) == step), None)
        if at is not None and changed.count(assigned(turn[at])) == 1 and _stays(bound, flat):
            start = _start(counter, before)
            made = _as_for(loop.line, turn, at, start, _plus(bound, step * more), step, counter)
            if made and len(made) > 1 and start is not counter and assigned(before[-1]) == assigned(turn[at]):
                before.pop()  # `repeats` looks for the start of a list just before its loop.
            return made
    return None


def _stays(bound: ir.Expr, flat: Body) -> bool:
    """Whether no turn changes it. To set an item leaves a list as long as it was."""
    if type(bound) is ir.Apply and bound.op is Op.COUNT and type(items := bound.arguments[0]) is ir.Local:
        sets = [bare(x.value) if type(x) is ir.Let else None for x in flat if assigned(x) == items.name]
        return all(
            type(x) is ir.Apply and x.op is Op.WITH_ITEM and is_among(x.arguments[0], {items.name}) for x in sets
        )
    return free_names(bound).isdisjoint(map(assigned, flat))


def _step(statement: Statement, counter: ir.Expr) -> int:
    """How far it moves a variable, or the count of a list."""
    match counter, statement, appended_to(statement):
        case ir.Apply(op=Op.COUNT, arguments=[items]), ir.Let(name=name), ir.Apply(op=Op.LIST, arguments=[_]):
            return int(is_among(items, {name}))
        case ir.Local(), ir.Let(name=name, value=ir.Apply(op=Op.ADD | Op.SUBTRACT as op, arguments=sides)), _:
            for own, by in (sides, sides[::-1])[: 1 + (op is Op.ADD)]:
                if name == counter.name and is_among(own, {name}) and by == ONE:
                    return 1 if op is Op.ADD else -1
    return 0


def _start(counter: ir.Expr, before: Body) -> ir.Expr:
    """A constant, if the counter was last set to one."""
    sets = (x for x in reversed(before) if not free_names(counter).isdisjoint(map(assigned, statements([x]))))
    match next(sets, None):
        case ir.Let(value=ir.Constant(value=int(start))):
            return ir.Constant("int", start)
        case ir.Let(value=ir.Apply(op=Op.LIST, arguments=items)):
            return ir.Constant("int", len(items))
    return counter


def _as_for(line: int, turn: Body, at: int, start: ir.Expr, end: ir.Expr, step: int, counter: ir.Expr) -> Body | None:
    """The counter would go from `start` to `end`, and `turn[at]` moves it."""
    low, high = (start, end)[::step]
    turns = _plus(high, -low.value) if type(low) is ir.Constant and type(low.value) is int else None
    turns = turns or apply("int", Op.SUBTRACT, high, low)
    number = ir.Local("int", variant(name := assigned(turn[at]) or "", f"turn{line}"))
    if _calls_steps(turn) and _span(high)[1] - _span(low)[0] > MOST_TURNS:
        return None
    if type(counter) is not ir.Local:
        return [ir.Each(line, number.name, apply(t.ListType("int"), Op.RANGE, ONE, turns), turn)]
    # The counter is left alone until the loop ends, so that no turn hands anything on through it.
    halves = turn[:at], turn[at + 1 :]
    reads = [any(name in free_names(each) for each in statements(half)) for half in halves]
    if step == 1 and any(reads):
        late = int(not reads[0])
        span, values = (_plus(start, late), _plus(end, late - 1)), (_plus(number, -late), _plus(number, 1 - late))
    else:
        moved = apply("int", Op.ADD if step == 1 else Op.SUBTRACT, start, number)
        span, values = (ONE, turns), (_plus(moved, -step), moved)
    turn = [each for half, value in zip(halves, values, strict=True) for each in _reading(half, name, value)]
    last = ir.Let(line, name, apply("int", Op.MAX if step == 1 else Op.MIN, start, end))
    return [ir.Each(line, number.name, apply(t.ListType("int"), Op.RANGE, *span), turn), last]


def _calls_steps(turn: Body) -> bool:
    flat = list(statements(turn))
    calls = [x.source for x in flat if type(x) is ir.Sample] + [*expressions(flat)]
    return any(isinstance(x, (ir.Result, ir.Call)) and x.function.kind == "steps" for x in calls)


def _reading(body: Body, name: str, value: ir.Expr) -> Body:
    return statements_changed(body, lambda expr: substituted(expr, {name: value}))


def _plus(expr: ir.Expr, more: int) -> ir.Expr:
    match expr:
        case ir.Constant(value=int(value)):
            return ir.Constant("int", value + more)
        case ir.Apply(op=Op.ADD, arguments=[rest, ir.Constant(value=int(value))]):
            expr, more = rest, value + more
    return apply("int", Op.ADD, expr, ir.Constant("int", more)) if more else expr


def _span(expr: ir.Expr) -> tuple[float, float]:
    match expr:
        case ir.Constant(value=int(value)):
            return value, value
        case ir.Apply(op=Op.ADD, arguments=[rest, ir.Constant(value=int(value))]):
            return _span(rest)[0] + value, _span(rest)[1] + value
    return bounds(expr.type)
