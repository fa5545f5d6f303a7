"""Any input to a figure."""

from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from phylohac.analyse.clusters.thresholds import checked_request
from phylohac.draw import ete
from phylohac.errors import UsageError, located
from phylohac.formats.output import replacing, require_writable
from phylohac.inputs.cluster_table import previous_in
from phylohac.inputs.grouping import Grouping
from phylohac.inputs.loading import Input, files_among, load_all, require_one_standard_input
from phylohac.options import Data, FilePath, PlotOptions
from phylohac.runtime.calls import public
from phylohac.workflow.figure_columns import FigureColumns
from phylohac.workflow.figure_requests import check_figure_request, inches_of
from phylohac.workflow.figures import KINDS
from phylohac.workflow.subject import Subject

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# What each format would otherwise stamp with the time, so that a figure is reproducible.
EXTENSIONS: dict[str, dict[str, None]] = {
    ".svg": {"Date": None},
    ".png": {},
    ".pdf": {"CreationDate": None},
}
MOST_PNG_PIXELS = 25_000_000


@public
def plot(
    data: Data,
    output: FilePath | None = None,
    *,
    ax: "Axes | None" = None,
    **options: Unpack[PlotOptions],
) -> "Figure | None":
    """Draw a figure that is ready to print. Its size follows the number of tips, or `size`.

    A PCoA and profiles are coloured by the recommended k, unless a cut is given. `metadata` may
    be a file, a DataFrame indexed by name, or a Series or a mapping, which needs no `color_by`.
    In its place, `group_pattern` makes the one column "group" from the names.

    Parameters
    ----------
    data
        As for `build_tree`; a tree is drawn as it is.
    output
        Also save the figure here, as .svg, .png or .pdf.
    ax
        Draw within these axes, labels and all, in the room that they have now.

    Returns
    -------
    matplotlib.figure.Figure, or None from ete3
        No display is needed, and pyplot is not involved.

    Examples
    --------
    >>> import phylohac as ph
    >>> figure = ph.plot(ph.example("primates"), "primates.svg", k=4)
    """
    kind, by_ete = options["kind"], options["engine"] == "ete"
    check_figure_request(options)
    inches = inches_of(options.get("size"))
    if inches and ax is not None:
        raise UsageError("a drawing in given axes has their size, so leave out --size.")
    if output is not None:
        _check_output(Path(output), files_among([data], options))
    if by_ete:
        if kind != "tree" or output is None or ax is not None:
            raise UsageError("--engine ete draws only --kind tree, and only into a file.")
        ete.require_qt()
    require_one_standard_input(files_among([data], options))
    pattern = None if kind == "gap" else options.get("group_pattern")
    grouping = None if pattern is None else Grouping(None, None, pattern)
    columns = FigureColumns({} if kind == "gap" or grouping else options)
    previous = previous_in(options, checked_request(None, options.get("at")), every=False)
    if kind == "mst":
        options["method"] = "single"
    (loaded,), reference = load_all([data], options, options.get("reference"))
    with located(loaded.name):
        if grouping:
            columns = FigureColumns(options | {"metadata": _as_column(grouping, loaded)})
        subject = Subject(loaded, options, reference, columns, previous)
        if by_ete and output is not None:
            with replacing(output) as draft:
                ete.render(subject.placed, subject.marks, options.get("orientation") or "", draft)
            return None
        figure = KINDS[kind].draw(subject, _page(inches) if inches else ax)
    _finish(figure, output)
    return figure


def _as_column(grouping: Grouping, loaded: Input) -> Data:
    import pandas as pd

    names = list(loaded.names)
    return pd.Series(grouping.by_pattern(loaded, names), names, name=grouping.title)


def _page(inches: tuple[float, float]) -> "Axes":
    from phylohac.draw.figures.sheet import blank_page

    return blank_page(inches)


def _check_output(path: Path, inputs: list[Data]) -> None:
    if path.suffix.lower() not in EXTENSIONS:
        raise UsageError(
            f"a figure's format comes from its extension, but {path} has "
            f"{f'the unknown {path.suffix}' if path.suffix else 'none'}.\n"
            f"Use one of {', '.join(EXTENSIONS)}."
        )
    require_writable(path, *inputs)


def _finish(figure: "Figure", output: FilePath | None) -> None:
    from phylohac.draw.figures.style import note_missing_glyphs, paper_style

    extension = Path(output or "").suffix.lower()
    if extension != ".svg":
        note_missing_glyphs(figure)
    if output is not None:
        dpi = min(300, int((MOST_PNG_PIXELS / figure.get_size_inches().prod()) ** 0.5))
        with replacing(output) as draft, paper_style():
            figure.savefig(draft, format=extension[1:], dpi=dpi, metadata=EXTENSIONS[extension])
