"""Loops that the engine rewrites, against running them on every sequence of faces, and the work that this saves."""

from fractions import Fraction

import pytest

from rulec.check.question import check_question
from rulec.odds.budget import Budget
from rulec.odds.engine import Question
from rulec.runtime.errors import RulesError
from support import built, odds
from support.random_rules import by_running

RULES = """
choice spot: head, body, leg
record unit (hp: 0.., ammo: 0.. = 2, dealt: 0.. = 0, name: text = "Ann")
record team (lead: unit, luck: int = 0)

deck bag
  | Chip  | Count | Pips |
  | Small | 3     | 1    |
  | Large | 2     | 2    |
  | Blank | 1     | 0    |

steps swing (sides: 1..20)
  return roll die(sides) if roll d2 == 2 else 0

steps land (changes harm: int per spot, amount: int)
  harm[roll spot] += amount

steps pelted (stones: 1..9)
  harm = 0 per spot
  repeat stones
    if harm[head] < 2
      land(harm, roll d2)
  return harm[leg]

steps barrage (volleys: 1..9, size: 1..30)
  harm = 0 per spot
  repeat volleys
    left = roll die(size)
    while left > 0
      harm[roll spot] += min(2, left)
      left -= 2
  return body: harm[body], fatal: harm[head] >= 3

steps wounds (turns: 1..9)
  harm = 1 per spot
  repeat turns
    where_hit = roll spot
    if harm[where_hit] > 2
      harm[where_hit] = harm[head] - harm[leg]
    else
      harm += harm
      harm[leg] -= 1
  return harm

steps hurt (changes who: unit, amount: int)
  who.hp = max(0, who.hp - amount)

steps shoot (changes from_whom: unit, changes target: unit, seen: unit, sides: 1..20)
  if from_whom.ammo == 0
    return false
  from_whom.ammo -= 1
  if roll d2 == 1
    require seen.hp > 1, "{seen.name} hides"
    return false
  hurt(target, roll die(sides))
  from_whom.dealt += seen.hp - target.hp
  return count([n for n in 1..target.hp]) < 2

steps gunfight (rounds: 1..20)
  ann = unit(3)
  bob = unit(4, name: "Bob")
  for round in 1..rounds
    if shoot(ann, bob, bob, 3)
      return "{ann.name} in {round}, by {ann.dealt}"
    shoot(bob, ann, ann, 2)
  return "{ann.hp} to {bob.hp}"

steps strike (changes who: unit, changes foe: unit)
  if who.ammo > 0
    who.ammo -= 1
    hurt(foe, roll 2d6)
  else
    hurt(foe, roll d4)

steps long_fight (health: 1..99)
  ann = unit(health, 5)
  bob = unit(health, 4)
  for round in 1..12
    strike(ann, bob)
    if bob.hp == 0
      return round
    strike(bob, ann)
    if ann.hp == 0
      return -round
  return 0

steps rested (who: unit)
  next = who
  if roll d2 == 1
    return next
  next.hp += roll d2
  return next

steps camp (nights: 1..9)
  party = team(unit(1))
  repeat nights
    party.lead = rested(party.lead)
    hurt(party.lead, roll d2 - 1)
    party.luck += party.lead.hp
  return party

steps maybe (turns: 1..9)
  who = unit(1) if roll d2 == 1 else none
  repeat turns
    if who != none
      who = rested(who)
  return who

steps earnings (turns: 1..60, fee: int)
  who = unit(9)
  repeat turns
    who.dealt += swing(2) - fee
    who.ammo = 0 if who.ammo > 0 else roll d2
    if who.ammo == 2
      who.dealt += roll d2
  return who.dealt

steps lead (turns: 1..60)
  home = roll d2
  away = 1
  repeat turns
    if roll d2 == 1 and home - away < 3
      home += roll d2
    else
      away += 1
  return home - away

steps halves (turns: 1..60)
  full = 0
  half = 0
  repeat turns
    if roll d2 == 1
      full += roll d2
    else
      half -= roll d2
  return full + floor(half / 2)

steps race (goal: 1..200, sides: 1..20)
  white = goal
  black = goal
  while true
    white -= roll die(sides)
    if white <= 0
      stop
    black -= roll die(sides)
    if not (black > 0)
      stop
  if black > 0
    return black
  return 100 if white <= 0 else -white

steps changed_mind
  left = 4
  repeat 5
    left -= roll d2
    if left > 0
      left -= 1
      if roll d2 == 1
        stop
  return 9 if left > 0 else left

steps side_by_side (goal: 1..200, sides: 1..20)
  one = 0
  other = 0
  turns = 0
  while max(one, other) < goal and turns < 50
    one += roll die(sides)
    other += roll die(sides)
    turns += 1
  return first: one >= goal, turns: turns

steps two_blows (health: 1..200, sides: 1..20, most: 1..20)
  left = health
  for turn in 1..most
    first = swing(sides)
    left -= first + swing(sides) - roll d2 + 1
    if left <= 0
      return turn
  return left

steps diary (days: 1..30, sides: 1..20)
  blows = [2]
  repeat days
    blows += [swing(sides)]
    if sum(blows) > 2 * sides
      stop
  return days: count(blows), hard: count(blows where it > 1)

steps brew (nerve: 1..9)
  pips = 0
  chips = 0
  while pips < nerve
    pips += (draw bag).pips
    chips += 1
  return pips: pips, chips: chips

steps passing (turns: 1..30, players: 2..5)
  chips = [2 for seat in 1..players]
  for turn in 1..turns
    seat = remainder(turn, players) + 1
    for face in pool (min(2, chips[seat]))d2
      if face == 1
        chips[seat] -= 1
        chips[remainder(seat, players) + 1] += 1
  return max(chips)

steps wander (turns: 1..900)
  place = 3
  wet = 0
  repeat turns
    place = clamp(place + roll d3 - 2, 1, 4)
    wet += 1 if place == 4 else 0
  return wet

steps practise (changes who: unit, result: int)
  who.dealt += 1
  return result + roll d2

steps healed (who: unit, hp: int)
  return unit(hp + roll d2, who.ammo)

steps training (days: 1..9)
  who = unit(1)
  skill = 0
  repeat days
    skill = practise(who, skill)
  return skill

steps recovery (days: 1..9)
  who = unit(1)
  hp = who.hp
  repeat days
    hp = healed(who, hp).hp
  return hp

steps footing (height: int)
  require height < 3, "Too high"
  return height

steps reach (sides: int)
  got = roll die(sides)
  require got > 1, "Slipped"
  return got

steps ascent (sides: int, wear: int)
  height = 0
  while height < 6
    pull = roll d2
    footing(height)
    height += pull + reach(sides - wear * height)
  return height

steps strides (over: int?)
  taken = []
  place = 0
  while place < 5
    stride = roll d2
    place += stride
    taken += [stride]
  if over != none
    return count(taken where it > over)
  return count(taken)

steps search_twice
  repeat 2
    repeat 30
      found = roll d20
      if found == 1
        stop
      if found == 2
        return true
  return false

steps drift
  place = 0
  while place < 2
    repeat 2
      place = clamp(place + roll d3 - 2, 0, 2)
  return place
"""


