"""Scalar promotion: in a loop that works on one item of a list at a time, that item is a variable of its own.

If the list is not read afterwards, an item is forgotten when its turn is over, as is a foe that has been fought.
"""

from __future__ import annotations

from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.walk import assigned, children, expressions, free_names, inside_changed, rebuilt, statements
from rulec.odds.analysis.trees import Body, Source, has_rolls, is_among, item_type, variant

_GETTERS = {Op.WITH_ITEM: Op.ITEM, Op.WITH_MEMBER: Op.MEMBER}


def promoted(body: Body) -> Body:
    """Of the outermost loops, which run only once."""
    result = list(body)
    for at, loop in enumerate(body):
        if (
            type(loop) is not ir.Each
            or type(loop.source) is not ir.Apply
            or loop.source.op not in (Op.RANGE, Op.MEMBERS)
            or not has_rolls(loop.body)
        ):
            continue
        setters = [x for x in expressions(statements(loop.body)) if type(x) is ir.Apply and x.op in _GETTERS]
        lists = {x.name: (x, _GETTERS[each.op]) for each in setters if type(x := each.arguments[0]) is ir.Local}
        for items, getter in lists.values():
            if any(items.name in free_names(each) for each in statements(body[at + 1 :])):
                continue
            read = apply(item_type(items.type), getter, items, ir.Local(item_type(loop.source.type), loop.name))
            if (getter is Op.MEMBER or _is_there(loop, items)) and (found := on_one_item(loop, items)):
                result[at] = loop = replace(loop, body=[ir.Let(loop.line, found[0].name, read), *found[1]])
    return result


def on_one_item(loop: ir.Each[Source], items: ir.Local) -> tuple[ir.Local, Body] | None:
    """If a turn reads and sets only its own item of a list or `per` value: a variable for that, and the turn on it."""
    flat, places = list(statements(loop.body)), {loop.name}
    places.update([x.name for x in flat if type(x) is ir.Let and x.name.startswith("%") and is_among(x.value, places)])
    item = ir.Local(item_type(items.type), variant(items.name, "item"))

    def read(expr: ir.Expr) -> ir.Expr:
        match expr:
            case ir.Apply(op=Op.ITEM | Op.MEMBER, arguments=[ir.Local(name=items.name), at]) if is_among(at, places):
                return ir.Local(expr.type, item.name)
            case ir.Local(name=name) if name in places:
                return ir.Local(expr.type, loop.name)
        return rebuilt(expr, read)

    def block(body: Body) -> Body:
        made: Body = []
        for each in body:
            match each:
                case ir.Let(value=ir.Local(name=loop.name)) if each.name in places - {loop.name}:
                    pass
                case ir.Let(name=items.name, value=ir.Apply(op=op, arguments=[old, place, value])) if (
                    op in _GETTERS and is_among(old, {items.name}) and is_among(place, places)
                ):
                    made.append(ir.Let(each.line, item.name, read(value)))
                case _:
                    made.append(inside_changed(rebuilt(each, read), block))
        return made

    turn = block(loop.body)
    inside = list(statements(turn))
    if any(items.name in free_names(each) or assigned(each) in {items.name, *places} for each in inside):
        return None
    return item, turn


def _is_there(loop: ir.Each[Source], items: ir.Local) -> bool:
    """Whether to read the item at the start of a turn fails only where the turn would."""
    match loop.source:
        case ir.Apply(op=Op.RANGE, arguments=[ir.Constant(value=1), ir.Apply(op=Op.COUNT, arguments=[counted])]):
            if is_among(counted, {items.name}):
                return True
    first = next((x for x in statements(loop.body) if not isinstance(x, (ir.Spend, ir.Loop))), None)
    reads = list(children(first)[:1]) if isinstance(first, (ir.Let, ir.If)) else []
    while reads and type(expr := reads.pop()) is ir.Apply:
        if expr.op is Op.ITEM and is_among(expr.arguments[0], {items.name}):
            return is_among(expr.arguments[1], {loop.name})
        reads += expr.arguments[:1]
    return False
