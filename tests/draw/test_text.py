from html import unescape

import phylohac as ph
from phylohac.draw.text import MOST_COLUMNS, to_text
from tests.analyse.trees import ladder, read, taxa
from tests.support import CASES


def test_a_cladogram_with_support_and_a_polytomy():
    assert to_text(read("((a,b,c)95,(d,e));")).splitlines() == [
        "   ┌──── a",
        "┌95┼──── b",
        "│  └──── c",
        "└──┬──── d",
        "   └──── e",
    ]


def test_branches_and_the_bar_have_one_scale():
    *lines, bar = to_text(read("((a:1,b:2):1,c:4);")).splitlines()
    assert [line.index(" ", line.rindex("─")) - 2 for line in lines] == [24, 36, 48]
    assert bar == "├───────────┤ 1"


def test_a_fork_stands_over_its_merge_distance():
    tree = ph.build_tree(ph.DistanceMatrix([2, 6, 6], ["a", "b", "c"]))
    first, *_, ruler, numbers = to_text(tree).splitlines()
    assert first.index("┬") == numbers.index("2")
    assert ruler[first.index("┬")] == "┬"
    assert numbers.split()[:4] == ["6", "4", "2", "0"]


def test_one_tip():
    assert to_text(read("a;")) == "── a\n"


def test_a_deep_tree_keeps_to_a_width():
    *lines, remark = to_text(ladder(taxa(3000))).splitlines()
    assert [line.split()[-1] for line in lines] == taxa(3000)
    assert max(map(len, lines)) < MOST_COLUMNS + 10
    assert "not to scale" in remark


def test_a_notebook_shows_names_as_text():
    tree = ph.build_tree(CASES / "awkward_names.csv")
    html = tree._repr_html_()
    assert "<b>" not in html
    assert all(f"─ {name}\n" in unescape(html) for name in tree.names)


def test_a_notebook_is_spared_a_large_tree():
    assert len(ladder(taxa(2000))._repr_html_()) < 200
