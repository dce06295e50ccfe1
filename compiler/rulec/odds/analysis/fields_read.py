"""Which fields of a record some steps mention, they and the steps that they hand it to."""

from __future__ import annotations

from collections.abc import Callable

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.walk import assigned, children, expressions, statements
from rulec.odds.analysis.trees import Source, is_among

Expand = Callable[[ir.Ref], ir.Function[Source]]
DEEPEST = 3


def fields_read(name: ir.Ref, place: int, function: Expand, depth: int = 0) -> set[str] | None:
    """Of the argument at a place. None if it may be read whole."""
    if name.kind != "steps" or name.part or depth > DEEPEST:
        return None
    callee, found = function(name), set[str]()
    own = {callee.parameters[place]}
    flat = list(statements(callee.body))
    if not own.isdisjoint(map(assigned, flat)):
        return None
    for tree in [*flat, *expressions(flat)]:
        reader = tree.source if isinstance(tree, ir.Sample) else tree
        for at, part in enumerate(children(tree)):
            if not is_among(part, own):
                continue
            if type(reader) is ir.Apply and reader.op is Op.FIELD:
                found.add(reader.names[0])
            elif isinstance(reader, (ir.Call, ir.Result)) and (
                (more := fields_read(reader.function, at, function, depth + 1)) is not None
            ):
                found |= more
            else:
                return None
    return found
