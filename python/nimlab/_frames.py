"""The native module's arrays as a polars frame."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray


def column(name: str, values: NDArray[Any], texts: list[str] | None, missing_rows: NDArray[np.uint32]) -> pl.Series:
    if texts is not None:
        series = pl.Series(name, texts, dtype=pl.String).gather(values)
    elif values.dtype == np.uint64 and values.max(initial=0) < 2**63:
        # Signed, as in the command's Parquet, so that a difference may be negative.
        series = pl.Series(name, values.view(np.int64))
    else:
        series = pl.Series(name, values)
    return series.scatter(missing_rows, None) if len(missing_rows) else series


def frame(columns: list[tuple[str, NDArray[Any], list[str] | None, NDArray[np.uint32]]]) -> pl.DataFrame:
    return pl.DataFrame([column(*parts) for parts in columns])
