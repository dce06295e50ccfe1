"""However chance is nested in loops and calls, each method has the odds of running the rules."""

import os

import pytest

from rulec.check.question import check_question
from rulec.odds.solve.plan import Plan
from rulec.odds.solve.second_opinion import DoubtedRun
from support import compiled
from support.circuits import by_each_method, eager_circuits, in_the_last_way, odds_and_work
from support.random_nesting import NestingWriter
from support.random_rules import by_running

SEEDS = int(os.environ.get("RULEC_SEEDS", "60"))


def by_every_method(game, monkeypatch):
    yield "default", odds_and_work(game, "main")[0]
    with monkeypatch.context() as patch:
        patch.setattr(DoubtedRun, "tries", ((0, 10**6),))
        patch.setattr("rulec.odds.solve.second_opinion.FEW_STATES", 1)
        patch.setattr("rulec.odds.solve.circuit.statements.MANY_TURNS", 2)
        yield "second opinion", odds_and_work(game, "main")[0]
    yield "each alone", by_each_method(game, "main", monkeypatch)
    monkeypatch.setattr(Plan, "multiplies", Plan.may_be_circuit)
    monkeypatch.setattr("rulec.odds.solve.circuit.statements.MANY_TURNS", 2)
    eager_circuits(monkeypatch)
    yield "eager", odds_and_work(game, "main")[0]
    in_the_last_way(monkeypatch)
    yield "last way", odds_and_work(game, "main")[0]


@pytest.mark.parametrize("seed", range(SEEDS))
def test_nested_chance_has_the_odds_that_running_it_gives(seed, monkeypatch):
    text = NestingWriter(seed).program()
    game = compiled(text)
    ran, failed, unreached = by_running(game.program.compile(check_question(game.pack, "main")), 3_000)
    found = dict(by_every_method(game, monkeypatch))
    for method, (values, failures, left) in found.items():
        assert left or found["default"][2] or found[method] == found["default"], (method, text)
        assert sum(values.values()) + sum(failures.values()) + left == 1 and left < 1e-9, (method, text)
        for ours, theirs in ((values, ran), (failures, failed)):
            gaps = [ours.get(key, 0) - theirs.get(key, 0) for key in {*ours, *theirs}]
            assert all(-left <= gap <= unreached for gap in gaps), (method, text)
