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
    labels: Sequence[str], stated: Floats | None, tips: int, all_names: bool, percent: bool
) -> tuple[Floats | None, dict[int, str]]:
    """A Tree's `support` and `labels`, from the labels of the nodes that follow its tips.

    `stated` is support from elsewhere than the labels. Numbers as labels are support unless
    `all_names` says otherwise, or one is over 100. Support that never passes 1 is a proportion
    unless `percent` says otherwise.
    """
    support = np.full(len(labels), nan)
    if not all_names and any(labels):
        support, labels = _support_apart(labels)
    if stated is not None and (np.abs(stated[:-1] - 50) > 50).any():
        note(
            "support-out-of-range",
            "support must lie from 0 to 100, so the values in this tree are left out.",
        )
    elif stated is not None:
        support = np.where(np.isnan(support), stated, support)
    names = {node: label for node, label in enumerate(labels, tips) if label} if any(labels) else {}
    support[-1:] = nan  # The root is no split.
    if np.isnan(support).all():
        return None, names
    if not percent and not (support > 1).any():
        support = np.round(100 * support, 12)
    return np.concatenate([np.full(tips, nan), support]), names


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


def _support_apart(labels: Sequence[str]) -> tuple[Floats, Sequence[str]]:
    """Each label's support and what is left of it, or no labels if nothing is left of any."""
    parts = {label: _split(label) for label in set(labels)}
    if any(value > 100 for value, _ in parts.values()):
        return np.full(len(labels), nan), labels
    if any(label.count("/") > name.count("/") for label, (_, name) in parts.items()):
        note(
            "support-pair", "of support written as 80.5/95, the last number is used.", routine=True
        )
    support = np.array([parts[label][0] for label in labels])
    has_names = any(name for _, name in parts.values())
    return support, [parts[label][1] for label in labels] if has_names else []
