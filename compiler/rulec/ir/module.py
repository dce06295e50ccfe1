"""A pack as definitions and functions. Each is lowered when it is first asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec.structs import replace

from rulec.ir import definitions as d
from rulec.ir import nodes as ir
from rulec.ir import walk
from rulec.ir.lower.functions import Lowering, is_named, keys_of, names_of
from rulec.ir.lower.places import returned_type
from rulec.ir.lower.translations import paired
from rulec.ir.operations import Op
from rulec.ir.representations import Representations
from rulec.messages import speaking
from rulec.pack import expressions as e
from rulec.pack import model as m
from rulec.pack import types as t
from rulec.pack.renames import former_names, mixes
from rulec.pack.statements import Say
from rulec.pack.type_facts import is_whole, unbounded
from rulec.pack.weights import unnamed_die
from rulec.runtime.former_names import FormerNames

if TYPE_CHECKING:
    from rulec.pack.phrases.expressions import Wording

_From = TypeVar("_From")
_To = TypeVar("_To", covariant=True)


class _Section(Mapping[str, _To], Generic[_From, _To]):
    def __init__(self, declared: Mapping[str, _From], lower: Callable[[str, _From], _To]) -> None:
        self._declared, self._lower = declared, lower
        self._lowered: dict[str, _To] = {}

    def __getitem__(self, id: str) -> _To:
        if id not in self._lowered:
            self._lowered[id] = self._lower(id, self._declared[id])
        return self._lowered[id]

    def __contains__(self, id: object) -> bool:
        return id in self._declared

    def __iter__(self) -> Iterator[str]:
        return iter(self._declared)

    def __len__(self) -> int:
        return len(self._declared)


class Module:
    """All that a back end reads. A function can be asked for once something that refers to it has been."""

    def __init__(self, pack: m.Pack) -> None:
        self._pack = pack
        self.lowering = Lowering(pack)
        self.representations = Representations(self.lowering.graph)
        self.translation = pack.translation
        self.chain = tuple(sides for chain in pack.chains.values() for sides in chain.sides)
        self.choices = _Section(pack.choices, lambda _, c: d.Choice(*_words(c), {x.id: x.title for x in c.members}))
        self.units = _Section(pack.units, lambda _, u: d.Unit(*_words(u), {x.symbol: x.size for x in u.symbols}))
        self.records = _Section(pack.records, lambda id, r: d.Record(*_words(r), self._parameters(id, r, r.fields)))
        self.steps = _Section(pack.steps, self._steps)
        self.tables = _Section(pack.tables, self._table)
        self.modifiers = _Section(pack.modifiers, self._modifier)
        self.stats = _Section(pack.stats, self._stat)
        self.sections: dict[ir.Declared, Mapping[str, d.Definition]] = {
            "choice": self.choices,
            "unit": self.units,
            "record": self.records,
            "steps": self.steps,
            "table": self.tables,
            "modifier": self.modifiers,
            "stat": self.stats,
        }
        self._waiting: dict[ir.Ref, Callable[[], ir.Function[ir.Source]]] = {}
        self._functions: dict[ir.Ref, ir.Function[ir.Source]] = {}

    @cached_property
    def former(self) -> FormerNames:
        return former_names(self._pack)

    @property
    def has_decks(self) -> bool:
        return bool(self.lowering.graph.decks)

    def spellings(self, id: str, parameters: Sequence[d.Parameter]) -> list[tuple[d.Parameter, ...]]:
        """The parameters under the names that callers may know them by, today's first."""
        named = ([*(replace(x, name=old) for old in self.former.olds(id, x.name)), x] for x in parameters)
        return mixes(named)[::-1]

    def declared(self) -> list[ir.Ref]:
        return [ir.Ref(kind, id) for kind, section in self.sections.items() for id in section]

    def description(self) -> dict[str, Any]:
        from rulec.pack.description import description

        return description(self._pack)

    def function(self, name: ir.Ref) -> ir.Function[ir.Source]:
        if name.kind == "question":
            return self.lowering.questions[name]
        if name.kind == "decision" and name not in self._functions:
            self._functions[name] = self.lowering.decision(name.id)
        if name not in self._functions:
            self._functions[name] = self.lowering.steps(name.id) if name.kind == "steps" else self._waiting[name]()
        return self._functions[name]

    def body_of(self, called: ir.Ref) -> ir.Ref | None:
        """The function that is all there is to a call: steps, or the formula of an unmodified stat of lists."""
        if called.kind != "stat" or called.id in self._modified:
            return called if called.kind == "steps" else None
        stat = self.stats[called.id]
        return None if stat.remembered or stat.within or stat.rounding else stat.base

    @cached_property
    def _modified(self) -> set[str]:
        return {effect.stat for modifier in self._pack.modifiers.values() for effect in modifier.effects}

    def _formula(self, name: ir.Ref, expr: e.Expr, file: str, line: int, parameters: Iterable[str] = ()) -> ir.Ref:
        self._waiting[name] = partial(self.lowering.formula, name, expr, file, line, parameters)
        return name

    def _parameters(self, id: str, owner: m.Declaration, parameters: Iterable[m.Parameter]) -> list[d.Parameter]:
        return [
            d.Parameter(x.name, x.type, self._default(id, place, owner.at, x.default), x.title or m.title_of(x.name))
            for place, x in enumerate(parameters)
        ]

    def _default(self, id: str, place: int, at: m.Position, expr: e.Expr | None) -> ir.Expr | None:
        """One that holds a lookup or a `with` needs statements or active modifiers, so it is a call."""
        if expr is None:
            return None
        name = self._formula(ir.Ref("default", id, (place,)), expr, at.file, at.line)
        match self.function(name).body:
            case [ir.Return(value=value)] if not walk.free_names(value):
                return value
        return ir.Call(expr.type, name, (ir.Apply(ir.OPAQUE, Op.NO_MODIFIERS, ()),))

    def _steps(self, id: str, steps: m.Steps) -> d.Steps:
        said = [" ".join(each.prose.split()) for each in steps.body if isinstance(each, Say)]
        words = _words(steps, "\n".join(f"{number}. {prose}" for number, prose in enumerate(said, 1)))
        parameters = self._parameters(id, steps, steps.parameters)
        return d.Steps(*words, parameters, returned_type(steps), self.lowering.graph.rolls(id))

    def _table(self, id: str, table: m.Table) -> d.Table:
        dice: str | int | ir.Ref | None
        if isinstance(table.dice, m.Computed):
            where = table.at.file, table.at.line, names_of(table.parameters)
            dice = self._formula(ir.Ref("dice", id), table.dice.expr, *where)
        else:
            dice = unnamed_die(table) or table.dice
        columns, keys = [column.id for column in table.columns], names_of(table.keys)
        functions, rows, empty = [], [], []
        for position, row in enumerate(table.rows):
            cells = [row.cells[column] for column in columns]
            constants: list[ir.Value] = [None if isinstance(cell, m.Computed) else cell for cell in cells]
            if row.original:
                constants = [x and paired(x, row.original.get(id)) for id, x in zip(columns, constants, strict=True)]
            rows.append(d.Row(row.id, constants, [row.keys[key] for key in keys]))
            if m.Computed in map(type, cells):
                functions += self._fillers(id, position, cells)
                if not table.across and not is_named(table):
                    empty += [(position, at) for at, cell in enumerate(cells) if cell is None]
        return d.Table(
            *_words(table),
            "catalogue" if table.kind == "catalogue" else "deck" if table.kind == "deck" else "table",
            table.family,
            dice,
            self._parameters(id, table, table.parameters),
            [d.Parameter(key.name, key.type) for key in keys_of(table)],
            [column.key for column in table.columns if table.across],
            [d.Parameter("value", table.columns[0].type)]
            if table.across
            else [d.Parameter(column.id, column.type, title=column.title) for column in table.columns],
            rows,
            functions,
            bool(functions) and not is_named(table) and self.lowering.graph.rolls(id),
            empty,
        )

    def _fillers(self, id: str, position: int, cells: list[m.Cell]) -> list[ir.Ref]:
        table = self._pack.tables[id]
        computed = [ir.Ref("row", id, (position, at)) for at, x in enumerate(cells) if isinstance(x, m.Computed)]
        names = computed if table.across or is_named(table) else [ir.Ref("row", id, (position,))]
        lower = self.lowering.catalogue_cell if is_named(table) else self.lowering.filler
        self._waiting.update({name: partial(lower, name) for name in names})
        return names

    def _modifier(self, id: str, modifier: m.Modifier) -> d.Modifier:
        effects = []
        for place, effect in enumerate(modifier.effects):
            names = names_of(self._pack.stats[effect.stat].parameters, modifier.parameters)
            where = modifier.at.file, effect.line, names
            amount, when, text = self._formula(ir.Ref("amount", id, (place,)), effect.amount.expr, *where), None, ""
            if effect.when:
                when = self._formula(ir.Ref("when", id, (place,)), effect.when.expr, *where)
                with speaking(self._pack.language, self._pack.messages):
                    text = self._wording.condition(effect.when.expr)
            effects.append(d.Effect(effect.stat, effect.operator, amount, when, text))
        parameters = self._parameters(id, modifier, modifier.parameters)
        where = modifier.at.file, modifier.at.line, names_of(modifier.parameters)
        includes = self._formula(ir.Ref("includes", id), _included(modifier), *where) if modifier.includes else None
        words = None
        if modifier.table:
            from rulec.pack.phrases.row_modifiers import row_modifier_text

            with speaking(self._pack.language, self._pack.messages):
                phrase = row_modifier_text(modifier, self._wording.names)
            words = self._formula(ir.Ref("words", id), phrase, *where)
        return d.Modifier(*_words(modifier), parameters, modifier.group, effects, modifier.stacks, includes, words)

    @cached_property
    def _wording(self) -> Wording:
        from rulec.pack.phrases import Phrases  # A built pack's own `text` is taken from no one.

        return Phrases(self._pack).formula

    def _stat(self, id: str, stat: m.Stat) -> d.Stat:
        where = stat.at.file, stat.at.line, names_of(stat.parameters)

        def bound(place: int, expr: e.Expr | None) -> ir.Ref | None:
            return self._formula(ir.Ref("bound", id, (place,)), expr, *where) if expr else None

        inner, outer = stat.modifiers_within, stat.within
        return d.Stat(
            *_words(stat),
            self._parameters(id, stat, stat.parameters),
            unbounded(stat.type) if stat.options else stat.type,
            self._formula(ir.Ref("base", id), stat.expr, *where),
            (bound(0, inner.low), bound(1, inner.high)) if inner else None,
            (bound(2, outer.low), bound(3, outer.high)) if outer else None,
            stat.rounding,
            all(_is_small(each.type) for each in stat.parameters),
            decision=ir.Ref("decision", id) if stat.options else None,
        )


def _words(declaration: m.Declaration, more: str = "") -> tuple[str, str]:
    return declaration.title, "\n\n".join(filter(None, (declaration.title, declaration.prose, more)))


def _included(modifier: m.Modifier) -> e.Expr:
    """A list with none in the place of each whose `when` fails."""
    type = t.OptionalType("modifier")
    items = (
        e.Conditional(type, each.when.expr, each.modifier, e.Constant("none", None)) if each.when else each.modifier
        for each in modifier.includes
    )
    return e.ListOf(t.ListType(type), tuple(items))


def _is_small(type: t.Type) -> bool:
    match type:
        case t.OptionalType():
            return _is_small(type.item)
        case t.RecordType():
            return all(_is_small(field.type) for field in type.fields)
    return is_whole(type) or type in ("bool", "number", "dice") or isinstance(type, (t.ChoiceType, t.RowType))
