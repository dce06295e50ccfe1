"""Traces pure expressions: what is known is worked out, and the rest becomes nodes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from operator import add, eq, ge, gt, le, lt, ne, sub

from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.walk import free_names
from rulec.odds.analysis.invariants import hoisted
from rulec.odds.analysis.trees import item_type
from rulec.odds.solve.circuit import lists
from rulec.odds.solve.circuit.forms import high, negation, same
from rulec.odds.solve.circuit.lists import Bag, Entries, Entry, size_of
from rulec.odds.solve.circuit.nodes import UNSET, Form, Node, Number, OrderIsRead, Unsupported
from rulec.odds.solve.circuit.operations import NO_RULE, Operations, is_number
from rulec.odds.solve.circuit.paths import DEAD
from rulec.odds.solve.circuit.values import Function, are_known, lacks_none
from rulec.pack.type_facts import present
from rulec.runtime.values.compound import Choice, Row
from rulec.runtime.values.dice import Dice

Scope = dict[str, object]
LONG_LIST = 30
"""A longer list that is all known is left to compiled code."""
_LAZY = frozenset((Op.AND, Op.OR, Op.IF, Op.OTHERWISE))
_PLAIN: dict[Op, Function] = {
    Op.EQUAL: eq, Op.NOT_EQUAL: ne, Op.LESS: lt, Op.AT_MOST: le, Op.GREATER: gt, Op.AT_LEAST: ge, Op.ADD: add,
    Op.SUBTRACT: sub,
}  # fmt: skip


class Expressions(Operations):
    def inlined(self, name: ir.Ref, arguments: Sequence[object], otherwise: Callable[[], object]) -> object:
        raise NotImplementedError

    def value(self, expr: ir.Expr, scope: Scope) -> object:
        if isinstance(expr, ir.Local):
            if (held := scope.get(expr.name)) is UNSET:
                raise Unsupported
            return held
        if isinstance(expr, ir.Constant):
            return expr.value if expr.type == "int" else self._constant(expr)
        self.budget.spend(10, self.what)
        if isinstance(expr, ir.Comprehension):
            return self._comprehension(expr, scope)
        if type(expr) is ir.Apply and expr.op in _LAZY:
            return self._lazy(expr, scope)
        arguments = [self.value(part, scope) for part in expr.arguments]
        if type(expr) is ir.Apply:
            if expr.op in _PLAIN and type(arguments[0]) is type(arguments[1]) is int:
                return _PLAIN[expr.op](*arguments)
            if (
                expr.op in (Op.EQUAL, Op.NOT_EQUAL)
                and type(arguments[0]) is type(arguments[1])
                and isinstance(arguments[0], (Choice, Row))
            ):
                return _PLAIN[expr.op](*arguments)
            if Node in map(type, arguments) and not _takes_none(expr):
                arguments = list(map(_narrowed, arguments, expr.arguments))
            found = self._by_rule(expr, arguments)
            return self.run(expr, arguments, expr.op.fails != "never") if found is NO_RULE else found
        if not isinstance(expr, ir.Call):
            raise Unsupported
        call = partial(self.run, expr, arguments, True)
        body = None if are_known(arguments) else self.program.lowered.body_of(expr.function)
        return self.inlined(body, arguments, call) if body else call()

    def _constant(self, expr: ir.Constant) -> object:
        value = expr.value
        if value is None or expr.type == "text" or (isinstance(value, int) and is_number(present(expr.type))):
            return value
        return Dice.parse(str(value)) if expr.type == "dice" else self.planner.constant(expr)

    def _lazy(self, expr: ir.Apply, scope: Scope) -> object:
        first, *others = expr.arguments
        second, *third = [partial(self.value, part, scope) for part in others]
        if expr.op is Op.OTHERWISE:
            if type(first) is ir.Apply and first.op is Op.FIRST and lacks_none(item_type(first.arguments[0].type)):
                items = self.value(first.arguments[0], scope)
                if isinstance(items, Bag):
                    return self._first(items, second)
                held = self.run(first, [items], False)
            else:
                held = self.value(first, scope)
            if not isinstance(held, Node):
                return second() if held is None else held
            there, some = held.maybe or (self.test(self.lookup(lambda value: value is not None, held, True)), held)
            return self.branched(there, lambda: self._numeric(some, expr.type), second)
        test = self.test(self.value(first, scope))
        if expr.op is Op.IF:
            return self.branched(test, second, third[0])
        goes_on = test if expr.op is Op.AND else negation(test)
        if not high(goes_on) or (rest := self.under([goes_on], second)) is DEAD:
            return test
        if expr.op is Op.AND and (beats := self._beats_both(test, self.test(rest))) is not None:
            return beats
        return (self.both if expr.op is Op.AND else self.either)(test, self.test(rest))

    def _beats_both(self, first: Number, second: Number) -> Number | None:
        """A die of some rank that is above two others is above the greater. That is settled at one face."""
        if not (isinstance(first, Form) and isinstance(second, Form) and first.versus and second.versus):
            return None
        (more, less, ties), (also, other, more_ties) = first.versus, second.versus
        if not all(isinstance(die, Form) and die.reaches for die in (more, less, also, other)) or ties != more_ties:
            return None
        if same(more, also):
            return self._versus(more, self.extreme(less, other, True), ties)
        return self._versus(self.extreme(more, also, False), less, ties) if same(less, other) else None

    def _comprehension(self, expr: ir.Comprehension, scope: Scope) -> object:
        source = self.value(expr.source, scope)
        if type(source) is tuple and len(source) > LONG_LIST:
            names = sorted(free_names(expr))
            if are_known(given := [scope.get(name) for name in names]):
                return self.certain(self.planner.compiled(expr, names), given, True)
        if source is None:
            return None
        bag, scope, traced = self.bag(source, expr.source.type), dict(scope), False
        if len(bag.entries) > 2 and not are_known(map(scope.get, free_names(replace(expr, source=ir.NONE)))):
            bag, once = lists.gathered(self, bag), dict[str, ir.Expr]()
            prefix, varying = f"%once{len(scope)}_", {expr.variable}
            # The first `require` that fails gives the message, so nothing that may fail goes ahead of one.
            free = not self.planner.risks.may_require([expr])
            test = expr.test and hoisted(expr.test, varying, once, prefix, free)
            item = expr.item and hoisted(expr.item, varying, once, prefix, free and not test)
            expr = replace(expr, test=test, item=item)
            for name, tree in once.items():
                scope[name] = self.under([size_of(self, bag)], self.value, tree, scope)
                if scope[name] is DEAD:
                    return ()

        def part(tree: ir.Expr, conditions: Sequence[Number]) -> object:
            found = self.under([*conditions, not traced], self.value, tree, scope)
            return self._numeric(found, tree.type) if type(found) is Node else found

        def change(entries: Entries) -> Entries:
            made = []
            for item, copies, gate in entries:
                scope[expr.variable] = item
                if expr.test:
                    passes = part(expr.test, (copies, gate))
                    if passes is False or passes is DEAD:
                        continue
                    gate = gate if passes is True else self.both(gate, self.test(passes))
                if high(gate) and (item := part(expr.item, (copies, gate)) if expr.item else item) is not DEAD:
                    made.append(Entry(item, copies, gate))
            return made

        def image(item: object) -> object:
            return found[0].item if (found := change([Entry(item)])) else DEAD

        why = self.endings.why
        made = bag.changed(expr.type, change)
        made.part_of, made.image = None if expr.item else bag, None if expr.test else (source, image)
        made.taken_from = made.part_of
        self.fails_in_order(bag, why)
        # Tracing it again, to put it in order, must end no run twice.
        traced = True
        return self.settled(made)

    def fails_in_order(self, bag: Bag, why: Number) -> None:
        """Of the items for which a `require` has failed since the endings were `why`, the first gives the message.

        It also hides any error in those after it.
        """
        if bag.arrange and self.endings.why is not why:
            raise OrderIsRead


def _takes_none(expr: ir.Apply) -> bool:
    """Whether an operand may be none though its type says not, as in what lowering and the passes make up."""
    return expr.op in (Op.IS_NONE, Op.IS_SOME, Op.RECORD) or (expr.op is Op.LIST and item_type(expr.type) == "nothing")


def _narrowed(value: object, tree: ir.Expr) -> object:
    """Where the type of what may be none says that it is not, a test has ruled that out."""
    return value.maybe[1] if type(value) is Node and value.maybe and lacks_none(tree.type) else value
