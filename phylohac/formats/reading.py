"""Read a file of any kind, or of the kind that the caller needs."""

from collections.abc import Collection
from typing import TypeAlias

from phylohac.errors import UsageError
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
    entry = recognise(source, options.get("input_format"), kinds)
    content: FileContent = entry.read(source, options)
    if "columns" in options and isinstance(content, RawDistances) and not content.is_list:
        raise UsageError(
            f"--columns is for a list of pairs or a feature table, but {source.name} is a matrix.\n"
            "Leave it out, or give --metric."
        )
    return content
