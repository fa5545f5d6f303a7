"""Everything that the page shows, as the workflow hands it over."""

from dataclasses import dataclass

from phylohac.analyse.check.checkup import Checkup
from phylohac.analyse.clusters.cut import Cut
from phylohac.analyse.clusters.hierarchy import Hierarchy
from phylohac.analyse.clusters.recommend import Recommendation
from phylohac.analyse.compare.ranking import Ranking
from phylohac.analyse.compare.result import Comparison
from phylohac.analyse.pcoa import Ordination
from phylohac.draw.groups import Groups
from phylohac.draw.layout import Layout
from phylohac.draw.untangle import Tangle
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tree import Tree
from phylohac.reporting.neighbours import Neighbours


@dataclass(frozen=True)
class Cutting:
    """Every way to cut one tree, and the ways that the user asked for."""

    by_threshold: Hierarchy
    by_number: Hierarchy | None
    """None for a tree that `-k` cannot cut."""
    advice: Recommendation | None
    asked: list[Cut]
    notes: list[list[str]]
    """For each of `asked`, the doubts about it."""
    naming: str
    """If they have lasting names, what makes `phylohac cut` give those."""


@dataclass(frozen=True)
class View:
    """One choice in the page's menu: a method's tree, or a tree from a file."""

    tree: Tree
    """With the root and the support that were asked for."""
    title: str
    in_prose: str
    """Its title in the middle of a sentence."""
    the_tree: str
    """As the subject of a sentence: 'the UPGMA tree', 'tree 2'."""
    stem: str
    """The name of its files, without the extension."""
    method: str | None
    """What built it. None for a tree from a file."""
    option: str
    """What makes `phylohac cut` build it."""
    newick: str
    phyloxml: str
    placed: Layout
    caption: str
    cutting: Cutting | None
    """Of the tree before any new root. None for a tree without branch lengths."""
    groups: Groups | None
    """From the metadata."""
    fit: float | None
    """The cophenetic correlation."""
    comparison: Comparison | None
    """With the reference, or else with another of the trees."""
    tangle: Tangle | None

    @property
    def threshold_cuts(self) -> list[Cut]:
        """The cuts that `at` asked for."""
        asked = self.cutting.asked if self.cutting else []
        return [cut for cut in asked if cut.threshold is not None]

    @property
    def fit_in_text(self) -> str:
        return "" if self.fit is None else f"{self.fit:.4f}"


@dataclass(frozen=True)
class Provenance:
    title: str
    source: str
    checksums: list[tuple[str, str]]
    """What each SHA-256 is of, and its digits."""
    command: str
    version: str
    paragraph: str


@dataclass(frozen=True)
class Contents:
    views: list[View]
    comparison: Ranking | DistanceMatrix
    """Against the reference, or else the RF distances between the trees."""
    clades: Ranking | None
    """The trees against the reference, or else the others against the first."""
    matrix: DistanceMatrix | None
    neighbours: Neighbours | None
    """None for trees from a file, which come without distances."""
    ordination: Ordination | None
    checkup: Checkup | None
    notes: list[str]
    provenance: Provenance
