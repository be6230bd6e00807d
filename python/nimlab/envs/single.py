"""Gymnasium's protocol for one board."""

from typing import Any

import gymnasium
import numpy as np

from ._boards import REPLIES, VERDICTS, Board, Numbers


class SingleEnv(Board, gymnasium.Env[Numbers, Any]):
    """The environment that `gymnasium_env` makes.

    `info` has `action_mask`, and after a step `verdict` and `opponent_verdict`.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}

    def __init__(self, arguments: dict[str, Any]) -> None:
        super().__init__(arguments)
        self.observation_space, self.action_space = self._spaces()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Numbers, dict[str, Any]]:
        super().reset(seed=seed)
        observation, mask = self._native.reset(None if seed is None else seed % 2**64)
        return observation, {"action_mask": mask.view(np.int8)}

    def step(self, action: Any) -> tuple[Numbers, float, bool, bool, dict[str, Any]]:
        observation, mask, reward, verdict, reply, forfeit = self._native.step(action)
        info = {"action_mask": mask.view(np.int8), "verdict": VERDICTS[verdict], "opponent_verdict": REPLIES[reply]}
        self._note_forfeit(forfeit, info)
        return observation, reward, reward != 0, False, info
