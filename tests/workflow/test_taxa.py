"""Choosing, renaming and adding the taxa of any input."""

from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import phylohac as ph

SEQUENCES = {"z9": "AAAAAAAAAA", "y8": "AAAAAAAAAC", "x7": "AAAAAAACCC", "w6": "AAAACCCCCC"}
PLACES = dict(zip(SEQUENCES, [0, 1, 3, 6], strict=True))
NEW = {"z9": "Ape", "y8": "Bat", "x7": "Cat", "w6": "Dog"}
SQUARE = pd.DataFrame({a: {b: abs(PLACES[a] - PLACES[b]) for b in PLACES} for a in PLACES})
TABLE = pd.DataFrame({"x": PLACES, "y": 0.0}).rename_axis("name")
FILES = {
    "alignment": (
        "".join(f">{n} {NEW[n]} gene\n{s}\n" for n, s in SEQUENCES.items()),
        "--model snps",
    ),
    "matrix": (SQUARE.to_csv(), ""),
    "table": (TABLE.to_csv(), "--metric manhattan"),
    "transposed": (TABLE.T.to_csv(), "--metric manhattan --transpose"),
}


def distances_in(result):
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(StringIO(result.stdout), sep="\t", index_col=0)


@pytest.fixture(params=FILES)
def dist(request, run):
    text, options = FILES[request.param]
    Path("input").write_text(text)
    Path("map.csv").write_text("".join(f"{old},{new}\n" for old, new in NEW.items()))
    return lambda *more: run("dist", "input", *options.split(), *more)


def test_a_map_renames_any_input(dist):
    assert distances_in(dist("--map", "map.csv")).equals(SQUARE.rename(index=NEW, columns=NEW))


def test_a_pattern_renames_any_input(dist):
    found = distances_in(dist("--name-pattern", r"([0-9])"))
    assert (list(found), found.to_numpy().tolist()) == ([*"9876"], SQUARE.to_numpy().tolist())


@pytest.mark.parametrize("name", ["y8", "Bat", "bat"])
def test_a_taxon_is_left_out_by_its_old_name_or_its_new(dist, name):
    assert list(distances_in(dist("--map", "map.csv", "--exclude", name))) == ["Ape", "Cat", "Dog"]


def test_lists_of_names(dist):
    Path("names.txt").write_bytes(b"\xef\xbb\xbfw6 \r\n\r\ny8\r\n")
    Path("empty.txt").touch()
    assert distances_in(dist("--keep-from", "names.txt")).equals(SQUARE.iloc[[1, 3], [1, 3]])
    assert distances_in(dist("--exclude-from", "names.txt")).equals(SQUARE.iloc[[0, 2], [0, 2]])
    assert distances_in(dist("--exclude-from", "empty.txt")).equals(SQUARE)
    assert "lists no name" in dist("--keep-from", "empty.txt").stderr
    assert "is an input" in dist("--keep-from", "names.txt", "-o", "names.txt").stderr


def test_an_unknown_name_and_a_clash_are_named(dist):
    assert "Eel" in dist("--keep", "Eel").stderr
    assert "repeat the option" in dist("--exclude", "z9,y8").stderr
    Path("map.csv").write_text("z9,Ape\ny8,Ape\n")
    assert "z9 and y8 would each be Ape" in dist("--map", "map.csv").stderr
    assert list(distances_in(dist("--map", "map.csv", "--exclude", "z9"))) == ["Ape", "x7", "w6"]


def test_a_pattern_sees_a_whole_header_and_names_what_it_misses():
    fasta = FILES["alignment"][0].replace(" Dog gene", "")
    with pytest.warns(ph.Note, match="left unchanged: w6"):
        alignment = ph.read_alignment(StringIO(fasta), name_pattern=r" (\S+)", exclude="Bat")
    assert alignment.names == ("Ape", "Cat", "w6")
    for pattern, cause in ("[", "no regular expression"), ("gene", "parenth"), ("(q)", "no name"):
        with pytest.raises(ph.InputError, match=cause):
            ph.read_alignment(StringIO(fasta), name_pattern=pattern)


