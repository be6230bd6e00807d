"""Each call gives what its command does."""

import pickle
from pathlib import Path
from xml.etree import ElementTree

import nimlab
import polars as pl
import pytest
from conftest import ROOT
from nimlab import Game
from polars.testing import assert_frame_equal

CLASS = ROOT / "examples/class"
AGENTS = ["random", "noisy:0.5"]


def match(**settings):
    return nimlab.tournament(AGENTS, "lasker", games=20, seed=3, **settings)


MATCH = "tournament random noisy:0.5 --variant lasker --games 20 --seed 3"

FRAMES = {
    "grundy --variant lasker --max 200": lambda: Game("lasker").grundy(200),
    "grundy --variant kayles --from 5 --losing": lambda: Game("kayles").grundy(start=5, losing=True),
    "grundy --variant kayles --misere --max 30": lambda: Game("kayles", misere=True).grundy(30),
    "grundy --variant moore:2 --pile-count 4 --max 2": lambda: Game("moore:2").grundy(2, pile_count=4),
    "grundy --from 999999999999999998 --max 10^18": lambda: Game().grundy(10**18, start=10**18 - 2),
    "grundy --variant kayles --max 5 --explain": lambda: Game("kayles").values(5).working().table,
    "solve --variant zero-move 3 5:1 --remoteness": lambda: Game("zero-move").solve([3, (5, 1)], remoteness=True).table,
    "pattern --all-octal 1 --max 500": lambda: nimlab.survey(octal=1, max=500).table,
    "quotient --variant 0.123": lambda: Game("0.123").quotient().table,
    MATCH: lambda: match().games,
    MATCH + " --pile-size 2-4 --pile-count 2 --only won": lambda: (
        match(pile_size=(2, 4), pile_count=2, only="won").games
    ),
    "grade greedy --pile-size 0-3 --seed 1": lambda: (
        nimlab.grade("greedy", pile_size=range(4), seed=1, keep_answers=True).answers
    ),
    f"report {CLASS}": lambda: nimlab.report(CLASS).games,
    f"report {CLASS} --standings": lambda: nimlab.report(CLASS).standings,
    f"report {CLASS} --learning": lambda: nimlab.report(CLASS).learning().table,
    f"report {CLASS} --moves": lambda: nimlab.report(CLASS, keep_moves=True).moves,
}

DOCUMENTS = {
    "solve 10^18 5 7 --explain": lambda: Game().solve([10**18, 5, 7], explain=True),
    "solve --variant kayles --variant nim 7 3": lambda: Game.sum(["kayles", Game()]).solve("7 3"),
    "grundy --variant wythoff --summary": lambda: Game("wythoff").values(),
    "grundy --misere --summary": lambda: Game(misere=True).values(),
    "prove --variant lasker": lambda: Game("lasker").prove(),
    "quotient --variant 0.123": lambda: Game("0.123").quotient(),
    MATCH + " --piles 2,3 --exact --seats fixed": lambda: match(piles=[2, 3], exact=True, seats="fixed"),
    MATCH + " --sprt --sprt-elo 0,400": lambda: match(sprt=(0, 400)),
    "grade qlearn:50 --train-pile-size 0-2 --sample 30 --balanced --repeats 2 --seed 1": lambda: nimlab.grade(
        "qlearn:50", train_pile_size="0-2", sample=30, balanced=True, repeats=2, seed=1
    ),
}

CHARTS = {
    "grundy --variant kayles": lambda: Game("kayles").values(),
    "grundy --variant wythoff": lambda: Game("wythoff").values(),
    "grundy --variant kayles --misere --max 20": lambda: Game("kayles", True).values(20),
    "solve 1 2": lambda: Game().solve([1, 2]),
    "prove --variant lasker": lambda: Game("lasker").prove(),
    "pattern --all-subtract 2 --up-to 5": lambda: nimlab.survey(subtract=2, up_to=5),
    MATCH: match,
    "grade greedy --seed 1": lambda: nimlab.grade(["greedy"], seed=1),
    f"report {CLASS}": lambda: nimlab.report(CLASS),
    f"report {CLASS} --learning": lambda: nimlab.report(CLASS).learning(),
}


