"""A colour strip for iTOL, the Interactive Tree Of Life: its DATASET_COLORSTRIP template.

The header gives the separator, a label and a legend. After DATA, each line is a tip's name, a
colour and the text to show on hover. The format has no quoting: a line that starts with `#` is a
comment, and `a|b` means the last common ancestor of two tips.
"""

import colorsys
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

from phylohac.errors import InputError, listing, note
from phylohac.formats.output import Destination, writing
from phylohac.formats.palette import COLOURS, NEUTRAL

if TYPE_CHECKING:
    import pandas as pd

MOST_IN_A_LEGEND = 30

_GOLDEN_TURN = (5**0.5 - 1) / 2
_UNWRITABLE = re.compile(r"^#|[\t\r\n]")


def write_itol(clusters: "pd.Series[Any]", destination: Destination) -> None:
    """Write each taxon's cluster, as `cut` gives it, for dropping onto the tree in iTOL."""
    if getattr(clusters, "ndim", None) != 1:
        raise InputError("an iTOL strip shows one cut: a Series indexed by name, or one column.")
    known = clusters.dropna()
    names = list(map(str, known.index))
    write_strip(names, known.tolist(), str(clusters.name or "cluster"), destination)


def write_strip(
    names: Sequence[str], groups: Sequence[Any], title: str, destination: Destination
) -> None:
    """Colour each name by its group. One that is alone in its group gets no colour."""
    several = sorted(group for group, size in Counter(groups).items() if size > 1)
    colours = {group: _colour(at) for at, group in enumerate(several)}
    coloured = [pair for pair in zip(names, groups, strict=True) if pair[1] in colours]
    names = [name for name, _ in coloured]
    rows: list[Sequence[Hashable]] = [
        ("DATASET_LABEL", title),
        ("COLOR", NEUTRAL),
        ("COLOR_BRANCHES", 1),
    ]
    if 0 < len(colours) <= MOST_IN_A_LEGEND:
        rows += [
            ("LEGEND_TITLE", title),
            ("LEGEND_SHAPES", *[1] * len(colours)),
            ("LEGEND_COLORS", *colours.values()),
            ("LEGEND_LABELS", *colours),
        ]
    unwritable = dict.fromkeys(filter(_UNWRITABLE.search, names))
    with writing(destination) as file:
        file.write("DATASET_COLORSTRIP\nSEPARATOR TAB\n")
        file.writelines("\t".join(map(_one_field, row)) + "\n" for row in rows)
        file.write("DATA\n")
        file.writelines(
            f"{name}\t{colours[group]}\t{_one_field(group)}\n"
            for name, group in coloured
            if name not in unwritable
        )
    if unwritable:
        note(
            "itol-names",
            "an iTOL file cannot hold a name that starts with # or has a tab or line break, "
            f"so it leaves out {listing([repr(name) for name in unwritable])}.",
        )
    if barred := [name for name in names if "|" in name]:
        note(
            "itol-names",
            f"iTOL reads a|b as the ancestor of a and b, so it may not colour {listing(barred)}.",
        )


def _colour(index: int) -> str:
    """The palette, and then new hues: iTOL draws neighbours of one colour as one group."""
    if index < len(COLOURS):
        return COLOURS[index]
    parts = colorsys.hls_to_rgb(index * _GOLDEN_TURN % 1, (0.35, 0.55, 0.72)[index % 3], 0.7)
    return "#" + bytes(round(255 * part) for part in parts).hex().upper()


def _one_field(value: Hashable) -> str:
    return " ".join(str(value).split())
