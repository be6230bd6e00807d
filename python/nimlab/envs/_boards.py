"""What the three environments share."""

from collections.abc import Callable
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .. import _nimlab
from .._agents import Function, generators_kept, name_of
from .._errors import InputError, warn
from .._positions import Move, Piles, Position, position

Numbers: TypeAlias = NDArray[np.int64]
Flags: TypeAlias = NDArray[np.bool_]

# By the native module's codes.
VERDICTS = ("winning", "blunder", "already_lost", "unknown", "illegal")
REPLIES = (*VERDICTS[:-1], "none")


class Opponent(Function):
    """Its moves fall among the learner's, whose own draws must not be reseeded."""

    def __call__(self, *request: Any) -> tuple[object, str | None]:
        with generators_kept():
            return super().__call__(*request)


class Boards:
    def __init__(self, arguments: dict[str, Any], count: int) -> None:
        opponent = arguments.get("opponent")
        self._opponent = Opponent(opponent) if callable(opponent) else opponent
        self._native = _nimlab.Boards({**arguments, "opponent": self._opponent, "boards": count})
        self._action_count, self._bounds = self._native.spaces()
        self._has_warned = False
        if arguments.get("render_mode") not in (None, "ansi"):
            raise InputError(f"render_mode: `{arguments['render_mode']}` is not `ansi`")

    def _spaces(self) -> tuple[spaces.MultiDiscrete, "spaces.Discrete[np.int64]"]:
        return spaces.MultiDiscrete(np.array(self._bounds) + 1), spaces.Discrete(self._action_count)

    def _note_forfeit(self, forfeit: str | None, info: dict[str, Any]) -> None:
        if forfeit is None:
            return
        info["opponent_forfeit"] = forfeit
        if not self._has_warned:
            self._has_warned = True
            traceback = getattr(self._opponent, "first_traceback", None) or ""
            warn([f"the opponent forfeited by {forfeit}\n{traceback}".rstrip()])

    def move(self, action: SupportsIndex, piles: Piles) -> Move | None:
        """The move that `action` stands for from `piles`; None where it is illegal."""
        chosen = self._native.chosen(locals())
        return None if chosen is None else Move(chosen[0], position(chosen[1]))

    def agent(self, policy: Callable[[Numbers, Flags], SupportsIndex]) -> Callable[..., Position]:
        """Makes `policy(observation, mask)`, which gives an action, an agent for `tournament` and `grade`.

        It forfeits in a position that lies outside this environment's bounds.
        """

        def agent(piles: list[int], states: list[int]) -> Position:
            before = Position(piles, states)
            action = policy(*self._native.view({"piles": before}))
            if (move := self.move(action, before)) is None:
                raise InputError(f"action {action} is illegal from {before}")
            return move.result

        agent.__name__ = name_of(policy)
        return agent


class Board(Boards):
    def __init__(self, arguments: dict[str, Any]) -> None:
        super().__init__(arguments, 1)
        self.render_mode: str | None = arguments["render_mode"]

    @property
    def position(self) -> Position:
        """The piles as they stand."""
        return position(self._native.positions()[0])

    def action_masks(self) -> Flags:
        """Whether each action is legal for the player to move."""
        return self._native.masks().ravel()

    def winning_masks(self) -> Flags:
        """Whether each action keeps a win. All are false in a lost position."""
        return self._native.winning_masks().ravel()

    def render(self) -> Any:
        """The piles as text."""
        return str(self.position) if self.render_mode else None
