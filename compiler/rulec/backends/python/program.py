"""A pack as running Python. It runs the source that the Python output holds, and compiles only what is reached."""

from __future__ import annotations

import sys
from _thread import RLock
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from types import ModuleType
from typing import Any, ParamSpec, TypeVar

from rulec.backends.python.definitions import Definitions
from rulec.backends.python.names import former_in_python, identifier, name_of
from rulec.backends.python.pure import type_data
from rulec.backends.python.writer import Line, Place
from rulec.ir import nodes as ir
from rulec.ir.effort import MAX_EFFORT, Effort
from rulec.ir.lower.functions import EXPRESSION, Query
from rulec.ir.module import Module
from rulec.messages import ENGLISH, Messages
from rulec.pack.analysis.graph import Graph
from rulec.pack.model import Pack
from rulec.pack.renames import former_names
from rulec.pack.statements import Statement
from rulec.pack.types import Type
from rulec.runtime.chance.roller import Roller, own_roller
from rulec.runtime.errors import LimitExceeded, RulesError
from rulec.runtime.exports import EXPORTS
from rulec.runtime.limits import MAX_WORK, refill, spend, too_deep, uncounted
from rulec.runtime.registry import Registry
from rulec.runtime.rules.modifiers import Active
from rulec.runtime.tables import Table
from rulec.runtime.text.formatting import to_json
from rulec.runtime.text.showing import show_value
from rulec.runtime.values.compound import Row

_T = TypeVar("_T")
_Parameters = ParamSpec("_Parameters")
_SOURCE_NAME = "<rules>"
_FRAMES_TO_COMPILE = 100
_GONE_SINCE_3_11 = (
    "aifc asynchat asyncore audioop cgi cgitb chunk crypt distutils imghdr imp lib2to3 mailcap msilib nis nntplib "
    "ossaudiodev pipes smtpd sndhdr spwd sunau telnetlib uu xdrlib"
)
"""These names are left free, so that a pack's module has one name on every Python."""
_STANDARD_MODULES = sys.stdlib_module_names.difference(_GONE_SINCE_3_11.split())


def module_name(pack: Pack) -> str:
    """Never that of a standard module: `random.py` would hide the one that it needs itself."""
    return identifier(pack.id.replace("-", "_").replace(".", "_").replace(" ", "_"), _STANDARD_MODULES)


class _OnDemand(dict[str, _T]):
    """One of a game's registries. It has a declaration compiled when that is first asked for by id."""

    def __init__(self, define: Callable[[str], None]) -> None:
        self._define = define

    def __missing__(self, id: str) -> _T:
        self._define(id)
        if id not in self:
            raise KeyError(id)
        return self[id]

    def get(self, id: str, default: Any = None) -> Any:
        try:
            return self[id]
        except KeyError:
            return default


def _require_stack(frames: int) -> None:
    """Runs out of stack now, if at all: halfway through linking, that would leave the program broken."""
    if frames:
        _require_stack(frames - 1)


class _Game(Registry):
    def __init__(self, program: Program) -> None:
        super().__init__(module_name(program.pack), program.pack.id)
        self.program = program
        self.former.update(former_in_python(former_names(program.pack)))
        if told := program.pack.translation:
            self.translate(told.titles, told.glossary, told.names)
        self.finder: tuple[Any, ...] | None = None
        """The call by which a pickle finds this game again."""

    def family(self, id: str) -> list[Table]:
        return [self.tables[name] for name, table in self.program.pack.tables.items() if id in (name, table.family)]

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.finder:
            raise TypeError("only the values of a generated module, or of a pack from `rulec.load`, can be pickled")
        return self.finder

    def revive(self, kind: str, id: Any, facts: Any) -> Any:
        self.program.link_records()
        return super().revive(kind, id, facts)


