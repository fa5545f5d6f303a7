"""Where the name ends on a line of a PHYLIP file, be it an alignment or a matrix.

Each function gives the name and the rest of the line. The file does not say which applies.
"""

from collections.abc import Callable
from typing import TypeAlias

NAME_WIDTH = 10

NameSplitter: TypeAlias = Callable[[str], tuple[str, str]]


def at_blank(line: str) -> tuple[str, str]:
    """Relaxed PHYLIP: `Homo_sapiens ACGT`."""
    name, *rest = line.split(None, 1)
    return name, "".join(rest)


def at_width(line: str) -> tuple[str, str]:
    """Strict PHYLIP, where a name fills ten characters: `Homo sapieACGT`."""
    return line[:NAME_WIDTH].strip(), line[NAME_WIDTH:]


def at_gap(line: str) -> tuple[str, str]:
    """Before a tab or, as PAML has it, two blanks: `Homo sapiens  ACGT`."""
    line = line.strip()
    name, _, rest = line.partition("\t" if "\t" in line else "  ")
    return name.strip(), rest
