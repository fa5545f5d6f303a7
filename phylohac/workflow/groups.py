"""Specimens in named groups, such as species: their barcode gaps and monophyly."""

from typing import TYPE_CHECKING, Unpack

from phylohac.formats.extensions import DISTANCES_FORMATS, format_for, separator_for
from phylohac.formats.output import Destination, require_separate
from phylohac.formats.tables.columns import as_frame, write_columns
from phylohac.inputs.loading import files_among
from phylohac.model.matrix import DistanceMatrix
from phylohac.options import Data, GroupingOptions, GroupOptions
from phylohac.runtime.calls import public
from phylohac.workflow.group_study import study_of, study_with_table
from phylohac.workflow.write import write_distances

if TYPE_CHECKING:
    import pandas as pd


@public
def groups(data: Data, groups: Data = None, **options: Unpack[GroupOptions]) -> "pd.DataFrame":
    """For each named group, such as a species, its barcode gap and whether it is monophyletic.

    Notes name the specimens that may be mislabelled and those that have no group, which are left
    out, and give the thresholds at which the most groups match a cluster. The tree takes most of
    the time: it is NJ's, or above 20,000 sequences that of bme, which needs no matrix.

    Parameters
    ----------
    data
        Anything that `distances` takes, or a tree, whose path lengths are then the distances.
    groups
        Each specimen's group: a mapping, a Series indexed by name, or a table with `by=`. It is
        the same as `metadata=`. Or give `group_pattern=`.

    Returns
    -------
    pandas.DataFrame
        Indexed by `group`, from the smallest gap up: `size`, `mean_within`, `max_within`,
        `nearest_group`, `min_between`, `gap`, `monophyletic` and `intruders`; with `at=`, also
        `clusters` and `match`. docs/barcoding.md defines each.

    Examples
    --------
    >>> import phylohac as ph
    >>> tree = "((a1:1,a2:1):3,(b1:2,b2:2):2);"
    >>> ph.groups(tree, group_pattern="(.)")["gap"].to_dict()
    {'b': 4.0, 'a': 6.0}
    """
    return as_frame(study_with_table(data, groups, options)[1])


@public
def group_distances(
    data: Data, groups: Data = None, **options: Unpack[GroupingOptions]
) -> DistanceMatrix:
    """The mean distance between the members of every two groups, for a tree of the groups.

    Parameters
    ----------
    data, groups
        As for `groups`.

    Returns
    -------
    DistanceMatrix
        Of the groups, in name order.

    Examples
    --------
    >>> import phylohac as ph
    >>> matrix = ph.DistanceMatrix([1, 6, 8], ["a1", "a2", "b1"])
    >>> ph.group_distances(matrix, {"a1": "A", "a2": "A", "b1": "B"})["A", "B"]
    7.0
    """
    return study_of(data, groups, options, means=True).gaps.means_between()


@public
def group_specimens(
    data: Data, groups: Data = None, **options: Unpack[GroupingOptions]
) -> "pd.DataFrame":
    """How each specimen fits its group. Those that may be mislabelled come first.

    Parameters
    ----------
    data, groups
        As for `groups`.

    Returns
    -------
    pandas.DataFrame
        Indexed by `name`: its `group`; the group that it `lies_with`, if that is plainly another;
        `max_within`, the distance to the farthest of its own; and its `nearest_outsider`, with that
        one's `nearest_group` and distance `min_between`. A specimen with no group has an empty row.

    Examples
    --------
    >>> import phylohac as ph
    >>> tree = "((a1:1,a2:1):9,(b1:1,b2:1,a3:1):9);"
    >>> ph.group_specimens(tree, group_pattern="(.)")["lies_with"].dropna().to_dict()
    {'a3': 'b'}
    """
    return as_frame(study_of(data, groups, options).specimen_columns())


@public
def write_groups(
    data: Data,
    output: Destination,
    *,
    between: Destination | None = None,
    specimens: Destination | None = None,
    **options: Unpack[GroupOptions],
) -> None:
    """Write the tables of `phylohac groups`, all from one pass over the distances.

    Parameters
    ----------
    data
        As for `groups`.
    output, specimens
        Where to write the tables of `groups` and `group_specimens`: TSV, or CSV by the extension.
    between
        Where to write the matrix of `group_distances`, in the format that the extension names.

    Returns
    -------
    None

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.write_groups("((a1:1,a2:1):3,b1:4);", "groups.csv", group_pattern="(.)")
    >>> open("groups.csv").read().split()[1]
    'a,2,2,2,b,8,6,yes,'
    """
    require_separate([output, between, specimens], files_among([data], options))
    for table in filter(None, [output, specimens]):
        separator_for(table)
    if between:
        format_for(DISTANCES_FORMATS, between, None, "tsv")
    study, columns = study_with_table(data, None, options, means=bool(between))
    if between:
        write_distances(study.gaps.means_between(), between)
    if specimens:
        write_columns(study.specimen_columns(), specimens)
    write_columns(columns, output)
