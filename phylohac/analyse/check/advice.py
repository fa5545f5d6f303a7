"""The measurements of a matrix in plain words, and the advice that follows from them."""

from collections.abc import Iterator
from dataclasses import dataclass

from phylohac.analyse.check.conditions import Quartets, Triples
from phylohac.analyse.check.measurements import Spread, Survey
from phylohac.analyse.check.remote import LEAST_JUMP
from phylohac.analyse.numerals import figure
from phylohac.errors import counted, listing
from phylohac.options import MethodName

# Rules of thumb. docs/choosing.md states them.
TREE_LIKE_DELTA = 0.2
NOISY_TREE_DELTA = 0.4
NOISY_TREE_FIT = 0.92
NOISY_TREE_DEVIATION = 0.1
CLOCK_LIKE_DEVIATION = 0.02
NOISY_CLOCK_DEVIATION = 0.12
RATES_OVER_NOISE = 2.0
OUTLYING_TAXON = 2.0
GROSS_BREACH = 1.25
WORST_TAXA_IN_TEXT = 3


@dataclass(frozen=True)
class Finding:
    topic: str
    text: str


def findings_of(survey: Survey) -> Iterator[Finding]:
    yield Finding("Size", _size(survey))
    if survey.distances:
        yield Finding("Identical taxa", _identical(survey.distances))
        if survey.remote:
            yield Finding("Remote taxa", _remote(survey))
        yield Finding("Ties", _ties(survey))
    if survey.triples:
        yield Finding("Triangle inequality", _triangles(survey.triples))
        yield Finding("Clock-like", _clock(survey, survey.triples))
    if survey.quartets:
        yield Finding("Tree-like", _tree(survey, survey.quartets))
        yield Finding("Worst fit", _worst(survey, survey.quartets))
    if len(ranked := _ranked_fits(survey)) > 1:
        fits = ", ".join(f"{method} {fit:.4f}" for method, fit in ranked)
        yield Finding("Cophenetic fit", f"{fits}{_in_sample(survey)}.")


def is_tree_like(survey: Survey) -> bool:
    """Three taxa always fit a tree."""
    return survey.quartets is None or fits_a_tree(survey.quartets, survey.fits["nj"])


def fits_a_tree(quartets: Quartets, nj_fit: float | None) -> bool:
    """Noise near short branches raises delta, but spares NJ's cophenetic correlation."""
    fits_well = (nj_fit or 0.0) >= NOISY_TREE_FIT and quartets.deviation <= NOISY_TREE_DEVIATION
    return quartets.delta <= (NOISY_TREE_DELTA if fits_well else TREE_LIKE_DELTA)


def is_clock_like(survey: Survey) -> bool:
    """Noise breaks both conditions alike; uneven rates break only the three-point one."""
    noise = survey.quartets.deviation if survey.quartets else 0.0
    allowed = min(max(CLOCK_LIKE_DEVIATION, RATES_OVER_NOISE * noise), NOISY_CLOCK_DEVIATION)
    return survey.triples is None or (is_tree_like(survey) and survey.triples.deviation <= allowed)


def suited_method(survey: Survey) -> MethodName:
    has_uneven_rates = is_tree_like(survey) and not is_clock_like(survey)
    return "bme" if has_uneven_rates and not survey.from_features else "upgma"


def advice_on(survey: Survey) -> Iterator[str]:
    if survey.triples is None:
        yield "With fewer than three taxa there is only one tree."
        return
    if survey.distances and survey.distances.minimum == survey.distances.maximum:
        yield "Every pair is equally far apart, so no tree says anything about these taxa."
        return
    yield _method_advice(survey)
    if (outlying := _outlying(survey)) and not survey.from_features:
        yield (
            f"Look at {listing(outlying)}, far off the tree that suits the rest: a mixed, "
            "recombinant or poorly sequenced sample does that. --exclude leaves a taxon out."
        )
    if (worst := survey.triples.worst_breach) and worst.direct > GROSS_BREACH * worst.detour:
        yield (
            f"Check the distances among {listing([*worst.ends, worst.via])}, which are far from "
            "a triangle. Missing data, saturation, squared distances or a typing error do that."
        )
    if survey.ties.tied_merges:
        yield (
            "Ties shape the tree, and by default names break them. --ties merge shows tied groups "
            "as they are, and the clusters of -m single at a threshold never depend on ties."
        )


def _method_advice(survey: Survey) -> str:
    if survey.from_features:
        return (
            "These distances come from features, so a tree of them is a clustering. UPGMA "
            "(-m upgma) aims to keep the distances, and -m ward to make compact groups."
        )
    if not is_tree_like(survey):
        return (
            "No tree fits these distances closely, so read any tree as a clustering, not as a "
            "history. Start with UPGMA (-m upgma), or -m ward for compact groups of similar size, "
            "and look at the PCoA plot too. If the taxa do share a history, -m bme is safer."
        )
    if is_clock_like(survey):
        advice = "The distances fit a tree with a clock, so UPGMA (-m upgma) suits them."
        if survey.triples and survey.triples.deviation > CLOCK_LIKE_DEVIATION:
            advice += " Noise could hide uneven rates, so compare it with -m bme."
        return advice
    return (
        "The distances fit a tree, but rates are uneven, so use balanced minimum evolution "
        "(-m bme) rather than UPGMA, which assumes a clock and can misplace fast lineages."
    )


