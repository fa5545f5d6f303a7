"""Time every command, as a whole process, and every public call, at several numbers of taxa.

python scripts/benchmarks/sizes.py                      12, 1,000 and 10,000 taxa
python scripts/benchmarks/sizes.py plot --taxa 300      the rows that match a pattern
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
import warnings
from contextlib import chdir
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from alignments import tree_like_alignment, write_fasta

import phylohac as ph

SITES = 2_000
COMMANDS = [
    "dist a.fasta -o out.tsv",
    "tree d.tsv",
    "tree d.tsv -m nj --midpoint",
    "tree d.tsv -m diana",
    "tree a.fasta",
    "tree a.fasta --bootstrap 10",
    "tree f.csv --metric euclidean -m ward",
    "compare d.tsv --reference nj.nwk",
    "compare nj.nwk --reference upgma.nwk",
    "cut d.tsv --summary out.tsv",
    "check d.tsv",
    "plot upgma.nwk -o out.svg",
    "plot d.tsv --kind heatmap -o out.png",
    "report d.tsv --reference nj.nwk -o out",
    "convert nj.nwk -o out.xml",
    "consensus many.nwk",
]
CALLS = [
    'read_alignment("a.fasta")',
    'read_distances("d.tsv")',
    'read_table("f.csv")',
    'read_tree("nj.nwk")',
    'read_trees("many.nwk")',
    "DistanceMatrix(square, matrix.names)",
    "distances(alignment)",
    'distances(features, metric="euclidean")',
    "build_tree(matrix)",
    'build_tree(matrix, "nj")',
    'build_tree(matrix, "bionj")',
    "bootstrap(alignment, replicates=10)",
    "root(nj, midpoint=True)",
    "consensus(many)",
    "compare(upgma, nj).verdict",
    "compare_all(many, nj)",
    "rf_matrix(many)",
    "cophenetic(nj)",
    "cophenetic_correlation(nj, matrix)",
    "cut(upgma, k=3)",
    "recommend_k(upgma, matrix)",
    "summarize_clusters(clusters, matrix)",
    "silhouette(clusters, matrix)",
    "check(matrix)",
    "pcoa(matrix)",
    "plot(upgma)",
    'report(matrix, "out")',
    "to_newick(nj)",
    "to_phyloxml(nj)",
    "as_tree(to_ete3(nj))",
    "as_tree(to_biopython(nj))",
    "as_tree(to_linkage(upgma))",
    'write_tree(nj, "out.nex")',
    'write_distances(matrix, "out.phy")',
    'write_clusters(matrix, "out.tsv", k=3)',
    'write_itol(clusters, "out.txt")',
    'write_comparison(compare(upgma, nj), "out.json")',
]


def inputs(n: int, seed: int) -> dict[str, Any]:
    """Simulated data as objects, and as files in the current folder."""
    rng = np.random.default_rng(seed)
    alignment = tree_like_alignment(n, SITES, rng, mutations=4)
    matrix = ph.distances(alignment, model="p")
    features = pd.DataFrame(rng.normal(size=(n, 50)), index=alignment.names).add_prefix("x")
    upgma, nj = ph.build_tree(matrix), ph.build_tree(matrix, "nj")
    many = [nj, upgma, ph.build_tree(matrix, "single"), ph.build_tree(matrix, "complete")] * 5
    square, clusters = matrix.to_numpy(), ph.cut(upgma, k=3)
    write_fasta(alignment, Path("a.fasta"))
    ph.write_distances(matrix, "d.tsv")
    features.to_csv("f.csv")
    for name, trees in {"upgma": upgma, "nj": nj, "many": many}.items():
        ph.write_tree(trees, f"{name}.nwk")
    return {name: getattr(ph, name) for name in ph.__all__} | locals()


def seconds(row: str, names: dict[str, Any]) -> float:
    """The best of two runs, since the first may compile."""
    times = []
    for _ in range(2):
        started = time.perf_counter()
        if row in COMMANDS:
            command = [sys.executable, "-m", "phylohac", *row.split()]
            subprocess.run(command, check=True, capture_output=True)
        else:
            eval(row, names)
        times.append(time.perf_counter() - started)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--taxa", type=int, nargs="+", default=[12, 1_000, 10_000])
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    warnings.simplefilter("ignore", ph.Note)
    table = {row: "" for row in COMMANDS + CALLS if re.search(options.pattern, row)}
    for n in options.taxa:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            names = inputs(n, options.seed)
            for row in table:
                taken = seconds(row, names)
                table[row] += f" {taken:.{2 if taken > 0.1 else 4}f} |"
                print(f"{n:,} taxa, {row}: {taken:.3g} s", file=sys.stderr)
    print("| Seconds |", *(f"{n:,} taxa |" for n in options.taxa))
    print("|---|" + "--:|" * len(options.taxa))
    for row, cells in table.items():
        print(f"| `{'phylohac ' if row in COMMANDS else 'ph.'}{row}` |{cells}")


if __name__ == "__main__":
    main()
