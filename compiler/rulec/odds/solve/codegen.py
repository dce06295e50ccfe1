"""Writes the Python that pushes weighted states through a function, from one act of chance to the next.

A node is a block at which states gather and merge. Its function takes each state through each outcome of its act, and
on through pure code to the next nodes. Variables that are set once, before any chance, are no part of a state.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from msgspec.structs import replace

from rulec.backends.python.names import local_name, name_of
from rulec.backends.python.quick import QUICK
from rulec.ir import nodes as ir
from rulec.ir.operations import Op
from rulec.ir.walk import expressions, free_names
from rulec.odds.analysis.cfg import Block, Span
from rulec.odds.analysis.fallibility import may_fail
from rulec.odds.analysis.liveness import ALL, Demand, uncompared
from rulec.odds.dice.tails import Undecided, furthest, furthest_item, looked_up
from rulec.odds.merge_states import Alike
from rulec.odds.solve.factors import picker
from rulec.odds.solve.flows import (
    RETURNED,
    Flow,
    Members,
    Node,
    Planned,
    Step,
    at_hand,
    is_paired,
    passes,
    values_of,
    without_code,
)
from rulec.odds.solve.glances import glances
from rulec.odds.solve.plain_loops import TURNS_AT_ONCE, UNWATCHED_TURNS, CycleWatch, turned, without_chance
from rulec.odds.solve.sums import addends, tallies
from rulec.odds.weights import State, Value, representation
from rulec.pack.types import ListType
from rulec.runtime.errors import RequirementFailed

MOST_COPIED = 8
"""Statements that are written out again on each way into them, rather than made a node."""
MOST_NESTED = 40
LIST_STEPS = 4
STAT_STEPS = 25
LETS_PER_STEP = 4
LOOP_STEPS = 12
USUAL_ITEMS = 6
"""What a list is taken to hold. The runtime counts the turns over long ones."""
_STEPS_OF_OPS = {
    2: (Op.MEMBER, Op.WITH_ITEM, Op.WITH_FIELD, Op.JOIN_TEXTS),
    4: (Op.FIND, Op.MEASURE, Op.WITH_AMOUNT, Op.NEGATE_AMOUNT),
    6: (Op.WITH_MEMBER, Op.PER, Op.MULTIPLY_AMOUNT),
    8: (Op.TEXT, Op.A, Op.PLURAL, Op.JOIN, Op.ADD_NUMBER, Op.SUBTRACT_NUMBER, Op.MULTIPLY_NUMBER),
    12: (Op.ADD_AMOUNT, Op.SUBTRACT_AMOUNT, Op.DIVIDE_AMOUNT, Op.RATIO, Op.DIVIDE_NUMBER, Op.WITH_CELLS, Op.FILL),
    16: (Op.ADD_PER, Op.SUBTRACT_PER, Op.MULTIPLY_PER, Op.NEGATE_PER, Op.ADD_DICE, Op.SUBTRACT_DICE, Op.MULTIPLY_DICE),
    24: (Op.DIE,),
}
OP_STEPS = {op: steps for steps, ops in _STEPS_OF_OPS.items() for op in ops}
"""For the operations that take a step or more whatever their operands. Most are the runtime's own Python code."""
_SORTS = frozenset((Op.HIGHEST, Op.LOWEST, Op.SETS, Op.SORTED, Op.SUBTRACT_LISTS))


def generated(plan: Planned) -> Flow:
    if flow := without_code(plan):
        return flow
    with plan.program.writing(quick=not plan.symbolic_tails) as python:
        writer = _Writer(plan, python)
        nodes, source = writer.written()
    for name in writer.remembered:
        writer.scope[name] = plan.remembered(name)
    exec(source, plan.program.namespace, writer.scope)
    return Flow(writer.scope["odds__begin"], nodes, writer.loops, writer.tallies)


def _enter(states: Members, outcomes: Iterable[tuple[Value, int]], lost: object, out: dict[State, int]) -> None:
    """The code of every node whose outcome is all the state of the next."""
    for _, weight in states:
        for outcome, ways in outcomes:
            out[outcome,] = out.get((outcome,), 0) + weight * ways


