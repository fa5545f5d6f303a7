"""What a report is asked to show, and the words that ask for it on the command line."""

import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from phylohac.analyse.clusters.thresholds import checked_request
from phylohac.analyse.compare.comparison import CompareOptions
from phylohac.errors import UsageError, flag_for
from phylohac.formats.numbers import format_number
from phylohac.inputs.loading import require_one_standard_input
from phylohac.workflow.compare import method_names

FILE_OPTIONS = "reference", "map", "metadata"


@dataclass(frozen=True)
class ReportOptions:
    """As `report` explains them."""

    reference: Any = None
    method: Any = None
    k: int | None = None
    at: Any = None
    map: Any = None
    metadata: Any = None
    color_by: str | None = None
    keep_zero: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "method", method_names(self.method))
        object.__setattr__(self, "at", checked_request(self.k, self.at))
        if self.map is not None and self.reference is None:
            raise UsageError("--map matches names to those of --reference, so it needs that too.")

    @property
    def is_cut(self) -> bool:
        return self.k is not None or bool(self.at)

    @property
    def comparing(self) -> CompareOptions:
        return CompareOptions(self.map, keep_zero=self.keep_zero)

    def paths(self, data: Any) -> list[str]:
        """The files that are read, this input among them."""
        paths = [
            path
            for each in (data, self.reference, self.map, self.metadata)
            if (path := path_of(each))
        ]
        require_one_standard_input(*paths)
        return paths


def path_of(thing: Any) -> str | None:
    """Of a path or an open file."""
    path = getattr(thing, "name", None) if hasattr(type(thing), "read") else thing
    return os.fspath(path) if isinstance(path, str | os.PathLike) else None


def file_name(thing: Any, role: str) -> str:
    """Without its folder. An object from Python is known by its role."""
    return Path(path).name if (path := path_of(thing)) else role.upper()


def flags_of(*groups: Any) -> list[str]:
    """The words for each option in these dataclasses that is not at its default."""
    flags: dict[str, list[str]] = {}
    for options in groups:
        for field in fields(options):
            name, value = field.name, getattr(options, field.name)
            flag = flag_for(name)
            if name in FILE_OPTIONS and value is not None:
                value = file_name(value, name)
            if value is True:
                flags[name] = [flag]
            elif value != field.default:
                values = value if isinstance(value, list | tuple) else [value]
                flags[name] = [word for each in values for word in (flag, as_word(each))]
    return [word for words in flags.values() for word in words]


def as_word(value: object) -> str:
    return format_number(value) if isinstance(value, float) else str(value)
