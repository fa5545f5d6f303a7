"""How an alignment is packed for its model, and which models suit the variants of a VCF."""

from phylohac.errors import InputError, UsageError, counted, note
from phylohac.keywords import flag_for
from phylohac.measure.genotypes import GENOTYPES, has_heterozygote, heterozygotes_by_piece
from phylohac.measure.options import packed_in_its_alphabet
from phylohac.measure.planes import DNA, Alphabet, pack
from phylohac.model.alignment import Alignment
from phylohac.model.letters import POLYPLOID
from phylohac.model.names import as_names
from phylohac.options import SequenceOptions
from phylohac.runtime.arrays import Ints, Words

KMER_STANDS_ALONE = (
    "--model kmer reads whole genomes, so it goes with no other model and with no genes.\n"
    "Build its tree with phylohac tree, and compare that."
)


def packed_for_its_model(
    alignment: Alignment, rows: Ints, options: SequenceOptions
) -> tuple[Alphabet, Words]:
    """As genotypes under `ibs`, which is the default for a VCF with a heterozygous call."""
    letters, model = alignment.letters, options.get("model")
    if model == "kmer":
        raise UsageError(KMER_STANDS_ALONE)
    if alignment.positions is not None:
        _require_fit_for_variants(options)
        if model != "snps":
            _require_no_polyploid(alignment, rows, options)
            planes = pack(letters, rows, GENOTYPES.sets)
            if model or has_heterozygote(planes):
                return GENOTYPES, planes
        elif count := sum(heterozygotes_by_piece(pack(letters, rows, GENOTYPES.sets))):
            calls = counted(count, "heterozygous call is", "heterozygous calls are")
            message = f"to --model snps {calls} unknown; --model ibs counts them."
            note("heterozygotes", message, routine=True)
    named = options.get("alphabet") or alignment.alphabet
    alphabet, planes = packed_in_its_alphabet(letters, rows, named)
    if model == "ibs" and alphabet is DNA:
        return GENOTYPES, pack(letters, rows, GENOTYPES.sets)
    return alphabet, planes


def _require_no_polyploid(alignment: Alignment, rows: Ints, options: SequenceOptions) -> None:
    assert alignment.positions is not None
    letters, excluded = alignment.letters, set(as_names(options.get("exclude")))
    for row in rows[letters.max(axis=1)[rows] == ord(POLYPLOID)].tolist():
        if (name := alignment.names[row]) not in excluded:
            raise InputError(
                f"allele sharing is for haploids and diploids, but {name} is a heterozygous "
                f"polyploid at {alignment.positions.spelt(int(letters[row].argmax()))}.\n"
                "Use --model snps, to which every heterozygous call is unknown, or --exclude."
            )


def _require_fit_for_variants(options: SequenceOptions) -> None:
    if options.get("alphabet") == "protein":
        raise InputError("a VCF holds DNA.\nLeave out --alphabet.")
    asked = [flag_for(name) for name in ("gamma", "codon_positions") if name in options]
    if options.get("model", "ibs") not in ("snps", "ibs"):
        asked.insert(0, f"--model {options['model']}")
    if asked:
        raise InputError(
            f"{asked[0]} needs the constant sites too, which a VCF's variants lack.\n"
            "Use --model snps or --model ibs, or give the whole alignment."
        )
