"""Any input to a folder of trees, their comparison, and one page that shows it all."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Unpack, cast

from phylohac.analyse.check.checkup import check
from phylohac.analyse.check.remote import note_remote_tips
from phylohac.analyse.clusters.lasting import require_a_cut
from phylohac.analyse.clusters.thresholds import checked_request
from phylohac.analyse.compare.comparison import ranked
from phylohac.analyse.compare.ranking import Ranking
from phylohac.analyse.pcoa import pcoa
from phylohac.analyse.treesets.bootstrap import check_bootstrap, resamplable
from phylohac.build.methods import DEFAULT_METHODS, METHODS
from phylohac.draw.text import to_text
from phylohac.errors import InputError, UsageError, doubts_among, listing, located, note, recorded
from phylohac.formats.tables.columns import write_columns
from phylohac.inputs.cluster_table import previous_in
from phylohac.inputs.loading import files_among, load_all, require_one_standard_input
from phylohac.inputs.metadata import column_from
from phylohac.inputs.trees import check_request, trees_from
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import as_names
from phylohac.model.tree import Tree
from phylohac.options import CompareOptions, Data, FilePath, ReportOptions, RootOptions
from phylohac.reporting.command import flags_of, path_of
from phylohac.reporting.contents import Contents
from phylohac.reporting.folder import drafting
from phylohac.reporting.neighbours import neighbours_in
from phylohac.reporting.provenance import provenance_of
from phylohac.reporting.summary import comparison_in_text
from phylohac.reporting.views import finished, views_of, with_each_other
from phylohac.runtime.calls import checked, only, public
from phylohac.workflow.clustering import cluster_columns
from phylohac.workflow.compare import write_comparison
from phylohac.workflow.cut import check_early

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


@public
def report(data: Data, output: FilePath, **options: Unpack[ReportOptions]) -> Report:
    """Write each method's tree, their comparison, and one interactive page that works offline.

    Without a `reference` the trees are compared with each other. The page opens on the first
    method and on the cut that `k` or `at` asks for, which clusters.tsv then holds, with the names
    of `previous`. Of the `metadata`, only the column `color_by` goes into the page. A new root, by
    `outgroup` or `midpoint`, changes the trees and their comparison, but never the clusters.

    Parameters
    ----------
    data
        As for `build_tree`; up to 12 trees are reported as they are.
    output
        The folder, which is made if need be. Its files are all replaced, or none is.

    Returns
    -------
    Report
        It has the `.page`'s path, the `.trees`, their `.comparison`, and the command's `.text`.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.report(ph.example("primates"), "out", method=["upgma", "nj"]).page.name
    'report.html'
    """
    folder, options = Path(output), _checked(options)
    files, is_cut = files_among([data], options), "k" in options or "at" in options
    require_one_standard_input(files)
    paths = [path for file in files if (path := path_of(file))]
    trees = _tree_files(as_names(options.get("method")) or DEFAULT_METHODS)
    with drafting(folder, [PAGE, *COMPARISONS, *[CLUSTERS] * is_cut, *trees], paths) as draft:
        with recorded() as notes:
            contents = _analysed(data, folder, options)
        contents.notes.extend(_for_readers(doubts_among(notes), contents, paths))
        _write_files(contents, draft)
        text = f"{to_text(contents.views[0].tree)}\n{comparison_in_text(contents)}"
    _note_leftovers(folder, contents, is_cut)
    if is_cut and only(options, RootOptions):
        note(
            "cut-before-rooting",
            "the clusters are those of phylohac cut, made before the tree was given its new root.",
            routine=True,
        )
    built = {view.tree.name: view.tree for view in contents.views}
    return Report(folder / PAGE, built, contents.comparison, text)


def _checked(options: ReportOptions) -> ReportOptions:
    """With the methods and the thresholds as lists, each once."""
    methods = check_request(options.get("method"), options)
    thresholds = checked_request(options.get("k"), options.get("at"))
    require_a_cut(options)
    if replicates := options.get("bootstrap"):
        check_bootstrap(replicates, options)
    elif idle := flags_of({"support": options["support"], "seed": options["seed"]}, ReportOptions):
        raise UsageError(f"{idle[0]} needs --bootstrap N.")
    tidied = {"method": methods or None, "at": thresholds or None, "bootstrap": replicates or None}
    return cast(ReportOptions, checked({**options, **tidied}, ReportOptions))


def _note_leftovers(folder: Path, contents: Contents, is_cut: bool) -> None:
    """An earlier run's files could pass for this one's, but they are the user's to delete."""
    unused = METHODS.keys() - {view.stem for view in contents.views}
    names = [*_tree_files(sorted(unused)), *[CLUSTERS] * (not is_cut)]
    if old := [name for name in names if (folder / name).exists()]:
        note("leftover-files", f"{folder} still holds {listing(old)} from an earlier run.")


