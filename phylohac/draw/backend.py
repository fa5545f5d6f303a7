"""Import matplotlib whatever MPLBACKEND says."""

import os
import sys
from contextlib import suppress


def import_matplotlib() -> None:
    """Call this before importing from matplotlib, whose import fails for an unknown back end.

    A Jupyter kernel exports its own to every program that it starts. Figures here need none.
    """
    if "matplotlib" in sys.modules or not (backend := os.environ.pop("MPLBACKEND", None)):
        return
    try:
        import matplotlib
    finally:
        os.environ["MPLBACKEND"] = backend
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = backend
