"""The names and types of a built pack, for checking more text against it."""

from __future__ import annotations

from fractions import Fraction
from functools import partial

from rulec.check.context import Context, Header, Lazy, Symbol, TableShape
from rulec.diagnostics import Span
from rulec.pack import model, spans
from rulec.pack.expressions import Value
from rulec.pack.renames import former_names
from rulec.pack.types import ChoiceType, FieldType, RecordType, RowType
from rulec.pack.walk import declarations


def context_of(pack: model.Pack) -> Context:
    context = Context(pack)
    context.former = former_names(pack)
    context.symbols.aliases = dict(context.former.get("", ()))
    for section, id, declaration in declarations(pack):
        if "." not in id:
            context.symbols[id] = partial(_symbol, section, id, declaration)
        if type(declaration) is model.Table:
            _add_table(context, id, declaration)
        elif type(declaration) is model.Choice:
            context.add_members(ChoiceType(id), {member.id: member.title for member in declaration.members})
        elif type(declaration) is model.Unit:
            context.units.update((known.symbol, (id, Fraction(known.size))) for known in declaration.symbols)
        elif type(declaration) is model.Chain:
            context.chain = id
    return context


def _symbol(section: model.Section, id: str, declaration: model.Declaration) -> Symbol:
    at = Span.of_line(declaration.at.file, declaration.at.line)
    symbol = Symbol(name=id, section=section, title=declaration.title, span=at)
    match declaration:
        case model.Stat():
            symbol.parameters, symbol.type = Lazy.known(declaration.parameters), Lazy.known(declaration.type)
        case model.Steps():
            symbol.parameters, symbol.type = Lazy.known(declaration.parameters), Lazy.known(declaration.result)
        case model.Modifier():
            symbol.parameters, symbol.stacks = Lazy.known(declaration.parameters), declaration.stacks
        case model.Record():
            fields = tuple(FieldType(field.name, field.type) for field in declaration.fields)
            symbol.parameters, symbol.type = Lazy.known(tuple(declaration.fields)), Lazy.known(RecordType(fields, id))
    return symbol


def _add_table(context: Context, id: str, table: model.Table) -> None:
    context.shapes[id] = partial(_shape, id, table)
    if table.kind in ("catalogue", "deck"):
        context.add_members(RowType(id), _row_names(table))
    if table.family and table.family not in context.shapes:
        shape = context.shapes[id]
        context.shapes[table.family] = shape.of_family(shape.header)


def _shape(id: str, table: model.Table) -> TableShape:
    columns = {"": table.columns[0]} if table.across else {column.id: column for column in table.columns}
    return TableShape(
        id=id,
        title=table.title,
        kind=table.kind,
        type_id=table.family or id,
        header=Lazy.known(Header(table.parameters, table.keys, table.across)),
        columns={name: Lazy.known(column.type) for name, column in columns.items()},
        rows=Lazy.sure(partial(_row_names, table)),
        covered=Lazy.sure(partial(_covered, table)) if table.dice else None,
        constants=partial(_constants, table),
    )


def _row_names(table: model.Table) -> dict[str, str]:
    if table.kind not in ("catalogue", "deck"):
        return {row.id: " / ".join(row.label or [row.id.replace("_", " ")]) for row in table.rows}
    names = (row.cells[table.columns[0].id] for row in table.rows)
    return {row.id: name if isinstance(name, str) else row.id for row, name in zip(table.rows, names, strict=True)}


def _covered(table: model.Table) -> spans.Spans:
    return spans.of_key(part for row in table.rows for part in row.keys["roll"])


def _constants(table: model.Table, column: str) -> list[Value] | None:
    values = [cell for row in table.rows if not isinstance(cell := row.cells[column], model.Computed)]
    return values if len(values) == len(table.rows) else None
