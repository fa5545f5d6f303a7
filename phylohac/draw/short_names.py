"""Labels for names too long to print. They lose what the names share, and stay distinct."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest

GAP = "…"
# A word keeps the marks that follow it. Hyphens and dots bind, as in dates and accessions.
_WORD = re.compile(r"[^\s_/|,;:]+[\s_/|,;:]*|[\s_/|,;:]+")
_MARKS = " _/|,;:"


def short_names(names: Sequence[str], most: int) -> list[str]:
    """A label for each name, of at most `most` characters. A name that fits is left as it is.

    A long name loses its commonest words first, so that of many "Salmonella enterica serovar ..."
    the serovar and the strain remain. Different names never get the same label: one that cannot be
    told from another in so few characters stays whole. Pass all the names of a picture at once.
    """
    if all(len(name) <= most for name in names):
        return list(names)
    labels = _by_words(set(names), most)
    for shorten in _by_words, _by_letters:
        for alike in _alike(labels):
            labels |= shorten(alike, most)
    while whole := {name: name for alike in _alike(labels) for name in alike}:
        labels |= whole
    return [labels[name] for name in names]


def _alike(labels: dict[str, str]) -> list[set[str]]:
    """The sets of names that have one label."""
    named = defaultdict(set)
    for name, label in labels.items():
        named[label].add(name)
    return [names for names in named.values() if len(names) > 1]


def _by_words(names: set[str], most: int) -> dict[str, str]:
    words = {name: _WORD.findall(name) for name in names}
    uses = Counter(word for each in words.values() for word in {w.rstrip(_MARKS) for w in each})
    return {
        name: name if len(name) <= most else _without_common_words(each, uses, most)
        for name, each in words.items()
    }


def _without_common_words(words: list[str], uses: Counter[str], most: int) -> str:
    """Of equally common words the last goes first. The rarest stays, or at least its ends do."""
    rarest_first = sorted(range(len(words)), key=lambda at: uses[words[at].rstrip(_MARKS)])
    # Each word takes a character or more, so no more than `most` of them can stay.
    for count in range(min(len(words) - 1, most), 0, -1):
        if len(label := "".join(_with_gaps(words, sorted(rarest_first[:count])))) <= most:
            return label
    at = rarest_first[0]
    label, half = "".join(_with_gaps(words, [at])), most // 2
    return (
        label if len(label) <= most else label[:half] + GAP + label[len(label) - most + half + 1 :]
    )


def _with_gaps(words: list[str], kept: list[int]) -> Iterator[str]:
    yield GAP * (kept[0] > 0)
    for at, following in zip(kept, [*kept[1:], len(words)], strict=True):
        yield words[at] if following == at + 1 else words[at].rstrip(_MARKS) + GAP


def _by_letters(names: set[str], most: int) -> dict[str, str]:
    """Each long name around the first letter at which these names differ."""
    pairs, labels = zip_longest(min(names), max(names)), {}
    first_difference = next(at for at, (a, b) in enumerate(pairs) if a != b)
    for name in names:
        start = max(0, min(first_difference - most // 4, len(name) - most + 1))
        rest = GAP * (start > 0) + name[start:]
        label = rest if len(rest) <= most else rest[: most - 1] + GAP
        labels[name] = name if len(name) <= most else label
    return labels
