"""A list that a walk adds to, and that is only counted or summed, such as a log of blows, becomes those numbers."""

from __future__ import annotations

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.walk import assigned, children, expressions, free_names, inside_changed, rebuilt, statements
from rulec.odds.analysis.fallibility import may_fail
from rulec.odds.analysis.trees import Body, appended_to, is_among, loops_that_roll, normal_form, variant
from rulec.odds.analysis.walks import is_walk
from rulec.pack.types import ListType, OptionalType

MOST_NUMBERS = 3


def as_numbers(body: Body, parameters: tuple[str, ...]) -> Body:
    loops = [loop for loop in loops_that_roll(body) if any(map(appended_to, statements(loop.body)))]
    walks: Body = [loop for loop in loops if is_walk(loop, body, parameters)]
    for name in dict.fromkeys([assigned(each) or "" for each in statements(walks) if appended_to(each)]):
        if name not in parameters and (sums := _sums(name, body, parameters)):
            body = _changed(body, name, sums)
    return body


def _sums(name: str, body: Body, parameters: tuple[str, ...]) -> list[ir.Expr] | None:
    """All that is read of a list, if each is a sum with one term for each item."""
    flat = list(statements(body))
    # A sum moves up to where the list grows, and so ahead of any test against none.
    optional = [free_names(expr) for expr in expressions(flat) if type(expr.type) is OptionalType]
    allowed = {name, *set(parameters).difference(map(assigned, flat), *optional)}
    trees: list[ir.Expr] = []
    for each in flat:
        if assigned(each) == name and not (type(each) is ir.Let and type(each.value.type) is ListType):
            return None
        trees += [more] if assigned(each) == name and (more := appended_to(each)) else children(each)
    sums: list[ir.Expr] = []
    for expr in trees:
        if is_among(expr, {name}):
            return None
        if not (_sums_up(expr, name) and free_names(expr) <= allowed and not may_fail(expr)):
            trees += children(expr)
        elif normal_form(expr) not in map(normal_form, sums):
            sums.append(expr)
    return sums if len(sums) <= MOST_NUMBERS else None


def _sums_up(expr: ir.Expr, name: str) -> bool:
    if type(expr) is not ir.Apply or expr.op not in (Op.COUNT, Op.SUM):
        return False
    items = expr.arguments[0]
    while type(items) is ir.Comprehension:
        if any(name in free_names(part) for part in (items.test, items.item) if part):
            return False
        items = items.source
    return is_among(items, {name})


def _changed(body: Body, name: str, sums: list[ir.Expr]) -> Body:
    numbers = [ir.Local("int", variant(name, f"n{at}")) for at in range(len(sums))]
    forms = list(map(normal_form, sums))

    def read(expr: ir.Expr) -> ir.Expr:
        if _sums_up(expr, name) and (form := normal_form(expr)) in forms:
            return numbers[forms.index(form)]
        return rebuilt(expr, read)

    def of(expr: ir.Expr, items: ir.Local) -> ir.Expr:
        return items if is_among(expr, {name}) else rebuilt(expr, lambda part: of(part, items))

    result: Body = []
    for each in body:
        if type(each) is ir.Let and each.name == name:
            more = appended_to(each)
            items = ir.Local(each.value.type, variant(name, "new"))
            result.append(ir.Let(each.line, items.name, read(more or each.value)))
            for number, expr in zip(numbers, sums, strict=True):
                value = of(expr, items)
                result.append(ir.Let(each.line, number.name, apply("int", Op.ADD, number, value) if more else value))
        else:
            result.append(inside_changed(rebuilt(each, read), lambda block: _changed(block, name, sums)))
    return result
