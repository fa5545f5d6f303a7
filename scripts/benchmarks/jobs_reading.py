"""Reading and writing distances, and the whole way from a TSV to Newick."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from harness import Contest, Job, Setup
from shapes import taxon_names, tree_like

import phylohac as ph

PEER_SCRIPT = """
import sys
import fastcluster, pandas as pd
from scipy.spatial.distance import squareform

table = pd.read_csv(sys.argv[1], sep="\\t", index_col=0)
merges = fastcluster.linkage(squareform(table.to_numpy(), checks=False), "average")
clades, depths = list(table.index), [0.0] * len(table)
for a, b, height, _ in merges.tolist():
    a, b, depth = int(a), int(b), height / 2
    clades.append(f"({clades[a]}:{depth - depths[a]},{clades[b]}:{depth - depths[b]})")
    depths.append(depth)
    clades[a] = clades[b] = None
with open(sys.argv[2], "w", encoding="utf-8") as file:
    file.write(clades[-1] + ";")
"""


def simulated_matrix(setup: Setup, taxa: int) -> ph.DistanceMatrix:
    """Tree-like distances with six decimals, as most programs print them, with shuffled names."""
    n, rng = setup.taxa(taxa), np.random.default_rng(setup.seed)
    return ph.DistanceMatrix(tree_like(n, rng).round(6), rng.permutation(taxon_names(n)))


def saved(setup: Setup, taxa: int, extension: str) -> Path:
    path = setup.folder / f"distances.{extension}"
    ph.write_distances(simulated_matrix(setup, taxa), path)
    return path


def tsv_to_newick(setup: Setup) -> Contest:
    table, ours, peer = saved(setup, 10_000, "tsv"), setup.folder / "a.nwk", setup.folder / "b.nwk"

    def run(*arguments: str | Path) -> Path:
        subprocess.run([sys.executable, *arguments], check=True)
        return Path(arguments[-1])

    def agree(one: Path, other: Path) -> bool:
        """Rounding makes ties, which the two break differently, but the depth stays."""
        depths = [ph.cophenetic(ph.read_tree(path)).packed.mean() for path in (one, other)]
        return bool(np.isclose(*depths))

    return Contest(
        lambda: run("-m", "phylohac", "tree", "--quiet", table, "-o", ours),
        lambda: run("-c", PEER_SCRIPT, table, peer),
        agree,
    )


def read_phylip(setup: Setup) -> Contest:
    path = saved(setup, 3_000, "phy")
    return Contest(
        lambda: ph.read_distances(path),
        lambda: pd.read_csv(path, sep=r"\s+", skiprows=1, header=None, index_col=0),
        lambda matrix, table: np.allclose(matrix.to_numpy(), table),
    )


def read_list(setup: Setup) -> Contest:
    path = saved(setup, 3_000, "list")

    def agree(matrix: ph.DistanceMatrix, table: pd.DataFrame) -> bool:
        ours = matrix.to_dataframe().loc[table.index, table.columns]
        return np.allclose(ours.where(table.notna()), table, equal_nan=True)

    return Contest(
        lambda: ph.read_distances(path),
        lambda: pd.read_csv(path, sep="\t").pivot(index="name_a", columns="name_b")["distance"],
        agree,
    )


def write_tsv(setup: Setup) -> Contest:
    matrix, ours, peer = simulated_matrix(setup, 2_000), setup.folder / "a", setup.folder / "b"
    table = matrix.to_dataframe()
    return Contest(
        lambda: ph.write_distances(matrix, ours),
        lambda: table.to_csv(peer, sep="\t"),
        lambda *_: pd.read_table(ours).equals(pd.read_table(peer)),
    )


JOBS = [
    Job("phylohac tree, TSV to Newick, 10,000 taxa", "pandas + fastcluster", 2.5, tsv_to_newick),
    Job("read PHYLIP, 3,000 taxa", "pandas", 2, read_phylip),
    Job("read a list, 3,000 taxa", "pandas", 2, read_list),
    Job("write TSV, 2,000 taxa", "pandas", 2, write_tsv),
]
