"""The share of the true splits that each method misses, on simulated sequences.

python scripts/benchmarks/accuracy.py                    every setting
python scripts/benchmarks/accuracy.py Height --seed 50   those that match, on other data
"""

import argparse
import hashlib
import re
import subprocess
import tempfile
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from alignments import write_fasta
from evolution import SETTINGS, Setting, simulate
from harness import run_r
from yule import wrong_splits

import phylohac as ph

# Each setting has about this many splits in all.
TAXA_A_SETTING = 1200
MOST_TAXA_FOR_APE = 200
PEER_TREES = Path(tempfile.gettempdir(), "phylohac-accuracy")


def kept(program: str, fasta: Path, newick: Callable[[], str]) -> ph.Tree:
    """The peers are slow, so their trees are kept between runs."""
    path = PEER_TREES / f"{program}-{hashlib.sha256(fasta.read_bytes()).hexdigest()[:20]}.nwk"
    if not path.exists():
        path.write_text(newick())
    return ph.read_tree(path)


def fasttree(fasta: Path, is_protein: bool = False) -> str:
    command = ["FastTree", "-quiet", *(["-lg"] if is_protein else ["-nt", "-gtr"]), fasta]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def ape(matrix: ph.DistanceMatrix, folder: Path) -> str:
    ph.write_distances(matrix, path := folder / "distances.tsv")
    return run_r(
        f"d <- as.dist(read.delim('{path.as_posix()}', row.names = 1));"
        "cat(ape::write.tree(ape::fastme.bal(d, nni = TRUE, spr = TRUE)))"
    )


def scikit_bio(matrix: ph.DistanceMatrix) -> str:
    import skbio

    theirs = skbio.DistanceMatrix(matrix.to_numpy(), matrix.names)
    return str(skbio.tree.nni(skbio.tree.bme(theirs), theirs))


def errors(setting: Setting, seed: int, folder: Path) -> np.ndarray:
    """Each method's missed splits, and then the fitted tree's length, in percent of the truth's."""
    truth, alignment = simulate(setting, seed)
    fasta = write_fasta(alignment, folder / "simulated.fasta")
    usual = ph.distances(fasta, model="poisson" if setting.is_protein else "k80", fill="max")
    trees = [
        ph.build_tree(usual, "nj"),
        kept("ape", fasta, partial(ape, usual, folder))
        if len(usual) <= MOST_TAXA_FOR_APE
        else None,
        kept("skbio", fasta, partial(scikit_bio, usual)),
        ph.build_tree(usual, "bme"),
        ph.build_tree(fasta, "bme", model="fitted", fill="max"),
        kept("fasttree", fasta, partial(fasttree, fasta, setting.is_protein)),
    ]
    shares = [wrong_splits(truth, tree) if tree else np.nan for tree in trees]
    return 100 * np.array([*shares, np.nansum(trees[4].length) / np.nansum(truth.length)])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("pattern", nargs="?", default="")
    parser.add_argument("--seed", type=int, default=1, help="the first; 100 to 199 tuned `fitted`")
    options = parser.parse_args()
    warnings.simplefilter("ignore", ph.Note)
    PEER_TREES.mkdir(exist_ok=True)
    print("| Setting | `nj` | ape | scikit-bio | `bme` | `fitted` | FastTree | Gain | Length |")
    print("|---|" + "--:|" * 8)
    for name, setting in SETTINGS.items():
        if not re.search(options.pattern, name):
            continue
        seeds = options.seed + np.arange(np.clip(TAXA_A_SETTING // setting.taxa, 3, 40))
        with tempfile.TemporaryDirectory() as folder:
            table = np.array([errors(setting, seed, Path(folder)) for seed in seeds.tolist()])
        gain = table[:, 3] - table[:, 4]
        *means, length = table.mean(axis=0)
        cells = ["" if np.isnan(mean) else f"{mean:.1f}" for mean in means]
        cells.append(f"{gain.mean():.1f} ± {gain.std(ddof=1) / np.sqrt(len(gain)):.1f}")
        print(f"| {name} | {' | '.join(cells)} | {length:.0f}% |", flush=True)


if __name__ == "__main__":
    main()
