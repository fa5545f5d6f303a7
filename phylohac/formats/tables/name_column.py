"""Which column of a table of features or profiles names the samples."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from phylohac.errors import InputError, note
from phylohac.formats.tables.allele_calls import Call, call_of
from phylohac.formats.tables.headings import (
    MOTHUR_HEADINGS,
    is_identifier,
    is_type_or_name,
    is_unheaded,
    may_head_names,
    may_head_numbers_as_names,
    surely_heads_names,
)
from phylohac.formats.tables.records import Content, Records
from phylohac.model.names import find_names, match_names


class _Look(NamedTuple):
    """What a column holds."""

    is_text: bool
    is_whole: bool
    is_identified: bool
    """Whether its heading says that it holds names."""
    distinct_share: float

    @property
    def is_distinct(self) -> bool:
        return self.distinct_share == 1


def named(
    records: Records,
    content: Content,
    name_column: str | None = None,
    features: Sequence[str] = (),
    *,
    is_frame: bool = False,
) -> Records:
    """The table with its rows named by one column, which is then no longer among its cells.

    `features` are headings that the user gave as features. A DataFrame's index numbers its rows, so
    it needs no column of names.
    """
    if [heading.lower() for heading in records.headings[:3]] == MOTHUR_HEADINGS:
        records = records.columns(np.delete(np.arange(len(records.headings)), [0, 2]))
        name_column = name_column or records.headings[0]
    if name_column is None:
        at = _by_rule(records, content, features, is_frame)
    elif name_column.lower() == "none":
        return records
    else:
        at = int(find_names(name_column, records.headings, "--name-column")[0])
    if at is None:
        if not is_frame:
            _note_numbered_rows(records, content, features)
        return records
    left_out = [0, at] if records.has_row_numbers else [at]
    if 0 not in left_out and not features and _counts_rows(records):
        left_out.append(0)
        note(
            "columns-left-out",
            f"left out the first column, {records.headings[0]}, which counts the rows.\n"
            "If it is to be measured, put it after the names.",
        )
    rest = records.columns(np.delete(np.arange(len(records.headings)), left_out))
    return replace(rest, names=records.texts(at), names_heading=records.headings[at])


def _by_rule(
    records: Records, content: Content, features: Sequence[str], is_frame: bool
) -> int | None:
    count, given = len(records.headings), set(match_names(features, records.headings).tolist())
    if count < 2:
        return None
    at = None if 0 in given else _first_column(records, content, is_frame)
    if at is not None:
        return 0 if at in given else at
    at = _later_column(records, content, [at for at in range(1, count) if at not in given])
    if 0 not in given and (at is None or not (features or _counts_rows(records))):
        _require_no_numbers_as_names(records, content, at, is_frame)
    return at


def _first_column(records: Records, content: Content, is_frame: bool) -> int | None:
    """The first column if it holds the names, or the second if the first only counts the rows."""
    if records.has_row_numbers and len(records.headings) > 2:
        second = _look(records, 1, content)
        if second.is_identified or (second.is_text and second.is_distinct):
            return 1
    first, heading = _look(records, 0, content), records.headings[0]
    if is_unheaded(heading) or first.is_identified or (first.is_text and first.is_distinct):
        return 0
    if content == "alleles":
        if is_frame:
            return 0 if first.is_text and first.distinct_share > 0.5 else None
        # With a column of names further on, numbers in the first could be a locus.
        is_sure = first.is_text or is_type_or_name(heading) or may_head_names(heading)
        later = (other for other in records.headings if is_identifier(other) and other[0] != "#")
        if not is_sure and (other := next(later, None)):
            raise InputError(
                f"the names could be in the first column, {heading}, or in {other}.\n"
                "Choose with --name-column."
            )
        return 0
    return 0 if may_head_names(heading) and first.is_whole and not first.is_text else None


def _later_column(records: Records, content: Content, candidates: list[int]) -> int | None:
    """A column of distinct text, or one that is headed as an identifier."""
    headings = records.headings
    has_text: Any = np.zeros(len(headings), np.bool_)
    if content == "numbers":  # Among profiles, distinct text may be a locus.
        has_text = records.look_up(records.vocabulary.is_text).any(axis=0)
    looks = {
        at: _look(records, at, content)
        for at in sorted(candidates, key=lambda at: not may_head_names(headings[at]))
        if has_text[at] or (is_identifier(headings[at]) and not headings[at].startswith("#"))
    }
    for at, look in looks.items():
        if look.is_distinct and (look.is_text or look.is_identified) and all(records.texts(at)):
            return at
    # Numbers that repeat are refused as names. Left among the cells, they would be measured.
    return next((at for at, look in looks.items() if look.is_identified and not look.is_text), None)


def _require_no_numbers_as_names(
    records: Records, content: Content, later: int | None, is_frame: bool
) -> None:
    """`later` is another column that could name the rows."""
    first, heading = _look(records, 0, content), records.headings[0]
    is_only_hope = first.is_whole and later is None and not is_frame
    if first.is_distinct and (is_only_hope or may_head_numbers_as_names(heading)):
        other = (
            "none to number the rows"
            if later is None
            else f"{records.headings[later]} to measure it"
        )
        raise InputError(
            f"the first column, {heading}, holds distinct {'whole ' * first.is_whole}numbers, "
            "which could be names or a feature.\n"
            f"Give --name-column {heading}, or --name-column {other}."
        )


def _note_numbered_rows(records: Records, content: Content, features: Sequence[str]) -> None:
    """Under any heading, a first column without repeats could be names such as 562.11."""
    message = "no column holds distinct names, so the rows are numbered from 1."
    if is_doubt := not features and _look(records, 0, content).is_distinct:
        first = records.headings[0]
        message += f"\n{first} is measured. If it holds the names, give --name-column {first}."
    note("numbered-rows", message, routine=not is_doubt)


def _counts_rows(records: Records) -> bool:
    """Whether the first column has each number from 0 or 1 up, in any order."""
    numbers = np.sort(records.vocabulary.numbers[records.codes[:, 0]])
    return len(numbers) > 2 and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


def _look(records: Records, column: int, content: Content) -> _Look:
    cells, heading = records.texts(column), records.headings[column]
    if content == "alleles":
        calls = [call_of(cell)[0] for cell in cells]
        is_text, is_whole = calls.count(Call.OTHER) > calls.count(Call.ALLELE), True
    else:
        numbers = records.vocabulary.numbers[records.codes[:, column]]
        numbers = numbers[np.isfinite(numbers)]
        texts = int(records.vocabulary.is_text[records.codes[:, column]].sum())
        is_text, is_whole = (
            texts >= max(len(numbers), 1),
            len(numbers) > 0 and not (numbers % 1).any(),
        )
    # Fractions are names under `sample`, but not under `mass of sample`.
    is_sure = is_text or is_whole or surely_heads_names(heading)
    return _Look(
        is_text, is_whole, is_identifier(heading) and is_sure, len(set(cells)) / len(cells)
    )
