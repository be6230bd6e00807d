"""Tournaments between agents, and examinations of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import polars as pl

from . import _nimlab
from ._agents import Agent, Agents, Function, entrants, generators_kept
from ._errors import warn
from ._game import Game
from ._positions import Path, Piles, Range, paths_of
from ._records import Review
from ._results import Chart, Result
from ._theory import Convention


@dataclass(frozen=True)
class Disqualified:
    """An entry that could not start."""

    name: str
    cause: str


@dataclass(frozen=True)
class SequentialTest:
    """Where the test stands: `decision` is `h0`, `h1` or, while `llr` is within `bound` of 0, undecided."""

    llr: float
    bound: float
    decision: str


class Contest(Result):
    variant: str
    convention: Convention
    seed: int
    """The one given, or else the one picked. With it the run can be repeated."""
    disqualified: list[Disqualified]

    def __init__(self, answer: _nimlab.Answer, agents: Sequence[str | Function] = ()) -> None:
        super().__init__(answer)
        fields = self.to_dict()
        names = [row["name"] for row in fields.get("agents", [])] or [row["agent"] for row in fields["grades"]]
        self.tracebacks: dict[str, str] = {
            name: agent.first_traceback
            for name, agent in zip(dict.fromkeys(names), agents, strict=False)
            if isinstance(agent, Function) and agent.first_traceback
        }
        """For each function that raised an exception, the traceback of its first."""
        warn(f"{name} forfeited by an exception; the first time:\n{text}" for name, text in self.tracebacks.items())


class Tournament(Contest):
    """The results of `tournament`. `save("run.json")` writes a file for `open_tournament` and `nimlab report`."""

    starts: str
    complete: bool
    """False for a shard, and for the file of a run that was stopped."""
    graded: bool
    """False where the game is too large to tell blunders."""
    sprt: SequentialTest | None

    @cached_property
    def standings(self) -> pl.DataFrame:
        """A row an agent: wins, win rate with its 95% interval, Elo, blunders, forfeits."""
        return self._answer.frame("standings")

    @cached_property
    def pairings(self) -> pl.DataFrame:
        """A row a pairing."""
        return self._answer.frame("pairings")

    @cached_property
    def games(self) -> pl.DataFrame:
        """A row a game. A run of more than 100,000 needs `keep="games"`."""
        return self._answer.frame("games")

    @cached_property
    def moves(self) -> pl.DataFrame:
        """A row a move, with its verdict. It needs `keep="moves"`."""
        return self._answer.frame("moves")

    def replay(self) -> Review:
        """One game, move by move: the first, or the one that `record` named."""
        return Review(self._answer.part())

    def chart(self, kind: Literal["rates", "cross", "running"] = "rates") -> Chart:
        """The win rates, the cross-table, or the running win rate."""
        return Chart(self._answer, kind)


def tournament(
    agents: Agents = (),
    game: Game | str = "nim",
    *,
    games: int = 1000,
    seed: int | None = None,
    piles: Piles | None = None,
    starts: Iterable[Piles] | None = None,
    pile_count: Range | None = None,
    pile_size: Range | None = None,
    allow_equal: bool = False,
    only: Literal["won", "lost"] | None = None,
    same_starts: bool = False,
    seats: Literal["swap", "fixed"] = "swap",
    against: str | None = None,
    exact: bool = False,
    sprt: tuple[float, float] | None = None,
    sprt_error: float = 0.05,
    keep: Literal["standings", "games", "moves"] | None = None,
    record: int | None = None,
    shard: tuple[int, int] | None = None,
    checkpoint: Path | None = None,
    train_pile_size: Range | None = None,
    train_pile_count: Range | None = None,
    train_positions: Iterable[Piles] | None = None,
    entries: Path | None = None,
    move_time: float | None = None,
    handshake_time: float | None = None,
    one_process: bool = False,
    logs: Path | None = "nimlab-logs",
) -> Tournament:
    """Plays a round robin of so many `games` a pairing, each start from both seats, and grades every move.

    An agent is a name, or a function that returns the piles after its move. A dictionary gives them labels.

    >>> def cautious(piles):
    ...     piles[piles.index(max(piles))] -= 1
    ...     return piles
    >>> run = nimlab.tournament([cautious, "optimal"], piles=[3, 4, 5], games=100, seed=1)
    >>> run.standings.select("name", "wins").rows()
    [('cautious', 0), ('optimal', 100)]

    Args:
        piles, starts: The one start, or a list to take in turn. Otherwise starts are drawn: `pile_count` (3) piles
            of `pile_size` (1 to 15), unequal unless `allow_equal`.
        only: Keeps the starts that the first player can win, or the others.
        same_starts: Gives every pairing the same starts.
        seats: With "fixed", the agent named earlier always begins.
        against: Plays only the pairings with this agent.
        exact: Adds each pairing's true win rate, where both agents' odds are known.
        sprt: Stops a match of two once the first's lead in Elo is shown to be one of these, such as `(0, 20)`.
        keep: The rows to keep. By default those of the games, up to 100,000.
        record: The number of the game that `replay()` shows.
        shard: `(2, 5)` plays the second of five shares. Save each, and merge them with `open_tournament`.
        checkpoint: A file from which the same call goes on after Ctrl-C or a kill.
        train_pile_size, train_pile_count, train_positions: Where `qlearn` practises, if not on the starts.
        entries: A folder of `.py` and `.R` agents.
        move_time, handshake_time, one_process, logs: For agents that are files or programs; times are in seconds.
    """
    arguments, entered = dict(locals()), entrants(agents)
    with generators_kept():
        return Tournament(_nimlab.tournament({**arguments, "agents": entered}), entered)


def open_tournament(paths: Path | Iterable[Path]) -> Tournament:
    """Reads a run from the JSON that `save` or the command's `--out` wrote, or merges the files of its shards.

    >>> for share in (1, 2):
    ...     nimlab.tournament(["random", "greedy"], seed=1, shard=(share, 2)).save(f"{share}.json")
    >>> nimlab.open_tournament(["1.json", "2.json"]).games.height
    1000
    """
    return Tournament(_nimlab.open_tournament({"paths": paths_of(paths)}))


class Grading(Contest):
    """The results of `grade`."""

    @cached_property
    def summary(self) -> pl.DataFrame:
        """A row for each agent and board: its accuracy with a 95% interval, beside chance."""
        return self._answer.frame("summary")

    @cached_property
    def by_size(self) -> pl.DataFrame:
        """The same for each band of sizes."""
        return self._answer.frame("by_size")

    @cached_property
    def answers(self) -> pl.DataFrame:
        """A row for each position shown, with its labels and the agent's move. It needs `keep_answers=True`."""
        return self._answer.frame("answers")

    def chart(self, by: Literal["counters", "board", "playouts", "training", "depth"] | None = None) -> Chart:
        """The accuracy, by default against the board where there are several, and else against the counters."""
        return Chart(self._answer, by or "")


