"""`roll` and `draw` on lists and choices, and lists of rolls."""

from fractions import Fraction

import pytest

from rulec import load
from rulec.runtime.errors import RulesError
from support import built, codes, compiled
from support.promises import keeps_promises
from support.shell import write

GAME = """
choice symbol: success, advantage, threat
choice other: threat, calm
unit length: m, km = 1000 m

table weapons
  | Weapon | Cost |
  | Club   | 1    |
  | Axe    | 4    |
  | Sword  | 9    |

deck cards
  | Card | Count |
  | Ace  | 2     |

table coins (level: 1..2) numbered
  | N: int              | Sign: symbol              | Inn                            |
  | {level}             | {roll [threat, success]}  | The {roll ["Red", "Old"]} Ox   |
  | {roll [10, 20, 20]} | {roll symbol}             | {roll 2 from d2} {draw symbol} |
  expect n <= 20

steps pick (xs: list of int, n: 0..9)
  return draw n from xs

steps cheap
  return roll (weapons where it.cost < 5)

steps kit
  first = roll 2 from (weapons)
  second = roll 6 from 4d6kh3
  third = roll 2 from coins(2)
  return draw 2 from [1, 2, 3]

example "Given"
  given 6, advantage, axe, 1
  expect roll [0, 0, 1, 1, 2, 4] == 4 and roll symbol == advantage and cheap == axe and cheap == club
  given 3, 1, threat, 1
  expect pick([7, 8, 9], 2) == [9, 7] and (draw 2 from symbol) == [symbol.threat, success]
  given 1, 2, 3
  expect roll 3 from d6 == [1, 2, 3]
"""


@pytest.fixture
def game(here):
    write({"game.rules": GAME})
    return load("game.rules")


def test_picks_work_everywhere():
    assert built(GAME).pack.format == 2
    assert keeps_promises(GAME)


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("mean(roll [0, 0, 1, 1, 2, 4])", "4/3"),
        ("chance(roll symbol == success)", "1/3"),
        ("mean(cheap.cost)", "5/2"),
        ("chance(sum(draw 2 from [1, 1, 2]) == 2)", "1/3"),
        ("chance(sum(roll 2 from [1, 1, 2]) == 2)", "4/9"),
        ('chance("{roll [1 km, 1000 m]}" == "1 km")', "1/2"),
        ("mean(roll roll [d4, d6])", "3"),
        ("mean(sum([c.n for c in roll 3 from coins(2)]))", "28"),
        ("mean(roll [1, 2, 6] until it > 1)", "4"),
        ("mean(sum(draw 5 from (1..20)))", "105/2"),
        ("count(roll 0 from symbol) + count(pick([], 0))", "0"),
        # What is rolled on is worked out once.
        ("chance(sum(roll 2 from [d6]) == 3)", "0"),
        ("chance(sum([c.n for c in roll 2 from coins(d2)]) == 3)", "0"),
    ],
)
def test_exact_odds(game, question, value):
    assert game.roll(question) == Fraction(value)


@pytest.mark.parametrize(
    ("question", "words"),
    [("pick([], 1)", "empty"), ("mean(sum(pick([], 1)))", "empty"), ("pick([1, 2], 3)", "no more than 2")],
)
def test_too_few_items(game, question, words):
    with pytest.raises(RulesError, match=words):
        game.roll(question)


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ("x = roll []", "out-of-range"),
        ("x = draw 4 from symbol", "out-of-range"),
        ("x = roll (-1) from d6", "out-of-range"),
        ("x = roll 2 from cards", "type-mismatch"),
        ("x = draw (cards where it.count > 1)", "type-mismatch"),
        ("given 3\n  x = roll [3, 4]", "bad-given"),
        ("given 1, 1\n  x = draw 2 from [3, 4]", "bad-given"),
        ("given sword\n  x = cheap", "bad-given"),
    ],
)
def test_mistakes(lines, code):
    assert codes(f'{GAME}\nexample "Wrong"\n  {lines}\n') == [code]


def test_a_pick_that_never_passes():
    assert codes("steps s\n  return roll [1, 2] until it > 2\n") == ["endless-roll"]


def test_a_stat_picks_nothing():
    assert codes("stat x = roll [1, 2]\nstat y = roll 2 from d6\n") == ["misplaced"] * 2


@pytest.mark.parametrize(("times", "found"), [(1, []), (2, ["endless-roll"])])
def test_each_of_several_rolls_can_lead_back(times, found):
    assert codes(f"table t numbered\n  | Text: text |\n  | End |\n  | {{roll {times} from t}} |\n") == found


@pytest.mark.parametrize("pick", ["roll 1..10", "roll n from 1..10", "draw n from 1..10", "draw n..10"])
def test_a_pick_from_a_bare_range_is_told_to_use_brackets(pick):
    (found,) = compiled(f"steps pick (n: 1..5)\n  return {pick}\n").diagnostics
    assert "`roll (1..10)`" in found.help
