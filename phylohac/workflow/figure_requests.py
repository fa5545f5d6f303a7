"""Whatever can be checked of a request for a figure without its input, before that is read."""

import re

from phylohac.analyse.clusters.lasting import require_a_cut
from phylohac.analyse.clusters.thresholds import checked_request
from phylohac.errors import UsageError
from phylohac.inputs.trees import check_request
from phylohac.keywords import flag_for, options_in
from phylohac.model.editing import check_support
from phylohac.model.names import as_names
from phylohac.options import FigureOptions, PlotOptions
from phylohac.runtime.calls import only
from phylohac.workflow.figures import KINDS

LEAST_INCHES, MOST_INCHES = 1, 50
_FOR_BUILDING = "method", "unsquared", "ties"
_NOT_BY_ETE = {"size", "italic", "collapse_by", "bracket_by", "axis"}


def check_figure_request(options: PlotOptions) -> None:
    methods, kind = check_request(options.get("method"), options), options["kind"]
    given = set(only(options, FigureOptions))
    if idle := sorted(given - KINDS[kind].options):
        flag = flag_for(idle[0])
        takers = ", ".join(name for name, other in KINDS.items() if idle[0] in other.options)
        raise UsageError(f"{flag} does nothing for --kind {kind}.\nIt is for --kind {takers}.")
    if kind == "tanglegram" and "reference" not in given:
        raise UsageError("a tanglegram needs a second tree.\nName its file with --reference.")
    if len(checked_request(options.get("k"), options.get("at"))) > 1:
        raise UsageError("a figure shows one cut, so --at takes one threshold.")
    require_a_cut(options)
    if len(tables := sorted(given & {"metadata", "group_pattern"})) > 1:
        raise UsageError("--group-pattern stands in for --metadata.\nGive just one of them.")
    if kind == "pcoa" and tables and given & {"k", "at"}:
        flag = flag_for(tables[0])
        raise UsageError(f"a PCoA is coloured by its clusters or by {flag}, not by both.")
    if kind == "gap" and (building := [x for x in _FOR_BUILDING if x in options]):
        raise UsageError(f"{flag_for(building[0])} does nothing for --kind gap, which has no tree.")
    if kind == "mst" and set(methods) - {"single"}:
        raise UsageError("a minimum spanning tree is single linkage, so leave out -m.")
    if kind == "mst" and "cluster" in given and "at" not in given:
        raise UsageError("in a minimum spanning tree, --cluster needs the threshold --at.")
    if (replicates := options.get("bootstrap")) is not None:
        from phylohac.analyse.treesets.bootstrap import check_bootstrap

        check_bootstrap(replicates, options)
    else:
        for name in "support", "seed":
            if options.get(name) != options_in(PlotOptions)[name].option.default:
                raise UsageError(f"{flag_for(name)} needs --bootstrap N.")
    check_support(options.get("min_support") or 0, "--min-support")
    _check_drawing(options)


def _check_drawing(options: PlotOptions) -> None:
    is_unrooted = options.get("orientation") == "unrooted"
    if is_unrooted and options.get("style") == "dendrogram":
        raise UsageError("a dendrogram has a root, so it cannot have --orientation unrooted.")
    has_rows = options["kind"] in ("tree", "heatmap") and not is_unrooted
    if not has_rows and len(as_names(options.get("color_by"))) > 1:
        raise UsageError(
            "this figure has one colour for each taxon, so it takes one --color-by.\n"
            "Several stand side by side in a heat map, or in a tree that is not drawn unrooted."
        )
    beyond = [*map(flag_for, sorted(_NOT_BY_ETE & set(options))), *["unrooted trees"] * is_unrooted]
    if options["engine"] == "ete" and beyond:
        raise UsageError(
            f"--engine ete cannot do {beyond[0]}.\nLeave out --engine, to draw with matplotlib."
        )


def inches_of(size: str | tuple[float, float] | None) -> tuple[float, float] | None:
    """A width and a height, from a pair or from text such as 7x9."""
    if size is None:
        return None
    try:
        width, height = map(float, re.split("[xX\u00d7]", size) if isinstance(size, str) else size)
    except (TypeError, ValueError):
        width = height = 0
    if not all(LEAST_INCHES <= side <= MOST_INCHES for side in (width, height)):
        raise UsageError(
            f"--size is a width and a height of {LEAST_INCHES} to {MOST_INCHES} inches, "
            f"not {size}.\nWrite it as 7x9.5, which is 178 by 241 mm."
        )
    return width, height
