"""The sites that `--codon-positions` chooses."""

import re
from collections.abc import Iterable

import numpy as np

from phylohac.errors import InputError, UsageError, counted, listing, note
from phylohac.measure.planes import DNA, Alphabet, Census
from phylohac.options import SequenceOptions
from phylohac.runtime.arrays import Bools, Ints

# By how many standard errors another position must outvary the third to put the frame in doubt.
DOUBT = 3


def codon_positions(options: SequenceOptions) -> list[int]:
    """Those that were given, as "1,2", 3 or [1, 2]."""
    if (given := options.get("codon_positions")) is None:
        return []
    is_list = isinstance(given, Iterable) and not isinstance(given, str)
    text = ",".join(map(str, given)) if is_list else str(given)  # type: ignore[arg-type]
    if not re.fullmatch(r"\s*[123]([\s,+]*[123])*\s*", text):
        raise UsageError(f"--codon-positions takes some of 1, 2 and 3, such as 1,2, not {given!r}.")
    return [position for position in (1, 2, 3) if str(position) in text]


def codon_sites(
    options: SequenceOptions, alphabet: Alphabet, found: Census, unmasked: Bools
) -> Ints:
    """The sites at the positions that were given, or else all. Masked ones count in the frame."""
    sites = np.arange(len(found.seen))
    if not (positions := codon_positions(options)):
        return sites
    if alphabet is not DNA:
        raise InputError(
            "--codon-positions is for DNA, but these sequences are protein.\nLeave it out."
        )
    width, position = len(unmasked), np.flatnonzero(unmasked) % 3 + 1
    if width < 3:
        raise InputError(f"--codon-positions needs a codon, but has {counted(width, 'site')}.")
    if not len(sites := sites[np.isin(position, positions)]):
        raise InputError("--mask leaves no site at these --codon-positions.")
    varying = np.bincount(position[found.varying], minlength=4)[1:].tolist()
    if max(varying) - varying[2] > DOUBT * (max(varying) + varying[2]) ** 0.5:
        note(
            "reading-frame",
            f"third codon positions usually vary most, but here {listing(varying)} sites vary at "
            "positions 1, 2 and 3.\nIf the first site does not begin a codon, trim the alignment.",
        )
    elif width % 3:
        note(
            "reading-frame",
            f"{width:,} sites are no whole number of codons. The first site is taken to begin one.",
        )
    return sites
