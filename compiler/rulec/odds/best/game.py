"""Every state that a question can reach, under any answers. A state stands at a roll, a draw or a decision."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any, TypeAlias

from msgspec import Struct

from rulec.backends.python.program import Program
from rulec.ir import nodes as ir
from rulec.odds.best import demands as d
from rulec.odds.best.blocks import PER_FOLD, WHAT, Block, Blocks, Stretch, Values, View
from rulec.odds.best.cards import Deck, Pile
from rulec.odds.best.needs import Analysis
from rulec.odds.best.stretches import TURNS, Stretches
from rulec.odds.budget import Budget, NeverEnds, bulk
from rulec.runtime import limits
from rulec.runtime.errors import LimitExceeded, RequirementFailed
from rulec.runtime.values.compound import Record, symbols_in

Move: TypeAlias = tuple[int, int]
"""The next state, and what the way there adds to the result."""
Piles: TypeAlias = tuple[Pile, ...]
_PER_STATE, _PER_MOVE, _PER_STRETCH, _PER_BLOCK, _PER_ASKING = 45, 16, 600, 2, 45
_SMALL_STRETCH = 5_000
"""The engine's first so many steps count twice, as they are slower than those of a long run."""
ASKED_AT, UNNAMED = "where it is asked", "what has come up so far"


class Caller:
    """A function that waits for the one that it called."""

    __slots__ = ("block", "outer", "values")

    def __init__(self, block: Block, values: Values, outer: Caller | None) -> None:
        self.block, self.values, self.outer = block, values, outer


class End(Struct, frozen=True):
    value: Any = None
    failure: str | None = None
    endless: bool = False


class State:
    __slots__ = ("block", "caller", "moves", "piles", "unresolved", "values", "weights")

    def __init__(self, block: Block, values: Values, caller: Caller | None, piles: Piles) -> None:
        self.block, self.values, self.caller, self.piles = block, values, caller, piles
        self.moves: list[Move] = []
        self.weights: list[int] | None = None
        """Of the moves. None at a decision, which has a move for each option."""
        self.unresolved = 0
        """The weight of what the engine did not follow."""

    def frames(self) -> Iterator[tuple[Block, View, Values]]:
        """Its own function, and then each caller."""
        yield self.block, self.block.view, self.values
        caller = self.caller
        while caller:
            yield caller.block, caller.block.waiting, caller.values
            caller = caller.outer


