import numpy as np
import pandas as pd
import pytest

import phylohac as ph
from tests.neighbours.samples import KINDS, as_sequences, descendants, rows_of, simulated

GENE = "ACGTTGCAAGCTTCGAGGATCCTAGACTGTCATGCAGTCA"


def changed(text, *sites):
    return "".join("ACGT"["TACG".index(x)] if at in sites else x for at, x in enumerate(text))


def part(text, start, stop):
    return "-" * start + text[start:stop] + "-" * (len(text) - stop)


def by_definition(square, compared, queries, collection, top, within):
    rows = []
    for i in queries:
        others = sorted((square[i, j], j) for j in collection if j != i)
        reach = min(others[:top][-1][0], np.inf if within is None else within)
        rows += [(f"s{i}", f"s{j}", d, compared[i, j]) for d, j in others if d <= reach]
    return rows


@pytest.mark.notes("no-neighbour", "nearest-by-gaps", "query-in-collection")
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("seed", "unknown"), [(1, 0), (2, 0.1)])
def test_neighbours_match_brute_force(each_way, kind, seed, unknown):
    data, options, square, compared = simulated(kind, 200, seed, unknown)
    rows = data.iloc if kind == "alleles" else data
    exact, everyone = np.unique(square)[3], range(200)
    queries, collection = range(0, 200, 3), [j for j in everyone if j % 3 or j % 2]
    for top, within in (1, None), (7, None), (None, exact), (2, exact), (500, None):
        found = ph.nearest(data, top=top, within=within, **options)
        assert rows_of(found) == by_definition(square, compared, everyone, everyone, top, within)
        found = ph.nearest(
            rows[list(queries)[::-1]], rows[collection], top=top, within=within, **options
        )
        assert rows_of(found) == by_definition(square, compared, queries, collection, top, within)
    assert each_way


def test_five_are_listed_by_default_and_a_matrix_has_nothing_compared():
    line = np.array([0, 1, 3, 7, 15, 31, 63])
    found = ph.nearest(ph.DistanceMatrix(abs(line[:, None] - line), list("abcdefg")))
    assert found[found.name == "c"].neighbour.tolist() == list("badef")
    assert found.compared.isna().all()


def test_features_keep_their_frames_labels_and_row_numbers_are_not_names():
    queries = pd.DataFrame({"x": [0.0, 4.0], "y": [0.0, 3.0]})
    collection = pd.DataFrame({"y": [0.0, 3.0, 9.0], "x": [0.0, 5.0, 9.0]})
    found = ph.nearest(queries, collection, top=1, metric="euclidean")
    assert rows_of(found.iloc[:, :3]) == [(0, 0, 0), (1, 1, 1)]


@pytest.mark.parametrize("model", ["snps", "p", "k80"])
def test_queries_that_share_no_site_do_not_stop_it(model):
    queries = {"left": part(GENE, 0, 20), "right": part(changed(GENE, 30), 20, 40)}
    collection = {"a": changed(GENE, 30, 3), "b": GENE, "c": changed(GENE, 1, 38)}
    found = ph.nearest(queries, collection, top=1, model=model)
    assert rows_of(found[["name", "neighbour", "compared"]]) == [
        ("left", "b", 20),
        ("right", "a", 20),
    ]


@pytest.mark.parametrize("model", ["snps", "p"])
def test_a_sliver_of_overlap_makes_no_nearest_neighbour(model):
    query = {"q": part(GENE, 0, 24)}
    collection = {"a": changed(GENE, 2), "b": changed(GENE, 3, 4), "end": part(GENE, 20, 40)}
    with pytest.warns(ph.Note, match=r"q and end: .* over 4 shared"):
        assert ph.nearest(query, collection, top=1, model=model).neighbour.tolist() == ["a"]
    found = ph.nearest(query, collection, top=1, model=model, min_coverage=0)
    assert rows_of(found) == [("q", "end", 0, 4)]


def test_a_short_query_is_compared_over_what_it_has():
    collection = {"a": changed(GENE, 2), "b": GENE, "c": changed(GENE, 3)}
    with pytest.warns(ph.Note, match="less than half the median"):
        found = ph.nearest({"q": part(GENE, 0, 8)}, collection, top=1, model="p")
    assert rows_of(found) == [("q", "b", 0, 8)]


