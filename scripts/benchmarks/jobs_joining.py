"""Neighbour joining, divisive clustering, the bootstrap and consensus, beside anjl and R."""

import subprocess
import time
from contextlib import suppress
from functools import partial

import numpy as np
from harness import Contest, Job, SelfTimed, Setup, run_r
from scipy.spatial.distance import pdist
from shapes import SHAPES, taxon_names

import phylohac as ph
from phylohac.analyse.treesets.splits import index_splits
from phylohac.formats.trees.newick import parse_newick
from phylohac.runtime.settings import thread_count

REPLICATES = 1000
PATIENCE = 8


def timed_in_r(setup: str, work: str, show: str) -> SelfTimed:
    """The time of `work` alone, and what `show` prints."""
    printed = run_r(f'{setup}; cat(system.time({{{work}}})[["elapsed"]], "\\n"); {show}')
    seconds, answer = printed.split("\n", 1)
    return SelfTimed(float(seconds), answer)


def dist_in_r(matrix: ph.DistanceMatrix, setup: Setup) -> str:
    """The R code that makes `d` this matrix."""
    file = setup.folder / "distances"
    matrix.packed.tofile(file)
    return (
        f'd <- structure(readBin("{file.as_posix()}", "double", {len(matrix.packed)}), '
        f'Size = {len(matrix)}L, class = "dist")'
    )


def joining(shape: str, setup: Setup) -> Contest:
    import anjl

    n = setup.taxa(5000)
    values = SHAPES[shape](n, np.random.default_rng(setup.seed))
    matrix, single = ph.DistanceMatrix(values, taxon_names(n)), values.astype(np.float32)

    def in_anjl(parallel: bool) -> SelfTimed:
        started = time.perf_counter()
        z = anjl.dynamic_nj(single, disallow_negative_distances=False, parallel=parallel)
        return SelfTimed(time.perf_counter() - started, z)

    return Contest(
        lambda: ph.build_tree(matrix, "nj"),
        # Its threads stall on a busy machine, so it gets the better of its two modes.
        lambda: min(map(in_anjl, [False, True]), key=lambda run: run.seconds),
        # anjl rounds, and so picks some other pairs; the total length is what NJ minimises.
        lambda tree, z: np.isclose(np.nansum(tree.length), z[:, 2:4].sum(dtype=float), rtol=1e-3),
    )


def divisive(shape: str, setup: Setup) -> Contest:
    matrix, in_r = diana_in_r(shape, setup.taxa(1000), setup)
    n = len(matrix)
    return Contest(
        lambda: ph.build_tree(matrix, "diana"),
        partial(timed_in_r, *in_r),
        lambda tree, heights: np.allclose(tree.height[n:], np.array(heights.split(), dtype=float)),
    )


def large_divisive(setup: Setup) -> Contest:
    """R's time is cubic, so it is stopped and the ratio is a floor. The definition is the check."""
    matrix, in_r = diana_in_r("tree-like", setup.taxa(10_000), setup)

    def peer() -> None:
        with suppress(subprocess.TimeoutExpired):
            code = "; ".join(in_r)
            subprocess.run(
                ["Rscript", "-e", code], capture_output=True, timeout=PATIENCE, check=True
            )

    def heights_are_diameters(tree: ph.Tree, _: None) -> bool:
        nodes = np.random.default_rng(setup.seed).integers(len(tree), tree.root, 20).tolist()
        return all(
            tree.height[node] == matrix.subset(tree.walk.tips_of(node)).packed.max()
            for node in [*nodes, *range(tree.root - 2, tree.root + 1)]
        )

    return Contest(lambda: ph.build_tree(matrix, "diana"), peer, heights_are_diameters)


