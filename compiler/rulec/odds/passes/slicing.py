"""Program slicing: parts some statements into a function that rolls, and pure code that applies what it gave.

A variable is *late* if only the pure code has it. The function gives back the least that this code reads: the way that
each test went, the rolled parts of expressions, and for a late number the sum of what is added to it.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence, Set
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.walk import (
    assigned,
    children,
    free_names,
    inside_changed,
    rebuilt,
    samples_changed,
    statements,
    statements_changed,
)
from rulec.odds.analysis.drifts import Differs, drift_of
from rulec.odds.analysis.fallibility import is_harmless, may_fail
from rulec.odds.analysis.trees import Body, Source, Statement, appended_to, has_rolls, is_among, leaves
from rulec.pack import types as t
from rulec.pack.analysis.dice_spans import is_endless
from rulec.pack.type_facts import is_whole
from rulec.runtime.values.dice import Dice
from rulec.stack import with_stack_room

_CAPS = frozenset((Op.MIN, Op.MAX, Op.CLAMP, Op.CONVERT, Op.REMAINDER))
_TRUE = ir.Constant("bool", True)


class Inseparable(Exception):
    """Whether or what a statement rolls depends on a late variable, or its outcomes would multiply those before it."""

    def __init__(self, place: int) -> None:
        self.place = place
        """Which of the outermost statements that is."""


class _Again(Exception):
    """More is late than was thought."""


class Slices(Struct):
    rolling: Body
    """Each `Return` in it is still to be given the outputs."""
    applying: Body
    outputs: list[ir.Local]
    """Variables of the first, which the second reads under the same names."""


class Setting(Struct):
    inputs: Set[str]
    """The variables that are read before they are set, or that may be left as they were."""
    kept: Set[str]
    """Those that are read afterwards."""
    types: Mapping[str, t.Type]
    """Of each variable, at its widest."""
    may_require: Callable[[Sequence[Struct]], bool]
    prefix: str
    """For new variables."""
    at_any_size: bool
    """Whether rolls that go to different variables may be in one slice."""


class _Path(Struct):
    """What holds of all the ways to some statement."""

    gains: dict[str, ir.Local | None]
    """Only for late numbers that the pure code has read: the output that takes what is added since, if any."""
    outputs: set[tuple[str | None, frozenset[str]]]
    """Each rolled number among the outputs: the late number that gains it, if any, and what it was made of."""
    unsure: bool = False
    """Whether the pure code may have left."""
    fallible: bool = False
    """Whether it may have come to an error, which a later `require` must not hide."""

    def copy(self) -> _Path:
        return _Path(dict(self.gains), set(self.outputs), self.unsure, self.fallible)


def sliced(body: Body, late: Set[str], setting: Setting) -> Slices:
    """Whatever is set from those that are `late` becomes so too."""
    late = set(late)
    while True:
        try:
            return _Slicer(body, late, setting).slices()
        except _Again:
            pass


class _Slicer:
    def __init__(self, body: Body, late: set[str], setting: Setting) -> None:
        self.body, self.late, self.setting, self.types = body, late, setting, setting.types
        flat = list(statements(body))
        self.own = {name for name in map(assigned, flat) if name} - late
        """What only the function has, once it has set it."""
        self.places = {id(each): at for at, each in enumerate(flat)}
        self.last_set = {assigned(each): at for at, each in enumerate(flat)}
        self.last_read = {name: at for at, each in enumerate(flat) for name in free_names(each)}
        self.set_early: set[str] = set()
        self.outputs: list[ir.Local] = []
        self.unset: set[str] = set()
        """What the function may read without having set it, where the pure code has left."""
        self.ahead: dict[str, int] = {}
        """The rolls that are made before it is known whether they are needed, each with its `place`."""
        self.place = 0
        """Which of the outermost statements is under way."""
        self.first_gains: dict[str, ir.Local] = {}
        self.numbers = count()
        self.exits: Body | None = None
        """Within a loop of the function: what the pure code does if that ends the steps."""

    def slices(self) -> Slices:
        rolling: Body = []
        applying: Body = []
        path, line = _Path({}, set()), self.body[0].line
        for statement in self.body:
            if not self._block([statement], path, rolling, applying):
                break
            self.place += 1
        else:
            rolling.append(ir.Return(line, ir.NONE))
        copied = [ir.Local(self.types[name], name) for name in sorted(self.own & self.setting.kept)]
        unset = [*self.outputs, *copied, *[ir.Local(self.types[name], name) for name in sorted(self.unset)]]
        if any(each.type == ir.OPAQUE for each in unset):
            raise Inseparable(0)
        start: Body = [
            ir.Let(line, each.name, _nought(each.type)) for each in unset if each.name not in self.setting.inputs
        ]
        gains: Body = [_added(line, name, gain) for name, gain in self.first_gains.items()]
        return Slices(start + rolling, gains + applying, self.outputs + copied)

    def _block(self, body: Body, path: _Path, rolling: Body, applying: Body) -> bool:
        """Gives whether the statements may run to their end."""
        for statement in body:
            if type(statement) is ir.Spend:
                continue
            if isinstance(statement, (ir.Break, ir.Return, ir.Fail)):
                self._leave(statement, path, rolling, applying)
                return False
            if path.unsure or not self.late.isdisjoint(free_names(statement)):
                if path.unsure or not self._gained(statement, path, rolling, applying):
                    self._defer(statement, path, rolling, applying)
            elif path.fallible and self.setting.may_require([statement]):
                raise Inseparable(self.place)
            elif isinstance(statement, ir.If):
                if not self._if(statement, path, rolling, applying):
                    return False
            elif isinstance(statement, (ir.Each, ir.Loop)):
                self._loop(statement, path, rolling, applying)
            elif isinstance(statement, (ir.Let, ir.Sample)):
                self._set(statement, path, rolling, applying)
            else:
                raise Inseparable(self.place)
        return True

    def _set(self, statement: ir.Let | ir.Sample[Source], path: _Path, rolling: Body, applying: Body) -> None:
        name, line = statement.name, statement.line
        if isinstance(statement, ir.Sample) and self.exits is None:
            self._refuse_product(statement, path)
        appends = appended_to(statement) and self.exits is None and self.last_read[name] == self.places[id(statement)]
        if appends and name not in self.set_early:
            # The order of a list is followed only while it is a variable of its own.
            self._defer(statement, path, rolling, applying)
        elif name not in self.late:
            self.set_early.add(name)
            rolling.append(statement)
        elif isinstance(statement, ir.Let):
            self._defer(statement, path, rolling, applying)
        elif name in self.types:
            output = self._output(self.types[name])
            rolling.append(ir.Sample(line, output.name, statement.source))
            applying.append(ir.Let(line, name, output))
            path.gains[name] = None
            path.outputs.add((None, frozenset()))
        else:
            raise Inseparable(self.place)

    def _refuse_product(self, roll: Statement, path: _Path) -> None:
        """An output multiplies with the later ones, unless they go to the same sum or are made of the same rolls."""
        place = self.places[id(roll)]
        for name, rolled in () if self.setting.at_any_size else path.outputs:
            adds_more = name and self.last_set[name] > place and path.gains.get(name, True) is not None
            if not (adds_more or any(self.last_read[each] > place for each in rolled)):
                raise Inseparable(self.place)

    def _refuse_ahead(self, read: Set[str]) -> None:
        """Of a roll that is made whether or not it is needed, only tests may be given back."""
        if places := [self.ahead[name] for name in read if name in self.ahead]:
            raise Inseparable(min(places))

    def _gained(self, let: Statement, path: _Path, rolling: Body, applying: Body) -> bool:
        """Whether it adds to a late number, which the function can then sum up from 0. It may go on to cap the sum."""
        if type(let) is not ir.Let or let.name not in self.late or self.types[let.name] != "int":
            return False
        total = let.value
        while not (free_names(total) & self.late == {let.name} and is_sum(total, let.name)):
            inner = [part for part in children(total) if let.name in free_names(part)]
            if len(inner) != 1 or type(total) is not ir.Apply or total.op not in _CAPS:
                return False
            total = inner[0]
        if type(total) is ir.Local or self.setting.may_require([let]):
            return False
        gain = self._gain(let, path, applying)

        def from_zero(expr: ir.Expr) -> ir.Expr:
            return gain if is_among(expr, {let.name}) else rebuilt(expr, from_zero)

        rolling.append(ir.Let(let.line, gain.name, from_zero(total)))
        if rolled := free_names(total) & self.own:
            path.outputs.add((let.name, frozenset(rolled)))

        def capped(expr: ir.Expr) -> ir.Expr:
            return ir.Local("int", let.name) if expr is total else rebuilt(expr, capped)

        if total is not let.value:
            self._defer(ir.Let(let.line, let.name, capped(let.value)), path, rolling, applying)
        return True

    def _gain(self, let: ir.Let, path: _Path, applying: Body) -> ir.Local:
        """The pure code adds it as early as it can: at its start, or else just after it last read the number."""
        if let.name not in path.gains:
            self.first_gains[let.name] = self.first_gains.get(let.name) or self._output("int")
            return self.first_gains[let.name]
        if not (gain := path.gains[let.name]):
            gain = path.gains[let.name] = self._output("int")
            applying.append(_added(let.line, let.name, gain))
        return gain

    def _if(self, test: ir.If[Source], path: _Path, rolling: Body, applying: Body) -> bool:
        if type(test.test) is ir.Constant:
            return self._block(test.then if test.test.value else test.otherwise, path, rolling, applying)
        early, late = ir.If[Source](test.line, test.test, [], []), ir.If[Source](test.line, test.test, [], [])
        one, other = path.copy(), path.copy()
        ends = [one] if self._block(test.then, one, early.then, late.then) else []
        if with_stack_room(self._block, test.otherwise, other, early.otherwise, late.otherwise):
            ends.append(other)
        if late.then or late.otherwise:
            late.test = self._output("bool")
            early.then.insert(0, ir.Let(test.line, late.test.name, _TRUE))
            applying.append(late)
        rolling.append(early)
        for end in ends:
            path.gains.update(
                {name: None for name, gain in end.gains.items() if path.gains.get(name) is not gain or not gain}
            )
            path.outputs |= end.outputs
            path.unsure |= end.unsure
            path.fallible |= end.fallible
        return bool(ends)

    def _loop(self, loop: ir.Each[Source] | ir.Loop[Source], path: _Path, rolling: Body, applying: Body) -> None:
        rolls = has_rolls(loop.body)
        if not rolls and any(self.late & {assigned(x), *free_names(x)} for x in statements([loop])):
            self._defer(loop, path, rolling, applying)
            return
        if isinstance(loop, ir.Each):
            self.set_early.add(loop.name)
        if assigned(loop) in self.late:
            raise Inseparable(self.place)
        if rolls:
            self._refuse_product(loop, path)
        outer, turn, late = self.exits, Body(), Body()
        self.exits = applying if outer is None else outer
        self._block(loop.body, path, turn, late)
        self.exits = outer
        if late:
            raise Inseparable(self.place)
        rolling.append(replace(loop, body=turn))

    def _leave(self, statement: ir.Break | ir.Return | ir.Fail, path: _Path, rolling: Body, applying: Body) -> None:
        line = statement.line
        if self.exits is not None and type(statement) is ir.Break:
            rolling.append(statement)
            return
        sure = not (path.unsure or self.setting.may_require([statement]))
        late = rebuilt(statement, lambda expr: self._captured(expr, sure, line, path, rolling))
        if self.exits is None:
            applying.append(late)
        else:
            rolling.append(ir.Let(line, (reached := self._output("bool")).name, _TRUE))
            self.exits.append(ir.If(line, reached, [late], []))
        rolling.append(ir.Return(line, ir.NONE))

    def _defer(self, statement: Statement, path: _Path, rolling: Body, applying: Body) -> None:
        """All of it is left to the pure code."""
        inside = list(statements([statement]))
        for roll in [each for each in inside if isinstance(each, ir.Sample)]:
            if any(isinstance(each, (ir.Each, ir.Loop)) for each in inside):
                raise Inseparable(self.place)
            self._roll_ahead(roll, path, rolling)
        if isinstance(statement, ir.Sample):
            return
        changed = {each.name for each in inside if isinstance(each, (ir.Let, ir.Each))}
        self.late |= changed
        self.own -= changed
        if changed & self.set_early:
            raise _Again
        line, requires = statement.line, self.setting.may_require(inside)
        sure = not (path.unsure or requires)

        def guarded(block: Body) -> Body:
            return statements_changed(
                samples_changed(block, lambda _: []), lambda expr: self._captured(expr, False, line, path, rolling)
            )

        statement = rebuilt(statement, lambda expr: self._captured(expr, sure, line, path, rolling))
        applying.append(inside_changed(statement, guarded))
        path.gains.update(dict.fromkeys(changed.union(*map(free_names, inside)) & self.late))
        path.unsure |= requires or leaves([statement]) or ir.Fail in map(type, inside)
        path.fallible |= any(may_fail(expr) for each in inside for expr in children(each))

    def _roll_ahead(self, roll: ir.Sample[Source], path: _Path, rolling: Body) -> None:
        taken = self.late, self.set_early, self.setting.kept, self.setting.inputs
        if not _is_plain_roll(roll) or any(roll.name in names for names in taken):
            raise Inseparable(self.place)
        self._refuse_product(roll, path)
        self.ahead[roll.name] = self.place
        self.set_early.add(roll.name)
        rolling.append(roll)

    def _captured(
        self, expr: ir.Expr, sure: bool, line: int, path: _Path, rolling: Body, bound: Set[str] = frozenset()
    ) -> ir.Expr:
        """With an output for each rolled part. Unless it is `sure` to be evaluated, that must be harmless."""
        read = free_names(expr)
        if self.own.isdisjoint(read):
            return expr
        if (
            self.late.isdisjoint(read)
            and bound.isdisjoint(read)
            and (sure or type(expr) is ir.Local or is_harmless(expr, self.types))
        ):
            output = self._output(self.types[expr.name] if type(expr) is ir.Local else expr.type)
            rolling.append(ir.Let(line, output.name, expr))
            self.unset |= set() if sure else read & self.own
            if expr.type != "bool":
                self._refuse_ahead(read)
                path.outputs.add((None, frozenset(read & self.own)))
            return ir.Local(expr.type, output.name)
        if type(expr) is ir.Comprehension:
            return rebuilt(expr, lambda x: self._captured(x, False, line, path, rolling, bound | {expr.variable}))
        later = sure and not (type(expr) is ir.Apply and expr.op.lazy)
        parts = iter([sure, *[later] * len(children(expr))])
        return rebuilt(expr, lambda part: self._captured(part, next(parts), line, path, rolling, bound))

    def _output(self, kind: t.Type) -> ir.Local:
        self.outputs.append(ir.Local("int" if is_whole(kind) else kind, f"{self.setting.prefix}{next(self.numbers)}"))
        return self.outputs[-1]


def _is_plain_roll(roll: ir.Sample[Source]) -> bool:
    """Whether it can neither fail nor leave anything unresolved."""
    match roll.source:
        case ir.Total(dice=ir.Constant(value=str(text))):
            return not is_endless(Dice.parse(text))
    return False


def is_sum(expr: ir.Expr, name: str) -> bool:
    """Whether it is the variable, and something that does not depend on it."""
    try:
        return drift_of(expr, {name: 1}) == 1
    except Differs:
        return False


def _added(line: int, name: str, gain: ir.Local) -> ir.Let:
    return ir.Let(line, name, apply("int", Op.ADD, ir.Local("int", name), gain))


def _nought(kind: t.Type) -> ir.Constant:
    return ir.Constant(kind, 0) if kind == "int" else ir.Constant(kind, False) if kind == "bool" else ir.NONE
