"""Rolls and draws on tables as one act of chance each, where that is possible.

The states that wait for them are then not multiplied by totals and rows of which little is read.
A decision is no act of chance here: it takes its usual answer. Notes for the trace are dropped.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import cast

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.table_rolls import expanded
from rulec.ir.walk import samples_changed, without_notes
from rulec.odds.analysis.trees import Body
from rulec.pack.types import RowType


def as_single_acts(body: list[ir.Statement[ir.Source]], outline: Callable[[Body], ir.Result] | None) -> Body:
    """`outline` makes a function of some statements. Without it, rolls are expanded where they stand."""

    def acts(sample: ir.Sample[ir.Source]) -> Body:
        line, name, roll = sample.line, sample.name, sample.source
        if type(roll) is ir.Decide:
            return [ir.Let(line, name, ir.Apply(roll.usual.type, Op.USUAL, (roll.options, roll.usual), (roll.id,)))]
        if type(roll) is not ir.TableRoll:
            return cast(Body, [sample])
        steps = cast(Body, without_notes(expanded(sample)))
        match roll, steps[0]:
            case ir.TableRoll(dice=None, id=id), ir.Let(name=count):
                # Different rows of a catalogue are a hand from a deck that has one of each.
                return [steps[0], ir.Shuffle(line, id), ir.Sample(line, name, ir.Cards(id, ir.Local("int", count)))]
            case ir.TableRoll(cells="rolled", count=None, id=id), _ if outline:
                return [ir.Sample(line, name, outline([*steps, ir.Return(line, ir.Local(RowType(id), name))]))]
        return steps

    return samples_changed(body, acts, notes=False)