def _outlying(survey: Survey) -> list[str]:
    if (quartets := survey.quartets) is None:
        return []
    limit = max(OUTLYING_TAXON * quartets.deviation, CLOCK_LIKE_DEVIATION)
    return [taxon.name for taxon in quartets.worst_taxa if taxon.deviation > limit]


def _size(survey: Survey) -> str:
    taxa, spread = counted(survey.taxa, "taxon", "taxa"), survey.distances
    if spread is None:
        return f"{taxa}."
    units = f" {survey.units}" if survey.units else ""
    return (
        f"{taxa}. Distances run from {figure(spread.minimum)} to {figure(spread.maximum)}{units}, "
        f"with a mean of {figure(spread.mean)}."
    )


def _identical(spread: Spread) -> str:
    if not spread.identical:
        return "None."
    largest = max(spread.identical, key=len)
    members, groups = sum(map(len, spread.identical)), len(spread.identical)
    if groups == 1:
        return f"{listing(largest)}, at distance 0."
    return (
        f"{members:,} taxa in {groups:,} groups at distance 0; the largest is {listing(largest)}."
    )


def _remote(survey: Survey) -> str:
    return (
        f"{listing(survey.remote)}, at least {LEAST_JUMP} times as far from the rest as those are "
        f"from each other. What follows is about the other {survey.taxa - len(survey.remote):,}."
    )


def _ties(survey: Survey) -> str:
    ties = survey.ties
    if not ties.tied and not ties.tied_merges:
        return f"None{_in_sample(survey)}."
    tied = "All" if ties.tied == ties.pairs else f"{ties.tied:,} of"
    shaped = counted(ties.tied_merges, "merge") if ties.tied_merges else "no merge"
    return (
        f"{tied} {counted(ties.pairs, 'distance')} above zero equal another"
        f"{_in_sample(survey)}. They leave {shaped} of the UPGMA tree in doubt."
    )


def _triangles(triples: Triples) -> str:
    examined = counted(triples.examined, "sampled triple" if triples.sampled else "triple")
    if not (worst := triples.worst_breach):
        return f"No breach in {examined}."
    return (
        f"Breached by {triples.breaches:,} of {examined}. At worst, {' to '.join(worst.ends)} is "
        f"{worst.direct:g}, but only {worst.detour:g} by way of {worst.via}."
    )


def _clock(survey: Survey, triples: Triples) -> str:
    if not triples.deviation:
        return "Yes. Among any three taxa the two largest distances are equal."
    gap = f"Among three taxa the two largest distances differ by {_percent(triples.deviation)}"
    if is_clock_like(survey):
        is_slight = triples.deviation <= CLOCK_LIKE_DEVIATION
        why = "which is slight" if is_slight else "which noise can explain"
    else:
        why = "more than noise explains" if is_tree_like(survey) else "and no tree fits"
    verdict = "Yes" if is_clock_like(survey) else "No"
    return f"{verdict}. {gap} on average, {why}; under a strict clock they are equal."


def _tree(survey: Survey, quartets: Quartets) -> str:
    examined = counted(quartets.examined, "sampled quartet" if quartets.sampled else "quartet")
    if not quartets.deviation:
        return f"Yes. The four-point condition holds exactly in {examined}."
    return (
        f"{'Yes' if is_tree_like(survey) else 'No'}. In {examined} the four-point condition is "
        f"missed by {_percent(quartets.deviation)} on average, and the delta score is "
        f"{quartets.delta:.2f}: 0 on a tree, about 0.5 for random distances."
    )


def _worst(survey: Survey, quartets: Quartets) -> str:
    if not quartets.worst_taxa:
        return "Every taxon fits exactly."
    taxa = [f"{taxon.name} ({_percent(taxon.deviation)})" for taxon in quartets.worst_taxa]
    ending = "." if _outlying(survey) else ", but none stands out."
    return f"{listing(taxa[:WORST_TAXA_IN_TEXT])} miss the four-point condition most{ending}"


def _percent(part: float) -> str:
    return f"{part:.1%}" if part >= 0.001 else "less than 0.1%"


def _ranked_fits(survey: Survey) -> list[tuple[str, float]]:
    known = [(method, fit) for method, fit in survey.fits.items() if fit is not None]
    return sorted(known, key=lambda entry: -round(entry[1], 9))


def _in_sample(survey: Survey) -> str:
    is_sample = survey.sample_taxa < survey.taxa - len(survey.remote)
    return f", in a sample of {survey.sample_taxa:,} taxa" * is_sample
