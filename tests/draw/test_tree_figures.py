"""What a tree's figure shows: labels, support, triangles, brackets, strips, and at what size."""

from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.colors import to_hex

import phylohac as ph
from phylohac.draw.folding import folded
from phylohac.draw.groups import named_groups
from phylohac.draw.layout import layout
from phylohac.draw.marks import Marks
from phylohac.draw.text import to_text
from phylohac.formats.palette import COLOURS
from tests.analyse.trees import below, random_tree, read, taxa
from tests.draw.pictures import (
    assert_legible,
    crossings,
    painted,
    segments,
    simulated_table,
    words,
)
from tests.support import CORPUS

TREE = read("(((a:1,b:2)90:1,c:1)60:1,((d:1,e:3)99:2,f:1)75:1);")
FACTS = pd.DataFrame(
    {
        "species": ["Aus bus", "Aus bus", "Aus cus", "Dus eus", "Dus eus", "Aus cus"],
        "ward": ["x", "y", "x", "x", "x", "?"],
        "day": ["21/11/2021", "01/12/2021", "21/11/2021", "01/12/2021", "01/12/2021", "2021"],
    },
    list("abcdef"),
)
ORIENTATIONS = ["horizontal", "vertical", "circular", "unrooted"]
DOT_FILLS = {"#222222": range(95, 101), "#a6a6a6": range(70, 95), "#ffffff": range(70)}


def rows_of(figure):
    return {text.get_text(): text.get_position()[1] for text in figure.axes[0].texts}


def test_tips_are_labelled_from_columns_with_the_species_in_italics():
    figure = ph.plot(TREE, metadata=FACTS.reset_index(), label_by=["species", "index"], italic=True)
    texts = figure.axes[0].texts[:12]
    assert [(text.get_text(), text.get_style()) for text in texts] == [
        span
        for name, own in FACTS["species"].items()
        for span in [(own, "italic"), (name, "normal")]
    ]
    assert_legible(figure)


def test_a_tip_without_a_label_keeps_its_name():
    with pytest.warns(ph.Note, match="no ward for 1 taxon"):
        assert words(ph.plot(TREE, metadata=FACTS, label_by="ward"))[:6] == list("xyxxxf")


def test_names_can_be_left_out():
    assert not set(words(ph.plot(TREE, label_by="none"))) & set(TREE.names)


def test_a_ladderized_tree_has_the_smaller_clade_first():
    rows = rows_of(ph.plot(TREE, ladderize=True))
    assert sorted(TREE.names, key=rows.get) == list("cabfde")


@pytest.mark.parametrize("options", [{"kind": "tree"}, {"kind": "pcoa", "k": 2}, {"kind": "mst"}])
def test_long_names_that_differ_in_the_middle_stay_different(options):
    start, end = "Salmonella enterica subsp. enterica serovar", "chromosome, complete genome " * 2
    names = [f"{start} {serovar} {end}x" for serovar in ("Typhimurium", "Enteritidis", "Agona")]
    matrix = ph.DistanceMatrix([[0, 1, 3], [1, 0, 3.5], [3, 3.5, 0]], names)
    seen = words(ph.plot(matrix, **options))
    assert all(sum(name.split()[5] in word for word in seen) == 1 for name in names)
    assert all(name in to_text(ph.build_tree(matrix)) for name in names)


@pytest.mark.parametrize("orientation", ["horizontal", "vertical"])
def test_300_tips_fit_a_page(orientation):
    table = simulated_table(300)
    figure = ph.plot(table, metric="euclidean", k=3, size="7x9.5", orientation=orientation)
    assert figure.get_size_inches().tolist() == [7, 9.5]
    assert_legible(figure)
    texts = figure.axes[0].child_axes[0].texts
    assert min(text.get_fontsize() for text in texts) >= 5
    if orientation == "horizontal":
        assert sorted(word for word in words(figure) if word in table.index) == sorted(table.index)


def test_a_tree_in_columns_has_all_its_lines():
    tree = ph.build_tree(simulated_table(200), metric="euclidean")
    whole, wrapped = ph.plot(tree).axes[0], ph.plot(tree, size=(7, 8)).axes[0].child_axes[0]
    assert wrapped.get_ylim()[0] < 100
    lengths = [
        np.abs([(x1 - x0, y1 - y0) for *_, x0, y0, x1, y1 in segments(ax)]).sum(axis=0)
        for ax in (whole, wrapped)
    ]
    assert lengths[1] == pytest.approx(lengths[0], rel=1e-3)


def test_a_size_too_small_for_the_labels_gets_a_note():
    with pytest.warns(ph.Note, match="more room"):
        ph.plot(read(f"({'a' * 70}:1,b:1);"), size="1.5x1.5")