def _tree_files(stems: Iterable[str]) -> list[str]:
    return [f"{stem}{extension}" for stem in stems for extension in (".nwk", ".xml")]


def _analysed(data: Data, folder: Path, options: ReportOptions) -> Contents:
    column = column_from(options.get("metadata"), options.get("color_by"))
    previous = previous_in(options, thresholds := checked_request(None, options.get("at")))
    (loaded,), reference = load_all([data], options, options.get("reference"), checksum=True)
    with located(loaded.name):
        if loaded.holds_trees and len(loaded.trees) > MOST_TREES:
            raise InputError(
                f"a report shows up to {MOST_TREES} trees, but there are {len(loaded.trees):,}.\n"
                "Use phylohac compare or phylohac consensus for so many."
            )
        check_early(loaded, thresholds)
        if replicates := options.get("bootstrap"):
            resamplable(loaded.content, replicates)
        originals = trees_from([loaded], as_names(options.get("method")), options, None)
        fitted = finished(originals, loaded, options)
        comparison: Ranking | DistanceMatrix
        if reference is None:
            comparison, clades = with_each_other(fitted, only(options, CompareOptions))
        else:
            comparison = clades = ranked(fitted, reference, only(options, CompareOptions))
        trees = [tree for tree, _ in originals]
        views = views_of(trees, fitted, clades, column, options, loaded, previous)
        first, matrix = originals[0]
        note_remote_tips(first)
        ordination = pcoa(matrix) if matrix else None
        checkup = check(matrix, tries_each_method=False) if matrix else None
        near = None if loaded.holds_trees else neighbours_in(matrix or loaded.distances)
    provenance = provenance_of(data, folder, loaded, options, views)
    return Contents(views, comparison, clades, matrix, near, ordination, checkup, [], provenance)


def _for_readers(notes: list[str], contents: Contents, paths: list[str]) -> Iterable[str]:
    """Without the folders of files, and without the notes that stand beside the clusters."""
    cutting = contents.views[0].cutting
    for text in notes:
        if not (cutting and any(text in each for each in cutting.notes)):
            for path in sorted(paths, key=len, reverse=True):
                text = text.replace(path, Path(path).name)
            yield text


def _write_files(contents: Contents, draft: Callable[[str], Path]) -> None:
    from phylohac.reporting.document import page_html

    def write(name: str, text: str) -> None:
        draft(name).write_text(text, "utf-8", newline="")

    for view in contents.views:
        write(f"{view.stem}.nwk", view.newick)
        write(f"{view.stem}.xml", view.phyloxml)
    for name in COMPARISONS:
        write_comparison(contents.comparison, draft(name))
    first = contents.views[0]
    if first.cutting and first.cutting.asked:
        write_columns(
            {"name": first.tree.names, **cluster_columns(first.cutting.asked)}, draft(CLUSTERS)
        )
    write(PAGE, page_html(contents))
