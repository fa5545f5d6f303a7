"""Cuts, summaries, path lengths and PCoA beside SciPy, scikit-learn and scikit-bio."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial

import numpy as np
from harness import Contest, Job, Setup
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from shapes import taxon_names, tree_like

import phylohac as ph
from phylohac.runtime.arrays import Floats

K = 20
BOTH = "SciPy + scikit-learn"

SCRIPT = """
import sys, pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform
table = pd.read_csv(sys.argv[1], index_col=0)
values = pdist(table)
merges = linkage(values, "ward")
{work}
pd.Series(labels, table.index).to_csv(sys.stdout, sep="\\t")
"""
# The options of `phylohac cut`, and the same work for SCRIPT.
AT = ["--at", "10"], 'labels = fcluster(merges, 10, "distance")'
SUMMARY = (
    ["-k", "4", "--summary", "summary.tsv"],
    """
from sklearn.metrics import silhouette_samples
labels = fcluster(merges, 4, "maxclust")
table["silhouette"] = silhouette_samples(squareform(values), labels, metric="precomputed")
table.groupby(labels).mean().to_csv("summary.tsv", sep="\\t")
""",
)
RECOMMENDED = (
    [],
    """
from sklearn.metrics import silhouette_score
heights, square = merges[::-1, 2], squareform(values)
for k in range(2, 11):
    silhouette_score(square, fcluster(merges, k, "maxclust"), metric="precomputed")
labels = fcluster(merges, 2 + (heights[:-1] - heights[1:]).argmax(), "maxclust")
""",
)


def _tree(n: int, setup: Setup) -> tuple[Floats, ph.DistanceMatrix, ph.Tree, Floats]:
    """Tree-like distances, for the peer and for us, and their UPGMA tree in both forms."""
    values = tree_like(n, np.random.default_rng(setup.seed))
    matrix = ph.DistanceMatrix(values, taxon_names(n))
    tree = ph.build_tree(matrix)
    return values, matrix, tree, ph.to_linkage(tree)


def _same_clusters(ours, theirs) -> bool:
    return len(set(zip(ours, theirs, strict=True))) == len(set(ours)) == len(set(theirs))


def cut_by_k(n: int, setup: Setup) -> Contest:
    *_, tree, merges = _tree(n, setup)
    k = min(K, n)
    peer = partial(hierarchy.fcluster, merges, k, "maxclust")
    return Contest(partial(ph.cut, tree, k=k), peer, _same_clusters)


def cut_at_thresholds(n: int, setup: Setup) -> Contest:
    *_, tree, merges = _tree(n, setup)
    at = np.quantile(merges[:, 2], [0.5, 0.9, 0.99]).tolist()
    return Contest(
        partial(ph.cut, tree, at=at),
        lambda: [hierarchy.fcluster(merges, threshold, "distance") for threshold in at],
        lambda ours, theirs: all(map(_same_clusters, ours.to_numpy().T, theirs)),
    )


def silhouettes(n: int, setup: Setup) -> Contest:
    from sklearn.metrics import silhouette_samples

    values, matrix, tree, _ = _tree(n, setup)
    clusters = ph.cut(tree, k=min(K, n - 1))
    peer = partial(silhouette_samples, squareform(values), clusters, metric="precomputed")
    return Contest(partial(ph.silhouette, clusters, matrix), peer, np.allclose)


def recommended_k(n: int, setup: Setup) -> Contest:
    from sklearn.metrics import silhouette_score

    values, matrix, tree, merges = _tree(n, setup)
    square, ks = squareform(values), [each.k for each in ph.recommend_k(tree).candidates]

    def peer() -> list[float]:
        cuts = (hierarchy.fcluster(merges, k, "maxclust") for k in ks)
        return [silhouette_score(square, labels, metric="precomputed") for labels in cuts]

    return Contest(
        lambda: [each.silhouette for each in ph.recommend_k(tree, matrix).candidates],
        peer,
        np.allclose,
    )


def summary(n: int, setup: Setup) -> Contest:
    from sklearn.metrics import silhouette_samples

    values, matrix, tree, _ = _tree(n, setup)
    clusters, square = ph.cut(tree, k=min(K, n - 1)), squareform(values)

    def peer() -> list[tuple[float, ...]]:
        widths, rows = silhouette_samples(square, clusters, metric="precomputed"), []
        for cluster in np.unique(clusters):
            inside = (clusters == cluster).to_numpy()
            block = square[inside]
            gap = block.min(axis=0)[~inside].min()
            rows.append((block.max(axis=0)[inside].max(), gap, widths[inside].mean()))
        return rows

    shared = ["diameter", "outsider_distance", "silhouette"]
    return Contest(
        partial(ph.summarize_clusters, clusters, matrix),
        peer,
        lambda ours, theirs: np.allclose(ours[shared], theirs),
    )


def path_lengths(n: int, setup: Setup) -> Contest:
    *_, tree, merges = _tree(n, setup)
    return Contest(
        partial(ph.cophenetic, tree),
        partial(hierarchy.cophenet, merges),
        lambda ours, theirs: np.array_equal(ours.to_condensed(), theirs),
    )


def correlation(n: int, setup: Setup) -> Contest:
    values, matrix, tree, merges = _tree(n, setup)
    ours = partial(ph.cophenetic_correlation, tree, matrix)
    return Contest(ours, lambda: hierarchy.cophenet(merges, values)[0], np.isclose)


def ordination(n: int, setup: Setup) -> Contest:
    """The peer's quickest method, which is randomised and approximate."""
    import skbio

    points = np.random.default_rng(setup.seed).normal(size=(n, 10)) * 0.7 ** np.arange(10)
    values = pdist(points, "cityblock")
    matrix, theirs = ph.DistanceMatrix(values), skbio.DistanceMatrix(squareform(values))
    return Contest(
        partial(ph.pcoa, matrix),
        partial(skbio.stats.ordination.pcoa, theirs, "fsvd", 2, seed=1, warn_neg_eigval=False),
        lambda ours, theirs: np.allclose(ours.eigenvalues[:2], theirs.eigvals, rtol=1e-2),
    )


