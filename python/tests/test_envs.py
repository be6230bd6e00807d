import functools
import operator
import random

import gymnasium
import nimlab
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from nimlab import Game, envs
from pettingzoo.test import api_test, seed_test

GAMES = [
    *map(Game, nimlab.catalogue().filter(kind="game")["name"]),
    Game.take("k <= n // 2"),
    Game.sum(["nim", "kayles"]),
    Game.from_moves(range),
]


@pytest.mark.filterwarnings("ignore:.*alternative render modes")
@pytest.mark.parametrize("game", GAMES, ids=str)
def test_gymnasium_accepts_every_game(game):
    check_env(envs.gymnasium_env(game, pile_size=(1, 6), opponent="noisy:0.5", seat="random", render_mode="ansi"))


@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
@pytest.mark.parametrize("game", GAMES, ids=str)
def test_pettingzoo_accepts_every_game(game):
    api_test(envs.pettingzoo_env(game, pile_size=(1, 6)), num_cycles=50)
    seed_test(lambda: envs.pettingzoo_env(game, pile_size=(1, 6)), num_cycles=20)


def nim_sum(piles):
    return functools.reduce(operator.xor, piles)


def test_verdicts_and_rewards_follow_boutons_rule():
    env, seen = envs.pettingzoo_env(pile_size=(1, 7)), set()
    for seed in range(30):
        env.reset(seed=seed)
        totals = {}
        for player in env.agent_iter():
            view, totals[player], is_over, _, _ = env.last()
            if is_over:
                env.step(None)
                continue
            piles, last_mover = view["observation"].tolist(), player
            assert view["action_mask"].tolist() == [taken <= pile for pile in piles for taken in range(1, 8)]
            env.step(random.Random(seed).choice(view["action_mask"].nonzero()[0]))
            wanted = "already_lost" if nim_sum(piles) == 0 else "blunder" if nim_sum(env.position) else "winning"
            assert env.infos[player]["verdict"] == wanted
            seen.add(wanted)
        assert totals.pop(last_mover) == 1 and list(totals.values()) == [-1]
    assert len(seen) == 3


@pytest.mark.parametrize("action", [3, 15, -1])
def test_an_illegal_action_loses(action):
    env = envs.gymnasium_env(piles=[3, 4, 5])
    env.reset()
    observation, reward, terminated, _, info = env.step(action)
    assert (observation.tolist(), reward, terminated, info["verdict"]) == ([3, 4, 5], -1, True, "illegal")


@pytest.mark.parametrize("opponent", ["random", "mcts:5", None])
def test_a_vector_of_one_board_is_the_single_environment(opponent):
    single = envs.gymnasium_env("lasker", opponent=opponent, pile_size=(1, 5))
    vector = envs.vector_env("lasker", opponent=opponent, pile_size=(1, 5), num_envs=1)
    assert (single.reset(seed=4)[0] == vector.reset(seed=4)[0]).all()
    for turn in range(60):
        action = random.Random(turn).choice(single.action_masks().nonzero()[0])
        observation, reward, terminated, _, info = single.step(action)
        observations, rewards, terminations, _, infos = vector.step([action])
        assert (infos["final_obs"][0] == observation).all() and (rewards[0], terminations[0]) == (reward, terminated)
        assert [infos[key][0] for key in ("verdict", "opponent_verdict")] == [info["verdict"], info["opponent_verdict"]]
        observation, info = single.reset() if terminated else (observation, info)
        assert (observations[0] == observation).all() and (infos["action_mask"][0] == info["action_mask"]).all()


def test_random_actions_win_as_often_as_exact_odds_say():
    exact = nimlab.tournament(["random", "noisy:0.5"], piles=[1, 2, 4], seats="fixed", exact=True, games=1)
    boards = envs.vector_env(piles=[1, 2, 4], opponent="noisy:0.5", num_envs=4000)
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(boards)
    env.reset(seed=1)
    first_results = np.zeros(4000)
    while not first_results.all():
        observations, rewards, *_ = env.step(boards.random_actions())
        assert observations in env.observation_space
        first_results = np.where(first_results == 0, rewards, first_results)
    assert (first_results == 1).mean() == pytest.approx(exact.pairings["exact_a_win_rate"][0], abs=0.03)


def test_a_function_as_opponent_forfeits_by_its_exception_and_leaves_random_alone():
    def fragile(piles, legal):
        return random.choice(legal) if piles != [1, 1] else 1 / 0

    env = envs.gymnasium_env(piles=[1, 2], opponent=fragile)
    state = random.getstate()
    env.reset()
    with pytest.warns(nimlab.NimlabWarning, match="(?s)in fragile.*ZeroDivisionError"):
        _, reward, _, _, info = env.step(2)
    assert reward == 1 and "ZeroDivisionError" in info["opponent_forfeit"] and random.getstate() == state


def test_a_policy_is_an_agent():
    env = envs.gymnasium_env("fibonacci", pile_size=(1, 6))
    agent = env.agent(lambda observation, mask: mask.argmax())
    run = nimlab.tournament([agent, "random"], "fibonacci", pile_size=(1, 6), games=20, keep="moves")
    assert run.standings["forfeits"].sum() == 0
    assert run.moves.filter(player="lambda")["move"].str.starts_with("take 1 ").all()


def test_labels_are_exact_for_any_layout():
    positions = np.random.default_rng(1).integers(0, 10**18, (5000, 6))
    for rows in (positions[:, ::2], np.asfortranarray(positions), (positions % 4).astype(np.uint8), positions[:0]):
        labels, wanted = envs.label("nim", rows), np.bitwise_xor.reduce(rows, axis=1)
        assert (labels.grundy == wanted).all() and (labels.won == (wanted > 0)).all()
    assert [part.tolist() for part in envs.label("misere", [[1, 1], [2, 2]])] == [[True, False], [-1, -1]]
