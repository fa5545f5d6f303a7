"""Names of taxa: what is allowed, their order, and how two sources' names are matched."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import repeat

import numpy as np

from phylohac.errors import InputError, listing
from phylohac.runtime.arrays import Ints

MAX_NAME_LENGTH = 10_000
MAX_NAMES = 10_000_000

_LEADING_ZEROS = re.compile(r"0(?<![0-9]0)0*(?=[0-9])")
_CODE_POINTS = "utf-32-le", "surrogatepass"
_OPEN_TREE_SUFFIX = re.compile(r"_ott[0-9]+$")


class LabelledNames(tuple[str, ...]):
    """Names that stand for a DataFrame's labels, such as row numbers, which results take back."""

    labels: tuple[object, ...]


def labelled(names: tuple[str, ...], labels: Iterable[object]) -> tuple[str, ...]:
    """The names, with the labels whose text they are, if there is one for each."""
    by_text = {str(label): label for label in labels}
    if not by_text.keys() >= set(names):
        return names
    both = LabelledNames(names)
    both.labels = tuple(by_text[name] for name in names)
    return both


def labels_of(names: tuple[str, ...]) -> list[object]:
    """What to index a pandas result by, so that it lines up with the user's table."""
    return list(names.labels if isinstance(names, LabelledNames) else names)


def checked_names(names: Iterable[object]) -> tuple[str, ...]:
    """The names as text, once each is known to be present, distinct and within the limits."""
    texts = tuple(map(str, names))
    if not texts:
        raise InputError("there are no taxa.")
    if len(texts) > MAX_NAMES:
        raise InputError(f"the limit is {MAX_NAMES:,} taxa, but there are {len(texts):,}.")
    if len(longest := max(texts, key=len)) > MAX_NAME_LENGTH:
        raise InputError(
            f"a name may have {MAX_NAME_LENGTH:,} characters, "
            f"but {longest[:30]}... has {len(longest):,}."
        )
    distinct = set(texts)
    if "" in distinct:
        raise InputError(f"every taxon needs a name, but number {texts.index('') + 1} has none.")
    if len(distinct) < len(texts):
        repeated = [name for name, count in Counter(texts).items() if count > 1]
        raise InputError(
            f"names must be distinct, but there are duplicates of {listing(repeated)}.\n"
            "Rename or remove the duplicates."
        )
    return texts


def numbered(count: int) -> tuple[str, ...]:
    """The names of taxa that came without any."""
    return tuple(map(str, range(1, count + 1)))


def in_name_order(names: Sequence[str]) -> list[str]:
    return [names[at] for at in name_order(names).tolist()]


def name_order(names: Sequence[str]) -> Ints:
    """The indices that put names in natural order: t2 before t10, and otherwise by code point."""
    # Each number is put after a 0 and its length, in all the names at once.
    text = _LEADING_ZEROS.sub("", "\0".join([name.replace("\0", "\1") for name in names]))
    codes = np.frombuffer(text.encode(*_CODE_POINTS), "<u4")
    is_digit = (codes >= ord("0")) & (codes <= ord("9"))
    starts, ends = np.flatnonzero(np.diff(is_digit, prepend=False, append=False)).reshape(-1, 2).T
    marks = np.column_stack([np.full(len(starts), ord("0")), ends - starts])
    keys = str(np.insert(codes, starts.repeat(2), marks.ravel()).data, *_CODE_POINTS).split("\0")
    if len(set(keys)) < len(names):  # As for t1 and t01.
        keys = [f"{key}\0{name}" for key, name in zip(keys, names, strict=True)]
    return np.fromiter(sorted(range(len(names)), key=keys.__getitem__), np.int64, len(names))


def inverse(order: Ints) -> Ints:
    """The place of each index in a permutation."""
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return places


def loose_spelling(name: str) -> str:
    """A name without its letter case, Unicode form, blank or underscore, and Open Tree suffix."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return _OPEN_TREE_SUFFIX.sub("", "_".join(folded.split()))


def match_names(
    wanted: Sequence[str], among: Sequence[str], spelling: Callable[[str], str] = loose_spelling
) -> Ints:
    """For each wanted name its index in `among`, or -1.

    Exact matches come first. The rest match when `spelling` pairs just one from each side.
    """
    index = dict(zip(among, range(len(among)), strict=True))
    found = np.fromiter(map(index.get, wanted, repeat(-1)), np.int64, len(wanted))
    if (found >= 0).all():
        return found
    groups: defaultdict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for at in np.flatnonzero(found < 0).tolist():
        groups[spelling(wanted[at])][0].append(at)
    for at in np.setdiff1d(np.arange(len(among)), found).tolist():
        groups[spelling(among[at])][1].append(at)
    for seekers, candidates in groups.values():
        if len(seekers) == len(candidates) == 1:
            found[seekers[0]] = candidates[0]
    return found


def near_miss(name: str, among: Sequence[str]) -> str | None:
    """The name that was probably meant, to suggest and never to use. Linear in `among`."""
    from difflib import get_close_matches

    spellings = {loose_spelling(other): other for other in among}
    close = get_close_matches(loose_spelling(name), spellings, n=1, cutoff=0.75)
    return spellings[close[0]] if close else None


def as_names(given: str | Iterable[object] | None) -> tuple[str, ...]:
    """An option that takes one name, any collection of them, or none."""
    return (given,) if isinstance(given, str) else () if given is None else tuple(map(str, given))


def find_names(wanted: str | Iterable[str], among: Sequence[str], option: str) -> Ints:
    """The indices of the names that a user gave to `option`, all of which must exist."""
    names = list(dict.fromkeys(as_names(wanted)))
    found = match_names(names, among)
    if (found < 0).any():
        name = names[int(found.argmin())]
        if "," in name and (match_names(re.split(r"\s*,\s*", name), among) >= 0).all():
            raise InputError(
                f"{option} takes one name at a time, but it was given {name}.\n"
                "To give several, repeat the option."
            )
        meant = near_miss(name, among)
        raise InputError(
            f"{option} names {name}, which is not in the input.\n"
            + (f"Did you mean {meant}?" if meant else f"Its names are {listing(among)}.")
        )
    return found


def kept_after(exclude: Iterable[str], among: Sequence[str]) -> Ints:
    """The indices of the names that --exclude leaves."""
    kept = np.delete(np.arange(len(among)), find_names(exclude, among, "--exclude"))
    if not len(kept):
        raise InputError("--exclude leaves no taxa.")
    return kept


def distinct_names(names: Sequence[str]) -> tuple[str, ...]:
    """The names, with its number from 1 for a tree that has none or shares one."""
    if not any(names):
        return numbered(len(names))
    uses = Counter(names)
    if "" not in uses and len(uses) == len(names):
        return tuple(names)
    taken, results = {name for name in uses if uses[name] == 1}, []
    for number, name in enumerate(names, 1):
        if not name or uses[name] > 1:
            name = f"{name}_{number}" if name else str(number)
            while name in taken:
                name += "_"
            taken.add(name)
        results.append(name)
    return tuple(results)
