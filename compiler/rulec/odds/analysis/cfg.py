"""A lowered function as blocks of pure code, each of which may begin with one act of chance."""

from __future__ import annotations

from typing import assert_never

from msgspec import Struct

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.walk import assigned, statements
from rulec.odds.analysis.races import separate_tests
from rulec.odds.analysis.trees import Body, Source, has_rolls
from rulec.stack import with_stack_room


class Block:
    """It ends by going to `then` or, if `test` fails, to `otherwise`; or else with a `result` or a `failure`."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.act: ir.Sample[Source] | ir.Discard | None = None
        self.lets: list[tuple[str, ir.Expr]] = []
        self.test: ir.Expr | None = None
        self.then: Block | None = None
        self.otherwise: Block | None = None
        self.join: Block | None = None
        """Where the two sides of its test meet again."""
        self.apart = False
        """Whether it tests one side of a race, and so is a node of its own."""
        self.result: ir.Expr | None = None
        self.failure: ir.Expr | None = None


class Span(Struct):
    """The blocks of a loop."""

    first: int
    end: int
    line: int
    counted: bool
    """Whether it goes through a list, and so must end."""
    draws: bool
    """Whether it is a `draw` that rolls until it has enough different rows."""
    turn: str = ""
    """The variable that a counted loop sets on each turn."""

    @property
    def left(self) -> str:
        """The variable that has the turns, or the items, that a counted loop has left."""
        return f"%items{self.first}"

    def named(self, file: str) -> str:
        """For messages."""
        if self.draws:
            return "drawing different rows of a rolled table"
        return "the repeated roll" if file == "<expression>" else f"the loop at line {self.line} of {file}"


class Graph:
    """Blocks are numbered in the order written, so every jump but a loop's goes to a later one."""

    def __init__(self, body: Body) -> None:
        self.blocks: list[Block] = []
        self.loops: list[Span] = []
        self._breaks: list[list[Block]] = []
        self._varies = False
        self._add(body, self._new())

    def _new(self, *sources: Block | None) -> Block:
        block = Block(len(self.blocks))
        self.blocks.append(block)
        for source in sources:
            if source:
                source.then = block
        return block

    def _add(self, body: Body, block: Block | None) -> Block | None:
        """Gives the block that is open after the statements, or None if they never run to their end."""
        for statement in body:
            if block is None:
                break
            match statement:
                case ir.Let():
                    block.lets.append((statement.name, statement.value))
                case ir.Sample() | ir.Discard():
                    block = self._new(block)
                    block.act, self._varies = statement, True
                case ir.If(test=ir.Constant(value=passes)):
                    block = self._add(statement.then if passes else statement.otherwise, block)
                case ir.If():
                    block.test = statement.test
                    first = self._add(statement.then, self._new(block))
                    block.otherwise = self._new()
                    second = with_stack_room(self._add, statement.otherwise, block.otherwise)
                    block.join = self._new(first, second) if first and second else None
                    block = block.join or first or second
                case ir.Each():
                    block = self._each(statement, block)
                case ir.Loop():
                    block = self._while(statement, self._new(block))
                case ir.Break():
                    self._breaks[-1].append(block)
                    block = None
                case ir.Return():
                    block.result, block = statement.value, None
                case ir.Fail():
                    block.failure, block = statement.message, None
                case ir.Shuffle():
                    block.lets.append((deck_variable(statement.deck), ir.NONE))
                case ir.Note() | ir.Spend():
                    pass
                case _:
                    assert_never(statement)
        return block

    def _loop(
        self,
        loop: ir.Each[Source] | ir.Loop[Source],
        head: Block,
        start: Block,
        exits: list[Block],
        draws: bool = False,
    ) -> Block | None:
        self._varies = True
        self._breaks.append(exits)
        if last := self._add(loop.body, start):
            last.then = head
        self._breaks.pop()
        turn = assigned(loop) or ""
        self.loops.append(Span(head.number, len(self.blocks), loop.line, type(loop) is ir.Each, draws, turn))
        return self._new(*exits) if exits else None

    def _while(self, loop: ir.Loop[Source], head: Block) -> Block | None:
        start, exits = head, []
        if tests := separate_tests(loop):
            loop = ir.Loop(loop.line, loop.body[1:], loop.draws)
        for test in tests:
            start.test, start.apart = test, True
            start.otherwise = self._new()
            exits.append(start.otherwise)
            start = self._new(start)
        return self._loop(loop, head, start, exits, loop.draws)

    def _each(self, loop: ir.Each[Source], block: Block) -> Block | None:
        source, number = loop.source, len(self.blocks)
        items, place = ir.Local(source.type, f"%items{number}"), ir.Local("int", f"%place{number}")
        turn: list[tuple[str, ir.Expr]]
        zero, one, length = ir.Constant("int", 0), ir.Constant("int", 1), apply("int", Op.COUNT, items)
        onward = place.name, apply("int", Op.ADD, place, one)
        if type(source) is ir.Apply and source.op is Op.RANGE:
            (low, high), left = source.arguments, ir.Local("int", items.name)
            block.lets += [(place.name, low), (left.name, apply("int", Op.SUBTRACT, high, place))]
            test = apply("bool", Op.AT_LEAST, left, zero)
            turn = [(loop.name, place), onward]
            if loop.name not in map(assigned, statements(loop.body)):
                # It counts by itself, and is then a number that the loop only adds to.
                block.lets.append((loop.name, apply("int", Op.SUBTRACT, place, one)))
                turn = [(loop.name, apply("int", Op.ADD, ir.Local("int", loop.name), one))]
            turn.append((left.name, apply("int", Op.SUBTRACT, left, one)))
        elif not self._varies or not has_rolls(loop.body):
            block.lets += [(items.name, source), (place.name, zero)]
            test = apply("bool", Op.LESS, place, length)
            turn = [(loop.name, apply(ir.OPAQUE, Op.AT, items, place)), onward]
        else:
            # Keeping only what is still to come lets states merge, whatever lists they began with.
            block.lets.append((items.name, source))
            test = apply("bool", Op.GREATER, length, zero)
            turn = [(loop.name, apply(ir.OPAQUE, Op.AT, items, zero)), (items.name, apply(items.type, Op.REST, items))]
        head = self._new(block)
        head.test = test
        head.otherwise = leaving = self._new()
        start = self._new(head)
        start.lets = turn
        return self._loop(loop, head, start, [leaving])


def deck_variable(deck: str) -> str:
    return "%deck_" + deck.encode().hex()
