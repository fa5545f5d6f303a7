"""Which taxa of an input are used, and under what names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from phylohac.errors import InputError, UsageError, counted, listing, note
from phylohac.formats.source import open_source
from phylohac.inputs.tables import read_map
from phylohac.model.names import as_names, find_names, match_names
from phylohac.options import FilePath, Names, TaxaOptions
from phylohac.runtime.arrays import Bools, Ints


class Choice(NamedTuple):
    names: tuple[str, ...]
    """For each taxon of the input. One that is left out keeps its old name."""
    excluded: tuple[str, ...]


class TaxaRules:
    """The options that rename taxa or leave them out, with their files read once.

    Under `merging`, several taxa may get one name. They keep their old names for the time being,
    and `specimens` has their new. Under `sparing`, the pattern need not rename every input.
    """

    def __init__(
        self, options: TaxaOptions, *, merging: bool = False, sparing: bool = False
    ) -> None:
        self.specimens: dict[str, str] = {}
        self._merging, self.sparing = merging, sparing
        self._patterned: dict[str, str] = {}
        self._unmatched_title = ""
        self._left_out: list[str] = []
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

    def choose(
        self,
        old: Sequence[str],
        titles: Sequence[str] | None = None,
        parts: Iterable[Ints] | None = None,
        *,
        leave_out: bool = True,
    ) -> Choice:
        """Apply the rules. The taxa to keep or leave out may go by their old names or their new.

        `parts` has the places in `old` of each tree or gene, within which names must be distinct.
        """
        new = self._by_pattern(old, titles or old) if self._pattern else self._by_map(old)
        left_out = _named(self._exclude if leave_out else (), old, new, "--exclude")
        if self._keep and leave_out:
            left_out |= ~_named(self._keep, old, new, "--keep")
        if left_out.all():
            raise InputError("--exclude leaves no taxa.")
        names = [old[at] if out else new[at] for at, out in enumerate(left_out.tolist())]
        excluded = dict.fromkeys(old[at] for at in np.flatnonzero(left_out).tolist())
        self._left_out += [new[at] for at in np.flatnonzero(left_out).tolist()]
        if len(set(names)) < len(names):
            places = [range(len(old))] if parts is None else [part.tolist() for part in parts]
            if self._merging:
                self._hold_back_specimens(old, names, places)
            # Taxa are left out by name, so none that stays may take the name of one that goes.
            for part in [*places, [at for at, name in enumerate(names) if name in excluded]]:
                require_distinct([old[at] for at in part], [names[at] for at in part])
        return Choice(tuple(names), tuple(excluded))

    def unlisted(self, known: Sequence[str], names: Sequence[str]) -> list[str]:
        """The `known` taxa that are missing from an input's `names`, though not by these rules."""
        if self._keep:
            return []
        found = match_names(known, [*names, *self._left_out]).tolist()
        return [name for name, at in zip(known, found, strict=True) if at < 0]

    def for_reference(self, reference: Sequence[str], names: Sequence[str]) -> Sequence[str]:
        """The reference's names, with the renaming applied to those that match none of `names`."""
        if not (self._map or self._pattern):
            return reference
        own = list(dict.fromkeys(reference))
        if self._pattern:
            found = {name: x[1] for name in own if (x := self._pattern.search(name)) and x[1]}
            parts = list(dict.fromkeys(found.values()))
            place = dict(zip(parts, match_names(parts, names).tolist(), strict=True))
            self._patterned = {x: y for x, y in found.items() if place[y] >= 0} | self._patterned
        new = self._by_map(own) if self._map else _looked_up(own, self._patterned)
        matched, taken = (match_names(own, names) >= 0).tolist(), set(own)
        renames = {
            old: old if is_matched or name in taken else name
            for old, name, is_matched in zip(own, new, matched, strict=True)
        }
        return [renames[name] for name in reference]

    def note_if_idle(self) -> None:
        if self._map is not None and not self._map_was_used:
            note("idle-map", "--map renames nothing: no taxon is named in its first column.")
        if self._pattern and not self._patterned:
            raise self._idle_pattern()

    def stop_renaming(self) -> None:
        """For taxa that already have their new names, and are still to be chosen from."""
        self.note_if_idle()
        self._map = self._pattern = None

    def _idle_pattern(self) -> InputError:
        title = self._unmatched_title
        return InputError(f"--name-pattern finds no name in any taxon, such as {title!r}.")

    def _hold_back_specimens(
        self, old: Sequence[str], names: list[str], parts: Iterable[Sequence[int]]
    ) -> None:
        shared: set[str] = set()
        for part in parts:
            shared.update(
                name for name, uses in Counter(names[at] for at in part).items() if uses > 1
            )
        for at, name in enumerate(names):
            if name in shared:
                self.specimens[old[at]], names[at] = name, old[at]

    def _by_map(self, old: Sequence[str]) -> Sequence[str]:
        if not self._map:
            return old
        new = _looked_up(old, self._map)
        self._map_was_used |= new != list(old) or not self._map.keys().isdisjoint(old)
        return new

    def _by_pattern(self, old: Sequence[str], titles: Sequence[str]) -> Sequence[str]:
        assert self._pattern
        new = [found[1] if (found := self._pattern.search(title)) else None for title in titles]
        if not any(new):
            self._unmatched_title = titles[0]
            if self.sparing:
                return old
            raise self._idle_pattern()
        pairs = list(zip(old, new, strict=True))
        self._patterned.update((name, found) for name, found in pairs if found)
        if missed := list(dict.fromkeys(name for name, found in pairs if not found)):
            note(
                "pattern-missed",
                f"--name-pattern finds nothing in {counted(len(missed), 'name')}, "
                f"left unchanged: {listing(missed)}.",
            )
        return [found or name for name, found in pairs]


def _looked_up(names: Sequence[str], renames: dict[str, str]) -> list[str]:
    """Each name's new one, or else itself. Names may repeat."""
    distinct, new = list(dict.fromkeys(names)), list(renames.values())
    found = dict(zip(distinct, match_names(distinct, list(renames)).tolist(), strict=True))
    return [name if found[name] < 0 else new[found[name]] for name in names]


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
    spellings = list(dict.fromkeys([*new, *old]))
    found = {spellings[at] for at in find_names(wanted, spellings, option).tolist()}
    former = found - known
    return np.array([name in found or was in former for was, name in zip(old, new, strict=True)])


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
