"""The minimum spanning tree: what it shows, and that nothing in it touches anything else."""

import io
import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

import phylohac as ph
from phylohac.draw.figures import spanning
from phylohac.draw.network import network_of, node_places
from phylohac.formats.palette import COLOURS
from tests.draw.pictures import assert_legible, crossings, painted, words

# On a line: three identical samples, two more near them, two far off, and a lone one.
PLACES = pd.DataFrame({"x": [0, 0, 0, 1, 3, 50, 54, 200]}, list("abcdefgh"))
WARDS = dict(zip("abcdefgh", "ppqqqppp", strict=True))


def plot(table=PLACES, **options):
    return ph.plot(table, kind="mst", metric="manhattan", **options)


def simulated_outbreak(n, seed):
    """Each sample descends from an earlier one, and a few have many descendants."""
    rng, rows = np.random.default_rng(seed), [np.zeros(60)]
    for at in range(1, n):
        steps = rng.integers(60, size=rng.choice([1, 2, 3, 25], p=[0.4, 0.3, 0.27, 0.03]))
        rows.append(rows[int(at * rng.random() ** 1.5)] + np.bincount(steps, minlength=60))
    return pd.DataFrame(rows, [f"s{at}" for at in range(n)]).drop_duplicates()


def test_identical_samples_are_one_node_and_the_lines_carry_their_distances():
    seen = words(plot())
    assert sorted(int(word) for word in seen if word.isdigit()) == [1, 2, 4, 47, 146]
    assert {"a +2", "d", "e", "f", "g", "h"} <= set(seen)


def test_a_discs_area_is_shared_among_the_values_of_its_samples():
    figure = plot(metadata=WARDS, label_by="none")
    areas = {}
    for patch in figure.axes[0].patches[:-1]:
        outlines = patch.get_path().to_polygons(patch.get_transform())
        each = [abs(x[1:] @ y[:-1] - y[1:] @ x[:-1]) / 2 for x, y in map(np.transpose, outlines)]
        areas[to_hex(patch.get_facecolor()).upper()] = sorted(each)
    one = areas[COLOURS[0]][0]
    assert np.array(areas[COLOURS[0]]) / one == pytest.approx([1, 1, 1, 2], rel=0.06)
    assert np.array(areas[COLOURS[1]]) / one == pytest.approx([1, 1, 1], rel=0.06)


def test_clusters_are_shaded_and_the_lines_between_them_dashed():
    figure = plot(at=4)
    lines = figure.axes[0].lines
    halves = {line.get_linestyle(): len(line.get_xdata()) // 3 for line in lines[:2]}
    assert halves == {"-": 2 * 3, "--": 2 * 2}
    assert len({to_hex(line.get_color()) for line in lines if line.get_linewidth() > 5}) == 2
    assert {word for word in words(figure) if word[:7] == "Cluster"} == {"Cluster 1", "Cluster 2"}


def test_one_cluster_alone():
    seen = words(plot(at=4, cluster="g"))
    assert [word for word in seen if len(word) < 4] == ["4", "f", "g"]


@pytest.mark.parametrize("shape", ["random", "hubs", "chain", "star"])
@pytest.mark.parametrize("seed", [1, 2])
def test_no_discs_touch_and_no_lines_cross(shape, seed):
    rng, n = np.random.default_rng(seed), 120
    power = {"random": 1, "hubs": 4, "chain": 0.01, "star": 1000}[shape]
    below = np.arange(1, n)
    network = network_of(n, (below * rng.random(n - 1) ** power).astype(int), below, np.ones(n - 1))
    radii, lines = rng.choice([3.0, 3, 3, 8, 25], n), rng.uniform(8, 40, n)
    places = node_places(network.parent, radii, lines)
    apart = np.abs(places - places[:, None]) - radii - radii[:, None]
    assert (apart[np.triu_indices(n, 1)] > 0).all()
    assert (apart[below, network.parent[1:]] > lines[1:] - 1e-6).all()
    starts, ends = places[network.parent[1:]], places[1:]
    assert not crossings(starts, ends)
    along = (places[:, None] - starts) / (ends - starts)
    gaps = np.abs(along - along.real.clip(0, 1)) * np.abs(ends - starts)
    assert ((gaps < radii[:, None]).sum(axis=0) == 2).all(), "a line touches only its two discs"


def test_a_thousand_nodes_can_be_read():
    table = simulated_outbreak(1040, seed=1)
    figure = plot(table, at=5)
    assert len(table) >= 1000
    assert_legible(figure)
    edges = minimum_spanning_tree(squareform(pdist(table, "cityblock"))).data
    numbers = Counter(int(word) for word, _ in painted(figure)[1] if word.isdigit())
    assert numbers <= Counter(edges.astype(int).tolist())
    assert numbers.total() >= 0.97 * len(edges)


def test_the_picture_is_the_same_for_any_order_of_rows():
    table, pictures = simulated_outbreak(70, seed=2), set()
    for seed in 1, 2:
        picture = io.StringIO()
        plot(table.sample(frac=1, random_state=seed), at=5).savefig(
            picture, format="svg", metadata={"Date": None}
        )
        pictures.add(picture.getvalue())
    assert len(pictures) == 1


def test_too_many_nodes_are_refused(monkeypatch):
    monkeypatch.setattr(spanning, "MOST_NODES", 5)
    with pytest.raises(ph.InputError, match="up to 5 different samples, not 6"):
        plot()


def test_a_line_of_0_is_explained():
    sequences = {"a": "AAAAAAAA", "b": "CAAAAAAA", "x": "NAAAAAAA"}
    seen = words(ph.plot(sequences, kind="mst", model="snps"))
    assert "0" in seen
    assert "linked by missing data" in " ".join(seen).replace("\n", " ")


@pytest.mark.parametrize("seed", range(3))
def test_every_shaded_cluster_is_numbered_or_counted_as_lacking_room(seed):
    table = simulated_outbreak(120, seed)
    sizes = Counter(ph.cut(table, method="single", metric="manhattan", at=2).to_numpy().ravel())
    seen = words(plot(table, at=2))
    lacking = re.search(r"(\d+) of their numbers", " ".join(seen).replace("\n", " "))
    named = sum(bool(re.fullmatch(r"(#|Cluster )\d+", word)) for word in seen)
    assert named + int(lacking[1] if lacking else 0) == sum(size > 1 for size in sizes.values())
