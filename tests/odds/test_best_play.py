import json
from fractions import Fraction
from pathlib import Path

import pytest

from rulec.odds.best import play
from rulec.odds.budget import NeverEnds, NotExact, TooLarge
from rulec.project.api import LoadedPack
from rulec.runtime.errors import BadValue, RequirementFailed
from support import built, codes
from support.odds_command import odds, rows
from support.promises import keeps_promises

GAMES = Path(__file__).with_name("games_of_choice.rules")
GO = 'decision go "Go on?" (seen: int) = false\n'


@pytest.fixture(scope="module")
def games():
    return LoadedPack.open(GAMES)


def game(*lines, head=GO):
    return LoadedPack(built(head + "steps game\n" + "".join(f"  {line}\n" for line in lines)))


@pytest.mark.parametrize(
    ("question", "best"),
    [
        ("tries(3)", Fraction(14, 3)),
        ("tries(3) with bold", Fraction(14, 3)),
        ("tries(3) == 6", Fraction(91, 216)),
        ("-tries(3)", Fraction(-7, 3)),
        ("of_a_kind(5) == 5", Fraction(347897, 7558272)),  # A Yahtzee in three rolls.
        ("2d6", 7),
        ("d6 > 4", Fraction(1, 3)),
    ],
)
def test_known_figures(games, question, best):
    assert games.roll(f"best(({question}))") == best == games.odds(question, best=True).best


def test_the_largest_fight_that_the_manual_promises_is_solved(games):
    assert round(float(games.odds("fight(12, 8, 6)", best=True).best), 6) == 0.652453


def test_a_count_of_turns_has_an_exact_mean_though_its_outcomes_have_no_end(games):
    found = games.odds("-pig_turns(25)", best=True)
    assert 0 < found.unresolved < Fraction(1, 10**9)
    assert abs(found.best - found.mean()) < Fraction(1, 10**6)


def test_a_running_total_adds_no_states(monkeypatch):
    monkeypatch.setattr(play, "MAX_STEPS", 300_000)
    head = GO + "steps turn\n  face = roll d6\n  return roll d6 if go(face) else face\n"
    assert game("return sum([turn for n in 1..100])", head=head).roll("best(game)") == 425


def test_a_pool_is_read_by_the_engine_and_never_listed():
    pack = game("if go(0)", "  return count(pool 40d10 where it >= 8)", "return sum(highest(pool 30d4, 3))")
    assert pack.roll("best(game)") == 12


def test_ties_keep_the_usual_answer():
    for usual, outcomes in [("false", [2]), ("true", [1, 2, 3])]:
        found = game("return roll d3 if go(0) else 2", head=GO.replace("false", usual)).odds("game", best=True)
        assert list(found.outcomes) == outcomes
        assert found.strategy[0].notes[-1] == "That is the usual play."


def test_waiting_for_ever_is_no_way_to_play():
    pack = game("while go(0)", "  roll_of_nothing = roll d2", "return -5")
    assert pack.odds("game", best=True).outcomes == {-5: 1}
    pack = game("total = 0", "while go(0)", "  total += roll d2", "return total")
    with pytest.raises(NeverEnds, match="always gains more"):
        pack.roll("best(game)")


def test_a_failed_require_is_false_in_a_test_and_is_avoided_in_a_number():
    pack = game("if go(0)", '  require roll d4 > 1, "You fall."', "  return 100", "return -1")
    assert pack.roll("best(game)") == -1
    assert pack.odds("game > 0", best=True).failures == {"You fall.": Fraction(1, 4)}
    with pytest.raises(RequirementFailed, match="no best mean"):
        game('require roll d4 > 1, "You fall."', "return 1 if go(0) else 0").roll("best(game)")


def test_the_player_knows_the_cards_that_are_left():
    head = GO + "deck pair\n  | Card | Count |\n  | Red  | 1     |\n  | Blue | 1     |\n"
    found = game("seen = draw pair", "return go(0) == (draw pair == red)", head=head).odds("game", best=True)
    assert (found.best, found.strategy[0].depends_on) == (1, ["the cards left in `pair`"])


def test_exploding_dice_are_exact_or_said_not_to_be():
    assert game("return roll d6! > 8 if go(0) else roll d20 == 1").roll("best(game)") == Fraction(1, 9)
    pack = game("return roll d6! if go(0) else 4")
    with pytest.raises(NotExact, match=r"about 4\.2"):
        pack.roll("best(game)")
    assert pack.odds("game", best=True).best is None


def test_amounts_keep_their_unit():
    pack = game("return (roll d4) * 1 km if go(0) else 2400 m", head=GO + "unit length: m, km = 1000 m\n")
    assert pack.roll("best(game) == 2500 m")


