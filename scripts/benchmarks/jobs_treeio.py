"""Reading trees."""

import numpy as np
from harness import Contest, Job, SelfTimed, Setup, run_r

import phylohac as ph

_APE = """
seconds <- system.time(tree <- ape::read.tree({path!r}))[["elapsed"]]
for (again in 1:2) seconds <- min(seconds, system.time(ape::read.tree({path!r}))[["elapsed"]])
cat(seconds, length(tree$tip.label), sprintf("%.17g", sum(tree$edge.length)))
"""


def simulated_newick(n: int, rng: np.random.Generator) -> str:
    """A tree that joins random pairs, with lengths at full precision."""
    clades = [f"t{tip}" for tip in rng.permutation(n) + 1]
    while len(clades) > 1:
        pair = []
        for _ in range(2):
            at = rng.integers(len(clades))
            clades[at], clades[-1] = clades[-1], clades[at]
            pair.append(f"{clades.pop()}:{rng.exponential(0.05)!r}")
        clades.append(f"({','.join(pair)})")
    return clades[0] + ";\n"


def read_newick(setup: Setup) -> Contest:
    path = setup.folder / "tree.nwk"
    text = simulated_newick(setup.taxa(100_000), np.random.default_rng(setup.seed))
    path.write_text(text, encoding="utf-8")

    def ape() -> SelfTimed:
        seconds, tips, total = run_r(_APE.format(path=path.as_posix())).split()
        return SelfTimed(float(seconds), (int(tips), float(total)))

    def agree(tree: ph.Tree, found: tuple[int, float]) -> bool:
        return len(tree) == found[0] and np.isclose(np.nansum(tree.length), found[1], 1e-12, 0)

    return Contest(lambda: ph.read_tree(path), ape, agree)


JOBS = [Job("Read Newick, 100,000 tips", "ape", 2, read_newick)]
