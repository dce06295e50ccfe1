"""Asking one question of a circuit, of the machine and of every sequence of faces."""

from rulec.check.question import check_question
from rulec.odds.engine import distribution
from rulec.odds.solve.circuit.contest import first_solved
from rulec.odds.solve.circuit.nodes import Unsupported
from rulec.odds.solve.plan import Plan
from support.random_rules import by_running


def odds_and_work(game, question):
    before = game.program.effort.spent
    found = distribution(game.program, check_question(game.pack, question))
    return (found.outcomes, found.failures, found.unresolved), game.program.effort.spent - before


def running(game, question):
    return by_running(game.program.compile(check_question(game.pack, question)), 30_000)


def by_each_method(game, question, monkeypatch):
    """The odds, on which a circuit that is never overtaken and the machine must agree."""
    found = []
    # A circuit cannot give back what is left of a deck, so not every call may be one.
    for circuit in (Plan.may_be_circuit, False):
        monkeypatch.setattr(Plan, "multiplies", circuit)
        for name, value in (("calls.SMALL_CALL", 0), ("calls.HEAD_START", 10**9), ("plain_pools.FEWEST_FACES", 2)):
            monkeypatch.setattr(f"rulec.odds.solve.circuit.{name}", value)
        found.append(odds_and_work(game, question)[0])
    assert found[0] == found[1]
    return found[0]


def eager_circuits(monkeypatch):
    """Even the smallest then seeks the states with one future, and changes its order on the way."""
    eager = {
        "joins.WORTH_A_LOOK": -(10**9),
        "contest.WORTH_ANOTHER_ORDER": 0,
        "contest.SHORT_RUN": 100,
        "calls.FEW_LISTED": 0,
        "plain_pools.FEWEST_DICE": 1,
        "schedule.MANY_ROLLS": 2,
    }
    for name, value in eager.items():
        monkeypatch.setattr(f"rulec.odds.solve.circuit.{name}", value)


def in_the_last_way(monkeypatch):
    """Where a call can be traced in other ways, only the last of those is worked out."""

    def last_solved(schedule, others):
        try:
            return first_solved([schedule, *others][-1], ())
        except Unsupported:
            return first_solved(schedule, ())

    monkeypatch.setattr("rulec.odds.solve.circuit.calls.FEW_LISTED", 0)
    monkeypatch.setattr("rulec.odds.solve.circuit.calls.first_solved", last_solved)