def test_a_refusal_names_what_grew(monkeypatch):
    monkeypatch.setattr(play, "MAX_STEPS", 1_000_000)
    pack = game("heap = 1", "while go(heap)", "  heap += roll d6", "return 0")
    with pytest.raises(TooLarge, match=r"1,000,000 steps.* line \d+ .* differ most in `(heap|seen)`.* at some bound"):
        pack.roll("best(game)")


PUSH = """decision go (seen: int) = false
record delver (rolls: list of 1..6 = [], notes: list of text = [])
stat worth (xs: list of int) = sum(xs)
steps over (xs: list of int, least: int)
  points = 0
  for x in xs
    if x >= least
      points += x
  return points
steps note (changes who: delver, face: 1..6)
  who.rolls += [face]
  who.notes += ["Rolled {face}."]
"""


@pytest.mark.parametrize(
    ("start", "add", "total"),
    [
        ("log = 0", "log += face", "log"),
        ("log = []", "log += [face]", "sum(log)"),
        ("log = []", "log += [face]", "worth(log)"),
        ("log = []", "log += [face]", "over(log, least)"),
        ("log = []", "log += [face]", "(0 if log == [] else sum(log where it >= least))"),
        ("log = []", "log += [1 for n in 1..face]", "count(log)"),
        ("log = []", "log += [delver([face])]", "sum([sum(each.rolls) for each in log])"),
        ("log = delver()", "note(log, face)", "sum(log.rolls)"),
    ],
)
def test_a_growing_list_costs_little_more_than_its_total(monkeypatch, start, add, total):
    monkeypatch.setattr(play, "MAX_STEPS", 2_000_000)
    turn = ["  face = roll d6", "  if face == 1", "    return 0", f"  {add}"]
    pack = game("least = 2", start, f"while {total} < 60 and go({total})", *turn, f"return {total}", head=PUSH)
    assert pack.roll("best(game)") == Fraction(492303203, 60466176)  # One turn of Pig, holding at 20.


def test_a_pushed_pool_is_kept_as_its_counts():
    sixes = "count(dice where it == 6)"
    push = ["  kept = dice where it == 6 or it == 1", "  dice = kept + pool (8 - count(kept))d6"]
    pack = game("dice = pool 8d6", f"if go({sixes})", *push, f"return {sixes} > 0")
    assert pack.roll("best(game)") == 1 - (Fraction(1, 6) + Fraction(4, 6) * Fraction(5, 6)) ** 8


SHOE = "deck shoe\n  | Card | Count | Pips |\n" + "".join(f"  | C{n} | 4 | {n} |\n" for n in range(13))


@pytest.mark.parametrize(
    ("lines", "line", "name"),
    [
        (["log = []", "repeat 12", "  log += [roll d6 if go(0) else 3]", "return log[roll d6]"], 5, "log"),
        (["a = roll d90000", "return a * a if go(a) else 7"], 3, "a"),
        (["xs = pool 100d100", "return xs[1] * xs[50] + xs[roll d100] if go(0) else 3"], 3, "xs"),
        (["hand = draw 20 from shoe", "return sum([c.pips for c in hand]) if go(0) else 1"], 3, "hand"),
        (["a = 1 if go(0) else 0", "while a < 100000000", "  a += 1", "return a"], "[45]", "a"),
        (["a = 2", "while go(0)", "  a = a * a + roll d2", "return a > 5"], "[45]", "a"),
        (["score = 0", "repeat 60", "  score += roll d20 if go(0) else 9", "return score"], 5, "score"),
    ],
)
def test_every_refusal_names_a_line_and_a_variable(monkeypatch, lines, line, name):
    monkeypatch.setattr(play, "MAX_STEPS", 500_000)
    with pytest.raises(TooLarge, match=f"at line {line} of ") as refusal:
        game(*lines, "\n" + SHOE).odds("game", best=True)
    assert f"`{name}`" in str(refusal.value)


@pytest.mark.parametrize(
    "arguments",
    [["tries(n)", "--best"], ["best(tries(n))"], ["best(tries(n))", "--samples", 5], ["best(of_a_kind(6) + n)"]],
)
def test_no_refusal_of_best_play_advises_samples(monkeypatch, arguments):
    monkeypatch.setattr(play, "MAX_STEPS", 1_000)
    refusal = odds(*arguments, "--for", "n=3..4", pack=GAMES, status=1)
    assert "smaller game" in refusal and "samples" not in refusal


def test_the_name_stays_free():
    built('steps best (n: int)\n  return n + 1\nexample "Own"\n  expect best(1) == 2\n')
    built('example "A variable"\n  best = best(roll d2)\n  expect best == 3/2\n')
    assert codes("stat top = best(1)\n") == ["misplaced"]
    assert codes('example "A list"\n  expect best([1, 2]) == 2\n') == ["type-mismatch"]


