import pytest

import phylohac as ph
from tests.formats.phylo import tree


def document(clades, attributes='rooted="true"', prolog=""):
    return (
        f"{prolog}<phyloxml><phylogeny {attributes}><clade>{clades}</clade></phylogeny></phyloxml>"
    )


def gene(species, more=""):
    return f"<clade><taxonomy><scientific_name>{species}</scientific_name></taxonomy>{more}</clade>"


def test_a_tip_without_a_name_takes_the_first_that_is_its_own():
    clades = [
        gene("Pan"),
        gene("Homo", "<sequence><name>BCL2</name></sequence>"),
        gene("Homo"),
        "<clade/>",
        "<clade><name>\n  Mus\n  musculus\n</name><sequence><name>x</name></sequence></clade>",
    ]
    assert tree(document("".join(clades))).names == ("Pan", "BCL2", "Homo 3", "4", "Mus musculus")


def test_the_bootstrap_is_preferred_among_confidences():
    inner = """<clade branch_length="2"><name>7</name>
    <confidence type="probability">0.5</confidence><confidence type="bootstrap">89</confidence>
    <clade><name>A</name></clade><clade><name>B</name></clade></clade>"""
    found = tree(document(inner + "<clade><name>C</name></clade>", 'rooted="false"'))
    assert (found.support[3], found.length[3], found.labels[3]) == (89, 2, "7")
    assert not found.rooted


@pytest.mark.parametrize(
    "prolog",
    [
        '<!DOCTYPE phyloxml [<!ENTITY a "x">]>',
        '<!DOCTYPE phyloxml [<!ENTITY a SYSTEM "names.txt">]>',
        '<!DOCTYPE phyloxml SYSTEM "names.dtd">',
    ],
)
def test_entities_are_refused(prolog):
    with pytest.raises(ph.InputError, match="entities are not expanded"):
        tree(document("<name>&a;</name>", prolog=prolog))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (document("\n<clade>"), "line 2: PhyloXML must be well-formed"),
        (document("\n\n<branch_length>long</branch_length>"), "line 3: .* not 'long'"),
        (document("<branch_length>INF</branch_length>"), "finite"),
        (document("</clade><clade>"), "here is a second"),
        ("<phyloxml><phylogeny/></phyloxml>", "no tree"),
    ],
)
def test_errors(text, message):
    with pytest.raises(ph.InputError, match=message):
        tree(text)
