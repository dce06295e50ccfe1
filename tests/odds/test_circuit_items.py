"""Circuits on lists of records and cards: sorts, searches, draws from lists, and pools that size each other."""

import os
from pathlib import Path

import pytest

from support import built, compiled
from support.circuits import by_each_method, eager_circuits, in_the_last_way, odds_and_work, running
from support.random_items import random_items

SEEDS = int(os.environ.get("RULEC_SEEDS", "40"))
WAYS = [lambda _: None, eager_circuits, in_the_last_way]


@pytest.fixture(scope="module")
def game():
    return built(Path(__file__).with_name("circuit_items.rules").read_text("utf-8"))


@pytest.mark.parametrize(
    "question",
    [
        "effect_die([4, 3, 4, 5])",
        "first_of_equals(4, 4)",
        "by_rolled_keys",
        "lowest_again([d4, d2, d4])",
        "lowest_again([1d2 + 1d3, 1d3 + 1d2])",
        "shared_by_ties(3)",
        "ties_are_two_cards",
        "one_order_for_two_sorts",
        "one_order_for_two_copies",
        "worst_row_again(3)",
        "worst_row_again(0)",
        "not_shuffled",
        "sorted_only_if_long",
        "equal_amounts",
        "unmatched(3d4, 3d3)",
        "spare_is_a_face(1)",
        "spare_is_a_face(0)",
        "none_then_rolled",
        "top_spent_if_high",
        "first_is_none",
        "first_message",
        "higher_ones_lost",
        *[f"none_ruled_out({way})" for way in (1, 2, 3, 4)],
        "first_truth",
        "blanks_again(2, 2)",
        "first_blank_again(2, 2)",
        "passes(3, 2)",
        "best_of_each(box, 3)",
        "added_or_raised",
        "lead(box, 3)",
        "two_hands(box, 2)",
        "from_all_of_it",
        "stolen(4d3)",
        "roll 2 from (pool 3d3)",
        "sum(roll 3 from ((pool 3d3 where it > 1) + [1]))",
        "read_in_order(5, 3)",
        "out_of_the_bag(box, 3)",
        "omens_twice",
        "shuffled_between(true)",
        "shuffled_between(false)",
        "lows_again(4, 3)",
        "singles_again",
        "last_of_as_many",
        "sized_in_turns",
        "sized_by_rank",
    ],
)
def test_each_way_has_the_odds_that_running_gives(game, question, monkeypatch):
    # Running a draw from a table may roll again for ever.
    expected = by_each_method(game, question, monkeypatch) if "omens_" in question else running(game, question)
    for way in WAYS:
        way(monkeypatch)
        assert by_each_method(game, question, monkeypatch) == expected


@pytest.mark.parametrize(
    ("question", "steps"),
    [
        ("effect_die([6, 6, 8, 8, 8, 10, 12])", 250_000),
        ("first_of_equals(7, 10)", 500_000),
        ("worst_row_again(12)", 400_000),
        ("unmatched(7d8, 7d8)", 1_200_000),
        ("blanks_again(6, 2)", 100_000),
        ("passes(14, 2)", 400_000),
        ("best_of_each(pack, 20)", 900_000),
        ("lead(pack, 20)", 400_000),
        ("two_hands(pack, 6)", 100_000),
        ("stolen(9d6)", 300_000),
        ("read_in_order(20, 6)", 200_000),
        ("out_of_the_bag(pack, 5)", 400_000),
        ("lows_again(10, 10)", 1_500_000),
    ],
)
def test_a_large_question_takes_little_work(game, question, steps):
    (values, _, _), work = odds_and_work(game, question)
    assert sum(values.values()) == 1 and work < steps


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_lists_of_items_have_the_same_odds_by_each_method(seed, monkeypatch):
    WAYS[seed % 3](monkeypatch)
    values, failures, _ = by_each_method(compiled(text := random_items(seed)), "main", monkeypatch)
    assert sum(values.values()) + sum(failures.values()) == 1, text
