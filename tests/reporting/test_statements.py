"""What the page says is true of what it shows."""

import io

import pytest

import phylohac as ph
from tests.reporting.browser import (
    ALIGNMENT,
    OUTBREAK,
    PRIMATES,
    assert_same_as_cut,
    downloaded,
    drag,
    text_in,
)

# These come from the commands that give the right answers.
pytestmark = pytest.mark.notes("default-model", "one-cluster", "parted-pairs")


def test_it_opens_on_the_verdict_and_ends_with_its_provenance(visit, primates):
    page = visit(primates)
    sections = page.locator("section").evaluate_all("all => all.map(each => each.id)")
    below = ["tree-section", "tanglegram-section", "clades", "distances", "check"]
    assert sections == ["summary", *below, "provenance"]
    assert "only the root differs" in page.inner_text("#summary")
    first = page.locator("#methods tbody tr").first.inner_text().split()
    assert " ".join(first) == "UPGMA 0 of 18 2 of 20 0% 0.9908"
    assert page.locator("#clades tbody .contradicted").count() == 4
    assert page.locator("#clades tbody .recovered").count() == 45


def test_with_a_threshold_the_verdict_leads_with_the_clusters(visit, outbreak):
    page, sizes = visit(outbreak), ph.cut(OUTBREAK, at=5, method="single").value_counts()
    assert (
        text_in(page, ".headline")
        == f"At 5 SNPs, the single linkage tree has {len(sizes)} clusters."
    )
    several, lone = sizes[sizes > 1], sum(sizes == 1)
    told = (
        f"{len(several)} hold {several.min()} to {several.max()} taxa, and {lone} taxa are alone."
    )
    assert told in text_in(page, ".verdicts")
    assert "(-m " not in text_in(page, "main")


def test_a_note_on_a_cut_shows_only_with_that_cut(visit, outbreak):
    page = visit(outbreak)
    page.select_option("#method", "upgma")
    assert text_in(page, "#cut-notes").startswith("650 pairs within 5 of each other end in")
    page.fill("#threshold", "60")
    assert "different clusters" not in text_in(page, "main")
    page.fill("#threshold", "2")
    assert text_in(page, "#cut-notes").startswith("287 pairs within 2 of each other end in")


@pytest.mark.parametrize(
    "source", [ALIGNMENT, OUTBREAK, "ani.csv"], ids=["per site", "counts", "ANI"]
)
@pytest.mark.notes("similarities")
def test_the_page_refuses_the_thresholds_that_the_command_does(
    visit, page_of, outbreak, run, tmp_path, source
):
    (tmp_path / "ani.csv").write_text(",a,b,c\na,100,98,80\nb,98,100,81\nc,80,81,100\n")
    values = "similarity" if source == "ani.csv" else None
    page = visit(
        outbreak if source == OUTBREAK else page_of(source, method="single", values=values)
    )
    outcomes, reading = set(), ["--values", values] if values else []
    for threshold in "0", "0.05", "0.5", "0.95", "1", "5", "95":
        page.fill("#threshold", threshold)
        refused = run("cut", source, *reading, "-m", "single", "--at", threshold).exit_code != 0
        assert ("other units" in text_in(page, "#cut-remark")) == refused
        assert text_in(page, "#cut-options").endswith(f"--at {threshold}") != refused
        outcomes.add(refused)
    assert outcomes == {True, False}


def test_a_dragged_threshold_that_the_command_refuses_is_not_said_to_match_it(visit, outbreak):
    page = visit(outbreak)
    page.fill("#threshold", "0")
    drag(page, "#tree-marker", (10, 8), (5, 8))
    assert 0 < float(page.input_value("#threshold")) < 1
    assert not page.is_visible("#cut-command")


