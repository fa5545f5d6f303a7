"""The options for alignments, and what they default to for a given one."""

from math import inf
from string import ascii_uppercase

import numpy as np

from phylohac.errors import InputError, UsageError, listing, note
from phylohac.measure.codons import codon_positions
from phylohac.measure.coverage import check_min_coverage
from phylohac.measure.genotypes import GENOTYPES
from phylohac.measure.models import MODELS, Model
from phylohac.measure.planes import (
    ALPHABETS,
    DNA,
    PROTEIN,
    Alphabet,
    Census,
    bases_at_each_site,
    known_counts,
    pack,
)
from phylohac.model.units import Units
from phylohac.options import SequenceOptions
from phylohac.runtime.arrays import Bytes, Ints, Words

# No code for a base is among these, and they make up about a third of a real protein.
PROTEIN_ONLY = "EFILPQ"
MOST_PROTEIN_LETTERS_IN_DNA = 0.02
MOST_CONSTANT_AMONG_VARIABLE_SITES = 0.1


def check_sequence_options(options: SequenceOptions) -> None:
    if (gamma := options.get("gamma")) is not None:
        if not 0 < gamma < inf:
            raise UsageError(f"--gamma is a shape above 0, such as 0.5, not {gamma:g}.")
        if (model := options.get("model")) and not MODELS[model].takes_gamma:
            why = "estimates the sites' rates itself" if model == "fitted" else "has no gamma rates"
            raise UsageError(f"--model {model} {why}.\n{_gamma_remedy()}")
    codon_positions(options)
    check_min_coverage(options.get("min_coverage"))
    check_min_coverage(options.get("min_site_coverage"), "--min-site-coverage")


def _gamma_remedy() -> str:
    able = [model.name for model in MODELS.values() if model.takes_gamma]
    return f"Leave out --gamma, or give a --model that has them: {listing(able, most=len(able))}."


def packed_in_its_alphabet(letters: Bytes, rows: Ints, named: str | None) -> tuple[Alphabet, Words]:
    """It is protein only if letters that DNA cannot hold are more than 2% of its letters."""
    alphabet = ALPHABETS[named or "dna"]
    planes = pack(letters, rows, alphabet.sets)
    if named is None:
        bases = int(known_counts(planes).sum())
        if letters.size - bases > MOST_PROTEIN_LETTERS_IN_DNA * bases:
            marked = pack(letters, rows, [PROTEIN_ONLY, ascii_uppercase.replace("X", "")])
            protein_only, in_all = np.bitwise_count(marked).sum(axis=(0, 2))
            if protein_only > MOST_PROTEIN_LETTERS_IN_DNA * in_all:
                return PROTEIN, pack(letters, rows, PROTEIN.sets)
    return alphabet, planes


def holds_only_variable_sites(planes: Words, alphabet: Alphabet, census: Census) -> bool:
    """Under a tenth of the columns are constant, and most of the others hold just two bases.

    In a gene from thousands of species every column varies too, but among three or four bases.
    """
    seen, varying = np.count_nonzero(census.seen), np.count_nonzero(census.varying)
    if alphabet is not DNA or seen - varying >= MOST_CONSTANT_AMONG_VARIABLE_SITES * seen:
        return False
    return bool(2 * np.count_nonzero(bases_at_each_site(planes) == 2) > varying)


def model_for(options: SequenceOptions, alphabet: Alphabet, variable_sites: bool) -> Model:
    """The model that was named, if it suits the alphabet, or else the default."""
    if named := options.get("model"):
        model = MODELS[named]
        if alphabet not in model.alphabets:
            fitting = [name for name, other in MODELS.items() if alphabet in other.alphabets]
            needed = model.alphabets[0].title
            raise InputError(
                f"--model {model.name} is for {needed}, but these sequences are {alphabet.title}.\n"
                f"Choose from {', '.join(fitting)}, or insist with --alphabet {needed.lower()}."
            )
        return model
    if alphabet is GENOTYPES:
        return MODELS["ibs"]
    if not variable_sites or "codon_positions" in options:
        return MODELS["k80" if alphabet is DNA else "poisson"]
    if "gamma" in options:
        raise InputError(
            "this alignment holds only variable sites, so its distances are SNP counts, "
            f"which have no gamma rates.\n{_gamma_remedy()}"
        )
    return MODELS["snps"]


def announced_units(options: SequenceOptions, alphabet: Alphabet, model: Model) -> Units:
    """The units, with one note if the model was not the user's own choice."""
    gamma = f"gamma rates (shape {options['gamma']:g}) and " if "gamma" in options else ""
    method = f"{model.title} distances with {gamma}{options.get('deletion', 'pairwise')} deletion"
    if positions := codon_positions(options):
        method += f" at codon position{'s' * (len(positions) > 1)} {listing(positions)}"
    if is_default := "model" not in options:
        reason = alphabet.title if model.per_site else "an alignment of variable sites"
        note(
            "default-model",
            f"using {method}, in {model.unit}: the default for {reason}. --model chooses another.",
            routine=True,
        )
    assumed = is_default and model.per_site
    return Units(model.unit, method, model_assumed=assumed, counts=not model.per_site)
