"""The answers to questions about a game."""

from dataclasses import dataclass, field
from typing import Literal

from . import _nimlab
from ._positions import Move, Path, Position
from ._results import Chart, Tabled

Convention = Literal["normal", "misere"]
Status = Literal["proved", "conjectured", "unknown"]


class Working(Tabled):
    """How each value of a table comes about: every move, what it leaves, what that is worth, and the mex."""


class Values(Tabled):
    """A table of Grundy values, from `Game.values`. It prints with its pattern.

    >>> values = Game("kayles").values(100)
    >>> values.max_value, values.max_value_at, values.table.height
    (8, [27], 101)
    """

    variant: str
    convention: Convention
    max_value: int | None
    max_value_at: Position | None
    """The first heap, or position, with the largest value."""
    last_value: int | None

    def working(self) -> Working:
        """Works each value out."""
        return Working(self._answer.part())

    def chart(self) -> Chart:
        """The values against the heap, or a map of the positions where piles are coupled."""
        return Chart(self._answer)


@dataclass(frozen=True)
class Refutation:
    """A move from a lost position, and the winning answer to it."""

    words: str = field(metadata={"key": "move"})
    result: Position
    reply_words: str | None = field(metadata={"key": "reply_move"})
    reply: Position | None


class Solution(Tabled):
    """Who wins a position, and how, from `Game.solve`.

    >>> answer = Game("nim").solve([1, 1], explain=True)
    >>> answer.winner, answer.status, answer.grundy, answer.refutations[0].reply
    ('second', 'proved', 0, [0, 0])
    """

    variant: str
    convention: Convention
    position: Position
    winner: Literal["first", "second"]
    status: Status
    winner_status: Status
    """A theorem may prove the winner, and leave the value to a conjecture."""
    grundy: int | None
    """None in misère play, and where only the winner is known."""
    method: str
    winning_moves: list[Move]
    more_moves: bool
    """Whether there are, or may be, more winning moves than those listed."""
    winning_move_count: int | None
    remoteness: int | None
    """With `remoteness=True`: the moves left when the winner hurries and the loser delays."""
    working: list[str] | None
    """With `explain=True`: the steps to the answer."""
    refutations: list[Refutation] | None
    """With `explain=True`, for a lost position."""

    def chart(self) -> Chart:
        """The game graph of a small position."""
        return Chart(self._answer)


class Pattern(Tabled):
    """The period or the formula of a game's values, from `Game.pattern`.

    From heap `preperiod` on, G(n + period) = G(n) + saltus.

    >>> found = Game("lasker").pattern()
    >>> found.kind, found.period, found.saltus, found.status
    ('arithmetic', 4, 4, 'proved')
    """

    variant: str
    convention: Convention
    kind: str
    preperiod: int | None
    period: int | None
    saltus: int | None
    status: Status
    checked_to: int
    description: str

    def code(self, language: Literal["python", "cpp"] = "python") -> str:
        """The pattern as a function to paste, under a comment that says how sure it is."""
        return self._answer.text(language)


class Survey(Tabled):
    """The patterns of many games, from `nimlab.survey`. Its `table` has a row a game."""

    games: int
    proved: int

    def chart(self) -> Chart:
        """The periods against the games' amounts or digits."""
        return Chart(self._answer)


class Proof(Tabled):
    """The verdict on a statement about piles of every size, from `Game.prove`.

    >>> verdict = Game("subtract:1-3").prove(losing="n % 3 == 0")
    >>> verdict.status, verdict.counterexample
    ('refuted', [3])
    """

    variant: str
    convention: Convention
    status: Literal["proved", "refuted", "unknown"]
    statement: str | None
    counterexample: Position | None
    reason: str | None
    """Why the status is unknown."""
    first_lost: list[Position] | None
    steps: int

    def save_certificate(self, path: Path) -> None:
        """Saves the proof with its rules, for `check_certificate` or `nimlab prove --check`."""
        self._answer.save_text("certificate", path)

    def chart(self) -> Chart:
        """The automaton that the proof is about."""
        return Chart(self._answer)


def check_certificate(path: Path, *, steps: int | None = None) -> Proof:
    """Decides a saved proof again, from the rules inside it. One that does not hold raises `InputError`.

    >>> Game("wythoff").prove().save_certificate("wythoff.json")
    >>> nimlab.check_certificate("wythoff.json").status
    'proved'
    """
    return Proof(_nimlab.check_certificate(locals()))


@dataclass(frozen=True)
class Generator:
    """A generator of a quotient, and the pile that it stands for."""

    name: str
    pile: Position


@dataclass(frozen=True)
class Presentation:
    """A quotient's generators, and the relations among them."""

    generators: list[Generator]
    relations: list[str]


class Quotient(Tabled):
    """A misère quotient, from `Game.quotient`: the algebra that says who wins every sum of heaps.

    >>> quotient = Game("0.123").quotient()
    >>> quotient.order, quotient.p_count, quotient.complete
    (20, 5, True)
    """

    variant: str
    order: int
    p_count: int
    complete: bool
    """Whether it is proved for every heap, and not only up to `last_heap`."""
    last_heap: int
    stopped_by: str | None
    """The limit that ended the search."""
    preperiod: int | None
    period: int | None
    presentation: Presentation
    p_portion: list[str]
    """The elements that are lost for the player to move."""
    heap_map: list[str]
