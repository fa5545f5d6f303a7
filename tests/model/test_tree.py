import doctest
import pickle
from dataclasses import replace

import numpy as np
import pytest

import phylohac as ph
from phylohac.draw.text import to_text
from phylohac.model import tree as module
from tests.analyse.trees import ladder, read, taxa

SOUND = {
    "names": [*"ABC"],
    "parent": [3, 3, 4, 4, -1],
    "length": [1, 1, 2, 1, None],
    "rooted": True,
}


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"names": "ABC"}, "a list"),
        ({"names": []}, "no taxa"),
        ({"names": ["A", "B", "A"]}, "duplicates of A"),
        ({"parent": []}, "parent"),
        ({"parent": [3, 3, 4, 4, 4]}, "end with -1"),
        ({"parent": [3, 3, 4, 3, -1]}, "node 3 is 3"),
        ({"parent": [1, 3, 4, 4, -1]}, "node 0 is 1"),
        ({"parent": [3, 3, 9, 4, -1]}, "node 2 is 9"),
        ({"parent": [4, 4, 4, 4, -1]}, "node 3 has none"),
        ({"parent": [3.5, 3, 4, 4, -1]}, "whole numbers"),
        ({"length": [1, 1]}, "length needs 5"),
        ({"length": None}, "length must be a flat list"),
        ({"length": list("abcde")}, "length must be a flat list"),
        ({"length": [1, np.inf, 1, 1, 1]}, "finite"),
        ({"support": [None, None, None, 101, None]}, "node 3 is 101"),
        ({"height": [0, 0]}, "height needs 5"),
        ({"tip_key": [0, 1]}, "tip_key needs 3"),
        ({"labels": {0: "x"}}, "inner nodes, 3 to 4"),
        ({"rooted": "no"}, "True or False"),
        ({"weight": -1}, "weight"),
    ],
)
def test_arguments_are_checked(wrong, message):
    with pytest.raises(ph.InputError, match=message):
        ph.Tree(**SOUND | wrong)


def test_the_caller_keeps_its_arrays():
    parent, length, labels = np.array(SOUND["parent"]), np.ones(5), {3: "x"}
    view = length[:]
    view.flags.writeable = False
    trees = [ph.Tree(("A", "B", "C"), parent, x, True, labels=labels) for x in (length, view)]
    parent[0], length[0], labels[3] = 4, 9, "y"
    for tree in trees:
        assert ph.to_newick(tree) == "((A:1,B:1)x:1,C:1):1;"
        assert not tree.length.flags.writeable


def test_a_tree_that_was_read_acts_as_any_other():
    tree = read("((Homo,Pan)90,Gorilla);")
    assert not tree.parent.flags.writeable
    assert replace(tree, name="apes").names is tree.names
    assert ph.to_newick(pickle.loads(pickle.dumps(tree))) == ph.to_newick(tree)
    assert ("Pan" in tree, "Pongo" in tree) == (True, False)


def test_a_small_tree_prints_its_drawing_and_a_large_one_its_first_names():
    tree = read("((Homo,Pan)90,Gorilla);")
    assert repr(tree) == str(tree) == f"<Tree rooted, 3 tips>\n{to_text(tree).rstrip()}"
    assert repr(ladder(taxa(99))) == "<Tree rooted, 99 tips> t1, t2, t3, t4, t5 and 94 more"


def test_the_docstring_s_example():
    assert doctest.testmod(module) == (0, 4)
