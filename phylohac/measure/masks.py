"""Leave out the sites that lie in the regions of a BED file."""

from collections.abc import Mapping

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.formats.variants.bed import read_regions
from phylohac.model.alignment import Alignment
from phylohac.model.positions import Positions
from phylohac.options import SequenceOptions
from phylohac.runtime.arrays import Bools, Ints


def masked(alignment: Alignment, options: SequenceOptions) -> tuple[Alignment, Bools]:
    """What is left, and which sites those were. A VCF's go by contig and position."""
    if (file := options.get("mask")) is None:
        return alignment, np.ones(alignment.n_sites, np.bool_)
    regions = read_regions(file)
    if alignment.positions is None:
        inside = _among_columns(regions, alignment.n_sites)
    else:
        inside = _among_variants(regions, alignment.positions)
    if inside.all():
        raise InputError("--mask leaves no site.")
    sites = counted(alignment.n_sites, "site")
    note("masked", f"--mask leaves out {inside.sum():,} of {sites}.", routine=bool(inside.any()))
    return alignment[:, ~inside], ~inside


def _among_columns(regions: Mapping[str, Ints], n_sites: int) -> Bools:
    if len(regions) > 1:
        raise InputError(
            "an alignment's columns count as one contig, "
            f"but --mask has regions of {listing(list(regions))}.\n"
            "Give the regions as columns of the alignment, or mask the VCF."
        )
    spans = next(iter(regions.values()), np.empty((0, 2), np.int64))
    if spans.max(initial=0) > n_sites:
        raise InputError(
            f"--mask reaches position {spans.max():,}, but the alignment has only "
            f"{counted(n_sites, 'column')}.\nPositions in a genome need the whole alignment, "
            "with its constant sites, or the VCF."
        )
    return _inside(spans, np.arange(1, n_sites + 1))


def _among_variants(regions: Mapping[str, Ints], sites: Positions) -> Bools:
    if regions and regions.keys().isdisjoint(sites.contigs):
        raise InputError(
            f"--mask must name contigs as the VCF does, but it has {listing(list(regions), 3)}, "
            f"and the variants lie on {listing(sites.contigs, 3)}.\nRename them in the BED file."
        )
    inside, order = np.zeros(len(sites.contig), np.bool_), np.argsort(sites.contig, kind="stable")
    ends = np.cumsum(np.bincount(sites.contig, minlength=len(sites.contigs)))
    for name, own in zip(sites.contigs, np.split(order, ends[:-1]), strict=True):
        if name in regions:
            inside[own] = _inside(regions[name], sites.position[own])
    return inside


def _inside(spans: Ints, positions: Ints) -> Bools:
    """More regions have begun before such a position than have ended. Positions count from 1."""
    begun, ended = (np.searchsorted(np.sort(edges), positions) for edges in spans.T)
    inside: Bools = begun > ended
    return inside
