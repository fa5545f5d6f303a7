from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phylohac as ph
from phylohac.draw.untangle import tangle_of
from tests.analyse.trees import below, random_tree, read, taxa
from tests.support import CASES


def tangled(tree, reference):
    return tangle_of(ph.compare(tree, reference), ("left", "right"))


@given(st.integers(4, 40), st.integers(0, 10**6), st.booleans())
def test_a_tree_and_its_shuffled_self_do_not_cross(n, seed, rooted):
    tree = random_tree(taxa(n), seed, widest=3)
    shuffled = replace(tree, tip_key=np.random.default_rng(seed).permutation(n), rooted=rooted)
    tangle = tangled(shuffled, tree)
    assert tangle.links.tolist() == list(range(n))
    assert not any(half.conflicts.any() for half in tangle.halves)


@given(st.integers(4, 20), st.integers())
def test_links_join_namesakes_and_conflicts_follow_the_definition(n, seed):
    tangle = tangled(*(random_tree(taxa(n), seed + at, widest=3) for at in range(2)))
    left, right = tangle.halves
    assert [right.placed.names[row] for row in tangle.links] == left.placed.names
    for half, other in (left, right), (right, left):
        opposite = below(other.placed.tree)
        for clade, marked in zip(below(half.placed.tree), half.conflicts, strict=True):
            rows = [half.placed.names.index(name) for name in clade]
            assert max(rows) - min(rows) == len(rows) - 1
            assert marked == any(
                clade & them and clade - them and them - clade for them in opposite
            )


@pytest.mark.notes("unshared-taxa")
def test_each_side_keeps_its_spelling_and_the_caption_counts_absent_taxa():
    tangle = tangled(
        *(ph.read_tree(CASES / f"{name}.nwk") for name in ("other_tips", "rooted_here"))
    )
    assert "a" in tangle.halves[0].placed.names
    assert "A" in tangle.halves[1].placed.names
    assert "in one tree only" in tangle.caption[-1]


def test_one_moved_taxon_is_all_that_crosses():
    tangle = tangled(read("(((a,x),b),((c,d),(e,f)));"), read("((f,e),(d,c),x,(b,a));"))
    names = tangle.halves[0].placed.names
    others = [row for name, row in zip(names, tangle.links, strict=True) if name != "x"]
    assert others == sorted(others)


@pytest.mark.parametrize("mark", ["", "[&U]"])
def test_each_half_keeps_its_support_on_its_split(mark):
    tree = read(f"{mark}(((a,b)91,c)62,(d,e)73,f);")
    reference = read("((((a,c)55,b)84,d),(e,f));")
    halves = tangled(tree, reference).halves
    for half, expected in zip(
        halves, [{"91": "ab", "62": "abc", "73": "de"}, {"55": "ac", "84": "abc"}], strict=True
    ):
        names = below(half.placed.tree)
        assert set(half.support.values()) == set(expected)
        for node, text in half.support.items():
            assert set(expected[text]) in (set(names[node]), set("abcdef") - set(names[node]))
