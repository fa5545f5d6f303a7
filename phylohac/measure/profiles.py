"""Allele profiles: which columns are loci, and which allele each sample has there."""

from typing import TYPE_CHECKING

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.formats.tables.allele_calls import SIGNED_HASH, Call, call_of
from phylohac.formats.tables.headings import is_about_the_isolate, is_type_or_name
from phylohac.formats.tables.records import Codes, Records, Vocabulary
from phylohac.runtime.arrays import Bools, Bytes

if TYPE_CHECKING:
    import pandas as pd

LOCI_OF_MLST = 7
MOST_COLUMNS_ABOUT_AN_ISOLATE = 100
BASES = {"A", "C", "G", "T"}


def alleles(records: Records, *, all_needed: bool) -> "pd.DataFrame":
    """A code for each allele, or -1 where a locus was not called.

    Columns about the isolate are left out, unless all are needed.
    """
    import pandas as pd

    _require_one_scheme(records)
    if not all_needed:
        is_about = np.array(list(map(is_about_the_isolate, records.headings)), np.bool_)
        records = _without(records, is_about, "about the isolate")
    if not records.headings:
        raise InputError("the table has no locus.")
    calls, labels = _judged(records.vocabulary)
    records.require_unambiguous(calls != Call.ALLELE)
    cells = records.look_up(calls)
    numbered, other = (
        (cells == call.value).sum(axis=0, dtype=np.int32) for call in (Call.ALLELE, Call.OTHER)
    )
    is_text = other > numbered
    if other[~is_text].any():
        _require_no_row_of_text(records, cells[:, ~is_text & (numbered > 0)], is_text)
    if _holds_numbers(records, is_text, numbered > 0, all_needed) and (
        numbered[~is_text].sum() >= 9 * other[~is_text].sum()
    ):
        if other[~is_text].any():
            _note_strange_marks(records, (cells == Call.OTHER.value) & ~is_text)
        records = _without(records, is_text, "of text, which cannot be loci among numbers")
        labels[calls != Call.ALLELE] = -1
    else:
        if numbered.any():
            note(
                "alleles-as-text", "many alleles are no whole numbers, so all are compared as text."
            )
        labels[_is_gap_among_text(records, calls)] = -1
    index, columns = pd.Index(records.names), pd.Index(records.headings)
    return pd.DataFrame(records.look_up(labels), index, columns, copy=False)


def _judged(vocabulary: Vocabulary) -> tuple[Bytes, Codes]:
    """For each code its kind of call, and a label that the spellings of one allele share."""
    import pandas as pd

    plain = vocabulary.plain
    calls = np.where((plain > SIGNED_HASH) & (plain <= 0), Call.UNCALLED, Call.ALLELE)
    calls[plain != np.floor(plain)] = Call.OTHER
    places, distinct = pd.factorize(plain)
    label_of: dict[float | str, int] = {number: at for at, number in enumerate(distinct.tolist())}
    spelt = list(map(call_of, vocabulary.spellings))
    labels = [label_of.setdefault(allele, len(label_of)) for _, allele in spelt]
    return (
        np.concatenate([calls, [call for call, _ in spelt]]).astype(np.uint8),
        np.concatenate([places, labels]).astype(np.int32),
    )


def _holds_numbers(records: Records, is_text: Bools, has_numbers: Bools, all_needed: bool) -> bool:
    """Whether the loci are the columns of numbers or hashes, and not all of the columns."""
    texts, numbers = int(is_text.sum()), int((has_numbers & ~is_text).sum())
    if all_needed:
        return not texts
    if numbers >= texts or (numbers >= LOCI_OF_MLST and texts <= MOST_COLUMNS_ABOUT_AN_ISOLATE):
        return True
    if texts >= 9 * numbers:
        return False
    headings = np.array(records.headings)
    some, others = (listing(headings[of].tolist(), 3) for of in (has_numbers & ~is_text, is_text))
    raise InputError(
        f"the loci could be the columns of numbers ({some}), or those of text too ({others}).\n"
        "Name the loci with --columns."
    )


def _require_no_row_of_text(records: Records, calls: Bytes, is_text: Bools) -> None:
    """A stray header or footnote would otherwise pass for a sample. `calls` are of the numbers."""
    is_stray = (calls == Call.OTHER.value).any(axis=1) & (calls != Call.ALLELE.value).all(axis=1)
    if is_stray.any() and calls.shape[1] >= is_text.sum():
        raise InputError(
            f"a profile holds alleles, but the row {records.names[int(is_stray.argmax())][:40]!r} "
            "has only other text.\nRemove the row, or leave it out with --exclude."
        )


def _is_gap_among_text(records: Records, calls: Bytes) -> Bools:
    """Letters and words such as N and None are labels here, except for an N among bases."""
    is_gap: Bools = calls == Call.UNCALLED
    used = np.unique(records.codes)
    texts = dict(zip(used.tolist(), records.vocabulary.texts(used), strict=True))
    if not BASES.issuperset(text.upper() for code, text in texts.items() if not is_gap[code]):
        for code, text in texts.items():
            if text.upper() in {"N", "X", "I", "ND", "NONE"}:
                is_gap[code] = False
    return is_gap


def _without(records: Records, unwanted: Bools, what: str) -> Records:
    if not unwanted.any():
        return records
    headings = [records.headings[at] for at in np.flatnonzero(unwanted).tolist()]
    message = f"left out {counted(len(headings), 'column')} {what}: {listing(headings, 20)}."
    note("columns-left-out", message, routine=all(map(is_type_or_name, headings)))
    return records.columns(np.flatnonzero(~unwanted))


def _note_strange_marks(records: Records, is_strange: Bools) -> None:
    marks = sorted(set(records.vocabulary.texts(np.unique(records.codes[is_strange]))))
    note(
        "strange-marks",
        f"took as uncalled {counted(int(is_strange.sum()), 'cell')} with neither an allele nor a "
        f"known mark: {listing([repr(mark[:20]) for mark in marks])}.",
    )


def _require_one_scheme(records: Records) -> None:
    """mlst chooses a scheme for each genome, and gives each its own loci."""
    for at, heading in enumerate(records.headings):
        if heading.lower() == "scheme" and len(schemes := set(records.texts(at)) - {"", "-"}) > 1:
            raise InputError(
                f"profiles must share their loci, but these are of {listing(sorted(schemes))}.\n"
                "Keep the rows of one scheme."
            )
