"""The result of a comparison: what differs, which taxa cause it, and by how much."""

from collections.abc import Callable
from functools import cached_property
from math import fsum, sqrt
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from phylohac.analyse.compare.clades import Clade, clade_records, clade_row, clades_of
from phylohac.analyse.compare.conflicts import Side, sides_of
from phylohac.analyse.compare.display import notebook_html
from phylohac.analyse.compare.information import Information, clustering_information
from phylohac.analyse.compare.path_difference import path_difference
from phylohac.analyse.compare.quartets import Resolutions, count_quartets, count_triplets
from phylohac.analyse.compare.rogues import Rogue, find_rogues
from phylohac.analyse.compare.taxa import match_taxa, pruned_reference
from phylohac.analyse.compare.verdict import verdict_on
from phylohac.analyse.paths import cophenetic_correlation
from phylohac.analyse.treesets.splits import SplitIndex, index_splits
from phylohac.errors import InputError, counted
from phylohac.model.editing import prune
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.specimens import Scattered
from phylohac.model.tree import Tree
from phylohac.runtime.arrays import Floats
from phylohac.runtime.settings import current, running

if TYPE_CHECKING:
    import pandas as pd

Value = TypeVar("Value")

QUADRATIC_BY_DEFAULT = 5_000
QUADRATIC_AT_MOST = 50_000
INFORMATION_BY_DEFAULT = 4_000
INFORMATION_AT_MOST = 20_000
"""These two limit RF, since only the splits that differ have to be paired."""

MEASURES = (
    "rf",
    "rf_max",
    "normalised_rf",
    "rooted_rf",
    "rooted_rf_max",
    "cophenetic_r",
    "weighted_rf",
    "branch_score",
    "path_difference",
    "triplet_distance",
    "quartet_distance",
)
INFORMATION_MEASURES = "clustering_information_distance", "normalised_cid"


