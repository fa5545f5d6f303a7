"""Time every command and every public call at several numbers of taxa, and look for valleys.

A valley is a job that is slower than a larger one. Each job has a process of its own: a command is
timed whole, and a call without the loading of its arguments.

python scripts/benchmarks/sizes.py                      after `phylohac compile`
python scripts/benchmarks/sizes.py --cold               each job with nothing compiled
python scripts/benchmarks/sizes.py plot --taxa 300      the rows that match a pattern
python scripts/benchmarks/sizes.py plot --runs 5        the best of five, to tell valleys from noise
"""

import argparse
import os
import pickle
import re
import subprocess
import sys
import tempfile
import time
import warnings
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
from alignments import tree_like_alignment, write_fasta
from jobs_variants import write_vcf

import phylohac as ph

SITES = 2_000
# Times that differ by less than this factor, or these seconds, are level.
LEVEL_FACTOR, LEVEL_SECONDS = 1.2, 0.1
COMMANDS = [
    "dist a.fasta -o out.tsv",
    "dist a.fasta --model snps --within 12 -o out.tsv",
    "dist a.fasta --model kmer -o out.npz",
    "dist v.vcf -o out.npz",
    "tree d.tsv",
    "tree d.tsv -m nj --midpoint",
    "tree d.tsv -m diana",
    "tree a.fasta",
    "tree a.fasta -m bme --model fitted",
    "tree a.fasta --bootstrap 10",
    "tree f.csv --metric euclidean -m ward",
    "compare d.tsv --reference nj.nwk",
    "compare nj.nwk --reference upgma.nwk",
    "cut d.tsv --summary out.tsv",
    "cut a.fasta --model snps -m single --at 12",
    "nearest a.fasta",
    "groups a.fasta --metadata g.csv --by group",
    "check d.tsv",
    "plot upgma.nwk -o out.svg",
    "plot d.tsv --kind heatmap -o out.png",
    "plot a.fasta --model snps --kind mst -o out.svg",
    "report d.tsv --reference nj.nwk -o out",
    "convert nj.nwk -o out.xml",
    "consensus many.nwk",
    "species-tree many.nwk",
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
    'build_tree(matrix, "bme")',
    "bootstrap(alignment, replicates=10)",
    "root(nj, midpoint=True)",
    "ladderize(nj)",
    "prune(nj, drop=nj.names[:9])",
    "clade(upgma, upgma.names[:2])",
    "collapse(nj, 50)",
    "rename(nj, str.upper)",
    "is_monophyletic(upgma, upgma.names[:2])",
    "convert(many)",
    "add_support(nj, many)",
    "concordance(nj, many)",
    "species_tree(many)",
    'gene_trees(["a.fasta"])',
    "consensus(many)",
    "compare(upgma, nj).verdict",
    "[each.rf for each in compare_all(many, nj)]",
    "rf_matrix(many)",
    "cophenetic(nj)",
    "cophenetic_correlation(nj, matrix)",
    "cut(upgma, k=3)",
    "recommend_k(upgma, matrix)",
    "summarize_clusters(clusters, matrix)",
    "silhouette(clusters, matrix)",
    "cluster_changes(clusters, clusters)",
    "close_pairs(alignment, 0.006)",
    "nearest(alignment)",
    "spanning_tree(alignment)",
    "groups(alignment, labels)",
    "group_distances(alignment, labels)",
    "group_specimens(alignment, labels)",
    "check(matrix)",
    "check_samples(alignment)",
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
    'write_check(matrix, "out.json")',
    'write_close_pairs(alignment, "out.tsv", 0.006)',
    'write_nearest(alignment, "out.tsv")',
    'write_spanning_tree(alignment, "out.tsv")',
    'write_groups(alignment, "out.tsv", metadata="g.csv", by="group")',
]
CALLER = """
import os, pickle, sys, time, phylohac as ph
code = compile(sys.argv[1], "row", "eval")
names = {name: getattr(ph, name) for name in code.co_names if name in ph.__all__}
for name in code.co_names:
    if os.path.exists(f"{name}.pickle"):
        names[name] = pickle.load(open(f"{name}.pickle", "rb"))
started = time.perf_counter()
eval(code, names)
print(time.perf_counter() - started)
"""


