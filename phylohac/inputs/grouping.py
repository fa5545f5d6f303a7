"""Each specimen's named group: from a column of metadata, or from a part of its name."""

from collections import defaultdict
from collections.abc import Sequence

from phylohac.errors import InputError, UsageError, counted, listing, note
from phylohac.inputs.loading import Input
from phylohac.inputs.metadata import Metadata
from phylohac.inputs.taxa import compiled_pattern
from phylohac.model.names import in_name_order, loose_spelling
from phylohac.options import Data

MOST_UNGROUPED_IN_A_NOTE = 20
NOT_FOUND = "--group-pattern finds no group for"


class Grouping:
    """The options that say who belongs together, checked before the input is read."""

    def __init__(self, metadata: Data, by: str | None, pattern: str | None) -> None:
        if (metadata is None) == (pattern is None):
            raise UsageError(
                "the groups come from --metadata FILE with --by COLUMN, or from "
                "--group-pattern REGEX.\nGive one of the two."
            )
        if metadata is None and by is not None:
            raise UsageError("--by names a column of --metadata, so it needs that too.")
        self._pattern = compiled_pattern(pattern, "--group-pattern")
        self._metadata = None if metadata is None else Metadata(metadata)
        self.title = self._metadata.heading(by, "--by") if self._metadata else "group"

    def of(self, loaded: Input, names: Sequence[str]) -> list[str]:
        """The group of each of these specimens of the input, or "" if it has none."""
        if self._metadata:
            groups = self._metadata.of(names).column(self.title)
            fault = f"{self._metadata.source} gives no {self.title} for"
            _require_any(groups, fault, names[0])
        else:
            groups, fault = self.by_pattern(loaded, names), NOT_FOUND
        if lacking := [name for name, group in zip(names, groups, strict=True) if not group]:
            shown = listing(in_name_order(lacking), MOST_UNGROUPED_IN_A_NOTE)
            more = "\n--specimens FILE lists them all." * (len(lacking) > MOST_UNGROUPED_IN_A_NOTE)
            note(
                "no-group", f"{fault} {counted(len(lacking), 'specimen')}, left out: {shown}.{more}"
            )
        _note_alike(groups)
        return groups

    def by_pattern(self, loaded: Input, names: Sequence[str]) -> list[str]:
        headers = dict(zip(*loaded.headers, strict=False))
        texts = [headers.get(name, name) for name in names]
        groups = list(map(self._found_in, texts, names))
        _require_any(groups, NOT_FOUND, texts[0])
        return groups

    def _found_in(self, header: str, name: str) -> str:
        found = self._pattern and (self._pattern.search(header) or self._pattern.search(name))
        return (found[1] or "").strip() if found else ""


def _require_any(groups: Sequence[str], fault: str, example: str) -> None:
    if not any(groups):
        raise InputError(f"{fault} any specimen, such as {example!r}.")


def _note_alike(groups: Sequence[str]) -> None:
    spellings = defaultdict(list)
    for group in sorted(set(groups)):
        spellings[loose_spelling(group)].append(repr(group))
    if alike := [" / ".join(same) for same in spellings.values() if len(same) > 1]:
        note(
            "groups-alike",
            f"groups that differ only in case, blanks or underscores are kept apart: "
            f"{listing(alike)}.\nIf they are one, spell them alike.",
        )
