"""The names of a pack while it is checked. A declaration is worked out when something first needs it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from types import TracebackType
from typing import Generic, Literal, TypeVar

from msgspec import Struct, field
from msgspec.structs import replace

from rulec.check.limits import CHAIN_DEPTH, REPEATED
from rulec.check.notes import Notes
from rulec.check.reads import Fact, Names, Recorder
from rulec.diagnostics import Diagnostic, Fix, Label, Mistake, Span
from rulec.pack.expressions import Expr, Value
from rulec.pack.model import Key, Pack, Parameter, Section
from rulec.pack.spans import Spans
from rulec.pack.type_text import home_name
from rulec.pack.types import ChoiceType, RowType, Type
from rulec.runtime.former_names import FormerNames
from rulec.stack import with_stack_room
from rulec.syntax.cells.literals import CellLiteral
from rulec.words import closest

T = TypeVar("T")
_MOST_SUGGESTIONS = 100
"""Finding the closest name takes a pass over all names, so it is done only for the first mistakes."""


class AlreadyReported(Exception):
    """Something that this needs is faulty, and has been reported where it stands."""


def depends_on_itself(name: str, circle: Iterable[str]) -> str:
    others = [f"`{other}`" for other in dict.fromkeys(circle) if other != name]
    return f"`{name}` depends on itself" + (f", through {', '.join(others[:6])}" if others else "")


class Lazy(Generic[T]):
    """A fact about a declaration, found on first use."""

    __slots__ = ("_context", "_find", "_links", "_owner", "_state", "_value", "_when_circular", "recorded_as")
    _value: T

    def __init__(self, context: Context | None, owner: str, find: Callable[[], T], when_circular: str = "") -> None:
        self._context = context
        self._owner = owner
        self._find = find
        self._when_circular = when_circular
        self._links = 0
        """The length of the longest chain of declarations that this needed, with its own."""
        self._state: Literal["new", "finding", "found", "failed"] = "new"
        self.recorded_as: tuple[Recorder, Fact] | None = None

    @staticmethod
    def sure(find: Callable[[], T]) -> Lazy[T]:
        """For a fact of a built pack, which cannot fail."""
        return Lazy(None, "", find)

    @staticmethod
    def known(value: T) -> Lazy[T]:
        return Lazy.sure(lambda: value)

    def get(self, wanted_at: Span) -> T:
        if self.recorded_as:
            recorder, fact = self.recorded_as
            return recorder.read(fact, self._get, wanted_at)
        return self._get(wanted_at)

    def _get(self, wanted_at: Span) -> T:
        if self._state == "found":
            if (context := self._context) and self._links > context.links_below:
                context.links_below = self._links - (self._owner == context.owner)
            return self._value
        if self._context is None:
            self._value, self._state = self._find(), "found"
            return self._value
        if self._state == "finding":
            waiting = self._context.waiting
            message = depends_on_itself(self._owner, waiting[waiting.index(self._owner) :])
            raise Mistake("cycle", message, wanted_at, help=self._when_circular)
        if self._state == "new":
            context, self._state = self._context, "finding"
            outer = context.links_below, context.links_above
            context.links_above += self._owner != context.owner or not context.links_above
            context.links_below = 0
            context.waiting.append(self._owner)
            try:
                with context.attempt(wanted_at, self._owner):
                    # Whichever end of a chain is checked first, it is the same chains that are too long.
                    context.refuse_long_chain(context.links_above, wanted_at)
                    self._value, self._links = with_stack_room(self._find), context.links_below + 1
                    context.refuse_long_chain(self._links, wanted_at)
                    self._state = "found"
            finally:
                context.links_below, context.links_above = outer
                context.waiting.pop()
                if self._state == "finding":
                    self._state = "failed"
            if self._state == "found":
                return self._get(wanted_at)
        raise AlreadyReported


class Header(Struct, frozen=True):
    """What a table's first line says."""

    parameters: tuple[Parameter, ...]
    keys: tuple[Key, ...]
    across: Key | None


class TableShape(Struct, kw_only=True):
    """What users of a table, or of a family of nested tables, can know of it."""

    id: str
    title: str
    kind: Literal["roll", "weighted", "keyed", "catalogue", "deck"]
    type_id: str
    """Its family if it has one, else its id: what its rows' type names."""
    header: Lazy[Header]
    columns: dict[str, Lazy[Type]]
    """A grid has the one column "", which stands for all."""
    rows: Lazy[dict[str, str]]
    """The id and printed name of each row."""
    covered: Lazy[Spans] | None = None
    """For a rolled table, the totals that have a row."""
    constants: Callable[[str], list[Value] | None] | None = None
    """The cells of a column, if none of them is computed."""

    @property
    def owner(self) -> str:
        return self.id.partition(".")[0]

    @property
    def has_members(self) -> bool:
        return self.kind in ("catalogue", "deck")

    def of_family(self, header: Lazy[Header]) -> TableShape:
        """The shape of the family of which this is the first table."""
        return replace(self, id=self.type_id, header=header, rows=Lazy.known({}), covered=None, constants=None)


