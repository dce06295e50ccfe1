"""What can fail in an expression. It must be evaluated even if nothing reads it, since a run would end there."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from rulec.ir import nodes as ir
from rulec.ir.lower.expressions import table_id
from rulec.ir.operations import Op
from rulec.ir.walk import children, expressions
from rulec.odds.analysis.trees import COMPARISONS
from rulec.pack.analysis.graph import Graph
from rulec.pack.types import RowType, Type

Risk = tuple[Op | ir.Ref, tuple[str, ...], str]
"""A way to fail, such as a lookup in one table. It has the same name in every plan."""
_HARMLESS = COMPARISONS | {Op.ADD, Op.SUBTRACT, Op.NEGATE, Op.FLOOR_DIVIDE, Op.MIN, Op.MAX, Op.ABS}
_HARMLESS |= {Op.NOT, Op.AND, Op.OR, Op.IF, Op.AMONG, Op.LIST, Op.BETWEEN}


def _fails_itself(expr: ir.Expr) -> bool:
    if type(expr) is not ir.Apply:
        return type(expr) is ir.Call or type(expr) is ir.Odds
    if expr.op.fails in ("never", "maybe"):
        return expr.op.fails == "maybe"
    if type(last := expr.arguments[-1]) is not ir.Constant:
        return True
    return last.value in (0, "0") if expr.op.fails == "on zero" else str(last.value).startswith("-")


def may_fail(expr: ir.Expr) -> bool:
    if type(expr) is ir.Local or type(expr) is ir.Constant:
        return False
    return _fails_itself(expr) or any(map(may_fail, children(expr)))


def is_harmless(expr: ir.Expr, types: Mapping[str, Type]) -> bool:
    """Whether it can be evaluated without the tests that stand before it: it is arithmetic on what is never none."""
    if type(expr) is ir.Apply:
        return expr.op in _HARMLESS and not _fails_itself(expr) and all(is_harmless(x, types) for x in expr.arguments)
    return types.get(expr.name) in ("int", "bool") if type(expr) is ir.Local else type(expr) is ir.Constant


def checks(expr: ir.Expr) -> list[ir.Expr]:
    """The parts of an unread expression that can fail, each with the conditions under which it is evaluated."""
    if not may_fail(expr):
        return []
    if type(expr) is not ir.Apply or expr.op.lazy or _fails_itself(expr):
        return [expr]
    return [check for child in expr.arguments for check in checks(child)]


class Risks:
    """Decides which checks a plan holds.

    Together they may read far more than the question does. Any failure but that of a `require` ends the whole question
    and changes no chance, so each can be ruled out by a run of its own. Such a run holds `only` some.
    """

    def __init__(self, graph: Graph, only: frozenset[Risk] | None = None) -> None:
        self.graph, self.only = graph, only
        self.costly: dict[Risk, None] = {}
        """The risks of the checks that read more than the rest of their plan, whether it holds them or not."""

    def keeps(self, check: ir.Expr) -> bool:
        """For a check that reads more than the rest of its plan."""
        parts = list(_failing_parts(check))
        if any(map(self._may_require, parts)):
            return True
        risks = dict.fromkeys(map(_risk, parts))
        self.costly |= risks
        return self.only is None or not self.only.isdisjoint(risks)

    def may_require(self, trees: Sequence[Struct]) -> bool:
        """Whether a `require` may fail in what some expressions or statements call."""
        for source in [tree.source for tree in trees if isinstance(tree, ir.Sample)]:
            if isinstance(source, ir.Result) and source.function.kind in ("steps", "decision"):
                if self.graph.requires(source.function.id):
                    return True
            elif not isinstance(source, (ir.Total, ir.Faces, ir.Cards, ir.Pick, ir.Place)):
                return True
        return any(self._may_require(x) for x in expressions(trees) if isinstance(x, (ir.Apply, ir.Call, ir.Odds)))

    def _may_require(self, part: ir.Apply | ir.Call | ir.Odds) -> bool:
        match part:
            case ir.Apply(op=Op.FILL, type=RowType(table=id)) | ir.Call(function=ir.Ref(kind="steps" | "stat", id=id)):
                return self.graph.requires(id)
            case ir.Apply(op=Op.DICE_OF):
                return self.graph.requires(table_id(part.arguments[0]))
        return type(part) is ir.Odds


def _failing_parts(expr: ir.Expr) -> Iterator[ir.Apply | ir.Call | ir.Odds]:
    if isinstance(expr, (ir.Apply, ir.Call, ir.Odds)) and _fails_itself(expr):
        yield expr
    for child in children(expr):
        yield from _failing_parts(child)


def _risk(part: ir.Apply | ir.Call | ir.Odds) -> Risk:
    table = part.type.table if type(part.type) is RowType else ""
    return (part.op, part.names, table) if isinstance(part, ir.Apply) else (part.function, (), table)
