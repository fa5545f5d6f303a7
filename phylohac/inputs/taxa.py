"""Which taxa of an input are used, and under what names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from phylohac.errors import InputError, UsageError, counted, listing, note
from phylohac.formats.source import open_source
from phylohac.inputs.tables import read_map
from phylohac.model.names import as_names, find_names, match_names
from phylohac.options import FilePath, Names, TaxaOptions
from phylohac.runtime.arrays import Bools


class Choice(NamedTuple):
    names: tuple[str, ...]
    """For each taxon of the input. One that is left out keeps its old name."""
    excluded: tuple[str, ...]


class TaxaRules:
    """The options that rename taxa or leave them out, with their files read once."""

    def __init__(self, options: TaxaOptions) -> None:
        self._exclude = names_given(options.get("exclude"), options.get("exclude_from"))
        self._keep = names_given(options.get("keep"), options.get("keep_from"))
        if "keep_from" in options and not self._keep:
            raise InputError("--keep-from lists no name.")
        self._map = read_map(options["map"]) if "map" in options else None
        self._pattern = compiled_pattern(options.get("name_pattern"), "--name-pattern")
        self._map_was_used = False
        if self._pattern and self._map is not None:
            raise UsageError("--map and --name-pattern are two ways to rename.\nGive just one.")

    def __bool__(self) -> bool:
        return bool(self._exclude or self._keep or self._pattern or self._map is not None)

    def choose(self, old: Sequence[str], titles: Sequence[str] | None = None) -> Choice:
        """Apply the rules. The taxa to keep or leave out may go by their old names or their new."""
        new = self._by_pattern(old, titles or old) if self._pattern else self._by_map(old)
        left_out = _named(self._exclude, old, new, "--exclude")
        if self._keep:
            left_out |= ~_named(self._keep, old, new, "--keep")
        if left_out.all():
            raise InputError("--exclude leaves no taxa.")
        names = tuple(old[at] if out else new[at] for at, out in enumerate(left_out.tolist()))
        require_distinct(old, names)
        return Choice(names, tuple(old[at] for at in np.flatnonzero(left_out).tolist()))

    def for_reference(self, reference: Sequence[str], names: Sequence[str]) -> tuple[str, ...]:
        """The reference's names, with the map applied to those that match none of `names`."""
        if not self._map:
            return tuple(reference)
        matched, new = match_names(reference, names) >= 0, self._by_map(reference)
        taken = set(reference)
        return tuple(
            old if is_matched or name in taken else name
            for old, name, is_matched in zip(reference, new, matched.tolist(), strict=True)
        )

    def note_if_idle(self) -> None:
        if self._map is not None and not self._map_was_used:
            note("idle-map", "--map renames nothing: no taxon is named in its first column.")

    def _by_map(self, old: Sequence[str]) -> Sequence[str]:
        if not self._map:
            return old
        found, new = match_names(old, list(self._map)).tolist(), list(self._map.values())
        self._map_was_used |= max(found) >= 0
        return [name if at < 0 else new[at] for name, at in zip(old, found, strict=True)]

    def _by_pattern(self, old: Sequence[str], titles: Sequence[str]) -> Sequence[str]:
        assert self._pattern
        new = [found[1] if (found := self._pattern.search(title)) else None for title in titles]
        if not any(new):
            raise InputError(f"--name-pattern finds no name in any taxon, such as {titles[0]!r}.")
        if missed := [name for name, found in zip(old, new, strict=True) if not found]:
            note(
                "pattern-missed",
                f"--name-pattern finds nothing in {counted(len(missed), 'name')}, "
                f"left unchanged: {listing(missed)}.",
            )
        return [found or name for name, found in zip(old, new, strict=True)]


def require_distinct(old: Sequence[str], new: Sequence[str]) -> None:
    """Refuse a renaming that makes two taxa alike. Repeats in the input are not its fault."""
    if len(set(new)) >= len(set(old)):
        return
    sources = defaultdict(list)
    for before, after in zip(old, new, strict=True):
        sources[after].append(before)
    clashes = [name for name, olds in sources.items() if len(set(olds)) > 1]
    others = f" So it is with {listing(clashes[1:], 3)}." if clashes[1:] else ""
    raise InputError(
        f"new names must be distinct, but {listing(sources[clashes[0]])} would each be "
        f"{clashes[0]}.{others}\nGive them different names, or leave some out with --exclude."
    )


def names_given(names: Names | None, file: FilePath | None) -> tuple[str, ...]:
    """Those of an option, and those that its file lists, one a line."""
    given = as_names(names)
    if file is None:
        return given
    with open_source(file, may_be_empty=True) as source:
        return (*given, *filter(None, map(str.strip, source.read().split("\n"))))


def _named(wanted: Sequence[str], old: Sequence[str], new: Sequence[str], option: str) -> Bools:
    """Which taxa are wanted. A new name is meant before an old one, and may stand for several."""
    if not wanted:
        return np.zeros(len(old), np.bool_)
    known = set(new)
    former = {name: at for at, name in enumerate(old) if name not in known}
    spellings = [*dict.fromkeys(new), *former]
    found = {spellings[at] for at in find_names(wanted, spellings, option).tolist()}
    chosen = np.array([name in found for name in new])
    chosen[[former[name] for name in found - known]] = True
    return chosen


def compiled_pattern(pattern: str | None, option: str) -> re.Pattern[str] | None:
    if pattern is None:
        return None
    try:
        compiled = re.compile(pattern)
    except re.error as error:
        raise UsageError(f"{option} is no regular expression: {error}.") from None
    if not compiled.groups:
        raise UsageError(
            f"{option} needs parentheses around the part to take.\n"
            r"For example, '^\S+ (\S+ \S+)' takes the two words after an accession."
        )
    return compiled