class Symbol(Struct, kw_only=True):
    """A declared name."""

    name: str
    section: Section
    title: str
    span: Span
    broken: bool = False
    """Whether too little of it could be read to check its users."""
    stacks: bool = False
    parameters: Lazy[tuple[Parameter, ...]] = field(default_factory=lambda: Lazy.known(()))
    type: Lazy[Type] = field(default_factory=lambda: Lazy.known("modifier"))
    """A stat's type, the result of steps, or a record."""


class PureUse(Struct, frozen=True):
    """Steps or a table, used where nothing may be rolled. Whether they roll is known only at the end."""

    target: str
    span: Span
    place: str
    owner: str


class StatFacts(Struct):
    """What the check of an effect reads of its stat."""

    type: Type
    rounds: bool
    limits_modifiers: bool
    dice: Expr | None


class Context(Recorder):
    """What one declaration learns of another must come through `Names` or `read`, or an edit to it goes unseen."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.notes: Notes | None = None
        self.former = FormerNames()
        self.symbols: Names[str, Symbol] = Names(self, "symbol")
        self.shapes: Names[str, TableShape] = Names(self, "shape")
        self.members: Names[ChoiceType | RowType, dict[str, str]] = Names(self, "members")
        """The id and title of each member of each choice and catalogue."""
        self.member_owners: Names[str, list[ChoiceType | RowType]] = Names(self, "member_owners")
        """The choices and catalogues that have a member of each name."""
        self.units: dict[str, tuple[str, Fraction]] = {}
        """The unit and size of each symbol."""
        self.chain: str | None = None
        self.bases: dict[str, tuple[str, Callable[[], set[str]]]] = {}
        """For each file of a base: that base's id, and the names that it has by itself."""
        self.lost_words: set[str] = set()
        """What broken declarations may have meant to declare."""
        self.spellings: dict[Type, dict[str, str]] = {}
        self.literals: dict[str, CellLiteral | None] = {}
        self._columns: dict[tuple[str, str], list[Value] | None] = {}
        self.column_totals: dict[tuple[str, str], Spans | None] = {}
        self.cell_types: dict[str, Type | None] = {}
        self.constants: dict[Type, tuple[dict[str, Value], set[str]]] = {}
        """For each type: the values of the cells that have been read, and those that print in their own spelling."""
        self.start_afresh()

    def start_afresh(self) -> None:
        """Forgets the findings, and keeps the names."""
        self.diagnostics: dict[Diagnostic, None] = {}
        self.faulty: set[str] = set()
        self.uses: dict[str, set[str]] = {}
        self.pure_uses: set[PureUse] = set()
        self.owner = ""
        """The top-level declaration in hand."""
        self.work = 0
        self.links_above = self.links_below = 0
        """How many declarations wait for the one in hand, with itself, and the longest chain that it has needed."""
        self.waiting: list[str] = []
        """The owners of the facts that are being worked out, outermost first."""
        self.repeated = self.suggestions = 0

    def refuse_long_chain(self, links: int, span: Span) -> None:
        if links > CHAIN_DEPTH:
            message = f"more than the limit of {CHAIN_DEPTH} declarations build on one another here"
            raise Mistake("limit", message, span)

    def repeat(self, amount: int, span: Span) -> None:
        """Counts what the pack holds beyond what was written out."""
        self.repeated += amount
        if self.repeated - amount > REPEATED:
            raise AlreadyReported
        if self.repeated > REPEATED:
            message = f"ditto marks and `per` cells stand for more than the limit of {REPEATED:,} characters and values"
            raise Mistake("limit", message, span)

    def attempt(self, span: Span, owner: str | None = None) -> Attempt:
        """A `with` block whose mistake is recorded, and goes no further."""
        return Attempt(self, span, self.owner if owner is None else owner)

    def report(self, diagnostic: Diagnostic) -> None:
        self.spoil()
        self.diagnostics[diagnostic] = None
        if diagnostic.severity == "error":
            self.faulty.add(self.owner)

    def use(self, name: str) -> Symbol:
        symbol = self.symbols[name]
        if self.reads:
            self.reads.uses.add(symbol.name)
        self.uses.setdefault(self.owner, set()).add(symbol.name)
        if symbol.broken:
            raise AlreadyReported
        return symbol

    def refuse_capture(self, name: str, used_at: Span, meaning: str) -> None:
        """A declared name hides a column or a newer word. That must not change what a base says without that name."""
        base, known = self.bases.get(used_at.file, ("", None))
        if known and name not in known():
            message = f"`{base}` uses `{name}` for {meaning}, so nothing that is added to it may have that name"
            if symbol := self.symbols.get(name):
                related = [Label(used_at, "used here")]
                raise Mistake("duplicate-name", message, symbol.span, related=related, help="give it another name")
            homes = " and ".join(f"`{home_name(home)}`" for home in self.member_owners[name])
            raise Mistake("duplicate-name", message, used_at, help=f"rename `{name}` in {homes}")

    def find(self, name: str, span: Span, sections: tuple[Section, ...], noun: str) -> Symbol:
        """The declaration of that name, which must be of one of these kinds."""
        if name not in self.symbols:
            raise self.unknown(name, span, noun, (s.name for s in self.symbols.values() if s.section in sections))
        symbol = self.use(name)
        if symbol.section not in sections:
            raise Mistake("type-mismatch", f"`{name}` is {SECTION_NOUNS[symbol.section]}, not a {noun}", span)
        return symbol

    def add_members(self, home: ChoiceType | RowType, members: dict[str, str]) -> None:
        self.members[home] = members
        for member in [*members, *self.former.among(home_name(home), members)]:
            self.member_owners.setdefault(member, []).append(home)

    def members_of(self, type: Type | None) -> dict[str, str] | None:
        if not isinstance(type, (ChoiceType, RowType)) or type not in self.members:
            return None
        self.use(home_name(type))
        return self.members[type]

    def member_called(self, home: Type | None, name: str) -> str | None:
        """The id of the member that has or had this one."""
        if not (members := self.members_of(home)):
            return None
        assert isinstance(home, (ChoiceType, RowType))
        member = self.former.today(home_name(home), name, members)
        return member if member in members else None

    def shape(self, id: str) -> TableShape:
        self.use(id.partition(".")[0])
        if id not in self.shapes:
            raise AlreadyReported
        return self.shapes[id]

    def column(self, table: str, column: str) -> list[Value] | None:
        """Its cells, if none of them is computed."""
        return self.read(("constants", table, column), self._column, (table, column))

    def _column(self, key: tuple[str, str]) -> list[Value] | None:
        if key not in self._columns:
            constants = self.shapes[key[0]].constants
            self._columns[key] = constants(key[1]) if constants else None
        return self._columns[key]

    def stat(self, name: str) -> StatFacts:
        """Of one whose type has been asked for, and which is therefore checked."""
        return self.read(("stat", name, ""), self._stat, name)

    def _stat(self, name: str) -> StatFacts:
        stat = self.pack.stats[name]
        dice = stat.expr if stat.type == "dice" else None
        return StatFacts(stat.type, bool(stat.rounding), bool(stat.modifiers_within), dice)

    def known_words(self) -> set[str]:
        """Every name, member and unit symbol of the pack."""
        return {*self.symbols, *self.member_owners, *self.units}

    def unknown(self, name: str, span: Span, noun: str, known: Iterable[str], holder: str = "") -> Exception:
        self.spoil()
        if name in self.lost_words:
            return AlreadyReported()
        message = f"{holder} has no {noun} `{name}`" if holder else f"there is no {noun} called `{name}`"
        if noun == "name" and not holder:
            message = f"nothing here is called `{name}`"
        self.suggestions += 1
        options = list(dict.fromkeys(known)) if self.suggestions <= _MOST_SUGGESTIONS else []
        if self.notes:
            self.notes.options[name] = noun, options, holder.strip("`")
        if not holder and name in _HABITS and noun in ("name", "function, stat or steps"):
            return Mistake("unknown-name", message, span, help=_HABITS[name])
        if close := closest(name, options):
            return Mistake("unknown-name", message, span, help=f"did you mean `{close}`?", fix=Fix(span, close))
        if 0 < len(longer := [option for option in options if f"_{name}_" in f"_{option}_"]) <= 4 and len(name) > 3:
            return Mistake("unknown-name", message, span, help=f"did you mean `{'` or `'.join(sorted(longer))}`?")
        few = holder and 0 < len(options) <= 12
        return Mistake("unknown-name", message, span, help=f"it has `{'`, `'.join(options)}`" if few else "")


