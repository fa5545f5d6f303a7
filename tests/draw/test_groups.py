from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phylohac as ph
from phylohac.draw.groups import cluster_groups, value_groups
from phylohac.formats.palette import COLOURS, NEUTRAL
from tests.analyse.trees import below, random_tree, taxa


def labelled(values):
    groups = value_groups("", [str(value) for value in values])
    assert len(set(groups.colours)) == len(groups.labels)
    return [groups.labels[at] if at >= 0 else None for at in groups.of_tip]


@given(st.lists(st.integers(1, 2), min_size=2, max_size=12), st.integers())
def test_a_node_has_the_group_of_all_its_tips(numbers, seed):
    tree = random_tree(taxa(len(numbers)), seed, widest=3)
    group_of = dict(zip(tree.names, numbers, strict=True))
    found = [{group_of[name] - 1 for name in names} for names in below(tree)]
    expected = [min(groups) if len(groups) == 1 else -1 for groups in found]
    assert cluster_groups(np.array(numbers)).of_nodes(tree).tolist() == expected


def test_a_few_values_are_kept_in_natural_order():
    assert value_groups("", ["w10", "w2", "", "w2"]).labels == ("w2", "w10")
    assert labelled(["w10", "", "3.5"]) == ["w10", None, "3.5"]


def test_the_rarest_of_many_values_are_pooled():
    assert labelled([*"abcdefghijklm", "m"]) == [*"abcdefghij", "2 rarer", "2 rarer", "m", "m"]


def test_many_numbers_fall_in_ranges():
    ages = range(18, 80)
    assert labelled([*ages, ""]) == [
        *(f"{age // 10 * 10} to <{age // 10 * 10 + 10}" for age in ages),
        None,
    ]


def test_labels_such_as_4_1_are_no_numbers():
    assert labelled([f"{lineage}_1" for lineage in range(1, 20)])[3] == "4_1"


def test_narrow_ranges_of_large_numbers_keep_their_digits():
    assert labelled([f"1000000000.{at:03}" for at in range(20)])[7] == (
        "1000000000.005 to <1000000000.01"
    )


def test_recurring_codes_are_not_binned():
    assert labelled([131, 131, *list(range(100, 1300, 100)) * 3, 131, 131])[0] == "131"


def test_dates_fall_in_months_quarters_or_years():
    days = [f"2024-03-{day}" for day in range(10, 25)]
    assert labelled([*days, "2024-12-31", ""])[-3:] == ["2024-03", "2024-12", None]
    assert labelled([*days, "2025-12-31"])[-2:] == ["2024 Q1", "2025 Q4"]
    assert labelled([*days, "2015-12-31"])[-2:] == ["2024", "2015"]
    assert labelled([*days, "1975-12-31"])[-2:] == ["2020 to <2030", "1970 to <1980"]


def test_greys_alternate_down_the_page():
    greys = cluster_groups(np.array([1, 2, 3])).in_greys(np.array([0, 2, 1])).colours
    assert greys[0] == greys[1] != greys[2]


def test_one_rare_value_keeps_its_name():
    assert labelled([*"abcdefghijk" * 2, "rare"])[-1] == "rare"


def test_rarer_values_do_not_look_like_none():
    assert NEUTRAL not in value_groups("", [*"abcdefghijklm", ""]).colours


def test_dates_are_read_as_people_write_them():
    days = [f"{day}/11/2021" for day in range(10, 25)]
    assert labelled([*days, "01/02/2021", "?"])[-3:] == ["2021-11", "2021-02", None]
    assert labelled([*days, "2012", "2012-XX-XX", "2012-03-XX"])[-3:] == ["2012"] * 3
    assert labelled([*days, "2021", "2021-XX-XX"])[-3:] == ["2021-11", *["2021, no month"] * 2]


def test_a_few_dates_are_shaded_in_order_of_time():
    groups = value_groups("", ["21/11/2021", "01/12/2021", "30/01/2020", "2021-11-21"])
    assert groups.labels == ("2020-01-30", "2021-11-21", "2021-12-01")
    assert groups.of_tip.tolist() == [1, 2, 0, 1]
    assert groups.graded


def test_days_that_could_be_months_are_not_guessed():
    with pytest.warns(ph.Note, match="could be 2021-02-01 or 2021-01-02"):
        assert labelled(["01/02/2021", "03/04/2021"]) == ["01/02/2021", "03/04/2021"]
    assert value_groups("", ["01/02/2021"], others=["13/02/2021"]).labels == ("2021-02-01",)


def test_scattered_years_are_not_taken_for_codes():
    assert labelled(list(range(1950, 2025, 5)) * 4)[0] == "1940 to <1960"


def test_columns_side_by_side_get_different_colours():
    first = value_groups("", list("abcde"))
    days = value_groups("", ["2020-01-01", "2020-01-02"], [first])
    second = value_groups("", list("uvwxyz"), [first, days])
    later = value_groups("", ["2020-01-01", "2020-01-02"], [first, days, second])
    assert len({*first.colours, *days.colours, *second.colours, *later.colours}) == 15


@given(st.lists(st.integers(1, 6), min_size=1, max_size=40), st.randoms())
def test_the_largest_clusters_have_colours_of_their_own_and_neighbours_differ(sizes, random):
    order = random.sample(range(len(sizes)), len(sizes))
    numbers = np.repeat(np.arange(len(sizes)) + 1, sizes)
    tips = np.concatenate([np.flatnonzero(numbers == at + 1) for at in order])
    groups = cluster_groups(numbers, tips)
    seen = [(groups.colours[at], sizes[at]) for at, _, _ in groups.runs(tips)]
    coloured = [(colour, size) for colour, size in seen if colour in COLOURS]
    assert len(dict(coloured)) == len(coloured) == min(len(seen), len(COLOURS))
    assert sorted(size for _, size in coloured) == sorted(sizes)[len(sizes) - len(coloured) :]
    assert all(one != other for (one, _), (other, _) in pairwise(seen))
    if len(sizes) > len(COLOURS):
        assert len(seen) == sum(size > 1 for size in sizes)