def cut_command(options: list[str], work: str, n: int, setup: Setup) -> Contest:
    table = setup.folder / "table.csv"
    points = np.random.default_rng(setup.seed).normal(size=(n, 5)).tolist()
    rows = (
        ",".join(map(str, [name, *row])) for name, row in zip(taxon_names(n), points, strict=True)
    )
    table.write_text("\n".join(["name,a,b,c,d,e", *rows]), encoding="utf-8")

    def labels(*arguments: object) -> list[bytes]:
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, check=True, capture_output=True, cwd=setup.folder)
        return [line.split()[1] for line in done.stdout.splitlines()[1:]]

    options = ["--metric", "euclidean", "-m", "ward", *options]
    return Contest(
        partial(labels, "-m", "phylohac", "cut", table, *options),
        partial(labels, "-c", SCRIPT.format(work=work), table),
        _same_clusters,
    )


def _job(name: str, peer: str, contest: Callable[[int, Setup], Contest], n: int) -> Job:
    return Job(f"{name}, {n:,} taxa", peer, 1, lambda setup: contest(setup.taxa(n), setup))


JOBS = [
    _job(name, peer, contest, n)
    for name, peer, contest in [
        ("`cut`, one k", "SciPy `fcluster`", cut_by_k),
        ("`cut`, three thresholds", "SciPy `fcluster`", cut_at_thresholds),
        ("`silhouette`", "scikit-learn", silhouettes),
        ("`recommend_k` with silhouettes", BOTH, recommended_k),
        ("`summarize_clusters`", "NumPy + scikit-learn", summary),
        ("`cophenetic`", "SciPy `cophenet`", path_lengths),
        ("`cophenetic_correlation`", "SciPy `cophenet`", correlation),
        ("`pcoa`", "scikit-bio `fsvd`", ordination),
        ("`phylohac cut --summary`, whole process", BOTH, partial(cut_command, *SUMMARY)),
        ("`phylohac cut --at`, whole process", "SciPy", partial(cut_command, *AT)),
        ("`phylohac cut`, recommended k, whole process", BOTH, partial(cut_command, *RECOMMENDED)),
    ]
    for n in (1_000, 10_000)
]
