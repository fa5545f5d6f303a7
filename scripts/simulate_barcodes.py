"""Simulate the example barcodes: nine invented species, with the faults that real studies have.

python scripts/simulate_barcodes.py datasets

Species C holds two deep lineages, E and F have barely parted, I is a lone specimen, one specimen
of B is labelled as G, and one of A has no name.
"""

import sys
from pathlib import Path

import numpy as np
from simulate_sequences import BASES, changes

SITES = 658
# Each lineage's parent, the substitutions that part it from that, and its number of specimens.
LINEAGES = {
    "AB": ("root", 14, 0), "CD": ("root", 12, 0), "EFG": ("root", 10, 0), "HI": ("root", 15, 0),
    "A": ("AB", 16, 9), "B": ("AB", 18, 8),
    "C": ("CD", 14, 0), "C1": ("C", 9, 4), "C2": ("C", 10, 3), "D": ("CD", 24, 6),
    "EF": ("EFG", 22, 0), "E": ("EF", 4, 6), "F": ("EF", 4, 5), "G": ("EFG", 25, 7),
    "H": ("HI", 19, 5), "I": ("HI", 20, 1),
}  # fmt: skip


def mutated(bases, count, rng):
    bases = bases.copy()
    bases[rng.choice(SITES, count, replace=False)] ^= changes(count, rng)
    return bases


def specimens(rng):
    """Each one's label and sequence, in no order."""
    ancestors, found = {"root": rng.integers(4, size=SITES)}, []
    for lineage, (parent, steps, size) in LINEAGES.items():
        ancestors[lineage] = mutated(ancestors[parent], steps, rng)
        for number in range(size):
            label = {("B", 0): "G", ("A", 0): ""}.get((lineage, number), lineage[0])
            bases = mutated(ancestors[lineage], rng.poisson(1), rng)
            found.append((label and f"Species_{label}", "".join(BASES[bases])))
    return [found[at] for at in rng.permutation(len(found))]


if __name__ == "__main__":
    sequences, metadata = [], ["name\tspecies"]
    for number, (species, letters) in enumerate(specimens(np.random.default_rng(1)), 1):
        sequences.append(f">sim_{number:02} {species} simulated\n{letters}".replace("  ", " "))
        metadata.append(f"sim_{number:02}\t{species or 'NA'}")
    for name, lines in {"barcodes.fasta": sequences, "barcodes_metadata.tsv": metadata}.items():
        Path(sys.argv[1], name).write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
