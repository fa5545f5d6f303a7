"""What is wrong with a line of a VCF, in words."""

import re
from collections.abc import Sequence

from phylohac.errors import counted
from phylohac.formats.variants import scan

SHOWN = 40


def fault_in(line: bytes, fate: int, names: Sequence[str], sample: int) -> str:
    """`fate` and `sample` are where the scan stopped."""
    columns = line.decode(errors="replace").rstrip("\t ").split("\t")
    if fate == scan.HEADER:
        return (
            "a VCF's header comes before all its records, but here is another header line.\n"
            "Join files with bcftools concat or bcftools merge."
        )
    if len(columns) != scan.SAMPLES + len(names):
        return (
            f"a record needs {scan.SAMPLES} columns and one for each of "
            f"{counted(len(names), 'sample')}, with tabs between, but this has {len(columns):,}."
        )
    chrom, pos, _, ref, alt, _, _, _, keys = (x[:SHOWN] for x in columns[: scan.SAMPLES])
    if fate == scan.BAD_POSITION:
        return f"a record begins with a contig and a whole number, not {chrom!r} and {pos!r}."
    if fate == scan.BAD_ALLELES:
        return f"REF holds bases, and ALT alleles with commas between, not {ref!r} and {alt!r}."
    if fate == scan.BAD_FORMAT:
        return f"GT must come first in FORMAT, but this is {keys!r}."
    call = f"{names[sample]} has {columns[scan.SAMPLES + sample].partition(':')[0][:SHOWN]!r}"
    last = columns[scan.ALT].count(",") + 1
    return f"a genotype is such as 0/1, 1 or ./., with alleles from 0 to {last} here, but {call}."


def fault_at_the_end(line: bytes, fault: str) -> str:
    """For a last line with no line feed. An editor may leave one so, but then it looks whole."""
    columns = line.rstrip(b"\t ").split(b"\t")
    if not fault and len(columns) > scan.SAMPLES:
        keys, calls = columns[scan.FORMAT], columns[scan.SAMPLES :]
        ploidies = [len(re.split(rb"[/|]", call.partition(b":")[0])) for call in calls]
        if calls[-1].count(b":") < keys.count(b":") or ploidies[-1] < max(ploidies):
            fault = "If it is whole, end it with a line feed."
    return fault and f"the file seems cut short, in the middle of this line.\n{_sentence(fault)}"


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]
