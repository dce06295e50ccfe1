"""What the engine runs for one function: its blocks, less all that the caller's question does not read."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import takewhile
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace

from rulec.backends.python.names import local_name
from rulec.backends.python.program import Program
from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.resolve import apply
from rulec.ir.walk import children, expressions, rebuilt, statements
from rulec.odds.analysis.cfg import Block, Graph, deck_variable
from rulec.odds.analysis.fallibility import Risk, Risks, may_fail
from rulec.odds.analysis.live_names import varying_in
from rulec.odds.analysis.liveness import ALL, SHAPE, Demand, Live, is_compared, kept_checks, pruned, unread, whether
from rulec.odds.analysis.logs import lists_set_in_turns
from rulec.odds.analysis.many_rolls import empties_a_list, holds_many_rolls
from rulec.odds.analysis.order import Orders
from rulec.odds.analysis.reads import RUN, summarised
from rulec.odds.analysis.trees import (
    Body,
    Source,
    Summary,
    Turns,
    from_outside,
    is_among,
    loops_that_roll,
    rolls_pool,
)
from rulec.odds.analysis.walks import sets_members, without_walks
from rulec.odds.merge_states import MOST_REMEMBERED
from rulec.odds.passes.aggregates import taken_apart
from rulec.odds.passes.bounds import unchecked
from rulec.odds.passes.counted_whiles import as_counted
from rulec.odds.passes.folded_logs import as_folds, gathers_rolls
from rulec.odds.passes.forwarding import forwarded
from rulec.odds.passes.fused_maps import fused
from rulec.odds.passes.inlining import with_changers, with_log_keepers
from rulec.odds.passes.items_in_hand import promoted
from rulec.odds.passes.joint_totals import joined_totals
from rulec.odds.passes.known_exits import threaded
from rulec.odds.passes.list_accumulators import compacted, joins
from rulec.odds.passes.loop_stretches import Host, Stretches, is_stretch
from rulec.odds.passes.paired_rolls import has_pairs, paired
from rulec.odds.passes.random_items import sorted_for_picks
from rulec.odds.passes.repeats import Finder, as_loops
from rulec.odds.passes.saturation import saturated
from rulec.odds.passes.table_rolls import as_single_acts
from rulec.odds.passes.unrolling import unrolled
from rulec.odds.solve.codegen import generated
from rulec.odds.solve.flows import Act, Asked, Flow, Planned, Step, Wanted, keeps_deck
from rulec.odds.solve.readings import ReadingMaker, reading_maker
from rulec.odds.weights import State, Value
from rulec.pack.types import ChoiceType, ListType, OptionalType, RecordType, RowType, Type
from rulec.stack import with_stack_room, within_the_stack

UNUSED = "%unused"


class Planner:
    """Makes each plan once."""

    def __init__(self, program: Program, symbolic_tails: bool = False, only: frozenset[Risk] | None = None) -> None:
        self.program = program
        self.risks = Risks(program.graph, only)
        self.symbolic_tails = symbolic_tails
        """Whether the code must cope with tails."""
        self.whole_turns = not symbolic_tails
        """Whether the turns of a loop may be worked out apart from it."""
        self.parts: dict[ir.Ref, ir.Function[Source]] = {}
        """The functions that were taken out of others."""
        self._numbers: dict[tuple[ir.Ref, Value], int] = {}
        self._expanded: dict[ir.Ref, ir.Function[Source]] = {}
        self._compiled: dict[str, Callable[..., object]] = {}
        self._constants: dict[int, tuple[object, ir.Constant]] = {}
        self._remembered: dict[str, Any] = {}
        self._decks: dict[str, set[str]] = {}
        self.spellings = program.lowered.representations
        self.plans: dict[tuple[ir.Ref, Asked], Plan | None] = {}
        self.enumerated: set[ir.Ref] = set()
        """The functions whose pools are listed, because a reader failed on some face."""
        self.makers: dict[Value, ReadingMaker] = {}

    @cached_property
    def orders(self) -> Orders:
        return Orders(self.program.lowered, self.expanded, self.risks, self.decks)

    def remembered(self, name: str) -> Callable[..., Value]:
        if name not in self._remembered:
            self._remembered[name] = lru_cache(MOST_REMEMBERED)(self.program.namespace[name])
        return cast("Callable[..., Value]", self._remembered[name])

    def forget_results(self) -> None:
        """They would change what the next question costs."""
        for steps in self._remembered.values():
            steps.cache_clear()

    def decks(self, body: Body | list[ir.Statement[ir.Source]]) -> tuple[str, ...]:
        """Those that some statements may draw from, shuffle or discard from."""
        graph, found = self.program.graph, set[str]()
        for statement in statements(cast(Body, body)) if graph.decks else ():
            if type(statement) not in (ir.Sample, ir.Shuffle, ir.Discard):
                continue
            match statement.source if isinstance(statement, ir.Sample) else statement:
                case ir.Cards(deck=deck) | ir.Shuffle(deck=deck) | ir.Discard(deck=deck):
                    found.add(deck)
                case ir.Result(function=name) if name.part:
                    found.update(self.decks(self.parts[name].body))
                case ir.Result(function=ir.Ref(id=id)) | ir.TableRoll(id=id, cells="rolled"):
                    found |= self._reached(id)
                case ir.Filled(row=row):
                    found |= self._reached(row.type.table) if type(row.type) is RowType else graph.decks
        return tuple(sorted(found))

    def _reached(self, id: str) -> set[str]:
        if id not in self._decks:
            self._decks[id] = self.program.graph.effects(id).decks
        return self._decks[id]

    def part_number(self, owner: ir.Ref, place: Value) -> int:
        """The same in every plan of the owner, so that they share the plans of their parts."""
        return self._numbers.setdefault((owner, place), len(self._numbers) + 1)

    def expanded(self, name: ir.Ref) -> ir.Function[Source]:
        """A function with its rolls on tables written out."""
        if name not in self._expanded:
            function = cast("ir.Function[ir.Source]", self.parts.get(name) or self.program.function(name))
            body = as_counted(as_single_acts(function.body, None))
            self._expanded[name] = ir.Function(name, function.parameters, body, function.file, function.rolls)
        return self._expanded[name]

    def compiled(self, expr: ir.Expr, names: Sequence[str]) -> Callable[..., object]:
        """An expression as a function of some of its variables."""
        source = f"lambda {', '.join(map(local_name, names))}: {self.program.python(expr)}"
        if source not in self._compiled:
            self._compiled[source] = eval(source, self.program.namespace)
        return self._compiled[source]

    def constant(self, expr: ir.Constant) -> object:
        if isinstance(expr.type, ChoiceType):
            return self.program.member(expr.type.choice, str(expr.value))
        if id(expr) not in self._constants:
            self._constants[id(expr)] = self.compiled(expr, ())(), expr
        return self._constants[id(expr)][0]

    def is_cards(self, kind: Type) -> bool:
        if isinstance(kind, (ListType, OptionalType)):
            return self.is_cards(kind.item)
        return type(kind) is RowType and kind.table in self.program.graph.decks

    def handed(self, call: ir.Call) -> list[Demand]:
        """What steps or a stat read of the cards that they are given. All is read of any other argument."""
        cards = [self.is_cards(given.type) for given in call.arguments]
        body = any(cards) and self.program.lowered.body_of(call.function)
        if not body or not (callee := self.plan(body, Asked(ALL))):
            return []
        pairs = zip(cards, callee.needs, strict=True)
        return [read or SHAPE if is_cards and read is not ALL else ALL for is_cards, read in pairs]

    def is_read(self, id: str, line: int) -> bool:
        """Whether a roll at a line of some steps may be read, by the plans that have been made."""
        plans = [plan for plan in self.plans.values() if plan and plan.function.name.id == id]
        acts = [
            plan.steps[block.number].act
            for plan in plans
            for block in plan.graph.blocks
            if block.act and block.act.line == line
        ]
        return not acts or any(act and act.names != [UNUSED] for act in acts)

    def plan(self, name: ir.Ref, asked: Asked) -> Plan | None:
        """None while it is being made."""
        key, risks = (name, asked), self.risks
        if key not in self.plans:
            self.plans[key] = None
            costly, risks.costly = risks.costly, {}
            try:
                made = with_stack_room(Plan, self, self.parts.get(name) or self.program.function(name), asked)
                self.plans[key], made.costly = made, risks.costly
            except BaseException:
                del self.plans[key]
                raise
            finally:
                risks.costly = costly
        if (plan := self.plans[key]) and plan.costly:
            risks.costly |= plan.costly
        return plan


class Plan:
    @within_the_stack
    def __init__(self, planner: Planner, function: ir.Function[Source] | ir.Function[ir.Source], asked: Asked) -> None:
        self.planner, self.function, self.asked = planner, function, asked
        self._parts = 0
        self._gathers = False
        """Whether it gathers rolls in a value that has been taken apart."""
        self.costly: dict[Risk, None] = {}
        """As `Risks.costly`, for it and the plans that it calls."""
        self.ordered: set[str] = set()
        """The variables whose order may be read."""
        self.body = self._rewritten()
        self.graph = Graph(self.body)
        self.spelled = self._spelled()
        self.parameters = (*function.parameters, *map(deck_variable, asked.decks))
        self.steps = self._analysed()
        self.needs: list[Wanted] = [self.steps[0].live.get(name, False) for name in self.parameters]
        self.what = "the question" if function.name.kind == "question" else f"`{function.name.id}`"

    @cached_property
    @within_the_stack
    def flow(self) -> Flow:
        planner, rows = self.planner, set()
        for let in joins(list(statements(self.body))):
            if type(kind := let.value.type) is ListType and type(kind.item) is RowType and let.name not in self.ordered:
                rows.add(let.name)
        planned = planner.program, self.function, self.graph, self.steps, self.parameters, self.asked, self.spelled
        return generated(Planned(*planned, planner.symbolic_tails, rows, planner.remembered))

    @property
    def may_be_circuit(self) -> bool:
        return not (self.asked.kept or self.asked.spelled or self.planner.symbolic_tails)

    @cached_property
    def multiplies(self) -> bool:
        """Whether the machine would hold many rolls at once, where a circuit may not have to."""
        if not self.may_be_circuit:
            return False
        acts = [step.act for step in self.steps.values() if step.act] if self.asked.decks else []
        draws = any(map(keeps_deck, acts)) or empties_a_list(self.body)
        if self._gathers or (draws and all(loop.counted for loop in self.graph.loops)):
            return True
        body, module = self.body, self.planner.program.lowered
        if not holds_many_rolls(body, module, self.read_of_calls):
            return False
        return not self.graph.loops or holds_many_rolls(without_walks(body, self.function.parameters, module), module)

    @cached_property
    def read_of_calls(self) -> dict[str, Demand]:
        """By the variables that take their results. Nothing is told where a rewritten loop may have moved a call."""
        if loops_that_roll(cast(Body, self.function.body)):
            return {}
        calls = [(block.act, self.steps[block.number].act) for block in self.graph.blocks if block.act]
        return {
            sample.name: SHAPE if act.demand.demand is False else act.demand.demand
            for sample, act in calls
            if isinstance(sample, ir.Sample) and act and act.kind == "call"
        }

    @cached_property
    def result_type(self) -> Type:
        if self.function.name.kind == "steps" and not self.function.name.part:
            return self.planner.program.lowered.steps[self.function.name.id].result
        types = [block.result.type for block in self.graph.blocks if block.result]
        return next((kind for kind in types if kind != "none"), "none")

    def _rewritten(self) -> Body:
        """The function's body, in a form that gives the same odds with fewer states."""
        planner, function = self.planner, self.function
        outline = self._outlined if function.name.kind == "steps" and not function.name.part else None
        body = as_counted(as_single_acts(cast("list[ir.Statement[ir.Source]]", function.body), outline))
        if loops := bool(loops_that_roll(body)):
            body = self._with_plain_loops(body)
        if has_pairs(body):
            body = paired(body, function.parameters)
        if loops and planner.whole_turns:
            host = Host(planner.program.lowered, self._outlined, planner.decks, planner.risks.may_require)
            body = Stretches(body, function, host).as_calls()
        body = self._passed(body)
        return forwarded(body, varying_in(body)) if loops else body

    def _with_plain_loops(self, body: Body) -> Body:
        """With what the loops change in as few plain variables as will do."""
        module, parameters = self.planner.program.lowered, self.function.parameters
        part = self.function.name.part  # A part may hold the new variables of the function that it was taken from.
        body = with_changers(promoted(body), self.planner.program.pack, module, self.planner.expanded, part)
        if (apart := taken_apart(body, parameters, module, self.planner.expanded, part)) is not body:
            self._gathers = sets_members(body, parameters)
            body = unchecked(apart, parameters)
        body = sorted_for_picks(saturated(body, parameters), parameters, self.planner.orders)
        return threaded(joined_totals(self._without_logs(body), parameters))

    def _without_logs(self, body: Body) -> Body:
        program, function, parameters = self.planner.program, self.function, self.function.parameters
        if not lists_set_in_turns(body):
            return body
        whole = with_log_keepers(body, function, program.graph, self.planner.expanded)
        folded = as_folds(logs := fused(whole, parameters, program.graph), parameters, program.graph)
        self._gathers |= folded is not logs and gathers_rolls(logs, parameters)
        return folded

    def _passed(self, body: Body) -> Body:
        planner, function, flat = self.planner, self.function, list(statements(body))
        loops, has_pool = set(map(type, flat)) & {ir.Each, ir.Loop}, any(map(rolls_pool, flat))
        if not (loops or has_pool):
            return self._compacted(body) if self._makes_lists(flat) else body
        # The passes in their order, each with whether it bears on this function.
        passes: list[tuple[bool, Callable[[Body], Body]]] = [
            (ir.Each in loops, lambda body: unrolled(body, planner.program.lowered)),
            (
                ir.Each in loops and planner.whole_turns,
                lambda body: Finder(partial(self._turn, has_pool)).found(body, {*function.parameters}),
            ),
            (function.name not in planner.enumerated, summarised),
            (ir.Each in loops, as_loops),
            (self._makes_lists(flat), self._compacted),
        ]
        for applies, rewrite in passes:
            body = rewrite(body) if applies else body
        return body

    def _makes_lists(self, flat: Body) -> bool:
        """Whether it has lists of which the order is open."""
        sources = [each.source for each in flat if isinstance(each, ir.Sample)]
        return bool(joins(flat)) or any(type(x) is ir.Cards or self._gives_list(x) for x in sources)

    def _gives_list(self, source: Source) -> bool:
        if not isinstance(source, ir.Result) or source.function.kind != "steps" or source.function.part:
            return False
        return type(self.planner.program.lowered.steps[source.function.id].result) is ListType

    def _compacted(self, body: Body) -> Body:
        self.ordered = self.planner.orders.read_in_order(body, self.function.parameters, self.asked.ordered)
        return compacted(body, self.ordered)

    def _outlined(self, body: Body, given: tuple[ir.Local, ...] | None = None) -> ir.Result:
        """A call of a new function that holds these statements. Each variable that they set is their own."""
        given = from_outside(body) if given is None else given
        name = replace(self.function.name, part=self.planner.part_number(self.function.name, self._parts))
        self._parts += 1
        self.planner.parts[name] = ir.Function(name, tuple(each.name for each in given), body, self.function.file, True)
        return ir.Result(name, given)

    def _turn(self, has_pool: bool, body: Body) -> ir.Result | None:
        """None if it touches a deck, or reads what may be a pool, which would have to be listed to be handed over."""
        call = self._outlined(body)
        reads_list = any(type(given.type) is ListType for given in call.arguments)
        return None if (has_pool and reads_list) or self.planner.decks(body) else call

    def _spelled(self) -> set[str]:
        """The variables that stand in a state paired with their symbols."""
        spellings = self.planner.spellings
        written = {id(each): each for each in statements([*cast(Body, self.function.body), *self.body])}
        trees: list[Struct] = [*written.values()]
        if self.graph.loops:
            trees += [value for block in self.graph.blocks for _, value in block.lets]
        return {node.name for node in expressions(trees) if type(node) is ir.Local and spellings.vary(node.type)}

    def read(self, arguments: State) -> State:
        """The arguments with None for those that are never read, so that more calls are alike."""
        return tuple([None if need is False else given for given, need in zip(arguments, self.needs, strict=False)])

    def _analysed(self) -> dict[int, Step]:
        """Starts from nothing being read, so a variable that only feeds itself stays unread."""
        steps: dict[int, Step] = {}
        if self.graph.loops:
            # A check is only costly beside all that later turns read, so that is found first.
            trial = Risks(self.planner.program.graph, frozenset())
            self._settle(steps, trial)
            if not trial.costly:
                return steps
        self._settle(steps, self.planner.risks)
        return steps

    def _settle(self, steps: dict[int, Step], risks: Risks) -> None:
        blocks, loops = self.graph.blocks, self.graph.loops
        assumed = {loop.first: steps[loop.first].live for loop in loops if steps}
        while True:
            # An earlier pass took less to be read, and so more checks to be costly.
            risks.costly.clear()
            self.planner.risks.costly.clear()
            for block in reversed(blocks):
                for loop in reversed(loops) if len(assumed) < len(loops) else ():
                    if loop.end == block.number + 1:
                        # What is read on the way out often spares a pass, and a plan of each callee that reads less.
                        for each in reversed(list(takewhile(lambda x: not x.act, blocks[loop.first : loop.end]))):
                            steps[each.number] = self._step(each, steps, risks)
                        assumed[loop.first] = steps[loop.first].live
                steps[block.number] = self._step(block, steps, risks)
            found = {head: steps[head].live for head in assumed}
            for head, live in found.items():
                live.need_all(assumed[head])
            if found == assumed:
                return
            assumed = found

    def _step(self, block: Block, steps: dict[int, Step], risks: Risks) -> Step:
        live = Live(risks, self.planner.handed)
        for onward in (block.then, block.otherwise):
            if onward and onward.number in steps:
                live.need_all(steps[onward.number].live)
        step = Step(live, [])
        if block.test:
            step.test = pruned(block.test, ALL, live)
        elif block.failure:
            step.failure = pruned(block.failure, ALL, live)
        elif block.result:
            wanted = self.asked.demand
            value = unread(block.result, live) if wanted is False else pruned(block.result, wanted, live)
            step.result = [value, *(pruned(_deck(deck), ALL, live) for deck in self.asked.kept)]
        moves = set()
        for name, value in reversed(block.lets):
            if name in live:
                if type(value) is ir.Local and value.name not in live:
                    moves.add((name, value.name))
                step.lets.append((name, pruned(value, live.pop(name), live)))
            else:
                self._check(value, step)
        if block.act:
            step.act = self._act(block.act, step)
        step.lets.reverse()
        _without_copies(step, moves)
        if step.act and step.act.function and step.act.function.part and step.act.kind == "call":
            _unpacked(step, step.act)
        return step

    @staticmethod
    def _check(value: ir.Expr, step: Step) -> None:
        step.lets += [(UNUSED, check) for check in reversed(kept_checks(value, step.live))]

    def _act(self, act: ir.Sample[Source] | ir.Discard, step: Step) -> Act | None:
        live = step.live
        if isinstance(act, ir.Discard):
            name = deck_variable(act.deck)
            if name not in live:
                self._check(act.card, step)
                return None
            return Act("discard", [name], [_deck(act.deck), pruned(act.card, ALL, live)], whether(act.card), act.deck)
        source = act.source
        if isinstance(source, Summary):
            return self._summary(source, step)
        wanted: Wanted = live.pop(act.name, False)
        names = [act.name if wanted is not False else UNUSED]
        if isinstance(source, (ir.Result, ir.Filled)):
            return self._call(source, names, wanted, live)
        if isinstance(source, Turns):
            return self._turns(source, names, False if wanted is False else ALL, live)
        if isinstance(source, ir.Cards):
            names += self._drawn(source.deck, live)
            arguments = [_deck(source.deck), *([pruned(source.count, ALL, live)] if source.count else [])]
            demand = SHAPE if wanted is False else wanted
            kind: Any = "card" if not source.count else "cards" if act.name in self.ordered else "hand"
            return Act(kind, names, arguments, demand, source.deck, len(names) > 1)
        if isinstance(source, ir.Pick):
            return Act("pick", names, [pruned(source.rows, SHAPE if wanted is False else wanted, live)])
        if isinstance(source, ir.Place):
            size = ir.Apply("int", Op.COUNT, (source.items,))
            return Act("place", names, [pruned(size, ALL, live), pruned(source.taken, ALL, live)])
        if isinstance(source, ir.Total) and wanted is False:
            self._check(source.dice, step)
            return None
        return Act("total" if isinstance(source, ir.Total) else "pool", names, [pruned(source.dice, ALL, live)])

    @staticmethod
    def _drawn(deck: str, live: Live) -> list[str]:
        """The deck's variable, if what is left in it matters afterwards."""
        name = deck_variable(deck)
        tracked = name in live
        live[name] = ALL
        return [name] * tracked

    def _summary(self, act: Summary, step: Step) -> Act:
        live, source = step.live, act.pool
        inner = live.fresh()
        names, readers = [], []
        for name, reader in zip(act.names, act.readers, strict=True):
            if live.pop(name, False) is not False or any(map(may_fail, children(reader))):
                names.append(name)
                readers.append(rebuilt(reader, lambda tree: pruned(tree, ALL, inner)))
        demand = inner.pop(RUN, SHAPE)
        free = sorted(inner)
        live.need_all(inner)
        maker = reading_maker(self.planner.program, readers, free, self.planner.makers)
        given = [ir.Local("nothing", name) for name in free]
        if isinstance(source, ir.Faces):
            return Act("read_pool", names or [UNUSED], [pruned(source.dice, ALL, live), *given], maker=maker)
        if isinstance(source, Turns):
            turns = self._turns(source, names or [UNUSED], ALL if readers else False, live)
            return replace(turns, arguments=turns.arguments + given, maker=maker)
        assert source.count
        tracked = self._drawn(source.deck, live)
        arguments = [_deck(source.deck), pruned(source.count, ALL, live), *given]
        return Act("read_hand", names + tracked or [UNUSED], arguments, demand, source.deck, bool(tracked), maker)

    def _turns(self, turns: Turns, names: list[str], wanted: Wanted, live: Live) -> Act:
        call = self._call(ir.Result(turns.function, turns.arguments), [UNUSED], wanted, live)
        given = apply(ListType("nothing"), Op.LIST, *call.arguments)
        return Act("turns", names, [pruned(turns.count, ALL, live), given], call.demand, function=call.function)

    def _call(self, source: ir.Result | ir.Filled, names: list[str], wanted: Wanted, live: Live) -> Act:
        alone: Body = [ir.Sample(0, UNUSED, source)]
        decks = self.planner.decks(alone)
        kept = tuple(deck for deck in decks if live.pop(deck_variable(deck), False) is not False)
        ordered = names[0] in self.ordered or not self._gives_list(source)
        # One plan serves all that compare its result, whatever with.
        asked = Asked(ALL if is_compared(wanted) else wanted, decks, kept, names[0] in self.spelled, ordered)
        names += map(deck_variable, kept)
        given = [*source.arguments, *map(_deck, decks)]
        if isinstance(source, ir.Filled):
            return Act("fill", names, [pruned(part, ALL, live) for part in (source.row, *given)], asked)
        callee = self.planner.plan(source.function, asked)
        needs = callee.needs if callee else [ALL] * len(given)
        arguments = [
            unread(part, live) if read is False else pruned(part, read, live)
            for part, read in zip(given, needs, strict=True)
        ]
        return Act("call", names, arguments, asked, function=source.function)


