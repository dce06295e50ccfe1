"""Everyday wordings: small ones have the odds of running them, and large ones take little work."""

from fractions import Fraction
from pathlib import Path

import pytest

from rulec.check.question import check_question
from rulec.odds.budget import NeverEnds, TooLarge
from rulec.odds.solve.plan import Plan
from rulec.odds.solve.second_opinion import DoubtedRun
from rulec.runtime.errors import RulesError
from support import built, compiled, odds
from support.circuits import by_each_method, eager_circuits, in_the_last_way, odds_and_work, running

TWELVE = "[" + ", ".join(["d1"] * 4 + ["d2"] * 6 + ["d3"] * 2) + "]"
SMALL = [
    "asleep(2d4, 3, 2d2)",
    "first_home(4, 4)",
    "losses(3, 3)",
    "bout(4d3, 4d3, 2)",
    "hills(3d3, 3d3)",
    "knockout(5d3, 2d3)",
    "tallest_set(5d4)",
    "tallest_set(3d4)",
    "bronze(5d4)",
    "chariots(3)",
    f"net({TWELVE})",
    "hoard(4)",
    "clean_laps(4)",
    "mirror(3d3, 3d3, 2)",
    "mirror(2d4, 3d3, 1)",
    "against_known(3d3)",
    "against_known(2d3)",
    "tricks(2, 6)",
    "cursed_peak(5d3)",
    "without_doubles(6d3)",
    "rarest(6d3)",
    "last_to_act",
    "vented(5d3, 6)",
    "gun_turn(3, 2)",
    "squares(5, 4)",
    "pass_over(2, 2)",
    "hold_the_door(4, 3, 3)",
    "hold_the_door(4, 3, 3).slain",
    "hold_the_door(3, 2, 2).slain - hold_the_door(2, 2, 3).slain",
    "siege(6)",
    "cellar(3, 7, 3, 1)",
    "moved_both_ways(8)",
    "sinking(8)",
    "some_are_none",
    "bursts(3)",
    "led_by_one",
    "taken_and_raised",
    "was_dealt(empty, 5)",
    "was_dealt(pair, 5)",
    "ward(3)",
]


@pytest.fixture(scope="module")
def game():
    return built(Path(__file__).with_name("everyday.rules").read_text("utf-8"))


@pytest.mark.parametrize("question", SMALL)
def test_each_method_has_the_odds_of_running(game, question, monkeypatch):
    ran = running(game, question)
    assert odds_and_work(game, question)[0] == ran
    with monkeypatch.context() as patch:
        patch.setattr(DoubtedRun, "tries", ((0, 10**6),))
        patch.setattr("rulec.odds.solve.second_opinion.FEW_STATES", 1)
        assert odds_and_work(game, question)[0] == ran
    eager_circuits(monkeypatch)
    assert by_each_method(game, question, monkeypatch) == ran
    in_the_last_way(monkeypatch)
    assert by_each_method(game, question, monkeypatch) == ran


@pytest.mark.parametrize(
    ("question", "most"),
    [
        ("asleep(9d8, 10, 2d6)", 8_000_000),
        ("first_home(5, 40)", 9_000_000),
        ("losses(7, 8)", 80_000),
        ("bout(9d8, 9d8, 3)", 5_000_000),
        ("hills(8d10, 8d10)", 500_000),
        ("knockout(12d10, 5d10)", 2_000_000),
        ("tallest_set(14d12)", 200_000),
        ("bronze(15d12)", 80_000),
        ("net([d6, d6, d6, d6, d8, d8, d8, d8, d10, d10, d10, d12, d12, d12])", 200_000),
        ("clean_laps(12)", 100_000),
        ("hoard(30)", 1_000_000),
        ("chariots(30)", 10_000),
        ("mirror(8d8, 8d8, 1)[1]", 70_000),
        ("tricks(8, 6)", 300_000),
        ("cursed_peak(15d10)", 80_000),
        ("without_doubles(16d12)", 100_000),
        ("rarest(22d8)", 300_000),
        ("vented(14d10, 40)", 3_000_000),
        ("blows_for(60)", 50_000),
        ("ward(20)", 20_000),
        ("both_ends(6)", 500_000),
        ("gun_turn(8, 4)", 90_000),
        ("squares(20, 10)", 60_000),
        ("pass_over(7, 12)", 2_000_000),
        ("hold_the_door(30, 3, 12).slain", 400_000),
        ("siege(40)", 6_000),
        ("cellar(6, 18, 12, 2)", 60_000),
    ],
)
def test_a_large_question_takes_little_work(game, question, most):
    (values, failures, _), work = odds_and_work(game, question)
    assert sum(values.values()) + sum(failures.values()) == 1
    assert work < most


