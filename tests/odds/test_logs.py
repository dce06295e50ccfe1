"""Lists that only grow and loops that only count, against running every sequence of faces, and the work they take."""

import pytest

from rulec.check.question import check_question
from rulec.odds.solve.plan import Plan
from rulec.runtime.errors import RulesError
from support import built, compiled, odds
from support.random_logs import random_log
from support.random_rules import by_running

RULES = """
unit coin: sp, gp = 10 sp
choice weather: fair, rain, gale

deck omens
  | Omen  | Count | Dread | Again |
  | Crow  | 5     | 1     | yes   |
  | Wolf  | 5     | 2     | no    |
  | Ghost | 3     | 4     | no    |
  | Calm  | 5     | 0     | no    |

table catches roll d4
  | Roll | Fish  | Price       | Tale                       |
  | 1-2  | {1d3} | {fish} sp   | {roll ["small", "bony"]}   |
  | 3    | {1d2} | {fish} gp   | fine                       |
  | 4    | 0     | 0 gp        | {1d4} got away             |

steps appraised (n: int)
  require n > 0, "A fake"
  return n

table relics
  | Relic | Worth          |
  | Cup   | {appraised(0)} |
  | Ring  | 2              |

steps market (days: 1..20)
  book = []
  mood = 0
  for day in 1..days
    buyers = roll d4 + mood
    book += [(day: day, sold: buyers * 5 sp, rent: 1 gp)]
    mood = clamp(mood + buyers - 3, 0, 2)
  return "{sum([x.sold for x in book]) - sum([x.rent for x in book])}"

steps fishing (casts: 1..20)
  creel = [roll catches for cast in 1..casts]
  return sum([c.fish for c in creel]) - count(creel where it.fish == 0) + max([c.fish for c in creel])

steps fish_sold (casts: 1..20)
  creel = []
  repeat casts
    caught = roll catches
    if caught.fish < 3
      creel += [caught]
  return "{sum([c.price for c in creel])}"

steps voyage (days: 1..40)
  skies = [weather.fair]
  repeat days
    skies += [roll weather if roll d2 == 1 else skies[count(skies)]]
  return count(skies where it == gale)

steps turn_over (changes shown: list of omens)
  while true
    shown += [draw omens]
    if not shown[count(shown)].again
      return count(shown)

steps dread (shown: list of omens)
  return sum([omen.dread for omen in shown])

steps vigil (nights: 1..9)
  shown = []
  fear = 0
  repeat nights
    turn_over(shown)
    now = dread(shown)
    fear += 1 if now > 6 else 0
  return fear

steps volley (changes hits: list of int, arrows: int)
  repeat arrows
    hits += [roll d4]

steps siege (days: 1..20, arrows: int)
  hits = []
  while sum(hits) < days * arrows
    volley(hits, arrows)
  return count(hits where it == 4) + min(hits)

steps beating (health: int, shot: dice)
  blows = []
  while sum(blows) < health
    blows += pool shot
  hard = blows where it > 1
  return max(hard + [0]) + count(hard)

steps worst_of (most: 0..3)
  blows = []
  while count(blows) < most and roll d2 == 1
    blows += [roll d3]
  return max(blows)

steps last_of (most: 0..3)
  blows = []
  while count(blows) < most and roll d2 == 1
    blows += [roll d3]
  return blows[count(blows)]

steps unopened
  bag = []
  while count(bag) < 2 and roll d2 == 1
    bag += [roll relics]
  return sum([x.worth for x in bag]) if count(bag) > 2 else 0

steps best_while (n: int)
  rolls = []
  while count(rolls) < n
    rolls += [roll 2d3]
  return sum(highest(rolls, 3))

steps best_for (n: int)
  rolls = []
  repeat n
    rolls += [roll 2d3]
  return sum(highest(rolls, 3))

steps again_while (n: int)
  faces = pool (n)d4
  at = 1
  while at <= count(faces)
    if faces[at] < 2
      faces[at] = roll d4
    at += 1
  return sum(highest(faces, 3))

steps again_for (n: int)
  faces = pool (n)d4
  for at in 1..count(faces)
    if faces[at] < 2
      faces[at] = roll d4
  return sum(highest(faces, 3))

steps shots_while (n: int)
  harm = 0
  while n > 0
    n -= 1
    harm += roll d3 if roll d2 == 1 else 0
  return harm

steps shots_for (n: int)
  harm = 0
  repeat n
    harm += roll d3 if roll d2 == 1 else 0
  return harm

steps nested (n: int)
  total = 0
  row = 0
  column = 0
  while row < n
    row += 1
    while column <= row
      total += column * roll d2
      column += 1
    column -= roll d2
  return "{total} {row} {column}"

steps moving_goal (n: int)
  at = 0
  while at < n
    n -= roll d2 - 1
    at += 1
  return at

steps catching_up (at: int)
  faces = pool 4d3
  while at < faces[2]
    at += 1
  step = 1
  while step <= at
    faces += [step]
    step += 1
  return sum(highest(faces, 3)) + step + count(sets(faces))

steps patient
  tries = 0
  while tries < 100000000
    tries += 1
    if roll d2 == 1
      stop
  return tries > 3
"""