@pytest.fixture(scope="module")
def game():
    return built(RULES)


@pytest.mark.parametrize("eager", [False, True])
@pytest.mark.parametrize(
    "question",
    [
        "barrage(2, 4)",
        "pelted(4)",
        "wounds(5)",
        "gunfight(3)",
        "camp(3)",
        "maybe(4)",
        "earnings(3, 0)",
        "earnings(3, 1)",
        "lead(5)",
        "halves(5)",
        "race(5, 3)",
        "changed_mind",
        "side_by_side(5, 3)",
        "two_blows(4, 2, 3)",
        "diary(5, 2)",
        "brew(8)",
        "passing(5, 3)",
        "wander(7)",
        "training(2)",
        "recovery(2)",
        "ascent(4, 0)",
        "ascent(3, 1)",
        "strides(none)",
        "strides(1)",
    ],
)
def test_the_odds_are_those_of_running(game, question, eager, monkeypatch):
    for name in ("FEW_TO_TALLY", "SHARED_SHAPE", "FEW_TURNS", "WORTH_A_MATRIX") * eager:
        monkeypatch.setattr(f"rulec.odds.solve.loops.{name}", 0)
    for name in ("runs.FEW_DECKS", "factors.FEW_TO_SET_ASIDE") * eager:
        monkeypatch.setattr(f"rulec.odds.solve.{name}", 0)
    try:
        expected = by_running(game.program.compile(check_question(game.pack, question)), 30_000)
    except RulesError:
        with pytest.raises(RulesError, match="dealt"):
            odds(game, question)
        return
    found = odds(game, question)
    assert (found.outcomes, found.failures, found.unresolved) == expected


@pytest.mark.parametrize(
    ("question", "most"),
    [
        ("barrage(4, 10)", 300_000),
        ("long_fight(60)", 20_000),
        ("earnings(60, 0)", 40_000),
        ("lead(60)", 60_000),
        ("halves(60)", 10_000),
        ("race(120, 12)", 500_000),
        ("side_by_side(120, 12)", 400_000),
        ("two_blows(120, 12, 12)", 100_000),
        ("diary(20, 12)", 250_000),
        ("passing(30, 3)", 50_000),
        ("wander(200)", 120_000),
    ],
)
def test_a_long_loop_takes_little_work(game, question, most):
    before = game.program.effort.spent
    assert odds(game, question).exact
    assert game.program.effort.spent - before < most


def test_an_inner_loop_that_stops_starts_again_with_all_its_turns(game):
    in_one_search = (1 - Fraction(18, 20) ** 30) / 2
    assert odds(game, "search_twice").outcomes[False] == (1 - in_one_search) ** 2


def test_a_counted_loop_ends_in_each_turn_of_a_while(game):
    assert odds(game, "drift").outcomes == {2: 1}


def test_a_check_of_a_result_that_is_read_needs_no_run_of_its_own(game):
    program = game.program
    question = Question(program, program.lower(check_question(game.pack, "passing(30, 3)")), Budget())
    question.plan()
    assert not question.planner.risks.costly
