import numpy as np
import pytest

from phylohac.analyse.treesets.support import MEASURES, transfers, with_support
from phylohac.formats.trees.newick import parse_newick
from tests.analyse.trees import as_group, below, random_tree, taxa
from tests.support import expected


@pytest.mark.parametrize(("name", "column"), [("fbp", "felsenstein"), ("tbe", "tbe")])
def test_agrees_with_enumeration_and_phangorn(name, column, each_form):
    answers, measure = expected("compare")["consensus"], MEASURES[name]
    (tree,), others = parse_newick(answers["reference"]), parse_newick("".join(answers["trees"]))
    tree = with_support(tree, measure, measure.distances(tree, others), len(others))
    found = {
        as_group(clade, frozenset(tree.names), rooted=False): value
        for clade, value in zip(below(tree), tree.support, strict=True)
        if not np.isnan(value)
    }
    wanted = {frozenset(row["members"]): 100 * row[column] for row in answers["support"]}
    assert found == pytest.approx(wanted, abs=1e-12)


@pytest.mark.parametrize("seed", range(6))
def test_transfers_match_the_definition_with_polytomies(seed, each_form):
    n = 5 + 4 * seed
    tree, other = (random_tree(taxa(n), 2 * seed + k, widest=4) for k in range(2))
    found = transfers(tree, [other])
    for node, clade in list(enumerate(below(tree)))[n:-1]:
        apart = [len(clade ^ theirs) for theirs in below(other)[:-1]]
        assert found[node] == min(*apart, n - max(apart))
