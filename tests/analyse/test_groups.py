"""Every value of `groups`, against its definition."""

import csv
import re
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

import phylohac as ph
from phylohac.errors import UsageError, recorded
from tests.support import DATASETS

SEEDS = st.integers(0, 10**6)
BARCODES, LABELS = DATASETS / "barcodes.fasta", DATASETS / "barcodes_metadata.tsv"


@pytest.fixture(autouse=True)
def notes():
    with recorded(passed_on=False) as said:
        yield said


def text_of(notes, code):
    return next(said.message for said in reversed(notes) if said.code == code)


def specimens(rng):
    """Points on a small grid, so with ties, in groups that overlap and that may be one specimen."""
    n = rng.integers(1, 15)
    labels = rng.integers(rng.integers(1, 6), size=n)
    points = rng.integers(12, size=(5, 2))[labels] + rng.integers(3, size=(n, 2))
    names = [f"s{i:02}" for i in rng.permutation(n)]
    square = pd.DataFrame(np.abs(points[:, None] - points).sum(axis=2), names, names)
    return square, pd.Series([f"g{label}" for label in labels], names)


def matches_at(square, species, threshold):
    clusters = pd.Series(connected_components(square.to_numpy() <= threshold)[1], square.index)
    for group, own in clusters.groupby(species):
        is_shared = (species[clusters.isin(own)] != group).any()
        kinds = [["match", "merge"], ["split", "mixture"]]
        yield group, (own.nunique(), kinds[own.nunique() > 1][bool(is_shared)])


@given(SEEDS, st.integers(0, 6))
def test_distances_and_matches(each_form, seed, threshold):
    square, species = specimens(np.random.default_rng(seed))
    table = ph.groups(square, species, at=threshold)
    means, rows = ph.group_distances(square, species), ph.group_specimens(square, species)
    assert sorted(table.index) == sorted(set(species))
    assert table["gap"].dropna().is_monotonic_increasing
    for group, match in matches_at(square, species, threshold):
        own, others = species.index[species == group], species.index[species != group]
        within = pd.Series([square.at[pair] for pair in combinations(own, 2)], dtype=float)
        least, nearest = min(
            ((square.at[a, b], b) for a, b in product(own, others)), default=(np.nan, "")
        )
        row = table.loc[group]
        numbers = row[["size", "mean_within", "max_within", "min_between", "gap"]].tolist()
        wanted = [len(own), within.mean(), within.max(), least, least - within.max()]
        assert numbers == pytest.approx(wanted, nan_ok=True)
        assert row["nearest_group"] == species.get(nearest)
        assert (row["clusters"], row["match"]) == match
        for other in set(species) - {group}:
            block = square.loc[own, species == other].to_numpy()
            assert means[group, other] == pytest.approx(block.mean())
        for name in own if len(others) else ():
            found = tuple(rows.loc[name, ["min_between", "nearest_outsider"]])
            assert found == min((square.at[name, b], b) for b in others)


@given(SEEDS)
def test_no_threshold_matches_more_groups_than_the_one_advised(seed):
    square, species = specimens(np.random.default_rng(seed))
    with recorded(passed_on=False) as notes:
        ph.groups(square, species)
    counts = {
        at: sum(kind == "match" for _, (_, kind) in matches_at(square, species, at))
        for at in range(square.max().max() + 1)
    }
    text = text_of(notes, "groups-summary")
    if not max(counts.values()) or species.nunique() == 1:
        assert "--at" not in text
        return
    low, high, at = map(
        float, re.search(r"from (\d+) up to (\d+), such as --at (.+)\.", text).groups()
    )
    assert f"a cluster, {max(counts.values())}, at" in text
    assert {counts[step] for step in range(int(low), int(high))} == {max(counts.values())}
    assert max(counts.get(low - 1, 0), counts[high]) < max(counts.values())
    assert low <= at < high
    assert at == int(at)


def tree_with_polytomies(rng, names):
    """Its Newick, and the tips under each inner node, child by child."""
    parts, forks = [(f"{name}:1", frozenset([name])) for name in names], []
    while len(parts) > 1:
        width = min(len(parts), rng.choice([2, 2, 3, 4]))
        at = rng.integers(len(parts) - width + 1)
        texts, children = zip(*parts[at : at + width], strict=True)
        parts[at : at + width] = [(f"({','.join(texts)}):1", frozenset().union(*children))]
        forks.append(children)
    return parts[0][0].removesuffix(":1") + ";", forks


