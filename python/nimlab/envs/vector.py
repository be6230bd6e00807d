"""Gymnasium's protocol for many boards."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .._errors import InputError
from .._positions import Position, position
from ._boards import REPLIES, VERDICTS, Boards, Flags, Numbers

VERDICT_NAMES, REPLY_NAMES = np.array(VERDICTS), np.array(REPLIES)


class VectorEnv(Boards, gymnasium.vector.VectorEnv[Numbers, ArrayLike, NDArray[Any]]):
    """The environment that `vector_env` makes.

    `info` has an array for each of `action_mask`, and after a step `verdict`, `opponent_verdict` and `final_obs`.
    """

    metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.SAME_STEP}

    def __init__(self, arguments: dict[str, Any]) -> None:
        super().__init__(arguments, arguments["num_envs"])
        self.num_envs = len(self._native.positions())
        self.single_observation_space, self.single_action_space = self._spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        # Gymnasium marks the boards that have an entry of `info` under the same key with an underscore.
        self._everywhere = np.broadcast_to(True, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Numbers, dict[str, Any]]:
        super().reset(seed=seed)
        observations, masks = self._native.reset(None if seed is None else seed % 2**64)
        info = {"action_mask": masks.view(np.int8).reshape(self.num_envs, -1), "_action_mask": self._everywhere}
        return observations.reshape(self.num_envs, -1), info

    def step(self, actions: ArrayLike) -> tuple[Numbers, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        actions = np.asarray(actions)
        if actions.ndim != 1 or actions.dtype.kind not in "iu":
            raise InputError(f"give an integer a board, not an array of {actions.dtype} with shape {actions.shape}")
        last, observations, masks, rewards, verdicts, replies, forfeit = self._native.step_all(actions.astype(np.int64))
        terminated = rewards != 0
        info = {
            "action_mask": masks.view(np.int8),
            "verdict": VERDICT_NAMES.take(verdicts),
            "opponent_verdict": REPLY_NAMES.take(replies),
            "final_obs": last,
            "_action_mask": self._everywhere,
            "_verdict": self._everywhere,
            "_opponent_verdict": self._everywhere,
            "_final_obs": terminated,
        }
        self._note_forfeit(forfeit, {})
        return observations, rewards, terminated, np.zeros(self.num_envs, np.bool_), info

    @property
    def positions(self) -> list[Position]:
        """The piles on each board."""
        return [position(text) for text in self._native.positions()]

    def action_masks(self) -> Flags:
        """A row a board: whether each action is legal."""
        return self._native.masks()

    def winning_masks(self) -> Flags:
        """A row a board: whether each action keeps a win. All are false in a lost position."""
        return self._native.winning_masks()

    def random_actions(self) -> Numbers:
        """A legal action for each board, each equally likely."""
        return self._native.random_actions()
