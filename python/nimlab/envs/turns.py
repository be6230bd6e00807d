"""PettingZoo's protocol for two players who take turns."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ._boards import VERDICTS, Board


class TurnsEnv(Board, AECEnv):  # type: ignore[misc]  # PettingZoo has no types.
    """The environment that `pettingzoo_env` makes.

    An observation has `observation` and `action_mask`. A player's `info` has the `verdict` on its last move.
    """

    metadata = {"name": "nimlab_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(self, arguments: dict[str, Any]) -> None:
        super().__init__(arguments)
        self.possible_agents = ["player_0", "player_1"]
        self.observation_spaces, self.action_spaces = {}, {}
        for player in self.possible_agents:
            piles, self.action_spaces[player] = self._spaces()
            mask = spaces.Box(0, 1, (self._action_count,), np.int8)
            self.observation_spaces[player] = spaces.Dict({"observation": piles, "action_mask": mask})

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._observation, self._mask = self._native.reset(None if seed is None else seed % 2**64)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, str]] = {player: {} for player in self.agents}

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        may_move = agent == self.agent_selection and not self.terminations.get(agent, True)
        return {"observation": self._observation.copy(), "action_mask": (self._mask & may_move).view(np.int8)}

    def step(self, action: Any) -> None:
        mover = self.agent_selection
        if self.terminations[mover] or self.truncations[mover]:
            self._was_dead_step(action)
            return
        self._observation, self._mask, reward, verdict, _, _ = self._native.step(action)
        self.agent_selection = self.possible_agents[mover == self.possible_agents[0]]
        self.infos[mover] = {"verdict": VERDICTS[verdict]}
        if reward:
            self.rewards = {mover: reward, self.agent_selection: -reward}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()

    def close(self) -> None:
        pass
