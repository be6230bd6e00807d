"""Single games: played here, saved, or typed on a sheet."""

from collections.abc import Iterable
from functools import cached_property

import polars as pl

from . import _nimlab
from ._errors import warn
from ._game import Game
from ._positions import Path, Piles, Position, paths_of, position
from ._results import Chart, Result, Tabled
from ._theory import Convention


class Review(Tabled):
    """A game with a verdict on each move. Its `table` has a row a move."""

    variant: str
    convention: Convention
    players: list[str]
    start: Position
    ending: str
    winner: str | None

    def chart(self, *, values: bool = False) -> Chart:
        """The timeline, with each position's Grundy value if `values`."""
        return Chart(self._answer, "values" if values else "")


def replay(path: Path, game: Game | str | None = None, *, misere: bool = False, label: str | None = None) -> Review:
    """Reviews a saved game, or a typed one: text, CSV, `.xlsx` or `.ods`, with a position or a move on each line.

    `game` and `misere` serve where the file does not name its rules. `label` picks one of several games.

    >>> _ = pathlib.Path("game.txt").write_text("1 2\\n0 2\\n0 0\\n")
    >>> nimlab.replay("game.txt").table["verdict"].to_list()
    ['blunder', 'winning']
    """
    answer, notes = _nimlab.replay(locals())
    warn(notes)
    return Review(answer)


def read_positions(path: Path, game: Game | str | None = None, *, misere: bool = False) -> list[Position]:
    """The positions in a text file or a sheet with one a line.

    >>> _ = pathlib.Path("starts.csv").write_text("a,b\\n1,2\\n3,5\\n")
    >>> nimlab.read_positions("starts.csv")
    [[1, 2], [3, 5]]
    """
    positions, notes = _nimlab.read_positions(locals())
    warn(notes)
    return [position(text) for text in positions]


class Learning(Tabled):
    """Who learnt: the accuracy of the class, its groups and its players, game by game."""

    def chart(self) -> Chart:
        """The learning curve."""
        return Chart(self._answer)


class Report(Result):
    """The results of many games, from `report`."""

    @cached_property
    def games(self) -> pl.DataFrame:
        """A row a game."""
        return self._answer.frame("games")

    @cached_property
    def standings(self) -> pl.DataFrame:
        """A row a player."""
        return self._answer.frame("standings")

    @cached_property
    def moves(self) -> pl.DataFrame:
        """A row a move, with the help that was used. It needs `keep_moves=True`."""
        return self._answer.frame("moves")

    def learning(self) -> Learning:
        """Who learnt."""
        return Learning(self._answer.part())

    def chart(self) -> Chart:
        """The players' win rates."""
        return Chart(self._answer)


def report(
    paths: Path | Iterable[Path],
    game: Game | str | None = None,
    *,
    misere: bool = False,
    skip_unreadable: bool = False,
    keep_moves: bool = False,
) -> Report:
    """Tabulates saved or typed games, from files and folders. For a tournament's files see `open_tournament`.

    >>> _ = nimlab.play([3, 4, 5], first="optimal", second="random", record="one.json")
    >>> nimlab.report("one.json").standings.select("player", "wins").rows()
    [('optimal', 1), ('random', 0)]
    """
    return Report(_nimlab.report({**locals(), "paths": paths_of(paths)}))


class Sitting:
    """A game in progress, from `play`. Agents move as soon as it is their turn."""

    def __init__(self, native: _nimlab.Sitting) -> None:
        self._native = native
        native.go_on()

    @property
    def position(self) -> Position:
        """The piles as they stand."""
        return position(self._native.state()[0])

    @property
    def winner(self) -> str | None:
        """The winner's name; None while the game goes on."""
        return self._native.state()[1]

    def move(self, move: Piles) -> Position:
        """Makes a person's move, as in "take 2 from pile 1" or by the piles that it leaves. Gives the next position."""
        self._native.play(locals())
        self._native.go_on()
        return self.position

    def hint(self) -> str:
        """A winning move, and the reason in brief. The record notes that it was asked for."""
        hint = self._native.hint()
        self._native.go_on()
        return hint

    def undo(self) -> bool:
        """Goes back to before a person's last move. False where there is none."""
        is_undone = self._native.undo()
        self._native.go_on()
        return is_undone

    def review(self) -> Review:
        """The verdicts on the moves so far."""
        return Review(self._native.review())

    def __repr__(self) -> str:
        return f"<Sitting at {self.position}" + (f": {self.winner} wins>" if self.winner else ">")


def play(
    piles: Piles | None = None,
    game: Game | str | None = None,
    *,
    first: str | None = None,
    second: str | None = None,
    seed: int | None = None,
    record: Path | None = None,
    resume: Path | None = None,
) -> Sitting:
    """Begins a game. A player is "human", "human:NAME" or an agent's name; by default "human" meets "optimal".

    `record` names a new file to which the game is saved after each move, and `resume` one to go on from.

    >>> sitting = nimlab.play([1, 3])
    >>> sitting.move("take 1 from pile 2")
    [1, 1]
    >>> sitting.move([0, 1]), sitting.winner
    ([0, 0], 'optimal')
    """
    second = "optimal" if second is None and resume is None else second
    return Sitting(_nimlab.Sitting(locals()))
