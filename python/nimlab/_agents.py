"""Python functions as agents."""

import contextlib
import inspect
import itertools
import random
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from ._errors import InputError
from ._positions import Piles

Agent: TypeAlias = str | Callable[..., Piles]
"""A name such as `"mcts:1000"`, or a function from the piles to the piles after its move."""

Agents: TypeAlias = Iterable[Agent] | Mapping[str, Agent]

MOST_PILES = 10_000


def name_of(function: object) -> str:
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def parameters_of(function: Callable[..., Any]) -> list[str]:
    """All but the first."""
    try:
        return list(inspect.signature(function).parameters)[1:]
    except ValueError:
        return []


@contextlib.contextmanager
def generators_kept() -> Iterator[None]:
    """Puts back the global generators, which are seeded for each of a function's moves."""
    numpy_random = sys.modules.get("numpy.random")
    state, numpy_state = random.getstate(), numpy_random and numpy_random.get_state(legacy=False)
    try:
        yield
    finally:
        random.setstate(state)
        if numpy_random:
            numpy_random.set_state(numpy_state)


class Function:
    """A user's function, as the native module calls it. It is treated as a `python:FILE` agent's is."""

    def __init__(self, function: Callable[..., Piles], name: str | None = None) -> None:
        self._function, self.name = function, name_of(function) if name is None else name
        self._extras = {"legal", "states", "seed"}.intersection(parameters_of(function))
        self.wants_legal = "legal" in self._extras
        self.first_traceback: str | None = None

    def __call__(
        self, piles: list[int], states: list[int], legal: list[list[int]] | None, seed: int
    ) -> tuple[object, str | None]:
        """Its result, or else the last words of its exception."""
        random.seed(seed)
        if numpy_random := sys.modules.get("numpy.random"):
            numpy_random.seed(seed)
        given = {"legal": legal, "states": states, "seed": seed}
        try:
            result = self._function(piles, **{name: given[name] for name in self._extras})
            return list(itertools.islice(result, MOST_PILES + 1)) if isinstance(result, Iterator) else result, None
        except (Exception, SystemExit) as error:
            its_own = error.__traceback__ and error.__traceback__.tb_next
            if self.first_traceback is None:
                self.first_traceback = "".join(traceback.format_exception(type(error), error, its_own))
            line = f" (line {its_own.tb_lineno})" if its_own else ""
            return None, traceback.format_exception_only(error)[0].strip() + line


def entrants(agents: Agent | Agents) -> list[str | Function]:
    if isinstance(agents, Mapping):
        return [Function(agent, name) if callable(agent) else f"{name}={agent}" for name, agent in agents.items()]
    if isinstance(agents, str) or callable(agents):
        return entrants([agents])
    if not isinstance(agents, Iterable):
        raise InputError(f"agents: `{agents!r}` is not a list of names and functions")
    return [Function(agent) if callable(agent) else agent for agent in agents]
