"""From an input and the options that name its groups to a study of them, with a tree."""

from collections.abc import Sequence

import numpy as np

from phylohac.analyse.clusters.thresholds import check_units_early, checked_request
from phylohac.analyse.groups.gaps import measure_gaps
from phylohac.analyse.groups.monophyly import monophyly
from phylohac.analyse.groups.study import Study
from phylohac.analyse.paths import path_lengths
from phylohac.build.methods import build
from phylohac.errors import InputError, UsageError, listing, located, muted, note
from phylohac.formats.tables.columns import Columns
from phylohac.inputs.grouping import Grouping
from phylohac.inputs.loading import (
    Input,
    files_among,
    load,
    load_all,
    require_one_standard_input,
    without_negative,
)
from phylohac.inputs.trees import check_request, rerooted, tree_from
from phylohac.model.distances import Distances, is_large_data, is_matrix_free
from phylohac.model.editing import prune
from phylohac.model.names import labels_of, match_names
from phylohac.model.tree import Tree
from phylohac.options import Data, GroupingOptions, GroupOptions, PlotOptions
from phylohac.runtime.arrays import Ints


def study_of(data: Data, groups: Data, options: GroupingOptions, *, means: bool = False) -> Study:
    grouping = _grouping(data, groups, options)
    return _study(load(data, options), grouping, None, means=means)


def study_with_table(
    data: Data, groups: Data, options: GroupOptions, *, means: bool = False
) -> tuple[Study, Columns]:
    check_request(options.get("method"), options)
    if len(thresholds := checked_request(None, options.get("at"))) > 1:
        raise UsageError("the groups are matched with one cut, so --at takes one threshold.")
    if "method" in options and "tree" in options:
        raise UsageError("-m builds a tree and --tree gives one.\nGive just one of them.")
    grouping = _grouping(data, groups, options)
    (loaded,), given = load_all([data], options, options.get("tree"))
    study = _study(loaded, grouping, thresholds[0] if thresholds else None, means=means)
    with located(loaded.name):
        study.note_strays()
        if given is None and loaded.holds_trees:
            given = tree_from(loaded, options.get("method"), options)
        elif given is None:
            with_outgroup = "outgroup" in options and study.ungrouped
            given = _built(loaded.distances if with_outgroup else study.gaps.distances, options)
        # A negative branch is no more evidence of a clade than one of no length.
        (given,) = without_negative([given], {"no_negative": True})
        tree = rerooted(given, options)  # Before pruning, since an outgroup need have no group.
        standings = monophyly(prune(tree, _tips_of(study.gaps.specimens, tree)), study.gaps.labels)
        columns = study.group_columns(standings)
        study.note_summary(standings)
    return study, columns


def study_to_draw(loaded: Input, options: PlotOptions) -> Study:
    grouping = Grouping(options.get("metadata"), options.get("by"), options.get("group_pattern"))
    study = _study(loaded, grouping, next(iter(checked_request(None, options.get("at"))), None))
    study.note_strays()
    return study


def _study(
    loaded: Input, grouping: Grouping, threshold: float | None, *, means: bool = False
) -> Study:
    with located(loaded.name):
        distances = path_lengths(loaded.tree) if loaded.holds_trees else loaded.distances
        check_units_early([] if threshold is None else [threshold], distances)
        group_of, ungrouped = grouping.of(loaded, distances.names), []
        if not all(group_of):
            order, names = distances.order.tolist(), labels_of(distances.names)
            ungrouped = [names[at] for at in order if not group_of[at]]
            distances = distances.take(np.flatnonzero([bool(group_of[at]) for at in order]))
            group_of = [group_of[at] for at in order if group_of[at]]
        if not is_matrix_free(distances):
            distances = distances.matrix
        return Study(measure_gaps(distances, group_of, means=means), threshold, ungrouped)


def _grouping(data: Data, groups: Data, options: GroupingOptions) -> Grouping:
    if groups is not None and "metadata" in options:
        raise UsageError("groups and metadata are two names for one table.\nGive just one.")
    require_one_standard_input(files_among([data, groups], options))
    table = options.get("metadata", groups)
    return Grouping(table, options.get("by"), options.get("group_pattern"))


def _built(distances: Distances, options: GroupOptions) -> Tree:
    method = options.get("method") or ("bme" if is_large_data(distances) else "nj")
    if method == "bme" and "method" not in options:
        note(
            "groups-by-bme",
            "monophyly is judged on the tree of -m bme, which needs no matrix of these "
            f"{len(distances):,} specimens.\nFor NJ, as in a smaller study, give -m nj.",
        )
    with muted("negative-branches", "tie"):
        return build(distances, method, options)


def _tips_of(specimens: Sequence[str], tree: Tree) -> Ints:
    tips = match_names(specimens, tree.names)
    if absent := [specimens[at] for at in np.flatnonzero(tips < 0).tolist()]:
        raise InputError(
            f"--tree must hold every specimen that has a group, but it lacks {listing(absent)}.\n"
            "Leave those out with --exclude."
        )
    return tips
