"""Lower bounds of whole numbers, as far as their text shows."""

from __future__ import annotations

from collections import Counter
from math import inf

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.walk import assigned
from rulec.odds.analysis.trees import Body
from rulec.pack import types as t
from rulec.pack.analysis.dice_spans import dice_totals
from rulec.runtime.values.dice import Dice

LARGEST = 2**32


class LowerBounds:
    def __init__(self, flat: Body, parameters: tuple[str, ...]) -> None:
        times_set = Counter([*parameters, *map(assigned, flat)])
        self.known: dict[str, float] = {}
        """Of the variables that are set in one place."""
        for each in flat:
            match each:
                case ir.Sample(source=ir.Total(dice=ir.Constant(value=str(text)))) if times_set[each.name] == 1:
                    self.known[each.name] = 0 if dice_totals(Dice.parse(text))[0][0] >= 0 else -inf
                case ir.Let() if times_set[each.name] == 1:
                    self.known[each.name] = self.of(each.value)

    def of(self, expr: ir.Expr) -> float:
        match expr:
            case ir.Constant(value=int(value)):
                return value if abs(value) < LARGEST else -inf
            case ir.Local() if self.known.get(expr.name, -inf) > -inf:
                return self.known[expr.name]
            case ir.Apply(op=Op.ADD):
                return sum(map(self.of, expr.arguments))
            case ir.Apply(op=Op.MAX | Op.MIN | Op.IF as op):
                return (max if op is Op.MAX else min)(map(self.of, expr.arguments[op is Op.IF :]))
            case ir.Apply(op=Op.FLOOR_DIVIDE, arguments=[top, ir.Constant(value=int(by))]) if by > 0:
                return 0 if self.of(top) >= 0 else -inf
        low = expr.type.low if isinstance(expr.type, t.RangeType) else None
        return -inf if low is None or abs(low) >= LARGEST else low
