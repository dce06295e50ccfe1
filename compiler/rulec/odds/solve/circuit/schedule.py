"""The order in which a circuit is worked out. It decides how much the states hold at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from functools import reduce
from itertools import accumulate
from math import inf, log2
from operator import or_

from rulec.odds.solve.circuit.nodes import FacesAreRead, Kind, Node, OrderIsRead, Pool, Window
from rulec.odds.solve.circuit.numbers import Circuit
from rulec.odds.solve.circuit.plain_pools import Plainer

FOLDS = ("sum", "max", "min")
"""The nodes whose operands can be taken in any order."""
STEPS_PER_EDGE = 10
MANY_ROLLS = 8
ROWS_PER_EDGE = 4
"""An order is good enough if it promises fewer states than this for each operand: to seek a better costs as much."""


class Schedule:
    """`tasks` has each node in its turn, and each term of a sum, with its factor, as soon as it is known."""

    def __init__(self, roots: Sequence[Node], circuit: Circuit, first: int, last_use: bool) -> None:
        """The nodes may be changed if this is their `last_use`."""
        self.filters = {node: kept for node, kept in circuit.filters if node.id >= first}
        self.circuit, self.roots = circuit, (roots := [*roots, *self.filters])
        self.terms: dict[Node, dict[Node, int]] = {}
        self.parts: dict[Node, Node] = {}
        """For a sum that goes on from an earlier one, that."""
        needed, nodes = set(roots), circuit.nodes[first:]
        for node in reversed(nodes):
            if node in needed:
                needed.update(node.operands)
        self.nodes = [node for node in nodes if node in needed]
        if any(node.kind == "tied" for node in self.nodes):
            raise OrderIsRead
        # The machine may be the better way, which should be known before an order is sought.
        size = len(self.nodes) + sum([len(node.operands) for node in self.nodes])
        circuit.ahead = 3 * STEPS_PER_EDGE * size
        circuit.budget.spend(STEPS_PER_EDGE * size, circuit.what)
        self.pools: dict[Pool, list[Node]] = {}
        for node in self.nodes:
            if node.kind == "count":
                self.pools.setdefault(node.pool, []).append(node)
        if any(pool.used_up for pool in self.pools):
            raise FacesAreRead
        if last_use:
            self.nodes = Plainer(self.nodes, self.pools, roots, circuit).nodes
        self._share_sums()
        self.windows = self._windows()
        self.falling, self.times = True, dict[Node, int]()
        self.cost = 0.0
        """Roughly, the states that it holds in this order."""
        self.merges_unseen = False
        """Whether it merges far more than its cost shows, and so deserves a run whatever that is."""
        self.tasks: list[tuple[Node, Node | None]] = []

    def in_each_order(self) -> Iterator[Schedule]:
        """The most promising first."""
        for cost, falling, times in self._ranked_orders():
            made = copy(self)
            made.falling, made.times, made.terms = falling, times, dict(self.terms)
            made.cost = cost
            made._unshare_sums()
            made.tasks = made._tasks()
            yield made

    def operands(self, node: Node) -> Sequence[Node] | dict[Node, int]:
        return self.terms.get(node) or node.operands

    def _share_sums(self) -> None:
        """A running total that is read along the way goes on from its last reading."""
        earlier: dict[tuple[Kind, Node], list[Node]] = {}
        for node in self.nodes:
            if node.kind not in FOLDS:
                continue
            self.terms[node] = terms = dict(zip(node.operands, node.factors, strict=True))
            if len(terms) < 2:
                continue
            alike = earlier.setdefault((node.kind, node.operands[0]), [])
            for part in alike[:-4:-1]:
                by = terms[part.operands[0]] // part.factors[0]
                pairs = zip(part.operands, part.factors, strict=True)
                if part not in terms and all(terms.get(each) == by * factor for each, factor in pairs):
                    for each in part.operands:
                        del terms[each]
                    terms[part], self.parts[node] = by, part
                    break
            if not node.constant:
                alike.append(node)

    def _unshare_sums(self) -> None:
        """Sums that grow side by side and are only compared hold less whole: each then stops where it is settled."""
        times, changed = self.times, False
        for node, part in self.parts.items():
            narrow = node in self.windows and self.windows[node][1] - self.windows[node][0] <= 2
            if narrow and min(map(times.__getitem__, self.terms[node])) < times[part] - len(self.pools):
                self.terms[node], changed = dict(zip(node.operands, node.factors, strict=True)), True
        if changed:
            self.windows = self._windows()

    def _windows(self) -> dict[Node, Window]:
        """How much of each number's range anything tells apart. None is given for one that is read in full."""
        whole, windows = set(self.roots), dict[Node, Window]()

        def read(node: Node, window: Window) -> None:
            old = windows.get(node, window)
            windows[node] = min(old[0], window[0]), max(old[1], window[1])

        for node in reversed(self.nodes):
            if node in whole:
                windows.pop(node, None)
            elif window := windows.pop(node, None):
                window = max(min(window[0], node.high), node.low), min(max(window[1], node.low), node.high)
                if window != (node.low, node.high):
                    windows[node] = window
            if node.kind == "sum" and node in windows:
                (first, last), (least, most) = windows[node], span(self.terms[node])
                for term, factor in self.terms[node].items():
                    own = sorted((factor * term.low, factor * term.high))
                    ends = first - node.constant - most + own[1], last - node.constant - least + own[0]
                    below, above = ends if factor > 0 else ends[::-1]
                    read(term, (below // factor, -(-above // factor)))
            elif node.kind in ("max", "min"):
                for term in self.terms[node]:
                    read(term, windows.get(node) or (node.low, node.high))
            elif node.windows:
                for operand, window in zip(node.operands, node.windows, strict=True):
                    read(operand, window) if window else whole.add(operand)
            else:
                whole.update(self.operands(node))
        return windows

    def _orders(self) -> Iterator[tuple[bool, list[Node]]]:
        """The counts, side by side or pool by pool, from either end. Each waits for its size and for earlier hands."""
        depth: dict[Node, int] = {}
        if any(isinstance(pool.size, Node) for pool in self.pools):
            for node in self.nodes:
                depth[node] = max([depth[each] for each in node.operands], default=0)
                if node.kind == "count":
                    # All counts of a pool have one depth, which keeps them in order.
                    counts, size = self.pools[node.pool] if node.pool.missing else (), node.pool.size
                    read = [depth[each] for count in counts for each in count.operands]
                    depth[node] = max([1 + (depth[size] if isinstance(size, Node) else 0), *read])
        turns = 1 if (dealt := any(pool.missing for pool in self.pools)) else 2
        tried: list[list[Node]] = []
        for groups in self._groupings():
            for turned in (groups, [group[::-1] for group in groups[::-1]])[: turns if len(groups) > 1 else 1]:
                for falling in (True, False):
                    counts, sign = [], -1 if falling else 1
                    for group in turned:
                        own = [node for pool in group for node in self.pools[pool][::sign]]
                        counts += sorted(own, key=lambda node: sign * node.pool.ranks[node.place])
                    counts.sort(key=lambda node: depth.get(node, 0))
                    counts = self._after_their_sources(counts) if dealt else counts
                    if counts not in tried:
                        tried.append(counts)
                        yield falling, counts

    def _after_their_sources(self, counts: list[Node]) -> list[Node]:
        """A count waits for all that its operands read, and the rest of its pool waits with it."""
        bits, reads = {count: 1 << at for at, count in enumerate(counts)}, dict[Node, int]()
        for node in self.nodes:
            reads[node] = reduce(or_, [reads[each] | bits.get(each, 0) for each in node.operands], 0)
        last: dict[Pool, int] = {}
        for count in counts:
            reads[count], last[count.pool] = reads[count] | last.get(count.pool, 0), bits[count]
        left, found, drawn = list(counts), [], 0
        while left:
            found.append(left.pop(next(at for at, count in enumerate(left) if not reads[count] & ~drawn)))
            drawn |= bits[found[-1]]
        return found

    def _groupings(self) -> Iterator[list[list[Pool]]]:
        yield [list(self.pools)]
        if len(self.pools) > 1 and not any(pool.missing for pool in self.pools):
            yield self._counted_together()
        yield [[pool] for pool in self.pools]

    def _counted_together(self) -> list[list[Pool]]:
        """Pools whose dice of one face are added up, as those of one list are."""
        groups = {pool: [pool] for pool in self.pools}
        for node in self.nodes:
            if node.kind == "sum" and all(each.kind == "count" for each in node.operands):
                pools = {each.pool for each in node.operands}
                if len(node.operands) <= 2 * len(pools) > 2:
                    joined = [pool for pool in self.pools if not pools.isdisjoint(groups[pool])]
                    groups.update(dict.fromkeys(joined, joined))
        return list({id(group): group for group in groups.values()}.values())

    def _orders_of_rolls(self) -> list[list[Node]]:
        """As they are written, and as the result asks for them. That takes each die through all the loops over it."""
        rolls = [node for node in self.nodes if node.kind == "roll" and not node.operands]
        if len(rolls) < MANY_ROLLS:
            return [rolls]
        asked, pending = dict[Node, None](), [*self.roots[::-1]]
        while pending:
            if (node := pending.pop()) not in asked:
                asked[node] = None
                pending += sorted(node.operands, key=lambda each: -each.id)
        wanted = set(rolls)
        return [rolls, *[found for found in [[node for node in asked if node in wanted]] if found != rolls]]

    def _timed(self, rolls: list[Node], counts: list[Node]) -> dict[Node, int]:
        """Rolls come first, as each stays apart until it is read. All else comes as soon as it can."""
        times = {node: time for time, node in enumerate(rolls + counts)}
        at = times.__getitem__
        for node in self.nodes:
            if node not in times:
                times[node] = max(map(at, node.operands))
        return times

    def _ranked_orders(self) -> Iterator[tuple[float, bool, dict[Node, int]]]:
        each_rolls = self._orders_of_rolls()
        if not self.pools and len(each_rolls) < 2:
            yield inf, True, self._timed(each_rolls[0], [])
            return
        enough = ROWS_PER_EDGE * sum([len(node.operands) for node in self.nodes])
        # A wide number seldom has all its values beside those of the others, so it counts for less.
        bits = {node: (2 + log2(size)) / 3 if (size := self._size(node)) > 1 else 0 for node in self.nodes}
        found: list[tuple[float, bool, dict[Node, int]]] = []
        for falling, counts, rolls in ((*order, rolls) for order in self._orders() for rolls in each_rolls):
            times = self._timed(rolls, counts)
            if (cost := self._cost(times, falling, bits)) < enough:
                yield cost, falling, times
            else:
                found.append((cost, falling, times))
        found.sort(key=lambda each: each[0])
        # The direction is what the costs misjudge most, so the best of each comes before the rest.
        turned = [each for each in found if each[1] != found[0][1]][:1]
        yield from [*found[:1], *turned, *[each for each in found[1:] if not (turned and each is turned[0])]]

    def _size(self, node: Node) -> int:
        if node.values:
            return len(node.values)
        least, most = self.windows.get(node) or (node.low, node.high)
        return most - least + 1 if node.high > node.low else 100

    def _cost(self, times: dict[Node, int], falling: bool, bits: dict[Node, float]) -> float:
        """The states that there would be if all that is held were independent."""
        end = max(times.values()) + 1
        held, until = [0.0] * (end + 2), dict.fromkeys(self.roots, end)
        for counts in self.pools.values():
            for node, onward in zip(counts[1:], counts, strict=False):
                first, second = (node, onward) if falling else (onward, node)
                until[first] = max(until.get(first, 0), times[second])
        for node in self.nodes:
            time = times[node]
            if node.kind in FOLDS:
                first, *others = sorted(self.terms[node], key=times.__getitem__)
                start = times[others[0]] if others else time
                until[first] = max(until.get(first, 0), start)
                held[start + 1] += bits[node]
                held[time + 1] -= bits[node]
                continue
            if node.kind == "count":
                held[time] += bits[node]
                held[time + 1] -= bits[node]
            for operand in node.operands:
                if until.get(operand, 0) < time:
                    until[operand] = time
        for node, last in until.items():
            held[times[node] + 1] += bits[node]
            held[last + 1] -= bits[node]
        return sum([2 ** min(width, 900) for width in accumulate(held)])

    def _narrow_first(self) -> list[Node]:
        """By how many pools each depends on, so that a pool is done with before it is joined to another."""
        if len(self.pools) < 2:
            return self.nodes
        bits, masks = {pool: 1 << at for at, pool in enumerate(self.pools)}, dict[Node, int]()
        for node in self.nodes:
            own = bits[node.pool] if node.kind == "count" else 0
            masks[node] = reduce(or_, map(masks.__getitem__, node.operands), own)
        return sorted(self.nodes, key=lambda node: masks[node].bit_count())

    def _tasks(self) -> list[tuple[Node, Node | None]]:
        times, sums = self.times, dict[Node, list[Node]]()
        for node, terms in self.terms.items():
            for term in terms:
                sums.setdefault(term, []).append(node)
        tasks: list[tuple[Node, Node | None]] = []
        begun: dict[Node, list[Node]] = {}
        for node in sorted(self._narrow_first(), key=times.__getitem__):
            tasks.append((node, None))
            if node in sums:
                for total in sums[node]:
                    # One term is no smaller as a sum than as itself, and others may be holding it too.
                    if total in begun or len(self.terms[total]) == 1 or len(sums[node]) == 1:
                        tasks += [(total, term) for term in (*begun.get(total, ()), node)]
                        begun[total] = []
                    else:
                        begun[total] = [node]
        return tasks


def span(terms: dict[Node, int]) -> Window:
    least = most = 0
    for node, factor in terms.items():
        least += factor * (node.low if factor > 0 else node.high)
        most += factor * (node.high if factor > 0 else node.low)
    return least, most
