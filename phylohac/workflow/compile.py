"""Compile every kernel ahead of time, by running each kind of job once on made-up data."""

from collections.abc import Callable, Iterator
from functools import partial
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Unpack, get_args

import numpy as np

import phylohac as ph
from phylohac.build.linkage.spanning_index import FEWEST_TAXA
from phylohac.errors import InputError, muted
from phylohac.measure.models import MODELS
from phylohac.measure.planes import AMINO_ACIDS, DNA
from phylohac.model.alignment import Alignment
from phylohac.options import MethodName, MetricName, ModelName, RunOptions
from phylohac.runtime import kernel_cache
from phylohac.runtime.calls import public
from phylohac.runtime.kernels import forcing
from phylohac.runtime.progress import stage

Job = Callable[[], object]
VCF = (
    "##fileformat=VCFv4.2\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT a b\n"
    "1 1 . A C . . . GT 0/1 1/1\n1 2 . A {} . . . GT 0/0 ./.\n1 3 . A {} . . . GT 0/1 {}\n"
).replace(" ", "\t")


@public
def compile(**options: Unpack[RunOptions]) -> Path:
    """Compile now all that large jobs need, so that none waits for it. It takes about a minute.

    Run it once for a container image, or for an install that is read-only afterwards.

    Returns
    -------
    pathlib.Path
        The folder that holds the compiled code.

    Examples
    --------
    >>> import phylohac as ph
    >>> folder = ph.compile(progress=True)  # doctest: +SKIP
    """
    if (folder := kernel_cache.write(kernel_cache.LEDGER, b"{}")) is None:
        raise InputError(
            f"compiled code cannot be kept, as {kernel_cache.folders()[0]} cannot be written.\n"
            "Name another folder in the environment variable NUMBA_CACHE_DIR."
        )
    with TemporaryDirectory(prefix="phylohac-") as scratch, forcing(compiled=True), muted():
        jobs = [*_measuring(), *_building(), *_analysing(Path(scratch))]
        with stage("Compiling", len(jobs)) as advance:
            for job in jobs:
                job()
                advance(1)
    return folder


def _related(n: int, sites: int = 200, letters: str = "ACGT") -> Alignment:
    """Each sequence is an earlier one with a change or two."""
    rng, codes = np.random.default_rng(1), np.frombuffer(letters.encode(), np.uint8)
    rows = rng.choice(codes, (1, sites))
    while len(rows) < n:
        copies = rows.copy()
        copies[np.arange(len(rows)), rng.integers(sites, size=(2, len(rows)))] = rng.choice(
            codes, (2, len(rows))
        )
        rows = np.concatenate([rows, copies])
    return Alignment(tuple(f"t{n - number}" for number in range(n)), rows[:n])


def _measuring() -> Iterator[Job]:
    whole, gappy, protein = (
        _related(20),
        _related(20, letters="ACGTN"),
        _related(20, 200, AMINO_ACIDS),
    )
    for name in get_args(ModelName):
        is_for_dna = name not in MODELS or DNA in MODELS[name].alphabets
        for alignment in [whole, gappy] if is_for_dna else [protein]:
            yield partial(ph.distances, alignment, model=name, fill=1)
    yield partial(ph.distances, protein, model="fitted")
    yield partial(ph.distances, _related(200), model="kmer")
    for alleles in ("C", "C", "0/1"), ("C,G", "C,G", "2/2"):
        yield partial(ph.distances, StringIO(VCF.format(*alleles)))
    profiles = np.where(_related(2_100).letters == ord("A"), 1, np.arange(200) % 3)
    for metric in get_args(MetricName):
        yield partial(ph.distances, profiles[:20], metric=metric)
    yield partial(ph.close_pairs, profiles, 1, metric="alleles")
    yield partial(ph.nearest, profiles, metric="alleles")


def _building() -> Iterator[Job]:
    """Small and large inputs take different paths, so there is one of each size."""
    small, middling, large = _related(60), _related(2_100), _related(FEWEST_TAXA + 1)
    for method in get_args(MethodName):
        yield partial(ph.build_tree, middling, method, model="snps")
        yield partial(ph.bootstrap, small, method, 2, support="tbe")
    yield partial(ph.bootstrap, small, "upgma", 2, ties="merge")
    yield partial(ph.build_tree, large, "single", model="snps")
    yield partial(ph.build_tree, large, "bme", model="snps")
    yield partial(ph.cut, large, at=2, method="single", model="snps")
    yield partial(ph.cut, large, at=2, method="upgma", model="snps")
    yield partial(ph.nearest, small, middling)
    yield partial(ph.nearest, middling, model="snps")
    yield partial(ph.groups, middling, {name: name[-1] for name in middling.names}, at=0.01)


def _analysing(folder: Path) -> Iterator[Job]:
    alignment, genes = _related(600), ph.example("genes-simulated")
    matrix, reference = ph.distances(alignment), ph.build_tree(alignment, "bionj", model="snps")
    yield partial(ph.report, alignment, folder, reference=reference, at=0.01)
    yield partial(ph.write_clusters, reference, folder / "c.tsv", at=3, summary=folder / "s.tsv")
    for name in "d.tsv", "d.phy", "d.list":
        yield partial(ph.write_distances, matrix, folder / name)
        yield partial(ph.build_tree, folder / name, "nj")
    yield partial(ph.compare_all, folder / "nj.nwk", folder / "upgma.nwk", collapse=50)
    yield partial(ph.cut, folder / "upgma.xml", 3)
    yield partial(ph.nearest, matrix)
    yield partial(ph.cophenetic, reference)
    yield partial(ph.consensus, [reference] * 3)
    yield partial(ph.species_tree, genes)
    yield partial(ph.compare_all, genes, ph.example("primates-reference"))
    yield partial(ph.rf_matrix, matrix)
    yield partial(ph.consensus, [reference, ph.build_tree(matrix, "nj")], 0)
    yield partial(ph.plot, matrix, kind="mst")
