"""What a file's name says: the format to write it in, and what to call its contents."""

import os
from collections.abc import Mapping
from pathlib import Path

from phylohac.errors import UsageError, choose
from phylohac.formats.output import Destination
from phylohac.formats.registry import Format, writable

COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
# Text under one of these names would pass for what it is not, until a program failed to open it.
OTHER_KINDS_OF_FILE = {
    ".png", ".svg", ".pdf", ".eps", ".jpg", ".jpeg", ".tif", ".tiff", ".html",
    ".json", ".csv", ".xml", ".nwk", ".newick", ".xlsx", ".xls", ".ods", ".docx",
    ".npy", ".npz", ".parquet", ".feather", ".arrow", ".h5", ".hdf5", ".hdf", ".h5ad", ".nc",
    ".zarr", ".pkl", ".pickle", ".rds", ".rda", ".rdata", ".sqlite", ".biom", ".qza",
    ".zip", ".tar", ".tgz", ".7z",
}  # fmt: skip
TEXT = Format("text", "trees", extensions=(".txt",))
TREE_FORMATS = {**writable("trees"), TEXT.name: TEXT}
DISTANCES_FORMATS = writable("distances")
FINDINGS_FORMATS = {
    TEXT.name: TEXT,
    **{name: Format(name, "trees", extensions=(f".{name}",)) for name in ("tsv", "csv", "json")},
}
TABLE_FORMATS = {name: DISTANCES_FORMATS[name] for name in ("tsv", "csv")}


def format_for(
    formats: Mapping[str, Format], destination: Destination, asked: str | None, default: str
) -> Format:
    """The format that was asked for, or else the extension's, or else the default."""
    if asked is not None:
        return choose(formats, asked, "format")
    name = os.fspath(destination).lower() if isinstance(destination, str | os.PathLike) else ""
    extension = _unpacked(Path(name)).suffix
    for entry in formats.values():
        if extension in entry.extensions:
            return entry
    if extension in OTHER_KINDS_OF_FILE:
        raise UsageError(
            f"this result cannot be written as {extension}.\nIts formats are {', '.join(formats)}."
        )
    return formats[default]


def separator_for(destination: Destination) -> str:
    """A table is TSV, or CSV under that extension."""
    return separator_of(format_for(TABLE_FORMATS, destination, None, "tsv").name)


def separator_of(format: str) -> str:
    return "," if format == "csv" else "\t"


def stem_of(name: str) -> str:
    """A file's name without its folder and extension. It may be any bytes."""
    return _unpacked(Path(name.encode("utf-8", "replace").decode())).stem


def _unpacked(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() in COMPRESSED else path
