"""Positions and moves, and the forms in which arguments are taken."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import SupportsIndex, TypeAlias

Piles: TypeAlias = str | Iterable[SupportsIndex | tuple[int, int]]
"""`[3, 4, 5]` or `"3 4 5"`. A pile with a state is `(5, 1)`, or `5:1` in text."""

Range: TypeAlias = int | tuple[int, int] | range | str
"""`4`, or from 1 to 15: `(1, 15)`, `range(1, 16)` or `"1-15"`."""

Path: TypeAlias = str | os.PathLike[str]


class Position(list[int]):
    """The sizes of the piles, as a list. `states` has what each remembers, which is 0 in most games.

    >>> position = Game("zero-move").moves([2])[-1].result
    >>> position == [2], position.states, str(position)
    (True, [1], '2:1')
    """

    def __init__(self, sizes: Iterable[int] = (), states: Iterable[int] | None = None) -> None:
        super().__init__(sizes)
        self.states = [0] * len(self) if states is None else list(states)

    def __str__(self) -> str:
        states = dict(enumerate(self.states))
        return " ".join(f"{size}:{states[at]}" if states.get(at) else str(size) for at, size in enumerate(self))

    def __repr__(self) -> str:
        return f"Position({list(self)}, states={self.states})" if any(self.states) else super().__repr__()

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other) if isinstance(other, Position) else super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


def position(text: str) -> Position:
    """Reads a position as the library writes it."""
    piles = [pile.partition(":") for pile in text.split()]
    return Position((int(size) for size, _, _ in piles), (int(state or 0) for _, _, state in piles))


def paths_of(paths: Path | Iterable[Path]) -> Iterable[Path]:
    return [paths] if isinstance(paths, str | os.PathLike) else paths


@dataclass(frozen=True)
class Move:
    """A move in `words`, which number the piles from 1, and the position that is its `result`."""

    words: str = field(metadata={"key": "move"})
    result: Position
