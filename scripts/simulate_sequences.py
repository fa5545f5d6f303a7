"""Simulate the example alignments: DNA on the primate tree, and a hospital outbreak.

python scripts/simulate_sequences.py datasets
"""

import sys
from datetime import date, timedelta
from io import StringIO
from pathlib import Path

import numpy as np
from Bio import Phylo

# In this order, flipping the lowest bit of a base's index is a transition.
BASES = np.array(list("AGCT"))
KAPPA = 4

# The neighbour-joining tree of primates.tsv, rooted on the lemur.
PRIMATES = (
    "(Lemur_catta:0.058,(Tarsius_syrichta:0.135,(Saimiri_sciureus:0.137,((Hylobates:0.091,"
    "(Pongo:0.083,(Gorilla:0.052,(Homo_sapiens:0.042,Pan:0.047):0.008):0.031):0.013):0.027,"
    "(Macaca_sylvanus:0.060,(Macaca_fascicular.:0.050,(Macaca_fuscata:0.017,Macaca_mulatta:0.019)"
    ":0.021):0.018):0.065):0.018):0.039):0.058);"
)
PRIMATE_SITES = 2000

# Cases from each introduction into the hospital. The last ones spread to nobody.
INTRODUCTIONS = [84, 56, 38, 24, 16, 10] + [1] * 12
WARDS = ["ICU", "Surgery", "Medicine", "Geriatrics", "Haematology"]
FIRST_DAY = date(2024, 1, 1)


def changes(count, rng):
    """What to XOR bases with under K80: 1 is a transition, and 2 and 3 are transversions."""
    return rng.choice([1, 2, 3], count, p=np.array([KAPPA, 1, 1]) / (KAPPA + 2))


def primates(rng):
    tips = {}
    pending = [(Phylo.read(StringIO(PRIMATES), "newick").root, rng.integers(4, size=PRIMATE_SITES))]
    while pending:
        clade, inherited = pending.pop()
        bases = inherited.copy()
        count = rng.poisson((clade.branch_length or 0) * PRIMATE_SITES)
        np.bitwise_xor.at(bases, rng.integers(PRIMATE_SITES, size=count), changes(count, rng))
        pending.extend((child, bases) for child in clade)
        if clade.is_terminal():
            tips[clade.name] = BASES[bases]
    return tips


def outbreak(rng):
    """Each case is infected by a recent one, and each mutation strikes a new site."""
    cases, sites = [], 0

    def mutated(genome, mean):
        nonlocal sites
        first, sites = sites, sites + rng.poisson(mean)
        return [*genome, *range(first, sites)]

    lineages = [mutated([], 20) for _ in range(3)]
    for introduction, size in enumerate(INTRODUCTIONS, 1):
        genome = mutated(lineages[rng.integers(len(lineages))], 18)
        chain = [(int(rng.integers(120)), rng.choice(WARDS), genome)]
        while len(chain) < size:
            day, ward, genome = chain[rng.integers(max(0, len(chain) - 12), len(chain))]
            ward = rng.choice(WARDS) if rng.random() < 0.08 else ward
            chain.append((day + int(rng.integers(3, 21)), ward, mutated(genome, 1.0)))
        cases += [(day, ward, introduction, genome) for day, ward, genome in chain]

    ancestor = rng.integers(4, size=sites)
    derived, genome_order = ancestor ^ changes(sites, rng), rng.permutation(sites)
    isolates, metadata = {}, ["name\tdate\tward\tintroduction"]
    for number, (day, ward, introduction, genome) in enumerate(sorted(cases), 1):
        bases = ancestor.copy()
        bases[genome] = derived[genome]
        name = f"sim_{number:03}"
        isolates[name] = BASES[bases[genome_order]]
        metadata.append(f"{name}\t{FIRST_DAY + timedelta(day)}\t{ward}\tI{introduction:02}")
    return isolates, metadata


def fasta(sequences):
    return [f">{name} simulated\n{''.join(letters)}" for name, letters in sequences.items()]


if __name__ == "__main__":
    isolates, metadata = outbreak(np.random.default_rng(1))
    files = {
        "primates_simulated.fasta": fasta(primates(np.random.default_rng(1))),
        "outbreak.fasta": fasta(isolates),
        "outbreak_metadata.tsv": metadata,
    }
    for name, lines in files.items():
        Path(sys.argv[1], name).write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
