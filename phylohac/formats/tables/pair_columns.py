"""Which columns of a list of pairs hold the two names and the value, and what the value is."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from phylohac.formats.tables.cells import Row
from phylohac.formats.tables.programs import program_of
from phylohac.model.tidying.raw import Meaning

_DISTANCE = "dist|distances?|dissimilarity|snps?|differences"
_SIMILARITY = "ani|identity|similarity"
_HINT_OF_SIMILARITY = re.compile(
    r"(?<!dis)similar|ident|correl|pearson|spearman|kendall|jaccard|tanimoto|cosine|containment"
    r"|kinship|relatedness|overlap"
    r"|^(?!.*(dist|dissimilar|difference)).*score"
    r"|(^|_)(ani[a-z]?|aai|sim|corr?|r2?|rho|ibs|dice|shared|matches)(_|$)"
)


class PairColumns(NamedTuple):
    names: tuple[int, int]
    candidates: list[int]
    """The columns that could hold the value. A list can be read only if there is just one."""
    meaning: Meaning | None
    may_be_similarity: bool = False
    others: Sequence[int] = ()
    """Columns of numbers that gave way to the value for their headings alone."""
    unknown: str | None = None
    """What --columns asked for, if no column has that heading."""


def pair_columns(
    header: list[str] | None, columns: list[int], rows: Sequence[Row], wanted: str | None
) -> PairColumns:
    """Choose among `columns` by a list's first rows. `wanted` is the value of --columns."""
    numbering = [f"#{column + 1}" for column in range(columns[-1] + 1)]
    headings = list(map(_plain, header)) if header else numbering
    texts = [column for column in columns if rows[0].is_text[column : column + 1].any()]
    program = program_of(headings, rows)
    if program:
        names = headings.index(program.names[0]), headings.index(program.names[1])
    else:
        names = _name_columns(headings, columns, texts if header else [])
    rest = [column for column in columns if column not in names]
    numeric = [column for column in rest if column not in texts] or rest
    if wanted is not None:
        candidates = _asked_for(wanted, header or numbering, rest)
        if not candidates:
            return PairColumns(names, numeric, None, unknown=wanted)
    elif program:
        candidates = [headings.index(program.value)]
    else:
        candidates = _value_columns(headings, numeric)
    heading = headings[candidates[0]]
    others = [column for column in numeric if column not in candidates and wanted is None]
    if program and heading == program.value:
        rivals = [column for column in others if _meaning_of(headings[column])]
        return PairColumns(names, candidates, program.meaning, others=rivals)
    meaning = _meaning_of(heading)
    is_unclear = not meaning and bool(_HINT_OF_SIMILARITY.search(heading))
    return PairColumns(names, candidates, meaning, is_unclear, others)


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "_", heading.lower()).strip("_")


def _name_columns(headings: list[str], columns: list[int], texts: list[int]) -> tuple[int, int]:
    """The first two columns of text, or else the first two. One headed `x1` goes with `x2`.

    sample1,ward1,sample2,ward2,snps
    s1,A,s2,B,3
    s1,A,s3,A,9
    """
    numbered = [at for at in columns[:1] + texts[:1] if headings[at].endswith("1")]
    for left in numbered:
        if len(stem := headings[left][:-1]) and f"{stem}2" in headings:
            return left, headings.index(f"{stem}2")
    left, right = texts[:2] if len(texts) > 1 else columns[:2]
    return left, right


def _value_columns(headings: list[str], numeric: list[int]) -> list[int]:
    """Those whose whole heading means a distance, or else a similarity, or else all of numbers.

    a,b,geographic_distance,distance
    x,y,500,0.1
    x,z,10,0.2
    """
    for words in _DISTANCE, _SIMILARITY:
        if found := [column for column in numeric if re.fullmatch(words, headings[column])]:
            return found
    return numeric


def _meaning_of(heading: str) -> Meaning | None:
    if re.fullmatch(rf"(\w+_)?({_DISTANCE})", heading):
        return "distance"
    return "similarity" if re.fullmatch(_SIMILARITY, heading) else None


def _asked_for(wanted: str, header: list[str], columns: list[int]) -> list[int]:
    exact = [column for column in columns if header[column] == wanted]
    return exact or [column for column in columns if _plain(header[column]) == _plain(wanted)]
