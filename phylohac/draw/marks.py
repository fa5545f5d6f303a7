"""What is shown on a tree, beside the tree itself."""

from dataclasses import dataclass

from phylohac.draw.groups import Groups
from phylohac.draw.italics import Italics
from phylohac.runtime.arrays import Ints


@dataclass(frozen=True)
class Marks:
    clusters: Groups | None = None
    cut_line: float | None = None
    columns: tuple[Groups, ...] = ()
    """The columns of metadata that colour the taxa."""
    caption: tuple[str, ...] = ()
    support_caption: tuple[str, ...] = ()
    """What follows the caption's word on support."""
    labels: tuple[str, ...] | None = None
    """What each tip is called, if not by its name."""
    italics: Italics = Italics()  # noqa: RUF009
    brackets: Groups | None = None
    names_clusters: bool = False
    tip_of: Ints | None = None
    """Where clades are collapsed, the tip that stands for each taxon of the `columns`."""

    @property
    def is_named(self) -> bool:
        return self.labels is None or any(self.labels)

    @property
    def on_branches(self) -> Groups | None:
        """The clusters that colour the branches. Beside metadata they are grey, and only barred."""
        return None if self.columns else self.clusters

    @property
    def barred(self) -> Groups | None:
        """The clusters that get bars and numbers. Collapsed ones have their names already."""
        return None if self.names_clusters else self.clusters
