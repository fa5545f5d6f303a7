"""Simulate the example gene trees: the coalescent within a tree of primates, with missing taxa.

python scripts/simulate_genes.py datasets
"""

import sys
from io import StringIO
from pathlib import Path

import numpy as np
from Bio import Phylo

# The accepted topology, with made-up lengths in coalescent units. Two branches are short.
SPECIES = (
    "(Lemur_catta:9,(Tarsius_syrichta:8,(Saimiri_sciureus:6,((Hylobates:3.4,(Pongo:2.6,(Gorilla:"
    "1.3,(Homo_sapiens:1,Pan:1):0.3):1.3):0.8):1.1,(Macaca_sylvanus:1.8,(Macaca_fascicular.:1,"
    "(Macaca_fuscata:0.8,Macaca_mulatta:0.8):0.2):0.8):2.7):1.5):2):1);"
)
GENES = 100
SHARE_MISSING = 0.15


def lineages_leaving(clade, rng, time):
    """The gene's lineages, each as Newick, after `time` in the population above this clade."""
    if clade.is_terminal():
        return [clade.name] * (rng.random() >= SHARE_MISSING)
    lineages = [x for child in clade for x in lineages_leaving(child, rng, child.branch_length)]
    while (count := len(lineages)) > 1:
        time -= rng.exponential(2 / (count * (count - 1)))
        if time < 0:
            break
        pair = [lineages.pop(rng.integers(len(lineages))) for _ in range(2)]
        lineages.append(f"({','.join(pair)})")
    return lineages


if __name__ == "__main__":
    rng, root = np.random.default_rng(1), Phylo.read(StringIO(SPECIES), "newick").root
    # Gene trees are mostly estimated without a root, so these claim none.
    lines = [f"[&U] {lineages_leaving(root, rng, np.inf)[0]};\n" for _ in range(GENES)]
    Path(sys.argv[1], "genes_simulated.nwk").write_text("".join(lines), "utf-8", newline="\n")
