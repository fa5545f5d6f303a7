"""The page on a phone and on paper."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import phylohac as ph
from tests.reporting.browser import (
    OUTBREAK,
    assert_printed_whole,
    names_in,
)

# These come from the commands that give the right answers.
pytestmark = pytest.mark.notes("default-model", "tie")


def test_a_narrow_window_needs_no_sideways_scrolling(visit, outbreak):
    page = visit(outbreak, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("#tree svg").bounding_box()["width"] > 300


def test_print_shows_the_whole_tree_and_no_controls(visit, outbreak):
    page = visit(outbreak)
    page.fill("#search", "sim_100")
    rows = ph.to_ete3(ph.build_tree(OUTBREAK, "single")).get_leaf_names()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    printed = [rows.index(name) for name in names_in(page, "#tree")]
    assert min(printed) < 10
    assert max(printed) > len(rows) - 10
    assert page.locator("select:visible, input:visible, .downloads:visible").count() == 0


@pytest.mark.parametrize("report", ["primates", "outbreak"])
def test_on_a_phone_each_number_of_the_methods_is_whole_and_on_one_line(visit, request, report):
    page = visit(request.getfixturevalue(report), phone=True)
    boxes = [cell.bounding_box() for cell in page.locator("#methods td:visible").all()]
    assert len(boxes) >= 9
    assert max(box["x"] + box["width"] for box in boxes) < 390 - 12
    assert max(box["height"] for box in boxes) < 30


def test_print_lists_every_taxon(visit, outbreak, large, many_distances):
    assert_printed_whole(visit(outbreak).pdf(), ph.read_alignment(OUTBREAK).names)
    assert_printed_whole(visit(large).pdf(), many_distances.names)


@pytest.mark.parametrize("count", [32, 64])
def test_no_printed_page_holds_only_a_heading(visit, page_of, count):
    names = [f"t{at}" for at in range(count)]
    matrix = ph.DistanceMatrix(pdist(np.random.default_rng(2).normal(size=(count, 4))), names)
    page = visit(page_of(matrix, method=["upgma", "nj"]))
    for paper in "A4", "Letter":
        assert_printed_whole(page.pdf(format=paper), names)
