"""How a report was made: the input's checksum, the command, and a paragraph for a paper."""

import hashlib
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import phylohac
from phylohac.analyse.treesets.support import MEASURES
from phylohac.build.linkage.formulas import Linkage
from phylohac.build.methods import METHODS
from phylohac.errors import counted, listing
from phylohac.formats.numbers import format_number
from phylohac.inputs.content import as_list
from phylohac.inputs.loading import Input
from phylohac.measure.sequences import Sequences
from phylohac.model.names import as_names
from phylohac.options import ReportOptions, RootOptions
from phylohac.reporting.command import as_word, file_name, flags_of, path_of
from phylohac.reporting.contents import Provenance, View
from phylohac.runtime.calls import only

UNNAMED = {"-": "standard input", None: "data from Python"}


def provenance_of(
    data: Any,
    folder: Path,
    loaded: Input,
    options: ReportOptions,
    views: Sequence[View],
) -> Provenance:
    """Files go by their names alone: the page is for sending, and folders are private."""
    flags = flags_of(options, ReportOptions)
    source = file_name(data, "input")
    command = shlex.join(["phylohac", "report", source, *flags, "-o", folder.name or "."])
    sentences = [
        *_on_distances(loaded, options, sorted({len(view.tree) for view in views})),
        *_on_trees(loaded, options, views),
        *_on_roots_and_support(options, views),
        *_on_analyses(options, views),
        f"The analyses were done with phylohac {phylohac.__version__}.",
    ]
    kind = "Trees" if loaded.holds_trees else "Distance trees"
    added = as_list(options.get("add", []))
    sources = [_source_name(each) for each in (data, *added)]
    title = kind if path_of(data) in UNNAMED else listing(sources, 3)
    if loaded.checksum:
        checksums = [(sources[0] if added else "the file", loaded.checksum), *_of_files(added)]
    else:
        checksums = [_of_content(loaded, views)]
    inputs, paragraph = listing(sources, len(sources)), " ".join(sentences)
    return Provenance(title, inputs, checksums, command, phylohac.__version__, paragraph)


def _source_name(thing: Any) -> str:
    return UNNAMED.get(path_of(thing)) or file_name(thing, "input")


def _of_files(things: Sequence[Any]) -> Iterator[tuple[str, str]]:
    """A pipe cannot be read again, so it has none."""
    for path in map(path_of, things):
        if path and path not in UNNAMED and Path(path).is_file():
            with Path(path).open("rb") as file:
                yield Path(path).name, hashlib.file_digest(file, "sha256").hexdigest()


def _of_content(loaded: Input, views: Sequence[View]) -> tuple[str, str]:
    if loaded.holds_trees:
        newick = "".join(view.newick for view in views)
        return "the Newick", hashlib.sha256(newick.encode()).hexdigest()
    held = loaded.distances
    digest = hashlib.sha256("\n".join(held.names).encode())
    digest.update(held.planes.tobytes() if isinstance(held, Sequences) else held.matrix.packed.data)
    return "the data", digest.hexdigest()


def _on_distances(loaded: Input, options: ReportOptions, sizes: list[int]) -> Iterator[str]:
    taxa = f"{sizes[0]:,} to " * (len(sizes) > 1) + counted(sizes[-1], "taxon", "taxa")
    if loaded.holds_trees:
        yield f"We analysed {counted(len(loaded.trees), 'tree')} of {taxa}."
    elif (units := loaded.distances.units).basis:
        yield f"We computed {units.method} among {units.basis}."
    elif top := units.similarity_top:
        distance = "1 - s" if top == 1 else f"1 - s/{top:g}"
        yield f"We converted the similarities s among {taxa} to distances as {distance}."
    else:
        yield f"We analysed {units.method or 'pairwise distances'} among {taxa}."
    if isinstance(loaded.content, Sequences) and loaded.content.model.name == "snps":
        yield "Gaps and missing, ambiguous or heterozygous calls were treated as unknown."
    if "concatenate" in options:
        yield "The alignments of the genes were concatenated."
    if "mask" in options:
        yield f"Sites in the regions of {file_name(options['mask'], 'mask')} were left out."
    if excluded := as_names(options.get("exclude")):
        yield f"We excluded {listing(excluded, len(excluded))} beforehand."
    if {"exclude_from", "keep", "keep_from"} & set(options):
        yield "The taxa were chosen beforehand, from a list."
    if least := options.get("min_site_coverage"):
        yield f"Sites or loci known in less than {100 * least:g}% of the samples were dropped."
    if least := options.get("min_coverage"):
        yield f"Samples with less than {100 * least:g}% known data were dropped."
    if triangle := options.get("triangle"):
        yield f"Only the {triangle} triangle of the matrix was used."
    if combined := options.get("symmetrize"):
        yield f"Each pair's two values were combined by their {combined}."
    if (fill := options.get("fill")) is not None:
        value = "the largest distance" if fill == "max" else as_word(fill)
        yield f"Missing or undefined distances were set to {value}."


def _on_trees(loaded: Input, options: ReportOptions, views: Sequence[View]) -> Iterator[str]:
    if loaded.holds_trees:
        return
    methods = [METHODS[str(view.method)] for view in views]
    titles = listing([method.title for method in methods], len(methods))
    yield f"We built {'trees' if len(methods) > 1 else 'a tree'} by {titles}."
    if squared := [
        m.title for m in methods if isinstance(m.algorithm, Linkage) and m.algorithm.squared
    ]:
        scale = "the distances as given" if "unsquared" in options else "squared distances"
        yield f"We applied {listing(squared)} to {scale}."
    if options.get("ties") == "merge" and any(method.is_linkage for method in methods):
        places = options.get("digits")
        digits = "" if places is None else f" to {counted(places, 'decimal')}"
        yield f"In the linkage trees, clusters whose distances tied{digits} were joined at once."
    else:
        yield "Ties were broken by taxon name, so the order of the input has no effect."
    if "no_negative" in options:
        yield "Negative distances and branch lengths were set to zero."


def _on_roots_and_support(options: ReportOptions, views: Sequence[View]) -> Iterator[str]:
    trees = "the trees" if len(views) > 1 else "the tree"
    if outgroup := as_names(options.get("outgroup")):
        yield f"We rooted {trees} on {listing(outgroup, len(outgroup))}."
    if "midpoint" in options:
        yield f"We rooted {trees} at the midpoint."
    if replicates := options.get("bootstrap"):
        measure, total = MEASURES[options["support"]].title, counted(replicates, "replicate")
        yield f"Support is {measure}, from {total} with seed {options['seed']}."


def _on_analyses(options: ReportOptions, views: Sequence[View]) -> Iterator[str]:
    first = views[0]
    if first.comparison:
        trees = "The trees were" if len(views) > 1 else "The tree was"
        rival = "each other" if "reference" not in options else "a reference tree"
        zeros = ", with inner branches of zero length collapsed" * ("keep_zero" not in options)
        yield f"{trees} compared with {rival} by the Robinson-Foulds distance{zeros}."
    if first.fit is not None:
        yield "Fit to the distances was measured by the cophenetic correlation."
    if first.cutting and (cuts := first.cutting.asked):
        counts = listing([f"{cut.k:,}" for cut in cuts], len(cuts))
        where = listing([format_number(cut.line) for cut in cuts if "at" in options], len(cuts))
        at = f" at {where} {first.tree.units.name}".rstrip() if where else ""
        clusters = f"{counts} cluster{'s' * (counts != '1')}"
        when = ", before it was given that root" * bool(only(options, RootOptions))
        yield f"We cut {first.the_tree}{at} into {clusters}{when}."
