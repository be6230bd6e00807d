"""Sets the Python package's environments and labels beside OpenSpiel's Nim, each on one thread.

    pip install ".[envs]" open_spiel && python3 benches/environments.py

Every loop plays random legal moves from 1 3 5 7, and includes choosing them and beginning new games.
"""

import os
import random
import time
from collections.abc import Callable

import numpy as np
import pyspiel
from nimlab import envs
from open_spiel.python import rl_environment

START, ROUNDS, BOARDS = [1, 3, 5, 7], 9, 1024
PEER = {"pile_sizes": ";".join(map(str, START)), "is_misere": False}

Loop = Callable[[], int]
"""Does some tens of milliseconds of work, and says how many steps that was."""


def peer_environment() -> Loop:
    env = rl_environment.Environment(pyspiel.load_game("nim", PEER))

    def loop() -> int:
        step = env.reset()
        for _ in range(5_000):
            seen = step.observations
            step = env.step([random.choice(seen["legal_actions"][seen["current_player"]])])
            if step.last():
                step = env.reset()
        return 5_000

    return loop


def peer_states() -> Loop:
    game = pyspiel.load_game("nim", PEER)

    def loop() -> int:
        state = game.new_initial_state()
        for _ in range(40_000):
            state.apply_action(random.choice(state.legal_actions()))
            if state.is_terminal():
                state = game.new_initial_state()
        return 40_000

    return loop


def single(opponent: str | None) -> Loop:
    env = envs.gymnasium_env("nim", START, opponent)

    def loop() -> int:
        _, info = env.reset()
        for _ in range(15_000):
            _, _, terminated, _, info = env.step(random.choice(info["action_mask"].nonzero()[0]))
            assert info["verdict"] != "illegal"
            if terminated:
                _, info = env.reset()
        return 15_000

    return loop


def vector(opponent: str | None) -> Loop:
    env = envs.vector_env("nim", START, opponent, num_envs=BOARDS)
    env.reset()

    def loop() -> int:
        for _ in range(500):
            info = env.step(env.random_actions())[-1]
        assert "illegal" not in info["verdict"]
        return 500 * BOARDS

    return loop


def labels(game: str) -> Loop:
    positions = np.random.default_rng(1).integers(0, 1000, (1_000_000, 3))
    values = envs.label(game, np.arange(1000)[:, None]).grundy
    assert (envs.label(game, positions).grundy == np.bitwise_xor.reduce(values[positions], axis=1)).all()
    return lambda: len(envs.label(game, positions).won)


def main() -> None:
    os.environ["RAYON_NUM_THREADS"] = "1"
    environment, states = "OpenSpiel, rl_environment", "OpenSpiel, raw states"
    loops: dict[str, tuple[Loop, str | None]] = {environment: (peer_environment(), None), states: (peer_states(), None)}
    for opponent in (None, "random", "optimal"):
        loops[f"gymnasium_env, opponent {opponent}"] = single(opponent), environment
        loops[f"vector_env, opponent {opponent}"] = vector(opponent), states
    loops |= {f"label, {game}": (labels(game), None) for game in ("nim", "kayles")}

    # The loops take turns, so that a slow spell of the machine falls on all of them.
    rates = dict.fromkeys(loops, 0.0)
    for _ in range(ROUNDS):
        for name, (loop, _) in loops.items():
            began = time.perf_counter()
            rates[name] = max(rates[name], loop() / (time.perf_counter() - began))
    for name, (_, peer) in sorted(loops.items()):
        print(f"{name}: {rates[name]:,.0f} a second" + (f", {rates[name] / rates[peer]:.1f}x {peer}" if peer else ""))


if __name__ == "__main__":
    main()
