"""Read a file of any kind, or of the kind that the caller needs."""

from collections.abc import Collection
from typing import TypeAlias

from phylohac.formats.registry import KINDS, Kind, recognise
from phylohac.formats.source import Source
from phylohac.model.alignment import Alignment
from phylohac.model.tidying.raw import RawDistances
from phylohac.model.tree import Tree
from phylohac.options import MatrixOptions

FileContent: TypeAlias = RawDistances | Alignment | list[Tree]


def read_any(
    source: Source, options: MatrixOptions, kinds: Collection[Kind] = tuple(KINDS)
) -> FileContent:
    """What a file holds. Of several kinds in one file, the first in `kinds` is read."""
    content: FileContent = recognise(source, options.get("input_format"), kinds).read(source)
    return content
