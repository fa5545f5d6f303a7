"""Aligned sequences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal, Self, overload

import numpy as np
from numpy.typing import NDArray

from phylohac.errors import InputError, UsageError, counted
from phylohac.model.letters import letters_of, rows_of
from phylohac.model.names import checked_names, find_names
from phylohac.model.positions import Positions
from phylohac.runtime.arrays import Bytes, Ints

DeclaredAlphabet = Literal["dna", "protein"]
Places = slice | Sequence[str] | Sequence[int] | NDArray[Any]

_PRINTED_ROWS, _PRINTED_SITES, _PRINTED_NAME = 20, 60, 30


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Alignment:
    """Named sequences of one length, in the input's order.

    It never changes. `alignment["a"]` is a sequence as text, `alignment[["a", "b"]]` the alignment
    of those sequences, and `alignment[:, 2::3]` that of every third site. Looping over it gives
    the names, and `numpy.asarray` a table of letters.

    Parameters
    ----------
    names
        A dict of sequences by name, Biopython's records or alignment, or just the names.
    letters
        With just the names, a sequence for each. Letter case and blanks mean nothing.
    alphabet
        The data type, if it is known. Otherwise the letters decide when distances are measured.
    titles
        A longer description of each sequence, such as its whole FASTA header line.
    positions
        For the variants of a VCF, where each site lies. `read_alignment` sets it.

    Examples
    --------
    >>> import phylohac as ph
    >>> alignment = ph.Alignment({"a": "ATGAAA", "b": "atgaag", "c": "AT-AAC"})
    >>> alignment["b"], "d" in alignment
    ('ATGAAG', False)
    >>> alignment[["a", "c"], 2::3]
    <Alignment of 2 sequences, 2 sites>
    a  GA
    c  -C
    """

    names: tuple[str, ...]
    letters: Bytes
    """One read-only row a sequence, in upper-case ASCII, with match characters filled in."""
    alphabet: DeclaredAlphabet | None = None
    titles: Sequence[str] | None = None
    positions: Positions | None = None

    def __init__(
        self,
        names: Mapping[Any, Any] | Iterable[Any],
        letters: Bytes | Iterable[Any] | None = None,
        alphabet: DeclaredAlphabet | None = None,
        titles: Sequence[str] | None = None,
        positions: Positions | None = None,
    ) -> None:
        if alphabet not in (None, "dna", "protein"):
            raise UsageError(f"unknown alphabet {alphabet!r}.\nChoose from dna, protein.")
        if letters is None:
            if (parts := named_sequences(names)) is None:
                raise UsageError(
                    "an alignment is made from a dict of sequences by name, from Biopython "
                    f"records, or from names and sequences, but this is one {type(names).__name__}."
                    "\nTo read a file, use read_alignment."
                )
            if isinstance(names, Alignment):
                alphabet, positions = alphabet or names.alphabet, positions or names.positions
            names, letters, descriptions = parts
            titles = descriptions if titles is None else titles
        texts = checked_names(names)
        rows = _rows(texts, list(letters), dots_repeat=False)
        for what, given in ("sequences", rows), ("titles", titles):
            _require_one_each(texts, what, texts if given is None else given)
        self._adopt(texts, rows, alphabet, titles, positions)

    def _adopt(
        self,
        names: tuple[str, ...],
        letters: Bytes,
        alphabet: DeclaredAlphabet | None,
        titles: Sequence[str] | None,
        positions: Positions | None = None,
    ) -> Self:
        letters.flags.writeable = False
        self.__dict__.update(
            names=names, letters=letters, alphabet=alphabet, titles=titles, positions=positions
        )
        return self

    @classmethod
    def from_sequences(
        cls, names: Iterable[object], sequences: Iterable[str | bytes], dots_repeat: bool = False
    ) -> Self:
        """An alignment of one sequence for each name, in any letter case. Blanks are dropped.

        A dot stands for the first sequence's letter if `dots_repeat` says so, or if most of the
        other sequences' letters are dots. Otherwise it is a gap.
        """
        texts = checked_names(names)
        return cls.__new__(cls)._adopt(
            texts, _rows(texts, list(sequences), dots_repeat), None, None
        )

    @classmethod
    def from_letters(
        cls,
        names: tuple[str, ...],
        letters: Bytes,
        lengths: Sequence[int],
        dots_repeat: bool,
        titles: Sequence[str] | None = None,
    ) -> Self:
        """Adopt checked names, and what `letters_of` gave for their sequences, end to end."""
        rows = rows_of(names, letters, lengths, dots_repeat)
        return cls.__new__(cls)._adopt(names, rows, None, titles)

    @classmethod
    def from_rows(
        cls,
        names: Iterable[object],
        letters: Bytes,
        alphabet: DeclaredAlphabet | None = None,
        titles: Sequence[str] | None = None,
        positions: Positions | None = None,
    ) -> Self:
        """Adopt rows that are as an alignment's `letters` are, with no check and no copy."""
        return cls.__new__(cls)._adopt(checked_names(names), letters, alphabet, titles, positions)

    def changed(self, **parts: Any) -> Self:
        """With other values for some arguments of `from_rows`."""
        return self.from_rows(
            **{each.name: getattr(self, each.name) for each in fields(self)} | parts
        )

    @property
    def n_sites(self) -> int:
        return int(self.letters.shape[1])

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __contains__(self, name: object) -> bool:
        return name in self._row_of

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.letters.astype(np.uint32).view("U1"), dtype=dtype)

    @overload
    def __getitem__(  # type: ignore[overload-overlap]
        self, key: str | int | tuple[str | int, int | Places] | tuple[Places, int]
    ) -> str: ...
    @overload
    def __getitem__(self, key: Places | tuple[Places, Places]) -> Self: ...
    def __getitem__(self, key: Any) -> Self | str:
        """Sequences by name or place, then sites by place from 0. One of either gives text."""
        wanted, sites = key if isinstance(key, tuple) and len(key) == 2 else (key, slice(None))
        if isinstance(sites, str):
            raise UsageError("two names need a list of their own, as in alignment[['a', 'b']].")
        rows = self._rows_at(wanted)
        letters = self.letters[wanted if isinstance(wanted, slice) else rows][..., sites]
        if letters.ndim < 2:
            return letters.tobytes().decode()
        if not letters.size:
            raise InputError("an alignment needs a sequence and a site, but this part lacks one.")
        names = checked_names(self.names[row] for row in rows.tolist())
        titles = self.titles and tuple(self.titles[row] for row in rows.tolist())
        part, positions = (
            type(self).__new__(type(self)),
            self.positions and self.positions.at(sites),
        )
        return part._adopt(names, np.ascontiguousarray(letters), self.alphabet, titles, positions)

    def _rows_at(self, wanted: Any) -> Ints:
        if isinstance(wanted, str):
            if wanted in self:
                return np.array(self._row_of[wanted])
            return np.array(find_names(wanted, self.names, "the index")[0])
        if not isinstance(wanted, slice | int | np.integer):
            wanted = list(wanted)
            if all(isinstance(name, str) for name in wanted):
                return find_names(wanted, self.names, "the index")
        return np.asarray(np.arange(len(self))[wanted])

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    def __repr__(self) -> str:
        """A heading, and the start of the first few sequences."""
        names = [repr(name)[1:-1][:_PRINTED_NAME] for name in self.names[:_PRINTED_ROWS]]
        width, more = max(map(len, names)), " ..." * (self.n_sites > _PRINTED_SITES)
        lines = [
            f"<Alignment of {counted(len(self), 'sequence')}, {counted(self.n_sites, 'site')}>"
        ]
        for name, row in zip(names, self.letters[:, :_PRINTED_SITES], strict=False):
            lines.append(f"{name:<{width}}  {row.tobytes().decode()}{more}")
        if len(self) > len(names):
            lines.append(f"... and {len(self) - len(names):,} more")
        return "\n".join(lines)


