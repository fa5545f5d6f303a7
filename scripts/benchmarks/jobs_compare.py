"""Robinson-Foulds distances: one pair of large trees, and all pairs of many small ones."""

import operator
from functools import partial

import numpy as np
from harness import Contest, Job, SelfTimed, Setup, run_r
from shapes import Generator, taxon_names

import phylohac as ph
from phylohac.formats.trees.ete import ete3

Forks = list[list[int]]

PHANGORN = """
suppressMessages(library(phangorn))
trees <- lapply(read.tree("{path}"), unroot)
once <- function() {{
  started <- Sys.time()
  RF.dist(trees[[1]], trees[[2]])
  as.numeric(Sys.time() - started, units = "secs")
}}
cat(min(replicate(10, once())), RF.dist(trees[[1]], trees[[2]]))
"""


def random_forks(n: int, rng: Generator) -> Forks:
    """The two children of nodes n, n + 1... of a simulated tree that joins random pairs."""
    tops, forks = list(range(n)), []
    while len(tops) > 1:
        forks.append([tops.pop(rng.integers(len(tops))) for _ in range(2)])
        tops.append(n + len(forks) - 1)
    return forks


def interchanged(forks: Forks, moves: int, rng: Generator) -> Forks:
    """The tree after some random exchanges of a node with its parent's sibling."""
    n, forks = len(forks) + 1, [pair[:] for pair in forks]
    while moves:
        upper, side, lower_side = forks[rng.integers(n - 1)], rng.integers(2), rng.integers(2)
        if upper[side] >= n:
            lower = forks[upper[side] - n]
            upper[1 - side], lower[lower_side] = lower[lower_side], upper[1 - side]
            moves -= 1
    return forks


def newick_of(forks: Forks, rng: Generator) -> str:
    n = len(forks) + 1
    names, lengths = taxon_names(n), 0.001 + rng.exponential(0.05, 2 * n)
    parts, pending = [], [";", ")", forks[-1][1], ",", forks[-1][0], "("]
    while pending:
        if isinstance(item := pending.pop(), str):
            parts.append(item)
        elif item < n:
            parts.append(f"{names[item]}:{lengths[item]:.6f}")
        else:
            left, right = forks[item - n]
            pending += [f"):{lengths[item]:.6f}", right, ",", left, "("]
    return "".join(parts)


def one_pair(peer: str, setup: Setup) -> Contest:
    """Both sides start from trees in memory, and match the tips by name."""
    rng, n = np.random.default_rng(setup.seed), setup.taxa(5_000)
    forks = random_forks(n, rng)
    texts = newick_of(forks, rng), newick_of(interchanged(forks, n // 4, rng), rng)
    paths = [setup.folder / name for name in ("first.nwk", "second.nwk", "both.nwk")]
    for path, text in zip(paths, [*texts, "\n".join(texts)], strict=True):
        path.write_text(text + "\n", encoding="utf-8")
    trees = [ph.read_tree(path) for path in paths[:2]]

    def ours() -> int:
        # Copies, so that nothing is remembered.
        return ph.compare(*(tree.changed() for tree in trees)).rf

    def phangorn() -> SelfTimed:
        seconds, rf = run_r(PHANGORN.format(path=paths[2].as_posix())).split()
        return SelfTimed(float(seconds), int(rf))

    if peer == "phangorn":
        return Contest(ours, phangorn, operator.eq)
    first, second = map(ete3().Tree, texts)
    return Contest(ours, lambda: first.robinson_foulds(second, unrooted_trees=True)[0], operator.eq)


def all_pairs(similar: bool, setup: Setup) -> Contest:
    """Both sides start from one file of Newick."""
    import rapidtrees

    rng, n, count = np.random.default_rng(setup.seed), setup.taxa(200), 1_000
    centre = random_forks(n, rng)
    sample = (
        interchanged(centre, n // 10, rng) if similar else random_forks(n, rng)
        for _ in range(count)
    )
    path = setup.folder / "trees.nwk"
    path.write_text("".join(newick_of(forks, rng) + "\n" for forks in sample), encoding="utf-8")

    def peer() -> np.ndarray:
        lines, names = path.read_text(encoding="utf-8").splitlines(), taxon_names(count)
        _, cells = rapidtrees.pairwise_rf_from_newick_iter(names, iter(lines), [{}], [0] * count)
        return np.frombuffer(cells, dtype=np.uint32).reshape(count, count)

    return Contest(
        lambda: ph.rf_matrix(ph.read_trees(path)),
        peer,
        lambda ours, theirs: np.array_equal(ours.to_numpy(), theirs),
    )


JOBS = [
    Job("RF of two trees, 5,000 tips", "phangorn", 2, partial(one_pair, "phangorn")),
    Job("RF of two trees, 5,000 tips, in Python", "ete3", 1_000, partial(one_pair, "ete3")),
    Job("All-pairs RF, 1,000 random trees", "rapidtrees", 2, partial(all_pairs, False)),
    Job("All-pairs RF, 1,000 similar trees", "rapidtrees", 2, partial(all_pairs, True)),
]
