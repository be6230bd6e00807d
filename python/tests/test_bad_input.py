import itertools
import os

import nimlab
import numpy as np
import polars as pl
import pytest
from nimlab import Game, envs

NIM, TWO = Game(), ["random", "greedy"]

REFUSALS = [
    ("did you mean", lambda: Game("laskr")),
    ("variant: `7` is not text|`7` is not a game", lambda: Game(7)),
    ("misere: .* True or False", lambda: Game("nim", misere="no")),
    ("k <=", lambda: Game.take("k <=")),
    ("both", lambda: Game.take("k < 2", split=lambda a, b: True)),
    ("not a function", lambda: Game.from_moves("n - 1")),
    ("absent.lua", lambda: Game.read_lua("absent.lua")),
    ("`-1` .* negative", lambda: NIM.solve([3, -1])),
    ("`2.5`", lambda: NIM.solve([2.5])),
    ("float", lambda: NIM.solve([1e18 + 1])),
    ("10\\^18", lambda: NIM.solve([10**18 + 1])),
    ("too large", lambda: NIM.solve([10**30])),
    ("`None`", lambda: NIM.solve(None)),
    ("list of piles", lambda: NIM.solve(7)),
    ("no piles", lambda: NIM.solve([])),
    ("more than", lambda: NIM.solve(itertools.count())),
    ("state", lambda: NIM.solve([(3, 1)])),
    ("2 piles|two piles", lambda: Game("wythoff").solve([1, 2, 3])),
    ("item 1", lambda: NIM.solve_all([[1], [-1]])),
    ("empty", lambda: NIM.solve_all([])),
    ("moves to list", lambda: NIM.moves([10**18] * 1000)),
    ("max: `-1`", lambda: NIM.grundy(-1)),
    ("rows", lambda: NIM.grundy(10**12)),
    ("rows", lambda: NIM.values(10**12).table),
    ("past the last", lambda: NIM.grundy(5, start=6)),
    ("coupled", lambda: NIM.grundy(pile_count=2)),
    ("pile_count", lambda: Game("moore:2").grundy(pile_count=0)),
    ("pile", lambda: Game("wythoff").pattern()),
    ("pile", lambda: Game("wythoff", misere=True).pattern()),
    ("infinite", lambda: NIM.quotient()),
    ("not both", lambda: NIM.prove(losing="n == 0", value="n")),
    ("nothing was proved", lambda: NIM.prove(losing="n == 1").save_certificate("no.json")),
    ("no game", lambda: nimlab.survey()),
    ("up_to", lambda: nimlab.survey(subtract=2)),
    ("write_csv", lambda: NIM.solve([1]).save("answer.csv")),
    (".svg", lambda: NIM.solve([1]).chart().save("chart.gif")),
    ("absent", lambda: NIM.solve([1]).save("absent/answer.json")),
    ("2 to", lambda: nimlab.tournament(["random"])),
    ("did you mean", lambda: nimlab.tournament(["random", "optimla"])),
    ("item 1: `3`", lambda: nimlab.tournament(["random", 3])),
    ("`0` games", lambda: nimlab.tournament(TWO, games=0)),
    ("not both", lambda: nimlab.tournament(TWO, piles=[1], pile_size=(1, 5))),
    ("tuple", lambda: nimlab.tournament(TWO, pile_size=[1, 5])),
    ("smaller bound", lambda: nimlab.tournament(TWO, pile_size=(5, 1))),
    ("allow_equal", lambda: nimlab.tournament(TWO, pile_size=(1, 2))),
    ("item 0", lambda: nimlab.tournament(TWO, starts=[3, 4, 5])),
    ("`swap` or `fixed`", lambda: nimlab.tournament(TWO, seats="left")),
    ("seed", lambda: nimlab.tournament(TWO, shard=(1, 2))),
    ("kept", lambda: nimlab.tournament(TWO, games=10**9, keep="games")),
    ('keep="moves"', lambda: nimlab.tournament(TWO, games=2).moves),
    ("sample", lambda: nimlab.grade(TWO, balanced=True)),
    ("empty", lambda: nimlab.grade(TWO, pile_size=[])),
    ("absent", lambda: nimlab.replay("absent.txt")),
    ("absent", lambda: nimlab.open_tournament("absent.json")),
    ("pile", lambda: nimlab.play([1, 2]).move("take 3 from pile 1")),
    ("actions", lambda: envs.gymnasium_env(piles=[10**6])),
    ("no start has a move", lambda: envs.gymnasium_env(piles=[0])),
    ("boards", lambda: envs.vector_env(num_envs=0)),
    ("reset", lambda: envs.gymnasium_env().step(0)),
    ("an action", lambda: envs.gymnasium_env().step(0.5)),
    ("one action", lambda: envs.vector_env(num_envs=2).step([0])),
    ("outside", lambda: envs.gymnasium_env(piles=[2]).move(0, [3])),
    ("integers", lambda: envs.label("nim", [[1.5]])),
    ("negative", lambda: envs.label("nim", [[-1]])),
    ("length", lambda: envs.label("nim", [[1], [1, 2]])),
    ("10\\^18", lambda: envs.label("nim", np.array([[1], [2**63]], np.uint64))),
]


@pytest.mark.parametrize(("message", "call"), REFUSALS)
def test_bad_input_is_a_value_error_that_names_the_cause(message, call):
    with pytest.raises(nimlab.InputError, match=message) as raised:
        call()
    assert isinstance(raised.value, ValueError) and os.listdir() == []


def test_a_limit_says_what_it_allows():
    with pytest.raises(nimlab.LimitError) as raised:
        NIM.solve([10**18 + 1])
    assert raised.value.most == 10**18


def test_a_position_may_come_in_any_usual_form():
    forms = [(3, 4, 5), "3,4,5", range(3, 6), np.array([3, 4, 5], np.uint8), [3.0, 4, "5"], pl.Series([3, 4, 5])]
    assert all(NIM.solve(form).position == [3, 4, 5] for form in forms)
    for rows in (np.array([[1, 2], [3, 3]]), pl.DataFrame({"a": [1, 3], "b": [2, 3]})):
        assert NIM.solve_all(rows)["position"].to_list() == ["1 2", "3 3"]
