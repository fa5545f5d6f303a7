"""Shortened names fit, keep what tells them apart, and are never alike."""

from hypothesis import given
from hypothesis import strategies as st

from phylohac.draw.short_names import short_names

SEROVARS = [
    f"Salmonella enterica subsp. enterica serovar {serovar} strain {strain} chromosome, complete"
    for serovar in ("Typhimurium", "Enteritidis")
    for strain in ("A1", "B2")
]


def test_the_words_that_names_share_go_first():
    assert short_names(SEROVARS, 16) == [
        "…Typhimurium…A1…",
        "…Typhimurium…B2…",
        "…Enteritidis…A1…",
        "…Enteritidis…B2…",
    ]
    assert short_names(SEROVARS, 36)[0] == "Salmonella enterica…Typhimurium…A1…"


def test_names_without_words_keep_the_letters_that_differ():
    names = [f"{'x' * 40}{middle}{'y' * 40}" for middle in ("AB", "AC", "DD")]
    assert short_names(names, 12) == ["…xxxAByyyyy…", "…xxxACyyyyy…", "…xxxDDyyyyy…"]


def test_a_name_that_nothing_shorter_tells_apart_stays_whole():
    names = [f"{'x' * 20}{b}{'x' * 20}{c}xxxx" for b in "AB" for c in "CD"]
    assert short_names(names, 6) == names


@given(st.lists(st.text("ab _…", min_size=1, max_size=30), unique=True), st.integers(3, 20))
def test_labels_are_distinct_and_fit_or_are_whole_in_any_order(names, most):
    labels = short_names(names, most)
    assert len(set(labels)) == len(names)
    for name, label in zip(names, labels, strict=True):
        assert label == name or len(label) <= most < len(name)
    assert short_names(names[::-1], most) == labels[::-1]
