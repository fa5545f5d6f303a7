from dataclasses import replace

import numpy as np
import pytest
from lxml import html

import phylohac as ph
from phylohac.analyse.compare.ranking import Ranking
from phylohac.draw.comparison_report import comparison_text
from phylohac.model.editing import prune
from tests.analyse.trees import moved, random_tree, read, taxa


def words_of(result):
    ranking = result if isinstance(result, Ranking) else Ranking([result])
    return " ".join(comparison_text(ranking).split())


def test_a_rogue_is_shown_with_its_place_in_each_tree():
    reference = read("((((A,X)88,B),C),(D,(E,(F,G))));")
    text = words_of(ph.compare(read("(((A,B),C),(D,(E,(F,(G,X)91))));"), reference))
    assert "The trees agree but for 1 taxon" in text
    assert "X 10 0 in the reference: A (support 88) in the tree: G (support 91)" in text
    assert "A and X 2 88 contradicted by G and X (support 91)" in text
    assert "G and X 2 91 contradicted by A and X (support 88)" in text


@pytest.mark.notes("unshared-taxa")
def test_the_ledger_is_spelled_out():
    tree, reference = "((a,B),(C,(D,Gorila)));", "((A,B),(C,(D,(Gorilla,Mus))));"
    text = words_of(ph.compare(read(tree), read(reference)))
    assert "On the 4 shared taxa, the trees are the same" in text
    assert "the tree was pruned from 5 and the reference was pruned from 6" in text
    assert "Only in the reference (2): Gorilla and Mus." in text
    assert "a = A" in text
    assert "Gorila ~ Gorilla" in text


@pytest.mark.notes("costly-measures")
def test_a_large_report_is_short_and_says_what_it_leaves_out():
    result = ph.compare(*(random_tree(taxa(6_000), seed) for seed in (1, 2)))
    assert len(comparison_text(Ranking([result])).splitlines()) < 60
    assert "differ widely" in result.verdict
    assert "left out unless --all-measures" in words_of(result)


def test_many_trees_are_ranked_and_their_clades_counted():
    reference = read("((((A,B),C),D),(E,F));")
    trees = ["((((A,C),B),D),(E,F));", "(((A,B,C),D),(E,F));", "(((A,B),C),D,(E,F));"]
    named = [replace(read(text), name=name) for text, name in zip(trees, "xyz", strict=True)]
    ranking = ph.compare_all(named, reference)
    assert ranking.ranks == [3, 2, 1]
    text = words_of(ranking)
    assert text.index("1 z") < text.index("2 y") < text.index("3 x")
    assert "A and B 2 1 of 3 x y" in text
    counts = {"recovered": 1, "unresolved": 1, "contradicted": 1, "decisive": 3}
    assert {
        "size": 2,
        "taxa": ["A", "B"],
        "label": None,
        "concordance": 100 / 3,
    } | counts in ranking.to_dict()["recovery"]


@pytest.mark.notes("uneven-taxa")
def test_the_report_on_many_trees_leads_with_the_clades():
    reference = random_tree(taxa(30), 1)
    trees = [prune(moved(reference, tip, 29 - tip), np.arange(tip % 3, 30)) for tip in range(14)]
    text = words_of(ph.compare_all(trees, reference))
    assert text.startswith("The reference's 28 clades in 14 trees: ")
    assert "counted over the trees that have a taxon from every subtree" in text
    assert "and 9 more; --format tsv" in text


def test_names_stay_text():
    names = ("<script>x</script>", "a&amp;b", "\x1b[31m", "D", "E")
    tree, reference = (replace(random_tree(taxa(5), s), names=names, name="<b>") for s in (1, 2))
    for result in ph.compare(tree, reference), ph.compare_all([tree, reference], reference):
        page = html.fromstring(result._repr_html_())
        assert not page.xpath("//script | //b")
        assert "<script>x</script>" in page.text_content()
        assert "\x1b" not in words_of(result)


def test_progress_covers_the_work_that_is_done_later():
    trees, calls = [random_tree(taxa(8), seed) for seed in range(3)], []
    ranking = ph.compare_all(trees, trees[0], progress=lambda *call: calls.append(call))
    ranking.to_dataframe()
    assert calls == [("Comparing", done, 3) for done in (1, 2, 3)]
