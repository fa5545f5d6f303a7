import numpy as np
import pandas as pd
import pytest

import phylohac as ph
from phylohac.analyse.clusters import separation
from tests.analyse.matrices import counts, points, shuffled
from tests.support import DATASETS


def silhouettes_by_definition(square, clusters):
    widths = {}
    for name, own in clusters.items():
        means = square[name].drop(name).groupby(clusters).mean()
        within, between = means.get(own), means.drop(own, errors="ignore").min()
        widths[name] = 0 if within in (None, between) else (between - within) / max(within, between)
    return pd.Series(widths)


@pytest.mark.notes("tie", "tied-cut")
@pytest.mark.parametrize("data", [points, counts])
@pytest.mark.parametrize("k", [2, 7, 45, 70])
def test_the_summary_follows_its_definition(data, k, each_form, monkeypatch):
    monkeypatch.setattr(separation, "CELLS_A_TASK", 70 * 64)
    matrix = data(70, seed=k)
    by_name = [f"t{at}" for at in range(70)]
    square = matrix.to_dataframe().loc[by_name, by_name]
    clusters = ph.cut(ph.build_tree(matrix), k=k)
    widths = silhouettes_by_definition(square, clusters)
    assert ph.silhouette(clusters, matrix).to_dict() == pytest.approx(widths.to_dict())
    summary = ph.summarize_clusters(clusters, matrix)
    assert summary.index.tolist() == list(range(1, k + 1))
    for cluster, row in summary.iterrows():
        inside = clusters[by_name] == cluster
        within, nearest = square.loc[inside, inside], square.loc[inside, ~inside].min()
        assert row.to_dict() == {
            "size": inside.sum(),
            "diameter": within.max(axis=None),
            "medoid": within.sum().idxmin(),
            "nearest_outsider": nearest.idxmin(),
            "outsider_distance": nearest.min(),
            "silhouette": pytest.approx(widths[within.index].mean()),
        }


def test_one_cluster_has_no_outsider():
    matrix = points(5, seed=1)
    row = ph.summarize_clusters(pd.Series(1, matrix.names), matrix).loc[1]
    assert row["diameter"] == matrix.packed.max()
    assert row[["nearest_outsider", "outsider_distance", "silhouette"]].isna().all()


def test_any_grouping_gets_its_features_means_whatever_the_row_order():
    table = ph.read_table(DATASETS / "mtcars.csv")
    matrix = ph.distances(table, metric="euclidean")
    gearbox = table["am"].map({0: "automatic", 1: "manual"})
    summary = ph.summarize_clusters(gearbox, matrix, table)
    assert summary["mean_mpg"].to_dict() == pytest.approx(
        table["mpg"].groupby(gearbox).mean().to_dict()
    )
    assert ph.summarize_clusters(gearbox[::-1], shuffled(matrix), table[::-1]).equals(summary)


def test_a_taxon_without_a_cluster_is_named():
    matrix = points(3, seed=1)
    with pytest.raises(ph.InputError, match=f"none for {matrix.names[1]}"):
        ph.silhouette(pd.Series([1, np.nan, 2], matrix.names), matrix)