def declared_alphabet(data_type: str) -> DeclaredAlphabet | None:
    """What a data type of NEXUS or MEGA says of the letters."""
    if data_type.lower() in ("dna", "rna", "nucleotide"):
        return "dna"
    return "protein" if data_type.lower() == "protein" else None


def named_sequences(thing: Any) -> tuple[list[Any], list[Any], Sequence[str] | None] | None:
    """The names, sequences and titles of a dict, of records, or of Biopython's two alignments."""
    if isinstance(thing, Alignment):
        return list(thing.names), list(thing.letters), thing.titles
    if isinstance(thing, Mapping):
        sequences = list(thing.values())
        is_text = all(isinstance(x, str | bytes) or _is_biopython(x) for x in sequences)
        return (list(thing), sequences, None) if sequences and is_text else None
    if hasattr(thing, "coordinates") and hasattr(thing, "sequences"):
        names = [getattr(record, "id", str(at)) for at, record in enumerate(thing.sequences, 1)]
        return names, [thing[row] for row in range(len(thing))], None
    if isinstance(thing, list | tuple | Iterator) or hasattr(thing, "get_alignment_length"):
        records = list(thing)
        if records and all(hasattr(record, "seq") for record in records):
            return [record.id for record in records], records, tuple(map(_title, records))
    return None


def _is_biopython(thing: object) -> bool:
    return type(thing).__module__.startswith("Bio.Seq")


def _title(record: Any) -> str:
    """Biopython's description of a FASTA record is its whole header line."""
    description = getattr(record, "description", "")
    return str(description if description.startswith(str(record.id)) else record.id)


def _rows(names: tuple[str, ...], sequences: list[Any], dots_repeat: bool) -> Bytes:
    _require_one_each(names, "sequences", sequences)
    letters, lengths = bytearray(), []
    for name, given in zip(names, sequences, strict=True):
        row = letters_in(given, name)
        letters += row
        lengths.append(len(row))
    return rows_of(names, np.frombuffer(letters, np.uint8), lengths, dots_repeat)


def letters_in(given: Any, name: str) -> bytes:
    """Of one sequence, as text, bytes, an array or a record."""
    sequence = getattr(given, "seq", given)
    if sequence is None or isinstance(sequence, float):
        raise InputError(f"every name needs a sequence, but {name} has {sequence}.")
    if isinstance(sequence, np.ndarray) and sequence.dtype == np.uint8:
        sequence = sequence.tobytes()
    elif isinstance(sequence, np.ndarray | list):
        sequence = "".join(map(str, sequence))
    return letters_of(sequence if isinstance(sequence, bytes) else str(sequence), name)


def _require_one_each(names: tuple[str, ...], what: str, given: Sized) -> None:
    if len(given) != len(names):
        raise InputError(f"{counted(len(names), 'name')} need as many {what}, not {len(given):,}.")
