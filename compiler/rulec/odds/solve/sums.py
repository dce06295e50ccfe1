"""Finds the numbers in states that are only added to."""

from __future__ import annotations

from collections.abc import Sequence

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.walk import free_names
from rulec.odds.analysis.cfg import Span
from rulec.odds.analysis.drifts import Differs, drift_of
from rulec.odds.analysis.liveness import Live
from rulec.odds.solve.flows import Act, Addend, Step
from rulec.pack.type_facts import is_whole
from rulec.pack.types import RangeType, Type


def counters(loop: Span, steps: dict[int, Step], checked: bool = False) -> dict[str, Type]:
    """What a loop only adds to or takes from, and reads for nothing else but on its way out of the function."""
    added: dict[str, Type] = {}
    used: set[str] = set()
    read: list[ir.Expr | None] = []
    for step in map(steps.__getitem__, range(loop.first, loop.end)):
        if step.result or step.failure:
            continue
        read += [step.test, *(step.act.arguments if step.act else ())]
        used.update(step.act.names if step.act else ())
        for name, value in step.lets:
            if (gains := _gains(name, _sum_in(name, value) if checked else value)) is None:
                used.add(name)
            else:
                added[name] = value.type
            read += [value] if gains is None else gains
    if added.keys() - used:
        used.update(*[free_names(part) for part in read if part])
    return {name: kind for name, kind in added.items() if name not in used}


def _sum_in(name: str, value: ir.Expr) -> ir.Expr:
    """Without its check against `0..`. What passes that when it is added to 0 passes with any other tally."""
    match value:
        case ir.Apply(op=Op.CONVERT, arguments=[ir.Apply(op=Op.ADD, arguments=[ir.Local() as own, _]) as total]):
            return total if own.name == name and own.type == value.type == RangeType(0, None) else value
    return value


def _gains(name: str, value: ir.Expr) -> list[ir.Expr] | None:
    """All the rest of an expression that is a variable and something more."""
    if type(value) is not ir.Apply:
        return [] if type(value) is ir.Local and value.name == name else None
    if value.op is Op.IF:
        test, then, otherwise = value.arguments
        one, other = _gains(name, then), _gains(name, otherwise)
        return None if one is None or other is None else [test, *one, *other]
    if value.op is Op.ADD or value.op is Op.SUBTRACT:
        left, right = value.arguments
        if (gains := _gains(name, left)) is not None:
            return [*gains, right]
        if value.op is Op.ADD and (gains := _gains(name, right)) is not None:
            return [left, *gains]
    return None


def tallies(loop: Span, steps: dict[int, Step]) -> list[str]:
    return [name for name, kind in counters(loop, steps, True).items() if is_whole(kind)]


def addends(act: Act, state: Sequence[str | None], step: Step, onward: list[Live]) -> list[Addend]:
    """Those of a node, given its first step and what is read after that."""
    found: dict[int, Addend] = {}
    state = [None if name in act.names else name for name in state]
    for part, name in enumerate(act.names):
        if added := _added_to(name, state, step, onward):
            found.setdefault(added[0], Addend(part if act.unpacks else None, *added))
    return list(found.values())


def _added_to(outcome: str, state: Sequence[str | None], step: Step, onward: list[Live]) -> tuple[int, int] | None:
    ends = [part for part in (step.test, step.failure, *(step.result or ())) if part]
    first = next((x for x in [value for _, value in step.lets] + ends if outcome in free_names(x)), None)
    for name in sorted(free_names(first).intersection(state)) if first else ():
        for sign in (1, -1):
            # To add to the outcome is the same as to add to the number, so one may be moved to the other.
            drifts = {name: sign, outcome: -1}
            try:
                for variable, value in step.lets:
                    drifts[variable] = drift_of(value, drifts)
                kept = [each for each, drift in drifts.items() if drift and any(each in live for live in onward)]
                if not (kept or any(drift_of(part, drifts) for part in ends)):
                    return state.index(name), sign
            except Differs:
                pass
    return None