def _give(states: Members, outcomes: Iterable[tuple[Value, int]], lost: object, out: dict[Value, int]) -> None:
    """The same, where it is the result."""
    for _, weight in states:
        for outcome, ways in outcomes:
            out[outcome] = out.get(outcome, 0) + weight * ways


class _Writer:
    def __init__(self, plan: Planned, python: Callable[[ir.Expr], str]) -> None:
        self._python = python
        graph, steps = plan.graph, plan.steps
        self.plan, self.graph, self.steps = plan, graph, steps
        self.program, self.symbolic_tails = plan.program, plan.symbolic_tails
        self.inline = {} if self.symbolic_tails else without_chance(graph, steps)
        self.loops = [loop for loop in graph.loops if loop.first not in self.inline]
        self.remembered: set[str] = set()
        self.within = {number for loop in self.inline.values() for number in range(loop.first + 1, loop.end)}
        self.tallies = {
            loop.first: [x for x in tallies(loop, steps) if self.within.isdisjoint(self._ends_reading(loop, [x]))]
            for loop in self.loops
            if not self.symbolic_tails
        }
        self.finals: set[int] = set()
        """The blocks in loops that lead to the end of the function, with no further act."""
        self.heads = self._heads()
        self.regions = {number: self._region(graph.blocks[number]) for number in self.heads}
        self.set_in = {
            number: {name for block in region for name, _ in steps[block.number].lets}.union(
                act.names if (act := steps[number].act) else ()
            )
            for number, region in self.regions.items()
        }
        self.varying: set[str] = set().union(*self.set_in.values())
        self.lines: list[str] = []
        self.node: Node | None = None
        self.last_key = ""
        self.untouched: set[str] = set()
        """The variables in the node's states that it neither reads nor sets."""
        self.unchanged: set[str] = set()
        """Those that it reads but does not set, and that are paired with their symbols."""
        self.scope: dict[str, Any] = {}
        """What the code is handed."""

    def _heads(self) -> list[int]:
        """The blocks that become nodes: acts, and meeting points that are too long to copy or close a cycle."""
        ways_in = [0] * len(self.graph.blocks)
        for block in self.graph.blocks:
            for onward in (block.then, block.otherwise):
                if onward:
                    ways_in[onward.number] += 1
        loop_heads = {loop.first for loop in self.graph.loops}
        # What follows a loop may read variables that its turns can keep apart.
        after_loops = {loop.end for loop in self.loops}
        # A tally is only read, or set anew, once the loop's nodes have been left.
        ways_out = {loop.end for loop in self.loops if self.tallies.get(loop.first)}
        ways_out.update(*[self._ends_reading(loop, self.tallies.get(loop.first, [])) for loop in self.loops])
        ways_out.update(*map(self._final_nodes, self.loops))
        # To leave an inner loop and enter it anew must not look like one more of its turns.
        ways_out.update([x.end for x in self.loops if any(outer.first < x.first < outer.end for outer in self.loops)])
        heads = []
        sizes: dict[int, tuple[int, int, bool]] = {}
        for block in reversed(self.graph.blocks):
            number, step = block.number, self.steps[block.number]
            after = [sizes.get(b.number, (1, 0, True)) for b in (block.then, block.otherwise) if b]
            size = len(step.lets) + bool(step.test) + (sum(part[0] for part in after) or 1)
            depth = bool(step.test) + max((part[1] for part in after), default=0)
            goes_back = any(part[2] for part in after)
            met = ways_in[number] > 1 and (size > MOST_COPIED or (goes_back and number in loop_heads) or _sorts(step))
            met = met or block.apart or number in ways_out or (number in after_loops and len(step.live) > 1)
            if (
                number
                and number not in self.within
                and (step.act or met or depth > MOST_NESTED or number in self.inline)
            ):
                heads.append(number)
                size, depth, goes_back = 1, 0, False
            sizes[number] = size, depth, goes_back
        return heads[::-1]

    def _ends_reading(self, loop: Span, names: list[str]) -> list[int]:
        """The blocks in a loop that end the function, and read any of some variables."""
        steps = [(number, self.steps[number]) for number in range(loop.first, loop.end)] if names else []
        return [number for number, step in steps if _ends(step) and not step.live.keys().isdisjoint(names)]

    def _final_nodes(self, loop: Span) -> set[int]:
        """Where a loop of several acts goes on to end the function, reading what those may keep apart until then."""
        blocks, steps = self.graph.blocks[loop.first : loop.end], self.steps
        if sum([bool(steps[block.number].act) for block in blocks]) < 2:
            return set()
        final: set[int] = set()
        inner: set[int] = set()
        for block in reversed(blocks):
            onward = {each.number for each in (block.then, block.otherwise) if each}
            if not steps[block.number].act and onward <= final:
                final.add(block.number)
                inner |= onward
        self.finals |= final
        changed = {name for block in blocks if block.number not in final for name, _ in steps[block.number].lets}
        return {number for number in final - inner if not changed.isdisjoint(steps[number].live)}

    def _region(self, start: Block) -> list[Block]:
        region = [start]
        for block in region:
            region += [b for b in (block.then, block.otherwise) if b and b.number not in self.heads and b not in region]
        return region

    def _handed(self, name: str, value: object) -> str:
        self.scope[name := f"odds__{name}"] = value
        return name

    def _state(self, number: int) -> list[str]:
        return sorted(self.steps[number].live.keys() & self.varying)

    def written(self) -> tuple[dict[int, Node], str]:
        nodes = {number: self._node(number) for number in self.heads}
        pairs = [
            f"{n}: ({None if node.passes else f'odds__n{n}'}, {f'odds__a{n}' if node.act else None})"
            for n, node in nodes.items()
        ]
        pairs += [
            f"{-n}: (odds__g{n}, {f'odds__k{n}' if node.against else None})"
            for n, node in nodes.items()
            if node.glances
        ]
        self.lines.append(f" odds__nodes = {{{', '.join(pairs)}}}")
        self.node, self.untouched = None, set()
        self._block(self.graph.blocks[0], " ")
        scope, parameters = self.scope, self.plan.parameters
        scope.update(dict.fromkeys(self.remembered))
        if self.symbolic_tails:
            scope.update(odds__Undecided=Undecided, _find=looked_up, _extreme=furthest_item)
            scope.update(_max=partial(furthest, max), _min=partial(furthest, min))
        first = f"def odds__begin({', '.join([*map(local_name, parameters), *(f'{name}={name}' for name in scope)])}):"
        return nodes, "\n".join([first, *self.lines])

    def _node(self, number: int) -> Node:
        lines, act, region = self.lines, self.steps[number].act, self.regions[number]
        ends = _ends(self.steps[number]) or number in self.finals
        self.node = node = Node(number, act, None, ends, [], state := self._state(number))
        asked: set[str] = set()
        if act and all(at_hand(argument, set()) for argument in act.arguments):
            self._handed(f"a{number}", lambda _: values_of(act.arguments, {}))
        elif act:
            asked = asked.union(*map(free_names, act.arguments)) & self.varying
            node.asked = picker([at for at, name in enumerate(state) if name in asked]) if asked else None
            vary = self.program.lowered.representations.vary
            node.amounts = bool(asked & self.plan.spelled) or any(vary(argument.type) for argument in act.arguments)
            lines.append(f" def odds__a{number}(odds__state):")
            if asked:
                held = [
                    f"({local_name(x)}, odds__)" if x in asked & self.plan.spelled else local_name(x) for x in state
                ]
                lines.append(f"  {_tuple(held)} = odds__state")
            lines.append(f"  return {_tuple([self._python(argument) for argument in act.arguments])}")
        steps = [self.steps[block.number] for block in region]
        paired = bool(act and is_paired(act))
        if act and not state and passes(self.plan, act, steps):
            node.passes = True
            return node
        parts = [part for step in steps for part in _expressions(step)]
        node.cost = self._cost(steps, parts, number in self.inline)
        if act and len(act.names) == 1 and not (paired or self.symbolic_tails):
            self._glance(node, act.names[0], steps, asked)
        changed = {name for step in steps for name, _ in step.lets}.intersection(state)
        self.untouched = set(state).difference(self.set_in[number], *map(free_names, parts if state else ()))
        node.unread = set() if self.symbolic_tails else self.untouched - asked
        opened = self.plan.spelled - self.untouched
        self.unchanged = opened.intersection(state) - self.set_in[number]
        held = [f"odds__was_{local_name(name)}" if name in changed else local_name(name) for name in state]
        held = [f"({x}, {_symbols(name)})" if name in opened else x for name, x in zip(state, held, strict=True)]
        heading = len(lines)
        first, *others = map(local_name, act.names) if act else ["odds__"]
        given = ", ".join([f"({first}, odds__)" if paired else first, *others])
        lines += ["", *["  odds__turns = 0"] * (number in self.inline)]
        lines.append(f"  for {_tuple(held)}, odds__w in odds__states:")
        lines.append(f"   for {f'({given})' if others else given}, odds__p in odds__outcomes:")
        lines += [f"    {x} = odds__was_{x}" for x in map(local_name, changed.difference(act.names if act else ()))]
        # Steps that roll nothing raise when a `require` fails.
        if self.symbolic_tails or any(map(may_fail, parts)):
            lines.append("    try:")
            self._start(region[0], "     ")
            lines.append(f"    except {self._handed('Failed', RequirementFailed)} as odds__error:")
            self._add("odds__lost", "str(odds__error)", "     ")
            if self.symbolic_tails:
                lines.append("    except odds__Undecided:")
                self._add("odds__lost", "None", "     ")
        else:
            self._start(region[0], "    ")
        if (
            act
            and (act.unpacks or not others)
            and state
            and not (paired or self.symbolic_tails or number in self.inline)
        ):
            onward = [self.steps[x.number].live for x in (region[0].then, region[0].otherwise) if x]
            node.adds = addends(act, [None if x in asked else x for x in state], steps[0], onward)
        outs = [f"odds__out{target + 1}" for target in node.targets]
        if len(lines) == heading + 4 and self.last_key in (given, _tuple([given])) and not (others or paired):
            del lines[heading:]
            self._handed(f"n{number}", _give if self.last_key == given else _enter)
            return node
        lines[heading] = f" def odds__n{number}(odds__states, odds__outcomes, odds__lost, {', '.join(outs)}):"
        return node

    def _glance(self, node: Node, name: str, steps: list[Step], asked: set[str]) -> None:
        if not (node.state or len(self.plan.parameters) > 1):
            return
        if not self.loops and node.cost == 1 and (not node.state or node.number == self.heads[0]):
            return  # Its one state goes through the outcomes as quickly as they could be merged.
        onward = [each for block in self.regions[node.number] for each in (block.then, block.otherwise) if each]
        kept = {held for block in onward if block.number in self.regions for held in self._state(block.number)}
        held = set(node.state) - self.plan.spelled if self.loops else set()
        if not (found := glances(name, steps, steps[0].live.keys() - self.varying, held, kept)):
            return
        node.glances, node.against = True, bool(found.against)
        state = f"  {_tuple(list(map(local_name, node.state)))} = odds__state"
        if node.against:
            # A record may be none where the rule does not come to read its field.
            read = [f"{local_name(min(free_names(each)))} and {self._python(each)}" for each in found.against]
            key = _tuple([*map(local_name, sorted(asked)), *dict.fromkeys(read)])
            self.lines += [f" def odds__k{node.number}(odds__state):", state, f"  return {key}"]
        self.lines += [f" def odds__g{node.number}(odds__state):", *[state] * node.against]
        self.lines.append(f"  def odds__glance({local_name(name)}):")
        self.lines += [f"   {local_name(each)} = {self._python(value)}" for each, value in found.lets]
        self.lines += [f"   return {_tuple([self._python(part) for part in found.parts])}", "  return odds__glance"]

    def _cost(self, steps: list[Step], parts: list[ir.Expr], loops: bool) -> int:
        """The steps of one way through a node. The steps without chance that it calls are remembered."""
        cost, vary = 1 + LOOP_STEPS * loops, self.program.lowered.representations.vary
        cost += sum([len(step.lets) // LETS_PER_STEP for step in steps])
        dear = False
        for part in [*parts, *expressions(parts)]:
            dear = dear or (type(part) is ir.Apply and part.op in OP_STEPS)
            cost += LIST_STEPS * (type(part) is ir.Comprehension or (type(part) is ir.Apply and part.op in _SORTS))
            if type(part) is ir.Call and part.function.kind == "stat":
                cost += STAT_STEPS * any(type(given.type) is ListType for given in part.arguments)
            elif type(part) is ir.Call and part.function.kind == "steps":
                cost += LIST_STEPS * any(type(given.type) is ListType for given in part.arguments)
                if not (self.symbolic_tails or any(vary(given.type) for given in part.arguments)):
                    self.remembered.add(name_of(replace(part.function, place=QUICK)))
        return cost + (self._cost_of_operations() if dear else 0)

    def _cost_of_operations(self) -> int:
        """Each side of a test is reckoned to be taken half the time."""
        assert self.node
        cost, shares = 0.0, {self.node.number: 1.0}
        for block in sorted(self.regions[self.node.number], key=lambda block: block.number):
            share, parts = shares.get(block.number, 0), _expressions(self.steps[block.number])
            parts += expressions(parts)
            repeated = expressions([part for part in parts if type(part) is ir.Comprehension])
            for times, some in ((1, parts), (USUAL_ITEMS - 1, repeated)):
                cost += share * times * sum([OP_STEPS.get(part.op, 0) for part in some if type(part) is ir.Apply])
            for each in (onward := [each for each in (block.then, block.otherwise) if each]):
                shares[each.number] = shares.get(each.number, 0) + share / len(onward)
        return int(cost)

    def _start(self, block: Block, indent: str) -> None:
        if block.number not in self.inline:
            self._block(block, indent)
        elif after := self._loop(self.inline[block.number], indent, "continue"):
            self._go(after, indent)

    def _loop(self, loop: Span, indent: str, onward: str) -> Block | None:
        """A loop without chance, as Python's own. Gives the block after it, if it has one."""
        blocks = self.graph.blocks[loop.first : loop.end]
        ends = any(block.result or block.failure for block in blocks)
        held = [local_name(name) for name in self.steps[loop.first].live]
        turn = f"odds__turn{loop.first}"
        self.lines += [f"{indent}odds__ended = False"] * ends + [f"{indent}{turn} = 0"] * (not loop.counted)
        self.lines.append(f"{indent}while True:")
        if not loop.counted:
            function = self.plan.function
            watch = self._handed(f"watch{loop.first}", CycleWatch(function.name, loop.named(function.file)))
            self.lines.append(
                f"{indent} if ({turn} := {turn} + 1) >= {UNWATCHED_TURNS}: {watch}({turn}, {_tuple(held)})"
            )
        self.lines.append(f"{indent} if not (odds__turns := odds__turns + 1) % {TURNS_AT_ONCE}:")
        self.lines.append(f"{indent}  {self._handed('turned', turned)}({_tuple(held)})")
        self._turn(blocks[0], None, loop, indent + " ", False)
        self.lines += [f"{indent}if odds__ended:", f"{indent} {onward}"] * ends
        return next((block.then for block in blocks if block.then and block.then.number >= loop.end), None)

    def _turn(self, block: Block | None, until: Block | None, loop: Span, indent: str, begun: bool = True) -> None:
        lines, first = self.lines, len(self.lines)
        while block and block is not until:
            step = self.steps[block.number]
            if begun and not loop.first < block.number < loop.end:
                return lines.append(indent + ("break" if block.number >= loop.end else "continue"))
            if begun and block.number in self.inline:
                block = self._loop(self.inline[block.number], indent, "break")
                continue
            if step.result or step.failure:
                self._block(block, indent)
                return lines.extend([f"{indent}odds__ended = True", f"{indent}break"])
            lines += [f"{indent}{local_name(name)} = {self._python(value)}" for name, value in step.lets]
            if step.test:
                for head, side in ((f"if {self._python(step.test)}:", block.then), ("else:", block.otherwise)):
                    lines.append(indent + head)
                    self._turn(side, block.join or until, loop, indent + " ")
            block, begun = block.join if step.test else block.then, True
        return lines.extend([f"{indent}pass"] * (len(lines) == first))

    def _block(self, block: Block, indent: str) -> None:
        while True:
            step = self.steps[block.number]
            self.lines += [f"{indent}{local_name(name)} = {self._python(value)}" for name, value in step.lets]
            if step.result:
                values = [self._python(value) for value in step.result]
                asked = self.plan.asked
                demand, unordered = ALL if asked.demand is False else asked.demand, not (asked.ordered or asked.spelled)
                values[0] = self._key(values[0], "result", demand, asked.spelled, unordered)
                return self._leave(RETURNED, [values[0] if len(values) == 1 else _tuple(values)], indent)
            if step.failure and self.node:
                return self._add("odds__lost", self._python(step.failure), indent)
            if step.failure:
                return self.lines.append(
                    f"{indent}raise {self._handed('Failed', RequirementFailed)}({self._python(step.failure)})"
                )
            assert block.then, "every path ends in a result or a failure"
            if block.otherwise and step.test:
                self.lines.append(f"{indent}if {self._python(step.test)}:")
                self._go(block.then, indent + " ")
                self.lines.append(f"{indent}else:")
                return self._go(block.otherwise, indent + " ")
            block = block.then
            if block.number in self.regions:
                return self._go(block, indent)

    def _go(self, block: Block, indent: str) -> None:
        if block.number in self.regions:
            values = [self._kept(name, block.number) for name in self._state(block.number)]
            self._leave(block.number, values, indent)
        else:
            self._block(block, indent)

    def _kept(self, name: str, target: int) -> str:
        """A variable as it stands in the states of a node."""
        if name in self.untouched:
            return local_name(name)
        demand, node = self.steps[target].live[name], self.node
        if node and name in self.unchanged and demand == self.steps[node.number].live.get(name):
            return f"({local_name(name)}, {_symbols(name)})"
        paired = name in self.plan.spelled
        unordered = name in self.plan.unordered and not paired
        if node and name not in self.set_in[node.number] and demand == self.steps[node.number].live.get(name):
            # The states that came in were merged by this already.
            demand, unordered = ALL, False
        elif node and any(name in self.tallies.get(x.first, ()) for x in self.loops if x.first <= node.number < x.end):
            # It may hold only what was added.
            demand = ALL
        return self._key(local_name(name), f"{target}_{local_name(name)}", demand, paired, unordered)

    def _key(self, value: str, place: str, demand: Demand, paired: bool, unordered: bool = False) -> str:
        """Only values that stand in the same place are of one type, and so may stand for each other."""
        key = f"{self._handed('spelled', representation)}({value})" if paired else value
        # Tails and counters stand for many numbers, on either side of a constant.
        demand = uncompared(demand) if self.symbolic_tails else demand
        if demand is ALL and not unordered:
            return key
        self.scope[f"odds__alike_{place}"] = Alike(demand, paired, unordered)
        return f"odds__alike_{place}[{key}]"

    def _leave(self, target: int, values: list[str], indent: str) -> None:
        node = self.node
        key = values[0] if target == RETURNED else _tuple(values)
        if node is None:
            self.lines.append(f"{indent}return odds__nodes, {target}, {key}")
            return
        if target not in node.targets:
            node.targets.append(target)
        self._add(f"odds__out{target + 1}", key, indent)

    def _add(self, out: str, key: str, indent: str) -> None:
        self.last_key = key
        self.lines.append(f"{indent}{out}[odds__k] = {out}.get(odds__k := {key}, 0) + odds__w * odds__p")


def _sorts(step: Step) -> bool:
    """Whether it costs more than to merge the states first."""
    parts = _expressions(step)
    return any(type(part) is ir.Apply and part.op in _SORTS for part in parts + expressions(parts))


def _ends(step: Step) -> bool:
    return bool(step.result or step.failure)


def _expressions(step: Step) -> list[ir.Expr]:
    return [
        part for part in (*(value for _, value in step.lets), step.test, step.failure, *(step.result or ())) if part
    ]


def _symbols(name: str) -> str:
    return f"odds__symbols_{local_name(name)}"


def _tuple(items: list[str]) -> str:
    return f"({', '.join(items)},)" if items else "()"
