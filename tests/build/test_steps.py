import re
from itertools import combinations

import numpy as np
import pytest

import phylohac as ph
from phylohac.build.steps import replay
from phylohac.draw.steps import steps_text
from phylohac.errors import UsageError
from tests.build.naive_linkage import LINKAGES, naive_merges
from tests.build.test_linkage import small_matrices
from tests.support import PROJECT

pytestmark = pytest.mark.notes("tie")


def assert_adds_up(worked, scale):
    """Its numbers have six digits."""
    assert eval(worked.arithmetic) == pytest.approx(worked.value, abs=3e-5 * scale)


@pytest.mark.notes("idle-option", "negative-branches")
@pytest.mark.parametrize("ties", ["name", "merge"])
@pytest.mark.parametrize("method", LINKAGES)
def test_a_linkage_s_steps_are_its_merges_and_add_up(method, ties):
    for case, square in enumerate(small_matrices(3, 24, 12)):
        options = {"ties": ties, "unsquared": case % 3 == 0}
        tree, steps, squared = replay(ph.DistanceMatrix(square), method, options)
        wanted, _ = naive_merges(
            square.tolist(), method, unsquared=case % 3 == 0, merge_ties=ties == "merge"
        )
        shown = {}
        for step in steps:
            taxa = np.concatenate([tree.walk.tips_of(step.nodes[at]) for at in step.merged])
            least = min(step.distances[pair] for pair in combinations(step.merged, 2))
            shown[tuple(sorted(taxa.tolist()))] = max(least, 0) ** (0.5 if squared else 1)
            if step.to_third:
                assert_adds_up(step.to_third, np.abs(step.distances).max())
        assert shown == pytest.approx({taxa: height for taxa, height, _ in wanted})
        assert ties == "merge" or list(shown) == [taxa for taxa, *_ in wanted]
        assert steps_text(ph.DistanceMatrix(square), method, options).count("Step") == len(wanted)


@pytest.mark.notes("negative-branches")
def test_nj_s_steps_join_the_least_q_and_give_the_tree_s_lengths():
    for case, square in enumerate(small_matrices(4, 40, 12)):
        matrix = ph.DistanceMatrix(square, [f"t{-at % len(square)}" for at in range(len(square))])
        tree, steps, _ = replay(matrix, "nj", {})
        for step in steps:
            lengths = tree.length[[step.nodes[at] for at in step.merged]]
            assert [branch.value for branch in step.branches] == pytest.approx(lengths, abs=1e-9)
            for worked in filter(None, [step.to_third, step.least_q, *step.branches]):
                assert_adds_up(worked, len(square) * square.max())
            if step.q is not None and (case % 4 != 1 or step.distances[*step.merged]):
                assert step.least_q.value == pytest.approx(
                    step.q[np.triu_indices_from(step.q, 1)].min()
                )
        assert steps_text(matrix, "nj").count("Step") == max(len(square) - 2, 1)


def test_nj_s_first_step_in_full():
    text = steps_text(ph.DistanceMatrix([5, 9, 9, 8, 10, 10, 9, 8, 7, 3], list("abcde")), "nj")
    lines = [" ".join(line.split()) for line in text.splitlines()]
    for line in [
        "b [-50]",
        "e -34 -34 -40 -48",
        "Q(a, b) = 3 * 5 - 31 - 34 = -50",
        "branch to a = 5 / 2 + (31 - 34) / 6 = 2",
        "branch to b = 5 - 2 = 3",
        "d((a,b), c) = (9 + 10 - 5) / 2 = 7",
    ]:
        assert line in lines


def test_ties_are_shown_as_they_were_settled():
    matrix = ph.DistanceMatrix([1, 4, 1.04], ["c", "b", "a"])
    assert "As good" not in steps_text(matrix, "upgma")
    merged = steps_text(matrix, "upgma", {"ties": "merge", "digits": 1})
    assert "a, b and c merge into (a,b,c) at 1." in merged
    by_name = steps_text(ph.DistanceMatrix([1, 4, 1], ["c", "b", "a"]), "upgma")
    assert "a and b merge" in by_name
    assert "As good a choice: b with c; the taxa's names decide." in by_name


def test_long_names_give_numbered_columns_and_clusters():
    names = [f"Genus_with_a_long_name_{letter}" for letter in "abcd"]
    text = steps_text(ph.DistanceMatrix([1, 4, 5, 4, 5, 3], names), "single")
    assert re.search(r"^ +1 +2 +3$", text, re.M)
    assert "(step 1) and (step 2) merge into ((step 1),(step 2)) at 4." in text


def test_one_taxon_has_no_step():
    for method in ("upgma", "nj"):
        assert "Step" not in steps_text(ph.DistanceMatrix([[0]]), method)


def test_what_cannot_be_shown_is_refused():
    assert "Step 29" in steps_text(ph.DistanceMatrix(np.ones(435)), "upgma")
    with pytest.raises(ph.InputError, match="up to 30 taxa, but there are 31"):
        steps_text(ph.DistanceMatrix(np.ones(465)), "upgma")
    for method in ("bionj", "bme", "diana"):
        with pytest.raises(UsageError, match=f"but not {method}"):
            steps_text(ph.DistanceMatrix([1, 2, 3]), method)


def test_the_manual_shows_what_is_printed():
    page = (PROJECT / "docs" / "by-hand.md").read_text(encoding="utf-8")
    samples = re.findall(r'-m (\w+) --format steps(?:.*"(.*)")?\n```\n\n```text\n([^`]*)', page)
    assert [method for method, *_ in samples] == ["upgma", "wpgma", "single", "complete"]
    for method, pattern, shown in samples:
        lines = steps_text(ph.example("five-taxa"), method).splitlines(keepends=True)
        assert shown == "".join(line for line in lines if re.search(pattern, line))
