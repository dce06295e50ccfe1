"""Random rules about lists of records, members and cards: sorted, drawn from, searched and taken out of each other."""

from random import Random

HEAD = """
choice hue: red, blue
record chip (hue: hue, face: int)
deck tiles
  | Tile | Count | Face | Hue: hue |
  | A    | 2     | 2    | red      |
  | B    | 1     | 2    | blue     |
  | C    | 1     | 1    | red      |
  | D    | 2     | 3    | blue     |
"""
BOX = "[chip(red, 1), chip(blue, 2), chip(red, 2), chip(red, 2), chip(blue, 3)]"
# For each kind of item: lists to start from, keys, and items.
KINDS = {
    "chip": (
        [
            "[chip(red, roll d3) for n in 1..2] + [chip(blue, roll d2)]",
            "[chip(blue, face) for face in pool 2d3] + [chip(red, face) for face in pool (roll d2 - 1)d2]",
            "[chip(red if size > 3 else blue, roll die(size)) for size in [4, 2, 4]]",
            "[chip(roll hue, roll d2) for n in 1..2]",
            "[chip(tile.hue, tile.face) for tile in draw 2 from tiles]",
            f"draw 3 from {BOX}",
            f"draw (roll d3 - 1) from {BOX}",
            f"roll 2 from {BOX}",
            f"roll 3 from {BOX}",
            "[chip(red, roll d2) for k in 1..2] + [chip(blue, roll d2) for k in 1..2]",
            "[chip(red, roll d2), chip(blue, roll d2), chip(red, roll d3), chip(blue, roll d2)]",
            "[chip(shade, roll d2) for shade in hue for k in 1..(roll d2)]",
            "[chip(shade, face) for face in pool 2d2 for shade in [hue.red, blue] where face > 1 or shade == red]",
        ],
        ["{}.face", "-{}.face", "abs({}.face - 2)", "(1 if {}.hue == red else 0)", "{}.face * n", "min({}.face, n)"],
        ["chip(red, 2)", "chip(blue, n)", "chip(red, roll d2)"],
    ),
    "int": (
        [
            "pool 3d3",
            "pool 2d4",
            "[roll d4, roll d4, roll d2]",
            "draw 3 from [1, 2, 2, 3, 5]",
            "draw 2 from (0..3)",
            "draw 2 from (pool 3d3)",
            "highest(pool 3d3, 2)",
        ],
        ["{}", "-{}", "abs({} - 2)", "remainder({}, 2)", "{} * n", "min({}, n)"],
        ["2", "0", "n", "roll d2"],
    ),
    "hue": (
        ["roll 3 from hue", "draw 2 from [hue.red, red, blue, blue]", "[hue.red, roll hue, roll hue]"],
        ["(1 if {} == red else 0)", "(n if {} == blue else 1)"],
        ["hue.red", "hue.blue", "roll hue"],
    ),
    "bool": (
        ["[face > 1 for face in pool 3d3]", "draw 2 from [true, true, false]", "[roll d2 > 1, roll d3 > 1]"],
        ["(1 if {} else 0)", "(0 if {} else n)"],
        ["true", "(n > 1)"],
    ),
    "tiles": (
        ["draw 2 from tiles", "[draw tiles]", "draw 3 from tiles"],
        ["{}.face", "-{}.face", "(1 if {}.hue == red else 0)"],
        ["tiles.b", "tiles.d"],
    ),
}
CHANGES = [
    "{a} = {a} sorted by {key}",
    "{a} = ({a} sorted by {key}) sorted by {other}",
    "{a} = ({a} + {b}) sorted by {key} {op} {m}",
    "{a} = ({a} sorted by {key}) where {other} {op} {m}",
    "{a} = {best}({a} + {b}, {m})",
    "{a} -= {b}",
    "one = first({a} where {key} {op} {m})\nif one != none\n  {b} = {best}({b} + [one], 3)",
    "{b} = [one for one in [first({a}), first({b} where {key} {op} {m})] where one != none]",
    "marks = [1, 1, 1]\nfor one in {a}\n  marks[1 + min(2, abs({of_one}))] {mark}\nscore += marks[{m}] - marks[3]",
    "marks = [2, 2]\nfor one in {a}\n  if {of_one} {op} marks[n]\n    marks[{m}] = {of_one}\nscore += sum(marks)",
    "marks = [1, 1]\nfor one in {a}\n  marks[n] = max(marks[{m}], {of_one})\n  marks[{m}] {mark}\nscore += marks[2]",
    "spare = 1\nnew = {a} where false\nfor one in {a}\n  if {of_one} {op} 1 and spare > 0\n    spare -= 1\n"
    "    new += [{item}]\n  else\n    new += [one]\n{a} = new",
    "one = first({a} where {key} == 1)\nif one != none\n  {a} = {a} - [one] + [{item}]",
    "for one in {a}\n  if {of_one} == 1\n    score = 2 * score + n\n    {b} -= [{item}]",
    "{b} = {a} sorted by {other}\n{a} = {a} sorted by {key}",
    "if count({a}) > {m}\n  {a} = {best}({a}, {m})",
    "if n > 1\n  {a} -= {a} where {key} {op} {m}",
    "{a} -= [{item}]",
    "{a} += [{item}]",
    "{a} -= {best}({a} where {key} {op} {m}, 2)",
    "if count({a}) > 0\n  {b} -= [{best}({a})]",
    "if count({a}) >= {m} and {m} > 0\n  one = ({a} sorted by {key})[{m}]\n  {b} -= [one]\n  score += {of_one}",
    "one = first({a} where {key} {op} {m})\nif one != none\n  {b} -= [one]\n  score += {of_one}",
    "one = first({a} sorted by {key})\nif one == none\n  score += 5\nelse if {of_one} {op} 1\n  {a} -= [one]",
    "one = first({a} where {key} {op} {m}) otherwise {item}\n{a} -= [one]\nscore += {of_one}",
    "one = first({a}) if n > 1 else none\nscore += 7 if one == none else {of_one}",
    "one = first({a} where {key} {op} 1) otherwise first({b})\nif one != none\n  {a} -= [one]",
    "for one in {a}\n  found = first({b} where {key} {op} {of_one})\n  if found == none\n    score += 1\n"
    "  else\n    {b} -= [found]",
    "for one in {a}\n  able = {b} where {key} {op} {of_one}\n  if count(able) > 0\n    {b} -= [{best}(able)]",
    "for one in ({a} sorted by {key})\n  score = 2 * score + {of_one}",
    "for one in ({a} sorted by {key})\n  if score {op} {m}\n    stop\n  score += {of_one}",
    'for one in ({a} sorted by {key})\n  require {of_one} != {m}, "met"\n  require score < 2, "late"\n  score += 1',
    "if count({a}) >= 2\n  {b} = draw 2 from {a}",
    "if count({a}) >= 1\n  {a} -= draw 1 from {a}",
    "if count({a}) >= 1\n  one = draw {a}\n  {a} -= [one]\n  score += {of_one}",
    "if count({a}) >= 1\n  {b} = roll 2 from {a}",
    "if score {op} {m}\n  {a} = {a} - {b} + [{item}]",
    "if {item} in {a}\n  score += 3",
]
RESULTS = [
    "score", "score", "{a}", "{best}({a}, 2)", "first({a})", "count({a} where {key} {op} {m})",
    "[{of_one} for one in {a}]", "sum([{of_one} for one in {a}])", "count({a} - {b})",
    "[{of_one} for one in ({a} sorted by {key})]",
]  # fmt: skip


