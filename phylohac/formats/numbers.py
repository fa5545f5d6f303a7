"""Numbers as text, with the shortest digits that read back exactly."""

from collections.abc import Sequence
from typing import TextIO

from phylohac.model.matrix import DistanceMatrix
from phylohac.runtime.arrays import Floats
from phylohac.runtime.progress import stage


def format_number(value: float) -> str:
    """'0.1', '2' for 2.0, '1e-09'."""
    return repr(float(value) + 0.0).removesuffix(".0")


def format_numbers(values: Floats, separator: str) -> str:
    """A contiguous row of finite numbers, many times faster than one at a time."""
    import orjson

    text = orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","
    return text.replace(b".0,", b",")[:-1].replace(b",", separator.encode()).decode("ascii")


def write_square(
    matrix: DistanceMatrix, file: TextIO, labels: Sequence[str], separator: str
) -> None:
    """One line a taxon, in the order of the names: its label, and then all of its distances."""
    with stage("Writing", len(labels)) as advance:
        for label, row in zip(labels, matrix.rows(), strict=True):
            file.write(f"{label}{separator}{format_numbers(row, separator)}\n")
            advance(1)
