"""Walks: loops in which each turn goes on from where the last one ended.

The machine merges their states after every turn. A circuit would have to write out all the turns.
"""

from __future__ import annotations

from collections import Counter

from rulec.ir import nodes as ir
from rulec.ir.module import Module
from rulec.ir.operations import Op
from rulec.ir.walk import assigned, expressions, free_names, inside_changed, statements
from rulec.odds.analysis.many_rolls import holds_many_rolls, reads_pool_whole
from rulec.odds.analysis.trees import Body, Statement

FEW_TURNS = 3


def is_walk(loop: Statement, body: Body, parameters: tuple[str, ...]) -> bool:
    """Of a statement in `body`. A counted loop is one if it reads what it changes, other than to change it."""
    match loop:
        case ir.Loop():
            return True
        case ir.Each(source=ir.Apply(op=Op.RANGE, arguments=[_, high])):
            if type(high) is ir.Constant and type(high.value) is int and high.value <= FEW_TURNS:
                return False
            inside = list(statements([loop]))
            own = Counter(map(assigned, inside))
            carried = own.keys() & (Counter([*parameters, *map(assigned, statements(body))]) - own)
            reads = any(carried & (free_names(x) - {type(x) is ir.Let and x.name}) for x in inside)
            return reads or _picks_by_roll(inside)
    return False


def _picks_by_roll(flat: Body) -> bool:
    """Whether a roll says which item or member is set."""
    rolled: set[str] = set()
    for each in flat:
        if isinstance(each, ir.Sample) or (type(each) is ir.Let and rolled & free_names(each)):
            rolled.add(each.name)
    setters = [x for x in expressions(flat) if type(x) is ir.Apply and x.op in (Op.WITH_ITEM, Op.WITH_MEMBER)]
    return any(rolled & free_names(each.arguments[1]) for each in setters)


def without_walks(body: Body, parameters: tuple[str, ...], module: Module) -> Body:
    """With nothing in the walks that list no rolls."""

    def block(part: Body) -> Body:
        return [inside_changed(each, (lambda _: []) if is_plain(each) else block) for each in part]

    def is_plain(loop: Statement) -> bool:
        if not is_walk(loop, body, parameters) or reads_pool_whole([loop]):
            return False
        flat = list(statements([loop]))
        if any(type(x) is ir.Apply and x.op is Op.JOIN_LISTS for x in expressions(flat)):
            return False
        # A call that is handed nothing from earlier turns rolls a list afresh, as when a character is rolled again.
        changed = set(map(assigned, flat))
        fresh = [each for each in flat if isinstance(each, ir.Sample) and changed.isdisjoint(free_names(each))]
        return not any(holds_many_rolls([each], module) for each in fresh)

    return block(body)


def sets_members(body: Body, parameters: tuple[str, ...]) -> bool:
    """Whether it sets members of a `per` value outside walks."""
    walks = [each for each in statements(body) if is_walk(each, body, parameters)]
    inside = set(map(id, statements(walks)))
    outside = expressions([each for each in statements(body) if id(each) not in inside])
    return any(type(x) is ir.Apply and x.op is Op.WITH_MEMBER for x in outside)