@pytest.fixture(scope="module")
def game():
    return built(RULES)


@pytest.fixture(params=["as it likes", "on the machine"])
def _either_way(request, monkeypatch):
    if request.param == "on the machine":
        monkeypatch.setattr(Plan, "multiplies", False)


def check_against_running(game, question, most_runs):
    try:
        expected = by_running(game.program.compile(check_question(game.pack, question)), most_runs)
    except RulesError:
        with pytest.raises(RulesError):
            odds(game, question)
        return
    assert not expected[2]
    found = odds(game, question)
    assert (found.outcomes, found.failures, found.unresolved) == expected


def work(game, question):
    before = game.program.effort.spent
    assert odds(game, question).exact
    return game.program.effort.spent - before


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize(
    "question",
    [
        *["market(4)", "fishing(2)", "fish_sold(2)", "voyage(4)", "vigil(2)", "siege(2, 2)", "beating(5, 2d3)"],
        *["unopened", "best_while(3)", "best_while(-1)", "again_while(3)", "shots_while(3)", "shots_while(-2)"],
        *["nested(3)", "nested(0)", "moving_goal(4)", "catching_up(0)", "catching_up(2)"],
    ],
)
def test_the_odds_are_those_of_running(game, question):
    check_against_running(game, question, 30_000)


@pytest.mark.parametrize(("question", "message"), [("worst_of(2)", "`max` needs"), ("last_of(2)", "no item 0 in")])
def test_an_empty_list_fails_as_in_a_run(game, question, message):
    with pytest.raises(RulesError, match=message):
        odds(game, question)


@pytest.mark.usefixtures("_either_way")
@pytest.mark.parametrize("seed", range(120))
def test_a_random_log_has_the_odds_of_running(seed):
    question = f"main(2, {1 + seed % 2}, {['none', 1][seed // 2 % 2]})"
    check_against_running(compiled(random_log(seed)), question, 30_000)


@pytest.mark.parametrize(
    ("question", "most"),
    [
        ("market(14)", 200_000),
        ("fishing(15)", 50_000),
        ("fish_sold(10)", 60_000),
        ("voyage(40)", 10_000),
        ("vigil(6)", 400_000),
        ("siege(10, 6)", 400_000),
        ("beating(60, 2d8)", 900_000),
    ],
)
def test_a_long_log_takes_little_work(game, question, most):
    assert work(game, question) < most


@pytest.mark.parametrize(("steps", "turns"), [("best", 20), ("again", 9), ("shots", 60)])
def test_a_while_that_counts_costs_what_a_for_does(game, steps, turns):
    assert work(game, f"{steps}_while({turns})") <= 1.1 * work(game, f"{steps}_for({turns})")


def test_a_far_bound_on_a_while_that_soon_stops_is_not_counted_out(game):
    assert odds(game, "patient").outcomes[False] * 8 == 7
