"""What the label and the comments of an inner node mean: support, a name, or both.

(A,B)95           (A,B)80.5/95       (A,B)Node4/83      (A,B)'95:Apes'     support
(A,B)Apes         (A,B)'14'          (A,B)100/35.2/33.9                    no support
"""

import re
from collections.abc import Container, Sequence
from functools import lru_cache
from math import isnan, nan
from typing import NamedTuple

import numpy as np

from phylohac.errors import InputError, UsageError, counted, note
from phylohac.model.support_labels import NUMBER, SLASHED, values_and_name
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats

WAS_QUOTED = "\0"
"""Stands before a label that the file put in quotes."""

_ONE_VALUE = re.compile(rf"({NUMBER})%?(?::(.+))?")
_ASTRAL = re.compile(rf"^\[(?:[^]]*;)?(?:pp1|localPP)=({NUMBER})(?:;[^]]*)?\](?=/|$)")
# RAxML's [95], NHX's B=95, BEAST's posterior=0.95, FigTree's label="80.5/95" and their like.
_COMMENT = re.compile(
    rf"""\[\s*({NUMBER})\s*\]
    |[&,:](?:B|posterior|prob|support|bootstrap|label)="?({NUMBER}|{SLASHED})"?[],:]""".encode(),
    re.VERBOSE,
)


class InnerNodes(NamedTuple):
    """The fields of a Tree that its inner labels give."""

    support: Floats | None
    first_support: Floats | None
    labels: dict[int, str]


def support_in_comments(data: bytes, start: int, end: int) -> str:
    """As it is written: one value, several between slashes, or nothing."""
    found = _COMMENT.search(data, start, end)
    return (found[1] or found[2]).decode() if found else ""


def interpret(
    labels: Sequence[str], stated: Floats | None, tips: int, all_names: bool, percent: bool
) -> InnerNodes:
    """Part support from names, in the labels of the nodes that follow a tree's tips.

    `stated` is support from elsewhere than the labels. Numbers as labels are support unless
    `all_names` says otherwise. Support that never passes 1 is a proportion unless `percent` says
    otherwise.
    """
    support, first, names = np.full(len(labels), nan), None, {}
    if any(labels):
        meanings = _meanings(labels, all_names)
        support = np.array([meanings[label].last for label in labels])
        if any(meaning.n_values == 2 for meaning in meanings.values()):
            first = _by_node(np.array([meanings[label].first for label in labels]), tips, percent)
            note(
                "support-pair",
                "of support written as 80.5/95, the last number is used unless --support-value "
                "chooses the first.",
                routine=True,
            )
        if any(meaning.name for meaning in meanings.values()):
            names = {at: x for at, label in enumerate(labels, tips) if (x := meanings[label].name)}
    if stated is not None and (np.abs(stated[:-1] - 50) > 50).any():
        note(
            "support-out-of-range",
            "support must lie from 0 to 100, so the values in this tree are left out.",
        )
    elif stated is not None:
        support = np.where(np.isnan(support), stated, support)
    return InnerNodes(_by_node(support, tips, percent), first, names)


def in_percent(trees: Sequence[Tree], marked: Container[int] = ()) -> list[Tree]:
    """A file's trees, with any support that it gives as proportions multiplied by 100.

    The trees in the places `marked` are known to have percentages.
    """
    scaled = list(trees)
    for field in "support", "first_support":
        given = {
            at: values
            for at, tree in enumerate(trees)
            if at not in marked and (values := getattr(tree, field)) is not None
        }
        for at in _with_proportions(given):
            scaled[at] = scaled[at].changed(**{field: np.round(100 * given[at], 12)})
    return scaled


def _with_proportions(support: dict[int, Floats]) -> list[int]:
    """Those that never pass 1. Beside percentages, 0 and 1 alone are percentages too."""
    low = [at for at, values in support.items() if not (values > 1).any()]
    if len(low) == len(support):
        return low
    fractional = next((at for at in low if (support[at] % 1 > 0).any()), None)
    if fractional is None:
        return []
    note(
        "support-scales",
        f"some trees have support above 1, but that of {counted(len(low), 'other')}, such as tree "
        f"{fractional + 1}, is read as proportions.\n"
        "If it is in percent, write [&support=percent] before each such tree.",
    )
    return low


