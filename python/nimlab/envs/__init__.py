"""Environments in which to train an agent, for any game, with the solver's verdict on each move.

An observation is the size of each pile, then their states if the game has any. An action is a number that means the
same move wherever it is legal; `env.move(action, piles)` says which. The reward is 1 for a win and -1 for a loss, and
an illegal action loses.

They need `gymnasium`, and the turn-based one `pettingzoo`: the package's extra `envs` has both. `label` needs neither.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _nimlab
from .._agents import Agent
from .._errors import InputError
from .._game import Game
from .._positions import Piles, Range

if TYPE_CHECKING:
    from .single import SingleEnv
    from .turns import TurnsEnv
    from .vector import VectorEnv

__all__ = ["Labels", "gymnasium_env", "label", "pettingzoo_env", "vector_env"]


def gymnasium_env(
    game: Game | str = "nim",
    piles: Piles | None = None,
    opponent: Agent | None = "optimal",
    *,
    seat: Literal["first", "second", "random"] = "first",
    starts: Iterable[Piles] | None = None,
    pile_count: Range | None = None,
    pile_size: Range | None = None,
    allow_equal: bool = False,
    only: Literal["won", "lost"] | None = None,
    seed: int | None = None,
    render_mode: Literal["ansi"] | None = None,
) -> "SingleEnv":
    """A Gymnasium environment in which a step is the learner's move and the opponent's reply.

    Starts are given as in `nimlab.tournament`, and drawn at random. `seat` says who begins. Without an `opponent`
    the learner makes both players' moves, and a reward is for whoever has just moved. `seed` serves until `reset` is
    given one, and for an opponent's own training.

    >>> env = envs.gymnasium_env("nim", piles=[3, 4, 5], opponent="optimal")
    >>> observation, info = env.reset(seed=1)
    >>> env.move(1, env.position)
    Move(words='take 2 from pile 1', result=[1, 4, 5])
    >>> observation, reward, terminated, truncated, info = env.step(1)
    >>> info["verdict"], info["opponent_verdict"]
    ('winning', 'already_lost')
    """
    arguments = dict(locals())
    from .single import SingleEnv

    return SingleEnv(arguments)


def pettingzoo_env(
    game: Game | str = "nim",
    piles: Piles | None = None,
    *,
    starts: Iterable[Piles] | None = None,
    pile_count: Range | None = None,
    pile_size: Range | None = None,
    allow_equal: bool = False,
    only: Literal["won", "lost"] | None = None,
    seed: int | None = None,
    render_mode: Literal["ansi"] | None = None,
) -> "TurnsEnv":
    """A turn-based (AEC) PettingZoo environment for `player_0`, who begins, and `player_1`.

    >>> env = envs.pettingzoo_env("nim", piles=[1, 2])
    >>> env.reset()
    >>> env.observe("player_0")["action_mask"].tolist()
    [1, 0, 1, 1]
    >>> env.step(0)
    >>> env.infos["player_0"], env.agent_selection
    ({'verdict': 'blunder'}, 'player_1')
    """
    arguments = dict(locals())
    from .turns import TurnsEnv

    return TurnsEnv(arguments)


def vector_env(
    game: Game | str = "nim",
    piles: Piles | None = None,
    opponent: Agent | None = "optimal",
    *,
    num_envs: int = 1024,
    seat: Literal["first", "second", "random"] = "first",
    starts: Iterable[Piles] | None = None,
    pile_count: Range | None = None,
    pile_size: Range | None = None,
    allow_equal: bool = False,
    only: Literal["won", "lost"] | None = None,
    seed: int | None = None,
) -> "VectorEnv":
    """Like `gymnasium_env`, for `num_envs` boards that are stepped together in Rust.

    A board whose game ends begins the next in the same step, and `info["final_obs"]` has how it ended.

    >>> env = envs.vector_env("nim", piles=[3, 4, 5], num_envs=100)
    >>> observations, info = env.reset(seed=1)
    >>> observations, rewards, terminated, truncated, info = env.step(env.winning_masks().argmax(axis=1))
    >>> observations.shape, set(info["verdict"].tolist())
    ((100, 3), {'winning'})
    """
    arguments = dict(locals())
    from .vector import VectorEnv

    return VectorEnv(arguments)


class Labels(NamedTuple):
    """For each position: whether it is `won` for the player to move, and its `grundy` value, or -1 if it has none."""

    won: NDArray[np.bool_]
    grundy: NDArray[np.int64]


def label(game: Game | str, positions: ArrayLike) -> Labels:
    """Solves an array of integers with a row a position. Every label is proved.

    >>> envs.label("nim", [[3, 4, 5], [1, 2, 3]])
    Labels(won=array([ True, False]), grundy=array([2, 0]))
    """
    try:
        sizes = np.asarray(positions)
    except ValueError as error:
        raise InputError("positions: the rows differ in length") from error
    if sizes.ndim != 2 or sizes.dtype.kind not in "iu":
        raise InputError(f"positions: give rows of integers, not an array of {sizes.dtype} with shape {sizes.shape}")
    if (least := sizes.min(initial=0)) < 0:
        raise InputError(f"positions: `{least}` cannot be a pile: it is negative")
    unsigned = sizes.view(np.uint64) if sizes.dtype == np.int64 else sizes.astype(np.uint64, copy=False)
    return Labels(
        *_nimlab.label({"game": game, "piles": sizes.shape[1]}, np.require(unsigned.ravel(), requirements="A"))
    )
