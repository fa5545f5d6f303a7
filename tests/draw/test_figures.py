import io

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from scipy.cluster.hierarchy import linkage

import phylohac as ph
from phylohac.formats.palette import COLOURS
from phylohac.workflow.figures import KINDS
from tests.analyse.trees import read
from tests.draw.pictures import (
    assert_legible,
    options_for,
    overlaps,
    painted,
    segments,
    simulated_table,
    words,
)
from tests.support import CASES, DATASETS, expected

PRIMATES = ph.example("primates")


@pytest.mark.parametrize("n", [5, 450])
@pytest.mark.parametrize("kind", KINDS)
def test_nothing_is_clipped_or_overlaps(kind, n):
    table = simulated_table(n)
    figure = ph.plot(table, **options_for(kind, table))
    assert_legible(figure)
    assert max(figure.get_size_inches()) < (25 if kind == "mst" else 11)  # It numbers every line.


@pytest.mark.parametrize("orientation", ["horizontal", "vertical", "circular"])
@pytest.mark.parametrize("style", ["dendrogram", "phylogram", "cladogram"])
def test_every_style_in_every_orientation(style, orientation):
    genus = {name: name.split("_")[0] for name in PRIMATES.names}
    figure = ph.plot(PRIMATES, k=3, style=style, orientation=orientation, metadata=genus)
    assert_legible(figure, upright=orientation != "circular")
    assert {*PRIMATES.names, "Macaca  (n = 4)"} <= set(words(figure))


@pytest.mark.notes("recommended-k")
@pytest.mark.parametrize("kind", ["tree", "heatmap", "pcoa", "elbow", "mst"])
@pytest.mark.parametrize("n", [1, 2, 4])
def test_identical_taxa_can_be_drawn(kind, n):
    assert_legible(ph.plot(np.zeros((n, n)), kind=kind))


def test_size_follows_the_tips_until_names_are_thinned():
    small, large, huge = (ph.plot(simulated_table(n), metric="euclidean") for n in (5, 90, 450))
    assert small.get_figheight() < 3 < large.get_figheight()
    assert sum(word.startswith("sample") for word in words(large)) == 90
    assert sum(word.startswith("sample") for word in words(huge)) == 64
    assert "One name in 7 is shown." in words(huge)


def test_the_cut_line_crosses_one_branch_of_each_cluster_in_its_colour():
    (ax,) = ph.plot(PRIMATES, at=0.2).axes
    clusters = ph.cut(ph.build_tree(PRIMATES), at=0.2)
    lines = list(segments(ax))
    assert [x0 for _, style, x0, *_ in lines if style != "-"] == [-0.2]
    crossed = [colour for colour, _, x0, _, x1, _ in lines if x0 < -0.2 < x1]
    assert sorted(crossed) == sorted(COLOURS[: clusters.max()])
    colour_in_row = {y: colour for colour, _, _, y, x1, _ in lines if x1 == 0}
    row = {text.get_text(): text.get_position()[1] for text in ax.texts}
    assert all(colour_in_row[row[name]] == COLOURS[at - 1] for name, at in clusters.items())


def test_the_scale_bar_is_as_long_as_a_branch_of_its_length():
    figure = ph.plot(read("((a:1,b:2)87:1,c:4);"))
    (ax,) = figure.axes
    bar = ax.lines[-1].get_transform().transform(ax.lines[-1].get_xydata())
    assert np.ptp(bar[:, 0]) == pytest.approx(
        np.ptp(ax.transData.transform([(0, 0), (1, 0)])[:, 0])
    )
    assert {"1", "87"} <= set(words(figure))


def test_a_band_spans_the_tied_distances():
    (ax,) = ph.plot(DATASETS / "layouts" / "simple_list.txt", ties="merge").axes
    assert ax.patches[0].get_path().get_extents().extents.tolist() == [-4, 0, -2, 2]


def test_a_tip_has_the_mark_of_its_value():
    with pytest.warns(ph.Note, match="10 taxa"):
        (ax,) = ph.plot(PRIMATES, k=2, metadata={"Pan": "b", "lemur catta": "a"}).axes
    name_in_row = {text.get_position()[1]: text.get_text() for text in ax.texts[:12]}
    coloured = [line for line in ax.lines if line.get_color() in COLOURS]
    assert {line.get_color(): name_in_row[line.get_ydata().item()] for line in coloured} == {
        COLOURS[0]: "Lemur_catta",
        COLOURS[1]: "Pan",
    }


