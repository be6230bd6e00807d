"""A game, and the questions that it answers."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self, TypeAlias

import polars as pl

from . import _nimlab
from ._agents import name_of, parameters_of
from ._errors import InputError, warn
from ._positions import Move, Path, Piles, position
from ._theory import Pattern, Proof, Quotient, Solution, Survey, Values

Condition: TypeAlias = str | Callable[[int, int], object]


class Game:
    """A rule set, and who wins at the end: with `misere`, whoever makes the last move loses.

    `variant` is a name such as `"lasker"`, `"0.77"` or `"subtract:1,3,4"`; `nimlab.catalogue()` lists them.

    >>> Game("kayles", misere=True)
    <Game: Kayles (0.77), misère play>
    """

    name: str
    rule: str
    """What a move is, in one sentence."""
    misere: bool

    def __init__(self, variant: str = "nim", misere: bool = False) -> None:
        self.__setstate__({"kind": "variant", "variant": variant, "misere": misere})

    def __setstate__(self, recipe: dict[str, Any]) -> None:
        self._recipe, self._native = recipe, _nimlab.Game(recipe)
        self.name, self._title, self.rule, self.misere = self._native.about()

    def __getstate__(self) -> dict[str, Any]:
        return self._recipe

    def __str__(self) -> str:
        return self._title

    def __repr__(self) -> str:
        return f"<Game: {self}>"

    @classmethod
    def _of(cls, kind: str, misere: bool, **recipe: object) -> Self:
        game = cls.__new__(cls)
        game.__setstate__({"kind": kind, "misere": misere, **recipe})
        return game

    @classmethod
    def take(cls, condition: Condition, *, split: Condition | None = None, misere: bool = False) -> Self:
        """k counters may be taken from a pile of n where `condition` holds. With `split`, that move is allowed too.

        The condition is Lua in `n` and `k`, which is fast and can be proved about, or a function of the two.

        >>> Game.take("k <= n // 2").grundy(6)["grundy"].to_list()
        [0, 0, 1, 0, 2, 1, 3]
        >>> Game.take(lambda n, k: k <= n // 2).solve([7]).winner
        'second'
        """
        return cls._of_conditions(condition, split, misere)

    @classmethod
    def split(cls, condition: Condition, *, misere: bool = False) -> Self:
        """A pile may be split into a ≤ b where `condition` holds: Lua in `a`, `b` and `n`, or a function of a and b.

        >>> Game.split("a != b").moves([4])
        [Move(words='split pile 1 into 1 and 3', result=[1, 3])]
        """
        return cls._of_conditions(None, condition, misere)

    @classmethod
    def _of_conditions(cls, take: Condition | None, split: Condition | None, misere: bool) -> Self:
        if not callable(take) and not callable(split):
            return cls._of("conditions", misere, take=take, split=split)
        if not all(condition is None or callable(condition) for condition in (take, split)):
            raise InputError("write both conditions in Lua, or both as functions")
        return cls.from_moves(_Conditions(take, split), name=name_of(take or split), misere=misere)

    @classmethod
    def from_lua(cls, text: str, *, name: str = "rules.lua", misere: bool = False) -> Self:
        """The game of a Lua script whose `moves(n, state)` or `position_moves(a, b, …)` calls `leave` for each move.

        >>> Game.from_lua("function moves(n) if n > 1 then leave(n - 2) end end").pattern().period
        4
        """
        return cls._of("script", misere, text=text, name=name)

    @classmethod
    def read_lua(cls, path: Path, *, misere: bool = False) -> Self:
        """Like `from_lua`, for a script in a file."""
        return cls._of("file", misere, path=path)

    @classmethod
    def from_moves(
        cls, moves: Callable[..., Iterable[int | Piles]], *, name: str | None = None, misere: bool = False
    ) -> Self:
        """A game of independent piles. `moves(n)` gives what each move leaves of a pile: a size, or a split's parts.

        With a parameter called `state` it also gets what the pile remembers, and `[(n, 1)]` leaves a pile in state 1.

        >>> def lasker(n):
        ...     yield from range(n)
        ...     yield from ([a, n - a] for a in range(1, n))
        >>> Game.from_moves(lasker).grundy(4)["grundy"].to_list()
        [0, 1, 2, 4, 3]
        """
        return cls._of_function("piles", moves, name, misere)

    @classmethod
    def from_position_moves(
        cls,
        moves: Callable[[list[int]], Iterable[Piles]],
        *,
        pile_count: int | None = None,
        is_position: Callable[[list[int]], object] | None = None,
        name: str | None = None,
        misere: bool = False,
    ) -> Self:
        """A game of coupled piles. `moves(piles)` gives each next position, with as many piles.

        `pile_count` fixes their number, and `is_position` says which lists of sizes exist.

        >>> def king(piles):
        ...     a, b = piles
        ...     return [step for step in ([a - 1, b], [a, b - 1], [a - 1, b - 1]) if min(step) >= 0]
        >>> Game.from_position_moves(king, pile_count=2).solve([4, 6]).winner
        'second'
        """
        return cls._of_function("positions", moves, name, misere, pile_count=pile_count, is_position=is_position)

    @classmethod
    def _of_function(cls, kind: str, moves: Callable[..., Any], name: str | None, misere: bool, **more: Any) -> Self:
        if not callable(moves):
            raise InputError(f"moves: `{moves!r}` is not a function")
        name = name or name_of(moves)
        rule = (inspect.getdoc(moves) if inspect.isroutine(moves) else None) or f"Move as {name} allows."
        adapted = _Moves(moves, is_whole=kind == "positions")
        return cls._of(kind, misere, moves=adapted, name=name, rule=rule.splitlines()[0], **more)

    @classmethod
    def sum(cls, games: Iterable["Game | str"], *, misere: bool = False) -> Self:
        """The game in which each pile is played by its own rules: the first by the first of `games`, and so on.

        >>> Game.sum(["nim", "subtract:1,2"]).solve([1, 4]).winner
        'second'
        """
        return cls._of("sum", misere, games=list(games) if isinstance(games, Iterator) else games)

    def moves(self, piles: Piles) -> list[Move]:
        """Every legal move.

        >>> [move.result for move in Game("nim").moves([1, 2])]
        [[0, 2], [1, 0], [1, 1]]
        """
        return [Move(words, position(result)) for words, result in self._native.moves(locals())]

    def grundy(
        self,
        max: int | None = None,
        *,
        start: int = 0,
        losing: bool = False,
        pile_count: int | None = None,
        checkpoint: Path | None = None,
    ) -> pl.DataFrame:
        """The Grundy value of each heap from `start` to `max` (100), or of each position where piles are coupled.

        `losing` keeps only the lost ones. `pile_count` is for coupled piles that may be any number.
        `checkpoint` names a file in which a long computation is kept, and from which it goes on.

        >>> Game("wythoff").grundy(5, losing=True).select("pile_1", "pile_2").rows()
        [(0, 0), (1, 2), (2, 1), (3, 5), (5, 3)]
        """
        answer = _nimlab.values({**locals(), "as_rows": True})
        warn(answer.notes())
        return answer.frame("")

    def values(
        self,
        max: int | None = None,
        *,
        start: int = 0,
        losing: bool = False,
        pile_count: int | None = None,
        checkpoint: Path | None = None,
    ) -> Values:
        """Like `grundy`, as a result that also has the pattern, a chart and the working.

        >>> Game("lasker").values(200).chart().save("lasker.svg")
        """
        return Values(_nimlab.values({**locals(), "as_rows": False}))

    def solve(
        self,
        piles: Piles,
        *,
        moves: int = 1000,
        max: int | None = None,
        explain: bool = False,
        remoteness: bool = False,
    ) -> Solution:
        """Who wins from `piles`, with up to so many winning `moves`.

        `explain` adds the working. `max` allows a table up to that heap, however long it takes.

        >>> Game("nim").solve([10**18, 10**18 - 1]).winning_moves[0].result
        [999999999999999999, 999999999999999999]
        """
        return Solution(_nimlab.solve(locals()))

    def solve_all(
        self,
        positions: Iterable[Piles] | pl.DataFrame,
        *,
        max: int | None = None,
        remoteness: bool = False,
        count: bool = False,
    ) -> pl.DataFrame:
        """A row for each position, with one winning move, and with `count` their number. See also `envs.label`.

        >>> Game("nim").solve_all([[3, 4, 5], [1, 1]]).select("winner", "result").rows()
        [('first', '1 4 5'), ('second', None)]
        """
        return _nimlab.solve_all(locals())

    def pattern(self, max: int | None = None, *, checkpoint: Path | None = None) -> Pattern:
        """Finds the period or the formula of the values in heaps up to `max`, and proves it where that is possible.

        >>> Game("kayles").pattern().period
        12
        """
        return Pattern(_nimlab.pattern(locals()))

    def prove(
        self,
        *,
        losing: str | None = None,
        value: str | None = None,
        pile_count: int | None = None,
        steps: int | None = None,
    ) -> Proof:
        """Proves which positions are lost, or what each is worth, for piles of every size.

        `losing` or `value` is a claim in Lua; without one nimlab finds the statement. `steps` bounds the work.

        >>> Game("subtract:1-3").prove(value="n % 4").status
        'proved'
        """
        return Proof(_nimlab.prove(locals()))

    def quotient(
        self, max: int | None = None, *, time_limit: float | None = None, memory_limit: int = 1000
    ) -> Quotient:
        """The misère quotient of heaps up to `max`, or of the whole game.

        At a limit (seconds, megabytes, or about a minute's work) it warns, and gives the heaps that it finished.

        >>> Game("nim").quotient(2).order
        6
        """
        return Quotient(_nimlab.quotient(locals()))


class _Moves:
    """A user's rules, as the native module calls them. Unlike a closure, it can be pickled."""

    def __init__(self, moves: Callable[..., Any], is_whole: bool) -> None:
        self._moves, self._is_whole, self._has_state = moves, is_whole, "state" in parameters_of(moves)

    def __call__(self, sizes: list[int], states: list[int]) -> Any:
        if self._is_whole:
            return self._moves(sizes)
        return self._moves(sizes[0], state=states[0]) if self._has_state else self._moves(sizes[0])


class _Conditions:
    def __init__(self, take: Any, split: Any) -> None:
        self._take, self._split = take, split

    def __call__(self, n: int) -> Iterator[int | Piles]:
        if self._take:
            yield from (n - k for k in range(1, n + 1) if self._take(n, k))
        if self._split:
            yield from ((a, n - a) for a in range(1, n // 2 + 1) if self._split(a, n - a))


def survey(
    games: Iterable[Game | str] = (),
    *,
    octal: int | None = None,
    hexadecimal: int | None = None,
    subtract: int | None = None,
    allbut: int | None = None,
    up_to: int | None = None,
    misere: bool = False,
    max: int | None = None,
    shard: tuple[int, int] | None = None,
    checkpoint: Path | None = None,
) -> Survey:
    """The pattern of each of `games`, and of whole families, in heaps up to `max`.

    `octal` and `hexadecimal` add every code of so many digits. `subtract` and `allbut` add every set of so many
    amounts, each at most `up_to`. `shard=(2, 5)` takes the second of five shares.

    >>> nimlab.survey(subtract=2, up_to=3).table.select("variant", "period").rows()
    [('subtract:1,2', 3), ('subtract:1,3', 2), ('subtract:2,3', 5)]
    """
    return Survey(_nimlab.survey(locals()))


def catalogue() -> pl.DataFrame:
    """The built-in games and agents, each with its rule.

    >>> nimlab.catalogue().row(0)[:2]
    ('game', 'nim')
    """
    return pl.DataFrame(_nimlab.catalogue(), schema=["kind", "name", "rule"], orient="row")
