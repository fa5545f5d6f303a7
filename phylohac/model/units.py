"""What the numbers in a matrix mean, carried along to the trees that are built from it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Units:
    name: str = ""
    """For an axis: 'SNPs', 'substitutions per site'. Empty when the input does not say."""
    method: str = ""
    """For a methods paragraph: 'K80 distances with pairwise deletion'."""
    similarity_top: float | None = None
    """1 or 100, when the distances were converted from similarities."""
    model_assumed: bool = False
    """Whether they are per-site distances from an alignment for which no model was named."""
    counts: bool = False
    """Whether they count the sites or loci that differ."""
    sites: int | None = None
    """How many sites of an alignment were compared, at most."""
    basis: str = ""
    """What they were computed among: '12 sequences from an alignment of 898 sites'."""


UNKNOWN_UNITS = Units()