def cells_of(figure):
    """A heat map's values, under the names beside and below them."""
    _, _, beside, above = figure.axes[0].child_axes
    rows, columns = ([text.get_text() for text in ax.texts] for ax in (beside, above))
    return pd.DataFrame(figure.findobj(AxesImage)[0].get_array(), rows, columns)


def test_each_cell_holds_what_its_labels_say():
    cells = cells_of(ph.plot(PRIMATES, kind="heatmap"))
    assert cells.equals(PRIMATES.to_dataframe().loc[cells.index, cells.columns])
    cars = pd.read_csv(DATASETS / "mtcars.csv", index_col=0)
    cells = cells_of(ph.plot(cars, kind="heatmap", metric="euclidean", standardize=True))
    scores = (cars - cars.mean()) / cars.std()
    assert cells.shape == cars.shape
    assert np.allclose(cells, scores.loc[cells.index, cells.columns])


def test_pcoa_shows_the_coordinates_of_r():
    theirs = expected("pcoa")["primates"]
    (ax,) = ph.plot(PRIMATES, kind="pcoa", k=3).axes
    drawn = np.concatenate([line.get_xydata() for line in ax.lines[:3]])
    assert np.allclose(*(sorted(np.abs(points).tolist()) for points in (drawn, theirs["points"])))
    place = {text.get_text(): text.get_position() for text in ax.texts}
    assert set(place) >= set(theirs["labels"])
    for name, point in zip(theirs["labels"], np.abs(theirs["points"]), strict=True):
        assert np.abs(place[name]) == pytest.approx(point, abs=0.07)
    assert ax.get_xlabel() == "PCo1 (30.7% of variance)"
    assert [len(line.get_xdata()) for line in ax.lines[:3]] == [9, 2, 1]


def test_the_elbow_shows_scipys_merges_and_the_planted_k():
    table = simulated_table(15)
    figure = ph.plot(table, kind="elbow", metric="euclidean", k=5)
    heights = [*linkage(table, "average")[::-1, 2], 0]
    assert np.allclose(figure.axes[0].lines[0].get_xydata(), np.c_[1:16, heights])
    assert {"k = 3 (recommended)", "k = 5 (chosen)"} <= set(words(figure))


def test_profiles_show_each_clusters_means():
    table = simulated_table(15)
    panels = ph.plot(table, kind="profiles", metric="euclidean", k=3).axes[0].child_axes
    means = [panel.lines[0].get_xdata() for panel in panels]
    assert np.allclose(means, table.groupby(np.arange(15) % 3).mean())


@pytest.mark.parametrize("kind", KINDS)
def test_a_figure_stays_within_the_users_axes(kind):
    figure, table = Figure(figsize=(9, 4)), simulated_table(12)
    other, ax = figure.subplots(ncols=2)
    other.set_axis_off()
    assert ph.plot(table, ax=ax, **options_for(kind, table)) is figure
    assert figure.get_size_inches().tolist() == [9, 4]
    _, texts = painted(figure)
    assert len(texts) > 8
    assert all(ax.bbox.padded(3).contains(*corner) for _, box in texts for corner in box.corners())
    assert not overlaps(texts)


def test_the_users_settings_neither_change_a_figure_nor_are_changed():
    data = CASES / "awkward_names.csv"
    plain = ph.plot(data)._repr_png_()
    settings = {"figure.constrained_layout.use": True, "figure.facecolor": "black", "font.size": 20}
    with mpl.rc_context(settings):
        assert ph.plot(data)._repr_png_() == plain
        assert mpl.rcParams["font.size"] == 20
    assert plain.startswith(b"\x89PNG")


def test_saving_the_figure_later_keeps_real_text():
    picture = io.StringIO()
    ph.plot(PRIMATES).savefig(picture, format="svg")
    assert ">Homo_sapiens</text>" in picture.getvalue()


def test_a_letter_that_no_font_has_gets_one_note(tmp_path):
    with pytest.warns(ph.Note, match="fonts lack") as caught:
        ph.plot(read("(a\u0378,b\u0378);"), tmp_path / "tree.png")
    assert len(caught) == 1
