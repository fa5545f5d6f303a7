"""The minimum spanning tree of related samples, by Boruvka's rounds through the index.

In each round, every component but the largest seeks its closest outsider within a radius, which
doubles when few find one. Pairs are ordered as in spanning.py, so the tree is the same.
"""

import numpy as np

from phylohac.build.linkage.spanning import Edges, components_of, joined, lightest_forest, no_edges
from phylohac.measure.close.index import Index, index_of, pairs_up_to
from phylohac.measure.close.overlaps import require_overlap
from phylohac.measure.close.pairs import measured_candidates, most_differences, useful_outline
from phylohac.measure.computed import Computed, Outline
from phylohac.model.condensed import pair_count
from phylohac.model.distances import Distances
from phylohac.runtime.arrays import Ints
from phylohac.runtime.parallel import stream_tasks
from phylohac.runtime.progress import stage

# The search gives up once it has cost this share of measuring every pair.
BUDGET = 0.5
# A pair that the index lets through costs as much as measuring so many.
COST_OF_A_CANDIDATE = 20
# In differences.
FIRST_RADIUS = 4
# With fewer, the rounds cost about as much as they save.
FEWEST_TAXA = 40_000


def edges_by_index(distances: Distances) -> Edges | None:
    """The tree's edges, or None if the index is of no help with these distances."""
    if not isinstance(distances, Computed) or distances.fill is not None:
        return None
    if len(distances) < FEWEST_TAXA or (outline := useful_outline(distances, 0)) is None:
        return None
    require_overlap(distances)
    n, index = len(distances), index_of(outline.planes)
    spans = index.spans()
    forest, radius, left = no_edges(), FIRST_RADIUS * outline.step, BUDGET * pair_count(n)
    with stage("Clustering", n - 1) as advance:
        while count := n - 1 - len(forest.low):
            component, found = components_of(forest, n), []
            seeks = component != np.bincount(component).argmax()
            most = np.where(seeks, most_differences(outline, np.array(radius)), -1)
            shared = (distances, outline, index, component, most, radius)
            spent = 0
            for edges, cost in stream_tasks(_closest_outsiders, spans, shared=shared):
                found.append(edges)
                # A round that starts at a pace that would break the budget is not seen through.
                if (spent := spent + cost) > left * min(1, 0.1 + len(found) / len(spans)):
                    return None
                advance(0)
            left -= spent
            new = _least_of_each(joined(*found), component)
            ends = np.minimum(new.low, new.high), np.maximum(new.low, new.high)
            forest = lightest_forest(joined(forest, Edges(new.distance, *ends)), n)
            advance(count - (n - 1 - len(forest.low)))
            if not len(new.low) and radius > 64 * len(outline.planes) * outline.step:
                return None
            radius *= 2 if 2 * len(new.low) < count else 1
    return forest


def _closest_outsiders(
    distances: Computed,
    outline: Outline,
    index: Index,
    component: Ints,
    most: Ints,
    radius: float,
    span: range,
) -> tuple[Edges, int]:
    """Each component's least pair from these groups, with its member as `low`; and the cost."""
    seated = index.members[span.start : span.stop].ravel()
    rows = seated[(seated >= 0) & (most[seated] >= 0)]
    least, listed = no_edges(), 0
    one_level = np.zeros(64 * len(outline.planes) + 1, np.int64)
    wanted = pairs_up_to(most, each_once=False)._replace(
        leaders=component[None], level_of=one_level
    )
    for pairs in measured_candidates(distances, outline, index, wanted, span) if len(rows) else ():
        one, other, distance = pairs.within(radius)
        least = _least_of_each(joined(least, Edges(distance, one, other)), component)
        listed += len(pairs.one)
        has_one = rows[np.isin(component[rows], component[least.low])]
        reach = least.distance[np.searchsorted(component[least.low], component[has_one])]
        most[has_one] = most_differences(outline, reach)
    return least, int(wanted.compared[0]) + COST_OF_A_CANDIDATE * listed


def _least_of_each(edges: Edges, component: Ints) -> Edges:
    """The first of the edges from each component, in order of the components."""
    own, n = component[edges.low], len(component)
    code = np.minimum(edges.low, edges.high) * n + np.maximum(edges.low, edges.high)
    order = np.lexsort((code, edges.distance, own))
    return edges.take(order[np.flatnonzero(np.diff(own[order], prepend=-1))])
