"""VCF, as the alignment of its single-base variants, with IUPAC letters for heterozygotes.

Sites are put in order of contig and position, so the order of the lines means nothing. Only GT is
read. The text is streamed: memory holds a byte for each call.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from phylohac.errors import InputError, counted, listing, note
from phylohac.formats.source import Source
from phylohac.formats.variants import scan
from phylohac.formats.variants.faults import fault_at_the_end, fault_in
from phylohac.formats.variants.sites import Calls
from phylohac.model.alignment import Alignment
from phylohac.model.names import checked_names
from phylohac.model.positions import Positions, end_to_end
from phylohac.runtime.arrays import Bytes, Ints
from phylohac.runtime.kernels import prepared
from phylohac.runtime.parallel import stream_tasks
from phylohac.runtime.progress import stage

BLOCK = 2**21
FEWEST_SITES_A_BLOCK = 64
LONGEST_LINE = 2**28
COLUMNS = ["#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT"]
LEFT_OUT = {
    scan.FILTERED: ("record that fails FILTER", "records that fail FILTER"),
    scan.INDEL: ("indel", "indels"),
    scan.SEVERAL_BASES: ("substitution of several bases", "substitutions of several bases"),
    scan.SYMBOLIC: ("record of symbolic alleles", "records of symbolic alleles"),
    scan.NO_VARIANT: ("record with no ALT base", "records with no ALT base"),
    scan.NO_GENOTYPES: ("record without GT", "records without GT"),
}


class _Block(NamedTuple):
    text: bytes
    """Whole lines, and the scan's padding."""
    share_read: float
    is_unended: bool = False
    """Whether it is the last line, and came without a line feed."""


class _Scanned(NamedTuple):
    calls: Bytes
    """[sample, site]"""
    positions: Positions
    references: Ints
    fates: Ints
    """How many lines met each fate."""
    fault: str
    share_read: float


def read(source: Source) -> Alignment:
    names, header_lines = _header(source)
    calls, places, references = Calls(len(names)), [], []
    fates, done = np.zeros(scan.FATES, np.int64), 0.0
    blocks = _blocks(source, max(BLOCK, 4 * FEWEST_SITES_A_BLOCK * len(names)), header_lines)
    with stage("Reading variants", 1) as advance:
        for part in stream_tasks(_scanned, blocks, shared=(names,)):
            fates += part.fates
            if part.fault:
                raise InputError(part.fault, line=header_lines + int(fates.sum()))
            calls.add(part.calls, part.share_read)
            places.append(part.positions)
            references.append(part.references)
            advance(part.share_read - done)
            done = part.share_read
    if source.lacks_its_end():
        raise InputError(
            "the file is cut short: it lacks the block with which bgzip ends a file.\n"
            "Copy or make it again.",
            line=header_lines + int(fates.sum()),
        )
    left_out = [counted(int(fates[fate]), *what) for fate, what in LEFT_OUT.items() if fates[fate]]
    if not fates[scan.KEPT]:
        held_instead = f"only {listing(left_out, 6)}" if left_out else "no records"
        raise InputError(f"distances need single-base variants, but this VCF has {held_instead}.")
    letters, positions = calls.in_order(end_to_end(places), np.concatenate(references))
    _note_outcome(len(names), letters.shape[1], fates, left_out)
    return Alignment.from_rows(names, letters, "dna", positions=positions)


def _note_outcome(samples: int, sites: int, fates: Ints, left_out: list[str]) -> None:
    said = f"read {counted(samples, 'sample')} at {counted(sites, 'single-base variant')}"
    if sites < fates[scan.KEPT]:
        said += f" (from {fates[scan.KEPT]:,} records, as some share a position)"
    said += f", and left out {listing(left_out, 6)}." if left_out else "."
    if hides_snps := bool(fates[scan.SEVERAL_BASES]):
        said += "\nTo count each of those several bases, split them with bcftools norm -a."
    note("variants", said, routine=not hides_snps)


def _header(source: Source) -> tuple[tuple[str, ...], int]:
    """The samples, and the number of the line that names them."""
    number = 0
    with source.open(errors="surrogateescape") as file:
        while line := file.readline(LONGEST_LINE):
            number += 1
            if line.startswith("#CHROM"):
                return _samples(line, number), number
            if line.count("\t") >= len(COLUMNS) - 2 and line.strip()[:1] not in '#"':
                break
    raise InputError(
        "a VCF names its samples in a line that begins with #CHROM, but there is none up to here.\n"
        "The file may be cut short, or have lost its header.",
        line=number,
    )


def _samples(line: str, number: int) -> tuple[str, ...]:
    line.encode()  # Refuses what is not UTF-8. The descriptions above may be in any encoding.
    columns = [column.strip() for column in line.rstrip().split("\t")]
    fixed = columns[: len(COLUMNS)]
    if fixed not in (COLUMNS, COLUMNS[:-1]):
        raise InputError(
            f"a VCF's columns are {' '.join(COLUMNS)} and the samples, with tabs between, "
            f"but this line begins {line[:60].rstrip()!r}.",
            line=number,
        )
    if columns == fixed:
        raise InputError(
            "distances need the genotypes of samples, but this VCF lists only sites.", line=number
        )
    try:
        return checked_names(columns[len(COLUMNS) :])
    except InputError as error:
        raise InputError(error.message, line=number) from None


def _blocks(source: Source, size: int, skipped: int) -> Iterator[_Block]:
    """The lines below the header."""
    rest = b""
    for block in source.utf8_blocks(size, is_kept=False):
        start = 0
        while skipped and (start := block.find(b"\n", start) + 1):
            skipped -= 1
        if skipped:
            continue
        if end := block.rfind(b"\n", start) + 1:
            text = b"".join([rest, memoryview(block)[start:end], scan.PADDING])
            yield _Block(text, source.share_read())
            rest = block[end:]
        elif len(rest := rest + block[start:]) > LONGEST_LINE:
            raise InputError(f"a line of a VCF may have {LONGEST_LINE:,} bytes, but one has more.")
    if rest.strip():
        yield _Block(rest + b"\n" + scan.PADDING, 1.0, is_unended=True)


def _scanned(names: tuple[str, ...], block: _Block) -> _Scanned:
    text, share_read, is_unended = block
    room = len(text) // (2 * len(names) + 16) + 1
    calls, sites = np.empty((len(names), room), np.uint8), np.empty((3, room), np.int64)
    fates, code = np.zeros(scan.FATES, np.int64), np.full(256, scan.INVALID)
    code[scan.DOT] = scan.UNKNOWN
    scratch = np.empty(scan.SAMPLES + 1, np.int64), np.empty(len(text) // 2, np.uint8), code
    kernel = prepared(scan.scan_records, 2 * len(text))
    start, sample = kernel(np.frombuffer(text, np.uint8), calls, sites, fates, *scratch)
    fault = ""
    if fates[scan.FEW_COLUMNS :].any():
        fate = scan.FEW_COLUMNS + int(fates[scan.FEW_COLUMNS :].argmax())
        fault = fault_in(text[start : text.index(b"\n", start)], fate, names, sample)
    if is_unended:
        fault = fault_at_the_end(text[: text.index(b"\n")], fault)
    firsts, position, references = sites[:, : fates[scan.KEPT]].copy()
    starts = firsts[firsts >= 0].tolist()
    contigs = tuple(text[at : text.index(b"\t", at)].decode(errors="replace") for at in starts)
    positions = Positions(contigs, np.cumsum(firsts >= 0) - 1, position)
    return _Scanned(calls[:, : len(position)], positions, references, fates, fault, share_read)
