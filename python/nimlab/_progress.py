"""The bar that a long call shows: in a terminal or a notebook, and not in a log."""

import sys
from typing import NoReturn

from tqdm import tqdm


class Bar:
    def __init__(self) -> None:
        self._is_seen = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._stage: tuple[str, int | None] | None = None
        self._bar: tqdm[NoReturn] | None = None

    def show(self, units: str, done: int, total: int | None, remark: str) -> None:
        if not self._is_seen:
            return
        if self._bar is None or self._stage != (units, total) or done < self._bar.n:
            self.close()
            self._stage = (units, total)
            self._bar = tqdm(total=total, initial=done, unit=f" {units}", unit_scale=True, leave=False, miniters=0)
        self._bar.set_postfix_str(remark, refresh=False)
        self._bar.update(done - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
