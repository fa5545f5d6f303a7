"""A cell of 5% is 0.05, so a 7 beside it could be 7% or 700%. Only 0 is the same either way."""

import numpy as np

from phylohac.errors import InputError
from phylohac.formats.tables.cells import Block, Row
from phylohac.model.tidying.raw import Faults
from phylohac.runtime.arrays import Ints


class OneScale:
    """Refuses distances of which only some have a percent sign."""

    def __init__(self) -> None:
        self._examples: dict[bool, str] = {}
        self._block: Block | None = None
        self._may_have_sign = False

    def add(self, block: Block, cells: slice | Ints) -> None:
        if block is not self._block:
            self._block, self._may_have_sign = block, b"%" in block.text
        if False in self._examples and not self._may_have_sign:
            return
        values, bounds = block.numbers(cells)[0], block.bounds[cells]
        counts = np.isfinite(values) & (values != 0)
        has_sign = np.frombuffer(block.text, np.uint8)[bounds[:, 1] - 1] == ord("%")
        for kind in True, False:
            for start, end in bounds[counts & (has_sign == kind)][:1].tolist():
                self._examples.setdefault(kind, block.text[start:end].decode()[:40])
                if len(self._examples) == 2:
                    raise InputError(
                        f"the distances must be on one scale, but one is {self._examples[True]} "
                        f"and another is {self._examples[False]}.\n"
                        "Write % in all of their cells, or in none.",
                        line=block.first_line + block.text.count(b"\n", 0, start),
                    )

    def add_row(self, row: Row, start: int, stop: int) -> None:
        self.add(row.block, slice(row.first + start, row.first + min(stop, row.width)))


class ScaleOfHalves:
    """The same for each half of a square, with the diagonal, as one half may go unread."""

    def __init__(self, faults: Faults) -> None:
        self._faults, self._scales = faults, {"lower": OneScale(), "upper": OneScale()}

    def add_row(self, row: Row, start: int, diagonal: int) -> None:
        for half, columns in ("lower", (start, diagonal + 1)), ("upper", (diagonal, row.width)):
            try:
                self._scales[half].add_row(row, *columns)
            except InputError as fault:
                self._faults.setdefault(half, fault)