class Game:
    """States are numbered from 0, and ends from -1 down."""

    def __init__(self, program: Program, stretches: Stretches, budget: Budget) -> None:
        self.program, self.budget = program, budget
        self.states: dict[int, State] = {}
        self.ends: dict[int, End] = {}
        self.start: Move = 0, 0
        self.engine_steps = 0
        self.last: State | None = None
        """The state whose moves are being found."""
        self.passed: list[State] = []
        """Some points on a long way from there to the next state."""
        self.stopped: Block | None = None
        """Where on that way a limit was passed."""
        self._done_before_last = 0
        self._analysis = Analysis(program, stretches)
        self._functions: dict[tuple[ir.Ref, d.Demand], Blocks] = {}
        self._numbers: dict[Hashable, int] = {}
        self._callers: dict[Hashable, Caller] = {}
        self._odds: dict[Hashable, tuple[list[Any], list[Move], list[int], int]] = {}
        self._decks: list[Deck] = []
        self._deck_places: dict[str, int] = {}

    def explore(self, function: ir.Ref, arguments: Values, result: d.Demand) -> None:
        entry = self._blocks(function, result).entered(arguments)
        for id, read in self._analysis.cards.items():
            self._deck_places[id] = len(self._decks)
            self._decks.append(Deck(id, self.program.cards(id), read))
        try:
            self.start = self._run(*entry, None, tuple(deck.full for deck in self._decks))
            number, slow = 0, 0
            while state := self.states.get(number):
                if number % 64 == 0:
                    slow, bits = bulk(state.values)
                    self.budget.hold(len(self.states), WHAT, bits)
                self.last, self._done_before_last, limits.budget.left = state, self.budget.done, limits.MAX_WORK
                self._expand(state, _PER_MOVE + 2 * slow)
                self.budget.spend(2 * (limits.MAX_WORK - limits.budget.left), WHAT)
                number += 1
        except RecursionError:
            raise LimitExceeded("rolls and calls are nested deeper than the limit of Python's stack") from None

    @property
    def spent_on_last(self) -> int:
        return self.budget.done - self._done_before_last

    def _blocks(self, name: ir.Ref, result: d.Demand) -> Blocks:
        if (name, result) not in self._functions:
            self._functions[name, result] = Blocks(self._analysis, name, result)
        return self._functions[name, result]

    def _expand(self, state: State, per_move: int) -> None:
        block, values, caller, piles = state.block, state.values, state.caller, state.piles
        operands = block.operands(*values)
        if block.kind == "decide":
            self.budget.spend(len(operands[0]) * per_move, WHAT)
            state.moves = [self._run(*block.onward(*values, option), caller, piles) for option in operands[0]]
        elif block.kind == "stretch":
            outcomes, failures, state.weights, state.unresolved = self._outcomes(block.act, operands)
            self.budget.spend(len(state.weights) * per_move, WHAT)
            state.moves = [self._run(*block.onward(*values, each), caller, piles) for each in outcomes] + failures
        else:
            place, state.weights = self._deck_places[block.act.deck], []
            count, read = (operands[0], d.paths_of(block.result)) if operands else (1, d.UNREAD)
            hands = self._decks[place].drawn(piles[place], count, read, self.budget)
            self.budget.spend(len(hands) * per_move, WHAT)
            for hand, pile, weight in hands:
                onward = block.onward(*values, hand if operands else hand[0])
                state.moves.append(self._run(*onward, caller, _with_pile(piles, place, pile)))
                state.weights.append(weight)

    def _outcomes(self, stretch: Stretch, inputs: Values) -> tuple[list[Any], list[Move], list[int], int]:
        key = stretch, stretch.view.key(inputs)
        if key not in self._odds:
            self.budget.spend(_PER_STRETCH + bulk(inputs)[1], WHAT)
            before = self.budget.done
            try:
                found = stretch.solve(inputs, self.budget)
            except NeverEnds:
                self._odds[key] = [], [(self._end(End(endless=True)), 0)], [1], 0
            else:
                failures = [(self._end(End(failure=why)), 0) for why in found.failures]
                lost = [int(chance * found.denominator) for chance in (*found.failures.values(), found.unresolved)]
                self.budget.spend(min(self.budget.done - before, _SMALL_STRETCH), WHAT)
                outcomes, weights = stretch.merged(found, inputs, self.budget)
                self._odds[key] = outcomes, failures, weights + lost[:-1], lost[-1]
            finally:
                self.engine_steps += self.budget.done - before
        return self._odds[key]

    def _run(self, block: Block, values: Values, caller: Caller | None, piles: Piles) -> Move:
        """Goes on to the next state or end."""
        gain = steps = 0
        try:
            while True:
                kind, steps = block.kind, steps + 1
                if steps % 256 == 0:
                    self.passed = self.passed if steps > 256 else []
                    self.passed.append(State(block, values, caller, piles))
                    self.budget.spend(256 * (2 + bulk(values)[0]), WHAT)
                if kind == "code":
                    block, values = block.onward(*values)
                    continue
                if kind == "stretch" or kind == "draw":
                    break
                operands = block.operands(*values)
                if kind == "decide":
                    self.budget.done += _PER_ASKING
                    if len(operands[0]) > 1:
                        break
                    block, values = block.onward(*values, operands[0][0])
                elif kind == "return":
                    if caller is None:
                        return self._end(End(operands[0])), gain
                    (block, values), caller = caller.block.onward(*caller.values, operands[0]), caller.outer
                elif kind == "call" or kind == "fill":
                    name = block.act.function if kind == "call" else self.program.filler(operands[0])
                    if name is None:
                        block, values = block.onward(*values, operands[0])
                        continue
                    if block.waiting.added:
                        values, more = block.waiting.paid(values)
                        gain += more
                    key = block, block.waiting.key(values), caller
                    caller = self._callers.get(key) or self._callers.setdefault(key, Caller(block, values, caller))
                    called = self._blocks(name, block.result if kind == "call" else d.WHOLE)
                    block, values = called.entered(operands if kind == "call" else operands[1:])
                elif kind == "fail":
                    return self._end(End(failure=operands[0])), 0
                else:
                    if (place := self._deck_places.get(block.act.deck)) is not None:
                        deck = self._decks[place]
                        pile = deck.discarded(piles[place], operands[0]) if operands else deck.full
                        piles = _with_pile(piles, place, pile)
                    block, values = block.onward(*values)
        except RequirementFailed as error:
            return self._end(End(failure=str(error))), 0
        except LimitExceeded:
            self.stopped = block
            raise
        finally:
            self.budget.done += steps * _PER_BLOCK
        if block.view.added:
            values, more = block.view.paid(values)
            gain += more
        self.budget.done += PER_FOLD * block.view.folds
        number = self._numbers.setdefault((block, block.view.key(values), caller, piles), len(self.states))
        if number == len(self.states):
            self.states[number] = State(block, values, caller, piles)
            self.budget.spend(_PER_STATE, WHAT)
        return number, gain

    def _end(self, end: End) -> int:
        number = self._numbers.setdefault((end, symbols_in((end.value,))), -1 - len(self.ends))
        if number not in self.ends:
            self.ends[number] = end
            self.budget.spend(_PER_STATE, WHAT)
        return number

    def facts(self, state: State) -> dict[str, list[Hashable]]:
        """All that tells a state from others, under the words for each part."""
        found: dict[str, list[Hashable]] = {ASKED_AT: []}
        for block, view, values in state.frames():
            found[ASKED_AT].append(block)
            for words, look in _named(view, values):
                found.setdefault(words, []).append(look)
        for deck, pile in zip(self._decks, state.piles, strict=True):
            found[f"the cards left in `{deck.id}`"] = [pile]
        return found


def _with_pile(piles: Piles, place: int, pile: Pile) -> Piles:
    return (*piles[:place], pile, *piles[place + 1 :])


def _named(view: View, values: Values) -> Iterator[tuple[str, Hashable]]:
    scope = view.scope(values)
    for place, name, paths in view.read:
        value, bare = values[place], name.partition("#")[0]
        if name.startswith(TURNS):
            yield f"the turns left of the loop at line {name.rpartition('_')[2]}", d.looker(paths)(value, scope)
        elif name.startswith("%"):
            words = "the modifiers" if hasattr(value, "modifiers") else UNNAMED
            yield words, d.looker(paths)(value, scope)
        elif isinstance(value, Record):
            for field, inner in zip(value._names, value, strict=True):
                yield f"`{bare}.{field}`", d.looker(d.part(paths, field))(inner, scope)
        else:
            yield f"`{bare}`", d.looker(paths)(value, scope)
