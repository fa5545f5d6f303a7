import pytest

import phylohac as ph
from phylohac.analyse.check.remote import remote_tips


@pytest.fixture
def with_stranger():
    table = ph.distances(ph.example("outbreak"), model="snps").to_dataframe().iloc[:40, :40].copy()
    table["stranger"] = table.loc["stranger"] = 21_000.0
    table.loc["stranger", "stranger"] = 0
    return ph.DistanceMatrix(table)


@pytest.mark.notes("tie")
@pytest.mark.parametrize("method", ["upgma", "single", "nj"])
def test_an_unrelated_isolate_is_found_on_any_tree(with_stranger, method):
    assert remote_tips(ph.build_tree(with_stranger, method)).tolist() == [40]
    assert not len(remote_tips(ph.build_tree(ph.example("primates"), method)))


def test_check_names_it_and_judges_the_rest(with_stranger):
    checkup, rest = (
        ph.check(with_stranger),
        ph.check(ph.distances(with_stranger, exclude="stranger")),
    )
    assert checkup.remote == ("stranger",)
    assert (checkup.triples, checkup.fits, checkup.advice) == (rest.triples, rest.fits, rest.advice)


def test_one_mistyped_distance_is_a_breach_and_no_remote_taxon():
    table = ph.example("primates").to_dataframe()
    table.loc["Pan", "Lemur_catta"] = table.loc["Lemur_catta", "Pan"] = 309.0
    checkup = ph.check(table)
    assert checkup.remote == ()
    assert set(checkup.triples.worst_breach.ends) == {"Pan", "Lemur_catta"}


@pytest.mark.notes("tie")
def test_a_figure_says_why_it_looks_flat(with_stranger):
    with pytest.warns(ph.Note, match="stranger is so far"):
        ph.plot(with_stranger)