def grade(
    agents: Agent | Agents = (),
    game: Game | str = "nim",
    *,
    seed: int | None = None,
    pile_count: Range | list[Range] | None = None,
    pile_size: Range | list[Range] | None = None,
    positions: Iterable[Piles] | None = None,
    sample: int | None = None,
    balanced: bool = False,
    repeats: int = 1,
    keep_answers: bool = False,
    all_winning_moves: bool = False,
    train_pile_size: Range | None = None,
    train_pile_count: Range | None = None,
    train_positions: Iterable[Piles] | None = None,
    entries: Path | None = None,
    move_time: float | None = None,
    handshake_time: float | None = None,
    one_process: bool = False,
    logs: Path | None = "nimlab-logs",
) -> Grading:
    """Examines agents on the same positions: how often each finds a winning move where there is one.

    >>> nimlab.grade("optimal", pile_size=[(0, 3), (0, 7)]).summary.select("positions", "accuracy").rows()
    [(64, 1.0), (512, 1.0)]

    Args:
        pile_count, pile_size: A board is all positions of so many piles (3) of such sizes (0 to 9). A list gives
            several boards.
        positions: These positions instead.
        sample: Draws so many positions of each board; if `balanced`, half of them won.
        repeats: Holds the exam, training included, under so many seeds.
        keep_answers: Keeps a row a position; with `all_winning_moves` it lists every one.

    The rest is as in `tournament`.
    """
    arguments, entered = dict(locals()), entrants(agents)
    with generators_kept():
        return Grading(_nimlab.grade({**arguments, "agents": entered}), entered)
