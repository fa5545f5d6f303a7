"""A list of close pairs cannot name the samples that an earlier cut found alone."""

from io import StringIO

import pandas as pd
import pytest

import phylohac as ph

pytestmark = pytest.mark.notes("only-listed-taxa", "still-alone")

PREVIOUS = pd.Series({"a": 1, "b": 2, "c": 2, "d": 3, "e": 4, "gone": 2})


def cut(**options):
    pairs = StringIO("name_a,name_b,distance\nb,c,1\nd,new,2\n")
    return ph.cut(pairs, at=5, within=5, method="single", previous=PREVIOUS, **options)


def test_they_keep_their_clusters():
    with pytest.warns(ph.Note, match="2 samples that stood alone"):
        found = cut()
    assert found.to_dict() == {"a": 1, "b": 2, "c": 2, "d": 3, "new": 3, "e": 4}
    assert "vanished" not in set(ph.cluster_changes(found, PREVIOUS)["change"])


def test_one_that_is_left_out_does_not_come_back():
    assert set(cut(exclude="d").index) == {"a", "b", "c", "e", "new"}
    assert set(cut(keep=["b", "c"]).index) == {"b", "c"}
