"""The report's page, driven in a browser and checked against the commands."""

import csv
import io
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import phylohac as ph
from tests.draw.browser import browser, downloaded, drag, names_in, settle, visit
from tests.support import CASES, DATASETS

__all__ = ["browser", "visit"]

PRIMATES, REFERENCE = DATASETS / "primates.tsv", DATASETS / "primates_reference.nwk"
OUTBREAK, METADATA = DATASETS / "outbreak.fasta", DATASETS / "outbreak_metadata.tsv"
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def primates(tmp_path_factory):
    return ph.report(PRIMATES, tmp_path_factory.mktemp("primates"), reference=REFERENCE).page


@pytest.fixture(scope="module")
def outbreak(tmp_path_factory):
    asked = {"method": ["single", "upgma", "nj"], "at": [5, 2, 12], "color_by": "ward"}
    return ph.report(OUTBREAK, tmp_path_factory.mktemp("outbreak"), metadata=METADATA, **asked).page


def assert_same_as_cut(page, run, source, *options):
    """By default with the options that the page itself gives."""
    settle(page)
    result = run("cut", source, *(options or page.inner_text("#cut-options").split()))
    assert result.exit_code == 0
    assert downloaded(page, "Clusters") == result.stdout_bytes
    rows = csv.DictReader(io.StringIO(result.stdout), delimiter="\t")
    sizes = Counter(row["cluster"] for row in rows)
    assert page.input_value("#k") == str(len(sizes))
    return sizes


def test_it_opens_on_the_verdict_and_ends_with_its_provenance(visit, primates):
    page = visit(primates)
    sections = page.locator("section").evaluate_all("all => all.map(each => each.id)")
    below = ["tree-section", "tanglegram-section", "clades", "distances", "check"]
    assert sections == ["summary", *below, "provenance"]
    assert "only the root differs" in page.inner_text("#summary")
    first = page.locator("#methods tbody tr").first.inner_text().split()
    assert " ".join(first) == "UPGMA 0 of 18 2 of 20 0% 0.9908"
    assert page.locator("#clades tbody .contradicted").count() == 4
    assert page.locator("#clades tbody .recovered").count() == 45


def test_the_menu_switches_the_tree_and_its_files(visit, primates, run):
    page = visit(primates)
    for method in "single", "nj":
        page.select_option("#method", method)
        newick = run("tree", PRIMATES, "-m", method).stdout_bytes
        assert downloaded(page, "Newick") == newick
        assert downloaded(page, "PhyloXML") == (primates.parent / f"{method}.xml").read_bytes()
        assert_same_as_cut(page, run, PRIMATES)
    assert page.inner_text("#tree-section h2:visible") == "Tree Neighbour joining"
    assert "Neighbour joining" in page.text_content("#tanglegram svg")
    page.get_by_role("button", name="WPGMA").click()
    assert page.input_value("#method") == "wpgma"


def test_it_opens_on_the_recommended_cut(visit, primates, run):
    assert_same_as_cut(visit(primates), run, PRIMATES, "-m", "upgma")


def test_dragging_the_marker_cuts_at_that_distance(visit, primates, run):
    page = visit(primates)
    tick = page.locator("#tree text").get_by_text("0.1", exact=True).bounding_box()
    shift = tick["x"] + tick["width"] / 2 - page.locator("#tree-marker").bounding_box()["x"]
    drag(page, "#tree-marker", (10, 8), (shift, 8))
    assert float(page.input_value("#threshold")) == pytest.approx(0.1, abs=0.002)
    sizes = assert_same_as_cut(page, run, PRIMATES, "--at", "0.1")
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


def test_metadata_colours_the_tips_until_the_reader_chooses_clusters(visit, outbreak):
    page, wards = visit(outbreak), set(ph.read_table(METADATA, as_text=True)["ward"])
    assert page.locator("#tree .group-marks").count() == len(wards)
    assert set(page.locator("#tree .legend span.typed").all_inner_texts()) == wards
    picture = ElementTree.fromstring(downloaded(page, "Picture"))
    texts = {text.text for text in picture.iter(f"{SVG}text")}
    assert texts >= wards | set(ph.read_alignment(OUTBREAK).names)
    page.select_option("#colours", "clusters")
    settle(page)
    assert page.locator("#tree .group-marks").count() == 0
    assert not page.is_visible("#tree .legend")


