"""Close pairs, clusters and nearest neighbours, as whole processes."""

import subprocess
import sys
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
from alignments import tree_like_alignment, write_fasta
from harness import RELEASE, Contest, Job, Setup, run_phylohac
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from shapes import taxon_names

import phylohac as ph

SITES, LOCI, QUERIES = 1_000, 1_748, 100
SINGLE = ["-m", "single", "--at"]
READ = "import sys, phylohac as ph; [ph.read_alignment(path) for path in sys.argv[1:]]"


def related(setup: Setup, more: int = 0, unknown: float = 0.0) -> ph.Alignment:
    rng = np.random.default_rng(setup.seed)
    return tree_like_alignment(setup.taxa(100_000) + more, SITES, rng, unknown=unknown)


def unrelated(setup: Setup) -> ph.Alignment:
    n, rng = setup.taxa(30_000), np.random.default_rng(setup.seed)
    return ph.Alignment(taxon_names(n), rng.choice(np.frombuffer(b"ACGT", np.uint8), (n, SITES)))


def identical(setup: Setup) -> ph.Alignment:
    """Nine in ten are copies of one sequence."""
    alignment = related(setup)[: setup.taxa(30_000)]
    rows = np.arange(len(alignment))
    return ph.Alignment(alignment.names, alignment.letters[np.where(rows % 10, 0, rows)])


def write_profiles(setup: Setup) -> Path:
    """Each isolate is an earlier one with new alleles at a few loci or many; 1% are uncalled."""
    n, rng = setup.taxa(10_000), np.random.default_rng(setup.seed)
    alleles, highest = np.ones((n, LOCI), np.int32), np.ones(LOCI, np.int32)
    for row in range(1, n):
        alleles[row] = alleles[rng.integers(row)]
        loci = rng.choice(LOCI, 800 if rng.random() < 0.02 else rng.poisson(4), replace=False)
        highest[loci] += 1
        alleles[row, loci] = highest[loci]
    alleles[rng.random(alleles.shape) < 0.01] = 0
    table = (
        pd.DataFrame(alleles, taxon_names(n)).add_prefix("locus").sample(frac=1, random_state=rng)
    )
    table.to_csv(path := setup.folder / "profiles.tsv", sep="\t", index_label="FILE")
    return path


def both_run(setup: Setup, *words: object) -> Contest:
    ours = partial(run_phylohac, *words)
    return Contest(ours, partial(ours, checkout=setup.release), bytes.__eq__)


def cut_sequences(simulate, setup: Setup) -> Contest:
    path = write_fasta(simulate(setup), setup.folder / "simulated.fasta")
    return both_run(setup, "cut", path, "--model", "snps", *SINGLE, 12)


def cut_profiles(setup: Setup) -> Contest:
    return both_run(setup, "cut", write_profiles(setup), "--metric", "alleles", *SINGLE, 7)


def list_pairs(setup: Setup) -> Contest:
    """The release cannot list them. Its cut measures the same pairs."""

    def connect_the_clusters(pairs: bytes, clusters: bytes) -> bool:
        listed, cut = (pd.read_csv(BytesIO(text), sep="\t") for text in (pairs, clusters))
        ends = tuple(pd.Index(cut.name).get_indexer(listed[end]) for end in ("name_a", "name_b"))
        _, labels = connected_components(coo_array((listed.distance + 1, ends), (len(cut),) * 2))
        return np.array_equal(pd.factorize(labels)[0], pd.factorize(cut.cluster)[0])

    release = cut_sequences(related, setup).peer
    words = "dist", setup.folder / "simulated.fasta", "--model", "snps", "--within", 12
    return Contest(partial(run_phylohac, *words), release, connect_the_clusters)


def find_nearest(setup: Setup) -> Contest:
    alignment = related(setup, QUERIES)
    queries, collection = alignment[:QUERIES], alignment[QUERIES:]
    paths = [
        write_fasta(queries, setup.folder / "queries.fasta"),
        write_fasta(collection, setup.folder / "collection.fasta"),
    ]

    def has_the_least_distances(table: bytes, _: object) -> bool:
        found = pd.read_csv(BytesIO(table), sep="\t").groupby("name").distance.min()
        least = [(collection.letters != row).sum(axis=1).min() for row in queries.letters]
        return found[list(queries.names)].tolist() == least

    return Contest(
        partial(run_phylohac, "nearest", paths[0], "--collection", paths[1], "--model", "snps"),
        partial(subprocess.run, [sys.executable, "-c", READ, *paths], check=True),
        has_the_least_distances,
    )


CUT = "cut -m single --at"
JOBS = [
    Job(f"{CUT} 12, 100,000 sequences", RELEASE, 6, partial(cut_sequences, related)),
    Job(
        f"{CUT} 12, 100,000 sequences, 3% unknown",
        RELEASE,
        6,
        partial(cut_sequences, partial(related, unknown=0.03)),
    ),
    Job(f"{CUT} 12, 30,000 unrelated sequences", RELEASE, 1, partial(cut_sequences, unrelated)),
    Job(f"{CUT} 12, 30,000 mostly identical", RELEASE, 1, partial(cut_sequences, identical)),
    Job(f"{CUT} 7, 10,000 profiles", RELEASE, 4, cut_profiles),
    Job("dist --within 12, 100,000 sequences", RELEASE, 6, list_pairs),
    Job("nearest, 100 queries in 100,000 sequences", "reading the two files", 0.5, find_nearest),
]
