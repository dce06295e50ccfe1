"""Pure expressions as Python source. An author's text reaches the source only through `repr`."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from typing import assert_never

from rulec.backends.python.names import cell_name, identifier, local_name, name_of
from rulec.backends.python.operations import IF, NEGATIVE, OR, form_of
from rulec.ir import nodes as ir
from rulec.pack import types as t
from rulec.pack.type_facts import is_whole, present
from rulec.runtime.errors import LimitExceeded

_WORDS = re.compile(r"{([a-z_]+)}")
_FEW_BRACKETS = 50
_SPARE_BRACKETS = 10
"""Room for what is written around an expression."""


def type_data(type: t.Type) -> object:
    """A type as `runtime.registry.Registry.shape` reads it."""
    match type:
        case str():
            return type
        case t.RangeType():
            return {"kind": "range", "low": type.low, "high": type.high}
        case t.UnitType():
            return {"kind": "unit", "unit": type.unit, "dice": type.dice}
        case t.ChoiceType():
            return {"kind": "choice", "choice": type.choice}
        case t.RowType() | t.TableType():
            return {"kind": "row" if isinstance(type, t.RowType) else "table", "table": type.table}
        case t.ListType() | t.OptionalType():
            return {"kind": "list" if isinstance(type, t.ListType) else "optional", "item": type_data(type.item)}
        case t.PerType():
            return {"kind": "per", "item": type_data(type.item), "key": type_data(type.key)}
        case t.RecordType():
            fields = [[field.name, identifier(field.name), type_data(field.type)] for field in type.fields]
            return {"kind": "record", "record": type.record, "fields": fields}


def tuple_of(items: Iterable[str]) -> str:
    parts = list(items)
    return f"({', '.join(parts)}{',' * (len(parts) == 1)})"


class PureWriter:
    """Values that are not Python literals are made once, as `constants`. `used` gathers the globals that are read."""

    def __init__(self, chain: tuple[int, ...]) -> None:
        self.chain = chain
        self.constants: dict[str, str] = {}
        """The source of each, by name."""
        self.calls: dict[str, tuple[str, str, tuple[object, ...]]] = {}
        """Of those that only hand data to a method: the global that has it, its name, and the data."""
        self.refs: dict[str, ir.Ref] = {}
        """What each other global that has been read stands for."""
        self._named: dict[str, str] = {}
        self.used: set[str] = set()

    def start(self) -> set[str]:
        """A set that gathers the globals read from now on."""
        self.used = set()
        return self.used

    def use(self, ref: ir.Ref) -> str:
        self.refs[name := name_of(ref)] = ref
        self.used.add(name)
        return name

    def hoist(self, source: str) -> str:
        if source not in self._named:
            self._named[source] = name = f"_c__{len(self._named)}"
            self.constants[name] = source
        self.used.add(self._named[source])
        return self._named[source]

    def _made_by(self, owner: str, method: str, *data: object) -> str:
        name = self.hoist(f"{owner}.{method}({', '.join(map(repr, data))})")
        self.calls[name] = owner, method, data
        return name

    def shape(self, type: t.Type) -> str:
        return self._made_by("_game", "shape", type_data(type))

    def record(self, type: t.Type) -> str:
        assert isinstance(type, t.RecordType)
        fields = {field.name: identifier(field.name) for field in type.fields}
        return self._made_by("_game", "record", type.record, fields)

    def table(self, id: str) -> str:
        return self.use(ir.Ref("table", id))

    def source(self, expr: ir.Expr) -> str:
        """Raises LimitExceeded rather than give what Python would refuse."""
        text = self._source(expr)
        if len(text) > 2 * _FEW_BRACKETS and text.count("(") + text.count("[") > _FEW_BRACKETS:
            try:
                compile("(" * _SPARE_BRACKETS + text + ")" * _SPARE_BRACKETS, "<rules>", "eval", dont_inherit=True)
            except (SyntaxError, RecursionError, MemoryError):
                raise LimitExceeded("an expression is nested deeper than the limit of Python's compiler") from None
        return text

    def call(self, function: str, *arguments: ir.Expr | str) -> str:
        return f"{function}({', '.join([each if isinstance(each, str) else self.source(each) for each in arguments])})"

    def _source(self, expr: ir.Expr, level: int = IF) -> str:
        """In parentheses if it binds less tightly than `level`."""
        if type(expr) is ir.Local:
            return local_name(expr.name)
        if type(expr) is ir.Constant:
            text = self.constant(expr.type, expr.value)
            return f"({text})" if level > NEGATIVE and text.startswith("-") else text
        match expr:
            case ir.Apply():
                form = form_of(expr.op)
                levels = form.operands + (IF,) * len(expr.arguments)
                operands = list(map(self._source, expr.arguments, levels))
                words = {word: self._word(word, expr, operands) for word in _WORDS.findall(form.template)}
                text = form.template.format(*operands, **words)
                return text if form.level >= level else f"({text})"
            case ir.Call():
                return f"{self.use(expr.function)}({', '.join(map(self._source, expr.arguments))})"
            case ir.Odds():
                return f"_odds({expr.function.id!r}, {expr.measure!r}, {', '.join(map(self._source, expr.arguments))})"
            case ir.Comprehension():
                variable = local_name(expr.variable)
                item = self._source(expr.item) if expr.item else variable
                test = f" if {self._source(expr.test, OR)}" if expr.test else ""
                return f"_tuple([{item} for {variable} in _looped({self._source(expr.source)}){test}])"
            case _:
                assert_never(expr)

    def _word(self, word: str, expr: ir.Apply, operands: list[str]) -> str:
        """What a word in an operation's template stands for."""
        if word == "all" or word == "rest":
            return ", ".join(operands[word == "rest" :])
        type, names = present(expr.type), expr.names
        match word, type:
            case "tuple", _:
                return tuple_of(operands)
            case "name" | "names", _:
                return repr(names[0] if word == "name" else names)
            case "data", _:
                return self.hoist(repr(json.loads(names[0])))
            case "field" | "cell", _:
                return identifier(names[0]) if word == "field" else cell_name(names[0])
            case "cells", _:
                return repr(tuple(map(cell_name, names)))
            case "is" | "is_not", _:
                # Python warns of `is` after whatever it can fold to a literal.
                plain = operands[0].replace(".", "_").isidentifier()
                return word.replace("_", " ") if plain else "==" if word == "is" else "!="
            case "position", t.RecordType(fields=fields):
                return str([field.name for field in fields].index(names[0]))
            case "record", _:
                return self.record(type.item if isinstance(type, t.ListType) else type)
            case "domain", t.ListType(item=member) | t.PerType(key=member):
                return self._domain(member)
            case "symbol", t.UnitType(unit=unit):
                return self.hoist(f"_game.units[{unit!r}].symbols[{names[0]!r}]")
            case "shape", _:
                return self.shape(expr.type)
            case "zero", _:
                self._use_within(expr.type, None)
                return self._made_by("_game", "zero", type_data(expr.type))
            case "chain", _:
                return repr(self.chain)
        raise AssertionError(f"{expr.op.name} has no {word}")

    def constant(self, type: t.Type, value: ir.Value) -> str:
        if value is None or isinstance(value, bool) or type in ("int", "text"):
            return repr(value)
        type = present(type)
        if type == "text" or (isinstance(value, int) and (is_whole(type) or type == "number")):
            return repr(value)
        match type, value:
            case "dice", _:
                return self._made_by("_Dice", "parse", str(value))
            case t.TableType(), str(id):
                return self.table(id)
            case t.ListType(item=item), list(items):
                return tuple_of([self.constant(item, each) for each in items])
            case t.RowType(table=table), _:
                return f"{self.table(table)}[{value!r}]"
            case "modifier", str(id):
                return f"{self.use(ir.Ref('modifier', id))}.bare"
        self._use_within(type, value)
        return self._made_by("_game", "constant", type_data(type), value)

    def _use_within(self, type: t.Type, value: ir.Value) -> None:
        """A constant is made as the module loads, so the tables and modifiers in it must be there before it."""
        match type, value:
            case t.PerType(), _:
                self._use_within(type.key, None)
                for pair in value if isinstance(value, list) else [(None, None)]:
                    self._use_within(type.item, pair[1])
            case t.ListType(), list():
                for each in value:
                    self._use_within(type.item, each)
            case t.OptionalType(), _:
                self._use_within(type.item, value)
            case t.RowType(), _:
                self.table(type.table)
            case t.TableType(), str():
                self.table(value)
            case "modifier", str():
                self.use(ir.Ref("modifier", value))

    def _domain(self, member: t.Type) -> str:
        if isinstance(member, t.ChoiceType):
            return self.hoist(f"_game.choices[{member.choice!r}]")
        assert isinstance(member, t.RowType)
        return f"{self.table(member.table)}.contents.domain"