def random_items(seed):
    random = Random(seed)
    lists, keys, items = KINDS[kind := random.choice(["chip", "chip", "chip", "int", "int", "hue", "bool", "tiles"])]
    # Truths have no highest.
    changes, results = [[x for x in texts if kind != "bool" or "{best}" not in x] for texts in (CHANGES, RESULTS)]

    def filled(text, mark=""):
        words = {"a": "xs ys", "b": "xs ys", "best": "lowest highest", "op": "> >= <= == !=", "m": "1 2 n"}
        chosen = {name: random.choice(options.split()) for name, options in words.items()}
        chosen["mark"] = random.choice(["+= 2", "= 2", "= min(marks[2], n)"])
        key, other = random.choices(keys, k=2)
        read = random.choice([key, other]).format("one")
        text = text.format(
            key=key.format("it"), other=other.format("it"), of_one=read, item=random.choice(items), **chosen
        )
        return text.replace("none", "NONE").replace("one", f"one{mark}").replace("NONE", "none")

    lines = ["n = " + random.choice(["2", "roll d2"]), "score = 0", f"xs = {random.choice(lists)}"]
    lines.append("ys = " + random.choice([random.choice(lists), "xs", "xs - [" + items[0] + "]"]))
    for at, change in enumerate(random.choices(changes, k=random.randint(1, 3))):
        lines += filled(change, at).splitlines()
    lines.append("return x: {}, y: {}".format(*map(filled, random.sample(results, 2))))
    return HEAD + "steps main\n" + "".join(f"  {line}\n" for line in lines)