def test_the_order_of_a_hand_is_not_drawn_anew_for_each_try(game, monkeypatch):
    even = {1: Fraction(1, 2), 2: Fraction(1, 2)}
    assert odds(game, "held_out").outcomes == even
    assert by_each_method(game, "held_out", monkeypatch)[0] == even


def test_a_count_of_turns_that_is_only_compared_leaves_nothing_unresolved(game):
    assert odds(game, "tiring").outcomes[True] == Fraction(19, 54) + Fraction(8, 27) / 3


def test_a_count_of_turns_that_says_whose_turn_it_is_leaves_nothing_unresolved(game):
    assert odds(game, "by_turns(1)").outcomes == {True: Fraction(6, 7), False: Fraction(1, 7)}


def test_a_foe_that_is_not_in_the_list_is_an_error(game):
    with pytest.raises(RulesError, match="4"):
        odds(game, "hold_the_door(30, 4, 1).slain")


def test_a_plain_loop_that_never_ends_is_found_within_one_that_rolls():
    text = "steps stuck\n  at = 0\n  repeat 3\n    at += roll d4\n    while at > 9\n      at = 21 - at\n  return at\n"
    found = compiled(text)
    assert [each.code for each in found.diagnostics] == ["endless-roll"]
    with pytest.raises(NeverEnds, match="line 5"):
        odds(found, "stuck")


def test_a_plain_loop_that_runs_away_is_refused_with_its_line(monkeypatch):
    monkeypatch.setattr("rulec.odds.engine.MAX_STEPS", 50_000)
    text = (
        "steps up (by: int)\n  at = 0\n  repeat 2\n    at += roll d2\n    while at > 3\n      at += by\n  return at\n"
    )
    with pytest.raises(TooLarge, match="`at` has too many values at line 5"):
        odds(compiled(text), "up(1)")


def test_a_circuit_does_not_rule_out_what_exploding_dice_can_reach(game, monkeypatch):
    assert odds(game, "far_out(90).far").chance(True) == Fraction(1, 6**15)
    monkeypatch.setattr(Plan, "multiplies", True)
    assert odds(game, "[far_out(90).far]").unresolved > 0


def test_exploding_dice_that_nothing_reads_leave_a_circuit_exact(game, monkeypatch):
    monkeypatch.setattr(Plan, "multiplies", True)
    assert odds(game, "[far_out(90).hit]").outcomes == {(False,): Fraction(7, 27), (True,): Fraction(20, 27)}


def test_a_test_for_an_empty_list_adds_no_line_to_a_trace(game):
    roller = game.program.roller(1, trace=True)
    game.program.compile(check_question(game.pack, "any_hits"))(roller)
    assert "0 is" not in str(roller.trace) and "3d6" in str(roller.trace)


def test_a_while_that_a_require_is_likely_to_end_is_not_followed_to_its_bound(game):
    assert 0 < odds(game, "trek(1000)").unresolved < 1e-9


def test_an_endless_loop_in_steps_that_keep_a_log_has_its_own_line():
    note = "steps note (changes log: list of int, v: int)\n  while roll d2 < v\n    v = v * 1\n  log += [v]\n"
    main = "steps main\n  log = [1]\n  while sum(log) < 9\n    note(log, roll d3)\n  return count(log)\n"
    with pytest.raises(NeverEnds, match="line 2"):
        odds(compiled(note + main), "main")