def support_shown(ax):
    """The numbers, and how many dots there are of each fill."""
    numbers = Counter(
        int(text.get_text())
        for text in ax.texts
        if text.get_color() == "#666666" and text.get_text().isdigit()
    )
    dots = {
        to_hex(line.get_mfc()): len(line.get_xdata())
        for line in ax.lines
        if line.get_marker() == "o"
    }
    return numbers, dots


@pytest.fixture(scope="module")
def mammals():
    if not CORPUS.is_dir():
        pytest.skip("the public corpus is absent")
    tree = ph.read_tree(CORPUS / "trees" / "laurasiatherian_nj.nwk")
    support = np.random.default_rng(1).integers(10, 101, len(tree.parent)).astype(float)
    support[: len(tree)] = support[-1] = np.nan
    return ph.root(tree.changed(support=support), "Platypus")


@pytest.mark.parametrize("least", [None, 70])
@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_every_value_of_support_is_a_number_or_a_dot_and_covers_no_branch(
    mammals, orientation, least
):
    figure = ph.plot(mammals, orientation=orientation, min_support=least)
    (ax,) = figure.axes
    numbers, dots = support_shown(ax)
    values = Counter(mammals.support[mammals.support >= (least or 0)].astype(int).tolist())
    assert numbers
    assert numbers <= values
    for fill, kind in DOT_FILLS.items():
        assert dots.get(fill, 0) == sum(value in kind for value in (values - numbers).elements())
    assert ("Support (%)" in words(figure)) == bool(dots)
    figure.set_dpi(250)
    texts = [text for text in ax.texts if text.get_text().isdigit()]
    others = [*ax.lines, *(text for text in ax.texts if text not in texts)]
    keys = ink_without(figure, texts + others)
    assert not (ink_without(figure, texts) & ink_without(figure, others) & ~keys).any()


def ink_without(figure, hidden):
    for artist in hidden:
        artist.set_alpha(0)
    ink = painted(figure)[0] > 90
    for artist in hidden:
        artist.set_alpha(1)
    return ink


def test_a_crowded_tree_says_which_clades_have_their_support():
    tree = ph.build_tree(simulated_table(600), metric="euclidean")
    support = np.where(tree.walk.size > 1, 80.0, np.nan)
    figure = ph.plot(tree.changed(support=support))
    numbers, dots = support_shown(figure.axes[0])
    assert "for clades of 8 or more tips" in " ".join(words(figure)).replace("\n", " ")
    assert numbers.total() + sum(dots.values()) == (tree.walk.size[:-1] >= 8).sum()


def test_the_tanglegram_shows_the_support_of_both_trees():
    reference = read("(((a,c)55,b)81,((d,e)100,f)42);")
    seen = words(ph.plot(TREE, kind="tanglegram", reference=reference, min_support=50))
    assert sorted(int(word) for word in seen if word.isdigit()) == [55, 60, 75, 81, 90, 99, 100]


@pytest.mark.notes("support", "model", "default-model", "bootstrap")
def test_one_call_gives_the_support_of_the_bootstrap():
    sequences, options = ph.example("primates-simulated"), {"model": "p", "outgroup": "Lemur_catta"}
    figure = ph.plot(sequences, method="nj", bootstrap=20, **options)
    support = ph.bootstrap(sequences, "nj", 20, **options).support
    assert support_shown(figure.axes[0])[0] == Counter(support[support >= 0].tolist())


@given(st.lists(st.sampled_from(["", "p", "p", "q"]), min_size=2, max_size=12), st.integers())
def test_the_largest_clades_of_one_group_are_collapsed(values, seed):
    tree = random_tree(taxa(len(values)), seed, widest=3)
    value_of = dict(zip(tree.names, values, strict=True))
    pure = [
        set(x) for x in below(tree) if {value_of[n] for n in x} in ({"p"}, {"q"}) or len(x) == 1
    ]
    expected = {frozenset(clade) for clade in pure if not any(clade < other for other in pure)}
    placed, marks = folded(layout(tree), Marks(), named_groups("", values))
    rows = [frozenset(np.array(tree.names)[marks.tip_of == tip]) for tip in range(len(placed.tree))]
    assert set(rows) == expected
    clades = {
        frozenset().union(*(rows[placed.tree.names.index(n)] for n in x))
        for x in below(placed.tree)
    }
    assert clades == expected | {frozenset(x) for x in below(tree) if set(x) not in pure}


def test_a_triangle_runs_from_its_clade_to_the_farthest_tip():
    figure = ph.plot(TREE, metadata=FACTS, collapse_by="species")
    (ax,) = figure.axes
    assert words(figure)[:4] == ["Aus bus (n = 2)", "Aus cus (c)", "Dus eus (n = 2)", "Aus cus (f)"]
    spans = [path.get_extents().intervalx.tolist() for path in ax.collections[0].get_paths()]
    assert spans == [[2, 4], [3, 6]]
    assert support_shown(ax)[0] == Counter([60, 75, 90, 99])


