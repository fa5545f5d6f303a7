"""Comments that say of a whole tree what its shape and labels do not show.

[&R] [&W 0.9] (A,B,C);                     before it, as NEXUS has them
(A,B,C)[&&NHX:rooted=yes:weight=0.9];      on its root, where ete3 accepts a comment
"""

import re
from math import inf
from typing import NamedTuple

from phylohac.errors import InputError
from phylohac.formats.numbers import format_number

_ROOTING = re.compile(r"\[&([RU])\]|:rooted=(yes|no)[]:]", re.IGNORECASE)
_WEIGHT = re.compile(r"\[&[Ww][\s=]+([^]]*)\]|:weight=([^]:]*)")


class TreeTags(NamedTuple):
    rooted: bool | None = None
    all_names: bool = False
    """Inner labels are names, even those that look like support."""
    percent: bool = False
    """Support is on the scale of 100, though none is above 1."""
    weight: float = 1.0


def marks_in(comments: str) -> TreeTags:
    """From the comments before a tree and the NHX comment on its root."""
    rooting, weight = _ROOTING.search(comments), _WEIGHT.search(comments)
    return TreeTags(
        (rooting[1] or rooting[2]).lower() in ("r", "yes") if rooting else None,
        "[&labels=names]" in comments or ":labels=names" in comments,
        "[&support=percent]" in comments or ":scale=percent" in comments,
        weight_of(weight[1] or weight[2] or "") if weight else 1.0,
    )


def weight_of(text: str) -> float:
    top, slash, bottom = text.partition("/")
    try:
        if 0 <= (weight := float(top) / float(bottom if slash else 1)) < inf:
            return weight
    except (ValueError, ZeroDivisionError):
        pass
    raise InputError(
        f"a tree's weight is a number from 0 up, such as 0.9 or 1/3, not {text[:30]!r}."
    )


def root_comment(marks: TreeTags) -> str:
    """Nothing if there is nothing to say, since FastTree reads no comment."""
    tags = [
        f":rooted={'yes' if marks.rooted else 'no'}" * (marks.rooted is not None),
        ":labels=names" * marks.all_names,
        ":scale=percent" * marks.percent,  # ete3 wants a number from a tag called support.
        f":weight={format_number(marks.weight)}" * (marks.weight != 1),
    ]
    return f"[&&NHX{''.join(tags)}]" if any(tags) else ""
