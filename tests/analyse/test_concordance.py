"""Concordance and the recovery table, against their definitions and against IQ-TREE."""

import random

import numpy as np
import pytest

import phylohac as ph
from phylohac.analyse.compare.conflicts import STATUSES
from phylohac.analyse.compare.recovery import NOT_JUDGED
from tests.analyse.trees import (
    as_group,
    below,
    conflict,
    groups_of,
    ladder,
    moved,
    random_tree,
    read,
    taxa,
)
from tests.support import expected

pytestmark = pytest.mark.notes("unshared-taxa", "pruned-taxa", "uneven-taxa")


def genes_near(tree, seed, count=12, widest=3):
    """Some are the tree with a taxon moved, and some are random. Each has its own taxa."""
    rng, genes = random.Random(seed), []
    for _ in range(count):
        gene = moved(tree, *rng.sample(range(len(tree)), 2))
        if rng.random() < 0.3:
            gene = random_tree([*tree.names, "other"], rng.random(), widest=widest)
        kept = rng.sample(tree.names, rng.randint(4, len(tree)))
        kept += ["other"] * ("other" in gene)
        genes.append(ph.prune(gene, keep=kept).changed(rooted=rng.random() < 0.7))
    return genes


def largest_within(side, sides):
    parts = [other for other in sides if other < side]
    return [part for part in parts if not any(part < other for other in parts)]


def subtrees_next_to(clade, tree, among, rooted):
    """A root stands as one more tip."""
    everything = among | {"root"} if rooted else among
    sides = {members & among for members in below(tree)}
    sides = (sides | {everything - side for side in sides}) - {frozenset(), everything}
    return [part for side in (clade, everything - clade) for part in largest_within(side, sides)]


def judgement(clade, tree, among, gene, rooted):
    """The status of a clade of `tree` in a gene tree, or None if that cannot decide it."""
    own = among & set(gene.names)
    if not rooted and min(len(clade), len(among - clade)) < 2:
        return None
    parts = subtrees_next_to(clade, tree, among, rooted)
    if not all(part & own or part == {"root"} for part in parts):
        return None
    group, groups = as_group(clade, own, rooted), groups_of(gene, rooted, own)
    if group in groups:
        return "recovered"
    return "contradicted" if any(conflict(group, other) for other in groups) else "unresolved"


@pytest.mark.parametrize("seed", range(25))
def test_support_follows_the_definition(seed, each_form):
    plain = random_tree(taxa(5 + seed % 7), seed, widest=2 + seed % 2)
    genes = genes_near(plain, seed)
    genes.append(random_tree(plain.names[:3], seed, lone=0.3))
    tree = plain if seed % 3 else random_tree(plain.names, seed, widest=3, lone=0.3)
    tree, among = tree.changed(rooted=seed % 4 < 2), frozenset(tree.names)
    support = ph.add_support(tree, genes).support
    for clade, value in zip(below(tree), support, strict=True):
        found = [judgement(clade, tree, among, gene, False) for gene in genes]
        decisive = len(found) - found.count(None)
        wanted = 100 * found.count("recovered") / decisive if decisive else np.nan
        assert value == pytest.approx(wanted, nan_ok=True)
    table = ph.concordance(tree, genes)
    listed = [as_group(names.split(", "), among, False) for names in table["taxa"]]
    assert sorted(map(sorted, listed)) == sorted(map(sorted, groups_of(tree, False)))
    for row, split in zip(table.itertuples(), listed, strict=True):
        found = [judgement(split, tree, among, gene, False) for gene in genes]
        assert (row.decisive, row.concordant) == (
            len(found) - found.count(None),
            found.count("recovered"),
        )


@pytest.mark.parametrize("seed", range(40))
def test_the_recovery_table_follows_the_definition(seed):
    reference = random_tree(taxa(6 + seed % 7), seed, widest=2 + seed % 2, rooted=seed % 3 > 0)
    if seed % 5 == 0:
        reference = reference.changed(
            labels={x: f"c{x}" for x in range(len(reference), reference.root)}
        )
    genes = genes_near(reference, seed, count=2 + seed % 9)
    among = frozenset(reference.names) & {name for gene in genes for name in gene.names}
    recovery = ph.compare_all(genes, reference).recovery
    clades = [frozenset(recovery.clade(at).taxa) for at in range(recovery.status.shape[1])]
    rooted = recovery.side.rooted
    assert {as_group(x, among, rooted) for x in clades} == groups_of(reference, rooted, among)
    for gene, row in zip(genes, recovery.status.tolist(), strict=True):
        assert [None if code == NOT_JUDGED else STATUSES[code] for code in row] == [
            judgement(clade, reference, among, gene, gene.rooted and reference.rooted)
            for clade in clades
        ]


