"""What nimlab raises, and what it warns of."""

import sys
import types
import warnings
from collections.abc import Iterable


class NimlabError(Exception):
    """Any failure of nimlab's, such as a full disk or an outside program that does not start."""

    __module__ = "nimlab"


class InputError(NimlabError, ValueError):
    """A value, a file or a path is not what was asked for."""

    __module__ = "nimlab"


class LimitError(InputError):
    """The request makes sense but is too large. `most` is what the limit allows."""

    __module__ = "nimlab"

    def __init__(self, message: str, most: int | None = None) -> None:
        super().__init__(message)
        self.most = most


class NimlabWarning(UserWarning):
    """Something to know about a result: a doubt, a skipped file, an agent's exception."""

    __module__ = "nimlab"


def warn(notes: Iterable[str]) -> None:
    """Warns at the line that called nimlab."""
    for note in notes:
        frame: types.FrameType | None = sys._getframe()
        level = 1
        while frame and frame.f_globals.get("__name__", "").startswith("nimlab."):
            frame, level = frame.f_back, level + 1
        warnings.warn(note, NimlabWarning, stacklevel=level)