@pytest.mark.parametrize("words", FRAMES)
def test_frames_are_the_commands_parquet(words, command):
    command(words, "--out rows.parquet")
    assert_frame_equal(FRAMES[words](), pl.read_parquet("rows.parquet"))


@pytest.mark.parametrize("words", DOCUMENTS)
def test_fields_are_the_commands_json(words, command):
    assert DOCUMENTS[words]().to_dict() == command(words, "--format json")


@pytest.mark.parametrize("words", CHARTS)
def test_charts_are_the_commands(words, command):
    command(words, "--plot chart.svg")
    result = CHARTS[words]()
    assert result.chart()._repr_svg_() == Path("chart.svg").read_text()
    assert result._repr_markdown_() and repr(result)


def test_a_run_has_all_its_tables_and_charts(command):
    run = match(keep="moves", record=4)
    printed = command(MATCH, "--format csv --moves-out moves.parquet --timeline game.svg --timeline-game 4")
    assert_frame_equal(run.standings, pl.read_csv(printed.encode()))
    assert_frame_equal(run.moves, pl.read_parquet("moves.parquet"))
    assert run.pairings.to_dicts() == run.to_dict()["pairings"]
    assert run.replay().chart().svg == Path("game.svg").read_text()
    assert len({ElementTree.canonicalize(run.chart(kind).svg) for kind in ("rates", "cross", "running")}) == 3


def test_runs_pass_between_python_and_the_command(command):
    match(shard=(1, 2)).save("1.json")
    command(MATCH, "--shard 2/2 --out 2.json")
    merged = nimlab.open_tournament(["2.json", "1.json"])
    assert_frame_equal(merged.games, match().games)
    merged.save("merged.json")
    match(keep="standings").save("standings.json")
    nimlab.open_tournament("standings.json").save("again.json")
    for files in ("1.json 2.json", "merged.json", "standings.json", "again.json"):
        assert command("report", files, "--format json") == match().to_dict() == merged.to_dict()
    command(MATCH, "--out games.parquet")
    with pytest.raises(nimlab.InputError, match="JSON"):
        nimlab.open_tournament("games.parquet")


def test_a_game_is_saved_resumed_and_replayed(command):
    sitting = nimlab.play([3, 4, 5], "lasker", first="human:Ann", seed=1, record="game.json")
    assert "take" in sitting.hint() or "split" in sitting.hint()
    sitting.move("split 3 into 2 3")
    before = sitting.position
    sitting.move(Game("lasker").moves(before)[0].result)
    assert sitting.undo() and sitting.position == before == nimlab.play(resume="game.json").position
    finished = nimlab.play(resume="game.json", first="random")
    review = nimlab.replay("game.json")
    assert review.to_dict() == finished.review().to_dict() == command("replay game.json --format json")
    assert (review.start, review.winner) == ([3, 4, 5], finished.winner)


def test_a_certificate_passes_the_commands_check(command):
    Game.take("k <= 2").prove().save_certificate("proof.json")
    assert command("prove --check proof.json --format json")["status"] == "proved"


def test_results_and_charts_are_saved_by_extension():
    answer = Game().solve([1, 2])
    for name, opening in [("a.md", answer.to_markdown()), ("a.tex", answer.to_latex()), ("a.json", '{"variant"')]:
        answer.save(name)
        assert Path(name).read_text().startswith(opening)
    for name, opening in [("a.png", b"\x89PNG"), ("a.pdf", b"%PDF")]:
        answer.chart().save(Path(name))
        assert Path(name).read_bytes().startswith(opening)


def test_patterns_as_code_and_in_misere_play():
    names = {}
    exec(Game("kayles").pattern().code(), names)
    assert [names["grundy"](n) for n in range(101)] == Game("kayles").grundy()["grundy"].to_list()
    assert Game("subtract:1,2", misere=True).pattern().period == 3


def test_a_game_can_be_sent_to_another_process():
    for game in (Game("lasker", misere=True), Game.take("k < 3"), Game.from_moves(range), Game.sum(["nim", Game()])):
        copy = pickle.loads(pickle.dumps(game))
        assert (str(copy), copy.moves([3, 4])) == (str(game), game.moves([3, 4]))
