"""Settles which dice are drawn face by face: not pools that are only summed, but single dice that are sorted."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial
from itertools import accumulate
from typing import cast

from rulec.odds.dice.totals import summed
from rulec.odds.solve.circuit.nodes import Column, Node, Pool, Ways
from rulec.odds.solve.circuit.numbers import Circuit
from rulec.odds.weights import mapped

FEWEST_FACES = 6
FEWEST_DICE = 4


class Plainer:
    """Changes the nodes, and the counts that are read of each pool."""

    def __init__(
        self, nodes: list[Node], pools: dict[Pool, list[Node]], roots: Sequence[Node], circuit: Circuit
    ) -> None:
        self.nodes, self.pools, self.roots, self.circuit = nodes, pools, roots, circuit
        plain = list(pools)
        self._face_by_face()
        if len(pools) > 1:
            self._join_pools()
        for pool in plain:
            if pool in pools:
                self._roll_sums(pool)

    def _face_by_face(self) -> None:
        """Single dice of which each face is asked for become pools of one, so that they need not all be held."""
        asked: dict[Node, dict[int, Node]] = {}
        for node in self.nodes:
            if node.kind == "at_least" and (die := node.operands[0]).kind == "roll" and not die.operands:
                asked.setdefault(die, {})[node.constant] = node
        asked = {
            die: edges
            for die, edges in asked.items()
            # A size that is guessed has more ways than its total, and is no die.
            if 2 * len(edges) > die.high - die.low > 2 and die.high - die.low + 1 == len(die.ways[()][0]) <= die.total
        }
        if len(asked) < FEWEST_DICE:
            return
        moved = {node for edges in asked.values() for node in edges.values()}
        rest = [node for node in self.nodes if node not in moved]
        read, self.nodes = set(self.roots).union(*[node.operands for node in rest]), []
        for die, edges in asked.items():
            faces, weights = zip(*sorted(zip(*die.ways[()], strict=True)), strict=True)
            pool = Pool(1, faces, weights, die.total, False)
            for place, face in enumerate(faces[1:], 1):
                if face in edges or die in read:
                    pool.counts.append(count := edges.get(face) or Node(-1, "count", (), 0, 1))
                    count.kind, count.operands, count.windows, count.pool, count.place = "count", (), (), pool, place
            self.pools[pool] = pool.counts
            self.nodes += pool.counts
            die.kind, die.operands, die.factors, die.constant = "sum", pool.counts, [1] * len(pool.counts), die.low
        self.nodes += [node for node in rest if node in read or node not in asked]

    def _join_pools(self) -> None:
        """Pools of the same die that are only ever counted together become one."""
        uses: dict[Pool, set[tuple[int, Node, int]]] = {pool: set() for pool in self.pools}
        for node in self.nodes:
            for at, operand in enumerate(node.operands):
                if operand.kind == "count":
                    uses[operand.pool].add((operand.place, node, node.factors[at] if node.kind == "sum" else 0))
        firsts: dict[Hashable, Pool] = {}
        gone: set[Node] = set()
        for pool, counts in list(self.pools.items()):
            if isinstance(pool.size, int) and pool.plain and not any(root in counts for root in self.roots):
                sums = all(node.kind == "sum" for _, node, _ in uses[pool])
                first = (
                    firsts.setdefault((tuple(pool.weights), pool.ways, frozenset(uses[pool])), pool) if sums else pool
                )
                if first is not pool:
                    first.size = first.most = first.most + pool.most
                    for count in self.pools[first]:
                        count.high = first.most
                    gone.update(self.pools.pop(pool))
        self.nodes = [node for node in self.nodes if node not in gone]
        for node in self.nodes:
            if not gone.isdisjoint(node.operands):
                terms = {term: by for term, by in zip(node.operands, node.factors, strict=True) if term not in gone}
                node.operands, node.factors = list(terms), list(terms.values())

    def _roll_sums(self, pool: Pool) -> None:
        """A pool of few dice and many faces becomes a roll of its one sum, or a roll for each die if it has a few."""
        counts = set(self.pools[pool])
        if not pool.plain or not FEWEST_FACES <= len(counts) >= pool.most / 2:
            return
        readers = [node for node in self.nodes if not counts.isdisjoint(node.operands)]
        sums = [node for node in readers if node.kind == "sum"]
        bare = set(self.roots).union(*[node.operands for node in readers if node.kind != "sum"]) & counts
        if 2 * (len(sums) + len(bare)) > len(counts):
            return
        for node in self.pools[pool]:
            if node in bare:
                node.kind, node.operands, node.factors, node.constant = "sum", [node], [1], 0
                sums.append(node)
        scores = []
        for node in sums:
            terms = dict(zip(node.operands, node.factors, strict=True))
            steps = {count.place: terms.pop(count, 0) for count in self.pools[pool]}
            scores.append(list(accumulate([steps.get(place, 0) for place in range(len(pool.weights))])))
            node.operands, node.factors = list(terms), list(terms.values())
        if len(sums) == 1:
            _add_to(sums[0], total := self._total(pool, scores[0]))
        made = [total] if len(sums) == 1 else _die_by_die(pool, sums, scores)
        at = self.nodes.index(self.pools.pop(pool)[0])
        self.nodes[at:] = made + [node for node in self.nodes[at:] if node in bare or node not in counts]

    def _total(self, pool: Pool, scores: list[int]) -> Node:
        faces, circuit = mapped(dict(enumerate(pool.weights)), scores.__getitem__), self.circuit
        ways: dict[int, Ways] = {}
        for size in _sizes(pool):
            found = summed(faces, size, circuit.budget, circuit.what) if size else {0: 1}
            scale = pool.total // cast(int, pool.ways) ** size
            circuit.budget.spend(len(found), circuit.what, scale.bit_length())
            ways[size] = list(found), [way * scale for way in found.values()]
        return _roll(pool, ways, pool.total, min(scores) * pool.most, max(scores) * pool.most)


def _die_by_die(pool: Pool, sums: list[Node], scores: list[list[int]]) -> list[Node]:
    """A die that is not rolled shows the first face, which adds nothing."""
    made, total = [], cast(int, pool.ways)
    rolled, left_out = (range(len(pool.weights)), pool.weights), ([0], [total])
    for place in range(pool.most):
        ways: dict[int, Ways] = {size: rolled if place < size else left_out for size in _sizes(pool)}
        made.append(die := _roll(pool, ways, total, 0, len(pool.weights) - 1))
        for node, score in zip(sums, scores, strict=True):
            made.append(term := Node(-1, "function", (die,), min(score), max(score)))
            term.kernel = partial(_looked_up, score)
            _add_to(node, term)
    return made


def _sizes(pool: Pool) -> Sequence[int]:
    return range(max(0, pool.size.low), pool.most + 1) if isinstance(pool.size, Node) else [pool.size]


def _roll(pool: Pool, ways: dict[int, Ways], total: int, least: int, most: int) -> Node:
    """With its ways for each size of the pool."""
    node = Node(-1, "roll", [pool.size] if isinstance(pool.size, Node) else (), least, most)
    node.ways, node.total = {(size,) if node.operands else (): each for size, each in ways.items()}, total
    return node


def _add_to(total: Node, term: Node) -> None:
    total.operands, total.factors = [*total.operands, term], [*total.factors, 1]


def _looked_up(table: Column, places: Column) -> Column:
    return [table[place] for place in places]