@pytest.mark.parametrize("rooted", [True, False])
@given(SEEDS)
def test_monophyly_and_intruders(rooted, seed):
    rng = np.random.default_rng(seed)
    for _ in range(4):
        names = [f"s{i:02}" for i in rng.permutation(rng.integers(3, 13))]
        labels = np.cumsum(rng.random(len(names)) < 0.35) % 4
        species, everyone = pd.Series([f"g{label}" for label in labels], names), frozenset(names)
        newick, forks = tree_with_polytomies(rng, names)
        if not rooted:
            forks = [(*children, everyone.difference(*children)) for children in forks]
        clades = {everyone, *(child for children in forks for child in children)}
        clades |= set() if rooted else {everyone - clade for clade in clades}
        table = ph.groups(ph.as_tree(newick).changed(rooted=rooted), species)
        for group, row in table.astype(object).fillna("").iterrows():
            own = frozenset(species.index[species == group])
            is_open = any(own == frozenset().union(*filter(own.issuperset, f)) for f in forks)
            verdict = "yes" if own in clades else "unresolved" if is_open else "no"
            assert row["monophyletic"] == verdict
            holder = own.union(filter(None, row["intruders"].split(", ")))
            assert holder in clades
            assert len(holder) == min(len(clade) for clade in clades if own <= clade)


@given(SEEDS)
def test_the_order_of_rows_plays_no_part(seed):
    rng = np.random.default_rng(seed)
    square, species = specimens(rng)
    order = rng.permutation(square.index)
    for call in ph.groups, ph.group_specimens:
        assert call(square, species).equals(call(square.loc[order, order], species[::-1]))


def test_species_that_share_a_haplotype_are_unresolved():
    sequences = {"a1": "AAAAAA", "a2": "AAAAAA", "b1": "AAAAAA", "c1": "CCCAAA", "c2": "CCCCAA"}
    table = ph.groups(sequences, group_pattern="(.)", model="p")
    assert table["monophyletic"].to_dict() == {"a": "unresolved", "c": "yes", "b": "yes"}


@given(SEEDS)
def test_the_mislabelled_are_named_and_their_neighbours_are_not(seed):
    rng = np.random.default_rng(seed)
    truth = np.repeat(np.arange(8), [7, 7, 7, 4, 2, 1, 1, 5])
    points = pd.DataFrame(np.eye(8)[truth] * rng.uniform(30, 60, 8) + rng.random((len(truth), 8)))
    labels = truth.copy()
    labels[[0, 1, 7]] = 2, 2, 5  # Two go wrong alike, and one makes a pair with a lone specimen.
    rows = ph.group_specimens(points, pd.Series(labels).rename_axis("name"), metric="euclidean")
    found = rows["lies_with"].dropna()
    assert found.to_dict() == {0: "0", 1: "0", 7: "1"}
    assert list(rows.index[:3]) == list(found.index)


def test_the_example_leads_with_its_mislabelled_specimen(notes):
    table = ph.groups(BARCODES, LABELS, at=0.02)
    assert list(table.index[:2]) == ["Species_G", "Species_B"]
    assert table.loc["Species_B", "intruders"] == "sim_10"
    assert "sim_10 is 0.1071 from its own Species_G" in text_of(notes, "strays")
    assert "left out: sim_06." in text_of(notes, "no-group")
    assert list(ph.group_specimens(BARCODES, LABELS).index[:2]) == ["sim_10", "sim_06"]
    assert table.equals(ph.groups(BARCODES, group_pattern=r"(Species_\w+)", at=0.02))


def test_a_study_too_large_for_a_matrix_is_judged_on_the_bme_tree_and_says_so(notes, monkeypatch):
    by_nj = ph.groups(BARCODES, LABELS, at=0.02)
    monkeypatch.setattr("phylohac.model.distances.MOST_TAXA_WITH_A_MATRIX", 10)
    monkeypatch.setattr("phylohac.analyse.clusters.separation.CELLS_A_TASK", 10)
    assert by_nj.equals(ph.groups(BARCODES, LABELS, at=0.02, method="nj"))
    by_bme = ph.groups(BARCODES, LABELS, at=0.02, method="bme")
    assert "groups-by-bme" not in [each.code for each in notes]
    monkeypatch.delattr("phylohac.measure.computed.Computed.condensed")
    assert by_bme.equals(ph.groups(BARCODES, LABELS, at=0.02))
    assert [each.routine for each in notes if each.code == "groups-by-bme"] == [False]


def test_a_wide_gap_does_not_make_a_clade():
    matrix = ph.cophenetic("((a1:1,b:20):1,(a2:1,c:20):1);")
    row = ph.groups(matrix, group_pattern="(.)").loc["a"]
    assert (row["max_within"], row["min_between"], row["monophyletic"]) == (4, 21, "no")


def test_another_tree_judges_monophyly():
    matrix = ph.cophenetic("((a1:1,a2:1):5,(b1:1,b2:1):5);")
    table = ph.groups(matrix, group_pattern="(.)", tree="(x,(a1,(a2,(b1,b2))));", outgroup="x")
    assert table["monophyletic"].to_dict() == {"a": "no", "b": "yes"}
    with pytest.raises(ph.InputError, match="lacks b2"):
        ph.groups(matrix, group_pattern="(.)", tree="(a1,a2,b1);")


def test_an_outgroup_needs_no_group():
    matrix = ph.cophenetic("(x:9,(a1:1,(a2:1,(b1:1,b2:1):1):1):1);")
    table = ph.groups(matrix, group_pattern="([ab])", outgroup="x")
    assert table["monophyletic"].to_dict() == {"a": "no", "b": "yes"}


