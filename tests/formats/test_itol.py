import io
import re

import pandas as pd
import pytest

import phylohac as ph


def written(clusters):
    file = io.StringIO()
    ph.write_itol(pd.Series(clusters), file)
    header, data = file.getvalue().split("DATA\n")
    return header.splitlines(), [line.split("\t") for line in data.splitlines()]


def test_the_file_follows_the_colour_strip_template():
    header, rows = written({"E. coli (K-12)": 2, "a,b": 1, "=1+1": 2, "x": 1, "lone": 3})
    settings = {key: values for key, *values in (line.split("\t") for line in header[2:])}
    legend = dict(zip(settings["LEGEND_LABELS"], settings["LEGEND_COLORS"], strict=True))
    assert header[:2] == ["DATASET_COLORSTRIP", "SEPARATOR TAB"]
    assert {"DATASET_LABEL", "COLOR"} <= settings.keys()
    assert settings["LEGEND_SHAPES"] == ["1", "1"]
    assert legend["1"] != legend["2"]
    assert rows == [
        ["E. coli (K-12)", legend["2"], "2"],
        ["a,b", legend["1"], "1"],
        ["=1+1", legend["2"], "2"],
        ["x", legend["1"], "1"],
    ]


def test_many_clusters_get_distinct_colours_and_no_legend():
    header, rows = written({f"t{at}": at // 2 for at in range(78)})
    assert len({colour for _, colour, _ in rows}) == 39
    assert all(re.fullmatch("#[0-9A-F]{6}", colour) for _, colour, _ in rows)
    assert not any(line.startswith("LEGEND") for line in header)


def test_a_name_cannot_become_a_comment_or_another_line():
    with pytest.warns(ph.Note, match="leaves out '#1' and "):
        _, rows = written({"#1": 1, "a\nb\t#ff0000": 1, "c#2": 1})
    assert [row[0] for row in rows] == ["c#2"]
