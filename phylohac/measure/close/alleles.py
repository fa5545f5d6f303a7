"""Allele profiles as the bit planes of four letters, which the index reads as it does DNA."""

import numpy as np

from phylohac.measure.sums import Layers
from phylohac.runtime.arrays import Words
from phylohac.runtime.kernels import borrowing, prepared
from phylohac.runtime.parallel import map_tasks


def allele_planes(layers: Layers, depth: int = 3) -> Words:
    """The plane of called loci, and then those of the lowest bits of each allele's number."""
    planes = np.zeros((-(-len(layers) // 64), depth, layers.shape[2]), np.uint64)
    map_tasks(prepared(_pack_loci, layers.size), range(len(planes)), shared=(layers, planes))
    return planes


@borrowing
def _pack_loci(layers: Layers, planes: Words, word: int) -> None:
    for locus in range(64 * word, min(64 * word + 64, len(layers))):
        for plane in range(planes.shape[1]):
            for sample in range(layers.shape[2]):
                allele = layers[locus, 0, sample]
                code = 2 * int(allele) + 1 if allele >= 0 else 0
                planes[word, plane, sample] |= np.uint64(code >> plane & 1) << np.uint64(locus & 63)
