"""Finds the functions whose states would be every way that many dice can fall."""

from __future__ import annotations

from collections.abc import Mapping

from rulec.ir import nodes as ir
from rulec.ir.module import Module
from rulec.ir.operations import Op
from rulec.ir.walk import expressions, free_names, statements
from rulec.odds.analysis.accumulators import accumulators
from rulec.odds.analysis.liveness import ALL, Demand
from rulec.odds.analysis.trees import Body, Reader, Source, Summary, is_among, is_pool
from rulec.pack import types as t
from rulec.pack.type_facts import present

MANY = 4
_UNKNOWN: Mapping[str, Demand] = {}
_ONE = ir.Constant("int", 1)
_GATHERING = frozenset((Op.JOIN_LISTS, Op.WITH_ITEM, Op.WITH_MEMBER))


def holds_many_rolls(body: Body, module: Module, read: Mapping[str, Demand] = _UNKNOWN) -> bool:
    """Of a rewritten body: whether it lists a pool, gathers rolls in a value, or hands one to or from steps.

    `read` has what is read of the results of some calls, by their variables.
    """
    flat = list(statements(body))
    sources = [statement.source for statement in flat if isinstance(statement, ir.Sample)]
    if not sources or ir.Filled in map(type, sources):
        return False
    match flat:
        case [ir.Sample(source=ir.Result()) as call, ir.Return(value=ir.Local(name=name))] if name == call.name:
            return False  # The callee can tell for itself.
    readers = [len(source.readers) for source in sources if isinstance(source, Summary)]
    if reads_pool_whole(body) or (sum([count > 1 for count in readers]) > 1 and ir.Loop not in map(type, flat)):
        return True
    for each in flat:
        match each:
            case ir.Sample(source=ir.Result(function=ir.Ref(kind="steps", id=id, part=0), arguments=given)):
                if _has_items(module.steps[id].result, read.get(each.name)) or any(_has_items(x.type) for x in given):
                    return True
    if sum([isinstance(statement, ir.Sample) for statement in body]) >= MANY:
        return True
    if ir.Loop not in map(type, flat) and any(isinstance(each, ir.Each) and _multiplies(each) for each in flat):
        return True
    return any(type(expr) is ir.Apply and expr.op in _GATHERING for expr in expressions(flat))


def takes_out(body: Body) -> bool:
    """Whether it takes out of a list what it has picked from one."""
    picked: set[str] = set()
    for each in statements(body):
        if isinstance(each, ir.Sample) and type(each.source) is ir.Place:
            picked.add(each.name)
        elif picked and type(each) is ir.Let:
            parts = [x for x in expressions([each]) if type(x) is ir.Apply]
            if any(x.op is Op.SUBTRACT_LISTS and picked & free_names(x.arguments[1]) for x in parts):
                return True
            picked.update([each.name for x in parts if x.op is Op.AT and picked & free_names(x)])
            picked.update([each.name] * is_among(each.value, picked))
    return False


def empties_a_list(body: Body) -> bool:
    """Whether all that it rolls is picks from lists, as from a bag that they are not put back in."""
    return takes_out(body) and {type(x.source) for x in statements(body) if isinstance(x, ir.Sample)} == {ir.Place}


def _multiplies(loop: ir.Each[Source]) -> bool:
    """Whether each turn draws a card, or rolls and adds to several sums, which the machine would hold together."""
    inside = list(statements(loop.body))
    sources = [each.source for each in inside if isinstance(each, ir.Sample)]
    if ir.Cards in map(type, sources):
        return True
    added = {each.name for each in inside if type(each) is ir.Let and each.name in free_names(each.value)}
    if not sources or len(added) < 2 or Summary in map(type, sources):
        return False
    return list((accumulators(loop.body, added) or {}).values()).count("sum") > 1


def reads_pool_whole(body: Body) -> bool:
    """Whether it lists a pool or a hand, or keeps nearly as much of it."""
    return any(
        _keeps_much(statement.source.readers) if isinstance(statement.source, Summary) else is_pool(statement.source)
        for statement in statements(body)
        if isinstance(statement, ir.Sample)
    )


def _keeps_much(readers: list[Reader]) -> bool:
    ranks = [reader for reader in readers if reader.kind.startswith("best") and not reader.grouped]
    return len(readers) >= MANY or len(ranks) > 1 or any(map(_lists, readers))


def _lists(reader: Reader) -> bool:
    """Of sets, it is their heights that are many."""
    whole_sets = type(reader.part) is ir.Apply and reader.part.op is Op.SETS
    return reader.kind == "best" and reader.keep != _ONE and (whole_sets or not reader.grouped)


def _has_items(kind: t.Type, read: Demand = ALL) -> bool:
    if isinstance(kind := present(kind), t.RecordType):
        return any(_has_items(field.type) for field in kind.fields if read is ALL or field.name in dict(read))
    return isinstance(kind, (t.ListType, t.PerType))