@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_clusters_are_collapsed_in_every_orientation(orientation):
    figure = ph.plot(
        simulated_table(31), metric="euclidean", k=3, collapse_by="cluster", orientation=orientation
    )
    assert {"Cluster 1 (n = 11)", "Cluster 2 (n = 10)", "Cluster 3 (n = 10)"} <= set(words(figure))
    assert_legible(figure, upright=orientation in ("horizontal", "vertical"))


def test_only_groups_that_are_clades_get_brackets():
    with pytest.warns(ph.Note, match="Aus cus is not a clade"):
        figure = ph.plot(TREE, metadata=FACTS, bracket_by="species")
    rows = rows_of(figure)
    assert (rows["Aus bus"], rows["Dus eus"], "Aus cus" in rows) == (0.5, 3.5, False)
    backs = [(y0, y1) for *_, x0, y0, x1, y1 in segments(figure.axes[0]) if x0 == x1 > 6]
    assert np.array(backs) == pytest.approx(np.array([(-0.4, 1.4), (2.6, 4.4)]), abs=0.1)
    assert_legible(figure)


def colours_at(ax, y):
    """Those of the strips that cross this height, from the left."""
    boxes = [(box, patch) for patch in ax.patches for box in patch.get_path().to_polygons()]
    found = [(box[0, 0], patch) for box, patch in boxes if box[:, 1].min() < y < box[:, 1].max()]
    return [to_hex(patch.get_facecolor()).upper() for _, patch in sorted(found, key=lambda x: x[0])]


@pytest.mark.notes("no-metadata")
def test_each_column_has_a_strip_a_key_and_colours_of_its_own():
    figure = ph.plot(TREE, metadata=FACTS, color_by=["species", "day", "ward"])
    cells = [colours_at(figure.axes[0], row) for row in range(6)]
    assert list(map(len, cells)) == [3] * 5 + [2]
    shown = {
        (column, value, own[at])
        for at, column in enumerate(["species", "day", "ward"])
        for value, own in zip(FACTS[column], cells, strict=True)
        if value != "?"
    }
    assert len(shown) == len({colour for *_, colour in shown}) == 3 + 3 + 2
    assert {"2021-11-21  (n = 2)", "x  (n = 4)", "no value  (n = 1)"} <= set(words(figure))
    assert words(figure).count("ward") == 2
    assert_legible(figure)


@pytest.mark.notes("no-metadata")
def test_the_strip_of_a_triangle_is_divided_among_its_values():
    (ax,) = ph.plot(TREE, metadata=FACTS, color_by="ward", collapse_by="species").axes
    found = [colours_at(ax, y)[0] for y in (-0.2, 0.2, 1.8, 2.2)]
    assert found == [COLOURS[0], COLOURS[1], COLOURS[0], COLOURS[0]]


def test_the_key_tells_no_value_from_the_rarer_ones():
    table = simulated_table(30)
    values = dict(zip(table.index, [*"abcdefghijk" * 2, *"uvwxyz", "", "NA"], strict=True))
    with pytest.warns(ph.Note, match="2 taxa"):
        seen = words(ph.plot(table, metric="euclidean", metadata=values))
    assert {"6 rarer  (n = 6)", "no value  (n = 2)"} <= set(seen)


@pytest.mark.parametrize("kind", ["tree", "heatmap"])
@pytest.mark.parametrize("name", [2, "2", "sample 4"])
def test_one_cluster_alone(name, kind):
    table = simulated_table(12)
    seen = words(ph.plot(table, metric="euclidean", kind=kind, k=3, cluster=name))
    assert {word for word in seen if word in table.index} == set(table.index[1::3])


def test_without_a_cut_the_clusters_are_those_of_the_metadata():
    clusters = pd.Series(["L-7", "L-7", "L-7", "L-2", "L-2", "L-3"], list("abcdef"), name="cluster")
    assert set(words(ph.plot(TREE, metadata=clusters, cluster="L-2"))) & {*"abcdef"} == {"d", "e"}
    with pytest.raises(ph.InputError, match="The clusters are L-2, L-3 and L-7"):
        ph.plot(TREE, metadata=clusters, cluster="L-9")


