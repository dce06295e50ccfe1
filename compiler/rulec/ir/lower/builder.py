"""The state of one function while it is lowered: its statements so far, and its locals."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.pack import types as t
from rulec.pack.left_cells import CELL

Block = list[ir.Statement[ir.Source]]


class Builder:
    def __init__(self, file: str, line: int, parameters: Iterable[str]) -> None:
        self.file, self.line = file, line
        self.body: Block = []
        self.active = ir.ACTIVE
        self.scope: dict[str, str] = {}
        self._names: dict[str, int] = {}
        self._temporaries = 0
        self.calls_from_outside = False
        """Whether each call that it makes stands for one of a player's, as in an example."""
        self.parameters = (ir.ACTIVE.name, *map(self.declare, parameters))

    def declare(self, name: str) -> str:
        bare = "cell" if name.startswith(CELL) else name.removeprefix("$")
        self._names[bare] = number = self._names.get(bare, 0) + 1
        self.scope[name] = bare if number == 1 else f"{bare}#{number}"
        return self.scope[name]

    def variable(self, name: str) -> str:
        return self.scope.get(name) or self.declare(name)

    @contextmanager
    def inner(self, name: str) -> Iterator[str]:
        """A local that hides any other of its name for a while."""
        outer = self.scope.get(name)
        yield self.declare(name)
        if outer is None:
            del self.scope[name]
        else:
            self.scope[name] = outer

    @contextmanager
    def block(self, body: Block | None = None) -> Iterator[Block]:
        """Sends statements to another list for a while."""
        outer, self.body = self.body, [] if body is None else body
        yield self.body
        self.body = outer

    @contextmanager
    def loop(self) -> Iterator[None]:
        loop: ir.Loop[ir.Source] = ir.Loop(self.line, [])
        self.body.append(loop)
        with self.block(loop.body):
            yield

    def break_if(self, test: ir.Expr) -> None:
        self.body.append(ir.If(self.line, test, [ir.Break(self.line)], []))

    def temporary(self, type: t.Type) -> ir.Local:
        self._temporaries += 1
        return ir.Local(type, f"%{self._temporaries}")

    def assign(self, target: ir.Local, value: ir.Expr) -> ir.Local:
        self.body.append(ir.Let(self.line, target.name, value))
        return target

    def let(self, value: ir.Expr) -> ir.Local:
        return self.assign(self.temporary(value.type), value)

    def hold(self, value: ir.Expr) -> ir.Expr:
        """Evaluates a value now, so that it can be read later or more than once."""
        return value if isinstance(value, (ir.Local, ir.Constant)) else self.let(value)

    def sample(self, type: t.Type, source: ir.Source) -> ir.Local:
        target = self.temporary(type)
        fills = isinstance(source, ir.TableRoll) and source.cells == "rolled"
        if self.calls_from_outside and (fills or isinstance(source, (ir.Result, ir.Filled))):
            self.let(apply("none", Op.NEW_CALL))
        self.body.append(ir.Sample(self.line, target.name, source))
        return target

    def note(self, event: ir.Event, *arguments: ir.Expr) -> None:
        self.body.append(ir.Note(self.line, event, arguments))

    def finish(self, name: ir.Ref, result: ir.Expr | None, rolls: bool) -> ir.Function[ir.Source]:
        if result is not None:
            self.body.append(ir.Return(self.line, result))
        return ir.Function(name, self.parameters, self.body, self.file, rolls)
