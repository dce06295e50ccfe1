"""Turns whose rolls are worked out apart from the loop's state. RULEC_SEEDS asks for more programs."""

import os
from random import Random

import pytest

from rulec.check.question import check_question
from rulec.ir.nodes import Ref
from rulec.odds.analysis.liveness import ALL
from rulec.odds.budget import TooLarge
from rulec.odds.engine import distribution
from rulec.odds.solve.flows import Asked
from rulec.odds.solve.plan import Plan, Planner
from rulec.runtime.errors import RulesError
from support import built
from support.random_rules import by_running
from support.random_turns import Turns

SEEDS = int(os.environ.get("RULEC_SEEDS", "60"))


def odds(game, question):
    try:
        found = distribution(game.program, check_question(game.pack, question))
    except TooLarge:
        raise
    except RulesError:
        return "error"
    return dict(found.outcomes), dict(found.failures)


def as_written(monkeypatch):
    monkeypatch.setattr(Plan, "multiplies", False)
    monkeypatch.setattr(Plan, "_rewritten", lambda plan: plan._passed(plan.planner.expanded(plan.function.name).body))


def ran(game, question):
    try:
        *found, left = by_running(game.program.compile(check_question(game.pack, question)), 3_000)
    except RulesError:
        return "error"
    return None if left else tuple(found)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_turn_has_the_odds_of_running_it_and_of_the_loop_as_written(seed, monkeypatch):
    text = Turns(Random(seed)).program()
    game = built(text)
    if seed % 2:
        # These programs are too small for the ways that are kept for many states.
        for name in ("convolution.FEW_TO_ADD", "loops.FEW_TURNS", "loops.WORTH_A_MATRIX"):
            monkeypatch.setattr(f"rulec.odds.solve.{name}", 0)
    if expected := ran(game, "play(2)"):
        assert odds(game, "play(2)") == expected, text
    found = odds(game, "play(4)")
    as_written(monkeypatch)
    assert found == odds(game, "play(4)"), text


RULES = """
record knight (skill: 1..20, blade: dice, armour: 0.., health: int)

steps passage (who: knight)
  face = roll d20
  return face if face <= who.skill else 0

steps standing (who: knight)
  return who.health > 0

steps smite (striker: knight, changes victim: knight, shield: bool)
  wound = max(0, roll striker.blade - victim.armour - (3 if shield else 0))
  victim.health -= wound
  return wound >= 12

steps duel (health: int)
  hero = knight(15, 3d6, 4, health)
  rival = knight(17, 2d8, 5, health)
  while standing(hero) and standing(rival)
    ours = passage(hero)
    theirs = passage(rival)
    if ours > theirs and smite(hero, rival, theirs > 0)
      return true
    if theirs > ours and smite(rival, hero, ours > 0)
      return false
  return standing(hero)

steps tug (start: int, turns: int)
  near = start
  far = start
  repeat turns
    push = roll [true, true, false]
    ours = roll 6d6cs>=4
    theirs = roll 5d6cs>=4
    near = clamp(near + (ours if push else -theirs), 0, start)
    far = clamp(far - max(0, ours - theirs), 0, start)
  return near - far

steps concentration (health: int, rounds: int)
  hp = health
  for round in 1..rounds
    harm = roll 8d6 if roll d6 >= 5 else roll d8
    hp -= harm
    if hp <= 0 or roll d20 < max(5, floor(harm / 2))
      return round
  return 0

steps bleeding (health: int, rounds: int)
  taken = 0
  each = 0
  repeat rounds
    cut = roll d6
    taken += each + roll 2d8
    if cut > 3
      each += cut - 3
      taken += roll die(cut)
    if taken >= health
      return -1
  return each

steps march (days: int)
  luck = 0
  miles = 0
  repeat days
    face = roll d6
    beaten = count(pool 2d10 where it < face + luck)
    luck = clamp(luck + beaten - 1, -4, 4)
    miles += beaten
    if miles > 20
      stop
  return count(pool 2d10 where it < miles - 10)

steps legal (n: int)
  require n < 2, "too far"
  return n

steps hit (x: int, y: int)
  return roll d2 + x + y

steps first_to_fail (turns: int)
  t = 0
  while t < turns
    a = legal(t)
    t += hit([0, 1][t + 1], a)
  return t

steps narrowed (turns: int)
  best = none
  t = 0
  repeat turns
    a = roll d2
    b = roll d2
    if best == 2
      t += best + 1 + b
    if t > 3
      stop
    best = a
  return t

steps guarded (start: int)
  gold = start
  t = 0
  repeat 4
    a = roll d2
    b = roll d2
    if gold < 10 and a + b > count(1..gold where it > 2)
      t += 1
    if t > 2
      stop
    gold += a
  return t

choice injury: unhurt, hurt, down

steps shots (count: int)
  state = injury.unhurt
  repeat count
    excess = passage_of(9) - passage_of(8)
    result = injury.down if excess > 12 else injury.hurt if excess > 0 else injury.unhurt
    state = result if result > state else step(state, 1) if result == hurt else state
  return state

steps criticals (size: int)
  total = 0
  faces = pool (size)d10
  while max(faces) >= 8 and total < 50
    total += 10
    faces = pool (count(faces where it >= 8))d10
  return total + max(faces)

steps passage_of (size: int)
  return roll (size)d10

steps weighted (start: int)
  a = start
  b = start
  t = 0
  while a > 0 and b > 0
    t = 1 - t
    x = roll d4
    y = roll d4
    if x * a > y * b
      b -= 1
    else
      a -= 1
  return t + a

steps levels (last: int, size: int)
  total = size
  for level in 2..last
    rolled = sum(roll level from die(size))
    total = max(total + 1, rolled)
  return total
"""


@pytest.mark.parametrize(
    ("question", "most"),
    [
        ("duel(25)", 450_000),
        ("tug(10, 12)", 75_000),
        ("concentration(90, 10)", 50_000),
        ("bleeding(80, 7)", 300_000),
        ("march(20)", 40_000),
        ("criticals(12)", 200_000),
        ("shots(6)", 80_000),
        ("weighted(60)", 300_000),
    ],
)
def test_a_turn_costs_each_state_only_what_comes_of_all_its_rolls(question, most):
    game = built(RULES)
    before = game.program.effort.spent
    assert odds(game, question) != "error"
    assert game.program.effort.spent - before < most


@pytest.mark.parametrize(
    "question",
    ["duel(3)", "tug(5, 6)", "concentration(40, 5)", "bleeding(50, 5)", "march(12)", "shots(3)", "levels(6, 6)"],
)
def test_the_odds_are_those_of_the_loop_as_written(question, monkeypatch):
    game = built(RULES)
    found = odds(game, question)
    as_written(monkeypatch)
    assert found == odds(game, question) != "error"


@pytest.mark.parametrize("question", ["first_to_fail(4)", "narrowed(4)", "guarded(5000000)"])
def test_nothing_is_worked_out_before_the_test_that_guards_it(question):
    game = built(RULES)
    assert odds(game, question) == ran(game, question) != "error"


def test_the_dice_of_a_roll_stand_in_no_state():
    plan = Planner(built(RULES).program).plan(Ref("steps", "levels"), Asked(ALL))
    (node,) = [node for node in plan.flow.nodes.values() if node.act]
    assert set(node.state) == {"level", "total", plan.graph.loops[0].left}
