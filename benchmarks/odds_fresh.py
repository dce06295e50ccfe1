"""The questions of `odds.py --fresh`."""

from odds_peers import Case

FRESH: list[Case] = []
