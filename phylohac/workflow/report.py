"""Any input to a folder of trees, their comparison, and one page that shows it all."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from phylohac.analyse.check.checkup import check
from phylohac.analyse.check.remote import note_remote_tips
from phylohac.analyse.clusters.thresholds import check_units
from phylohac.analyse.compare.ranking import Ranking
from phylohac.analyse.compare.taxa import NameMap
from phylohac.analyse.pcoa import pcoa
from phylohac.build.methods import DEFAULT_METHODS, METHODS, BuildOptions
from phylohac.draw.text import to_text
from phylohac.errors import InputError, doubts_among, listing, located, note, recorded
from phylohac.inputs.loading import InputOptions, load
from phylohac.inputs.metadata import column_from
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.tree import Tree
from phylohac.report.contents import Contents
from phylohac.report.folder import drafting
from phylohac.report.options import ReportOptions
from phylohac.report.provenance import provenance_of
from phylohac.report.summary import comparison_in_text
from phylohac.report.views import views_of, with_each_other
from phylohac.runtime.settings import Progress, running
from phylohac.workflow.compare import compare_inputs, reference_from, trees_from, write_comparison
from phylohac.workflow.cut import write_cuts
from phylohac.workflow.trees import split_options

MOST_TREES = 12
PAGE, CLUSTERS = "report.html", "clusters.tsv"
COMPARISONS = "comparison.tsv", "comparison.json"


@dataclass(frozen=True)
class Report:
    """What `report` wrote.

    Attributes
    ----------
    page
        The path of report.html. The other files are beside it.
    trees
        Each tree, under its method's name.
    comparison
        What `compare_all` gives, or without a reference what `rf_matrix` does.
    text
        The first tree and the comparison, as the command prints them.
    """

    page: Path
    trees: dict[str, Tree]
    comparison: Ranking | DistanceMatrix
    text: str = field(repr=False)


def report(
    data: Any,
    output: str | os.PathLike[str],
    *,
    reference: Any = None,
    method: str | Iterable[str] | None = None,
    k: int | None = None,
    at: float | Iterable[float] | None = None,
    map: NameMap | None = None,
    metadata: Any = None,
    color_by: str | None = None,
    keep_zero: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> Report:
    """Write each method's tree, their comparison, and one interactive page that works offline.

    Parameters
    ----------
    data, **options
        As for `build_tree`; up to 12 trees are reported as they are.
    output
        The folder, which is made if need be. Its files are all replaced, or none is.
    reference
        A tree or its file. Without one the trees are compared with each other.
    map, keep_zero
        As for `compare`.
    method
        One or several; by default upgma, wpgma, single, complete and nj. The page opens on the
        first.
    k, at
        As for `cut`. The page opens on this cut, and clusters.tsv holds it for the first method.
    metadata, color_by
        As for `plot`. Only that column goes into the page.
    """
    asked = ReportOptions(reference, method, k, at, map, metadata, color_by, keep_zero)
    with running(threads, progress, scheduler):
        return write_report(data, Path(output), asked, *split_options(options))


def write_report(
    data: Any, folder: Path, asked: ReportOptions, reading: InputOptions, building: BuildOptions
) -> Report:
    """Whatever can be checked without the input is checked before it is read."""
    paths = asked.paths(data)
    trees = _tree_files(asked.method or DEFAULT_METHODS)
    with drafting(folder, [PAGE, *COMPARISONS, *[CLUSTERS] * asked.is_cut, *trees], paths) as draft:
        with recorded() as notes:
            contents = _analysed(data, folder, asked, reading, building)
        contents.notes.extend(_for_readers(doubts_among(notes), contents, paths))
        _write_files(contents, draft)
        text = f"{to_text(contents.views[0].tree)}\n{comparison_in_text(contents)}"
    _note_leftovers(folder, contents, asked.is_cut)
    built = {view.tree.name: view.tree for view in contents.views}
    return Report(folder / PAGE, built, contents.comparison, text)


def _note_leftovers(folder: Path, contents: Contents, is_cut: bool) -> None:
    """An earlier run's files could pass for this one's, but they are the user's to delete."""
    unused = METHODS.keys() - {view.stem for view in contents.views}
    names = [*_tree_files(sorted(unused)), *[CLUSTERS] * (not is_cut)]
    if old := [name for name in names if (folder / name).exists()]:
        note("leftover-files", f"{folder} still holds {listing(old)} from an earlier run.")


def _tree_files(stems: Iterable[str]) -> list[str]:
    return [f"{stem}{extension}" for stem in stems for extension in (".nwk", ".xml")]


def _analysed(
    data: Any, folder: Path, asked: ReportOptions, reading: InputOptions, building: BuildOptions
) -> Contents:
    column = column_from(asked.metadata, asked.color_by)
    reference = None if asked.reference is None else reference_from(asked.reference)
    loaded = load(data, reading, checksum=True)
    with located(loaded.name):
        if loaded.trees and len(loaded.trees) > MOST_TREES:
            raise InputError(
                f"a report shows up to {MOST_TREES} trees, but there are {len(loaded.trees):,}.\n"
                "Use phylohac compare or phylohac consensus for so many."
            )
        if loaded.alignment is not None and asked.at:
            check_units(max(asked.at), loaded.sequences.units, last_merge=0.0)
        fitted = trees_from([loaded], asked.method, building, None)
        comparison: Ranking | DistanceMatrix
        if reference is None:
            comparison, clades = with_each_other(fitted, asked.comparing)
        else:
            comparison = clades = compare_inputs(fitted, reference, asked.comparing)
        views = views_of(fitted, clades, column, asked, loaded, building)
        first, matrix = fitted[0]
        note_remote_tips(first)
        ordination, checkup = (pcoa(matrix), check(matrix)) if matrix else (None, None)
    provenance = provenance_of(data, folder, loaded, asked, building, views)
    return Contents(views, comparison, clades, matrix, ordination, checkup, [], provenance)


def _for_readers(notes: list[str], contents: Contents, paths: list[str]) -> Iterable[str]:
    """Without the folders of files, and without the notes that stand beside the clusters."""
    cutting = contents.views[0].cutting
    for text in notes:
        if not (cutting and text in cutting.notes):
            for path in sorted(paths, key=len, reverse=True):
                text = text.replace(path, Path(path).name)
            yield text


def _write_files(contents: Contents, draft: Callable[[str], Path]) -> None:
    from phylohac.report.document import page_html

    def write(name: str, text: str) -> None:
        draft(name).write_text(text, "utf-8", newline="")

    for view in contents.views:
        write(f"{view.stem}.nwk", view.newick)
        write(f"{view.stem}.xml", view.phyloxml)
    for name in COMPARISONS:
        write_comparison(contents.comparison, draft(name))
    first = contents.views[0]
    if first.cutting and first.cutting.asked:
        write_cuts(first.tree, first.cutting.asked, draft(CLUSTERS))
    write(PAGE, page_html(contents))