def test_groups_spelt_two_ways_are_pointed_out(notes):
    ph.groups("(a:1,b:1,c:1);", {"a": "Homo sapiens", "b": "Homo_sapiens", "c": "Pan"})
    assert "'Homo sapiens' / 'Homo_sapiens'" in text_of(notes, "groups-alike")


def test_the_names_may_be_in_any_one_column():
    table = pd.DataFrame({"species": list("AAB"), "gbAccession": list("xyz"), "length": 658})
    assert ph.groups("(x:1,y:1,z:1);", table, by="species")["size"].tolist() == [2, 1]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"group_pattern": "."},
        {"group_pattern": "(.)", "by": "species"},
        {"group_pattern": "(.)", "metadata": LABELS},
        {"group_pattern": "(.)", "at": [1, 2]},
        {"group_pattern": "(.)", "method": "nj", "tree": "(a,b);"},
    ],
)
def test_bad_requests_are_refused_before_reading(options):
    with pytest.raises(UsageError):
        ph.groups("absent.fasta", **options)


@pytest.mark.notes("default-model", "no-group", "strays", "groups-summary")
def test_the_command_writes_what_python_gives(run):
    files = "-o", "groups.csv", "--between", "means.phy", "--specimens", "specimens.tsv"
    assert run("groups", BARCODES, "--metadata", LABELS, "--by", "species", *files).exit_code == 0
    written = pd.read_csv("groups.csv", index_col=0)
    pd.testing.assert_frame_equal(written, ph.groups(BARCODES, LABELS))
    assert (
        np.asarray(ph.read_distances("means.phy"))
        == np.asarray(ph.group_distances(BARCODES, LABELS))
    ).all()
    assert len(pd.read_table("specimens.tsv")) == 54


def test_the_figure_names_the_groups_and_the_mislabelled():
    from matplotlib.text import Text

    figure = ph.plot(BARCODES, kind="gap", metadata=LABELS, by="species", at=0.02)
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()[:2]] == [
        "Species_G (8)",
        "Species_B (7)",
    ]
    assert any("mislabelled: sim_10" in text.get_text() for text in figure.findobj(Text))


def test_a_negative_branch_is_no_evidence_of_a_clade():
    tree = "((a1:1,a2:1):-0.01,(b1:1,b2:1):1,(c1:1,c2:1):1);"
    table = ph.groups(tree, group_pattern="(.)")
    assert table["monophyletic"].to_dict() == {"a": "unresolved", "b": "yes", "c": "yes"}


@given(SEEDS, st.sampled_from(["nj", "bme", "centroid"]), st.booleans())
def test_monophyly_is_that_of_the_tree_without_negative_lengths(seed, method, midpoint):
    square, species = specimens(np.random.default_rng(seed))
    options = {"method": method, "midpoint": midpoint and len(square) > 2}
    assert ph.groups(square, species, **options).equals(
        ph.groups(square, species, no_negative=True, **options)
    )


def test_a_group_of_two_lineages_is_named_though_no_member_is_a_stray(notes):
    places = pd.DataFrame({"x": [0, 0, 0, 90, 90, 91, 150, 150, 150]})
    rows = ph.group_specimens(places, pd.Series([*"aaaaabbbb"]), metric="manhattan")
    assert rows["lies_with"].isna().all()
    assert list(rows.index[:3]) == [3, 4, 5]
    ph.groups(places, pd.Series([*"aaaaabbbb"]), metric="manhattan")
    assert text_of(notes, "groups-summary").splitlines()[1:3] == [
        "No gap in a: 3 is up to 90 from its own, and 1 from b.",
        "No gap in b: 5 is up to 59 from its own, and 1 from a.",
    ]


def test_lone_groups_and_specimens_come_narrowest_first():
    places = pd.DataFrame({"x": [50, 20, 21.5, 0, 1, 3.5]}, ["a1", "b1", "b2", "c1", "c2", "d1"])
    options = {"metric": "manhattan", "group_pattern": "(.)"}
    assert list(ph.groups(places, **options).index) == ["c", "b", "d", "a"]
    assert list(ph.group_specimens(places, **options).index) == ["c2", "c1", "b1", "b2", "d1", "a1"]


def test_the_advised_range_is_rounded_inwards(notes):
    places = pd.DataFrame({"x": [0, 0.00800017, 0.02572917]}, ["a1", "a2", "b1"])
    ph.groups(places, metric="manhattan", group_pattern="(.)")
    assert "from 0.008001 up to 0.01772," in text_of(notes, "groups-summary")


def test_a_cell_of_names_can_be_split_though_they_hold_commas():
    species = {"a1": "a", "a2": "a", "x,1": "b", 'y"2': "b", "z": "b"}
    tree = ph.as_tree("(a1:1,(('x,1':1,'y\"2':1):1,(z:1,a2:1):1):1);").changed(rooted=True)
    cell = ph.groups(tree, species).loc["a", "intruders"]
    assert next(csv.reader([cell], skipinitialspace=True)) == ["x,1", 'y"2', "z"]
