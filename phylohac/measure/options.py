"""The options for alignments, and what they default to for a given one."""

from dataclasses import dataclass
from math import inf

from phylohac.errors import InputError, UsageError, choose, listing, note
from phylohac.measure.coverage import check_min_coverage
from phylohac.measure.models import MODELS, Model
from phylohac.measure.planes import ALPHABETS, DNA, PROTEIN, Alphabet, Census, known_counts, pack
from phylohac.model.tidying.tidy import Fill, checked_fill
from phylohac.model.units import Units
from phylohac.runtime.arrays import Bytes, Ints, Words

DELETIONS = {"pairwise": False, "complete": True}
# Every letter but the bases, N and X.
OTHER_LETTERS = "BDEFHIJKLMOPQRSVWYZ"


@dataclass(frozen=True)
class SequenceOptions:
    """How to measure an alignment. None leaves the choice to the data."""

    model: str | None = None
    gamma: float | None = None
    deletion: str | None = None
    alphabet: str | None = None
    min_coverage: float | None = None
    fill: Fill = None

    def __post_init__(self) -> None:
        if self.deletion is not None:
            choose(DELETIONS, self.deletion, "deletion")
        if self.alphabet is not None:
            choose(ALPHABETS, self.alphabet, "alphabet")
        if self.gamma is not None and not 0 < self.gamma < inf:
            raise UsageError(f"--gamma is a shape above 0, such as 0.5, not {self.gamma:g}.")
        if self.model is not None:
            model = choose(MODELS, self.model, "model")
            if self.gamma is not None and not model.takes_gamma:
                raise UsageError(f"--model {model.name} has no gamma rates.\n{_gamma_remedy()}")
        check_min_coverage(self.min_coverage)
        checked_fill(self.fill)

    @property
    def complete_deletion(self) -> bool:
        return DELETIONS[(self.deletion or "pairwise").lower()]


def _gamma_remedy() -> str:
    able = [model.name for model in MODELS.values() if model.takes_gamma]
    return f"Leave out --gamma, or give a --model that has them: {listing(able, most=len(able))}."


def packed_in_its_alphabet(letters: Bytes, rows: Ints, named: str | None) -> tuple[Alphabet, Words]:
    """It is DNA when nine in ten letters, leaving out N, X and gaps, are bases."""
    alphabet = choose(ALPHABETS, named or "dna", "alphabet")
    planes = pack(letters, rows, alphabet.sets)
    if named is None and 10 * (bases := known_counts(planes).sum()) < 9 * letters.size:
        others = known_counts(pack(letters, rows, [OTHER_LETTERS])).sum()
        if bases < 9 * others:
            return PROTEIN, pack(letters, rows, PROTEIN.sets)
    return alphabet, planes


def model_for(options: SequenceOptions, alphabet: Alphabet, census: Census) -> Model:
    """The model that was named, if it suits the alphabet, or else the default."""
    if options.model is not None:
        model = choose(MODELS, options.model, "model")
        if alphabet not in model.alphabets:
            fitting = [name for name, other in MODELS.items() if alphabet in other.alphabets]
            needed = model.alphabets[0].title
            raise InputError(
                f"--model {model.name} is for {needed}, but these sequences are {alphabet.title}.\n"
                f"Choose from {', '.join(fitting)}, or insist with --alphabet {needed.lower()}."
            )
        return model
    if alphabet is not DNA:
        return MODELS["poisson"]
    if census.any_constant:
        return MODELS["k80"]
    if options.gamma is not None:
        raise InputError(
            "no column of this alignment is constant, so its distances are SNP counts, "
            f"which have no gamma rates.\n{_gamma_remedy()}"
        )
    return MODELS["snps"]


def announced_units(options: SequenceOptions, alphabet: Alphabet, model: Model) -> Units:
    """The units, with one note if the model was not the user's own choice."""
    gamma = f"gamma rates (shape {options.gamma:g}) and " if options.gamma else ""
    deletion = "complete" if options.complete_deletion else "pairwise"
    method = f"{model.title} distances with {gamma}{deletion} deletion"
    if options.model is None:
        reason = alphabet.title if model.per_site else "DNA with no constant column"
        note(
            "default-model",
            f"using {method}, in {model.unit}: the default for {reason}. --model chooses another.",
            routine=True,
        )
    return Units(model.unit, method, model_assumed=options.model is None and model.per_site)