def test_more_samples_are_added():
    old, new = (dict(list(SEQUENCES.items())[part]) for part in (slice(3), slice(3, None)))
    assert (np.asarray(ph.distances(old, add=new, model="snps")) == SQUARE).all(axis=None)
    joined = ph.distances(TABLE[:3], add=[TABLE[3:][["y", "x"]]], metric="manhattan")
    assert (np.asarray(joined) == SQUARE).all(axis=None)
    assert len(ph.read_trees("((a,b),c);", add=["(a,(b,c));"])) == 2


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (SEQUENCES, {"add": {"z9": "A" * 10}}, "duplicates of z9"),
        (SEQUENCES, {"add": {"v5": "ACGT"}}, "10 sites"),
        (SEQUENCES, {"add": "(a,b);"}, "same kind"),
        (SQUARE, {"add": SQUARE}, "cannot extend a matrix"),
        (TABLE, {"add": TABLE[["x"]], "metric": "manhattan"}, "only one table has y"),
    ],
)
def test_what_cannot_be_added(data, options, cause):
    with pytest.raises(ph.InputError, match=cause):
        ph.distances(data, **options)


def test_columns_from_a_file(tmp_path):
    (listed := tmp_path / "columns.txt").write_text("y\n")
    assert not np.asarray(ph.distances(TABLE, metric="manhattan", columns_from=listed)).any()


def test_trees_may_each_lack_a_taxon_that_is_left_out():
    trees = ph.read_trees(["((a,b),(c,d));", "((a,b),(c,e));"], exclude="d")
    assert list(map(ph.to_newick, trees)) == ["((a,b),c);", "((a,b),(c,e));"]


def test_convert_roots_before_it_prunes(run):
    tree = "(((a:1,b:1)40:1,c:1)90:1,d:1,(e:1,f:1)80:2);"
    words = "--outgroup", "a", "--exclude", "a", "--clade", "d", "--clade", "e", "--ladderize"
    assert run("convert", "-", *words, input=tree).stdout == "(d:1,(e:1,f:1)80:2);\n"
    collapsed = ph.read_tree(run("convert", "-", "--collapse", 85, input=tree).stdout)
    assert np.nansum(collapsed.support) == 90


def test_rename_keeps_every_distance():
    matrix = ph.rename(ph.DistanceMatrix(SQUARE), NEW)
    assert matrix.to_dataframe().equals(SQUARE.rename(index=NEW, columns=NEW).astype(float))
    assert ph.to_newick(ph.build_tree(matrix, "upgma")).startswith("(((Ape:0.5,Bat:0.5)")
    assert ph.rename(ph.Alignment(SEQUENCES), str.upper).names == ("Z9", "Y8", "X7", "W6")
    assert ph.rename("((a,b),c);", {"a": "x", "b": "y"}.get).names == ("x", "y", "c")
    for names, cause in ({"Eel": "x"}, "Eel"), ({"z9": "y8"}, "z9 and y8"):
        with pytest.raises(ph.InputError, match=cause):
            ph.rename(ph.Alignment(SEQUENCES), names)


@pytest.mark.parametrize("kind", [dict, pd.Series, lambda x: pd.Series(x, dtype="string")])
@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
def test_a_taxon_whose_new_name_is_missing_keeps_its_own(kind, gap):
    tree = ph.read_tree("(a,b,c);", map=kind({"a": "Ape", "b": gap, "c": "NA"}))
    assert tree.names == ("Ape", "b", "NA")


def test_a_series_may_not_give_a_taxon_two_new_names():
    with pytest.raises(ph.InputError, match="a has Ape and Ant"):
        ph.read_tree("(a,b,c);", map=pd.Series(["Ape", "Ant"], ["a", "a"]))