def with_support_values(trees: Sequence[Tree], position: int) -> list[Tree]:
    """The trees whose support is the value in this place, from 1, of labels like 80.5/95."""
    scaled = {at for at, tree in enumerate(trees) if not tree.support_labels}
    return in_percent([_with_support_value(tree, position) for tree in trees], scaled)


def _with_support_value(tree: Tree, position: int) -> Tree:
    if position < 1:
        raise UsageError(f"--support-value is counted from 1, so it cannot be {position}.")
    several = {node: values_and_name(label) for node, label in tree.support_labels.items()}
    if not several and tree.first_support is None:
        if position > 1 and tree.support is not None:
            note("idle-option", "--support-value has no effect on a tree with one value a branch.")
        return tree
    count = max((len(values) for values, _ in several.values()), default=2)
    if position > count:
        raise InputError(
            f"--support-value is {position}, but this tree's branches have {count} values.\n"
            f"Choose from 1 to {count}."
        )
    support = tree.first_support if position == 1 else tree.support
    labels = dict(tree.labels)
    if several:
        whole = {node: values for node, (values, _) in several.items() if len(values) == count}
        if short := len(several.keys() - whole.keys() - {tree.root}):
            note(
                "support-incomplete",
                f"a label with fewer than {count} values does not show which it lacks, so "
                f"{counted(short, 'branch is', 'branches are')} left without support.",
            )
        support = np.full(len(tree.parent), nan)
        support[list(whole)] = [values[position - 1] for values in whole.values()]
        support = _by_node(support[len(tree) :], len(tree), percent=True)
        labels |= {node: name for node, (_, name) in several.items()}
    if support is not None and (support > 100).any():
        raise InputError(
            f"support lies from 0 to 100, but value {position} of this tree's labels reaches "
            f"{np.nanmax(support):g}.\nChoose another with --support-value."
        )
    named = {node: label for node, label in labels.items() if label}
    return tree.changed(support=support, first_support=None, labels=named)


def support_by_node(tree: Tree) -> dict[int, float]:
    """The support that a writer has to write."""
    values = [] if tree.support is None else tree.support[len(tree) : -1].tolist()
    return {node: value for node, value in enumerate(values, len(tree)) if not isnan(value)}


def holds_values(label: str) -> bool:
    """Whether a reader sees numbers in the label, which bear on how it takes all the others."""
    return _meaning(label).n_values > 0


def read_as_names(labels: Sequence[str]) -> bool:
    """Whether a tree with just these labels would have them all as its names."""
    meanings = _meanings(labels, all_names=False).items()
    return all(meaning.name == label.removeprefix(WAS_QUOTED) for label, meaning in meanings)


def is_whole_number(label: str) -> bool:
    return label.isascii() and label.isdigit()


class _Meaning(NamedTuple):
    name: str
    n_values: int = 0
    first: float = nan
    last: float = nan


@lru_cache(maxsize=4096)
def _meaning(written: str) -> _Meaning:
    label = _plain(written)
    if written == WAS_QUOTED + label and is_whole_number(label):
        return _Meaning(label)
    if found := _ONE_VALUE.fullmatch(label):
        return _Meaning(found[2] or "", 1, nan, float(found[1]))
    values, name = values_and_name(label)
    if not values:
        return _Meaning(label)
    return _Meaning(name, len(values), values[0] if values[1:] else nan, values[-1])


def _plain(written: str) -> str:
    """The label without its quotes, and with ASTRAL's list of figures cut down to its posterior."""
    return _ASTRAL.sub(r"\1", written.removeprefix(WAS_QUOTED))


def _meanings(labels: Sequence[str], all_names: bool) -> dict[str, _Meaning]:
    """All labels are names if one is a number past 100, or holds three values or more."""
    if not all_names:
        meanings = {label: _meaning(label) for label in set(labels)}
        if not any(meaning.last > 100 or meaning.n_values > 2 for meaning in meanings.values()):
            return meanings
        return {label: _Meaning(_plain(label)) for label in meanings}
    return {label: _Meaning(label.removeprefix(WAS_QUOTED)) for label in set(labels)}


def _by_node(support: Floats, tips: int, percent: bool) -> Floats | None:
    """The inner nodes' values as a Tree holds them: in percent, after a NaN for each tip."""
    support[-1:] = nan  # The root is no split.
    if np.isnan(support).all():
        return None
    if not percent and not (support > 1).any():
        support = np.round(100 * support, 12)
    return np.concatenate([np.full(tips, nan), support])