def test_an_unrooted_tree_keeps_its_lengths_and_no_branches_cross(mammals):
    figure = ph.plot(mammals, orientation="unrooted", min_support=100)
    (ax,) = figure.axes
    ends = np.array([ends for _, style, *ends in segments(ax) if style == "-"]).view(complex)
    assert sorted(np.abs(ends[:, 1] - ends[:, 0])) == pytest.approx(sorted(mammals.length[:-1]))
    assert not crossings(*ends.T)
    across, up = np.diff(ax.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
    assert across == pytest.approx(up)
    assert set(mammals.names) <= set(words(figure))


def test_a_cut_at_7_is_visible_among_distances_of_1600():
    table = pd.DataFrame({"x": [0, 2, 7, 40, 1640, 1643]}, list("abcdef"))
    options = {"metric": "manhattan", "method": "single", "at": 7}
    (ax,) = ph.plot(table, **options).axes
    (cut,) = [x for _, style, x, *_ in segments(ax) if style != "-"]
    ticks = {float(tick.get_text()): tick.get_position()[0] for tick in ax.get_xticklabels()}
    assert cut / ax.get_xlim()[0] > 0.2
    assert ticks[1000] < ticks[100] < ticks[10] < cut < ticks[2] < ticks[0] == 0
    forks = {x0 for _, style, x0, _, x1, _ in segments(ax) if x0 == x1 and style == "-"}
    assert ticks[2] in forks
    assert "log scale" in ax.get_xlabel()
    (ax,) = ph.plot(table, axis="linear", **options).axes
    assert [x for _, style, x, *_ in segments(ax) if style != "-"] == [-7]


def test_a_lone_tip_names_its_group_unless_its_name_has_those_very_words():
    tree = read("((ST131_a,st1_b),(c,(d,e)));")
    groups = named_groups("", ["ST1", "ST131", "", "ST1", "ST1"])
    assert folded(layout(tree), Marks(), groups)[1].labels[:3] == (
        "ST1 (ST131_a)",
        "ST131 (st1_b)",
        "c",
    )
    groups = named_groups("", ["ST131", "ST1", "", "", ""])
    assert folded(layout(tree), Marks(), groups)[1].labels == tree.names


def test_an_unrooted_figure_owns_up_to_negative_lengths():
    figure = ph.plot("((a:1,b:-0.4):1,c:1,(d:1,e:1):-0.2);", orientation="unrooted")
    assert "2 negative branch lengths are drawn as 0." in " ".join(words(figure))


@pytest.mark.parametrize("kind", ["tree", "mst", "pcoa", "profiles"])
def test_a_lasting_name_stays_one_line_of_text(kind, tmp_path):
    table = pd.DataFrame({"x": [0, 1, 10, 11], "y": [0, 1, 0, 1]}, list("abcd"))
    previous = pd.Series(["ward\x011", "ward\x011", "<B>", "<B>"], table.index)
    options = {"metric": "manhattan", "method": "single", "at": 3, "previous": previous}
    ph.plot(table, tmp_path / "figure.svg", kind=kind, **options)
    assert "ward\\x011" in "".join(ElementTree.parse(tmp_path / "figure.svg").getroot().itertext())


@pytest.mark.notes("no-bracket")
def test_a_name_in_a_caption_stays_text():
    odd = FACTS.replace("Aus cus", "Aus\x01cus")
    figure = ph.plot(TREE, metadata=odd, bracket_by="species")
    assert "Aus\\x01cus is not a clade" in " ".join(words(figure))


def test_a_figure_says_what_it_leaves_undrawn():
    with pytest.warns(ph.Note, match="no support is drawn"):
        figure = ph.plot("((a,b)100/35/33:1,(c,d)90/30/31:2,e);")
    assert "lengths are not drawn" in " ".join(words(figure)).replace("\n", " ")


def test_a_number_never_lies_along_a_descendant_s_branch():
    tree = read("((w:9,x:9):9,(y:9,((a:9,(b:9,c:9)89:0.01)100:0.01,z:9):0.01):0.01);")
    numbers, dots = support_shown(ph.plot(tree).axes[0])
    assert numbers == Counter([89])
    assert dots["#222222"] == 1


def test_the_key_lists_no_dot_weaker_than_those_drawn(mammals):
    seen = words(ph.plot(mammals, orientation="circular", min_support=70))
    assert "70 to 94" in seen
    assert "below 70" not in seen


def test_a_pattern_gives_the_column_group():
    tree = read("((a1:1,a2:1):1,(b1:1,b2:1):1);")
    table = pd.Series([*"aabb"], tree.names, name="group")
    for options in {}, {"collapse_by": "group"}:
        by_pattern = words(ph.plot(tree, group_pattern="(.)", **options))
        assert by_pattern == words(ph.plot(tree, metadata=table, **options)) != words(ph.plot(tree))
    with pytest.warns(ph.Note, match="group_pattern.* gives no group for 2 taxa"):
        ph.plot(tree, group_pattern="(a)")
    with pytest.raises(ph.InputError, match="just one"):
        ph.plot("absent.nwk", group_pattern="(.)", metadata=table)
