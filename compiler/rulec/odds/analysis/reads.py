"""Finds how pools and hands of cards are read, so that only those readings need be kept.

`count(p where it > 6)` is the sum of the same count over each face of `p` apart, and `highest(p, 2)` the best two of
what each face gives. Such a read becomes a `Reader`, and the variable `p` becomes one variable for each reader.
"""

from __future__ import annotations

from contextlib import suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.walk import assigned, free_names, inside_changed, rebuilt, statements
from rulec.odds.analysis.fallibility import may_fail
from rulec.odds.analysis.trees import Body, Kind, Reader, Statement, Summary, Turns, copied_with, is_pool, summary_in
from rulec.pack.types import RecordType

RUN = "%run"
"""In a reader's trees, the list of some equal faces or cards."""

_FOLDS: dict[Op, Kind] = {Op.COUNT: "add", Op.ANY: "any", Op.ALL: "all"}


class _Chain(Struct):
    """A list made from the pool in a way that goes run by run."""

    variable: str
    expr: ir.Expr
    grouped: ir.Expr | None
    order: Literal["ascending", "descending"] | None


class _ReadWhole(Exception):
    """The pool is used in a way that needs it listed."""


def summarised(body: Body) -> Body:
    """The body with every pool and hand that is only read through readers replaced by them."""
    seeds = [each.name for each in statements(body) if type(each) is ir.Sample and is_pool(each.source)]
    seen: set[str] = set()
    for seed in seeds:
        if seed not in seen:
            pool = _Pool(seed, list(statements(body)))
            seen |= pool.names
            with suppress(_ReadWhole):
                body = pool.rewritten(body)
    return body


