import random
from collections import defaultdict
from itertools import combinations

import dendropy
import pytest
from dendropy.simulate import treesim

import phylohac as ph
from phylohac.analyse.treesets.species import mean_branch_counts
from phylohac.model.pooling import pool_of
from tests.analyse.trees import edges_between, groups_of, random_tree, taxa


def random_genes(names, seed, count):
    rng = random.Random(seed)
    sizes = [len(names), *(rng.randint(1, len(names)) for _ in range(count))]
    return [
        random_tree(rng.sample(names, size), rng.random(), widest=4, lone=0.2, rooted=size % 2 > 0)
        for size in sizes
    ]


@pytest.mark.parametrize("seed", range(12))
def test_distances_are_mean_branch_counts(seed, each_form):
    genes, counts = random_genes(taxa(4 + seed), seed, 8), defaultdict(list)
    for gene in genes:
        pairs = combinations(sorted(gene.names), 2)
        for pair, branches in zip(pairs, edges_between(gene, gene.names), strict=True):
            counts[pair].append(branches)
    matrix = mean_branch_counts(genes, pool_of([gene.names for gene in genes]))
    assert {pair: matrix[pair] for pair in counts} == {
        pair: sum(own) / len(own) for pair, own in counts.items()
    }


def test_the_order_of_genes_and_tips_does_not_matter():
    genes = random_genes(taxa(15), 1, 10)
    shuffled = [ph.ladderize(gene) for gene in genes[::-1]]
    assert ph.to_newick(ph.species_tree(genes)) == ph.to_newick(ph.species_tree(shuffled))


def test_one_gene_is_its_own_species_tree():
    gene = random_tree(taxa(40), 3)
    with pytest.warns(ph.Note, match="only one gene"):
        tree = ph.species_tree([gene])
    assert groups_of(tree, False) == groups_of(gene, False)
    assert not tree.rooted
    assert ":" not in ph.to_newick(tree)


def coalescent_genes(newick, count, rng):
    species = dendropy.Tree.get(data=newick, schema="newick", rooting="force-rooted")
    mapping = dendropy.TaxonNamespaceMapping.create_contained_taxon_mapping(
        species.taxon_namespace, 1, contained_taxon_label_fn=lambda taxon, _: taxon.label
    )
    for _ in range(count):
        gene = treesim.contained_coalescent_tree(species, mapping, rng=rng)
        yield ph.as_tree(gene.as_string("newick"))


@pytest.mark.notes("tie")
def test_it_converges_under_the_coalescent():
    """Branches of 0.1 coalescent units in a row: most gene trees are wrong in most splits."""
    left, right = "(((a:1,b:1):0.1,c:1.1):0.1,d:1.2)", "(((e:1,f:1):0.1,(g:1,h:1):0.1):0.1,i:1.2)"
    newick = f"({left}:0.1,{right}:0.1);"
    rng = random.Random(1)
    genes = [
        ph.prune(gene, drop=rng.sample(sorted(gene.names), at % 2))
        for at, gene in enumerate(coalescent_genes(newick, 2_000, rng))
    ]
    errors = [
        sum(ph.compare(ph.species_tree(genes[at : at + size]), newick).rf for at in starts)
        / len(starts)
        for size, starts in [(4, range(0, 40, 4)), (40, range(0, 400, 40)), (2_000, [0])]
    ]
    assert errors[0] > errors[1] > errors[2] == 0


def test_two_taxa_without_a_gene_in_common_are_named():
    genes = ["((a,b),c,d);", "((a,b),c,e);"]
    with pytest.raises(ph.InputError, match="1 pair has none: d and e"):
        ph.species_tree(genes)
    assert len(ph.species_tree(genes, exclude="e")) == 4


@pytest.mark.notes("respelled")
def test_spellings_are_one_taxon_unless_a_gene_has_both():
    pool = pool_of([["Pan paniscus", "x", "X"], ["Pan_paniscus", "x"], ["Pan_paniscus", "X"]])
    assert pool.names == ("Pan_paniscus", "X", "x")
    assert [places.tolist() for places in pool.places] == [[0, 2, 1], [0, 2], [0, 1]]


@pytest.mark.parametrize(
    ("genes", "message"),
    [
        (["[&W 0.9] (a,b,c);", "[&W 0.1] (a,b,c);"], "have weights"),
        (["(a,b);"], "needs 3 taxa"),
        ([], "has none"),
    ],
)
def test_refusals(genes, message):
    with pytest.raises(ph.InputError, match=message):
        ph.species_tree(genes)