class Comparison:
    """What `compare` found. Each attribute is worked out on first use; None does not apply.

    Attributes
    ----------
    tree, reference
        The trees as compared: contracted, pruned to the shared taxa, and with the same tips
        under the same numbers, spelled as the reference spells them.
    rooted
        Whether both are rooted, so that `clades` are clades and not splits.
    ledger
        The taxa that match under another spelling (`respelled`) or nearly do (`near_misses`).
    whole_reference
        The reference before it was pruned.
    scattered
        The taxa that were left out because their several tips form no clade, with those tips.
    """

    def __init__(
        self,
        tree: Tree,
        reference: Tree,
        fitted: tuple[Tree, DistanceMatrix | None],
        all_measures: bool,
        scattered: Scattered,
    ) -> None:
        self.name = tree.name or "tree"
        self.ledger = match_taxa(tree, reference, scattered)
        self.whole_reference, self.scattered = reference, scattered
        self.reference = pruned_reference(reference, self.ledger.reference_tips)
        self.tree = prune(tree, self.ledger.tree_tips).changed(names=self.reference.names)
        self.rooted = tree.rooted and reference.rooted
        self.shared_taxa = len(self.tree)
        self._fitted, self._settings = fitted, current()
        if all_measures and self.shared_taxa > QUADRATIC_AT_MOST:
            raise InputError(
                f"--all-measures takes up to {QUADRATIC_AT_MOST:,} taxa, "
                f"but these trees share {self.shared_taxa:,}.\nCompare them without it."
            )
        self._is_too_large = not all_measures and self.shared_taxa > QUADRATIC_BY_DEFAULT
        self._largest_rf = INFORMATION_AT_MOST if all_measures else INFORMATION_BY_DEFAULT

    def __repr__(self) -> str:
        taxa = counted(self.shared_taxa, "taxon", "taxa")
        return f"<Comparison of {self.name} on {taxa}: RF {self.rf:,} of {self.rf_max:,}>"

    def __str__(self) -> str:
        return self.verdict

    def _repr_html_(self) -> str | None:
        return notebook_html(self)

    @cached_property
    def left_out(self) -> list[str]:
        """The measures that are not computed, because the trees are large."""
        if self._is_too_large:
            triplets = ["triplet_distance"] * self.rooted
            return ["path_difference", "quartets", *triplets, "clustering_information_distance"]
        is_too_far = 2 * self.shared_taxa > self._largest_rf and self.rf > self._largest_rf
        return ["clustering_information_distance"] * is_too_far

    @property
    def why_left_out(self) -> str:
        """A sentence about `left_out`, or nothing."""
        if self._is_too_large:
            return (
                f"Above {QUADRATIC_BY_DEFAULT:,} taxa, the quartets, triplets, path difference and "
                "clustering information are left out unless --all-measures is given."
            )
        remedy = " unless --all-measures is given" * (self._largest_rf < INFORMATION_AT_MOST)
        rule = f"Above an RF of {self._largest_rf:,}, the clustering information is left out"
        return f"{rule}{remedy}." if self.left_out else ""

    @property
    def only_in_tree(self) -> list[str]:
        return self.ledger.only_in_tree

    @property
    def only_in_reference(self) -> list[str]:
        return self.ledger.only_in_reference

    @property
    def rf(self) -> int:
        """The Robinson-Foulds distance: the splits that just one of the unrooted trees has."""
        return _in_one(self._splits)

    @property
    def rf_max(self) -> int:
        return _in_all(self._splits)

    @property
    def normalised_rf(self) -> float:
        return self.rf / (self.rf_max or 1)

    @property
    def rooted_rf(self) -> int | None:
        """The clades that just one of two rooted trees has."""
        return _in_one(self._clades) if self.rooted else None

    @property
    def rooted_rf_max(self) -> int | None:
        return _in_all(self._clades) if self.rooted else None

    @property
    def weighted_rf(self) -> float | None:
        """The sum of the differences in each split's length, where a missing split has none."""
        gaps = self._length_gaps
        return None if gaps is None else fsum(np.abs(gaps))

    @property
    def branch_score(self) -> float | None:
        """The root of the sum of the squares of those differences."""
        gaps = self._length_gaps
        return None if gaps is None else sqrt(fsum(gaps**2))

    @cached_property
    def cophenetic_r(self) -> float | None:
        """How well the whole tree follows the distances that it was built from."""
        tree, distances = self._fitted
        return None if distances is None else self._run(cophenetic_correlation, tree, distances)

    @cached_property
    def path_difference(self) -> float | None:
        """The root of the summed squared differences in the branches between every two tips."""
        return self._quadratic(path_difference)

    @cached_property
    def quartets(self) -> Resolutions | None:
        return self._quadratic(count_quartets)

    @property
    def quartet_distance(self) -> int | None:
        return self.quartets.distance if self.quartets else None

    @cached_property
    def triplets(self) -> Resolutions | None:
        return self._quadratic(count_triplets, self.quartets) if self.rooted else None

    @property
    def triplet_distance(self) -> int | None:
        return self.triplets.distance if self.triplets else None

    @property
    def clustering_information_distance(self) -> float | None:
        """In bits: what the splits of each tree say that their best matches in the other do not."""
        return self._information.distance if self._information else None

    @property
    def normalised_cid(self) -> float | None:
        return self._information.normalised if self._information else None

    @cached_property
    def side(self) -> Side:
        """The reference's branches as the tree sees them; its `other` is the reverse."""
        return sides_of(self.reference, self.tree, self.rooted)[0]

    @cached_property
    def clades(self) -> list[Clade]:
        """The reference's clades, from the root down, without the tips and the root."""
        return clades_of(self.side)

    @cached_property
    def tree_clades(self) -> list[Clade]:
        return clades_of(self.side.other)

    @cached_property
    def rogues(self) -> list[Rogue]:
        """The taxa whose removal brings the unrooted trees closest, in turn, with each gain."""
        return self._run(find_rogues, self.tree, self.reference) if self.rf else []

    @property
    def rogue_taxa(self) -> list[str]:
        return [name for rogue in self.rogues for name in rogue.taxa]

    @cached_property
    def verdict(self) -> str:
        unrooted = sides_of(self.reference, self.tree, False)[0] if self.rooted else self.side
        verdict = verdict_on(self.side, unrooted, self.rogues)
        if self.only_in_tree or self.only_in_reference:
            return f"On the {self.shared_taxa:,} shared taxa, {verdict[0].lower()}{verdict[1:]}"
        return verdict

    def to_dict(self) -> dict[str, Any]:
        """Everything as plain data, as in the JSON."""
        return {
            "name": self.name,
            "verdict": self.verdict,
            "shared_taxa": self.shared_taxa,
            "only_in_tree": self.only_in_tree,
            "only_in_reference": self.only_in_reference,
            "scattered": self.scattered,
            "respelled": self.ledger.respelled,
            "near_misses": self.ledger.near_misses,
            **{measure: getattr(self, measure) for measure in MEASURES + INFORMATION_MEASURES},
            "quartets": self.quartets.to_dict() if self.quartets else None,
            "triplets": self.triplets.to_dict() if self.triplets else None,
            "left_out": self.left_out,
            "rogue_taxa": self.rogue_taxa,
            "rogues": [rogue._asdict() for rogue in self.rogues],
            "rooted": self.rooted,
            "clades": clade_records(self.side),
            "tree_clades": clade_records(self.side.other),
        }

    def to_dataframe(self) -> "pd.DataFrame":
        """A row for each clade of the reference and then of the tree, with its status."""
        import pandas as pd

        sources = ("reference", self.clades), ("tree", self.tree_clades)
        rows = [(source, *clade_row(clade)) for source, clades in sources for clade in clades]
        columns = "source", "clade", "size", "status", "support", "contradicted_by", "its_support"
        return pd.DataFrame(rows, columns=columns).astype({"support": float, "its_support": float})

    @cached_property
    def _splits(self) -> SplitIndex:
        return index_splits([self.tree, self.reference], rooted=False)

    @cached_property
    def _clades(self) -> SplitIndex:
        return index_splits([self.tree, self.reference], rooted=True)

    @cached_property
    def _information(self) -> Information | None:
        if self.left_out:
            return None
        return self._run(clustering_information, self.tree, self.reference, self._splits)

    @cached_property
    def _length_gaps(self) -> Floats | None:
        if not (self.tree.has_lengths and self.reference.has_lengths):
            return None
        own, other = (
            np.bincount(self._splits.of(at)[:-1], tree.length[:-1], len(self._splits))
            for at, tree in enumerate([self.tree, self.reference])
        )
        return np.subtract(own, other, dtype=np.float64)

    def _quadratic(self, measure: Callable[..., Value], *more: object) -> Value | None:
        return None if self._is_too_large else self._run(measure, self.tree, self.reference, *more)

    def _run(self, work: Callable[..., Value], *arguments: object) -> Value:
        """Do late work as the call that made this comparison asked."""
        with running(self._settings.threads, self._settings.progress):
            return work(*arguments)


def _in_one(splits: SplitIndex) -> int:
    return int((splits.counts == 1).sum())


def _in_all(splits: SplitIndex) -> int:
    return int(splits.counts[len(splits.names) :].sum())
