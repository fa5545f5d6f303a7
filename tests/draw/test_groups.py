import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from phylohac.draw.groups import cluster_groups, value_groups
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
