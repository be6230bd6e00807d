"""Python's functions as agents and as rules."""

import itertools
import random
import threading
from pathlib import Path

import nimlab
import numpy as np
import pytest
from nimlab import Game
from polars.testing import assert_frame_equal

GAMBLER = """
import random

def move(piles, legal):
    return random.choice(legal)
"""


def test_a_function_plays_the_games_that_its_file_does():
    Path("gambler.py").write_text(GAMBLER)
    exec(GAMBLER, names := {})
    random.seed(1)
    state, numpy_state = random.getstate(), np.random.get_state()[1].copy()
    runs = [
        nimlab.tournament({"own": agent, "other": "greedy"}, "lasker", games=30, seed=5, keep="moves")
        for agent in (names["move"], "python:gambler.py")
    ]
    assert_frame_equal(runs[0].moves, runs[1].moves)
    assert random.getstate() == state and (np.random.get_state()[1] == numpy_state).all()


def test_an_exception_forfeits_that_game_and_is_reported_with_its_traceback():
    def divide(piles):
        return 1 // (piles[0] - 1)

    def fragile(piles):
        divide(piles)
        return [0]

    with pytest.warns(nimlab.NimlabWarning, match="(?s)fragile forfeited.*in divide.*ZeroDivisionError") as warned:
        run = nimlab.tournament([fragile, "random"], starts=[[1], [2]], seats="fixed", games=4)
    assert run.games["ending"].to_list() == ["crash", "win"] * 2
    assert "ZeroDivisionError" in run.games["forfeit"][0] and "ZeroDivisionError" in repr(run)
    assert "1 // (piles[0] - 1)" in run.tracebacks["fragile"] and warned[0].filename == __file__


def test_agents_of_one_name_are_told_apart():
    with pytest.warns(nimlab.NimlabWarning):
        marks = nimlab.grade([lambda piles: [0], lambda piles: exit()], positions=[[3]])
    assert list(marks.tracebacks) == ["lambda#2"] and marks.summary["accuracy"].to_list() == [1, 0]


@pytest.mark.parametrize("result", [None, [], [3, 4], [9, 4], [-1, 4], [2.5, 4], "take", itertools.repeat("x", 2), {}])
def test_anything_but_a_move_forfeits(result):
    run = nimlab.tournament([lambda piles: result, "random"], piles=[3, 4], seats="fixed", games=1)
    assert run.games["ending"].to_list() == ["illegal_move"]


def test_a_function_gets_its_games_in_order_on_the_calling_thread_and_may_call_nimlab():
    game, seen = Game("zero-move"), []

    def perfect(piles, states):
        seen.append((threading.get_ident(), piles))
        position = nimlab.Position(piles, states)
        return (game.solve(position).winning_moves or game.moves(position))[0].result

    run = nimlab.tournament([perfect, "random"], game, games=40, seed=1, keep="moves")
    assert run.standings.row(0, named=True).items() >= {"blunders": 0, "forfeits": 0}.items()
    shown = run.moves.filter(player="perfect")["before"]
    assert seen == [(threading.get_ident(), game.solve(before).position) for before in shown]


def kayles(n):
    return [[a, n - k - a] for k in (1, 2) for a in range(n - k + 1)]


def zero_move(n, state):
    yield from ([(left, state)] for left in range(n))
    if n and not state:
        yield [(n, 1)]


def wythoff(piles):
    a, b = piles
    return [[a - i, b - j] for i in range(a + 1) for j in range(b + 1) if (i == j) != (i * j == 0)]


@pytest.mark.parametrize("misere", [False, True])
def test_rules_in_python_give_the_built_in_games(misere):
    for own, name in [
        (Game.from_moves(kayles, misere=misere), "kayles"),
        (Game.from_moves(zero_move, misere=misere), "zero-move"),
        (Game.from_position_moves(wythoff, pile_count=2, misere=misere), "wythoff"),
        (Game.take(lambda n, k: True, split=lambda a, b: True, misere=misere), "lasker"),
    ]:
        built_in, positions = Game(name, misere), list(itertools.product(range(7), repeat=2))
        assert own.grundy(8)["grundy"].equals(built_in.grundy(8)["grundy"])
        assert own.solve_all(positions)["winner"].equals(built_in.solve_all(positions)["winner"])
        run = nimlab.tournament(["optimal", "random"], own, pile_size=(1, 6), only="won", seats="fixed", games=20)
        assert run.standings["wins"].to_list() == [20, 0]


def test_options_beyond_one_batch_and_positions_that_do_not_exist():
    assert len(Game.from_moves(lambda n: range(n) if n == 9000 else []).moves([9000])) == 9000
    descending = Game.from_position_moves(wythoff, is_position=lambda piles: piles[0] >= piles[1])
    assert [move.result for move in descending.moves([2, 1])] == [[1, 0], [1, 1], [2, 0]]


def test_an_exception_in_rules_is_raised_as_it_is_and_harms_nothing():
    def moves(n):
        if n == 5:
            raise KeyError("five")
        return range(n)

    game = Game.from_moves(moves)
    for call in (lambda: game.grundy(9), lambda: game.solve([6]), lambda: nimlab.tournament(["random"] * 2, game)):
        with pytest.raises(KeyError, match="five") as raised:
            call()
        assert raised.traceback[-1].name == "moves"
    assert game.solve([4]).grundy == 4


@pytest.mark.parametrize(
    ("message", "moves"),
    [
        ("cycle", lambda n: [n] if n else []),
        ("moving from 0.* negative", lambda n: [n - 1]),
        ("`None` is not a list", lambda n: None),
        ("more than", lambda n: itertools.repeat(0) if n else []),
    ],
)
def test_bad_rules_are_refused(message, moves):
    with pytest.raises(nimlab.InputError, match=message):
        Game.from_moves(moves).grundy(3)