class Program:
    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.odds_hook: Callable[[ir.Function[ir.Source], tuple[Any, ...], Any], Any] | None = None
        """Evaluates `chance`, `mean` and `best`: it takes a function, its arguments and the measure."""
        self.effort = Effort()
        self._lock = RLock()
        self._places: dict[str, list[Place | None]] = {}
        self._records = [ir.Ref("record", id) for id in pack.records]
        """Shapes find the classes of records by id, so all of those come first."""
        self._module = ModuleType(module_name(pack), pack.title)
        self._game = game = _Game(self)
        game.tables, game.choices = self._on_demand("table"), self._on_demand("choice")
        game.units, game.modifiers = self._on_demand("unit"), self._on_demand("modifier")
        self.no_modifiers: Active = game.no_modifiers
        self.namespace: dict[str, Any] = vars(self._module)
        self.namespace.update(EXPORTS, _game=game, _odds=self._odds, _in_order=sorted)

    def _on_demand(self, kind: ir.Declared) -> _OnDemand[Any]:
        return _OnDemand(lambda id: self._define(ir.Ref(kind, id)) if id in self.lowered.sections[kind] else None)

    @cached_property
    def definitions(self) -> Definitions:
        return Definitions(Module(self.pack))

    @cached_property
    def lowered(self) -> Module:
        return self.definitions.module

    @property
    def graph(self) -> Graph:
        return self.lowered.lowering.graph

    @cached_property
    def messages(self) -> Messages | None:
        """None for plain English, which costs a call nothing."""
        pack = self.pack
        return Messages(pack.language, pack.messages) if pack.language != ENGLISH or pack.messages else None

    def spoken(self, work: Callable[_Parameters, _T]) -> Callable[_Parameters, _T]:
        """The work, with rulec's own words in the pack's language."""
        if not self.messages:
            return work
        from rulec.backends.python.spoken import spoken

        return spoken(self.messages, work)

    def _define(self, ref: ir.Ref) -> None:
        with self._lock:
            self._link([self.definitions.pure.use(ref)])

    def _link(self, names: Iterable[str]) -> None:
        with self._lock:
            records = [self.definitions.pure.use(record) for record in self._records]
            self._run(self.definitions.write([*records, *names], self._put_off))
            self._records = []

    def prepare(self, steps: str) -> None:
        """Compiles steps ahead of their first call."""
        self._define(ir.Ref("steps", steps))

    def link_records(self) -> None:
        self._link(())

    @property
    def game(self) -> _Game:
        return self._game

    def from_json(self, type: Type, data: Any, purpose: str = "the value") -> Any:
        """The inverse of `plain`, checked."""
        self.link_records()
        return uncounted(self._game.shape(type_data(type), True), data, purpose)

    def accepted(self, type: Type, value: Any, purpose: str) -> Any:
        """An argument from outside, checked."""
        self.link_records()
        return uncounted(self._game.shape(type_data(type)), value, purpose)

    def _put_off(self, name: str) -> None:
        """Stands in for a function until it is first called. Tables and stats hold on to the stand-in."""
        namespace = self.namespace

        def stand_in(*arguments: Any) -> Any:
            if namespace[name] is stand_in:
                _require_stack(_FRAMES_TO_COMPILE)
                self._link([name])
            return namespace[name](*arguments)

        stand_in.__name__ = name
        namespace.setdefault(name, stand_in)

    def _run(self, lines: list[Line]) -> None:
        if not lines:
            return
        name, places = _SOURCE_NAME, [place for _, place in lines]
        if any(place and place[0] != EXPRESSION for place in places):
            name += str(len(self._places))
            self._places[name] = places
        try:
            code = compile("\n".join(text for text, _ in lines), name, "exec", dont_inherit=True)
        except (RecursionError, MemoryError):
            raise LimitExceeded("an expression is nested deeper than the limit of Python's compiler") from None
        exec(code, self.namespace)

    @cached_property
    def module(self) -> ModuleType:
        """The public module, as if the Python output had been imported."""
        from rulec.backends.python.public import module_lines

        with self._lock:
            if "__all__" not in self.namespace:
                self._run(module_lines(self.definitions, self._put_off))
                if self.messages:
                    from rulec.backends.python.spoken import speak_in

                    speak_in(self.messages, self._module)
        return self._module

    def function(self, name: ir.Ref) -> ir.Function[ir.Source]:
        with self._lock:
            return self.lowered.function(name)

    def lower(self, expr: Query | list[Statement], variables: Sequence[str] = ()) -> ir.Function[ir.Source]:
        """A question, or some statements, as a function of the active modifiers and the variables."""
        refill()
        with self._lock:
            return self.lowered.lowering.question(expr, variables)

    def adopt(
        self, parameters: tuple[str, ...], body: list[ir.Statement[ir.Source]], file: str
    ) -> ir.Function[ir.Source]:
        """Statements that are already lowered, as a question."""
        with self._lock:
            questions = self.lowered.lowering.questions
            name = ir.Ref("question", str(len(questions)))
            return questions.setdefault(name, ir.Function(name, parameters, body, file, rolls=True))

    def python(self, expr: ir.Expr) -> str:
        """The source of a lowered pure expression, valid in `namespace`."""
        with self.writing() as source:
            return f"({source(expr)})"

    @contextmanager
    def writing(self, quick: bool = False) -> Iterator[Callable[[ir.Expr], str]]:
        """`python` for several expressions, without parentheses. What they need is compiled at the end, in one go."""
        with self._lock:
            pure = self.definitions.quick if quick else self.definitions.pure
            used = pure.start()
            yield pure.source
            if used := used - self.definitions.written:
                if self._records or not used <= pure.calls.keys():
                    self._link(sorted(used - pure.calls.keys()))
                # To compile these would take far longer than to make them.
                for name in sorted(used - self.definitions.written):
                    owner, method, data = pure.calls[name]
                    self.namespace[name] = getattr(self.namespace[owner], method)(*data)
                    self.definitions.written.add(name)

    def filler(self, row: Row) -> ir.Ref | None:
        """The function that fills in a found row, unless it is constant."""
        return self.definitions.pure.refs[row._fill.__name__] if row._fill else None

    def table(self, id: str) -> Any:
        return self._game.tables[id]

    def cards(self, deck: str) -> tuple[tuple[Row, int], ...]:
        """The rows of a deck or catalogue, and how many there are of each."""
        table = self.table(deck)
        if self.pack.tables[deck].kind == "catalogue":
            return tuple([(row, 1) for row in self.domain(deck)])
        return tuple(zip(table.rows, table.counts, strict=True))

    def domain(self, id: str) -> tuple[Any, ...]:
        """The members of a choice or catalogue."""
        return self._game.domain(id).members

    def member(self, id: str, member: str) -> Any:
        domain = self._game.domain(id)
        return domain.members[domain.positions[member]]

    def runnable(self, function: ir.Function[ir.Source]) -> Callable[..., Any]:
        """A question, example or expectation as a Python function of a roller and its own arguments."""
        self._define(function.name)
        run, begin = self.namespace[name_of(function.name)], self._game.begin

        def call(roller: Roller | None, *values: Any) -> Any:
            try:
                return run(roller or own_roller(), begin(roller, ()), *values)
            except RecursionError as error:
                raise too_deep().with_traceback(error.__traceback__) from None

        return self.spoken(call)

    def compile(self, expr: Query, variables: Sequence[str] = ()) -> Callable[..., Any]:
        """A question as a function of a roller and the variables' values."""
        with self._lock:
            function, questions = self.lower(expr, variables), self.lowered.lowering.questions
            run = self.runnable(function)
            # A bot asks new questions for months, so only the caller keeps this one. Its name goes to the next.
            if function.name == next(reversed(questions)):
                del questions[function.name]
                self.definitions.written.remove(name_of(function.name))
        return run

    def roller(self, seed: int | str | None = None, given: Iterable[Any] | None = None, trace: bool = False) -> Roller:
        return Roller(seed, given, trace)

    def show(self, value: Any) -> str:
        return self.spoken(show_value)(value)

    def plain(self, value: Any) -> Any:
        return to_json(value)

    def places(self, error: BaseException) -> list[Place]:
        """The lines of the rules that were running when an error arose, outermost first."""
        found, frame = [], error.__traceback__
        while frame:
            code = frame.tb_frame
            lines = self._places.get(code.f_code.co_filename) if code.f_globals is self.namespace else None
            if lines and (place := lines[frame.tb_lineno - 1]):
                found.append(place)
            frame = frame.tb_next
        return found

    def _odds(self, id: str, measure: str, active: Active, *arguments: Any) -> Any:
        if self.odds_hook is None:
            raise RulesError(f"`{measure}` is worked out only in examples and on the command line")
        active = Active(active.modifiers)  # With no trace, and no remembered stats to change what it costs.
        spent = self.effort.spent
        answer = uncounted(self.odds_hook, self.function(ir.Ref("question", id)), (active, *arguments), measure)
        # A loop may ask again and again, so one call gets no more in all than a whole pack's proofs do.
        spend((self.effort.spent - spent) * MAX_WORK // MAX_EFFORT)
        return answer