def test_a_large_tree_is_thinned_zooms_and_shows_what_is_sought(visit, outbreak):
    page = visit(outbreak)
    thinned = names_in(page, "#tree")
    assert 20 < len(thinned) < 60
    sought = next(name for name in ph.read_alignment(OUTBREAK).names if name not in thinned)
    for _ in range(3):
        page.press("#tree .scroller", "+")
    settle(page)
    assert not page.is_visible("#tree .thinned")
    page.get_by_role("button", name="Fit the whole tree").click()
    assert names_in(page, "#tree") == thinned
    page.fill("#search", sought.upper().replace("_", " "))
    assert sought in names_in(page, "#tree")
    assert sought in names_in(page, "#tanglegram")
    assert page.inner_text("#search-status").startswith("1 of 1, cluster")
    page.fill("#search", "absent")
    settle(page)
    assert page.inner_text("#search-status") == "No match"


def test_hovering_gives_heights_and_support(visit, tmp_path):
    (tmp_path / "t.nwk").write_text("((a:1,b:1)87:2,(c:2.5,d:2.5)60:0.5);")
    page = visit(ph.report(tmp_path / "t.nwk", tmp_path / "out").page)
    label = page.locator("#tree text").get_by_text("87", exact=True)
    label.scroll_into_view_if_needed()
    settle(page)
    box = label.bounding_box()
    page.mouse.move(box["x"], box["y"] + box["height"] / 2 + 7)
    told = page.inner_text("#tooltip").splitlines()
    assert told == ["2 taxa", "Merge distance: 2", "Branch length: 2", "Support: 87"]


def test_hovering_names_a_row_of_the_tanglegram(visit, primates):
    page = visit(primates)
    name = page.locator("#tanglegram text").get_by_text("Pongo").last
    name.scroll_into_view_if_needed()
    settle(page)
    name.hover()
    assert page.inner_text("#tooltip") == "Pongo"


def test_awkward_names_show_as_typed(visit, run, tmp_path):
    given = ph.read_distances(CASES / "awkward_names.csv")
    names = [*given.names, "</script><i>", "{{ 7 }}  <!--"]
    ph.write_distances(ph.DistanceMatrix(pdist(np.arange(17.0)[:, None] ** 1.5), names), "d.tsv")
    groups = {name: names[-2 + at % 2] for at, name in enumerate(names)}
    reference = ph.build_tree("d.tsv", "ward")
    page = visit(ph.report("d.tsv", "out", reference=reference, metadata=groups).page)
    page.fill("#k", "17")
    for figure in "#tree", "#tanglegram", "#heatmap":
        assert set(names_in(page, figure)) == set(names)
    assert_same_as_cut(page, run, "d.tsv")
    page.locator("#cluster-rows tr").nth(16).wait_for()
    assert set(page.locator("#cluster-rows .typed").all_inner_texts()) == set(names)
    assert set(page.locator("#tree .legend span.typed").all_inner_texts()) == set(names[-2:])
    picture = ElementTree.fromstring(downloaded(page, "Picture"))
    assert {text.text for text in picture.iter(f"{SVG}text")} >= set(names)
    assert page.locator("i, b:not(.typed)").count() == 0


@pytest.mark.parametrize(
    "text",
    [
        ",a\na,0\n",
        ",a,b\na,0,2\nb,2,0\n",
        ",a,b,c,d\na,0,0,0,0\nb,0,0,0,0\nc,0,0,0,0\nd,0,0,0,0\n",
        "((a,b),(c,d),e);\n((a,c),(b,d),(e,f));\n",
        "((a:1,b:2):1,(c:1,d:3):1,e:1);\n((a,c),(b,d),e);\n",
    ],
    ids=["one taxon", "two taxa", "all identical", "no lengths", "some lengths"],
)
def test_degenerate_inputs_draw(visit, tmp_path, text):
    (tmp_path / "input").write_text(text)
    written = ph.report(tmp_path / "input", tmp_path / "out")
    page = visit(written.page)
    for index, tree in enumerate(written.trees.values()):
        page.select_option("#method", index=index)
        assert sorted(names_in(page, "#tree")) == sorted(tree.names)
        assert page.is_visible("#k") == tree.has_lengths
        assert "NaN" not in page.inner_html("main")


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
