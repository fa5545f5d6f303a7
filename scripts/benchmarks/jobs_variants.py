"""A VCF and a folder of genomes to their distances, as whole processes. The data is simulated."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from harness import Contest, Job, Setup

import phylohac as ph

SITES, BASES = 100_000, 3_000_000
CALLS = np.frombuffer(b"0/0\t0/1\t1/1\t./.\t", np.uint32)
MISSING = 0.02
HEADER = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t"


def write_vcf(path: Path, samples: int, sites: int, rng: np.random.Generator) -> None:
    """Diploids in Hardy-Weinberg proportions."""
    with path.open("wb") as file:
        file.write((HEADER + "\t".join(f"s{at}" for at in range(samples)) + "\n").encode())
        for position, share in enumerate(rng.uniform(0.05, 0.5, sites), 1):
            edges = (1 - MISSING) * np.array([(1 - share) ** 2, 1 - share**2, 1], np.float32)
            calls = CALLS[(rng.random(samples, np.float32) > edges[:, None]).sum(axis=0)]
            file.write(b"1\t%d\t.\tA\tG\t.\tPASS\t.\tGT\t%b\n" % (position, calls.tobytes()[:-1]))


def write_genomes(folder: Path, count: int, bases: int, rng: np.random.Generator) -> list[Path]:
    """Each is an earlier one with up to 1% of its bases changed, in lines of 80."""
    folder.mkdir()
    paths = [folder / f"g{at}.fna" for at in range(count)]
    letters, lines = np.frombuffer(b"ACGT", np.uint8), bases // 80
    for at, path in enumerate(paths):
        if at:
            text = np.fromfile(paths[rng.integers(at)], np.uint8, offset=3).reshape(lines, 81)
        else:
            text = np.c_[rng.choice(letters, (lines, 80)), np.full(lines, ord("\n"), np.uint8)]
        changes = rng.integers(bases // 100)
        places = rng.integers(lines, size=changes), rng.integers(80, size=changes)
        text[places] = rng.choice(letters, changes)
        path.write_bytes(b">1\n" + text.tobytes())
    return paths


def run(*command: object) -> bytes:
    return subprocess.run(list(map(str, command)), check=True, capture_output=True).stdout


def vcf(setup: Setup) -> Contest:
    calls, ours, peer = (setup.folder / name for name in ("calls.vcf", "ours.tsv", "plink"))
    write_vcf(calls, setup.taxa(2_000), SITES, np.random.default_rng(setup.seed))
    distance = "--distance", "square", "1-ibs", "flat-missing"
    return Contest(
        lambda: run(sys.executable, "-m", "phylohac", "dist", calls, "-o", ours),
        lambda: run("plink1.9", "--vcf", calls, *distance, "--out", peer),
        lambda *_: np.allclose(ph.read_distances(ours), np.loadtxt(f"{peer}.mdist"), atol=1e-6),
    )


def kmers(setup: Setup) -> Contest:
    folder, ours = setup.folder / "genomes", setup.folder / "ours.tsv"
    paths = write_genomes(folder, setup.taxa(200), BASES, np.random.default_rng(setup.seed))

    def agree(_: bytes, triangle: bytes) -> bool:
        """Within the two sketches' sampling error."""
        peer = [float(x) for line in triangle.splitlines()[1:] for x in line.split(b"\t")[1:]]
        found = np.asarray(ph.read_distances(ours))[np.tril_indices(len(paths), -1)]
        return np.allclose(found, peer, rtol=0.08, atol=3e-4)

    return Contest(
        lambda: run(sys.executable, "-m", "phylohac", "dist", folder, "--model=kmer", "-o", ours),
        lambda: run("mash", "triangle", "-s", 10_000, "-p", os.cpu_count(), *paths),
        agree,
    )


JOBS = [
    Job("phylohac dist, a VCF of 2,000 x 100,000 to ibs", "plink1.9 --distance", 2, vcf),
    Job("phylohac dist --model kmer, 200 genomes of 3 Mb", "mash triangle -s 10000", 3, kmers),
]
