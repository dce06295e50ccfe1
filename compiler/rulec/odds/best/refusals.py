"""Says where a game grew too large for best play, and in what."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from rulec.ir import nodes as ir
from rulec.ir import walk
from rulec.ir.lower.functions import EXPRESSION
from rulec.odds.best.blocks import Block
from rulec.odds.best.game import ASKED_AT, UNNAMED, Game, State
from rulec.odds.budget import TooLarge
from rulec.runtime.errors import LimitExceeded
from rulec.words import counted

_LOOKED_AT = 20_000
_COMPARED = 200
_FAR = 1_000
"""A number that has come this far is likely to have no bound."""


class TooLargeToPlay(TooLarge):
    """Samples are no help, as they take the usual answers."""

    placed = True


def while_exploring(error: LimitExceeded, game: Game) -> TooLargeToPlay:
    """The last act is to blame only if it took much of the work: any may be the one that passes the limit."""
    if isinstance(error, TooLarge) and 4 * game.spent_on_last < game.budget.done and len(game.states) > _COMPARED:
        return while_solving(error, game)
    if isinstance(error, TooLarge) and error.placed:
        # The engine knows the line, but not the variable that the stretch is for.
        names = "`" not in str(error).rpartition(";")[2] and game.last and _set_by(game.last.block)
        return TooLargeToPlay(f"{error}{f', for {names}' if names else ''}")
    if game.stopped and len(game.passed) > 1:
        block, crowd = _most_common(game.passed[-_COMPARED:])
        return TooLargeToPlay(f"{error}; the loop is too long {_at(block)}{_differing(game, crowd, 'as it changes')}")
    if game.stopped and not (game.last and isinstance(error, TooLarge)):
        return TooLargeToPlay(f"{error}; {_set_by(game.stopped) or 'the work'} grows too large {_at(game.stopped)}")
    if game.last is None:
        return TooLargeToPlay(str(error))
    block = _written(game.last)
    return TooLargeToPlay(f"{error}; {_set_by(block) or 'what comes up'} has too many values {_at(block)}")


def while_solving(error: LimitExceeded, game: Game) -> TooLargeToPlay:
    states = list(game.states.values())
    block, _ = _most_common(states[-_LOOKED_AT:])
    crowd = [state for state in states if state.block is block]
    where = f"it has {counted(len(crowd), 'state')} {_at(_written(crowd[0]))}"
    limit = str(error).partition("; ")[0]  # The engine may have placed the act that happened to be the last.
    return TooLargeToPlay(f"{limit}; {where}{_differing(game, crowd, 'which differ most in', bounded=True)}")


def while_following(error: LimitExceeded, game: Game, places: Sequence[int]) -> TooLargeToPlay:
    """`places` has a state's number for each total that it was reached with."""
    if len(places) > 2 * len(set(places)):
        for number, _ in Counter(places).most_common(_COMPARED):
            for block, view, _values in game.states[number].frames():
                if name := _as_written([block.names[place] for place, _ in view.added], block):
                    return TooLargeToPlay(f"{error}; {name} has too many values {_at(block)}")
    return while_solving(error, game)


def _most_common(states: Sequence[State]) -> tuple[Block, list[State]]:
    """The block that most states and moves are at, and its states."""
    work = Counter[Block]()
    for state in states:
        work[state.block] += 3 + len(state.moves)
    block = work.most_common(1)[0][0]
    return block, [state for state in states if state.block is block]


def _written(state: State) -> Block:
    """A decision is asked where it is called."""
    return state.caller.block if state.block.kind == "decide" and state.caller else state.block


def _loops(state: State) -> bool:
    bodies = [block.function.body for block, _, _ in state.frames()]
    return any(isinstance(each, ir.Loop) for body in bodies for each in walk.statements(body))


def _at(block: Block) -> str:
    return "in the question" if block.function.file == EXPRESSION else f"at line {block.line} of {block.function.file}"


def _differing(game: Game, crowd: list[State], lead: str, bounded: bool = False) -> str:
    """Names what has the most values among some states. `bounded` advises a bound if it seems to have none."""
    seen: dict[str, set[tuple[Hashable, ...]]] = {}
    for state in crowd[:: len(crowd) // _COMPARED + 1]:
        for words, looks in game.facts(state).items():
            seen.setdefault(words, set()).add(tuple(looks))
    most = max(reversed(seen), key=lambda words: (len(seen[words]), words.startswith("`")))
    if len(seen[most]) == 1:
        return ""
    grew = "how deep tables roll on each other" if most == ASKED_AT else most
    if most == UNNAMED:
        block = crowd[0].block
        grew = _as_written([name for _, name, _ in block.view.read if name.startswith("%")], block) or most
    numbers: list[Any] = [look for looks in seen[most] for look in looks if type(look) is int]
    furthest = max(numbers, key=abs, default=0)
    endless = bounded and _loops(crowd[0]) and not any(words.startswith("the turns left") for words in seen)
    if endless and _FAR < abs(furthest) < 10**9 and 2 * abs(furthest) > len(crowd):
        grew += f". That has reached {furthest:,}: if it can go on without end, end the game at some bound"
    return f", {lead} {grew}"


def _set_by(block: Block) -> str | None:
    return _as_written(block.sets, block)


def _as_written(names: Iterable[str], block: Block) -> str | None:
    """The first that is the author's variable, or else the first of those that they go into."""
    held = dict.fromkeys(name for name in names if name != ir.ACTIVE.name)
    for each in walk.statements(block.function.body):
        if (name := walk.assigned(each)) and each.line >= block.line and held.keys() & walk.free_names(each):
            held[name] = None
    return next((f"`{name.partition('#')[0]}`" for name in held if not name.startswith("%")), None)
