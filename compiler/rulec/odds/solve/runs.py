"""One call of one function: pushes its weighted states from node to node."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from math import lcm
from typing import Any, Protocol, cast

from rulec.odds.budget import BITS_PER_STEP, Budget, TooLarge, bulk
from rulec.odds.dice.tails import Undecided, gathered
from rulec.odds.solve.acts import Acts
from rulec.odds.solve.convolution import convolved
from rulec.odds.solve.factors import Factor, Waiting
from rulec.odds.solve.flows import LOST, RETURNED, Act, Members, Node, NodeCode
from rulec.odds.solve.glances import merged
from rulec.odds.solve.moves import SMALL_MOVE, move
from rulec.odds.solve.plan import Plan, Planner
from rulec.odds.solve.refusals import placed
from rulec.odds.weights import UNRESOLVED, Outcomes, State, Value, Weights, joined, representation, scaled
from rulec.runtime import limits
from rulec.runtime.errors import LimitExceeded, RequirementFailed

FEW_DECKS, MANY_DECKS = 20, 10_000
"""Between so many states, cards are drawn in a way of their own."""
FEW_TO_WEIGH = 100
"""To find the bulk of fewer states would cost more than it tells."""
CROWD, CROWD_STEPS = 100_000, 3
"""More states than this do not fit in the processor's cache, and each takes so many steps to fetch and to free."""
CERTAIN = Weights({None: 1})


class Host(Protocol):
    """The machine that a run works for."""

    planner: Planner
    acts: Acts
    budget: Budget
    deep: bool
    cut_a_loop: bool

    def outcomes(self, act: Act, arguments: tuple[Any, ...], plan: Plan) -> Outcomes: ...


def lost_to(error: Exception) -> Outcomes:
    return Weights({}, 1, {UNRESOLVED if isinstance(error, Undecided) else str(error): 1})


