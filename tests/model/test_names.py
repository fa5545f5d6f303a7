import random
import re

import pytest

import phylohac as ph
from phylohac.model.names import checked_names, find_names, match_names, name_order


def test_natural_order_counts_numbers_and_then_goes_by_code_point():
    ordered = ["01", "1", "9", "10", "B", "a", "t", "t2", "t2a", "t10", "t10.2", "t10.10", "é"]
    shuffled = ordered[::2] + ordered[1::2]
    assert [shuffled[at] for at in name_order(shuffled)] == ordered


def test_natural_order_follows_its_definition():
    def key(name):
        return [
            ("0", int(part)) if part[0] in "0123456789" else (part, 0)
            for part in re.findall(r"[0-9]+|.", name)
        ], name

    rng = random.Random(1)
    names = ["".join(rng.choices("00019 .aé\udc80", k=rng.randrange(7))) for _ in range(2000)]
    for some in names, ["t10", "t9", "t" + "1" * 300, "t0"], []:
        assert [some[at] for at in name_order(some)] == sorted(some, key=key)


def test_other_spellings_match_only_where_one_fits():
    among = ["Homo_sapiens_ott770315", "cafe\u0301", "strain_7", "strain 7", "Pan"]
    wanted = ["homo sapiens", "Caf\u00e9", "STRAIN_7", "Pam", "Pan"]
    assert match_names(wanted, among).tolist() == [0, 1, -1, -1, 4]
    assert match_names(["strain 7", "strain_7"], among).tolist() == [3, 2]


def test_a_near_miss_is_suggested_and_not_used():
    with pytest.raises(ph.InputError, match="Did you mean Gorilla"):
        find_names(["Gorila"], ["Pan", "Gorilla"], "--outgroup")


@pytest.mark.parametrize(
    ("names", "cause"),
    [([], "no taxa"), (["a", ""], "number 2"), (["a", "a"], "of a"), (["x" * 10_001], "10,000")],
)
def test_bad_names_are_refused(names, cause):
    with pytest.raises(ph.InputError, match=cause):
        checked_names(names)
