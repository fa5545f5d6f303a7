"""Names that last, over simulated weeks, against the rules followed one by one."""

import io
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phylohac as ph
from phylohac.analyse.clusters.lasting import CHANGES
from phylohac.errors import UsageError
from tests.support import CASES

pytestmark = pytest.mark.notes("cluster-changes", "one-cluster")
LINE = {"metric": "manhattan", "method": "single"}


def weeks(rng, count=6):
    """Samples on a line. Each week brings some, which may close a gap, and withdraws a few."""
    places, born = {"keeper": 0}, 0
    for _ in range(count):
        places = {name: x for name, x in places.items() if name == "keeper" or rng.random() > 0.2}
        for born in range(born + 1, born + rng.integers(2, 8)):  # noqa: B020
            places[f"s{rng.integers(10)}{born:02}"] = rng.integers(25)
        yield pd.DataFrame({"x": places}).sample(frac=1, random_state=rng)


def members(clusters):
    return {title: set(own.index) for title, own in clusters.groupby(clusters)}


def by_the_rules(old, parts, last):
    """The name of each part, which are in the order of their first members."""
    named = {}
    for title in sorted(old, key=lambda title: (-len(old[title]), title)):
        heir = max(parts, key=lambda part: len(part & old[title]))
        if heir & old[title] and heir not in named.values():
            named[title] = heir
    return named | dict(enumerate([part for part in parts if part not in named.values()], last + 1))


def changes_by_the_rules(old, new):
    for title, part in new.items():
        formerly = sorted((t for t in old if old[t] & part), key=lambda t: (-len(old[t]), t))
        added = sorted(part.difference(*old.values()))
        if len(formerly) != 1:
            change = "merged" if formerly else "new"
        elif any(other & old[formerly[0]] for other in new.values() if other != part):
            change = "split"
        else:
            change = "shrunk" if len(part) < len(old[title]) else "grown" if added else "same"
        lists = ", ".join(map(str, formerly)), ", ".join(added)
        yield title, change, len(part), len(old.get(title, ())), *lists
    for title, part in old.items():
        if not any(part & other for other in new.values()):
            yield title, "vanished", 0, len(part), "", ""


def test_weeks_of_surveillance():
    seen = Counter()
    for seed in range(25):
        before, used = None, set()
        for table in weeks(np.random.default_rng(seed)):
            now = ph.cut(table, at=1, previous=before, **LINE)
            if before is not None:
                old, new = members(before), members(now)
                parts = sorted(members(ph.cut(table, at=1, **LINE)).values(), key=min)
                assert new == by_the_rules(old, parts, max(used))
                assert not (new.keys() - old.keys()) & used
                changes = ph.cluster_changes(now, before).astype(object).fillna("")
                rows = changes.drop(columns="threshold").itertuples(index=False, name=None)
                assert sorted(rows) == sorted(changes_by_the_rules(old, new))
                seen.update(changes["change"])
            before, used = now, used | set(now)
    assert min(seen[change] for change in CHANGES) > 10


@given(st.integers(0, 10**6), st.sampled_from([1, [1, 3]]))
def test_one_file_is_the_whole_state(seed, at):
    text, in_python = None, None
    for table in weeks(np.random.default_rng(seed), 4):
        previous, file = text and io.StringIO(text), io.StringIO()
        ph.write_clusters(
            table[::-1], file, at=at, previous=previous, prefix=None if text else "=C", **LINE
        )
        text, in_python = (
            file.getvalue(),
            ph.cut(table, at=at, previous=in_python, prefix="=C", **LINE),
        )
        written = pd.read_table(io.StringIO(text), index_col=0).filter(like="cluster")
        assert written.to_dict() == ("'" + pd.DataFrame(in_python).filter(like="cluster")).to_dict()


def cut_line(places, previous=None, at=1, **options):
    return ph.cut(pd.DataFrame({"x": places}), at=at, previous=previous, **LINE, **options)


def test_a_vanished_cluster_s_number_is_not_given_again(run):
    for week, rows in enumerate(["a,0\nb,9\n", "a,0\n", "a,0\nc,9\n"]):
        previous = ["--previous", f"{week - 1}.csv", "--changes", "changes.tsv"] if week else []
        options = "--metric", "manhattan", "--at", 1, "-o", f"{week}.csv", *previous
        assert run("cut", "-", *options, input=f"name,x\n{rows}").exit_code == 0
    assert Path("2.csv").read_text() == "name,cluster,last_number\na,1,3\nc,3,3\n"
    assert Path("changes.tsv").read_text().splitlines() == [
        "threshold\tcluster\tchange\tsize\tprevious_size\tformerly\tadded",
        "1\t3\tnew\t1\t0\t\tc",
        "1\t1\tsame\t1\t1\t1\t",
    ]


