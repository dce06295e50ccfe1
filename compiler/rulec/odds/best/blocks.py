"""A function as blocks of Python that can be stopped and taken up again at each act of chance or decision."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

from rulec.backends.python.names import local_name
from rulec.backends.python.pure import tuple_of
from rulec.ir import nodes as ir
from rulec.ir import walk
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.odds.analysis.order import ascending
from rulec.odds.best import demands as d
from rulec.odds.best.folds import Scope
from rulec.odds.best.needs import Analysis, Backwards, Needs
from rulec.odds.best.stretches import Body, Statement, is_scalar, types_in
from rulec.odds.budget import WORD_BITS, Budget, bulk
from rulec.odds.distribution import Distribution
from rulec.odds.engine import function_solver
from rulec.pack import types as t
from rulec.pack.type_facts import is_whole
from rulec.runtime import limits
from rulec.stack import with_stack_room

WHAT = "best play"
PER_FOLD, _PER_OUTCOME = 5, 20
Values: TypeAlias = tuple[Any, ...]
Kind: TypeAlias = Literal["code", "stretch", "call", "fill", "decide", "draw", "shuffle", "discard", "return", "fail"]
_KINDS: dict[type, Kind] = {
    ir.Result: "call",
    ir.Filled: "fill",
    ir.Decide: "decide",
    ir.Cards: "draw",
    ir.Shuffle: "shuffle",
    ir.Discard: "discard",
    ir.Return: "return",
    ir.Fail: "fail",
}
_NO_SCOPE: Scope = {}


def _read_by_folds(needs: Mapping[str, d.Demand]) -> list[str]:
    return sorted({name for each in needs.values() for fold in d.folds_in(d.paths_of(each)) for name in fold.names})


class View:
    """What matters of some variables, which stand in the order of `names`."""

    def __init__(self, names: Sequence[str], needs: Mapping[str, d.Demand]) -> None:
        wanted = [(place, name, needs[name]) for place, name in enumerate(names) if needs.get(name)]
        self.added = [(place, times) for place, _, times in wanted if isinstance(times, int)]
        self.read = [(place, name, paths) for place, name, paths in wanted if not isinstance(paths, int)]
        self._looks = [(place, d.looker(paths)) for place, _, paths in self.read]
        self.folds = sum(len(d.folds_in(paths)) for _, _, paths in self.read)
        self._scope = [(name, names.index(name)) for name in _read_by_folds(needs)]

    def scope(self, values: Values) -> Scope:
        return {name: values[place] for name, place in self._scope}

    def key(self, values: Values) -> Hashable:
        scope = self.scope(values) if self._scope else _NO_SCOPE
        return tuple([look(values[place], scope) for place, look in self._looks])

    def paid(self, values: Values) -> tuple[Values, int]:
        """Empties the variables that are only added to the result, and gives what they would have added."""
        emptied, gain = list(values), 0
        for place, times in self.added:
            if value := values[place]:
                emptied[place], amount = ((), sum(value)) if isinstance(value, tuple) else (0, value)
                gain += times * amount
        return tuple(emptied), gain


class Stretch:
    """Statements whose odds the engine gives."""

    def __init__(self, solve: Callable[[Values, Budget], Distribution], view: View, after: View, outputs: int) -> None:
        """`after` has the outputs, and then the inputs."""
        self.solve, self.view, self._after, self._outputs = solve, view, after, outputs

    def merged(self, found: Distribution, inputs: Values, budget: Budget) -> tuple[list[Any], list[int]]:
        """One outcome for all that look alike in what is read, and the weight of each."""
        if all(paths in (d.WHOLE, d.TOTAL) for _, _, paths in self._after.read):
            return [*found.weights], [*found.weights.values()]
        budget.spend(len(found.weights) * (_PER_OUTCOME + PER_FOLD * self._after.folds), WHAT)
        alike: dict[Hashable, list[Any]] = {}
        for outcome, weight in found.weights.items():
            values = (outcome,) if self._outputs == 1 else outcome
            limits.budget.left = limits.MAX_WORK
            alike.setdefault(self._after.key((*values, *inputs)), [outcome, 0])[1] += weight
            budget.spend(bulk(values)[1] // WORD_BITS + limits.MAX_WORK - limits.budget.left, WHAT)
        limits.budget.left = limits.MAX_WORK
        return [outcome for outcome, _ in alike.values()], [weight for _, weight in alike.values()]


class Block:
    onward: Callable[..., tuple[Block, Values]]
    """Takes the values of `names`, then what the act gave, if it gives anything."""
    operands: Callable[..., Values]
    """Takes the values of `names`, and gives what the act works on."""
    act: Any
    """A `Stretch`, a source of chance, or a statement."""
    result: d.Demand
    """What is read of what the act gives."""
    sets: Sequence[str] = ()
    """The variables that take it, or that its code sets."""
    waiting: View
    """What matters of the variables while a call is under way."""

    def __init__(self, number: int, kind: Kind, needs: Needs, function: ir.Function[ir.Source], line: int) -> None:
        self.number, self.kind, self.needs, self.function, self.line = number, kind, needs, function, line
        self.names = tuple(needs)
        self.view = View(self.names, needs)


class Blocks:
    """One function, for one demand on its result."""

    def __init__(self, analysis: Analysis, name: ir.Ref, result: d.Demand) -> None:
        self.analysis, self.program, self.stretches = analysis, analysis.program, analysis.stretches
        self.function = function = self.stretches.prepared(name)
        self.types = types_in(function.body)
        backwards = Backwards(analysis, result)
        backwards.block(function.body)
        self.before = backwards.before
        self._blocks: list[Block] = []
        self._lines = ["def _link(_to):"]
        nowhere = self._new("code", Needs(), 0)
        self.first = self._body(function.body, nowhere, nowhere)
        self._places = [
            function.parameters.index(name) if name in function.parameters else None for name in self.first.names
        ]
        made: dict[str, Any] = {}
        exec(compile("\n".join(self._lines), "<best play>", "exec", dont_inherit=True), self.program.namespace, made)
        made["_link"](self._blocks)

    def entered(self, arguments: Values) -> tuple[Block, Values]:
        return self.first, tuple([None if place is None else arguments[place] for place in self._places])

    def _new(self, kind: Kind, needs: Needs, line: int) -> Block:
        self._blocks.append(Block(len(self._blocks), kind, needs, self.function, line))
        return self._blocks[-1]

    def _define(self, block: Block, role: str, lines: list[str], *more: str) -> None:
        self._lines.append(f" def _f({', '.join([*map(local_name, block.names), *more])}):")
        self._lines += [f"  {line}" for line in lines]
        self._lines.append(f" _to[{block.number}].{role} = _f")

    def _jump(self, to: Block) -> str:
        return f"return _to[{to.number}], {tuple_of(map(local_name, to.names))}"

    def _body(self, body: Body, after: Block, leaving: Block) -> Block:
        groups: list[Body] = []
        start = 0
        while start < len(body):
            groups.append(body[start : start + self._group_size(body[start:], after)])
            start += len(groups[-1])
        for group in reversed(groups):
            after = self._group(group, after, leaving)
        return after

    def _group_size(self, rest: Body, after: Block) -> int:
        def is_read(place: int, name: str) -> bool:
            return bool((self.before[id(rest[place])] if place < len(rest) else after.needs).get(name))

        if self.stretches.starts(rest[0]):
            return self.stretches.length(rest, self.types, is_read)
        return next((place for place, each in enumerate(rest) if not isinstance(each, ir.Let)), len(rest)) or 1

    def _group(self, group: Body, after: Block, leaving: Block) -> Block:
        first, python = group[0], self.program.python
        if isinstance(first, ir.Break):
            return leaving
        if self.stretches.starts(first):
            return self._stretch(group, after)
        if not isinstance(first, (ir.Let, ir.If, ir.Loop)):
            return self._act(first, after)
        block = self._new("code", self.before[id(first)], first.line)
        if isinstance(first, ir.If):
            otherwise = with_stack_room(self._body, first.otherwise, after, leaving)
            then = self._body(first.then, after, leaving)
            lines = [f"if {python(first.test)}: {self._jump(then)}", self._jump(otherwise)]
        elif isinstance(first, ir.Loop):
            lines = [self._jump(self._body(first.body, block, after))]
        else:
            lets = [each for each in group if isinstance(each, ir.Let)]
            if working := [each for each in lets if not isinstance(each.value, (ir.Local, ir.Constant))]:
                block.sets, block.line = [each.name for each in working], working[0].line
            lines = [*(f"{local_name(each.name)} = {python(each.value)}" for each in lets), self._jump(after)]
        self._define(block, "onward", lines)
        return block

    def _act(self, statement: Statement, after: Block) -> Block:
        act = statement.source if isinstance(statement, ir.Sample) else statement
        block = self._new(_KINDS[type(act)], self.before[id(statement)], statement.line)
        block.act = act
        self._define(block, "operands", [f"return {tuple_of(map(self.program.python, walk.children(statement)))}"])
        if isinstance(statement, ir.Sample):
            waiting = after.needs.copied()
            block.result = d.apart_from(waiting.taken(statement.name))
            block.waiting, block.sets = View(block.names, waiting), [statement.name]
            self._define(block, "onward", [f"{local_name(statement.name)} = _got", self._jump(after)], "_got")
        else:
            self._define(block, "onward", [self._jump(after)])
        return block

    def _stretch(self, body: Body, after: Block) -> Block:
        line = body[0].line
        block = self._new("stretch", self.before[id(body[0])], line)
        assigned = set(map(walk.assigned, walk.statements(body)))
        outputs = {name: d.paths_of(demand) for name, demand in after.needs.items() if name in assigned}
        beside = {name: d.paths_of(d.apart_from(after.needs[name])) for name in _read_by_folds(outputs)}
        needs = Backwards(self.analysis, d.WHOLE).block(body, Needs(beside | outputs))
        inputs = [ir.ACTIVE.name, *(name for name in needs if name != ir.ACTIVE.name)]
        kept = [_kept(ir.Local(self.types.get(name, ir.OPAQUE), name), paths) for name, paths in outputs.items()]
        fields = tuple(t.FieldType(f"v{place}", each.type) for place, each in enumerate(kept))
        result = ir.Apply(t.RecordType(fields=fields), Op.RECORD, tuple(kept), tuple(each.name for each in fields))
        returned = ir.Return(line, kept[0] if len(kept) == 1 else result if kept else ir.NONE)
        function = self.program.adopt(tuple(inputs), [*body, returned], self.function.file)
        few_outcomes = all(each.type == "bool" or isinstance(each, ir.Constant) for each in kept)
        solve = function_solver(self.program, function, few_outcomes)
        left = View([*outputs, *(name if name not in outputs else "" for name in inputs)], outputs)
        block.act, block.sets = Stretch(solve, View(inputs, needs), left, len(outputs)), [*outputs]
        operands = [local_name(name) if name in block.needs else "_game.no_modifiers" for name in inputs]
        self._define(block, "operands", [f"return {tuple_of(operands)}"])
        lines = [f"{', '.join(map(local_name, outputs))} = _got"] * bool(outputs)
        self._define(block, "onward", [*lines, self._jump(after)], "_got")
        return block


def _kept(value: ir.Expr, paths: d.Paths) -> ir.Expr:
    """With blanks for the parts that nothing reads, so that the engine can skip them, and no order that is not read."""
    type = value.type
    if not paths and (type in ("text", "bool") or is_whole(type)):
        return ir.Constant(type, "" if type == "text" else False if type == "bool" else 0)
    if isinstance(type, t.ListType) and not paths:
        return apply(type, Op.LIST)
    if isinstance(type, t.ListType) and paths == d.TOTAL:
        return apply(type, Op.LIST, apply("int", Op.SUM, value))
    if isinstance(type, t.ListType) and is_scalar(type.item) and not d.part(paths, d.IN_ORDER):
        return ascending(value)
    if isinstance(type, t.RecordType) and () not in paths:
        parts = [ir.Apply(each.type, Op.FIELD, (value,), (each.name,)) for each in type.fields]
        kept = tuple(_kept(part, d.part(paths, *part.names)) for part in parts)
        return ir.Apply(type, Op.RECORD, kept, tuple(each.name for each in type.fields))
    return value
