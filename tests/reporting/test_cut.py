"""Moving the page's cut, checked against the command."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import phylohac as ph
from tests.reporting.browser import (
    OUTBREAK,
    PRIMATES,
    assert_same_as_cut,
    drag,
    show,
    swipe,
    text_in,
)

# These come from the commands that give the right answers.
pytestmark = pytest.mark.notes(
    "default-model", "one-cluster", "parted-pairs", "recommended-k", "tie", "tied-cut"
)


def test_it_opens_on_the_recommended_cut(visit, primates, run):
    assert_same_as_cut(visit(primates), run, PRIMATES, "-m", "upgma")


def test_dragging_the_marker_cuts_at_that_distance(visit, primates, run):
    page = visit(primates)
    tick = page.locator("#tree text").get_by_text("0.1", exact=True).bounding_box()
    shift = tick["x"] + tick["width"] / 2 - page.locator("#tree-marker").bounding_box()["x"]
    drag(page, "#tree-marker", (10, 8), (shift, 8))
    assert float(page.input_value("#threshold")) == pytest.approx(0.1, abs=0.002)
    sizes = assert_same_as_cut(page, run, PRIMATES, "--at", "0.1")
    assert not page.is_visible("#taxon")
    rows = [row.split()[:2] for row in page.locator("#cluster-rows tr").all_inner_texts()]
    assert {cluster: int(size) for cluster, size in rows} == sizes
    # One path for each cluster's colour, and one for the branches above the cut.
    assert page.locator("#tree .branches").count() == len(sizes) + 1
    page.locator("#pcoa .points").nth(len(sizes) - 1).wait_for(state="attached")


def test_dragging_in_the_elbow_and_typing_set_k(visit, primates, run):
    page = visit(primates)
    drag(page, "#elbow", (100, 80), (900, 80))
    assert_same_as_cut(page, run, PRIMATES, "-k", 12)
    page.fill("#k", "3")
    assert_same_as_cut(page, run, PRIMATES, "-k", 3)
    page.select_option("#method", "complete")
    assert_same_as_cut(page, run, PRIMATES, "-m", "complete", "-k", 3)


@pytest.mark.notes("cluster-changes", "written")
def test_the_cut_that_was_asked_for_has_its_lasting_names(visit, run, tmp_path):
    (tmp_path / "old.tsv").write_text("name\tcluster\nPan\t=<b>apes\nLemur_catta\tLm-7\n")
    run("report", PRIMATES, "-m", "upgma", "--at", 0.2, "--previous", "old.tsv", "-o", "out")
    page = visit(tmp_path / "out" / "report.html")
    assert len(assert_same_as_cut(page, run, PRIMATES)) == 5
    names = {"=<b>apes", "Lm-7", "Lm-8", "Lm-9", "Lm-10"}
    assert set(page.locator("#cluster-rows th").all_inner_texts()) == names
    assert names <= set(page.locator("#tree text").all_text_contents())
    assert names <= set(page.inner_text("#cluster-key").split())
    page.fill("#threshold", "0.21")
    assert sorted(assert_same_as_cut(page, run, PRIMATES)) == list("12345")
    assert "not the lasting names" in page.inner_text("#cut-remark")
    assert "Lm-7" not in page.locator("#tree text").all_text_contents()


def test_the_keyboard_moves_the_cut(visit, primates, run):
    page = visit(primates)
    page.focus("#tree-marker")
    for key in "Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft":
        page.keyboard.press(key)
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowUp")
    assert_same_as_cut(page, run, PRIMATES, "-k", 4)
    assert page.get_attribute("#tree-marker", "aria-valuenow") == "4"


@pytest.mark.parametrize("options", [["-m", "centroid"], ["--ties", "merge"], ["-m", "nj"]])
@pytest.mark.notes("idle-option", "written", "zero-branches", "inversions", "cut-in-band")
def test_every_step_equals_the_command_under_ties_and_inversions(visit, run, tmp_path, options):
    points = np.random.default_rng(3).integers(3, size=(9, 3))
    ph.write_distances(ph.DistanceMatrix(pdist(points, "cityblock"), [*"ihgfedcba"]), "d.tsv")
    assert run("report", "d.tsv", "-o", "out", *options).exit_code == 0
    page, seen = visit(tmp_path / "out" / "report.html"), []
    for key in ["Home", *["ArrowRight"] * 5]:
        page.press("#elbow", key)
        seen.append(len(assert_same_as_cut(page, run, "d.tsv")))
    assert seen[0] == 1
    assert seen == sorted(seen)
    assert len(set(seen)) > 3


def test_a_threshold_keeps_a_merge_that_rounding_put_just_above_it(visit, run, tmp_path):
    (tmp_path / "d.csv").write_text(f",a,b,c\na,0,{0.1 + 0.2},1\nb,{0.1 + 0.2},0,1\nc,1,1,0\n")
    page = visit(ph.report("d.csv", "out").page)
    page.fill("#threshold", "0.3")
    assert len(assert_same_as_cut(page, run, "d.csv", "--at", 0.3)) == 2


def test_thresholds_are_buttons_and_carry_over_to_other_methods(visit, outbreak, run):
    page = visit(outbreak)
    assert_same_as_cut(page, run, OUTBREAK, "-m", "single", "--at", 5)
    page.get_by_role("button", name="At 2:").click()
    page.select_option("#method", "upgma")
    assert_same_as_cut(page, run, OUTBREAK, "-m", "upgma", "--at", 2)
    assert "in different clusters" in page.inner_text("#tree-section")


@pytest.mark.parametrize("control", ["#elbow", "#tree-marker"])
def test_a_swipe_scrolls_the_page_and_a_drag_moves_the_cut(visit, primates, run, control):
    page = visit(primates, phone=True)
    page.fill("#k", "3")
    show(page, control)
    start = page.evaluate("scrollY")
    swipe(page, control, (6, -120))
    page.wait_for_function("start => scrollY > start", arg=start)
    assert text_in(page, "#cut-options") == "-m upgma -k 3"
    page = visit(primates, phone=True)
    page.fill("#k", "3")
    swipe(page, control, (70, 4))
    k = int(page.input_value("#k"))
    assert k > 3
    assert len(assert_same_as_cut(page, run, PRIMATES)) == k


def test_a_tap_sets_k_in_the_elbow_but_leaves_the_marker(visit, primates):
    page = visit(primates, phone=True)
    page.fill("#k", "3")
    page.tap("#tree-marker")
    assert text_in(page, "#cut-options") == "-m upgma -k 3"
    page.tap("#elbow", position={"x": page.locator("#elbow").bounding_box()["width"] - 16, "y": 80})
    assert text_in(page, "#cut-options") == "-m upgma -k 12"


def test_the_wheel_over_a_focused_field_leaves_the_cut(visit, primates):
    page = visit(primates)
    before = text_in(page, "#cut-options")
    for field in "#k", "#threshold":
        page.click(field)
        start = page.evaluate("scrollY")
        page.mouse.wheel(0, 60)
        page.wait_for_function("start => scrollY > start", arg=start)
        assert text_in(page, "#cut-options") == before


def test_the_threshold_steps_to_the_next_cut(visit, primates, run):
    page = visit(primates)
    page.fill("#k", "5")
    page.press("#threshold", "ArrowUp")
    assert len(assert_same_as_cut(page, run, PRIMATES)) == 4
    for _ in range(2):
        page.get_by_role("button", name="The next lower cut").click()
    assert len(assert_same_as_cut(page, run, PRIMATES)) == 6
    assert text_in(page, "#cut-options") == f"-m upgma --at {page.input_value('#threshold')}"


def test_a_comma_is_a_decimal_mark_and_what_cannot_be_read_moves_nothing(visit, primates):
    page = visit(primates)

    def typed(field, text):
        page.locator(field).select_text()
        page.keyboard.type(text)
        page.keyboard.press("Enter")
        return text_in(page, "#cut-options"), text_in(page, "#cut-remark")

    assert typed("#threshold", "0,15") == ("-m upgma --at 0.15", "")
    for field, text, cause in [
        ("#threshold", "1,500", "could be either"),
        ("#threshold", "0.2x", "is a distance"),
        ("#threshold", "-1", "is a distance"),
        ("#k", "2.5", "whole number"),
    ]:
        options, remark = typed(field, text)
        assert options == "-m upgma --at 0.15"
        assert cause in remark
