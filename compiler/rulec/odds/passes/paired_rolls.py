"""Two rolls of which only the difference is read, as in a contest, or only the sum, become one roll."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.walk import assigned, children, free_names, inside_changed, statements
from rulec.odds.analysis.drifts import Differs, drift_of
from rulec.odds.analysis.fallibility import may_fail
from rulec.odds.analysis.trees import Body, Source, Statement, locals_read
from rulec.odds.analysis.walks import is_walk
from rulec.pack.analysis.dice_spans import is_endless
from rulec.pack.type_facts import is_whole
from rulec.runtime.values.dice import Dice

MOST_PIPS = 400


def has_pairs(flat: Body, loops: bool) -> bool:
    return sum([_is_number(each) if loops else _plain_dice(each) is not None for each in flat]) > 1


def paired(body: Body, parameters: tuple[str, ...], outline: Callable[[Body], ir.Result | None]) -> Body:
    """Plain dice are joined anywhere. In a walk any others become one call, by `outline`, which all turns share.

    The second roll moves up to the first. If it may fail, it must pass nothing else that may.
    """
    flat: Body = list(statements(body))
    times_set = Counter([*parameters, *map(assigned, flat)])

    def changed(statement: Statement, in_walk: bool) -> Statement:
        # A `partial` would take native stack for each `else if`, of which Pyodide has little.
        return inside_changed(statement, lambda part: block(part, in_walk))

    def block(part: Body, in_walk: bool) -> Body:
        result = [changed(each, in_walk or is_walk(each, body, parameters)) for each in part]
        acts = [at for at, each in enumerate(part) if not isinstance(each, ir.Let)]
        one = acts[0] if acts else 0
        for other in acts[1:]:
            first, second = result[one], result[other]
            if (
                isinstance(first, ir.Sample)
                and isinstance(second, ir.Sample)
                and times_set[first.name] + times_set[second.name] == 2
                and free_names(second).isdisjoint(map(assigned, result[one:other]))
                and (_plain_dice(second) or not any(type(x) is ir.Let and may_fail(x.value) for x in result[one:other]))
                and (source := both(first, second, in_walk))
            ):
                result[one] = replace(first, source=source)
                result[other] = ir.Let(second.line, second.name, ir.Constant("int", 0))
                if type(source) is ir.Result:
                    continue
            one = other
        return result

    def both(first: ir.Sample[Source], second: ir.Sample[Source], in_walk: bool) -> Source | None:
        ours, theirs = _plain_dice(first), _plain_dice(second)
        small = ours and theirs and all(_is_small(Dice.parse(str(dice.value))) for dice in (ours, theirs))
        if not (small or (in_walk and _is_number(first) and _is_number(second))):
            return None
        for of_dice, op, drift in ((Op.SUBTRACT_DICE, Op.SUBTRACT, 1), (Op.ADD_DICE, Op.ADD, -1)):
            if _unmoved({first.name: 1, second.name: drift}, flat, times_set):
                if small and ours and theirs:
                    return ir.Total(apply("dice", of_dice, ours, theirs))
                read = locals_read(flat)
                if all(x.name in read and is_whole(read[x.name].type) for x in (first, second)):
                    total = apply("int", op, read[first.name], read[second.name])
                    return outline([first, second, ir.Return(second.line, total)])
        return None

    return block(body, False)


def _is_number(statement: Statement) -> bool:
    """Whether it may be a roll that gives one."""
    return isinstance(statement, ir.Sample) and isinstance(statement.source, (ir.Total, ir.Result))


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
