"""Which cells of a matrix each row of a file holds."""

from typing import NamedTuple

import numpy as np

from phylohac.runtime.arrays import Floats


class Shape(NamedTuple):
    title: str
    lower: bool
    diagonal: bool
    upper: bool

    def start(self, i: int) -> int:
        """The column of row i's first value."""
        return 0 if self.lower else i + (not self.diagonal)

    def length(self, i: int, n: int) -> int:
        """The number of values in row i. That of a lower triangle does not depend on n."""
        return self.lower * i + self.diagonal + self.upper * (n - 1 - i)

    def edge(self, i: int) -> int:
        """Where row i holds the diagonal or, without one, the value next to it."""
        return i - (not self.diagonal) if self.lower else 0


SQUARE = Shape("a square matrix", True, True, True)
LOWER = Shape("a lower triangle", True, False, False)
LOWER_WITH_DIAGONAL = Shape("a lower triangle with its diagonal", True, True, False)
UPPER = Shape("an upper triangle", False, False, True)
SHAPES = (
    SQUARE,
    LOWER,
    LOWER_WITH_DIAGONAL,
    UPPER,
    Shape("an upper triangle with its diagonal", False, True, True),
)


def looks_diagonal(values: Floats) -> bool:
    """Whether most of these are what a taxon is to itself: nothing, 0, or a similarity's top."""
    known = np.nan_to_num(values, posinf=-1.0, neginf=-1.0)
    marks = (np.abs(known) < 1e-12, np.abs(known - 1) < 1e-3, np.abs(known - 100) < 0.1)
    return any(2 * np.count_nonzero(mark) > len(values) for mark in marks)
