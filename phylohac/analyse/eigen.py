"""The largest eigenvalues of a symmetric matrix that is known only by its products."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import orth
from threadpoolctl import ThreadpoolController

from phylohac.runtime.arrays import Floats

TOLERANCE = 1e-10
FEWEST_KEPT = 30


# Idle BLAS threads spin, and would take the cores from the threads that make the products.
@ThreadpoolController().wrap(limits=1, user_api="blas")  # type: ignore[untyped-decorator]
def leading_eigenpairs(
    times: Callable[[Floats], Floats], n: int, count: int
) -> tuple[Floats, Floats]:
    """The values, largest first, and their vectors as columns, by the block Lanczos method.

    `times` multiplies the matrix by some columns. ARPACK takes one column at a time, so it needs
    more passes over the matrix, and can miss the copies of a repeated value.
    """
    basis = images = np.empty((n, 0))
    fresh, kept = np.random.default_rng(1).standard_normal((n, count)), max(FEWEST_KEPT, 2 * count)
    while True:
        for _ in range(2):  # Rounding leaves a little of the basis in them the first time.
            fresh = orth(fresh - basis @ (basis.T @ fresh), rcond=TOLERANCE)
        basis, images = np.hstack([basis, fresh]), np.hstack([images, times(fresh)])
        values, turn = np.linalg.eigh(basis.T @ images)
        values, turn = values[::-1], turn[:, ::-1]
        vectors = basis @ turn[:, :count]
        errors = images @ turn[:, :count] - vectors * values[:count]
        sizes = np.linalg.norm(errors, axis=0)
        is_rough = sizes > TOLERANCE * np.abs(values).max()
        if not is_rough.any():
            return values[:count], vectors
        fresh = errors[:, is_rough] / sizes[is_rough]
        if len(values) >= 2 * kept:
            basis, images = basis @ turn[:, :kept], images @ turn[:, :kept]
