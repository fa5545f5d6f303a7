"""The page's trees: their files, names, colours and support."""

import io
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import phylohac as ph
from tests.reporting.browser import (
    METADATA,
    OUTBREAK,
    PRIMATES,
    assert_same_as_cut,
    downloaded,
    names_in,
    point_at,
    settle,
    show,
    text_in,
)
from tests.support import CASES

SVG = "{http://www.w3.org/2000/svg}"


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


def test_taxa_with_no_value_are_in_the_key(visit, page_of):
    page = visit(page_of(PRIMATES, method="upgma", metadata={"Pan": "ape", "Pongo": "ape"}))
    assert text_in(page, "#tree .legend").endswith("ape no value")
    assert b">no value<" in downloaded(page, "Picture")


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
@pytest.mark.notes("zero-branches", "unshared-taxa")
def test_degenerate_inputs_draw(visit, tmp_path, text):
    (tmp_path / "input").write_text(text)
    written = ph.report(tmp_path / "input", tmp_path / "out")
    page = visit(written.page)
    for index, tree in enumerate(written.trees.values()):
        page.select_option("#method", index=index)
        assert sorted(names_in(page, "#tree")) == sorted(tree.names)
        assert page.is_visible("#k") == tree.has_lengths
        assert "NaN" not in page.inner_html("main")


@pytest.mark.parametrize("figure", ["#tree", "#tanglegram", "#heatmap .rows"])
def test_all_of_a_printed_name_describes_that_taxon(visit, outbreak, figure):
    page = visit(outbreak)
    box, name = show(page, f"{figure} .name >> nth=7"), names_in(page, figure)[7]
    assert [point_at(page, box, down=down)[0] for down in (0.1, 0.5, 0.9)] == [name] * 3


def test_a_tip_gives_its_nearest_neighbour_and_not_half_the_distance(visit, outbreak):
    page = visit(outbreak)
    page.fill("#search", "sim_171")
    settle(page)
    told = point_at(page, page.locator("#tree .picked").bounding_box())
    assert told == ["sim_171", "Cluster: 15", "ward: Surgery", "Nearest: sim_153, at 3"]


@pytest.mark.parametrize("phone", [False, True])
def test_long_names_keep_what_tells_them_apart(visit, page_of, phone):
    serovars = "Typhimurium", "Enteritidis", "Infantis", "Heidelberg"
    names = [
        f"Salmonella enterica subsp. enterica serovar {serovar} chromosome, complete genome"
        for serovar in serovars
    ]
    page = visit(page_of(ph.DistanceMatrix(pdist(np.eye(4) * [1, 2, 3, 4]), names)), phone)
    for figure in "#tree", "#tanglegram", "#heatmap":
        labels = set(names_in(page, figure))
        assert [sum(serovar in label for label in labels) for serovar in serovars] == [1] * 4
        assert labels.isdisjoint(names)


def test_the_tanglegram_shows_the_support_of_both_trees(visit, page_of):
    trees = "(((a,b)71,c)32,(d,e)98,f);\n(((a,c)55,b)64,(d,e)100,f);"
    page = visit(page_of(io.StringIO(trees)))
    shown = page.locator("#tanglegram .support").all_text_contents()
    assert set(shown) == {"71", "32", "98", "55", "64", "100"}
    box = show(page, "#tanglegram .support >> text=55")
    assert point_at(page, box, down=1.1) == ["2 taxa", "Support: 55"]


def test_strong_support_that_has_no_room_gets_a_dot(visit, page_of):
    tree = "(((a:1,b:1)99:0.001,c:1)71:0.001,(d:1,e:2)38:0.001,(f:1,g:1)32:1);"
    page = visit(page_of(io.StringIO(tree)))
    assert set(page.locator("#tree .support").all_text_contents()) == {"32"}
    assert page.get_attribute("#tree .support-dots", "d").count("M") == 2