def test_names_that_a_user_gave_last_too():
    before = {"a": "cheese", "b": "Lm-007", "c": "Lm-3"}
    with pytest.warns(ph.Note, match="Lm-3 and Lm-007. merged"):
        now = cut_line({"a": 0, "b": 5, "c": 6, "d": 9}, before)
    assert now.to_dict() == {"a": "cheese", "b": "Lm-3", "c": "Lm-3", "d": "Lm-8"}


@pytest.mark.parametrize(
    ("file", "at"),
    [("clusters.tsv", 1), ("clusters_twice.csv", [3, 1]), ("clusters_twice.csv", [1.0, 3])],
)
def test_tables_that_the_first_release_wrote(file, at):
    now = cut_line(
        {"A": 20, "=b": 0, "c, d": 1, "#e": 3, "007": 9}, CASES.with_name("released") / file, at
    )
    column = now if at == 1 else now["cluster_1"]
    assert column.to_dict() == {"A": 4, "=b": 3, "c, d": 3, "#e": 1, "007": 2}


@pytest.mark.parametrize(
    ("text", "at", "message"),
    [
        ("name\tcluster_5\tcluster_9\na\t1\t1\n", [5, 7], "cut at 5 and 9 and the new .* 5 and 7"),
        ("name\tcluster_5\tcluster_9\na\t1\t1\n", 5, "same thresholds"),
        ("name\tcluster\na\t1\n", [5, 7], "same thresholds"),
        ("name\tcluster\nx\t1\n", 5, "this has x and the input a and b"),
        ("cluster\tsize\n1\t2\n", 5, "but this has cluster and size"),
        ("name\tcluster\na\t1\na\t2\n", 5, "duplicates of a"),
        ("name\tcluster\tlast_number\na\t1\tx\n", 5, "whole number"),
    ],
)
def test_a_previous_file_that_does_not_fit(text, at, message):
    with pytest.raises(ph.InputError, match=message):
        cut_line({"a": 0, "b": 9}, io.StringIO(text), at)


def test_a_previous_file_that_has_been_through_a_spreadsheet():
    text = "Cluster 1;Name;Last number\n4.0;a;12.0\n;b;12.0\n"
    assert cut_line({"a": 0, "b": 9}, io.StringIO(text)).tolist() == [4, 13]


@pytest.mark.parametrize(("then", "now", "named"), [(1, 3, "1 and 2"), (3, 1, "1")])
def test_a_file_of_one_cut_gives_away_another_threshold(then, now, named):
    places = {"a": 0, "b": 1, "c": 4, "z": 20}
    table = pd.DataFrame({"x": places})
    ph.write_clusters(table, file := io.StringIO(), at=then, **LINE)
    with pytest.warns(ph.Note, match=rf"at {now}, .* \({named}\) merged or split"):
        ph.cut(
            pd.DataFrame({"x": places | {"new": 40}}),
            at=now,
            previous=io.StringIO(file.getvalue()),
            **LINE,
        )


def test_under_another_linkage_a_new_sample_explains_any_change():
    table, options = pd.DataFrame({"x": {"a": 0, "b": 3, "c": 4}}), {"metric": "manhattan", "k": 2}
    before = ph.cut(table, **options)
    with pytest.warns(ph.Note, match="another threshold, method or model"):
        ph.cut(table, previous=before, **options | {"k": 3})
    table.loc["new"] = 40
    assert ph.cut(table, previous=before, **options).tolist() == [2, 2, 2, 3]


def test_a_cut_with_metadata_knows_its_threshold():
    before = ph.cut("(a:1,b:2);", at=1, metadata={"a": "ICU", "b": "ICU"})
    with pytest.raises(ph.InputError, match="same thresholds"):
        ph.cut("(a:1,b:2);", at=2, previous=before)


def test_a_series_knows_its_threshold():
    with pytest.raises(ph.InputError, match="same thresholds"):
        cut_line({"a": 0, "b": 9}, cut_line({"a": 0, "b": 9}, at=2))


@pytest.mark.parametrize(
    "options", [{"prefix": "ST6"}, {"changes": "c.tsv"}, {"min_size": 2}, {"date": "date"}]
)
def test_bad_requests_are_refused_before_reading(options):
    with pytest.raises(UsageError):
        ph.write_clusters("absent.tsv", io.StringIO(), at=1, **options)


@pytest.mark.parametrize("own", ["Outbreak 2011", "Ward 2", "Outbreak"])
@pytest.mark.parametrize("last", [True, False])
def test_a_name_of_the_user_s_own_changes_neither_the_prefix_nor_the_numbering(own, last):
    previous = pd.DataFrame({"name": [*"abc"], "cluster": [own, "C2", "C3"]})
    previous = previous.assign(last_number=3) if last else previous
    places = pd.DataFrame({"x": [0, 10, 20, 30]}, [*"abcd"])
    assert ph.cut(places, at=1, previous=previous, **LINE).tolist() == [own, "C2", "C3", "C4"]
