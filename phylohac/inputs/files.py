"""Which inputs are files, and which are folders of them."""

import os
from pathlib import Path

from phylohac.model.names import name_order
from phylohac.options import Data


def is_file(thing: Data) -> bool:
    """Whether it is a path or an open file. A string may be the Newick of a tree instead."""
    if isinstance(thing, str):
        is_newick = thing.lstrip().startswith(("(", "[")) or thing.rstrip().endswith(";")
        return not is_newick or os.path.exists(thing)  # noqa: PTH110 (Path raises for a long one)
    # scikit-bio's matrices have a `read` too, which is their class's.
    return isinstance(thing, os.PathLike) or hasattr(thing, "readline")


def is_path(thing: Data) -> bool:
    return isinstance(thing, str | os.PathLike)


def is_folder(thing: Data) -> bool:
    return is_path(thing) and os.path.isdir(thing)  # noqa: PTH112 (Path takes "" for ".")


def files_in(thing: Data) -> list[Data]:
    """A folder's files in name order, apart from hidden ones; anything else by itself."""
    if not is_folder(thing):
        return [thing]
    files = [x for x in Path(thing).iterdir() if x.is_file() and not x.name.startswith(".")]
    return [files[at] for at in name_order([file.name for file in files]).tolist()]
