"""Takes the rolls out of a loop's turn. Each stretch of them becomes a call, which is handed as little as will do.

Its odds are then worked out once for many states, by a circuit if it reads a pool, and each state meets only what
comes of all its rolls together.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count
from typing import Any

from msgspec import Struct

from rulec.ir import nodes as ir
from rulec.ir.module import Module
from rulec.ir.operations import Op
from rulec.ir.walk import assigned, expressions, free_names, inside_changed, rebuilt, statements, statements_changed
from rulec.odds.analysis.binding_times import has_few_values, in_dice, only_taking
from rulec.odds.analysis.fallibility import is_harmless
from rulec.odds.analysis.live_names import (
    NO_NAMES,
    Names,
    blocks_changed,
    live_after_turn,
    live_along,
    live_before,
    varying_in,
)
from rulec.odds.analysis.many_rolls import holds_many_rolls, reads_pool_whole
from rulec.odds.analysis.reads import summarised
from rulec.odds.analysis.trees import (
    Body,
    Statement,
    appended_to,
    copied_with,
    has_rolls,
    loops_that_roll,
    rolls_pool,
    summary_in,
)
from rulec.odds.analysis.walks import is_walk
from rulec.odds.passes.slicing import Inseparable, Setting, Slices, is_sum, sliced
from rulec.pack import types as t
from rulec.pack.type_facts import bounds, is_whole, optional, present

STRETCH = "%stretch"
LONGEST = 300
"""The most statements in a stretch."""
FEW_VALUES = 8
MOST_NUMBERS = 1
"""With more among its arguments, nearly each state would make a call of its own."""


class Host(Struct):
    module: Module
    outline: Callable[[Body, tuple[ir.Local, ...]], ir.Result]
    """Makes a function of some statements and the variables that they are handed."""
    decks: Callable[[Body], Sequence[str]]
    may_require: Callable[[Sequence[Struct]], bool]


class Stretches:
    def __init__(self, body: Body, function: ir.Function[Any], host: Host) -> None:
        self.body, self.parameters, self.host = body, function.parameters, host
        self.prefixes = (f"{STRETCH}{function.name.part}_{number}_" for number in count())
        """For new variables. The function may itself be a stretch."""
        self.varying = varying_in(body)

    def as_calls(self) -> Body:
        return self._block(self.body, NO_NAMES, NO_NAMES, None)

    @cached_property
    def types(self) -> dict[str, t.Type]:
        """A variable has a narrower type behind a test."""
        return {name: _widest(kinds) for name, kinds in self._seen.items()}

    @cached_property
    def small(self) -> set[str]:
        """The numbers that are mostly said to have few values, as the fields of records may be."""
        spans = {name: [high - low for low, high in map(bounds, kinds)] for name, kinds in self._seen.items()}
        return {name for name, some in spans.items() if sum([span < FEW_VALUES for span in some]) * 2 > len(some)}

    @cached_property
    def unlisted(self) -> set[str]:
        """The pools that are only read through readers. To hand one to a call, or back from it, would list it."""
        flat = list(statements(self.body))
        if not any(map(rolls_pool, flat)):
            return set()
        pools = [each for each in statements(summarised(self.body)) if summary_in(each)]
        return set[str]().union(*[copied_with(assigned(each) or "", flat) for each in pools])

    @cached_property
    def _seen(self) -> dict[str, list[t.Type]]:
        flat = list(statements(self.body))
        seen: dict[str, list[t.Type]] = defaultdict(list)
        for local in expressions(flat):
            if type(local) is ir.Local:
                seen[local.name].append(local.type)
        for let in flat:
            if type(let) is ir.Let:
                seen[let.name].append(let.value.type)
        return seen

    def _block(self, body: Body, after: Names, at_break: Names, carried: Names | None) -> Body:
        """`carried` has what a turn hands on to the next. Outside turns it is None, or empty after a walk."""
        if not has_rolls(body):
            return body
        live, result, at = live_along(body, after, at_break), Body(), 0
        while at < len(body):
            statement, rolls = body[at], has_rolls([body[at]])
            if rolls and carried is not None:
                start = self._start(body, at, result, carried)
                end = _end(body, start, at, live, after | at_break)
                if found := self._longest(body[start:end], at - start, live[start:], at_break, carried):
                    result[len(result) - at + start :], at = found[1], start + found[0]
                    continue
            at += 1
            inner = carried
            if rolls and isinstance(statement, (ir.Each, ir.Loop)):
                walks, inner = is_walk(statement, self.body, self.parameters), live_after_turn(statement, live[at])
                inner = inner & self.varying if walks or self._stays(statement, inner) else None
                carried = NO_NAMES if carried is None and walks else carried
            result.append(self._inside(statement, live[at], at_break, inner))
        return result

    def _inside(self, statement: Statement, after: Names, at_break: Names, carried: Names | None) -> Statement:
        return blocks_changed(statement, lambda body, x, y: self._block(body, x, y, carried), after, at_break)

    def _stays(self, loop: Statement, onward: Names) -> bool:
        """Of a loop that is no walk: whether it is left to the machine, and not to a circuit or to `repeats`."""
        changed = onward & set(map(assigned, statements([loop])))
        return len(changed) > 1 and not holds_many_rolls([loop], self.host.module)

    def _start(self, body: Body, at: int, done: Body, carried: Names) -> int:
        """What is set to the same on every turn, just before the rolls, is set within the call and is no argument."""
        start = at
        while start and len(done) > at - start and type(let := body[start - 1]) is ir.Let:
            if done[start - at - 1] is not let or let.name in carried or free_names(let) & self.varying:
                break
            start -= 1
        return start

    def _longest(
        self, stretch: Body, first_roll: int, live: list[Names], at_break: Names, carried: Names
    ) -> tuple[int, Body] | None:
        """How many of the statements a call replaces, and what stands for them then."""
        end = next((at for at, each in enumerate(stretch) if self.host.decks([each])), len(stretch))
        while end > first_roll and len(list(statements(stretch[:end]))) <= LONGEST:
            try:
                made = self._called(stretch[:end], live[end], at_break, carried)
                return (end, made) if made else None
            except Inseparable as error:
                end = error.place
        return None

    def _called(self, stretch: Body, after: Names, at_break: Names, carried: Names) -> Body | None:
        prefix, samples = next(self.prefixes), _samples(stretch)
        pooled = any(map(rolls_pool, samples)) and reads_pool_whole(summarised(stretch))
        pooled = pooled or _gathers(stretch, after | at_break)
        if not (pooled or (carried and len(samples) > 1)):
            return None
        before, stretch = self._hoisted(stretch, prefix)
        changed = set(map(assigned, statements(stretch)))
        inputs = live_before(stretch, after & changed, at_break & changed)
        if not self.unlisted.isdisjoint(inputs | (changed & (after | at_break))):
            return None
        taking = only_taking(stretch, inputs & self.varying, self.types)
        setting = Setting(inputs, after | at_break, self.types, self.host.may_require, prefix, at_any_size=pooled)
        parts: Slices | None
        try:
            parts = sliced(stretch, taking, setting)
        except Inseparable:
            if not pooled:
                raise
            # A pool must not be cut off from its readers, so the call is handed all but what it only adds to.
            parts = sliced(stretch, {name for name in taking if _only_added_to(name, stretch)}, setting)
        if not pooled and not self._is_shared(parts, carried, MOST_NUMBERS):
            parts = self._narrowed(stretch, setting, carried)
        if not parts or not parts.outputs:
            return None
        rolling, result = _returning(parts, prefix)
        given = sorted(live_before(rolling, NO_NAMES, NO_NAMES))
        call = self.host.outline(rolling, tuple([ir.Local(self.types[name], name) for name in given]))
        lets = [
            ir.Let(samples[0].line, each.name, ir.Apply(each.type, Op.FIELD, (result,), (f"v{at}",)))
            for at, each in enumerate(parts.outputs)
            if each is not result
        ]
        return [*before, ir.Sample(samples[0].line, result.name, call), *lets, *parts.applying]

    def _narrowed(self, stretch: Body, setting: Setting, carried: Names) -> Slices | None:
        """Without the state, if the rolls come to little before they meet it, as two that are subtracted do."""
        inputs = setting.inputs & self.varying
        try:
            parts = sliced(stretch, inputs - in_dice(stretch, inputs), setting)
        except Inseparable:
            return None
        little = len(parts.outputs) == 1 or all(has_few_values(each.type) for each in parts.outputs)
        return parts if little and self._is_shared(parts, carried, MOST_NUMBERS + 1) else None

    def _is_shared(self, parts: Slices, carried: Names, most: int) -> bool:
        """Whether many states would make the same call."""
        given = live_before(_returning(parts, "")[0], NO_NAMES, NO_NAMES)
        numbers = [
            name for name in given & self.varying if not (has_few_values(self.types[name]) or name in self.small)
        ]
        return bool(carried - given) and len(numbers) <= most

    def _hoisted(self, stretch: Body, prefix: str) -> tuple[Body, Body]:
        """Works out beforehand what is read of the state as it comes in, such as `health < 10`."""
        changed: set[str | None] = set()
        before: Body = []

        def hoisted(expr: ir.Expr) -> ir.Expr:
            if type(expr) is ir.Local or (read := free_names(expr)).isdisjoint(self.varying):
                return expr
            if not (expr.type == "bool" or is_whole(expr.type)) or read & changed or not is_harmless(expr, self.types):
                return expr if type(expr) is ir.Comprehension else rebuilt(expr, hoisted)
            name = next((x.name for x in before if type(x) is ir.Let and x.value == expr), f"{prefix}in{len(before)}")
            if name not in self.varying:
                before.append(ir.Let(stretch[0].line, name, expr))
                self.varying.add(name)
                self.types[name] = _widest([expr.type])
            return ir.Local(expr.type, name)

        result: Body = []
        for statement in stretch:
            if isinstance(statement, (ir.If, ir.Sample)):
                statement = rebuilt(statement, hoisted)
            changed.update(map(assigned, statements([statement])))
            result += statements_changed([statement], hoisted)
        return before, result


def _samples(body: Body) -> Body:
    return [each for each in statements(body) if type(each) is ir.Sample]


def _gathers(stretch: Body, lasting: Names) -> bool:
    """Whether a loop makes a list of rolls, as `roll 6 from symbols` does, that is done with when the stretch ends."""
    loops = [loop for loop in loops_that_roll(stretch) if type(loop) is ir.Each]
    made = {assigned(each) or "" for loop in loops for each in statements(loop.body) if appended_to(each)}
    flat = list(statements(stretch))
    return any(lasting.isdisjoint(copied_with(name, flat)) for name in made)


def _end(body: Body, start: int, first_roll: int, live: list[Names], lasting: Names) -> int:
    """A stretch ends where nothing that it has set is still in use, but for what outlasts the block."""
    end = first_roll + 1
    changed = set(map(assigned, statements(body[start:end])))
    while end < len(body) and (live[end] - lasting) & changed:
        changed.update(map(assigned, statements([body[end]])))
        end += 1
    return end


def _widest(kinds: list[t.Type]) -> t.Type:
    known = [kind for kind in map(present, kinds) if kind != ir.OPAQUE]
    found = next((kind for kind in known if not is_whole(kind)), "int" if known else ir.OPAQUE)
    return optional(found) if any(kind != present(kind) for kind in kinds) else found


def _only_added_to(name: str, body: Body) -> bool:
    uses = [each for each in statements(body) if name in {assigned(each), *free_names(each)}]
    return all(type(each) is ir.Let and each.name == name and is_sum(each.value, name) for each in uses)


def _returning(parts: Slices, prefix: str) -> tuple[Body, ir.Local]:
    """The function's body, which gives its one output or a record of them, and the variable that takes this."""
    names = tuple([f"v{at}" for at in range(len(parts.outputs))])
    kinds = [each.type if each.type in ("int", "bool") else optional(each.type) for each in parts.outputs]
    kind = t.RecordType(tuple(map(t.FieldType, names, kinds)))
    value = parts.outputs[0] if len(names) == 1 else ir.Apply(kind, Op.RECORD, tuple(parts.outputs), names)

    def block(body: Body) -> Body:
        return [ir.Return(x.line, value) if type(x) is ir.Return else inside_changed(x, block) for x in body]

    return block(parts.rolling), value if type(value) is ir.Local else ir.Local(kind, prefix)


def is_stretch(name: str) -> bool:
    """Whether a variable takes the record that a stretch gives. Only the lets that follow the call read that."""
    return name.startswith(STRETCH) and name.endswith("_")
