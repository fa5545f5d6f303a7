"""Many trees against one reference: which is closest, and which clades they recover."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from phylohac.analyse.compare.conflicts import (
    STATUSES,
)
from phylohac.analyse.compare.display import notebook_html
from phylohac.analyse.compare.recovery import Judging, Recovery
from phylohac.analyse.compare.result import INFORMATION_MEASURES, MEASURES, Comparison
from phylohac.errors import counted
from phylohac.formats.tables.columns import in_one_cell
from phylohac.runtime.kernels import repeating
from phylohac.runtime.progress import stage
from phylohac.runtime.settings import current, running

if TYPE_CHECKING:
    import pandas as pd

Value = TypeVar("Value")


COLUMNS = (
    *("name", "rank", "shared_taxa", "only_in_tree", "only_in_reference"),
    *MEASURES,
    *("quartets_same", "quartets_different", "quartets_unresolved"),
    *STATUSES,
    *("rogue_taxa", "verdict"),
    *INFORMATION_MEASURES,
)


class Ranking:
    """The comparisons of some trees with one reference, as a list in the order given."""

    def __init__(self, comparisons: Sequence[Comparison]) -> None:
        self.comparisons = list(comparisons)
        self._progress = current().progress

    def __len__(self) -> int:
        return len(self.comparisons)

    def __iter__(self) -> Iterator[Comparison]:
        return iter(self.comparisons)

    def __getitem__(self, index: int) -> Comparison:
        return self.comparisons[index]

    def __repr__(self) -> str:
        return f"<Ranking of {counted(len(self), 'tree')}>"

    def _repr_html_(self) -> str | None:
        return notebook_html(self)

    @cached_property
    def ranks(self) -> list[int]:
        """Each tree's place by normalised RF, from 1. Equally close trees share a place."""
        distances = sorted(comparison.normalised_rf for comparison in self)
        return [1 + bisect_left(distances, comparison.normalised_rf) for comparison in self]

    @cached_property
    def closest_first(self) -> list[int]:
        """Indices by rank; within a rank by rooted RF, and then in the order given."""
        rooted = [np.inf if c.rooted_rf is None else c.rooted_rf for c in self]
        return sorted(range(len(self)), key=lambda at: (self.ranks[at], rooted[at]))

    @cached_property
    def recovery(self) -> Recovery:
        """Each clade is counted over the trees that can decide it."""
        judging = Judging(self.comparisons)
        rows = self.gather("Clades", lambda at: judging.statuses(self[at]))
        return Recovery(judging.side, np.array(rows))

    def rows(self) -> list[list[Any]]:
        """The values of `COLUMNS` for each tree."""
        return self.gather("Comparing", lambda at: _row(self[at], self.ranks[at]))

    def to_dataframe(self) -> "pd.DataFrame":
        """A row for each tree, as in the TSV."""
        import pandas as pd

        return pd.DataFrame(self.rows(), columns=COLUMNS).set_index("name")

    def to_dict(self) -> dict[str, Any]:
        """Everything as plain data, as in the JSON."""
        results = self.gather("Comparing", lambda at: self[at].to_dict() | {"rank": self.ranks[at]})
        return {"results": results, "recovery": self.recovery.records() if len(self) > 1 else None}

    def gather(
        self, label: str, work: Callable[[int], Value], indices: Sequence[int] | None = None
    ) -> list[Value]:
        """`work` for the index of each tree, or of some, with progress shown under `label`."""
        chosen, results = range(len(self)) if indices is None else indices, []
        with running(progress=self._progress), stage(label, len(chosen)) as advance:
            for at in chosen:
                with repeating(len(chosen)):
                    results.append(work(at))
                advance(1)
        return results


def _row(comparison: Comparison, rank: int) -> list[Any]:
    return [
        comparison.name,
        rank,
        comparison.shared_taxa,
        len(comparison.only_in_tree),
        len(comparison.only_in_reference),
        *(getattr(comparison, measure) for measure in MEASURES),
        *(comparison.quartets or [None] * 3)[:3],
        *map(comparison.side.count, range(len(STATUSES))),
        in_one_cell(comparison.rogue_taxa),
        comparison.verdict,
        *(getattr(comparison, measure) for measure in INFORMATION_MEASURES),
    ]
