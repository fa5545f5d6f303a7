"""A damaged file of any format gives a result or an InputError."""

import io
import random
from contextlib import suppress

import pytest

import phylohac as ph
from tests.formats.phylo import AWKWARD, decorated_tree, facts, written
from tests.formats.test_alignment_files import SPELLINGS
from tests.formats.test_distance_files import FORMATS
from tests.formats.test_distance_files import written as matrix_text
from tests.formats.test_nexus_and_mega import MEGA, nexus
from tests.formats.test_phylip_matrix import phylip_text
from tests.formats.test_table import PRIMATES, table_text

FRAGMENTS = [*"()[]{}'\",:;=#>!<&/\\.-e0 \t\n\0é²", "", "''", "1e999", "9" * 30, "end;", "[&U]"]


def samples():
    """Pairs of a reader and a valid file."""
    trees = [decorated_tree(AWKWARD[:4], seed) for seed in (2, 3)]
    four, frame = ph.DistanceMatrix([1, 2.5, 3, 4, 5e-3, 6], AWKWARD[:4]), PRIMATES.iloc[:4, :4]
    matrices = [
        nexus("", "a 0\nb 1 0\nc 2 4 0\nd 3 5 6 0"),
        nexus("interleave triangle=both nodiagonal", "a 1\nb 1\nc 2 4 6\nd 3 5 6\na 2 3\nb 4 5"),
        MEGA.format("NTaxa=4", "[1]\n[2] 1\n[3] 2 4\n[4] 3 5 6"),
        *(matrix_text(four, format) for format in FORMATS),
        table_text(frame, "lower", ";", header=False).replace("0.", "0,"),
        table_text(frame, "upper padded", ","),
        phylip_text(frame, "lower", "{:10.10}", wrap=2),
        "a\tb\t99.1\t12\t15\nb\ta\t98.9\t12\t15\na\tc\t85\t9\t15\nc\tb\t80\t7\t15\n",
    ]
    return [
        *((ph.read_trees, written(trees, x)) for x in ("newick", "nexus", "phyloxml")),
        (ph.read_trees, "title\n((A:1,B:2.5e-3)0.9:1[&&NHX:B=9],'C''s':[x]3)r;\n(A,(B,'C''s'));"),
        *((ph.read_alignment, text) for text in SPELLINGS.values()),
        *((ph.read_distances, text) for text in matrices),
    ]


def damaged(text, rng):
    for _ in range(rng.randint(1, 3)):
        at, other = (rng.randint(0, len(text)) for _ in range(2))
        new = rng.choice(FRAGMENTS) if rng.random() < 0.7 else text[other : other + 20]
        text = text[:at] + new + text[at + rng.choice([0, 0, 1, 1, 5, len(text)]) :]
    return text


def check(read, text):
    with suppress(ph.InputError):
        result = read(io.StringIO(text))
        if read is ph.read_trees:
            again = ph.read_trees(io.StringIO(written(result, "newick")))
            assert list(map(facts, again)) == list(map(facts, result))


@pytest.mark.notes("footnotes", "similarities")
@pytest.mark.notes("dots", "first-of-several", "header-names", "long-names", "titles")
def test_damage():
    rng = random.Random(1)
    for read, text in samples():
        for _ in range(60 if read is ph.read_trees else 20):
            check(read, damaged(text, rng))


def test_a_feature_table_of_a_header_alone():
    with pytest.raises(ph.InputError, match="a header but no rows"):
        ph.read_table(io.StringIO("name,x,y\n"))


@pytest.mark.parametrize("start", ["", "(", "#NEXUS\nbegin trees;", "#mega\n", ">a\n", "2 2\n"])
@pytest.mark.timeout(60)
def test_long_runs_of_one_character_do_not_hang(start):
    for fragment in ["(", "[", "'", " ", "\n", "1", ",", '"', "a", "!", "1/", "{"]:
        with pytest.raises(ph.InputError):
            ph.read_trees(io.StringIO(start + fragment * 50_000))


def test_stockholm_that_is_cut_off_anywhere_is_refused():
    lines = SPELLINGS["stockholm"].splitlines(keepends=True)
    for kept in range(1, len(lines)):
        with pytest.raises(ph.InputError, match="ends in a line with //"):
            ph.read_alignment(io.StringIO("".join(lines[:kept])))
