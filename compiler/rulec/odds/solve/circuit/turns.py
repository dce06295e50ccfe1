"""The turns of a loop: what its text tells of how they are best traced, and their odds."""

from __future__ import annotations

from collections.abc import Container, Sequence
from math import lcm

from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import appended, apply
from rulec.ir.walk import assigned, expressions, free_names, inside_changed, statements
from rulec.odds.analysis.accumulators import accumulators
from rulec.odds.analysis.trees import Body, Source, bare, is_among, leaves, locals_read, variant
from rulec.odds.passes.items_in_hand import on_one_item
from rulec.odds.weights import Value
from rulec.pack import types as t
from rulec.pack.type_facts import is_whole

_SEARCHES = (Op.IN, Op.SUBTRACT_LISTS)
_TAKEN_OUT = ir.Constant("text", "taken out")
_LOOKUPS = (Op.ITEM, Op.FIND)
_ACCUMULATING = (Op.ADD, Op.SUBTRACT, Op.MAX, Op.MIN)
_RANKINGS = (Op.LESS, Op.AT_MOST, Op.GREATER, Op.AT_LEAST)
Turn = tuple[tuple[tuple[tuple[Value, ...], int], ...], int]
"""The ways to each set of gains in one turn, and the ways of all."""


def mixed(by_face: Sequence[Turn], weights: Sequence[int], ways: int) -> Turn:
    """A turn that starts by rolling a die, from the turn for each of its faces."""
    common = lcm(*[out_of for _, out_of in by_face])
    found: dict[tuple[Value, ...], int] = {}
    for (outcomes, out_of), weight in zip(by_face, weights, strict=True):
        for gains, way in outcomes:
            found[gains] = found.get(gains, 0) + way * weight * (common // out_of)
    return tuple(found.items()), common * ways


def over_a_hand(loop: ir.Each[Source]) -> tuple[str, ir.Each[Source]] | None:
    """If each turn draws a card and none reads its own item: the deck, and the loop with that card for its item."""
    if any(loop.name in free_names(each) for each in statements(loop.body)):
        return None
    for at, each in enumerate(loop.body):
        if isinstance(each, ir.Sample) and isinstance(cards := each.source, ir.Cards) and not cards.count:
            return cards.deck, replace(loop, name=each.name, body=loop.body[:at] + loop.body[at + 1 :])
    return None


def picks(loop: ir.Each[Source]) -> tuple[ir.Expr, str, str | None] | None:
    """If each turn only adds an item of one list to another: those, and the places taken if none comes twice."""
    match [each for each in loop.body if type(each) is not ir.Spend]:
        case [ir.Sample(source=ir.Place(items=items, taken=taken)) as place, ir.Let() as let, *rest]:
            own, at = {loop.name, let.name}, ir.Local("int", place.name)
            match bare(let.value):
                case ir.Apply(op=Op.JOIN_LISTS, arguments=[ir.Local(name=let.name), more]):
                    item = bare(more)
                    if not (type(item) is ir.Apply and item.op is Op.LIST and len(item.arguments) == 1):
                        return None
                case _:
                    return None
            match item.arguments[0], taken, rest:
                case ir.Apply(op=Op.AT) as got, _, _ if got.arguments != (items, at) or own & free_names(items):
                    return None
                case ir.Apply(op=Op.AT), ir.Local(name=name), [ir.Let() as noted] if noted.name == name:
                    return items, let.name, name
                case ir.Apply(op=Op.AT), ir.Apply(op=Op.LIST, arguments=[]), []:
                    return items, let.name, None
    return None


def takes_any_order(loop: ir.Each[Source], outer: Container[str]) -> bool:
    """Whether it only accumulates, in plain variables or in the items of lists and the members of `per` values."""

    kinds = accumulators(_as_plain(loop.body), outer)
    return kinds is not None and "list" not in kinds.values()


def _as_plain(body: Body) -> Body:
    """With each change to a part of a value written as a change to a number. Only its shape is of use."""
    made: Body = []
    for at, each in enumerate(body):
        match each:
            case ir.Let(value=ir.Apply(op=Op.SUBTRACT_LISTS, arguments=[old, taken])) if is_among(old, {each.name}):
                # Items can be taken out in any order, if nothing else is done to the list.
                made += ir.Let(each.line, "", taken), replace(each, value=_TAKEN_OUT)
                continue
            case ir.If(test=ir.Apply(op=op, arguments=sides), then=then, otherwise=[]) if op in _RANKINGS:
                # `if x > best[k]`, then `best[k] = x`.
                more, less = sides if op in (Op.GREATER, Op.AT_LEAST) else sides[::-1]
                options = [(Op.MAX, less, more), (Op.MIN, more, less)]
                alone = 0 < len(then) < 3 and all((assigned(x) or "")[:1] == "%" for x in then[:-1])
                stored = _stored(then) if alone and type(then[0]) is ir.Let else None
                options = [x for x in options if stored and x[2] == stored[0]]
            case _:
                stored, options = _stored(body[max(0, at - 1) : at + 1]), []
                if (
                    stored
                    and type(new := stored[0]) is ir.Apply
                    and new.op in _ACCUMULATING
                    and len(new.arguments) == 2
                ):
                    pairs = (new.arguments, new.arguments[::-1])[: 1 if new.op is Op.SUBTRACT else 2]
                    options = [(new.op, old, gain) for old, gain in pairs]
        for op, old, gain in options:
            assert stored
            if (
                type(old) is ir.Apply
                and old.op in (Op.ITEM, Op.MEMBER)
                and old.arguments in stored[2]
                and is_whole(gain.type)
            ):
                whole, key = old.arguments
                read = ir.Apply(t.ListType("nothing"), Op.LIST, (key, gain))
                made.append(replace(stored[1], value=ir.Apply("int", op, (whole, read))))
                break
        else:
            made.append(inside_changed(each, _as_plain))
    return made


def _stored(body: Body) -> tuple[ir.Expr, ir.Let, list[tuple[ir.Expr, ir.Expr]]] | None:
    """If the last statement sets a part of a value: to what, that statement, and the ways to name the part."""
    match body[-1], body[0]:
        case ir.Let(value=ir.Apply(op=Op.WITH_ITEM | Op.WITH_MEMBER, arguments=[whole, key, new])) as let, before:
            held = (
                [before.value] if type(before) is ir.Let and is_among(key, {before.name} - free_names(before)) else []
            )
            return new, let, [(whole, each) for each in (key, *held)]
    return None


def looks_up_faces(loop: ir.Each[Source]) -> bool:
    """Whether it picks by its item, or looks for equal ones, and not for those that are higher or lower."""
    parts = list(expressions(statements(loop.body)))
    tests = [x.test for x in parts if type(x) is ir.Comprehension and x.test and loop.name in free_names(x.test)]
    if any(type(x) is ir.Apply and x.op in _RANKINGS for x in (*tests, *expressions(tests))):
        return False
    applied = [x for x in parts if type(x) is ir.Apply]
    if any(x.op in _LOOKUPS and is_among(x.arguments[-1], {loop.name}) for x in applied):
        return True
    return ir.Comprehension in map(type, parts) or any(x.op in _SEARCHES for x in applied)


def counts(let: ir.Let) -> bool:
    match let.value:
        case ir.Apply(op=Op.ADD | Op.SUBTRACT, arguments=[ir.Local(name=let.name), ir.Constant()]):
            return True
    return False


def reads_lists(body: Body) -> bool:
    """Whether all that it does is to return something of lists."""
    flat: Body = list(statements(body))
    plain = all(isinstance(each, (ir.Let, ir.If, ir.Return)) for each in flat)
    items = any(isinstance(local.type, t.ListType) for local in locals_read(flat).values())
    return plain and items and type(body[-1]) is ir.Return


def stopping_with(body: Body, rest: Body) -> Body:
    result: Body = []
    for each in body:
        inner = inside_changed(each, lambda block: stopping_with(block, rest)) if isinstance(each, ir.If) else each
        result += rest if type(each) is ir.Break else [inner]
    return result


def over_items(loop: ir.Each[Source]) -> tuple[ir.Local, ir.Local, Body] | None:
    """If each turn uses its number only to read and set that item of a list: the list, and the turn on one item."""
    setters = [x for x in expressions(statements(loop.body)) if type(x) is ir.Apply and x.op is Op.WITH_ITEM]
    if not setters or type(items := setters[0].arguments[0]) is not ir.Local or leaves(loop.body):
        return None
    found = on_one_item(loop, items)
    return None if not found or any(loop.name in free_names(x) for x in statements(found[1])) else (items, *found)


def item_by_item(line: int, items: ir.Local, item: ir.Local, turn: Body, first: int | None) -> Body:
    """Makes the list anew, with a `turn` on each item, or on so many of the `first`."""
    made, old = ir.Local(items.type, variant(items.name, "made")), ir.Local(item.type, variant(items.name, "old"))
    start: Body = [ir.Let(line, made.name, apply(items.type, Op.LIST))]
    if first is not None:
        left, zero = ir.Local("int", variant(items.name, "left")), ir.Constant("int", 0)
        less = ir.Let(line, left.name, apply("int", Op.SUBTRACT, left, ir.Constant("int", 1)))
        start.append(ir.Let(line, left.name, ir.Constant("int", first)))
        turn = [ir.If(line, apply("bool", Op.GREATER, left, zero), [less, *turn], [])]
    body = [ir.Let(line, item.name, old), *turn, ir.Let(line, made.name, appended(made, item))]
    return [*start, ir.Each(line, old.name, items, body), ir.Let(line, items.name, made)]
