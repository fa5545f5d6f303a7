"""NumPy's .npz: a matrix as the arrays `names`, `condensed` and `units`, with no text to parse."""

import io
from types import SimpleNamespace
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
from numpy.lib.format import read_array, write_array
from numpy.typing import NDArray

from phylohac.errors import InputError, UsageError, counted, listing
from phylohac.formats.source import Source
from phylohac.model.condensed import pair_count
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tidying.raw import RawDistances
from phylohac.model.units import Units
from phylohac.runtime.memory import require_memory

ARRAYS = ("names", "condensed", "units")
LONGEST_UNITS = 200
WRITE_AGAIN = "Write it again with phylohac dist, or with numpy.savez."


def read(source: Source) -> RawDistances:
    arrays = _arrays_in(source)
    names, values, units = arrays["names"], arrays["condensed"], arrays.get("units", np.array(""))
    _require("names", names, "a row of text", names.ndim == 1 and names.dtype.kind in "USiu")
    is_real = values.dtype.kind in "fiu"
    _require("condensed", values, "a row of real numbers", values.ndim == 1 and is_real)
    is_short = units.size == 1 and units.dtype.kind == "U" and len(units.item()) <= LONGEST_UNITS
    _require("units", units, "one short line of text", is_short and units.item().isprintable())
    if len(values) != pair_count(len(names)) or not len(names):
        raise InputError(
            f"n taxa have n(n - 1)/2 distances, but this .npz has {counted(len(names), 'name')} "
            f"and {counted(len(values), 'distance')}.\n{WRITE_AGAIN}"
        )
    raw = RawDistances(len(names), values="distance")
    raw.names = [name.decode() if isinstance(name, bytes) else str(name) for name in names.tolist()]
    raw.upper.adopt(values.astype(np.float64, copy=False))
    raw.units = Units(units.item())
    return raw


def _arrays_in(source: Source) -> dict[str, NDArray[Any]]:
    if source.arrays is None:
        raise InputError("this is not a NumPy .npz.\nLeave out --input-format.")
    try:
        with ZipFile(source.arrays) as archive:
            found = {each.filename.removesuffix(".npy"): each for each in archive.infolist()}
            if not {"names", "condensed"} <= found.keys():
                raise InputError(
                    "a matrix in an .npz is the arrays names and condensed, but this one has "
                    f"{listing([repr(name[:40]) for name in found])}.\n{WRITE_AGAIN}"
                )
            wanted = {name: found[name] for name in ARRAYS if name in found}
            require_memory(sum(each.file_size for each in wanted.values()), "reading this .npz")
            return {name: _array(name, archive.open(each)) for name, each in wanted.items()}
    except (InputError, MemoryError):
        raise
    except Exception as error:  # The archive, its compression and NumPy each have their own.
        raise InputError(f"the .npz is damaged or cut short ({error}).\n{WRITE_AGAIN}") from error


def _array(name: str, member: IO[bytes]) -> NDArray[Any]:
    with member:
        if b"'|O'" in member.read(40):
            raise InputError(
                f"the array {name} holds pickled objects, which are never loaded.\n"
                "Save text as numpy.array(names, dtype=str), and numbers as floats."
            )
        member.seek(0)
        array: NDArray[Any] = read_array(member, allow_pickle=False)
        if member.read(1):  # The checksum is compared only at the end.
            raise ValueError(f"{name} is longer than its header says")
        return array


def _require(name: str, array: NDArray[Any], wanted: str, is_met: bool) -> None:
    if not is_met:
        raise InputError(
            f"the array {name} must be {wanted}, "
            f"but it has shape {array.shape} and type {array.dtype}.\n{WRITE_AGAIN}"
        )


def write(matrix: DistanceMatrix, file: IO[Any]) -> None:
    """Into a binary file, or the one beneath a text file."""
    stream = getattr(file, "buffer", file)
    if isinstance(stream, io.TextIOBase) or stream.isatty():
        raise UsageError("an .npz is binary, so it cannot be shown as text.\nWrite it to a file.")
    file.flush()
    arrays = np.array(matrix.names, str), matrix.to_condensed(), np.array(matrix.units.name)
    # With no way to seek, a file, a pipe and a compressor all get the same bytes.
    forwards: Any = SimpleNamespace(write=stream.write, flush=stream.flush)
    with ZipFile(forwards, "w") as archive:
        for name, array in zip(ARRAYS, arrays, strict=True):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                write_array(member, array, allow_pickle=False)