class Attempt(Struct):
    context: Context
    span: Span
    owner: str
    outer: str = ""

    def __enter__(self) -> None:
        self.context.owner, self.outer = self.owner, self.context.owner
        self.context.work = 0

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> bool:
        context = self.context
        if error is None:
            context.owner = self.outer
            return False
        if isinstance(error, RecursionError):
            error = Mistake(
                "limit", "this, with all that it builds on, is deeper than the limit of the stack", self.span
            )
        if isinstance(error, Mistake):
            context.report(error.diagnostic)
        elif isinstance(error, AlreadyReported):
            context.faulty.add(self.owner)
        elif not hasattr(error, "__notes__"):
            error.add_note(f"while checking {self.span.file}, line {self.span.line}")
        context.owner = self.outer
        return isinstance(error, (Mistake, AlreadyReported))


_HABITS = {
    "yes": "outside cells, write `true`",
    "no": "outside cells, write `false`",
    "an": "`a(x)` gives “a” or “an”, whichever fits",
    **dict.fromkeys(["sort", "sorted"], "write `xs sorted by it`"),
}
"""Names that an author may expect to be built in."""

SECTION_NOUNS: dict[Section, str] = {
    "tables": "a table",
    "stats": "a stat",
    "modifiers": "a modifier",
    "steps": "steps",
    "choices": "a choice",
    "units": "a unit",
    "records": "a record",
    "chains": "the dice chain",
}
