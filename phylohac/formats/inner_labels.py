"""What the label and the comments of an inner node mean: support, a name, or both."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import isnan, nan

import numpy as np

from phylohac.errors import note
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats

_NUMBER = r"(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
# 95; IQ-TREE's 80.5/95, where the bootstrap comes last; GTDB's 95:name.
_LABEL = re.compile(rf"(?:(?:{_NUMBER})?/)*({_NUMBER})%?(?::(.+))?")
# RAxML's [95], NHX's B=95, BEAST's posterior=0.95, MrBayes's prob=0.95 and their like.
_COMMENT = re.compile(
    rf"""\[\s*({_NUMBER})\s*\]
    |[&,:](?:B|posterior|prob|support|bootstrap|label)="?({_NUMBER})"?[],:]""".encode(),
    re.VERBOSE,
)


def support_in_comments(data: bytes, start: int, end: int) -> float:
    found = _COMMENT.search(data, start, end)
    return float(found[1] or found[2]) if found else nan


def interpret(
    labels: Sequence[str], stated: Floats | None, *, all_names: bool = False, percent: bool = False
) -> tuple[Floats | None, dict[int, str]]:
    """The support and the names of inner nodes, of which the root is the last.

    `stated` is support from elsewhere than the labels. Numbers as labels are support unless
    `all_names` says otherwise, or one is over 100. Support that never passes 1 is a proportion
    unless `percent` says otherwise.
    """
    support = np.full(len(labels), nan)
    if not all_names and any(labels):
        values, rest = zip(*map(_split, labels), strict=True)
        if not (np.array(values) > 100).any():
            _note_several_measures(labels, rest)
            support, labels = np.array(values), rest
    if stated is not None and (np.abs(stated - 50) > 50).any():
        note("support must lie from 0 to 100, so the values in this tree are left out.")
    elif stated is not None:
        support = np.where(np.isnan(support), stated, support)
    names = {node: label for node, label in enumerate(labels) if label} if any(labels) else {}
    support[-1:] = nan  # The root is no split.
    if np.isnan(support).all():
        return None, names
    if not percent and not (support > 1).any():
        support = np.round(100 * support, 12)
    return support, names


def support_by_node(tree: Tree) -> dict[int, float]:
    """The support that a writer has to write."""
    values = [] if tree.support is None else tree.support[len(tree) : -1].tolist()
    return {node: value for node, value in enumerate(values, len(tree)) if not isnan(value)}


def reads_as_support(label: str) -> bool:
    return _split(label)[1] != label


@lru_cache(maxsize=4096)
def _split(label: str) -> tuple[float, str]:
    found = _LABEL.fullmatch(label)
    return (float(found[1]), found[2] or "") if found else (nan, label)


def _note_several_measures(labels: Sequence[str], names: Sequence[str]) -> None:
    if "/" in "".join(labels) and "".join(labels).count("/") > "".join(names).count("/"):
        note("of support written as 80.5/95, the last number is used.", routine=True)
