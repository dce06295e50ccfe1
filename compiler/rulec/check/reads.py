"""Read tracking: what the check of one declaration has read of the others, so that `incremental` can keep it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, ValuesView
from functools import partial
from typing import Any, TypeAlias, TypeVar, cast

from msgspec import Struct

from rulec.pack.model import Modifier

K = TypeVar("K")
T = TypeVar("T")

Fact: TypeAlias = tuple[str, str, str]
"""An attribute of a `Symbol` or `TableShape`: its name, whose it is, and for `columns` and `constants` which column."""
Name: TypeAlias = tuple[str, object]
"""Which of the context's `Names`, and a key."""


class Reads(Struct):
    names: set[Name] = set()
    """Those looked up, whether or not there was such a thing."""
    facts: dict[Fact, object] = {}
    """In the order of asking."""
    uses: set[str] = set()
    modifiers: dict[str, Modifier] = {}
    """Those of its rows, which it declared."""
    spoiled: bool = False
    """Whether it met a mistake. What is said of one may rest on anything."""


class Recorder:
    reads: Reads | None = None
    """Of the declaration in hand. It is None if nobody asked, and while a fact about another is worked out."""

    def spoil(self) -> None:
        if self.reads:
            self.reads.spoiled = True

    def read(self, fact: Fact, find: Callable[[Any], T], argument: object) -> T:
        """The reader rests on the fact, and not on what it took to find it."""
        reads, self.reads = self.reads, None
        if reads is None:
            return find(argument)
        try:
            value = reads.facts[fact] = find(argument)
        except Exception:
            reads.spoiled = True
            raise
        finally:
            self.reads = reads
        return value


class Names(Mapping[K, T]):
    """A table of names that records each lookup. Going through all of it is not recorded: that is for suggestions."""

    def __init__(self, recorder: Recorder, kind: str) -> None:
        self._recorder, self._kind = recorder, kind
        self._items: dict[K, T | partial[T]] = {}
        self.aliases: dict[Any, K] = {}
        """Other keys by which some items are found."""

    def __contains__(self, key: object) -> bool:
        key = self.aliases.get(key, key)
        if reads := self._recorder.reads:
            reads.names.add((self._kind, key))
        return key in self._items

    def __getitem__(self, key: K) -> T:
        key = self.aliases.get(key, key)
        if reads := self._recorder.reads:
            reads.names.add((self._kind, key))
        item = self._items[key]
        return self._made(key) if isinstance(item, partial) else item

    def _made(self, key: K) -> T:
        if isinstance(item := self._items[key], partial):
            self._items[key] = item = item()
        return cast(T, item)

    def __setitem__(self, key: K, value: T | partial[T]) -> None:
        """A `partial` is called when the name is first looked up."""
        self._items[key] = value

    def setdefault(self, key: K, value: T) -> T:
        """For whoever declares the name, so this is not recorded."""
        return cast(T, self._items.setdefault(key, value))

    def __iter__(self) -> Iterator[K]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def values(self) -> ValuesView[T]:
        return {key: self._made(key) for key in self._items}.values()
