"""What all results share: typed attributes from the library's JSON, a page to read, frames and charts."""

import dataclasses
import functools
import json
import types
from collections.abc import Callable
from typing import Any, get_args, get_origin, get_type_hints

import polars as pl

from . import _nimlab
from ._errors import warn
from ._positions import Path, Position, position

hints_of: Callable[[type], dict[str, Any]] = functools.cache(get_type_hints)


def converted(value: Any, hint: Any) -> Any:
    """A value from JSON, as the type that its attribute is declared to have."""
    if value is None:
        return None
    if isinstance(hint, types.UnionType):
        return converted(value, get_args(hint)[0])
    if hint is Position:
        return position(str(value))
    if get_origin(hint) is list:
        return [converted(item, get_args(hint)[0]) for item in value]
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        keys = {field.name: field.metadata.get("key", field.name) for field in dataclasses.fields(hint)}
        return hint(**{name: converted(value[key], hints_of(hint)[name]) for name, key in keys.items()})
    return value


class Chart:
    """A picture. A notebook shows it, and `save` writes it to a file.

    >>> Game("kayles").values(200).chart().svg.startswith("<svg")
    True
    """

    def __init__(self, answer: _nimlab.Answer, name: str = "") -> None:
        self._answer, self._name = answer, name
        self.svg: str = answer.chart(name, "chart.svg").decode()

    def save(self, path: Path) -> None:
        """Saves it as `.svg`, `.png` or `.pdf`."""
        self._answer.save_chart(self._name, path)

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<nimlab.Chart: save it as .svg, .png or .pdf>"


class Result:
    """An answer of nimlab's. It prints as the command's text, and a notebook shows it with its tables.

    >>> answer = Game("nim").solve([1, 2, 3])
    >>> answer.winner, answer.to_dict()["position"]
    ('second', '1 2 3')
    """

    def __init__(self, answer: _nimlab.Answer) -> None:
        self._answer, self._json = answer, answer.fields()
        fields = self.to_dict()
        for name, hint in hints_of(type(self)).items():
            may_be_absent = type(None) in get_args(hint)
            setattr(self, name, converted(fields.get(name) if may_be_absent else fields[name], hint))
        warn(answer.notes())

    def to_dict(self) -> dict[str, Any]:
        """All its fields as plain data, as in the command's JSON."""
        fields: dict[str, Any] = json.loads(self._json)
        return fields

    def to_markdown(self) -> str:
        """Its text and tables as Markdown."""
        return self._answer.text("markdown")

    def to_latex(self) -> str:
        """Its text and tables as LaTeX, which compiles alone and under `\\input`."""
        return self._answer.text("latex")

    def save(self, path: Path) -> None:
        """Saves it as `.json`, `.md` or `.tex`. A file is replaced whole or not at all."""
        self._answer.save(path)

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def __repr__(self) -> str:
        return self._answer.text("plain").rstrip()


class Tabled(Result):
    """A result with one table."""

    @functools.cached_property
    def table(self) -> pl.DataFrame:
        """Its rows, with the columns of the command's CSV."""
        return self._answer.frame("")
