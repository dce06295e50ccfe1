"""Races: `while` loops that test several things which do not bear on each other, as `while a < 100 and b < 100` may.

If each is tested by a node of its own, they stay apart as factors.
"""

from __future__ import annotations

from itertools import combinations

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.walk import assigned, free_names, statements
from rulec.odds.analysis.trees import Source


def separate_tests(loop: ir.Loop[Source]) -> list[ir.Expr]:
    """The parts of the test with which the loop begins, each of which must hold. None, unless it is a race."""
    match body := loop.body:
        case [ir.If(test=ir.Apply(op=Op.NOT, arguments=[test]), then=[ir.Break()], otherwise=[]), *_]:
            tests = _parts(test)
        case _:
            return []
    if len(tests) < 2:
        return []
    flat = list(statements(body[1:]))
    changed = set(map(assigned, flat))
    groups: list[set[str]] = []
    for each in flat:
        tied = (free_names(each) | {name for x in statements([each]) if (name := assigned(x))}) & changed
        groups = [x for x in groups if not x & tied] + [tied.union(*[x for x in groups if x & tied])]
    reads = [{at for at, group in enumerate(groups) if group & free_names(test)} for test in tests]
    rolled = {each.name for each in flat if isinstance(each, ir.Sample)}
    runners = [read for read in reads if any(groups[at] & rolled for at in read)]
    return tests if any(x.isdisjoint(y) for x, y in combinations(runners, 2)) else []


def _parts(test: ir.Expr) -> list[ir.Expr]:
    match test:
        case ir.Apply(op=Op.AND):
            return [part for each in test.arguments for part in _parts(each)]
        case (
            ir.Apply(op=Op.LESS | Op.AT_MOST, arguments=[ir.Apply(op=Op.MAX) as best, bound])
            | ir.Apply(op=Op.GREATER | Op.AT_LEAST, arguments=[ir.Apply(op=Op.MIN) as best, bound])
        ) if all(type(each) is ir.Local for each in best.arguments):
            return [apply("bool", test.op, each, bound) for each in best.arguments]
    return [test]
