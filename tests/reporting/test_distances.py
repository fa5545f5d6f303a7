"""The heat map and the PCoA."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import phylohac as ph
from tests.reporting.browser import (
    OUTBREAK,
    names_in,
    point_at,
    show,
    text_in,
)

# These come from the commands that give the right answers.
pytestmark = pytest.mark.notes("default-model")


def find_pair(page, row, column):
    page.fill("#pair-row", row)
    page.fill("#pair-column", column)
    return text_in(page, "#pair-status")


def point_at_pair(page):
    """At the cell in which the two marked names cross."""
    row, column = (each.bounding_box() for each in page.locator("#heatmap .picked").all())
    return point_at(page, column | {"y": row["y"], "height": row["height"]})


def test_the_heat_map_zooms_to_a_pair_and_back(visit, outbreak):
    page, distances = visit(outbreak), ph.distances(OUTBREAK)
    whole = names_in(page, "#heatmap")
    wanted = f"Distance (SNPs): {distances['sim_171', 'sim_018']:g}"
    assert find_pair(page, "171", "sim 018") == f"sim_171 to sim_018. {wanted}"
    assert not page.is_visible("#heatmap .thinned")
    assert point_at_pair(page) == ["sim_171", "to sim_018", wanted]
    assert find_pair(page, "171", "absent") == "No taxon matches absent."
    page.get_by_role("button", name="Fit the whole heat map").click()
    assert names_in(page, "#heatmap") == whole


def test_a_large_heat_map_gives_a_value_and_says_when_it_is_a_mean(visit, large, many_distances):
    page, from_one = visit(large), many_distances.to_dataframe()["t007"].drop("t007")
    find_pair(page, "t007", from_one.idxmin())
    assert point_at_pair(page)[2] == f"Distance: {from_one.min():.6g}"
    find_pair(page, "t007", from_one.idxmax())
    about, mean = point_at_pair(page)[2].split(", ")
    assert float(about.removeprefix("Distance: about ")) == pytest.approx(from_one.max(), rel=0.1)
    assert mean == "the mean of its block"


def test_a_stack_of_points_names_them_all_by_cluster(visit, page_of):
    points = np.array([[0, 0], [0, 0], [0.01, 0], [9, 0], [0, 7]])
    page = visit(page_of(ph.DistanceMatrix(pdist(points), [*"abcde"]), method="single", at=0))
    page.fill("#search", "a")
    show(page, "#pcoa")
    told = point_at(page, page.locator("#pcoa .picked").bounding_box())
    assert told == ["3 taxa here", "Cluster 1: a, b", "Cluster 2: c"]
    picked = set()
    for _ in range(3):
        page.mouse.down()
        page.mouse.up()
        picked.add(text_in(page, "#taxon-name"))
    assert picked == set("abc")


def test_the_key_gives_each_large_cluster_a_colour_of_its_own(visit, outbreak):
    page, sizes = visit(outbreak), ph.cut(OUTBREAK, at=5, method="single").value_counts()
    page.select_option("#colours", "clusters")
    large = [str(cluster) for cluster in sizes.index[sizes > 1]]
    assert text_in(page, "#cluster-key") == f"Cluster {' '.join(large)} {sum(sizes == 1)} others"
    swatches = page.locator("#cluster-key .swatch").evaluate_all(
        "all => all.map(e => getComputedStyle(e).backgroundColor)"
    )
    points = page.locator("#pcoa .points").evaluate_all(
        "all => all.map(e => getComputedStyle(e).stroke)"
    )
    assert sorted(swatches) == sorted(set(points))