def test_only_numbers_and_tests_can_be_made_highest(games):
    with pytest.raises(BadValue, match="a number or a test"):
        games.odds("[tries(2)]", best=True)


def test_an_example_with_best_goes_through_every_target():
    text = GO + 'example "Best"\n  > A die or 3.\n  expect best(roll d6 if go(0) else 3) == 7/2\n'
    assert built(text).pack.examples
    keeps_promises(text)
    assert built('example "No decision"\n  expect best(d2) == 3/2\n').pack.format == 2


def test_the_command_shows_both_plays_and_the_strategy():
    lines = rows(odds("tries(3)", "--best", pack=GAMES))
    assert lines[:2] == ["A: tries(3) (usual play)", "B: tries(3) (best play)"]
    assert lines[-4:] == [
        "Roll again?",
        "- Roll again with 1 to 3 showing.",
        "- Roll again with 1 to 4 showing and 2 tries left.",
        "- Otherwise don't.",
    ]
    assert "- Roll again with 1 to 3 showing." in odds("tries(3)", "--best", "--format", "markdown", pack=GAMES)
    assert "4.67" in odds("tries(n)", "--best", "--for", "n=1..3", pack=GAMES)
    assert "--samples" in odds("tries(3)", "--best", "--samples", 10, pack=GAMES, status=2)


@pytest.mark.parametrize(
    ("title", "name", "wanted", "notes"),
    [
        ("Go on?", "Tries left", "n == 1", ["Go on with 1 try left.", "Otherwise don't."]),
        ("Go on?", "Torches", "n == 1", ["Go on with 1 torch.", "Otherwise don't."]),
        ("Go on?", "Points", "n < 3", ["Go on with 1 or 2 points.", "Otherwise don't."]),
        ("Go on?", "Bonus", "n == 2", ["Go on when bonus is 2.", "Otherwise don't."]),
        ("Do you go on?", "HP", "n == 2", ["Yes when HP is 2.", "Otherwise no."]),
        ("Go on?", "theirs", "n == 2", ["Go on when theirs is 2.", "Otherwise don't."]),
        ("Going on", "HP", "n == 2", ["Yes when HP is 2.", "Otherwise no."]),
        ("Go on?", "HP", "true", ["Always go on."]),
        ("Go on?", "HP", "false", ["Never go on.", "That is the usual play."]),
    ],
)
def test_notes_are_in_a_players_words(title, name, wanted, notes):
    head = f'decision go "{title}" (seen "{name}": int) = false\n'
    (advice,) = game("n = roll d4", f"return go(n) == ({wanted})", head=head).odds("game", best=True).strategy
    assert advice.notes == notes


def test_json_has_every_case():
    data = json.loads(odds("tries(2)", "--best", "--json", pack=GAMES))
    assert (data["best"], data["usual"]["outcomes"][0]["probability"]) == ("17/4", "1/6")
    assert data["outcomes"][0] == {"value": 1, "probability": "1/12"}
    assert data["strategy"][0]["cases"][2:4] == [
        {"arguments": {"showing": 3, "left": 1}, "answers": [True], "usual": False},
        {"arguments": {"showing": 4, "left": 1}, "answers": [False], "usual": True},
    ]


@pytest.mark.parametrize(
    ("parameters", "lines", "note"),
    [
        ("a: int, b: int", ["a = roll d8", "b = roll d8", "return go(a, b) == (a > b)"], "a is more than b"),
        ("xs: list of int", ["xs = pool 3d6", "return go(xs) == (xs[3] < 5)"], "item 3 of xs is 1 to 4"),
    ],
)
def test_notes_compare_arguments_and_pick_items_where_that_is_shorter(parameters, lines, note):
    (advice,) = game(*lines, head=GO.replace("seen: int", parameters)).odds("game", best=True).strategy
    assert advice.notes == [f"Go on when {note}.", "Otherwise don't."]


def test_it_says_when_the_arguments_do_not_tell_the_answer(games):
    (advice,) = games.odds("pig_duel(30)", best=True).strategy
    assert advice.depends_on == ["`theirs`"]
    assert "more than the decision's arguments" in advice.notes[-1]


def test_it_takes_names_and_lets(games):
    assert games.odds("tries(n)", best=True, names={"n": 3}).best == Fraction(14, 3)
    assert json.loads(odds("tries(n)", "--let", "n = 1 + roll d2", "--best", "--json", pack=GAMES))["best"] == "107/24"


def test_an_answer_that_varies_is_not_called_always():
    (advice,) = game("face = roll d6", "return go(1) == (face > 3)").odds("game", best=True).strategy
    assert advice.notes[0] == "No or yes, as it depends."
