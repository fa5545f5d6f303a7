"""How a report was made: the input's checksum, the command, and a paragraph for a paper."""

import hashlib
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import phylohac
from phylohac.build.linkage.formulas import Linkage
from phylohac.build.methods import METHODS, BuildOptions
from phylohac.errors import counted, listing
from phylohac.formats.numbers import format_number
from phylohac.inputs.loading import Input
from phylohac.report.contents import Provenance, View
from phylohac.report.options import ReportOptions, as_word, file_name, flags_of, path_of


def provenance_of(
    data: Any,
    folder: Path,
    loaded: Input,
    asked: ReportOptions,
    building: BuildOptions,
    views: Sequence[View],
) -> Provenance:
    """Files go by their names alone: the page is for sending, and folders are private."""
    flags = flags_of(asked, loaded.options, building)
    source = file_name(data, "input")
    command = shlex.join(["phylohac", "report", source, *flags, "-o", folder.name or "."])
    sentences = [
        *_on_distances(loaded, len(views[0].tree)),
        *_on_trees(loaded, building, views),
        *_on_analyses(asked, views),
        f"The analyses were done with phylohac {phylohac.__version__}.",
    ]
    kind = "Trees" if loaded.trees else "Distance trees"
    unnamed = {"-": "standard input", None: "data from Python"}.get(path_of(data))
    names = (kind, unnamed) if unnamed else (source, source)
    checksum = _checksum(loaded, views)
    return Provenance(*names, *checksum, command, phylohac.__version__, " ".join(sentences))


def _checksum(loaded: Input, views: Sequence[View]) -> tuple[str, str]:
    if loaded.checksum:
        return loaded.checksum, "the file"
    if loaded.trees:
        newick = "".join(view.newick for view in views)
        return hashlib.sha256(newick.encode()).hexdigest(), "the Newick"
    held = loaded.alignment or loaded.matrix
    digest = hashlib.sha256("\n".join(held.names).encode())
    if loaded.alignment:
        digest.update(loaded.alignment.letters.tobytes())
    else:
        digest.update(loaded.matrix.packed.data)
    return digest.hexdigest(), "the data"


def _on_distances(loaded: Input, n: int) -> Iterator[str]:
    options, taxa = loaded.options, counted(n, "taxon", "taxa")
    if loaded.alignment is not None:
        sites = counted(loaded.alignment.n_sites, "site")
        method = loaded.sequences.units.method
        yield f"We computed {method} among {counted(n, 'sequence')} from an alignment of {sites}."
    elif loaded.table is not None:
        features = counted(loaded.table.shape[1], "feature")
        scaled = ", each scaled to mean 0 and standard deviation 1" * options.standardize
        method = loaded.matrix.units.method
        yield f"We computed {method} among {counted(n, 'sample')} from {features}{scaled}."
    elif loaded.trees is not None:
        yield f"We analysed {counted(len(loaded.trees), 'tree')} of {taxa}."
    elif top := loaded.matrix.units.similarity_top:
        distance = "1 - s" if top == 1 else f"1 - s/{top:g}"
        yield f"We converted the similarities s among {taxa} to distances as {distance}."
    else:
        yield f"We analysed {loaded.matrix.units.method or 'pairwise distances'} among {taxa}."
    if options.exclude:
        yield f"We excluded {listing(options.exclude, len(options.exclude))} beforehand."
    if options.min_coverage:
        yield f"Samples with less than {100 * options.min_coverage:g}% known data were dropped."
    if options.triangle:
        yield f"Only the {options.triangle} triangle of the matrix was used."
    if options.symmetrize:
        yield f"Each pair's two values were combined by their {options.symmetrize}."
    if options.fill is not None:
        value = "the largest distance" if options.fill == "max" else as_word(options.fill)
        yield f"Missing or undefined distances were set to {value}."


def _on_trees(loaded: Input, building: BuildOptions, views: Sequence[View]) -> Iterator[str]:
    if loaded.trees is not None:
        return
    methods = [METHODS[view.tree.name] for view in views]
    titles = listing([method.title for method in methods], len(methods))
    yield f"We built {'trees' if len(methods) > 1 else 'a tree'} by {titles}."
    if squared := [
        m.title for m in methods if isinstance(m.algorithm, Linkage) and m.algorithm.squared
    ]:
        scale = "the distances as given" if building.unsquared else "squared distances"
        yield f"We applied {listing(squared)} to {scale}."
    if building.merge_ties and any(method.is_linkage for method in methods):
        digits = "" if building.digits is None else f" to {counted(building.digits, 'decimal')}"
        yield f"In the linkage trees, clusters whose distances tied{digits} were joined at once."
    else:
        yield "Ties were broken by taxon name, so the order of the input has no effect."
    if building.no_negative:
        yield "Negative distances and branch lengths were set to zero."


def _on_analyses(asked: ReportOptions, views: Sequence[View]) -> Iterator[str]:
    first = views[0]
    if first.comparison:
        trees = "The trees were" if len(views) > 1 else "The tree was"
        rival = "each other" if asked.reference is None else "a reference tree"
        zeros = ", with inner branches of zero length collapsed" * (not asked.keep_zero)
        yield f"{trees} compared with {rival} by the Robinson-Foulds distance{zeros}."
    if first.fit is not None:
        yield "Fit to the distances was measured by the cophenetic correlation."
    if first.cutting and (cuts := first.cutting.asked):
        counts = listing([f"{cut.k:,}" for cut in cuts], len(cuts))
        where = listing([format_number(threshold) for threshold in asked.at], len(cuts))
        at = f" at {where} {first.tree.units.name}".rstrip() if where else ""
        yield f"The {first.in_prose} tree was cut{at} into {counts} cluster{'s' * (counts != '1')}."
