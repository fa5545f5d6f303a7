"""Any input to a figure."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from phylohac.analyse.clusters.thresholds import checked_request
from phylohac.build.methods import BuildOptions, method_named
from phylohac.draw import ete
from phylohac.draw.layout import STYLES
from phylohac.errors import UsageError, choose, flag_for, located
from phylohac.formats.output import replacing, require_writable
from phylohac.inputs.loading import InputOptions, load, require_one_standard_input
from phylohac.inputs.metadata import column_from
from phylohac.model.names import as_names
from phylohac.runtime.settings import Progress, running
from phylohac.workflow.compare import reference_from
from phylohac.workflow.figures import KINDS
from phylohac.workflow.subject import PlotOptions, Subject
from phylohac.workflow.trees import split_options

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

ENGINES = ("matplotlib", "ete")
ORIENTATIONS = ("horizontal", "vertical", "circular")
# What each format would otherwise stamp with the time, so that a figure is reproducible.
EXTENSIONS: dict[str, dict[str, None]] = {
    ".svg": {"Date": None},
    ".png": {},
    ".pdf": {"CreationDate": None},
}
MOST_PNG_PIXELS = 25_000_000


def plot(
    data: Any,
    output: str | os.PathLike[str] | None = None,
    *,
    kind: str = "tree",
    method: str = "upgma",
    k: int | None = None,
    at: float | None = None,
    reference: Any = None,
    map: Any = None,
    style: str | None = None,
    orientation: str | None = None,
    metadata: Any = None,
    color_by: str | None = None,
    outgroup: str | Iterable[str] | None = None,
    midpoint: bool = False,
    engine: str = "matplotlib",
    ax: "Axes | None" = None,
    threads: int | None = None,
    progress: Progress | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> "Figure | None":
    """Draw a figure that is ready to print. Its size follows the number of tips.

    Parameters
    ----------
    data, method, outgroup, midpoint, **options
        As for `build_tree`; a tree is drawn as it is.
    output
        Also save the figure here, as .svg, .png or .pdf.
    kind
        tree, heatmap, pcoa, elbow, profiles or tanglegram.
    k, at
        Colour the clusters of this cut. A PCoA and profiles use the recommended k by default.
    reference, map
        The other tree of a tanglegram, or its file, and new names as for `compare`.
    style
        dendrogram, phylogram or cladogram; by default the first that the tree was made for.
    orientation
        horizontal, vertical or circular.
    metadata, color_by
        Colour the tips by this column of a file whose first column holds their names, or of a
        DataFrame indexed by them. A Series or a mapping needs no `color_by`.
    engine
        With "ete", ete3 draws the tree into `output`. That needs the extra `ete-render`.
    ax
        Draw within these axes, labels and all, in the room that they have now.

    Returns
    -------
    The matplotlib Figure, or None from ete3. No display is needed, and pyplot is not involved.
    """
    reading, building = split_options(options)
    wanted = as_names(outgroup)
    asked = PlotOptions(
        method,
        k,
        at,
        reference,
        map,
        style,
        orientation,
        metadata,
        color_by,
        wanted or None,
        midpoint or None,
    )
    with running(threads, progress, scheduler):
        return plot_input(data, output, kind, engine, asked, reading, building, ax)


def plot_input(
    data: Any,
    output: str | os.PathLike[str] | None,
    kind: str,
    engine: str,
    asked: PlotOptions,
    reading: InputOptions,
    building: BuildOptions,
    ax: "Axes | None" = None,
) -> "Figure | None":
    """Whatever can be checked without the input is checked before it is read."""
    kind, engine = _one_of(KINDS, kind, "kind"), _one_of(ENGINES, engine, "engine")
    asked = _checked(asked, kind)
    require_one_standard_input(data, asked.reference, asked.map, asked.metadata)
    if output is not None:
        _check_output(Path(output), data, asked)
    if engine == "ete":
        if kind != "tree" or output is None or ax is not None:
            raise UsageError("--engine ete draws only --kind tree, and only into a file.")
        ete.require_qt()
    column = column_from(asked.metadata, asked.color_by)
    if asked.reference is not None:
        asked = replace(asked, reference=reference_from(asked.reference))
    subject = Subject(load(data, reading), asked, building, column)
    with located(subject.loaded.name):
        if engine == "ete" and output is not None:
            with replacing(output) as draft:
                ete.render(subject.placed, subject.marks, asked.orientation or "", draft)
            return None
        figure = KINDS[kind].draw(subject, ax)
    _finish(figure, output)
    return figure


def _one_of(names: Iterable[str], name: str, what: str) -> str:
    return choose({each: each for each in names}, name, what)


def _checked(asked: PlotOptions, kind: str) -> PlotOptions:
    if idle := sorted(asked.given - KINDS[kind].options):
        flag = flag_for(idle[0])
        takers = ", ".join(name for name, other in KINDS.items() if idle[0] in other.options)
        raise UsageError(f"{flag} does nothing for --kind {kind}.\nIt is for --kind {takers}.")
    if kind == "tanglegram" and asked.reference is None:
        raise UsageError("a tanglegram needs a second tree.\nName its file with --reference.")
    if len(checked_request(asked.k, asked.at)) > 1:
        raise UsageError("a figure shows one cut, so --at takes one threshold.")
    if kind == "pcoa" and "metadata" in asked.given and asked.given & {"k", "at"}:
        raise UsageError("a PCoA is coloured by its clusters or by --metadata, not by both.")
    return replace(
        asked,
        method=method_named(asked.method).name,
        style=asked.style and _one_of(STYLES, asked.style, "style"),
        orientation=asked.orientation and _one_of(ORIENTATIONS, asked.orientation, "orientation"),
    )


def _check_output(path: Path, data: Any, asked: PlotOptions) -> None:
    if path.suffix.lower() not in EXTENSIONS:
        raise UsageError(
            f"a figure's format comes from its extension, but {path} has "
            f"{f'the unknown {path.suffix}' if path.suffix else 'none'}.\n"
            f"Use one of {', '.join(EXTENSIONS)}."
        )
    require_writable(path, data, asked.reference, asked.metadata, asked.map)


def _finish(figure: "Figure", output: str | os.PathLike[str] | None) -> None:
    from phylohac.draw.figures.style import note_missing_glyphs, paper_style

    extension = Path(output or "").suffix.lower()
    if extension != ".svg":
        note_missing_glyphs(figure)
    if output is not None:
        dpi = min(300, int((MOST_PNG_PIXELS / figure.get_size_inches().prod()) ** 0.5))
        with replacing(output) as draft, paper_style():
            figure.savefig(draft, format=extension[1:], dpi=dpi, metadata=EXTENSIONS[extension])
