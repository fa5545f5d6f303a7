"""When a distance counts as within a threshold, and when it is too small to work with."""

SMALLEST_SCALE = 1e-100
"""The squares of numbers that are much smaller round to zero."""

THRESHOLD_TOLERANCE = 1e-7
"""One part in ten million: more than the rounding of single precision, which holds 0.1 as
0.100000001, and less than the step between two whole numbers below ten million."""


def largest_within(threshold: float, *, from_similarities: bool = False) -> float:
    """The largest distance that counts as within the threshold. Compare with `<=`.

    A distance of 1 - s carries the rounding of the similarity s, however small it is itself.
    """
    return threshold + THRESHOLD_TOLERANCE * (1.0 if from_similarities else threshold)
