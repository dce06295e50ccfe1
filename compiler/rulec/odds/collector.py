"""Keeps Python's garbage collector off the states of a large question.

They hold no cycles, but to search millions of them again and again would take most of the time.
"""

from __future__ import annotations

import gc
from collections.abc import Callable

NEVER = 2**30


def only_the_young() -> Callable[[], object]:
    """Leaves older objects uncollected, until what it gives is called."""
    young, *older = gc.get_threshold()
    if older[0] == NEVER:
        return lambda: None  # Of questions that overlap, the one that found the host's thresholds puts them back.
    gc.set_threshold(young, NEVER, NEVER)
    return lambda: gc.set_threshold(young, *older)
