"""The words that would ask for the same on the command line."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from phylohac.formats.numbers import format_number
from phylohac.inputs.content import as_list
from phylohac.inputs.files import is_file
from phylohac.inputs.loading import FILE_OPTIONS
from phylohac.keywords import flag_for, options_in
from phylohac.options import Data, RunOptions


def path_of(thing: Data) -> str | None:
    """Of a path or an open file."""
    path = getattr(thing, "name", None) if hasattr(thing, "readline") else thing
    return os.fspath(path) if is_file(thing) and isinstance(path, str | os.PathLike) else None


def file_name(thing: Data, role: str) -> str:
    """Without its folder. An object from Python is known by its role."""
    return Path(path).name if (path := path_of(thing)) else role.upper()


def flags_of(options: Mapping[str, Any], group: Any) -> list[str]:
    """The words for each option of this group that bears on the result."""
    words = []
    for name, each in options_in(group).items():
        value = options.get(name, each.option.default)
        if value is each.option.default or name in options_in(RunOptions):
            continue
        values = as_list(value) if each.option.repeats else [value]
        for one in values:
            shown = file_name(one, name) if name in FILE_OPTIONS else as_word(one)
            words += [flag_for(name)] if one is True else [flag_for(name), shown]
    return words


def as_word(value: object) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(as_word, value))
    return format_number(value) if isinstance(value, float) else str(value)
