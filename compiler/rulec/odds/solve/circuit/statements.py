"""Traces statements. Both sides of a branch are taken, loops are unrolled, and calls are inlined."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from math import inf
from operator import itemgetter
from typing import cast

from msgspec.structs import replace

from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.walk import assigned, free_names, statements
from rulec.odds.analysis.accumulators import Accumulator, accumulators
from rulec.odds.analysis.fallibility import may_fail
from rulec.odds.analysis.liveness import ALL, Demand
from rulec.odds.analysis.many_rolls import takes_out
from rulec.odds.analysis.trees import Body, Source, Statement, appended_to, has_rolls, leaves, locals_read
from rulec.odds.budget import Budget
from rulec.odds.dice.totals import summed
from rulec.odds.solve.circuit import lists
from rulec.odds.solve.circuit.chance import Chance, Host
from rulec.odds.solve.circuit.contest import solved
from rulec.odds.solve.circuit.expressions import Scope
from rulec.odds.solve.circuit.forms import high, low, negation, plus, same, total, within
from rulec.odds.solve.circuit.hands import MOST_FACES, facets
from rulec.odds.solve.circuit.lists import Bag, Entry, Run, Shuffle, no_order
from rulec.odds.solve.circuit.nodes import UNSET, Form, Node, Number, OrderIsRead, Pool, Unsupported, reads_before
from rulec.odds.solve.circuit.paths import DeadEnd
from rulec.odds.solve.circuit.turns import (
    Turn,
    counts,
    item_by_item,
    looks_up_faces,
    mixed,
    over_a_hand,
    over_items,
    picks,
    reads_lists,
    stopping_with,
    takes_any_order,
)
from rulec.odds.solve.circuit.values import Parts, are_known, as_bag
from rulec.odds.solve.circuit.ways import Way
from rulec.odds.weights import Outcomes, Weights
from rulec.pack import types as t
from rulec.pack.type_facts import is_whole

MOST_TURNS = 40
"""Of a `while` that is unrolled."""
MANY_TURNS = 12
"""From so many, those on equal items are one pool."""
MOST_NESTED = 12
MOST_SPLITS = 3


class _Splits:
    """The tests that a turn meets before it rolls, which earlier dice have settled. The first are taken as `given`."""

    def __init__(self, given: Sequence[bool], rolls: int) -> None:
        self.given, self.rolls = given, rolls
        self.met: list[Form] = []

    def taken(self, test: Form) -> Number:
        self.met.append(test)
        return self.given[len(self.met) - 1] if len(self.met) <= len(self.given) else test


class Tracer(Chance):
    def __init__(self, host: Host, budget: Budget, what: str, way: Way, full_decks: set[str]) -> None:
        super().__init__(host, budget, what, way, full_decks)
        self.own_from = 0 if way.uses_up else inf
        """The first node of a pool that a loop may use up. One from before a turn is shared by all equal turns."""
        self.frames: list[ir.Function[Source]] = []
        self.endless: list[tuple[str, int, Fraction]] = []
        """The rolls that leave something unresolved: in which steps, at which line, and how much."""
        self.read_of_calls: dict[str, Demand] = {}
        """In the outermost function."""
        self.returns: list[tuple[Number, object]] = []
        self.breaks: list[tuple[Number, Scope]] = []
        self.splits = _Splits((), -1)

    def result(self, name: ir.Ref, arguments: Sequence[object]) -> object:
        if len(self.frames) > MOST_NESTED:
            raise Unsupported
        function = self.planner.expanded(name)
        outer = self.here, self.returns, self.breaks, len(self.outer)
        self.outer.append(self.here)
        self.frames.append(function)
        self.here, self.returns = True, []
        try:
            self._block(function.body, dict(zip(function.parameters, arguments, strict=False)))
            returns = self.returns
        finally:
            self.frames.pop()
            self.here, self.returns, self.breaks, depth = outer
            del self.outer[depth:]
        if not returns:
            raise DeadEnd
        if len(returns) > 2 and all(isinstance(x, (int, Form)) and 0 <= low(x) <= high(x) <= 1 for _, x in returns):
            return within(total([(self.both(test, self.number(truth)), 1) for test, truth in returns]), 0, 1)
        found = returns[0][1]
        for test, value in returns[1:]:
            found = self.one_of(test, value, found)
        return found

    def inlined(self, name: ir.Ref, arguments: Sequence[object], otherwise: Callable[[], object]) -> object:
        endings, filters = self.endings, len(self.filters)
        try:
            return self.result(name, arguments)
        except OrderIsRead:
            raise
        except Unsupported:
            self.endings = endings
            del self.filters[filters:]
            return otherwise()

    def takes_out(self) -> bool:
        return takes_out(self.frames[-1].body)

    def _block(self, body: Body, scope: Scope) -> None:
        try:
            for at, statement in enumerate(body):
                if not high(self.here):
                    return
                if (
                    isinstance(statement, ir.Loop)
                    and not has_rolls(statement.body)
                    and reads_lists(rest := body[at + 1 :])
                ):
                    # Where the loop stops, its index is still a plain number, and its lists are no mixtures.
                    statement = replace(statement, body=stopping_with(statement.body, rest))
                self._statement(statement, scope)
        except DeadEnd:
            self.here = False

    def _statement(self, statement: Statement, scope: Scope) -> None:
        match statement:
            case ir.Let():
                scope[statement.name] = self.value(statement.value, scope)
            case ir.Note() | ir.Spend():
                pass
            case ir.Sample():
                read = self.read_of_calls.get(statement.name) if len(self.frames) == 1 else ALL
                scope[statement.name] = self.sample(statement.source, scope, read)
                if self.unresolved:
                    self.endless.append((self.frames[-1].name.id, statement.line, self.unresolved))
                    self.unresolved = Fraction()
            case ir.If():
                test = self.test(self.value(statement.test, scope))
                if isinstance(test, Form) and self.splits.rolls == self.rolls and self.frames[-1].rolls:
                    test = self.splits.taken(test)
                self._if(test, partial(self._block, statement.then), partial(self._block, statement.otherwise), scope)
            case ir.Return():
                self.returns.append((self.here, self.value(statement.value, scope)))
                self.here = False
            case ir.Break():
                self.breaks.append((self.here, dict(scope)))
                self.here = False
            case ir.Fail():
                self._fail(self.value(statement.message, scope))
            case ir.Each() | ir.Loop():
                self._loop(statement, scope)
            case ir.Shuffle(deck=deck) if self.dealt.get(deck) == [] or self._shuffles_for_all(deck):
                self.dealt[deck] = []
            case _:
                raise Unsupported

    def _shuffles_for_all(self, deck: str) -> bool:
        """A catalogue is shuffled before each draw, so the runs that do not come here miss nothing."""
        return deck not in self.program.graph.decks or Form not in map(type, (self.here, *self.outer))

    def _fail(self, message: object) -> None:
        if isinstance(message, Node):
            raise Unsupported
        self.stopped(str(message), True)
        raise DeadEnd

    def _if(
        self, test: Number, then: Callable[[Scope], None], otherwise: Callable[[Scope], None], scope: Scope
    ) -> None:
        if not isinstance(test, Form):
            (then if test else otherwise)(scope)
            return
        before, ours, ends = self.here, dict(scope), []
        for holds, work, own in ((test, then, ours), (negation(test), otherwise, scope)):
            self.here = start = self.both(before, holds)
            if high(start):
                work(own)
            ends.append((self.here, self.here is start))
        (first, all_first), (second, all_second) = ends
        self.here = before if all_first and all_second else within(plus(first, second), 0, 1)
        if high(first):
            self._merge(test if high(second) else True, ours, scope)

    def _merge(self, test: Number, ours: Scope, scope: Scope) -> None:
        for name, value in ours.items():
            old = scope.get(name, value)
            unset = isinstance(test, Form) and (value is UNSET or old is UNSET)
            scope[name] = UNSET if unset else self.one_of(test, value, old)

    def _loop(self, loop: ir.Each[Source] | ir.Loop[Source], scope: Scope) -> None:
        rolls = has_rolls(loop.body)
        if isinstance(loop, ir.Each) and self._in_place(loop, scope):
            return
        self.splits.rolls = -1
        outer, before, returns = self.breaks, self.here, len(self.returns)
        self.breaks = []
        if isinstance(loop, ir.Each):
            self._each(loop, self.bag(self.value(loop.source, scope), loop.source.type), scope, rolls)
        elif rolls and not _carries_a_pool(loop, scope):
            if not self._retried(loop, scope):
                self._apart(loop, scope)
        else:
            held, sizes = _lists_held(loop, scope), list[int]()
            for turn in range(MOST_TURNS):
                if not high(self.here) or (sizes and not rolls and turn > max(sizes) and isinstance(self.here, Form)):
                    break
                self._turn(loop, None, scope)
                if held and not sizes:
                    sizes = [bag.most for bag in set(held).difference(_lists_held(loop, scope))]
            if high(self.here) and (rolls or not sizes):
                raise Unsupported
            # One that changes a list is taken to end with its items. If any run goes on, the machine takes over.
            self.stopped(None, high(self.here))
            self.here = False
        breaks, self.breaks = self.breaks, outer
        if breaks:
            # From the first to the last, so that each is done with before the dice of the next are drawn.
            ends, self.here = [*breaks, *[(self.here, dict(scope))] * bool(high(self.here))], False
            for test, left in ends:
                self._merge(test if high(self.here) else True, left, scope)
                self.here = within(plus(self.here, test), 0, 1)
        if len(self.returns) == returns and high(self.here):
            self.here = before

    def _retried(self, loop: ir.Loop[Source], scope: Scope) -> bool:
        """A loop that keeps nothing from one try to the next is its last try, on condition that this ends it."""
        inside = list(statements(loop.body))
        if self.planner.decks(inside):
            return False
        # Where the test comes first, a try is what follows it, and then the test again.
        rolls = next((at for at, each in enumerate(loop.body) if has_rolls([each])), 0)
        start = max([at + 1 for at in range(rolls) if leaves([loop.body[at]])], default=0)
        own, before = dict(scope), (self.here, self.endings, len(self.returns), len(self.filters), len(self.outer))
        breaks = self.breaks
        try:
            self._block(loop.body[:start], own)
            if not high(self.here) or self._last_try(loop.body[start:] + loop.body[:start], own):
                return True
        except OrderIsRead:
            raise
        except Unsupported:
            pass
        self.here, self.endings, returns, filters, depth = before
        self.breaks = breaks
        del self.returns[returns:], breaks[:], self.filters[filters:], self.outer[depth:]
        return False

    def _last_try(self, body: Body, scope: Scope) -> bool:
        scope.update(dict.fromkeys(scope.keys() & map(assigned, statements(body)), UNSET))
        first, endings, returns, breaks = len(self.nodes), self.endings, len(self.returns), len(self.breaks)
        reached, self.here = self.here, True
        self._as_any_turn([reached], partial(self._block, body, scope))
        again, self.here = self.here, False
        if self.endings.failed is not endings.failed or any(UNSET in left.values() for _, left in self.breaks):
            return False
        self.returns[returns:] = [(self.both(reached, test), value) for test, value in self.returns[returns:]]
        self.breaks[breaks:] = [(self.both(reached, test), left) for test, left in self.breaks[breaks:]]
        if not isinstance(again, Form):
            return not again
        roots = [self.exactly(again), *self.endings.checks[len(endings.checks) :]]
        if self._reads_before(roots, first):
            return False
        found = solved(self, roots, first, last_use=False)
        if (1,) in found.values and len(found.values) == 1:
            return False
        kept = 1 - Fraction(found.values.get((1,), 0), found.total)
        self.filters.append((self.made("filter", roots[:1], kind="filter"), kept))
        return True

    def _reads_before(self, roots: Sequence[Node], first: int) -> bool:
        return reads_before([*roots, *[node for node, _ in self.filters if node.id >= first]], first, self.belated)

    def _as_any_turn(self, conditions: Sequence[Number], work: Callable[[], None]) -> None:
        outer, self.own_from = self.own_from, max(self.own_from, len(self.nodes))
        try:
            self.under(conditions, work)
        finally:
            self.own_from = outer

    def _apart(self, loop: ir.Loop[Source], scope: Scope) -> None:
        """A loop that rolls until it is done is the machine's to solve. It is one act of chance here."""
        function, inside = self.frames[-1], list(statements([loop]))
        if function.body[0] is loop or ir.Return in map(type, inside) or self.planner.decks(inside):
            raise Unsupported
        flat, own = list(statements(function.body)), set(map(id, inside))
        changed = set(map(assigned, inside))
        after = locals_read([each for each in flat if id(each) not in own])
        given = {name: local for name, local in (after | locals_read(inside)).items() if name in scope}
        given = {name: local for name, local in given.items() if name in locals_read(inside) or name in changed}
        once = any(each is loop for each in function.body)
        kept = tuple([local for name, local in (after if once else given | after).items() if name in changed])
        if any(self.program.lowered.representations.vary(local.type) for local in kept):
            raise Unsupported
        # A loop within a rewritten one is a copy, which has no place in the function to name it by.
        if (place := next((at for at, each in enumerate(flat) if each is loop), None)) is None:
            raise Unsupported
        name = replace(function.name, part=self.planner.part_number(function.name, (place, *given)))
        body: Body = [loop, ir.Return(loop.line, ir.Apply(t.ListType("nothing"), Op.LIST, kept))]
        self.planner.parts.setdefault(name, ir.Function(name, tuple(given), body, function.file, True))
        found = self.called(name, [scope[each] for each in given], [each.type for each in given.values()], False)
        for at, local in enumerate(kept):
            numbers = is_whole(local.type) or local.type == "bool"
            scope[local.name] = self.applied(itemgetter(at), [found], ["nothing"], numbers, 100_000)

    def _each(self, loop: ir.Each[Source], bag: Bag, scope: Scope, rolls: bool) -> None:
        outside = scope.keys() - {loop.name}
        if rolls and self._picked(loop, bag, scope):
            return
        if rolls and not self.way.in_order and (found_hand := over_a_hand(loop)):
            deck, rest = found_hand
            if not self.planner.decks(rest.body) and accumulators(loop.body, outside) is not None:
                self._each(rest, self.hand(deck, lists.size_of(self, bag)), scope, has_rolls(rest.body))
                return
        plain = not rolls and not bag.arrange and all(same(entry.copies, 1) for entry in bag.entries)
        kinds = None if plain or self.planner.decks(loop.body) else accumulators(loop.body, outside)
        if kinds is None or (self.way.in_order and "list" in kinds.values()):
            before, most, alike_before, why = self.listed, self.listed, self.alike.copy(), self.endings.why
            any_order = bag.arrange and not self.way.in_order and not rolls and takes_any_order(loop, outside)
            # Between the turns of a loop that gathers nothing, the machine merges its states.
            merges = rolls and not any(assigned(x) in scope for x in statements(loop.body) if appended_to(x))
            merges = merges and not self.planner.decks(loop.body)
            # A face that is known reads one count of another list, where a die of some rank would read them all.
            by_face = self.way.loops_by_face or looks_up_faces(loop)
            try:
                entries = bag.entries if any_order else bag.arranged() if by_face else self.one_by_one(bag)
                self.met.loops_by_rank |= not (any_order or entries is bag.arranged() or _meets_a_pool(loop, scope))
            except OrderIsRead:
                entries = self._heeded(loop, bag, scope).arranged()
            for entry in entries:
                if merges:
                    self.listed, self.alike = before, alike_before.copy()
                self._turns(loop, entry, scope)
                self.listed = most = max(most, self.listed)
            if any_order:
                self.fails_in_order(bag, why)
            return
        entries = (lists.gathered(self, bag) if rolls and bag.arrange else bag).entries
        entries = lists.run_lengths(entries) if rolls and bag.most >= MANY_TURNS and not self.way.in_order else entries
        if not any(loop.name in free_names(each) for each in statements(loop.body)):
            entries = [Entry(None, lists.size_of(self, bag))]
        types = {each.name: each.value.type for each in statements(loop.body) if type(each) is ir.Let}
        names = {name: types[name] for name, kind in kinds.items() if kind in ("sum", "list")}
        alike: dict[Turn, list[tuple[Number, int]]] = {}
        ordered = not bag.arrange
        starts = {name: self.bag(scope[name], "nothing").most for name in names if kinds[name] == "list"}
        gained: list[Sequence[object]] = []
        whole, endings, at_first = True, self.endings, {name: scope[name] for name in names}
        of_faces: list[Turn] = []
        rolled_all = True
        pending: list[tuple[Entry, list[bool]]] = [(entry, []) for entry in reversed(entries)]
        while pending:
            entry, given = pending.pop()
            copies, outer = lists.shown(self, entry), self.splits
            self.splits = splits = _Splits(given, self.rolls)
            try:
                found = self._gains(loop, entry, kinds, scope) if high(copies) > 1 else None
            finally:
                self.splits = outer
            if isinstance(found, list):
                ordered &= all(len(self.bag(x, "nothing").entries) < 2 for x in found if not isinstance(x, (int, Form)))
                self._accumulate(names, found, copies, scope)
                gained.append(found)
                rolled_all = False
                of_faces += [(((tuple(found), 1),), 1)] * (are_known(found) and not given)
            elif found:
                gained += [gains for gains, _ in found[0]]
                alike.setdefault(found, []).append((copies, 1))
                of_faces += [found] * (not given)
            elif len(given) < min(len(splits.met), MOST_SPLITS) and not self.way.in_order:
                # The turns are equal on each side of a test, as when the dice that miss a rolled target go again.
                test = splits.met[len(given)]
                for holds, side in ((False, negation(test)), (True, test)):
                    pending.append((entry._replace(gate=self.both(entry.gate, side)), [*given, holds]))
            else:
                self._turns(loop, entry, scope)
                whole &= not high(copies)
        self.fails_in_order(bag, endings.why)
        pool, only_adds = bag.pool, len(names) == len(kinds) and self.endings is endings
        if alike and only_adds and pool and len(of_faces) == len(pool.weights) and self._used_up(pool, loop):
            scope.update(at_first)
            alike = {mixed(of_faces, pool.weights, cast(int, pool.ways)): [(lists.size_of(self, bag), 1)]}
        mosts = starts if whole else {name: self.bag(scope[name], "nothing").most for name in starts}
        # Equal turns that each add one item leave those in a random order.
        shuffled = whole and rolled_all and len(alike) == len(starts) == 1 and not (pool and pool.used_up)
        for turn, parts in alike.items():
            self._many_turns(turn, within(total(parts), 0, bag.most), names, scope)
        for name, most in mosts.items():
            if alike or not ordered:
                runs = [self.bag(gains[list(names).index(name)], "nothing").most for gains in gained]
                made = self.bag(scope[name], "nothing")
                # A wrong guess at the number of turns may give more items than any run has.
                most = made.most if self.way.guesses else min(made.most, most + bag.most * max(runs, default=0))
                scope[name] = Bag(made.type, made.entries, most, no_order)
                if shuffled and max(runs) == 1:
                    start = self.bag(at_first[name], made.type)
                    added = Bag(made.type, made.entries[len(start.entries) :], most, no_order)
                    added.runs = [Run(added.entries, Shuffle(len(self.nodes) - 1))].copy
                    cast(Bag, scope[name]).runs = lists.joined(made.type, start, added).runs

    def _in_place(self, loop: ir.Each[Source], scope: Scope) -> bool:
        """A loop that changes the items of a list one after another is one that makes a new list."""
        if not (found := over_items(loop)) or type(places := self.value(loop.source, scope)) is not tuple:
            return False
        items, item, turn = found
        size = lists.size_of(self, self.bag(scope[items.name], items.type))
        if type(size) is not int or places != tuple(range(1, min(size, len(places)) + 1)):
            return False
        self._block(item_by_item(loop.line, items, item, turn, len(places) if len(places) < size else None), scope)
        # A later loop must not take it for a variable that outlasts its turns.
        scope.pop(item.name, None)
        return True

    def _heeded(self, loop: ir.Each[Source], bag: Bag, scope: Scope) -> Bag:
        """Without the items for which a turn does nothing. Where those stand makes no difference."""
        match [each for each in loop.body if type(each) is not ir.Spend]:
            case [ir.If(test=test, otherwise=[])] if free_names(test).isdisjoint(map(assigned, statements(loop.body))):
                if lists.all_plain(bag) and not may_fail(test):
                    heeded = [x for x in bag.entries if self.value(test, scope | {loop.name: x.item}) is not False]
                    return Bag(bag.type, heeded, bag.most, no_order)
        return bag

    def _picked(self, loop: ir.Each[Source], turns: Bag, scope: Scope) -> bool:
        """Turns that each add an item of one list to another are a hand, or a pool if the items are put back."""
        if not (found := picks(loop)):
            return False
        items, name, taken = found
        source, before = as_bag(value := self.value(items, scope), items.type), as_bag(scope[name], items.type)
        if not (source and before) or (scope[taken] != () if taken else self.way.in_order or are_known([value])):
            return False
        if not (hand := self.picked(items.type, source, lists.size_of(self, turns), not taken)):
            return False
        self.rolls += 1
        scope[name] = lists.joined(before.type, before, hand) if before.entries else hand
        return True

    def _used_up(self, pool: Pool, loop: ir.Each[Source]) -> bool:
        """If nothing else looks to read a pool, each turn can roll its own die, and then all turns are equal."""
        others = [x for x in statements(self.frames[-1].body) if x is not loop]
        if pool.used_up or pool.counts[0].id < self.own_from or free_names(loop) & locals_read(others).keys():
            return False
        pool.used_up = True
        return True

    def _turns(self, loop: ir.Each[Source], entry: Entry, scope: Scope) -> None:
        copies = lists.shown(self, entry)
        for turn in range(1, high(copies) + 1):
            if high(self.here):
                self._if(self.at_least(copies, turn), partial(self._turn, loop, entry.item), lambda _: None, scope)

    def _turn(self, loop: ir.Each[Source] | ir.Loop[Source], item: object, scope: Scope) -> None:
        self.budget.spend(10, self.what)
        known = set(scope)
        if isinstance(loop, ir.Each):
            scope[loop.name] = item
        self._block(loop.body, scope)
        for name in scope.keys() - known:
            del scope[name]

    def _gains(
        self, loop: ir.Each[Source], entry: Entry, kinds: dict[str, Accumulator], scope: Scope
    ) -> list[object] | Turn | None:
        """What one turn adds to each sum and list: their odds, if it rolls. None if each turn must be traced."""
        starts = {name: 0 if kind == "sum" else () for name, kind in kinds.items() if kind in ("sum", "list")}
        own, first, rolls, endings = scope | starts, len(self.nodes), self.rolls, self.endings
        here, self.here = self.here, True
        self._as_any_turn([here, entry.copies, entry.gate], partial(self._turn, loop, entry.item, own))
        ended, self.here = not high(self.here), here
        gains = [own[name] for name in starts]
        if self.rolls == rolls and not ended:
            there = self.both(self.at_least(entry.copies, 1), entry.gate)
            self._merge(there, {name: own[name] for name in kinds if name not in starts}, scope)
            return gains
        turn = None
        # Pools that are added to a list are counted as one. As faces of a die, they would be every way to fall.
        pooled = isinstance(entry.copies, int) and any(isinstance(gain, Bag) and _is_rolled(gain) for gain in gains)
        if not pooled and len(starts) == len(kinds) and not ended and self.endings is endings and not self.way.in_order:
            turn = self._odds_of([self.whole(gain, "nothing") for gain in gains], first)
        self.endings, self.filters = endings, [each for each in self.filters if each[0].id < first]
        return turn

    def _odds_of(self, gains: list[object], first: int) -> Turn | None:
        roots = [gain for gain in gains if isinstance(gain, Node)]
        if self._reads_before(roots, first) or len((found := solved(self, roots, first).reduced()).values) > MOST_FACES:
            return None
        rows = [dict(zip(roots, row, strict=True)) for row in found.values]
        ways = [tuple([row[gain] if isinstance(gain, Node) else gain for gain in gains]) for row in rows]
        return tuple(zip(ways, found.values.values(), strict=True)), found.total

    def _accumulate(self, kinds: dict[str, t.Type], gains: Sequence[object], copies: Number, scope: Scope) -> None:
        for name, gain in zip(kinds, gains, strict=True):
            if isinstance(gain, (int, Form)):
                scope[name] = plus(self.number(scope[name]), self.times(copies, gain))
                continue
            more = self.bag(gain, kind := kinds[name])
            entries = [Entry(item, self.times(copies, each), gate) for item, each, gate in more.entries]
            more = Bag(kind, entries, more.most * high(copies), more.arrange and no_order)
            scope[name] = lists.joined(kind, self.bag(scope[name], kind), more)

    def _many_turns(self, turn: Turn, count: Number, names: dict[str, t.Type], scope: Scope) -> None:
        """Equal turns are a pool of dice, whose faces are their gains."""
        ways, out_of = turn
        if len(names) == 1 and isinstance(count, int) and isinstance(ways[0][0][0], int):
            faces = {cast(int, gains[0]): way for gains, way in ways}

            def odds() -> Outcomes:
                return Weights(summed(faces, count, self.budget, self.what), out_of**count)

            self._accumulate(names, [self.rolled(odds, [], [])], 1, scope)
            return
        ranks = facets([gains[0] if gains else () for gains, _ in ways])[0]
        places = sorted(range(len(ways)), key=ranks.__getitem__)
        _, shown = lists.pool_counts(self, self.sized(count), sorted(ranks), [ways[at][1] for at in places], out_of)
        for (gains, _), copies in zip(map(ways.__getitem__, places), shown, strict=True):
            self._accumulate(names, gains, copies, scope)