def test_a_count_that_is_small_only_for_missing_data_is_pointed_out():
    collection = {"patchy": part(changed(GENE, 1, 2), 0, 22), "whole": changed(GENE, 1, 2, 3)}
    with pytest.warns(ph.Note, match="from patchy at 2 of 22, and from whole at 3 of 40"):
        ph.nearest({"q": GENE}, collection, model="snps")


def test_a_query_with_no_neighbour_is_named():
    collection = {"a": GENE, "b": changed(GENE, 1)}
    far = {"q": changed(GENE, *range(40)), "r": GENE}
    with pytest.warns(ph.Note, match="no neighbour at a distance that can be measured: q"):
        assert set(ph.nearest(far, collection, model="jc69").name) == {"r"}
    with pytest.warns(ph.Note, match="no neighbour within 3: q"):
        ph.nearest(far, collection, within=3, model="snps")


def test_a_namesake_is_the_query_itself_only_if_it_does_not_differ():
    collection = {"a": GENE, "b": changed(GENE, 1), "c": changed(GENE, 5, 6, 7)}
    with pytest.warns(ph.Note, match="already holds 1 query"):
        found = ph.nearest({"a": GENE}, collection, top=1, model="snps")
    assert rows_of(found) == [("a", "b", 1, 40)]
    with pytest.warns(ph.Note, match="taken as two samples"):
        found = ph.nearest({"a": changed(GENE, 9)}, collection, top=1, model="snps")
    assert rows_of(found) == [("a", "a", 1, 40)]


def test_renaming_and_leaving_out_apply_to_both():
    queries, collection = {"q": GENE, "a": GENE}, {"a": GENE, "b": changed(GENE, 1)}
    found = ph.nearest(queries, collection, model="snps", exclude="a", map={"q": "Q", "b": "B"})
    assert rows_of(found) == [("Q", "B", 1, 40)]
    with pytest.raises(ph.InputError, match="no query is left"):
        ph.nearest(queries, collection, model="snps", keep="b")


def test_complete_deletion_counts_the_sites_that_all_know():
    collection = {"a": part(GENE, 0, 35), "b": changed(GENE, 1)}
    found = ph.nearest({"q": part(GENE, 2, 40)}, collection, model="p", deletion="complete")
    assert found.compared.tolist() == [33, 33]


def test_the_same_for_any_number_of_threads(each_way):
    alignment = as_sequences(descendants(300, 100, 4, 3))
    assert ph.nearest(alignment, model="k80", threads=1).equals(
        ph.nearest(alignment, model="k80", threads=4)
    )


@pytest.mark.notes("no-metadata")
def test_the_command_adds_the_neighbours_metadata(run, tmp_path):
    (tmp_path / "known.fa").write_text(f">a\n{GENE}\n>b\n{changed(GENE, 1)}\n")
    (tmp_path / "about.csv").write_text("id,name,distance\na,=Gadus morhua,007\nz,x,1\n")
    words = "nearest - --collection known.fa --metadata about.csv --model snps"
    result = run(*words.split(), input=f">q\n{GENE}\n")
    assert result.stdout.splitlines() == [
        "name\tneighbour\tdistance\tcompared\tneighbour_name\tneighbour_distance",
        "q\ta\t0\t40\t'=Gadus morhua\t007",
        "q\tb\t1\t40\t\t",
    ]
    assert "no row for 1 neighbour: b" in result.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("q.fa --collection short.fa", "aligned with"),
        ("q.fa --collection m.csv", "m.csv: --collection is for sequences"),
        ("q.fa --collection short.fa -o short.fa", "this is an input"),
        ("- --collection -", "only once"),
        ("q.fa --top 0", "from 1"),
        ("q.fa --within -2", "not negative"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(run, tmp_path, words, cause):
    files = {"q.fa": f">q\n{GENE}\n", "short.fa": ">a\nACGT\n", "m.csv": ",a,b\na,0,1\nb,1,0\n"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    result = run("nearest", *words.split())
    assert result.exit_code
    assert cause in result.stderr
