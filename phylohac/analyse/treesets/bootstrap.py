"""Support for a tree from the trees of resampled alignments."""

from io import StringIO
from typing import NamedTuple, TextIO

import numpy as np

from phylohac.analyse.treesets.support import MEASURES, with_support
from phylohac.build.methods import build
from phylohac.errors import InputError, UsageError, counted, note
from phylohac.formats.trees import newick
from phylohac.inputs.trees import rerooted
from phylohac.measure.kmers.distances import Sketches
from phylohac.measure.sequences import Sequences
from phylohac.model.condensed import pair_count
from phylohac.model.editing import all_without_zero_branches
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tree import Tree
from phylohac.options import BootstrapOptions, BuildOptions
from phylohac.runtime.arrays import Ints
from phylohac.runtime.calls import only
from phylohac.runtime.kernels import repeating
from phylohac.runtime.memory import require_memory
from phylohac.runtime.parallel import stream_tasks
from phylohac.runtime.progress import stage
from phylohac.runtime.settings import current, running, thread_count

# A task ends in a moment, yet holds enough small replicates to share its fixed costs.
STEPS_A_TASK = 50_000_000
MOST_REPLICATES_A_TASK = 50
# A smaller replicate holds the GIL for most of its time, so more threads only slow it down.
STEPS_WORTH_THREADS = 500_000


class Plan(NamedTuple):
    """All that a worker needs to make any replicate and to score the tree against it."""

    sequences: Sequences
    tree: Tree
    method: str
    options: BuildOptions
    support: str
    seed: int
    keep_zero: bool
    saves: bool


def check_bootstrap(replicates: int, options: BootstrapOptions) -> None:
    if replicates < 1:
        raise UsageError(f"the bootstrap needs 1 replicate or more, not {replicates}.")
    if options["seed"] < 0:
        raise UsageError(f"--seed is a whole number from 0 up, not {options['seed']}.")


def resamplable(content: object, replicates: int) -> Sequences:
    """An input's content, once it is known to have sites, and its replicates to fit in memory."""
    if isinstance(content, Sketches):
        raise InputError(
            "the bootstrap resamples independent sites, but k-mers overlap, so its support would "
            "be too high.\nAlign the genomes, or leave out --bootstrap."
        )
    if not isinstance(content, Sequences):
        raise InputError(
            "the bootstrap resamples the sites of an alignment, and this is not one.\n"
            "Give the aligned sequences, or leave out --bootstrap."
        )
    _require_room(len(content), replicates)
    return content


def bootstrapped(
    tree: Tree,
    sequences: Sequences,
    replicates: int,
    options: BootstrapOptions,
    file: TextIO | None = None,
) -> Tree:
    """The sequences' tree with support. It roots first, so that a wrong outgroup fails at once.

    The replicates' trees are written to `file` as they come, in order.
    """
    method, keep_zero = str(tree.method), options.get("keep_zero", False)
    if not keep_zero:
        (tree,) = all_without_zero_branches([tree])
    tree, building = rerooted(tree, options), only(options, BuildOptions)
    support, seed = options["support"], options["seed"]
    plan = Plan(sequences, tree, method, building, support, seed, keep_zero, file is not None)
    distances, filled = _score_all(plan, replicates, file)
    _note_outcome(plan, replicates, filled)
    return with_support(tree, MEASURES[plan.support], distances, replicates)


def _require_room(n: int, replicates: int) -> None:
    """Each running replicate holds its matrix and a working copy, beside the original."""
    at_once = 0 if current().scheduler else min(thread_count(), replicates)
    require_memory(
        8 * pair_count(n) * (1 + 2 * at_once),
        f"the bootstrap of {n:,} sequences",
        "Use fewer --threads or fewer sequences, or a cluster with --scheduler.",
    )


def _score_all(plan: Plan, replicates: int, file: TextIO | None) -> tuple[Ints, int]:
    n, sites = len(plan.sequences), plan.sequences.n_sites
    steps = n * sites + n * n * (20 + sites // 256)
    size = min(max(STEPS_A_TASK // steps, 1), MOST_REPLICATES_A_TASK)
    batches = [range(replicates)[first : first + size] for first in range(0, replicates, size)]
    distances, filled = np.zeros(len(plan.tree.parent), dtype=np.int64), 0
    threads = 1 if steps < STEPS_WORTH_THREADS else None
    with running(threads), repeating(len(batches)), stage("Bootstrapping", replicates) as advance:
        scores = stream_tasks(_score, batches, shared=(plan,), remote=True)
        for (more, gaps, text), batch in zip(scores, batches, strict=True):
            distances, filled = distances + more, filled + gaps
            if file is not None:
                file.write(text)
            advance(len(batch))
    return distances, filled


def _score(plan: Plan, numbers: range) -> tuple[Ints, int, str]:
    """The distances from the tree's splits to these replicates, the number filled, and Newick.

    Small replicates are much quicker when they pass through each stage together.
    """
    draws = [_draw(plan, number) for number in numbers]
    matrices, filled = zip(*(_measured(plan.sequences, *draw) for draw in draws), strict=True)
    trees = [build(matrix, plan.method, plan.options) for matrix in matrices]
    if not plan.keep_zero:
        trees = all_without_zero_branches(trees)
    newick.write(trees if plan.saves else [], text := StringIO())
    return MEASURES[plan.support].distances(plan.tree, trees), sum(filled), text.getvalue()


def _draw(plan: Plan, number: int) -> tuple[Ints, Ints]:
    """A replicate's sites and order of sequences, which are the same wherever it runs."""
    rng, n_sites = np.random.default_rng([plan.seed, number]), plan.sequences.n_sites
    # Methods break ties by position, so a shuffle breaks them at random.
    shuffle = rng.permutation(len(plan.sequences))
    return rng.integers(n_sites, size=n_sites), shuffle


def _measured(sequences: Sequences, sites: Ints, shuffle: Ints) -> tuple[DistanceMatrix, bool]:
    packed = sequences.resampled(sites, shuffle)
    gaps = np.isnan(packed)
    if filled := bool(gaps.any()):
        fill = sequences.fill
        packed[gaps] = fill if isinstance(fill, float) else packed.max(where=~gaps, initial=0)
    return DistanceMatrix.from_packed(packed, sequences.names, sequences.order[shuffle]), filled


def _note_outcome(plan: Plan, replicates: int, filled: int) -> None:
    total = counted(replicates, "replicate")
    note(
        "bootstrap",
        f"support is {MEASURES[plan.support].title}, from {total} with seed {plan.seed}.",
        routine=True,
    )
    if filled:
        fill = plan.sequences.fill
        value = f"{fill:g}" if isinstance(fill, float) else "their replicate's largest distance"
        note(
            "filled-replicates",
            f"{filled:,} of {total} had a pair that was saturated or shared no site. "
            f"Such pairs were given {value}, and every replicate was counted.\n"
            "Leave out the most distant sequences with --exclude, or use --model p.",
        )