class _Pool:
    """The variables that hold one pool: those that are copied to or from each other."""

    def __init__(self, seed: str, flat: Body) -> None:
        self.names = copied_with(seed, flat)
        setters = [(name, item) for item in flat for name in _set_by(item)]
        start = next(place for place, (name, _) in enumerate(setters) if name in self.names)
        self.unsettled = {name for name, _ in setters[start:]}
        """What may be assigned after the pool is rolled, and so cannot be known to a reader."""
        names = [name for name, _ in setters]
        self.once = {name for name in self.unsettled if names.count(name) == 1}
        sources = [item.source for name, item in setters if name in self.names and isinstance(item, ir.Sample)]
        self.sorted = not any(isinstance(source, (ir.Cards, Turns)) for source in sources)
        self.readers: list[Reader] = []
        self.defined: set[str] = set()
        self.aliases: dict[str, _Chain] = {}

    def rewritten(self, body: Body) -> Body:
        return self._copied(self._block(body))

    def _block(self, body: Body) -> Body:
        result: Body = []
        for item in body:
            if isinstance(item, ir.Sample) and (summary := summary_in(item)):
                if any(free_names(reader) & self.names for reader in summary.readers):
                    raise _ReadWhole
                result.append(replace(item, source=replace(summary, pool=rebuilt(summary.pool, self._expr))))
            elif (name := assigned(item)) in self.names:
                match item:
                    case ir.Sample(source=ir.Faces() | ir.Cards() | Turns() as pool) if is_pool(pool):
                        result.append(replace(item, source=Summary(rebuilt(pool, self._expr), [], self.readers)))
                    case ir.Let(value=ir.Local(name=copied)) if copied in self.defined:
                        result.append(item)
                    case _:
                        raise _ReadWhole
                self.defined.add(name)
            elif type(item) is ir.Let and item.name in self.once and (chain := self._alias(item.value)):
                self.aliases[item.name] = chain
            else:
                result.append(inside_changed(rebuilt(item, self._expr), self._block))
        return result

    def _copied(self, body: Body) -> Body:
        """Now that all readers are known, gives each variable of the pool one variable for each."""
        result: Body = []
        places = range(len(self.readers))
        for item in body:
            if isinstance(item, ir.Sample) and (summary := summary_in(item)) and summary.readers is self.readers:
                names = [_name(item.name, place) for place in places]
                result.append(replace(item, source=replace(summary, names=names)))
            elif type(item) is ir.Let and item.name in self.names:
                assert type(item.value) is ir.Local
                copied = [ir.Local("nothing", _name(item.value.name, place)) for place in places]
                result += [ir.Let(item.line, _name(item.name, place), copied[place]) for place in places]
            else:
                result.append(inside_changed(item, self._copied))
        return result

    def _alias(self, expr: ir.Expr) -> _Chain | None:
        """`hits = p where it > 6` is read where `hits` is, unless it could fail where it stands."""
        chain = self._chain(expr)
        return chain if chain and chain.variable in self.once and not may_fail(expr) else None

    def _chain(self, expr: ir.Expr) -> _Chain | None:
        if type(expr) is ir.Local:
            if expr.name not in self.names:
                return self.aliases.get(expr.name)
            if expr.name not in self.defined:
                raise _ReadWhole
            return _Chain(expr.name, ir.Local(expr.type, RUN), None, "ascending" if self.sorted else None)
        if type(expr) is ir.Comprehension and (chain := self._chain(expr.source)):
            made = replace(expr, source=chain.expr)
            if self._settled(made):
                return _Chain(chain.variable, made, chain.grouped, chain.order if _keeps_order(expr) else None)
        elif (
            type(expr) is ir.Apply
            and expr.op is Op.SETS
            and (chain := self._chain(expr.arguments[0]))
            and not chain.grouped
        ):
            return _Chain(chain.variable, replace(expr, arguments=(chain.expr,)), chain.expr, "descending")
        return None

    def _settled(self, expr: ir.Expr) -> bool:
        return not free_names(expr) & self.unsettled

    def _expr(self, expr: ir.Expr) -> ir.Expr:
        if type(expr) is ir.Constant:
            return expr
        if type(expr) is ir.Apply and expr.arguments and (read := self._reading(expr)):
            return read
        chain = self._chain(expr)
        if chain and chain.order and type(chain.expr) is not ir.Local:
            reader = Reader("best", chain.expr, chain.grouped, None, chain.order == "descending")
            return self._read(chain, expr, reader)
        if type(expr) is ir.Local:
            if chain:
                raise _ReadWhole
            return expr
        if type(expr) is ir.Comprehension:
            # It has no value yet when the pool is rolled.
            self.unsettled.add(expr.variable)
        return rebuilt(expr, self._expr)

    def _reading(self, expr: ir.Apply) -> ir.Expr | None:
        op, (first, *others) = expr.op, expr.arguments
        if op is Op.IN and (chain := self._chain(others[0])) and self._settled(first):
            return self._read(chain, expr, Reader("any", replace(expr, arguments=(first, chain.expr)), chain.grouped))
        adds = op is Op.SUM or (op is Op.SUM_VALUES and expr.type == "number")
        if adds and (best := self._best(first) or self._middle(first)):
            return self._read(best[0], expr, replace(best[1], kind="best_sum"))
        if best := self._best(expr):
            return self._read(best[0], expr, best[1])
        kind = "add" if adds else _FOLDS.get(op)
        if not (kind or op in (Op.MIN_ITEM, Op.MAX_ITEM, Op.FIRST)) or not (chain := self._chain(first)):
            return None
        if kind:
            return self._read(chain, expr, Reader(kind, replace(expr, arguments=(chain.expr,)), chain.grouped))
        if op is Op.FIRST and not chain.order:
            return None
        highest = chain.order == "descending" if op is Op.FIRST else op is Op.MAX_ITEM
        reader = Reader("best", chain.expr, chain.grouped, ir.Constant("int", 1), highest)
        return replace(expr, arguments=(self._read(chain, first, reader),))

    def _best(self, expr: ir.Expr) -> tuple[_Chain, Reader] | None:
        match expr:
            case ir.Apply(op=Op.HIGHEST | Op.LOWEST, arguments=(items, keep)):
                if self._settled(keep) and (chain := self._chain(items)):
                    return chain, Reader("best", chain.expr, chain.grouped, keep, expr.op is Op.HIGHEST)
        return None

    def _middle(self, expr: ir.Expr) -> tuple[_Chain, Reader] | None:
        """The lowest of the highest, or the other way round."""
        match expr:
            case ir.Apply(op=Op.HIGHEST | Op.LOWEST, arguments=(ir.Apply() as inner, last)):
                if inner.op is not expr.op and self._settled(last) and (best := self._best(inner)):
                    return best[0], replace(best[1], last=last)
        return None

    def _read(self, chain: _Chain, expr: ir.Expr, reader: Reader) -> ir.Local:
        if reader not in self.readers:
            self.readers.append(reader)
        name = _name(chain.variable, self.readers.index(reader))
        self.unsettled.add(name)
        return ir.Local(expr.type, name)


def _keeps_order(made: ir.Comprehension) -> bool:
    """Whether a sorted list stays sorted, as the widths of sets do: records are ordered first by their first field."""
    match made.item:
        case ir.Apply(op=Op.FIELD, arguments=[ir.Local(type=RecordType(fields=fields), name=name)], names=names):
            return name == made.variable and names[0] == fields[0].name
    return made.item is None


def _set_by(statement: Statement) -> list[str]:
    name = assigned(statement)
    return summary.names if (summary := summary_in(statement)) else [name] if name else []


def _name(variable: str, place: int) -> str:
    return f"%read{place}of{variable}"
