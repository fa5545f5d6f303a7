from io import StringIO

import numpy as np
import pandas as pd
import pytest

import phylohac as ph
from phylohac.errors import muted
from tests.neighbours.samples import simulated

pytestmark = pytest.mark.notes("only-listed-taxa", "no-close-pair")


def cut(text, within=5, at=None, **options):
    at = within if at is None else at
    return ph.cut(StringIO(text), within=within, at=at, method="single", **options).to_dict()


@pytest.mark.parametrize("seed", [1, 2])
def test_our_list_gives_the_clusters_of_the_sequences(seed):
    alignment, options, _, _ = simulated("snps", 150, seed, 0.05)
    pairs, thresholds = ph.close_pairs(alignment, 3, **options), [3, 0, 1]
    found = ph.cut(pairs, within=3, at=thresholds, method="single")
    listed = sorted({*pairs.name_a, *pairs.name_b})
    assert len(listed) < len(alignment)
    with muted("tie"):
        tree = ph.build_tree(alignment[listed], method="single", **options)
    pd.testing.assert_frame_equal(found.sort_index(), ph.cut(tree, at=thresholds).sort_index())


@pytest.mark.parametrize("seed", range(4))
def test_any_order_direction_and_repetition_reads_as_the_filled_matrix(seed):
    rng = np.random.default_rng(seed)
    square = np.triu(rng.integers(9, size=(40, 40)), 1)
    ends = rng.integers(40, size=(70, 2))
    ends = np.concatenate([ends, ends[:20, ::-1], ends[10:30]])
    text = "".join(f"t{i} t{j} {max(square[i, j], square[j, i])}\n" for i, j in ends)
    with muted("filled"):
        assert cut(text, 8, 4) == ph.cut(StringIO(text), at=4, method="single", fill=99).to_dict()


def test_a_list_of_more_taxa_than_a_matrix_can_hold(monkeypatch):
    monkeypatch.setattr("phylohac.model.condensed.MAX_STORED_TAXA", 10)
    text = "".join(f"a{number}\tb{number}\t1\n" for number in range(50))
    assert len(set(cut(text).values())) == 50
    with pytest.raises(ph.InputError, match="within"):
        ph.cut(StringIO(text), at=1, method="single")


@pytest.mark.notes("similarities")
def test_similarities_are_converted_and_their_directions_averaged():
    text = "query\tref\tANI\na\ta\t100\na\tb\t94\nb\ta\t96\nb\tc\t94.9\nd\td\t100\n"
    assert cut(text, 0.1, 0.05) == {"a": 1, "b": 1, "c": 2, "d": 3}
    assert cut(text, 0.1, 0.05, symmetrize="min") == {"a": 1, "b": 2, "c": 3, "d": 4}
    with pytest.raises(ph.InputError, match="95% similarity"):
        cut(text, 95)


def test_taxa_are_renamed_and_left_out():
    text = "a,b,1\nb,c,1\nc,d,2\n"
    assert cut(text, exclude="b", map={"a": "z"}) == {"z": 2, "c": 1, "d": 1}


def test_a_pair_with_no_value_is_pointed_out():
    with pytest.warns(ph.Note, match="no value for 1 pair, such as b to c"):
        assert cut("a,b,1\nc,d,1\nb,c,NA\n") == {"a": 1, "b": 1, "c": 2, "d": 2}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b,1\nb,c,1\nb,a,4\n", "b to a is 4 and a to b is 1"),
        ("a,b,1\nc,b,1\nc,b,4\n", "c to b is listed twice"),
        ("a,b,1\nb,c,-2\nc,d,4\n", "negative, but b to c is -2"),
        ("a,b,1\nb,b,3\nc,d,4\n", "b to b is 3"),
        ("a,b,98.5\nb,c,99.1\nc,d,97\n", "look like similarities"),
        ("name_a\tname_b\tdistance\n", "no pair"),
        (",a,b\na,0,1\nb,1,0\n", "list of close pairs, which this is not"),
        (">a\nACGT\n>b\nACGA\n", "list of close pairs, which this is not"),
    ],
)
def test_a_list_is_checked_as_a_matrix_is(text, cause):
    with pytest.raises(ph.InputError, match=cause):
        cut(text)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-m single --at 5", "--within T -m single"),
        ("--within 5 -m single --at 6", "--at 6 needs every pair"),
        ("--within 5 --at 5", "give -m single"),
        ("--within 5 -m single -k 2", "--at 5 or less"),
        ("--within 5 -m single --at 5 --fill 9", "--fill needs a whole matrix"),
    ],
)
def test_the_command_refuses_what_a_list_cannot_tell(run, words, cause):
    result = run("cut", "-", *words.split(), input="a,b,1\nb,c,1\nd,e,4\n")
    assert result.exit_code
    assert cause in result.stderr


def test_the_command_cuts_and_summarises_a_list(run, tmp_path):
    words = "cut - --within 5 -m single --at 3 --summary summary.csv"
    result = run(*words.split(), input="d,e,4\na,b,1\nb,c,3\n")
    assert result.stdout == "name\tcluster\nd\t2\ne\t3\na\t1\nb\t1\nc\t1\n"
    assert "no close pair may not be in it" in result.stderr
    assert (tmp_path / "summary.csv").read_text() == "cluster,size\n1,3\n2,1\n3,1\n"
