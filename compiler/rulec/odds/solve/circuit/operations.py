"""What each operation does to numbers, lists and records that depend on chance."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from operator import itemgetter
from typing import cast

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.odds.analysis.trees import item_type
from rulec.odds.solve.circuit import changes, lists
from rulec.odds.solve.circuit.forms import (
    by_face,
    copied,
    high,
    is_single_roll,
    low,
    negation,
    plus,
    same,
    total,
    within,
)
from rulec.odds.solve.circuit.lists import Bag, Entries, Entry, added_up, all_numbers, size_of
from rulec.odds.solve.circuit.nodes import Among, Form, Node, Number, Spread, TooManyCases, Unsupported
from rulec.odds.solve.circuit.orders import Sorts
from rulec.odds.solve.circuit.paths import DEAD, DeadEnd
from rulec.odds.solve.circuit.values import Parts, are_known, as_bag, parts_of, per_like
from rulec.pack import types as t
from rulec.pack.type_facts import is_whole, present
from rulec.runtime.values.compound import Per, Record

NO_RULE = object()
_AS_IT_IS = frozenset((Op.SIZED, Op.WEIGHED, Op.SCANNED))
_BY_SIDE = frozenset((
    Op.HIGHEST, Op.LOWEST, Op.MAX_ITEM, Op.MIN_ITEM, Op.ITEM, Op.SETS, Op.COUNT, Op.SUM, Op.ANY, Op.ALL,
))  # fmt: skip
_OF_NUMBERS = frozenset((
    Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.NEGATE, Op.EQUAL, Op.NOT_EQUAL, Op.LESS, Op.AT_MOST, Op.GREATER, Op.AT_LEAST,
    Op.BETWEEN, Op.NOT, Op.MIN, Op.MAX, Op.ABS, Op.CLAMP, Op.FLOOR_DIVIDE, Op.RANGE,
))  # fmt: skip
_OF_LISTS = frozenset((
    Op.COUNT, Op.SUM, Op.ANY, Op.ALL, Op.JOIN_LISTS, Op.SUBTRACT_LISTS, Op.HIGHEST, Op.LOWEST, Op.MAX_ITEM, Op.MIN_ITEM,
    Op.ITEM, Op.AT, Op.FIRST, Op.SETS, Op.SORTED, Op.WITH_ITEM, Op.SUM_VALUES,
))  # fmt: skip


class Operations(Sorts):
    def _versus(self, more: Number, less: Number, ties: bool) -> Number:
        found = negation(self.greater(less, more)) if ties else self.greater(more, less)
        if isinstance(found, Form):
            found = Form(found.terms, found.constant, 0, 1)
            found.versus = more, less, ties
        return found

    def _numeric(self, value: object, kind: t.Type) -> object:
        if isinstance(value, Node) and is_number(kind):
            return self.test(value) if kind == "bool" else self.number(value) if value.values else value
        return value

    def bag(self, value: object, kind: t.Type) -> Bag:
        if found := as_bag(value, kind):
            return found
        if not (isinstance(value, Node) and value.values):
            raise Unsupported
        most = max([len(each) for each in value.values if isinstance(each, tuple)], default=0)
        size, numbers = self.number(self.lookup(len, value, True)), is_number(item_type(kind))
        items = [self.lookup(itemgetter(at), value, numbers) for at in range(most)]
        return Bag(kind, [Entry(item, 1, self.at_least(size, at + 1)) for at, item in enumerate(items)], most)

    def settled(self, bag: Bag) -> object:
        """A plain list, if all of it is known."""
        if bag.arrange or not all(map(are_known, bag.entries)):
            return bag
        kind = item_type(bag.type)
        return tuple(
            [self.whole(item, kind) for item, copies, gate in bag.entries for _ in range(low(copies) * low(gate))]
        )

    def _by_rule(self, expr: ir.Apply, arguments: list[object]) -> object:
        op = expr.op
        if op in _AS_IT_IS:
            return arguments[0]
        if op in _OF_NUMBERS:
            given = [self._numeric(value, part.type) for value, part in zip(arguments, expr.arguments, strict=True)]
            numbers = [each for each in given if isinstance(each, (int, Form))]
            if op in (Op.EQUAL, Op.NOT_EQUAL) and Bag in map(type, given):
                first, second = [as_bag(x, part.type) for x, part in zip(given, expr.arguments, strict=True)]
                differ = lists.differ(self, first, second) if first and second else None
                return NO_RULE if differ is None else negation(differ) if op is Op.EQUAL else differ
            return self._of_numbers(expr, numbers) if len(numbers) == len(given) else NO_RULE
        if op is Op.LIST:
            items = [self._numeric(each, item_type(expr.type)) for each in arguments]
            return self.settled(Bag(expr.type, [Entry(item) for item in items], len(items)))
        if op in (Op.CONVERT, Op.CONVERT_LIST):
            return self._converted(arguments[0], expr.arguments[0].type, expr.type)
        if op in (Op.IN, Op.AMONG) and not are_known(arguments) and (bag := as_bag(arguments[1], "nothing")):
            if lists.is_plain(arguments[0]) and all(lists.is_plain(x.item) and x.gate == 1 for x in bag.entries):
                return self.at_least(lists.tallied(self, bag).get(arguments[0], 0), 1)
            test = ir.Apply("bool", Op.EQUAL, (expr.arguments[0],) * 2)
            equal = partial(self._applied_to, test, arguments[0])
            return self.at_least(added_up(self, bag, lambda item: self.test(equal(item))), 1)
        if op is Op.AT and isinstance(place := arguments[1], Node) and place.kind == "tied" and not place.values:
            return place.picked
        if op is Op.AT and are_known(arguments[:1]):
            return NO_RULE
        if op in _OF_LISTS and (op is Op.COUNT or not are_known(arguments)):
            bag = as_bag(arguments[0], expr.arguments[0].type)
            try:
                return self._of_list(expr, bag, arguments[-1], arguments) if bag else NO_RULE
            except TooManyCases:
                return NO_RULE
        return self._of_parts(expr, arguments)

    def _applied_to(self, expr: ir.Apply, *arguments: object) -> object:
        found = self._by_rule(expr, list(arguments))
        return self.run(expr, arguments, False) if found is NO_RULE else found

    def _of_numbers(self, expr: ir.Apply, given: list[Number]) -> object:
        op, x, y = expr.op, given[0], given[-1]
        match op:
            case Op.ADD:
                return self.added(x, y)
            case Op.SUBTRACT:
                found = plus(x, y, -1)
                if isinstance(x, Form) and isinstance(y, Form) and x.reaches and y.reaches and isinstance(found, Form):
                    found.gap = x, y
                return found
            case Op.EQUAL | Op.NOT_EQUAL:
                return self.equal(x, y) if op is Op.EQUAL else negation(self.equal(x, y))
            case Op.GREATER | Op.LESS | Op.AT_MOST | Op.AT_LEAST:
                more, less = (x, y) if op in (Op.GREATER, Op.AT_LEAST) else (y, x)
                return self._versus(more, less, op in (Op.AT_MOST, Op.AT_LEAST))
            case Op.NOT:
                return negation(x)
            case Op.MULTIPLY if max(high(x), -low(x), high(y), -low(y)).bit_length() < 100:
                return self.times(x, y)
            case Op.NEGATE:
                return plus(0, x, -1)
            case Op.BETWEEN if isinstance(x, int) and isinstance(y, int):
                return self.between(given[1], x, y)
            case Op.BETWEEN:
                return self.every([], [self.greater(x, given[1]), self.greater(given[1], y)])
            case Op.MIN | Op.MAX:
                return reduce(lambda a, b: self.extreme(a, b, op is Op.MAX), given)
            case Op.ABS if isinstance(x, Form) and x.gap:
                return plus(self.excess(*x.gap), self.excess(*x.gap[::-1]))
            case Op.ABS:
                return within(self.extreme(x, plus(0, x, -1), True), 0, max(high(x), -low(x)))
            case Op.CLAMP if high(given[1]) <= low(y):
                if isinstance(least := given[1], int) and isinstance(y, int):
                    return self.clamped(x, least, y)
                return self.extreme(self.extreme(x, least, True), y, False)
            case Op.FLOOR_DIVIDE if isinstance(y, int) and y > 0:
                return self.divided(x, y) if isinstance(x, Form) else x // y
            case Op.RANGE if high(y) - low(x) < lists.MOST_ENTRIES:
                values = range(low(x), high(y) + 1)
                if isinstance(x, int) and isinstance(y, int):
                    return tuple(values)
                gates = [self.every([self.at_least(y, at)], [self.at_least(x, at + 1)]) for at in values]
                return Bag(expr.type, [Entry(at, 1, gate) for at, gate in zip(values, gates, strict=True)], len(values))
        return NO_RULE

    def _of_list(self, expr: ir.Apply, bag: Bag, last: object, arguments: list[object]) -> object:
        op, numbers = expr.op, all_numbers(bag)
        if bag.fork and op in _BY_SIDE and numbers and (len(arguments) == 1 or isinstance(last, (int, Form))):
            # Each side can be read before it is known which one counts.
            test, *sides = bag.fork()
            return self.branched(test, *[partial(self._of_list, expr, side, last, arguments) for side in sides])
        match op:
            case Op.COUNT:
                return size_of(self, bag)
            case Op.SUM | Op.ANY if numbers:
                found = added_up(self, bag, lists.number)
                return found if op is Op.SUM else self.at_least(found, 1)
            case Op.SUM_VALUES if isinstance(expr.type, t.ListType) and all(
                as_bag(x.item, expr.type) for x in bag.entries
            ):
                return lists.flattened(self, expr.type, bag, lambda item: self.bag(item, expr.type))
            case Op.SUM_VALUES if bag.entries and (rows := _amounts(expr.type, [x.item for x in bag.entries])):
                columns = [
                    Bag(
                        "nothing",
                        [x._replace(item=item) for x, item in zip(bag.entries, column, strict=True)],
                        bag.most,
                    )
                    for column in zip(*rows, strict=True)
                ]
                return self._per(
                    expr.type, [added_up(self, each, lists.number) for each in columns], bag.entries[0].item
                )
            case Op.ALL if numbers:
                return negation(self.at_least(added_up(self, bag, lambda item: negation(lists.number(item))), 1))
            case Op.JOIN_LISTS:
                return lists.joined(expr.type, bag, self.bag(last, expr.type))
            case Op.SUBTRACT_LISTS:
                return changes.without(self, expr.type, bag, self.bag(last, expr.type))
            case Op.HIGHEST | Op.LOWEST if isinstance(last, (int, Form)):
                self.unless(self.at_least(last, 0))
                return lists.best(self, expr.type, bag, self.extreme(last, 0, True), op is Op.HIGHEST)
            case Op.MAX_ITEM | Op.MIN_ITEM:
                self.unless(self.at_least(size_of(self, bag), 1))
                single = numbers and any(isinstance(entry.item, Form) for entry in bag.entries)
                self.met.best_of_many |= sum([is_single_roll(entry.item) for entry in bag.entries]) > 2
                return self._item(lists.best(self, bag.type, bag, 1 if single else bag.most, op is Op.MAX_ITEM), 1)
            case Op.FIRST:
                return self._first(bag, lambda: None)
            case Op.ITEM | Op.AT if isinstance(last, (int, Form)):
                position = last if op is Op.ITEM else plus(last, 1)
                size = size_of(self, bag)
                self.unless(self.every([self.at_least(position, 1)], [self.greater(position, size)]))
                return self._item(bag, position)
            case Op.WITH_ITEM if all(type(part) is int for entry in bag.entries for part in entry[1:]):
                items = [entry.item for entry in bag.arranged() for _ in range(low(lists.shown(self, entry)))]
                self.unless(self.between(position := self.number(arguments[1]), 1, len(items)))
                items = [self.one_of(self.equal(position, at), last, old) for at, old in enumerate(items, 1)]
                return changes.edited(expr.type, items)
            case Op.WITH_ITEM if isinstance(place := arguments[1], (int, Form)):
                self.unless(self.every([self.at_least(place, 1)], [self.greater(place, size_of(self, bag))]))
                return changes.replaced(self, bag, place, last)
            case Op.SETS if numbers:
                return self._sets(expr.type, bag)
            case Op.SORTED:
                keys = self.bag(last, "nothing")
                key_of = keys.image[1] if keys.image and keys.image[0] is arguments[0] else None
                return self.sorted_by(expr.type, bag, keys, key_of)
        return NO_RULE

    def _first(self, bag: Bag, otherwise: Callable[[], object]) -> object:
        sides: list[object] = []

        def noted(side: object) -> object:
            sides.append(side)
            return side

        there = self.at_least(size_of(self, bag), 1)
        found = self.branched(there, lambda: noted(self._item(bag, 1)), lambda: noted(otherwise()))
        match found, sides:
            # An item may still know another list, from which it was picked before it was put in this one.
            case Form(), [Form(among=Among(source=Bag() as source) as among), int(other)] if source.is_part_of(bag):
                found = copied(found)
                found.among = among._replace(otherwise=other)
        return found

    def _item(self, bag: Bag, position: Number) -> object:
        if bag.end and isinstance(position, int) and (position == 1 or same(position, size_of(self, bag))):
            return bag.end(position != 1)
        bag = bag.head(max(1, high(position))) if bag.head else bag
        entries = bag.arranged()
        if not entries:
            raise DeadEnd
        if isinstance(position, int) and bag.by_place:
            return entries[max(1, min(position, len(entries))) - 1].item
        hits = partial(lists.hits, self, bag, position)
        if isinstance(position, int) and lists.has_faces(entries):
            found: object = lists.face_at(self, bag, position)
        elif all(lists.is_plain(x.item) or (type(x.item) is Node and x.item.kind == "tied") for x in entries):
            return self.item_of(bag, hits())
        else:
            return self.item_at(bag, position)
        if isinstance(found, Form):
            found.among = Among(bag, hits)
        return found

    def item_of(self, bag: Bag, spread: Spread) -> object:
        found = self._one(spread, item_type(bag.type))
        if isinstance(found, (Form, Parts)) or (isinstance(found, Node) and found.kind != "tied"):
            found.among = Among(bag, lambda: spread)
        return found

    def _one(self, spread: Spread, kind: t.Type) -> object:
        """One of some items. A record is taken field by field."""
        spread = [each for each in spread if high(each[1])] or spread[-1:]
        if all(isinstance(item, int) for item, _ in spread):
            return by_face(cast(list[tuple[int, Number]], spread))
        if not (isinstance(kind, t.RecordType) and len(spread) > 1 and all(isinstance(x, Record) for x, _ in spread)):
            return self.among(spread)
        rows = cast(list[tuple[Record, Number]], spread)
        parts = [self._one([(x[at], there) for x, there in rows], each.type) for at, each in enumerate(kind.fields)]
        made = self.record(kind, parts)
        made.spread = spread
        return made

    def one_by_one(self, bag: Bag) -> Entries:
        """In order. A pool is taken by rank, for it has far fewer dice than it could have copies of each face."""
        entries = bag.arranged()
        if not lists.has_faces(entries) or sum([high(x.copies) for x in entries]) <= 2 * bag.most:
            return entries
        size = size_of(self, bag)
        return [Entry(lists.face_at(self, bag, at), 1, self.at_least(size, at)) for at in range(1, bag.most + 1)]

    def _sets(self, kind: t.Type, bag: Bag) -> Bag:
        counts = [(cast(int, face), width) for face, width in lists.tallied(self, bag).items() if high(width) > 1]
        record = item_type(kind)
        assert isinstance(record, t.RecordType)
        entries = [Entry(self.record(record, [n, face]), 1, self.at_least(n, 2)) for face, n in counts]
        most = min(bag.most // 2, len(counts))

        def arranged() -> Entries:
            least, faces = counts[0][0], counts[-1][0] - counts[0][0] + 1
            codes = [Entry(total([(n, faces)], face - least), 1, self.at_least(n, 2)) for face, n in counts[::-1]]
            found = []
            for code, there in lists.inserted(self, codes, most, True):
                width = self.divided(code, faces) if isinstance(code, Form) else code // faces
                height = within(total([(code, 1), (width, -faces)], least), least, counts[-1][0])
                found.append(Entry(self.record(record, [width, height]), 1, there))
            return found

        made = Bag(kind, entries, most, arranged if counts else None)
        made.by_place = True
        return made

    def record(self, kind: t.RecordType, parts: Sequence[object]) -> Parts:
        types = [field.type for field in kind.fields]
        if kind not in self.makers:
            operands = tuple([ir.Local(each, "") for each in types])
            self.makers[kind] = self.compiled(ir.Apply(kind, Op.RECORD, operands, _names(kind)))
        return Parts(parts, types, self.makers[kind])

    def _of_parts(self, expr: ir.Apply, arguments: list[object]) -> object:
        op, first = expr.op, arguments[0] if arguments else None
        if op in (Op.IS_NONE, Op.IS_SOME) and isinstance(first, Node) and first.maybe:
            return first.maybe[0] if op is Op.IS_SOME else negation(first.maybe[0])
        if op in (Op.IS_NONE, Op.IS_SOME) and not isinstance(first, Node):
            return (first is None) == (op is Op.IS_NONE)
        kind = present(expr.arguments[0].type) if arguments else None
        if op is Op.FIELD and isinstance(kind, t.RecordType) and (parts := parts_of(first)):
            return parts[_names(kind).index(expr.names[0])]
        if are_known(arguments):
            return NO_RULE
        if op is Op.RECORD and isinstance(expr.type, t.RecordType):
            return self.record(expr.type, arguments)
        if op is Op.PER and isinstance(expr.type, t.PerType):
            places = self.compiled(expr)(*range(1, len(arguments) + 1))
            assert isinstance(places, Per)
            return self._per(expr.type, [arguments[at - 1] if at else 0 for at in places.amounts], places)
        if op in (Op.ADD_PER, Op.SUBTRACT_PER):
            first, _ = arguments = [self._opened(each, expr.type) for each in arguments]
        if (parts := parts_of(first)) is None:
            return NO_RULE
        if op is Op.WITH_FIELD and isinstance(kind, t.RecordType):
            at = _names(kind).index(expr.names[0])
            return self.record(kind, [*parts[:at], arguments[1], *parts[at + 1 :]])
        if op in (Op.ADD_PER, Op.SUBTRACT_PER) and (rows := _amounts(expr.type, arguments)):
            signs = [1 if op is Op.ADD_PER else -1] * len(parts)
            return self._per(expr.type, list(map(plus, rows[0], rows[1], signs)), first)
        if op is Op.VALUES:
            return Bag(expr.type, [Entry(part) for part in parts], len(parts))
        if op in (Op.MEMBER, Op.WITH_MEMBER) and isinstance(kind, t.PerType):
            members = self.program.domain(kind.key.choice if isinstance(kind.key, t.ChoiceType) else kind.key.table)
            key = arguments[1]
            place = self.number(self.lookup(members.index, key, True)) if isinstance(key, Node) else None
            picked = [key == each if place is None else self.equal(place, at) for at, each in enumerate(members)]
            if op is Op.MEMBER:
                return reduce(lambda rest, at: self.one_of(picked[at], parts[at], rest), range(len(parts)), parts[0])
            return self._per(kind, list(map(self.one_of, picked, [arguments[2]] * len(parts), parts)), first)
        return NO_RULE

    def _opened(self, value: object, kind: t.Type) -> object:
        """A `per` value that is one of a few, member by member."""
        if not (isinstance(value, Node) and value.values and (rows := _amounts(kind, value.values))):
            return value
        parts = [self.lookup(lambda per, at=at: per.amounts[at], value, True) for at in range(len(rows[0]))]
        return self._per(kind, parts, value.values[0])

    @staticmethod
    def _per(kind: t.Type, parts: Sequence[object], like: object) -> Parts:
        return per_like(like, parts, item_type(kind))

    def _converted(self, value: object, old: t.Type, new: t.Type) -> object:
        old, target = present(old), present(new)
        if isinstance(value, Node) and value.maybe and old == target != new:
            return value
        if isinstance(value, (int, Form)) and is_number(target):
            if isinstance(target, t.RangeType):
                least = low(value) if target.low is None else target.low
                self.unless(self.between(value, least, high(value) if target.high is None else target.high))
            return value
        if isinstance(value, Bag) and isinstance(target, t.ListType):
            kinds, traced = (item_type(old), target.item), False

            def change(entries: Entries) -> Entries:
                items = [
                    self.under([copies, gate, not traced], partial(self._conversion, item, *kinds))
                    for item, copies, gate in entries
                ]
                return [Entry(item, *old[1:]) for item, old in zip(items, entries, strict=True) if item is not DEAD]

            made, traced = value.changed(target, change), True
            return made
        if isinstance(value, Parts) and isinstance(old, t.RecordType) and isinstance(target, t.RecordType):
            fields = {field.name: (part, field.type) for field, part in zip(old.fields, value.parts, strict=True)}
            if fields.keys() >= set(_names(target)):
                return self.record(target, [self._conversion(*fields[each.name], each.type) for each in target.fields])
        if isinstance(value, Parts) and isinstance(old, t.PerType) and isinstance(target, t.PerType):
            return self._per(target, [self._conversion(part, old.item, target.item) for part in value.parts], value)
        return NO_RULE

    def _conversion(self, value: object, old: t.Type, new: t.Type) -> object:
        found = value if old == new else self._converted(value, old, new)
        if found is NO_RULE:
            return self.run(ir.Apply(new, Op.CONVERT, (ir.Local(old, ""),), ("",)), [value], True)
        return found


def _amounts(kind: t.Type, values: Sequence[object]) -> list[Sequence[Number]] | None:
    """Of `per` values that hold whole numbers."""
    if not (isinstance(kind, t.PerType) and is_whole(kind.item)):
        return None
    rows = [parts_of(value) or [None] for value in values]
    numbers = all(isinstance(part, (int, Form)) for row in rows for part in row)
    return cast(list[Sequence[Number]], rows) if numbers else None


def is_number(kind: t.Type) -> bool:
    return kind == "bool" or is_whole(kind)


def _names(record: t.RecordType) -> tuple[str, ...]:
    return tuple([field.name for field in record.fields])