def write_inputs(n: int, seed: int) -> None:
    """Simulated data in the current folder: files for the commands, and objects for the calls."""
    rng = np.random.default_rng(seed)
    alignment = tree_like_alignment(n, SITES, rng, mutations=4)
    matrix = ph.distances(alignment, model="p")
    features = pd.DataFrame(rng.normal(size=(n, 50)), index=alignment.names).add_prefix("x")
    upgma, nj = ph.build_tree(matrix, "upgma"), ph.build_tree(matrix, "nj")
    many = [nj, upgma, ph.build_tree(matrix, "single"), ph.build_tree(matrix, "complete")] * 5
    labels = pd.Series(dict(ph.cut(upgma, k=n // 10)), name="group").map("g{}".format)
    write_fasta(alignment, Path("a.fasta"))
    write_vcf(Path("v.vcf"), n, SITES, rng)
    ph.write_distances(matrix, "d.tsv")
    features.to_csv("f.csv")
    labels.to_csv("g.csv", index_label="name")
    trees = {"upgma": upgma, "nj": nj, "many": many}
    for name, each in trees.items():
        ph.write_tree(each, f"{name}.nwk")
    data = {"alignment": alignment, "matrix": matrix, "square": matrix.to_numpy()}
    tables = {"features": features, "labels": labels, "clusters": ph.cut(upgma, k=3)}
    for name, value in (trees | data | tables).items():
        Path(f"{name}.pickle").write_bytes(pickle.dumps(value, protocol=5))


def seconds(row: str, is_cold: bool) -> float | None:
    """None if the job is refused at this size."""
    words = ["-m", "phylohac", *row.split()] if row in COMMANDS else ["-c", CALLER, row]
    cache = {"NUMBA_CACHE_DIR": tempfile.mkdtemp(dir=".")} if is_cold else {}
    started = time.perf_counter()
    ended = subprocess.run(
        [sys.executable, *words], capture_output=True, env=os.environ | cache, check=False
    )
    if ended.returncode:
        print(row, ended.stderr.decode()[-300:], file=sys.stderr)
        return None
    return time.perf_counter() - started if row in COMMANDS else float(ended.stdout)


def cells(times: list[float | None]) -> list[str]:
    """A valley is in bold."""
    shown = []
    for at, taken in enumerate(times):
        larger = min(filter(None, times[at:]), default=0)
        is_valley = taken and taken > max(larger * LEVEL_FACTOR, larger + LEVEL_SECONDS)
        shown.append(f"**{taken:.2f}**" if is_valley else f"{taken:.2f}" if taken else "refused")
    return shown


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--taxa", type=int, nargs="+", default=[30, 100, 300, 1000, 3000, 10_000])
    parser.add_argument("--cold", action="store_true")
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    warnings.simplefilter("ignore", ph.Note)
    table = {row: [] for row in COMMANDS + CALLS if re.search(options.pattern, row)}
    for n in options.taxa:
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            write_inputs(n, options.seed)
            for row, times in table.items():
                runs = (seconds(row, options.cold) for _ in range(options.runs))
                times.append(min(filter(None, runs), default=None))
                print(f"{n:,} taxa, {row}: {times[-1]}", file=sys.stderr)
    print("| Seconds |", *(f"{n:,} taxa |" for n in options.taxa))
    print("|---|" + "--:|" * len(options.taxa))
    for row, times in table.items():
        name = f"phylohac {row}" if row in COMMANDS else f"ph.{row}"
        print("|", " | ".join([f"`{name}`", *cells(times)]), "|")


if __name__ == "__main__":
    main()
