"""The conditions under which a run comes to the code that is being traced, and the ways in which runs end early."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Final, NamedTuple

from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.walk import children
from rulec.odds.budget import Budget
from rulec.odds.solve.circuit.forms import high, negation, plus, same, within
from rulec.odds.solve.circuit.lists import is_plain
from rulec.odds.solve.circuit.nodes import Form, Node, Number, Stop, Unsupported
from rulec.odds.solve.circuit.values import MOST_TABULATED, Function, Values, are_known, attempted
from rulec.odds.solve.circuit.ways import Met, Way
from rulec.odds.solve.plan import Planner
from rulec.pack import types as t
from rulec.pack.type_facts import is_whole

DEAD: Final = object()
"""In place of the value of code that no run gets through."""
FEW_CASES = 200
_OF_DICE = frozenset((Op.ADD_DICE, Op.SUBTRACT_DICE, Op.REROLL, Op.EXPLODE))
"""What the order of dice cannot change the odds of."""


class DeadEnd(Exception):
    """Every run that comes here has ended."""


class Endings(NamedTuple):
    """The runs that have ended so far."""

    failed: Number = 0
    why: Number = 0
    """The place, from 1, of the message of the `require` that failed."""
    checks: tuple[Node, ...] = ()
    """Each is true if a run meets any other error."""


class Paths(Values):
    def __init__(self, planner: Planner, budget: Budget, what: str, way: Way) -> None:
        super().__init__(budget, what)
        self.planner, self.program = planner, planner.program
        self.way, self.met = way, Met()
        self.here: Number = True
        """Whether a run that entered this function comes to this statement."""
        self.outer: list[Number] = []
        """Each is above 0 in the runs that come here."""
        self.endings = Endings()
        self.messages: list[str] = []
        self.makers: dict[t.RecordType, Function] = {}
        self._compiled: dict[int, tuple[Function, ir.Expr]] = {}

    def stopped(self, why: str | None, test: Number) -> None:
        if not high(test) or not all(map(high, self.outer)):
            return
        failed, code, checks = self.endings
        conditions = [self.at_least(each, 1) for each in (self.here, *self.outer[::-1], negation(failed))]
        if any(same(negation(test), condition) for condition in conditions):
            return
        test = reduce(self.both, conditions, test)
        if why is not None:
            self.messages += [why] * (why not in self.messages)
            code = within(plus(code, test, self.messages.index(why) + 1), 0, len(self.messages))
            self.endings = Endings(within(plus(failed, test), 0, 1), code, checks)
        elif isinstance(test, Form):
            check = self.made("check", (self.exactly(test),), kind="check")
            self.endings = Endings(failed, code, checks if check in checks else (*checks, check))
        elif test:
            raise Unsupported

    def under(self, conditions: Sequence[Number], work: Function, *arguments: object) -> object:
        depth = len(self.outer)
        self.outer += conditions
        try:
            return work(*arguments)
        except DeadEnd:
            return DEAD
        finally:
            del self.outer[depth:]

    def branched(self, test: Number, first: Callable[[], object], second: Callable[[], object]) -> object:
        if not isinstance(test, Form):
            return first() if test else second()
        ours, theirs = self.under([test], first), self.under([negation(test)], second)
        if ours is theirs is DEAD:
            raise DeadEnd
        return theirs if ours is DEAD else ours if theirs is DEAD else self.one_of(test, ours, theirs)

    def compiled(self, expr: ir.Apply | ir.Call) -> Function:
        """An operation, as a function of its operands."""
        if (found := self._compiled.get(id(expr))) is None:
            operands = tuple([ir.Local(part.type, f"%{place}") for place, part in enumerate(expr.arguments)])
            function = self.planner.compiled(replace(expr, arguments=operands), [each.name for each in operands])
            self._compiled[id(expr)] = found = function, expr
        return found[0]

    def run(self, expr: ir.Apply | ir.Call, arguments: Sequence[object], fails: bool) -> object:
        """Any operation, by the code that the runtime has for it."""
        types = [part.type for part in children(expr)]
        if are_known(arguments):
            return self.certain(self.compiled(expr), list(map(self.whole, arguments, types)), fails)
        self.keep_spelling(arguments, types, isinstance(expr, ir.Apply) and expr.op in _OF_DICE)
        if expr.type != "dice" and self.program.lowered.representations.vary(expr.type):
            raise Unsupported
        numbers = is_whole(expr.type) or expr.type == "bool"
        most = MOST_TABULATED if numbers or fails else 0 if expr.type == "text" else FEW_CASES
        return self.applied(self.compiled(expr), arguments, types, numbers, most, fails)

    def certain(self, function: Function, arguments: Sequence[object], fails: bool) -> object:
        found = attempted(function, arguments)
        if not isinstance(found, Stop):
            return found
        if not fails:
            return None  # It was handed none for what nothing reads, so nothing reads this.
        self.stopped(found.why, True)
        raise DeadEnd

    def keep_spelling(self, values: Sequence[object], types: Sequence[t.Type], dice: bool = False) -> None:
        """A circuit merges equal values, so it reads none that can be equal and yet print differently."""
        vary = self.program.lowered.representations.vary
        for value, kind in zip(values, types, strict=True):
            if are_known([value]) or not vary(kind) or (dice and kind == "dice"):
                continue
            if not (isinstance(value, Node) and value.spread and all(is_plain(each) for each, _ in value.spread)):
                raise Unsupported
