"""The linkage formulas, for merges of any number of clusters (Fernandez and Gomez 2008).

Two clusters have a *total*: the weighted sum, the largest or the smallest of the distances between
their taxa. Each has a *mass*, the sum of its taxa's weights, and a *within*, its own pairs' total.
Their *key*, by which merges are chosen, takes one division from these. Totals of whole numbers
are exact in any order of adding, so distances that are equal on paper compare equal.
"""

import math
from typing import NamedTuple

from phylohac.build.merges import NOISE
from phylohac.runtime.at_once import where
from phylohac.runtime.kernels import kernel

SUM, LARGEST, SMALLEST = range(3)
NO_DIGITS = 1_000


class Linkage(NamedTuple):
    total: int = SUM
    by_size: bool = False
    """Every taxon weighs the same, rather than every merged cluster."""
    centred: bool = False
    """The key is the distance between centres, rather than the mean between taxa."""
    ward: bool = False
    squared: bool = False
    merge_ties: bool = False
    digits: int = NO_DIGITS

    @property
    def reducible(self) -> bool:
        """Whether merging two clusters can never bring them nearer to a third."""
        return self.ward or not self.centred


@kernel
def share(linkage: Linkage, merged: int) -> float:
    """The factor on each cluster's weights when `merged` of them become one."""
    return 1.0 if linkage.by_size or linkage.total != SUM else 1.0 / merged


@kernel
def combine(linkage: Linkage, total: float, more: float) -> float:
    if linkage.total == SUM:
        return total + more
    return where(more > total if linkage.total == LARGEST else more < total, more, total)


@kernel
def empty_total(linkage: Linkage) -> float:
    return math.inf if linkage.total == SMALLEST else 0.0


@kernel
def pair_key(
    linkage: Linkage, total: float, mass_a: float, mass_b: float, within_a: float, within_b: float
) -> float:
    weight = mass_a * mass_b
    if linkage.centred:
        total = total * weight - (within_a * (mass_b * mass_b) + within_b * (mass_a * mass_a))
        weight *= (mass_a + mass_b) / 2 if linkage.ward else weight
    return where(total > 0, total / weight, 0.0)


@kernel
def denoised(key: float) -> float:
    """The key to 41 bits (Veltkamp's split), so that names and not rounding settle a tie."""
    scaled = key * 4097.0
    return scaled - (scaled - key)


@kernel
def height_of(linkage: Linkage, key: float) -> float:
    """A key in the input's units, rounded half up if digits were asked for."""
    height = math.sqrt(key) if linkage.squared else key
    if linkage.digits == NO_DIGITS:
        return height
    scale: float = 10.0 ** float(linkage.digits)
    return ((height * scale * (1 + NOISE) + 0.5) // 1.0) / scale


@kernel
def tie_ceiling(linkage: Linkage, key: float) -> float:
    """The largest key that counts as equal to this one."""
    ceiling = key * (1 + NOISE)
    if linkage.digits == NO_DIGITS:
        return ceiling
    edge: float = (height_of(linkage, key) + 0.5 / 10.0 ** float(linkage.digits)) * (1 - 2 * NOISE)
    return max(ceiling, edge * edge if linkage.squared else edge)
