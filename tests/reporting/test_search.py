"""Finding a taxon, and what the page then says of it."""

import io

import pytest

import phylohac as ph
from tests.reporting.browser import (
    OUTBREAK,
    names_in,
    settle,
    show,
    text_in,
)


def neighbours_shown(page):
    settle(page)
    rows = map(str.split, page.locator("#neighbour-rows tr").all_inner_texts())
    return {name: float(distance) for name, distance, *_ in rows}


def is_on_screen(page, selector):
    """Whether it is what shows at its own middle, and not the toolbar or the card."""
    settle(page)
    return page.locator(selector).evaluate("""mark => {
        const { x, y, width, height } = mark.getBoundingClientRect();
        const shown = document.elementFromPoint(x + width / 2, y + height / 2);
        return mark.closest("section").contains(shown);
    }""")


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
    assert page.inner_text("#search-status") == "1 of 1"
    page.fill("#search", "absent")
    settle(page)
    assert page.inner_text("#search-status") == "No match"


@pytest.mark.parametrize("phone", [False, True])
@pytest.mark.notes("default-model")
def test_a_taxon_that_is_found_is_on_screen_with_its_cluster_and_neighbours(visit, outbreak, phone):
    page, clusters = visit(outbreak, phone), ph.cut(OUTBREAK, at=5, method="single")
    page.fill("#search", "sim_171")
    assert list(neighbours_shown(page).items())[:2] == [("sim_153", 3), ("sim_143", 7)]
    own = clusters["sim_171"]
    assert f"Cluster {own}, of {sum(clusters == own)} taxa" in text_in(page, "#taxon")
    assert is_on_screen(page, "#tree .picked")
    page.get_by_role("button", name="sim_143").click()
    assert text_in(page, "#taxon-name") == "sim_143"
    assert is_on_screen(page, "#tree .picked")
    page.get_by_role("button", name="Close").click()
    page.locator("#taxon").wait_for(state="hidden")


def test_a_large_page_has_exact_neighbours_and_lists_the_smallest_cluster(
    visit, large, many_distances
):
    page, square = visit(large), many_distances.to_dataframe()
    clusters = ph.cut(many_distances, k=200)
    name = clusters.drop_duplicates(keep=False).index[0]
    page.fill("#search", name)
    wanted = square[name].drop(name).nsmallest(5).to_dict()
    assert neighbours_shown(page) == pytest.approx(wanted, rel=1e-5)
    assert text_in(page, "#cluster-rows .chosen") == f"{clusters[name]} 1 {name}"


def test_a_tree_from_a_file_gives_neighbours_by_its_paths(visit, page_of):
    page = visit(page_of(io.StringIO("((a:1,b:2):3,(c:1,d:5):1,(e:4,f:4,g:4,h:4):1);")))
    page.fill("#search", "a")
    assert neighbours_shown(page) == {"b": 3, "c": 6, "e": 9, "f": 9, "g": 9}
    assert text_in(page, "#neighbours-tied") == "And 1 more at 9."
    assert text_in(page, "#neighbour-distance") == "Path in the tree"


@pytest.mark.parametrize(
    "place", ["#tree .name", "#tanglegram .name", "#heatmap .name", "#clusters .member"]
)
def test_a_tap_on_a_name_picks_that_taxon(visit, outbreak, place):
    page = visit(outbreak, phone=True)
    name = page.locator(place).nth(3)
    wanted = name.text_content()
    box = show(page, f"{place} >> nth=3")
    page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] * 0.8)
    assert text_in(page, "#taxon-name") == wanted


def test_a_match_is_marked_everywhere_even_zoomed_out(visit, outbreak):
    page = visit(outbreak)
    page.fill("#search", "sim_17")
    page.press("#search", "Enter")
    assert text_in(page, "#search-status") == "2 of 10"
    name = text_in(page, "#taxon-name")
    page.get_by_role("button", name="Fit the whole tree").click()
    for figure in "#tree", "#heatmap .rows":
        page.locator(f"{figure} .picked + .name").get_by_text(name).wait_for()
        assert page.get_attribute(f"{figure} .match-ticks", "d").count("M") >= 5
    assert text_in(page, "#cluster-rows .chosen .picked") == name
    assert page.locator("#cluster-rows .match").count() == 10
    page.locator("#pcoa .picked").wait_for(state="attached")  # Out of sight, it waits for a pause.
    assert page.locator("#pcoa .picked").count() == 1


@pytest.mark.parametrize("phone", [False, True])
def test_typing_does_not_move_a_page_that_shows_the_match(visit, outbreak, phone):
    page = visit(outbreak, phone)
    show(page, "#tanglegram")
    page.click("#search")
    page.keyboard.type("sim_171")
    assert is_on_screen(page, "#tanglegram .picked >> nth=0")
    before = page.evaluate("scrollY")
    page.keyboard.type("  xyz", delay=30)
    assert (text_in(page, "#search-status"), page.evaluate("scrollY")) == ("No match", before)


def test_plain_letters_find_those_of_any_latin_alphabet(visit, page_of):
    names = {
        "lodz": "Łódź",
        "tromso": "Tromsø",
        "giessen": "Gießen",
        "diyarbakir": "Diyarbak\u0131r",
    }
    names |= {"da nang": "Đà_Nẵng", "izmir": "İzmir", "ŁÓDŹ": "Łódź"}
    page = visit(page_of(io.StringIO(f"({','.join(sorted(set(names.values())))});")))
    for typed, name in names.items():
        page.fill("#search", typed)
        assert text_in(page, "#taxon-name") == name
