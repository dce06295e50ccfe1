"""A list of which only a random item is read or changed, as by `mob[roll die(count(mob))] -= 1`, has no order.

It is sorted before each such pick, so that the states merge.
"""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.walk import (
    assigned,
    children,
    free_names,
    inside_changed,
    rebuilt,
    samples_changed,
    statements,
    statements_changed,
)
from rulec.odds.analysis.order import Orders, ascending, has_sortable_items
from rulec.odds.analysis.trees import Body, Statement, blocks, is_among, loops_that_roll


class _Pick(NamedTuple):
    items: ir.Local
    places: set[str]
    """The variables that hold the place picked."""
    scope: Body
    """The statements from the pick on."""


def sorted_for_picks(body: Body, parameters: tuple[str, ...], orders: Orders) -> Body:
    times_set = Counter([*parameters, *map(assigned, statements(body))])
    picks = [pick for block in blocks(body) for at in range(len(block)) if (pick := _pick(block, at, times_set))]
    sorts: dict[int, ir.Let] = {}
    changed: dict[int, frozenset[str | None]] = {}
    for loop in loops_that_roll(body) if picks else ():
        inside = list(statements(loop.body))
        changed |= dict.fromkeys(map(id, inside), frozenset(map(assigned, inside)))
    for name in dict.fromkeys([pick.items.name for pick in picks]):
        own = [pick for pick in picks if pick.items.name == name]
        places, firsts = {place for pick in own for place in pick.places}, {id(pick.scope[0]) for pick in own}
        plain = _without_picks(body, own[0].items, places)
        if any(places & free_names(each) and assigned(each) not in places for each in statements(plain)):
            continue
        steady = all(_is_used_in_scope(pick, body) and _stays_put(pick, firsts) for pick in own)
        if steady and name not in orders.read_in_order(plain, parameters, True):
            # To sort it in a loop that leaves it as it is would make the turns of that loop differ.
            for items, _, scope in [pick for pick in own if name in changed.get(id(pick.scope[0]), ())]:
                sorts[id(scope[0])] = ir.Let(scope[0].line, name, ascending(items))

    def block(part: Body) -> Body:
        return [new for each in part for new in (sorts.get(id(each)), inside_changed(each, block)) if new]

    return block(body) if sorts else body


def _pick(block: Body, at: int, times_set: Counter[str | None]) -> _Pick | None:
    """One that begins at a statement, from a list that changes."""
    match block[at : at + 3]:
        case [
            ir.Let(name=held, value=ir.Apply(op=Op.RANGE, arguments=[ir.Constant(value=1), size])),
            ir.Sample(
                name=place, source=ir.Place(items=ir.Local(name=source), taken=ir.Apply(op=Op.LIST, arguments=[]))
            ),
            ir.Let(name=name, value=ir.Apply(op=Op.AT, arguments=[ir.Local(name=read), ir.Local(name=index)])),
        ] if held == source == read and place == index:
            places = {place, name}
        case [ir.Sample(name=name, source=ir.Total(dice=ir.Apply(op=Op.DIE, arguments=[size]))), *_]:
            places = {name}
        case [ir.Sample(name=name, source=ir.Place(items=items, taken=ir.Apply(op=Op.LIST, arguments=[]))), *_]:
            places, size = {name}, apply("int", Op.COUNT, items)
        case _:
            return None
    for each in block[at:]:
        if type(each) is ir.Let and is_among(each.value, places):
            places.add(each.name)
    match size:
        case ir.Apply(op=Op.COUNT, arguments=[ir.Local() as items]) if (
            has_sortable_items(items) and times_set[items.name] > 1
        ):
            return _Pick(items, places, block[at:]) if all(times_set[name] == 1 for name in places) else None
    return None


def _without_picks(body: Body, items: ir.Local, places: set[str]) -> Body:
    """Not to be run: what reads no order stands in place of each pick, and of each use of the picked item."""

    def plain(expr: ir.Expr) -> ir.Expr:
        match expr := rebuilt(expr, plain):
            case ir.Apply(op=Op.AT | Op.ITEM | Op.WITH_ITEM, arguments=[ir.Local(name=items.name), place, *value]):
                if is_among(place, places):
                    if not value:
                        return apply(expr.type, Op.MAX_ITEM, items)
                    # At the end, it would pass for a turn that only accumulates. But the last to set an item wins.
                    return apply(items.type, Op.JOIN_LISTS, apply(items.type, Op.LIST, *value), items)
        return expr

    return statements_changed(samples_changed(body, lambda each: [] if each.name in places else [each]), plain)


def _is_used_in_scope(pick: _Pick, body: Body) -> bool:
    """A place that is picked in one branch outlasts the `if` when the other branch stops or returns."""
    scope = set(map(id, statements(pick.scope)))
    return all(id(each) in scope for each in statements(body) if pick.places & free_names(each))


def _stays_put(pick: _Pick, sorts: set[int]) -> bool:
    """Whether the items keep their places for as long as the picked one is in use."""
    flat, end = list(statements(pick.scope)), 0
    for at, statement in enumerate(flat):
        inside = list(statements([statement])) if isinstance(statement, (ir.Each, ir.Loop)) else [statement]
        if any(pick.places & free_names(each) for each in inside):
            end = max(end, at + len(inside))
    moves = [each for each in flat[1:end] if assigned(each) == pick.items.name and not _sets_item(each, pick)]
    return not moves and sorts.isdisjoint(map(id, flat[1:end]))


def _sets_item(statement: Statement, pick: _Pick) -> bool:
    match children(statement):
        case [ir.Apply(op=Op.WITH_ITEM, arguments=[old, place, _])]:
            return type(statement) is ir.Let and is_among(old, {pick.items.name}) and is_among(place, pick.places)
    return False
