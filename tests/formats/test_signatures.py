import io
import textwrap

import pytest

import phylohac as ph
from tests.analyse.trees import ladder, random_tree, taxa


@pytest.mark.notes("long-names")
@pytest.mark.parametrize("name", ["(a", "(a,b)", "((a", "(a);", "[a", ">a", "<a>", "#mega x", "'"])
@pytest.mark.parametrize("format", ["tsv", "csv", "list", "phylip"])
def test_a_table_is_not_taken_for_a_tree_or_an_alignment(name, format):
    for names in [name, "x", "y (z)"], ["x", "y", name]:
        file = io.StringIO()
        ph.write_distances(ph.DistanceMatrix([2, 3, 4.5], names), file, format=format)
        assert ph.read_distances(io.StringIO(file.getvalue())).names == tuple(names)


@pytest.mark.notes("titles")
@pytest.mark.parametrize("title", ["(Table 1, km)", "Clustal distances", "Apes (Pan, Homo);"])
def test_nor_is_a_table_under_a_title(title):
    assert ph.read_distances(io.StringIO(f"{title}\n\ta\tb\na\t0\t2\nb\t2\t0\n"))["a", "b"] == 2


@pytest.mark.parametrize("width", [1, 3, 7, 20, 80, 10**6])
def test_a_tree_is_known_however_it_is_wrapped(width):
    numbers = [str(number) for number in range(1, 200)]
    star = ph.as_tree(f"({','.join(numbers)});")
    for tree in star, ladder(numbers), random_tree(numbers, 1), random_tree(taxa(99), 2, widest=9):
        text = ph.to_newick(tree)
        wrapped = "\n".join(textwrap.wrap(text, width, break_on_hyphens=False))
        assert ph.to_newick(ph.read_tree(io.StringIO(wrapped))) == text