def test_the_counts_are_iq_tree_s():
    answers = expected("concordance")
    tree, among = read(answers["tree"]), frozenset(read(answers["tree"]).names)
    wanted = {
        as_group(branch["taxa"], among, False): (branch["decisive"], branch["concordant"])
        for branch in answers["branches"]
    }
    table = ph.concordance(tree, answers["genes"])
    assert wanted == {
        as_group(row.taxa.split(", "), among, False): (row.decisive, row.concordant)
        for row in table.itertuples()
    }
    records = ph.compare_all(answers["genes"], tree, rooted=False).to_dict()["recovery"]
    assert wanted == {
        as_group(row["taxa"], among, False): (row["decisive"], row["recovered"]) for row in records
    }


def test_on_whole_trees_it_is_felsenstein_s_proportion():
    trees = [random_tree(taxa(7), seed, rooted=False) for seed in range(30)]
    greedy = ph.consensus(trees, 0)
    np.testing.assert_allclose(ph.add_support(greedy, trees).support, greedy.support)


def test_trees_count_by_their_weight():
    genes = ["[&W 0.75] ((a,b),c,d);", "[&W 0.25] ((a,c),b,d);"]
    assert ph.to_newick(ph.add_support("((a,b),c,d);", genes)) == "((a,b)75,c,d);"


def test_old_support_goes_and_names_stay():
    genes = ["((a,b),c,(d,e));"]
    assert (
        ph.to_newick(ph.add_support("((a,b)1/2/3,c,(d,e)4/5/6);", genes))
        == "((a,b)100,c,(d,e)100);"
    )
    assert ph.add_support("((a,b)Apes,c,(d,e));", genes).labels == {5: "Apes"}


@pytest.mark.notes("zero-branches")
def test_a_branch_of_no_length_is_no_evidence():
    genes = ["((a:1,b:1):0,c:1,d:1);", "((a:1,b:1):1,c:1,d:1);"]
    for keep_zero, support in (False, 50), (True, 100):
        assert ph.concordance("((a,b),c,d);", genes, keep_zero=keep_zero)["support"][0] == support


def test_other_names_are_an_error():
    with pytest.raises(ph.InputError, match="have none of those"):
        ph.add_support("((a,b),c,d);", "((e,f),g,h);")


def test_a_ladder_of_100_000_tips():
    tree = ladder(taxa(100_000))
    support = ph.add_support(tree, [tree, ph.prune(tree, drop="t500")]).support
    assert np.count_nonzero(support == 100) == 99_997


@pytest.mark.notes("small-trees")
def test_a_gene_with_too_few_taxa_is_passed_over():
    genes = ["((a,b),c,(d,e));", "(a,b,c);", "((a,c),b,d);"]
    assert [each.name for each in ph.compare_all(genes, genes[0])] == ["1", "3"]
    with pytest.raises(ph.InputError, match="4 shared taxa"):
        ph.compare_all([genes[0], "((v,w),x,y);"], genes[0])


def test_only_taxa_in_no_tree_are_said_to_be_left_out():
    genes = ["((a,b),c,d);", "((b,c),d,e);"]
    with pytest.warns(ph.Note) as notes:
        ph.compare_all(genes, "((a,b),c,(d,(e,f)));")
    assert [str(each.message) for each in notes] == [
        "the comparison leaves out 1 taxon that no tree has: f.",
        "the trees differ in their taxa, so each is compared on its own 4.",
    ]


@pytest.mark.notes("zero-branches")
@pytest.mark.parametrize(("flags", "support"), [([], 100), (["--no-negative"], 0)])
def test_a_negative_branch_gives_support_unless_it_is_set_to_zero(run, tmp_path, flags, support):
    (tmp_path / "tree.nwk").write_text("((a,b),(c,d),(e,f));")
    (tmp_path / "genes.nwk").write_text("((a:1,b:1):-0.1,(c:1,d:1):1,(e:1,f:1):1);")
    assert (
        f"(a,b){support},"
        in run("convert", "tree.nwk", "--support-from", "genes.nwk", *flags).stdout
    )