def diana_in_r(shape: str, n: int, setup: Setup) -> tuple[ph.DistanceMatrix, tuple[str, str, str]]:
    """A matrix, and the R code that reads it, divides it and prints the heights."""
    matrix = ph.DistanceMatrix(SHAPES[shape](n, np.random.default_rng(setup.seed)), taxon_names(n))
    return matrix, (
        f"library(cluster); {dist_in_r(matrix, setup)}",
        "found <- diana(d, diss = TRUE, keep.diss = FALSE)",
        'cat(format(sort(found$height), digits = 17), sep = " ")',
    )


def bootstrap(setup: Setup) -> Contest:
    """On the 47 Laurasiatherian sequences of 3,179 sites that come with phangorn."""
    file = (setup.folder / "mammals.fasta").as_posix()
    run_r(
        'data(Laurasiatherian, package = "phangorn"); '
        f'phangorn::write.phyDat(Laurasiatherian, "{file}", format = "fasta")'
    )
    alignment = ph.read_alignment(file)
    peer = partial(
        timed_in_r,
        f'library(ape); set.seed({setup.seed}); x <- read.dna("{file}", "fasta"); '
        'build <- function(x) nj(dist.dna(x, "K80"))',
        f"tree <- build(x); found <- boot.phylo(tree, x, build, B = {REPLICATES}, quiet = TRUE, "
        f"mc.cores = {thread_count()})",
        f'tree$node.label <- c("", 100 * found[-1] / {REPLICATES}); cat(write.tree(tree))',
    )
    return Contest(
        lambda: ph.bootstrap(alignment, "nj", REPLICATES, seed=setup.seed),
        peer,
        # Two runs of 1,000 replicates differ by up to 2.2 points, as a standard deviation.
        partial(same_support, tolerance=10),
    )


def consensus(setup: Setup) -> Contest:
    """From the file on: 2,000 NJ trees of the same points, each with its own noise."""
    n, file = setup.taxa(200), setup.folder / "sample.nwk"
    rng = np.random.default_rng(setup.seed)
    values, names = pdist(rng.random((n, 2))), taxon_names(n)
    noisy = (values * rng.lognormal(0, 0.05, len(values)) for _ in range(2000))
    trees = (ph.build_tree(ph.DistanceMatrix(each, names), "nj") for each in noisy)
    file.write_text("\n".join(map(ph.to_newick, trees)), encoding="utf-8")
    peer = partial(
        timed_in_r,
        "library(ape)",
        f'tree <- consensus(read.tree("{file.as_posix()}"), p = 0.5)',
        "cat(write.tree(tree))",
    )
    return Contest(
        lambda: ph.consensus(ph.read_trees(file)), peer, partial(same_support, tolerance=1e-6)
    )


def same_support(tree: ph.Tree, newick: str, tolerance: float) -> bool:
    trees = [tree, *parse_newick(newick)]
    groups = index_splits(trees, rooted=False)
    support = np.full((2, len(groups)), np.nan)
    for at, each in enumerate(trees):
        support[at, groups.of(at)[:-1]] = each.support[:-1]
    return np.allclose(*support[:, len(tree) :], rtol=0, atol=tolerance)


JOBS = [
    *(
        Job(f"nj, 5,000 taxa, {shape}", "anjl dynamic_nj", 2, partial(joining, shape))
        # On uniform noise one different pair changes the whole tree, so anjl's is no check.
        for shape in ("tree-like", "SNP", "2-D")
    ),
    *(
        Job(f"diana, 1,000 taxa, {shape}", "R cluster::diana", 2, partial(divisive, shape))
        for shape in ("tree-like", "uniform", "star")
    ),
    Job(
        "diana, 10,000 taxa, tree-like, checked against the definition",
        f"R cluster::diana, stopped unfinished at {PATIENCE} s",
        2,
        large_divisive,
    ),
    Job("nj bootstrap, 1,000 replicates of 47 x 3,179", "ape boot.phylo", 10, bootstrap),
    Job("consensus from Newick, 2,000 trees of 200 tips", "ape consensus", 2, consensus),
]
