"""Lists that grow roll by roll, as in `sum([roll d6 for turn in 1..20])`.

Such a list is kept sorted if its order is never read, and cut down to its sum or its best if no more is.
"""

from __future__ import annotations

from collections.abc import Set

from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.walk import children, free_names, inside_changed, statements
from rulec.odds.analysis.order import has_sortable_items
from rulec.odds.analysis.trees import Body, appended_to, copied_with, is_among, summary_in
from rulec.pack import types as t
from rulec.runtime.limits import MAX_ITEMS

Kept = tuple[Op, int]
"""The operation that cuts a list down, and for the best, how many."""
_SORT: Kept = Op.LOWEST, MAX_ITEMS
_BEST = {Op.MAX_ITEM: Op.HIGHEST, Op.MIN_ITEM: Op.LOWEST}
_CUTTING = {Op.SUM, Op.SUM_VALUES, Op.ANY, Op.ALL, *_BEST, *_BEST.values()}


def joins(flat: Body) -> list[ir.Let]:
    """The statements that put a list together."""
    made = [(each, each.value) for each in flat if type(each) is ir.Let and type(each.value) is ir.Apply]
    return [let for let, x in made if x.op is Op.JOIN_LISTS or (x.op is Op.LIST and len(free_names(x)) > 2)]


def compacted(body: Body, ordered: Set[str]) -> Body:
    flat = list(statements(body))
    for name in dict.fromkeys([let.name for let in joins(flat) if has_sortable_items(let.value)]):
        if name not in ordered and (reads := _reads(name, flat)):
            body = _changed(body, name, reads.pop() if len(reads) == 1 else _SORT)
    return body


def _reads(name: str, flat: Body) -> set[Kept]:
    names, reads = copied_with(name, flat), set[Kept]()
    for statement in flat:
        if type(statement) is ir.Let and is_among(statement.value, names):
            continue
        if type(statement) is ir.Let and statement.name in names and (more := appended_to(statement)):
            trees = [more]
        elif summary := summary_in(statement):
            trees = [tree for part in (summary.pool, *summary.readers) for tree in children(part)]
        else:
            trees = list(children(statement))
        for tree in trees:
            _gather(tree, names, reads)
    return reads


def _gather(expr: ir.Expr, names: set[str], reads: set[Kept]) -> None:
    """Adds the least that must be kept of the lists for an expression."""
    rest = children(expr)
    if is_among(expr, names):
        reads.add(_SORT)
    elif type(expr) is ir.Apply and expr.op in _CUTTING and is_among(rest[0], names):
        keep, rest = rest[1] if len(rest) > 1 else ir.Constant("int", 1), rest[1:]
        count = keep.value if type(keep) is ir.Constant and type(keep.value) is int else -1
        reads.add((_BEST.get(expr.op, expr.op), count) if count >= 0 else _SORT)
    for child in rest:
        _gather(child, names, reads)


def _changed(body: Body, name: str, read: Kept) -> Body:
    return [
        replace(statement, value=_compact(statement.value, *read))
        if type(statement) is ir.Let and statement.name == name and joins([statement])
        else inside_changed(statement, lambda block: _changed(block, name, read))
        for statement in body
    ]


def _compact(items: ir.Expr, op: Op, keep: int) -> ir.Expr:
    if op in _BEST.values():
        return apply(items.type, op, items, ir.Constant("int", keep))
    assert isinstance(items.type, t.ListType)
    return apply(items.type, Op.LIST, apply(items.type.item, op, items))
