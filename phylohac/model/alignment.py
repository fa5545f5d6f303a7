"""Aligned sequences."""

from dataclasses import dataclass

from phylohac.errors import counted
from phylohac.runtime.arrays import Bytes


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    """Named sequences of one length, in the input's order."""

    names: tuple[str, ...]
    letters: Bytes
    """One read-only row a sequence, in upper-case ASCII, with match characters filled in."""

    @property
    def n_sites(self) -> int:
        return int(self.letters.shape[1])

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        return f"<Alignment of {counted(len(self), 'sequence')}, {counted(self.n_sites, 'site')}>"
