"""Stockholm: `# STOCKHOLM 1.0`, then `name letters` lines among `#` annotations, up to `//`.

Dots and underscores are gaps. Of several alignments in a file, the first is read.

Bio.AlignIO refuses tabs and joins two sequences of one name; Bio.Align reads only the first block.
"""

from collections.abc import Iterator

from phylohac.errors import InputError, note
from phylohac.formats.alignments.interleaved import Piece, alignment_of, numbered_lines
from phylohac.formats.source import Source
from phylohac.model.alignment import Alignment


def read(source: Source) -> Alignment:
    return alignment_of(_pieces(source))


def _pieces(source: Source) -> Iterator[Piece]:
    lines = numbered_lines(source)
    if "# STOCKHOLM" in source.head.upper():
        next(line for _, line in lines if "# STOCKHOLM" in line.upper())
    for number, line in lines:
        name, *words = line.split()
        if name == "//":
            break
        if not name.startswith("#"):
            yield Piece(name, "".join(words).replace(".", "-").replace("_", "-"), number)
    else:
        raise InputError(
            "a Stockholm alignment ends in a line with //, but this has none.\n"
            "Check that the file is whole."
        )
    if next(lines, None):
        note("first-of-several", f"{source.name} holds several alignments; the first is used.")