def test_a_file_s_unnamed_trees_go_by_number_and_the_second_is_cut_alone(
    visit, page_of, run, tmp_path
):
    first, second = "((a:1,b:1):2,(c:1,d:1):2);", "((a:1,c:1):2,(b:2,d:2):1);"
    (tmp_path / "both.nwk").write_text(f"{first}\n{second}\n")
    (tmp_path / "second.nwk").write_text(second)
    page = visit(page_of("both.nwk", at=2))
    assert text_in(page, ".headline") == "At 2, tree 1 has 2 clusters."
    assert "in tree 1, 0 are also in tree 2" in text_in(page, "#clades")
    assert "the 1 tree" not in text_in(page, "main").lower()
    assert text_in(page, "#cut-command") == "The same as phylohac cut with --at 2"
    page.select_option("#method", label="Tree 2")
    assert text_in(page, "#cut-command").endswith("--at 2 on a file that holds only tree 2")
    alone = run("cut", "second.nwk", "--at", 2).stdout_bytes
    assert sorted(downloaded(page, "Clusters").splitlines()) == sorted(alone.splitlines())


def test_a_k_that_nj_reaches_by_a_threshold_comes_with_no_error(visit, page_of, run):
    page = visit(page_of(PRIMATES, method=["upgma", "nj"], k=4))
    page.select_option("#method", "nj")
    assert len(assert_same_as_cut(page, run, PRIMATES)) == 4
    assert "needs a linkage tree" not in text_in(page, "main")


def test_a_verdict_on_few_shared_taxa_says_so(visit, page_of):
    reference = "((Pan,Gorilla),(Lemur_catta,Tarsius_syrichta));"
    page = visit(page_of(PRIMATES, method=["upgma", "nj"], reference=reference))
    assert text_in(page, ".headline") == (
        "Every tree matches the reference, unrooted, on the shared taxa alone (4 of 12)."
    )
    page = visit(page_of(io.StringIO("((a,b),(c,d));\n((a,b),(c,d),(e,f));")))
    assert text_in(page, ".headline").endswith("unrooted, on the shared taxa alone (4 of 6).")
    assert "4 to 6 taxa" in text_in(page, "header")
    assert "2 trees of 4 to 6 taxa" in text_in(page, "#paragraph")


def test_every_tree_has_its_verdict(visit, page_of):
    orders = "abcdefgh", "acbdefgh", "abcedfgh", "ahcdefgb", "hfdbgeca"
    trees = ["((((((({},{}),{}),{}),{}),{}),{}),{});".format(*order) for order in orders]
    page = visit(page_of(io.StringIO("\n".join(trees)), reference=trees[0]))
    page.get_by_text("2 more verdicts").click()
    assert sorted(page.locator(".verdicts dt:visible").all_inner_texts()) == [
        f"Tree {number}" for number in range(1, 6)
    ]


def test_a_new_root_leaves_the_clusters_and_the_page_says_so(visit, page_of, run):
    page = visit(page_of(PRIMATES, method=["upgma", "nj"], outgroup="Pan", at=0.15))
    for method in "upgma", "nj":
        page.select_option("#method", method)
        assert_same_as_cut(page, run, PRIMATES, "-m", method, "--at", 0.15)
        assert "before it was given this root" in text_in(page, "#tree figcaption")
        assert not page.is_visible("#tree-marker")


def test_a_split_that_no_tree_can_judge_is_not_called_recovered(visit, page_of):
    trees = io.StringIO("((a,c),b,(e,i));\n((d,g),h,(f,i));")
    page = visit(page_of(trees, reference="(((a,b),(c,d)),((e,f),(g,h)),i,j);"))
    told = text_in(page, "#clades")
    assert "pruned to the 9 taxa that are compared, 1 is also in every tree that can judge" in told
    assert "next to its branch. For 2, none has." in told


@pytest.mark.notes("masked", "reading-frame", "written")
def test_the_provenance_names_a_mask_and_gives_a_command_that_runs(visit, page_of, run, tmp_path):
    (tmp_path / "repeats.bed").write_text("genome 0 30\n")
    page = visit(page_of(ALIGNMENT, method="nj", mask="repeats.bed", codon_positions=[1, 2]))
    assert "Sites in the regions of repeats.bed were left out." in text_in(page, "#paragraph")
    assert run("report", ALIGNMENT, *text_in(page, "#command").split()[3:]).exit_code == 0
