"""k-mer distances beside aligned ones, on simulated pairs with substitutions only.

python scripts/benchmarks/kmer_accuracy.py
"""

import warnings

import numpy as np

import phylohac as ph

SHARES = (0.001, 0.01, 0.05, 0.1, 0.15, 0.2, 0.3)
PAIRS = 5
# Sites evolve evenly, or in blocks of this many whose rates follow a gamma of this shape.
BLOCK, SHAPE = 1_000, 2.0


def pair(rng: np.random.Generator, size: int, distance: float, is_even: bool) -> dict[str, bytes]:
    rates = np.ones(size) if is_even else rng.gamma(SHAPE, 1 / SHAPE, size // BLOCK).repeat(BLOCK)
    one = rng.integers(4, size=size)
    is_redrawn = rng.random(size) > np.exp(-4 / 3 * distance * rates)
    other = np.where(is_redrawn, rng.integers(4, size=size), one)
    letters = np.frombuffer(b"ACGT", np.uint8)
    return {"a": letters[one].tobytes(), "b": letters[other].tobytes()}


def main() -> None:
    warnings.simplefilter("ignore", ph.Note)
    rng = np.random.default_rng(1)
    print(f"| Substitutions per site | {' | '.join(map(str, SHARES))} |")
    for is_even in True, False:
        for size in 16_000, 3_000_000:
            cells = []
            for distance in SHARES:
                pairs = [pair(rng, size, distance, is_even) for _ in range(PAIRS)]
                found, aligned = (
                    np.array([ph.distances(each, model=model)["a", "b"] for each in pairs])
                    for model in ("kmer", "jc69")
                )
                cells.append(f"{np.mean(found / aligned) - 1:+.0%}")
            print(
                f"| {size:,} bases, {'even' if is_even else 'uneven'} rates | {' | '.join(cells)} |"
            )


if __name__ == "__main__":
    main()