def _carries_a_pool(loop: ir.Loop[Source], scope: Scope) -> bool:
    """Whether it counts its turns and changes a pool, as in pushing twice. The machine would list that pool."""
    counters = [x.name for x in loop.body if type(x) is ir.Let and type(scope.get(x.name)) is int and counts(x)]
    return not free_names(loop.body[0]).isdisjoint(counters) and any(map(_is_rolled, _lists_held(loop, scope)))


def _lists_held(loop: ir.Loop[Source], scope: Scope) -> list[Bag]:
    """Those in the variables that it sets, or in their fields."""
    held = [scope.get(assigned(each) or "") for each in statements(loop.body)]
    for value in held:
        held += value.parts if isinstance(value, Parts) else ()
    return [value for value in held if isinstance(value, Bag)]


def _meets_a_pool(loop: ir.Each[Source], scope: Scope) -> bool:
    """Whether its turns read other dice by their rank."""
    read = [scope.get(name) for each in statements(loop.body) for name in free_names(each)]
    return any(_is_rolled(x) if isinstance(x, Bag) else isinstance(x, Form) and x.reaches for x in read)


def _is_rolled(bag: Bag) -> bool:
    return lists.is_pool(bag) and any(isinstance(copies, Form) and copies.high > 1 for _, copies, _ in bag.entries)