def _without_copies(step: Step, moves: set[tuple[str, str]]) -> None:
    """Spares code. Each of `moves` is a variable, and one that is copied to it and read no more."""
    lets, names = step.lets, step.act.names if step.act else []
    while lets and type(source := lets[0][1]) is ir.Local and (lets[0][0], source.name) in moves:
        if not source.name.startswith("%") or source.name not in names or lets[0][0] in names:
            break
        names[names.index(source.name)] = lets.pop(0)[0]
    if lets and step.result and len(step.result) == 1 and is_among(step.result[0], {lets[-1][0]}):
        step.result = [lets.pop()[1]]


def _unpacked(step: Step, act: Act) -> None:
    """Spares each state the reading of the fields that a stretch gives."""
    names: list[str] = []
    while step.lets and not act.demand.spelled:
        match step.lets[0]:
            case name, ir.Apply(
                op=Op.FIELD, arguments=[ir.Local(type=RecordType(fields=fields)) as whole], names=[field]
            ):
                if [whole.name] != act.names or not is_stretch(whole.name):
                    break
                names = names or [UNUSED] * len(fields)
                names[[each.name for each in fields].index(field)] = name
                del step.lets[0]
            case _:
                break
    if names:
        act.names, act.unpacks = names, True


def _deck(deck: str) -> ir.Local:
    return ir.Local("nothing", deck_variable(deck))