class Run:
    def __init__(self, machine: Host, plan: Plan, functions: NodeCode, repeated: bool) -> None:
        self.machine, self.plan, self.functions, self.budget = machine, plan, functions, machine.budget
        self.began = self.budget.done if repeated else None
        """The steps done before it, if it is one call of many in a loop."""
        self.nodes = plan.flow.nodes
        self.what = what = plan.what
        self.waiting = {number: Waiting([], self.budget, what) for number in (RETURNED, LOST)}
        for number, node in self.nodes.items():
            self.waiting[number] = Waiting(node.state, self.budget, what)
        self.known: dict[Value, Outcomes] = {}
        """The outcomes of each node's act, by the variables that it reads and by its arguments."""
        self.asked = {n: functions[-n][1] if node.against else node.asked for n, node in self.nodes.items()}
        self.held: dict[State, int] = {}
        self.most_outcomes = 0
        """The states of the node that is under way, and the outcomes of its act: for a refusal to tell of."""

    def result(self) -> Outcomes:
        found = joined(self.waiting[RETURNED], self.waiting[LOST])
        self.budget.spend(found.steps_to_reduce(), self.what)
        return found.reduced()

    def outcomes(self, node: Node, state: State) -> Outcomes:
        if node.act is None:
            return CERTAIN
        asked = (node.number, part(state)) if (part := self.asked[node.number]) else node.number
        return self.known.get(asked) or self._found(node, state, asked)

    def _found(self, node: Node, state: State, asked: Value, glances: bool = True) -> Outcomes:
        assert node.act
        try:
            arguments = self.functions[node.number][1](state)
            key = node.number, representation(arguments) if node.amounts else arguments, node.against and asked
            if not (found := self.known.get(key)):
                found = self.machine.outcomes(node.act, arguments, self.plan)
                if node.glances and glances:
                    self.budget.spend(len(found.values) * node.cost, self.what)
                    found = merged(found, cast("Callable[..., Any]", self.functions[-node.number][0])(state))
        except (RequirementFailed, Undecided) as error:
            return lost_to(error)
        if not self.plan.planner.symbolic_tails:
            self.known[asked] = self.known[key] = found
        return found

    def step(self, node: Node) -> None:
        heap = self.waiting[node.number]
        self.held, self.most_outcomes = heap.weights, 0
        try:
            if len(heap.weights) > 1 or heap.factors or node.passes or not self._push_one(node, heap):
                self._push(node)
            self.budget.pay_for_work(self.what)
        except TooLarge as error:
            raise self.refusal(error, node, self.held, self.most_outcomes) from None
        except LimitExceeded:
            if limits.budget.left >= 0:
                raise
            self.budget.done = self.budget.limit + 1
            raise placed(self.budget.refusal("the work between the rolls"), self.plan, node, self.held, 0) from None

    def refusal(self, error: TooLarge, node: Node, states: dict[State, int], outcomes: int) -> TooLarge:
        if self.began is not None and self.began * 10 > self.budget.done * 9 > self.budget.limit * 9:
            return error  # The steps ran out here by chance. The loop knows why the calls are so many.
        return placed(error, self.plan, node, states, outcomes)

    def _push_one(self, node: Node, heap: Waiting) -> bool:
        """A short way for the one state and few outcomes that most calls have. Gives whether it was taken."""
        if self.machine.planner.symbolic_tails or heap.total.bit_length() > BITS_PER_STEP // 2:
            return False
        (state,) = states = heap.weights
        # To merge the outcomes for one state costs as much as to take it through them.
        once = node.act and not self.plan.flow.loops and node.cost == 1
        found = self._found(node, state, None, False) if once else self.outcomes(node, state)
        if found.lost or len(found.values) >= SMALL_MOVE or found.total.bit_length() > BITS_PER_STEP // 2:
            return False
        self.budget.spend(30 + len(found.values) * node.cost, self.what)
        heap.weights, total = {}, heap.total * found.total
        outs: list[dict[Value, int]] = [{} for _ in range(1 + len(node.targets))]
        self.functions[node.number][0](states.items(), found.values.items(), *outs)
        for target, out in zip((LOST, *node.targets), outs, strict=True):
            if out:
                self._send(target, out, total, [])
        return True

    def _send(self, target: int, out: dict[Value, int], total: int, aside: list[Factor]) -> None:
        waiting = self.waiting[target]
        if waiting.weights and (bits := total.bit_length()) > BITS_PER_STEP:
            self.budget.spend(len(out) + len(waiting.weights), self.what, bits)
        if aside or waiting.factors:
            waiting.receive(out, total, aside)
        else:
            waiting.add(out, total)

    def _push(self, node: Node) -> None:
        """Takes all the states that wait at a node on to the next."""
        budget, what = self.budget, self.what
        heap = self.waiting[node.number]
        states, aside = heap.take(node.unread)
        if self.machine.planner.symbolic_tails:
            states = gathered(states)
        budget.spend(60, what)
        if node.passes:
            found, weight = self.outcomes(node, ()), states[()]
            for target, weights in ((RETURNED, found.values), (LOST, found.lost)):
                if weights:
                    self.waiting[target].add(scaled(dict(weights), weight), heap.total * found.total)
            return
        if (
            node.act
            and node.act.kind == "card"
            and node.act.tracked
            and node.asked
            and FEW_DECKS < len(states) < MANY_DECKS
        ):
            self._draw(node, node.act, states, heap.total, aside)
            return
        extra = bulk(next(reversed(states)))[0] if len(states) >= FEW_TO_WEIGH else 0
        if len(states) > CROWD:
            budget.spend(len(states) * CROWD_STEPS, what)
        groups = self._grouped(node, states)
        self.held, self.most_outcomes = states, max([len(found.values) for found, _ in groups], default=0)
        sizes = [len(found.values) * len(members) for found, members in groups]
        steps = node.cost * sum(sizes)
        if steps > budget.left and not node.adds:
            budget.spend(steps, what)
        common = lcm(*[found.total for found, _ in groups])
        total = heap.total * common
        bits = total.bit_length()
        push = self.functions[node.number][0]
        outs: list[dict[Value, int]] = [{} for _ in node.targets]
        lost: dict[Value, int] = {}
        large = SMALL_MOVE if bits <= BITS_PER_STEP else 1
        cost = node.cost + extra
        budget.spend(cost * sum([size for size in sizes if size < large]), what, bits // cost)
        for (found, members), size in zip(groups, sizes, strict=True):
            if found.total != common:
                factor = common // found.total
                members = [(state, weight * factor) for state, weight in members]
            if found.lost:
                entering = sum(weight for _, weight in members)
                for why, weight in found.lost.items():
                    lost[why] = lost.get(why, 0) + entering * weight
            if size >= large:
                for some, outcomes in convolved(node.adds, members, found, budget, what):
                    move(node, push, some, outcomes, [lost, *outs], bits, budget, what)
            else:
                push(members, found.values.items(), lost, *outs)
        for target, out in zip((*node.targets, LOST), (*outs, lost), strict=True):
            if out:
                self._send(target, out, total, aside)

    def _draw(self, node: Node, act: Act, states: dict[State, int], total: int, aside: list[Factor]) -> None:
        """Nearly each state has a deck of its own, so its cards are neither remembered nor matched with others."""
        push, arguments = self.functions[node.number]
        kinds, budget = self.machine.acts.kinds_for(act), self.budget
        alike: dict[Any, Members] = defaultdict(list)
        for deck, member in zip(map(arguments, states), states.items(), strict=True):
            alike[deck[0]].append(member)
        extra, bits = bulk(next(reversed(states)))
        self.held, self.most_outcomes = states, len(kinds.cards)
        budget.spend(len(states) * len(kinds.cards) * (2 + node.cost + extra), self.what, total.bit_length())
        budget.hold(len(states) * len(kinds.cards), self.what, bits)
        by_size: dict[int, list[dict[Value, int]]] = defaultdict(lambda: [{} for _ in range(1 + len(node.targets))])
        for deck, members in alike.items():
            found = kinds.card(deck, True, budget)
            push(members, found.values.items(), *by_size[found.total])
        for size, outs in by_size.items():
            for target, out in zip((LOST, *node.targets), outs, strict=True):
                if out:
                    self._send(target, out, total * size, aside)

    def _grouped(self, node: Node, states: dict[State, int]) -> list[tuple[Outcomes, Members]]:
        """The states that ask the same of the act, with its outcomes."""
        if not (part := self.asked[node.number]):
            return [(self.outcomes(node, ()), list(states.items()))]
        self.budget.spend(2 * len(states), self.what)
        alike: dict[State, Members] = defaultdict(list)
        for asked, member in zip(map(part, states), states.items(), strict=True):
            alike[asked].append(member)
        self.budget.spend(8 * len(alike), self.what)
        groups: dict[Outcomes, Members] = {}
        known, number = self.known.get, node.number
        for asked, members in alike.items():
            found = known(key := (number, asked)) or self._found(node, members[0][0], key)
            if groups.setdefault(found, members) is not members:
                groups[found] += members
        return list(groups.items())
