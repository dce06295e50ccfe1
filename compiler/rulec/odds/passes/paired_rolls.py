"""Two rolls of which only the difference is read, as in a contest, or only the sum, become one roll."""

from __future__ import annotations

from collections import Counter

from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.walk import assigned, children, inside_changed, statements
from rulec.odds.analysis.drifts import Differs, drift_of
from rulec.odds.analysis.trees import Body, Source, Statement, blocks
from rulec.pack.analysis.dice_spans import is_endless
from rulec.runtime.values.dice import Dice

MOST_PIPS = 400


def has_pairs(body: Body) -> bool:
    return any(sum([_plain_dice(each) is not None for each in block]) > 1 for block in blocks(body))


def paired(body: Body, parameters: tuple[str, ...]) -> Body:
    """The second roll moves up to the first."""
    flat = list(statements(body))
    times_set = Counter([*parameters, *map(assigned, flat)])

    def block(part: Body) -> Body:
        result = [inside_changed(each, block) for each in part]
        acts = [at for at, each in enumerate(part) if not isinstance(each, ir.Let)]
        one = acts[0] if acts else 0
        for other in acts[1:]:
            first, second = result[one], result[other]
            if (
                isinstance(first, ir.Sample)
                and isinstance(second, ir.Sample)
                and times_set[first.name] + times_set[second.name] == 2
                and (source := both(first, second))
            ):
                result[one] = replace(first, source=source)
                result[other] = ir.Let(second.line, second.name, ir.Constant("int", 0))
            one = other
        return result

    def both(first: ir.Sample[Source], second: ir.Sample[Source]) -> Source | None:
        ours, theirs = _plain_dice(first), _plain_dice(second)
        if ours and theirs and all(_is_small(Dice.parse(str(dice.value))) for dice in (ours, theirs)):
            for op, drift in ((Op.SUBTRACT_DICE, 1), (Op.ADD_DICE, -1)):
                if _unmoved({first.name: 1, second.name: drift}, flat, times_set):
                    return ir.Total(apply("dice", op, ours, theirs))
        return None

    return block(body)


def _plain_dice(statement: Statement) -> ir.Constant | None:
    if isinstance(statement, ir.Sample) and type(statement.source) is ir.Total:
        return statement.source.dice if type(statement.source.dice) is ir.Constant else None
    return None


def _is_small(dice: Dice) -> bool:
    """Together they must stay within the limits on one roll, and leave as little unresolved."""
    return not is_endless(dice) and sum([term.count * term.die.sides for term in dice.terms]) <= MOST_PIPS


def _unmoved(drifts: dict[str, int], flat: Body, times_set: Counter[str | None]) -> bool:
    """Whether the statements do the same if each of some variables moves by its multiple of any one number."""
    try:
        for statement in flat:
            for expr in children(statement):
                if drift := drift_of(expr, drifts):
                    if type(statement) is not ir.Let or times_set[statement.name] > 1:
                        return False
                    drifts[statement.name] = drift
    except Differs:
        return False
    return True
