import random
import warnings
from collections import Counter

import numpy as np
import pytest

import phylohac as ph
from phylohac.analyse.treesets import bootstrap as module
from phylohac.build.methods import METHODS
from phylohac.model.editing import without_zero_branches
from tests.analyse.trees import as_group, below, groups_of
from tests.measure.alignments import alignment_of, related
from tests.support import CORPUS, DATASETS, needs_corpus

pytestmark = pytest.mark.notes("bootstrap", "default-model")

NOISY = related(9, 150, change=0.15, unknown=0.02)


@pytest.fixture(autouse=True)
def threads_for_any_size(monkeypatch):
    monkeypatch.setattr(module, "STEPS_WORTH_THREADS", 0)


def supports(tree):
    """Each split's support, by its side without the first name."""
    among = frozenset(tree.names)
    return {
        as_group(clade, among, rooted=False): value
        for clade, value in zip(below(tree), tree.support.tolist(), strict=True)
        if not np.isnan(value)
    }


def replicates_by_hand(alignment, method, count):
    """Trees of new alignments, of the columns that the bootstrap draws with seed 1."""
    for number in range(count):
        rng = np.random.default_rng([1, number])
        rng.permutation(len(alignment))
        columns = rng.integers(alignment.n_sites, size=alignment.n_sites)
        drawn = ph.Alignment(alignment.names, alignment.letters[:, columns])
        yield without_zero_branches(ph.build_tree(drawn, method, model="tn93"))


@pytest.mark.notes("negative-branches")
@pytest.mark.parametrize("method", METHODS)
def test_support_is_the_share_of_resampled_alignments_with_the_split(method):
    alignment = alignment_of(**NOISY)
    trees = replicates_by_hand(alignment, method, 8)
    counts = Counter(split for tree in trees for split in groups_of(tree, rooted=False))
    splits = groups_of(ph.build_tree(alignment, method, model="tn93"), rooted=False)
    found = supports(ph.bootstrap(alignment, method, 8, model="tn93"))
    assert found == {split: 100 * counts[split] / 8 for split in splits}


@pytest.mark.notes("negative-branches")
def test_transfer_support_matches_its_definition():
    alignment, n = alignment_of(**NOISY), len(NOISY)
    trees = list(replicates_by_hand(alignment, "nj", 8))
    found = supports(ph.bootstrap(alignment, "nj", 8, support="tbe", model="tn93"))
    assert len(found) == n - 3
    for split, value in found.items():
        apart = [[len(split ^ clade) for clade in below(tree)[:-1]] for tree in trees]
        moves = np.mean([min(*row, n - max(row)) for row in apart])
        assert value == pytest.approx(100 * (1 - moves / (min(len(split), n - len(split)) - 1)))


@pytest.mark.notes("tie")
@pytest.mark.parametrize("method", ["upgma", "nj"])
def test_a_seed_gives_the_same_bytes_for_any_threads_batches_and_order(method, monkeypatch):
    sequences, texts = list(related(10, 40, change=0.08).items()), set()
    for threads, batch in (1, 50), (2, 3), (5, 1):
        monkeypatch.setattr(module, "MOST_REPLICATES_A_TASK", batch)
        random.Random(threads).shuffle(sequences)
        alignment = alignment_of(**dict(sequences))
        texts.add(ph.to_newick(ph.bootstrap(alignment, method, 12, model="snps", threads=threads)))
    assert len(texts) == 1
    assert ph.to_newick(ph.bootstrap(alignment, method, 12, model="snps", seed=2)) not in texts


@pytest.mark.notes("tie")
@pytest.mark.parametrize("method", METHODS)
def test_no_pair_of_three_identical_sequences_gets_support(method):
    sequences = related(5, 200) | dict.fromkeys(["x", "y", "z"], related(6, 200)["t6"])
    with pytest.warns(ph.Note, match="zero length"):
        found = supports(ph.bootstrap(alignment_of(**sequences), method, 5))
    assert [split for split in found if split <= set("xyz")] == [frozenset("xyz")]


@pytest.mark.notes("tie")
@pytest.mark.parametrize("method", ["upgma", "single", "complete", "nj", "diana"])
def test_a_tie_in_every_replicate_is_broken_at_random(method):
    # Whatever columns are drawn, a, b and c are equally far from each other and from y and z.
    near = {name: base * 10 + "AAAAA" for name, base in zip("abc", "ACG", strict=True)}
    alignment = alignment_of(**near, y="T" * 10 + "CCCCC", z="T" * 10 + "CCCCC")
    tree = ph.bootstrap(alignment, method, 150, model="snps", keep_zero=True)
    found = supports(tree)
    assert found.pop(frozenset("yz")) == 100
    assert list(found.values()) == [pytest.approx(100 / 3, abs=12)]


def test_support_stays_on_its_split_and_says_nothing_of_the_root():
    alignment = alignment_of(**NOISY)
    plain = supports(ph.bootstrap(alignment, "nj", 10))
    for rooting in {"outgroup": ["t4"]}, {"midpoint": True}:
        tree = ph.bootstrap(alignment, "nj", 10, **rooting)
        assert tree.rooted
        assert np.isnan(tree.support[-1])
        assert supports(tree) == plain


@pytest.mark.notes("negative-branches")
@pytest.mark.parametrize(("fill", "given"), [(None, "largest distance"), (9, "given 9")])
def test_saturated_replicates_are_counted_and_explained(fill, given):
    near = {"a": "A" * 20, "b": "A" * 19 + "C", "c": "A" * 18 + "GG"}
    alignment, saturated = alignment_of(**near, far="T" * 12 + "A" * 8), 0
    for number in range(40):
        rng = np.random.default_rng([1, number])
        rng.permutation(4)
        drawn = alignment.letters[:, rng.integers(20, size=20)]
        saturated += (drawn[:, None] != drawn).sum(axis=2).max() >= 15
    with pytest.warns(ph.Note, match=f"^{saturated} of 40 replicates .*{given}"):
        tree = ph.bootstrap(alignment, "nj", 40, model="jc69", fill=fill)
    assert np.isfinite(tree.length[:-1]).all()


def test_replicates_issue_no_notes_of_their_own():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ph.bootstrap(alignment_of(**related(12, 30)), "nj", 20, model="snps", threads=2)
    messages = [str(each.message) for each in caught]
    assert len(messages) == len(set(messages)) < 5
    assert "from 20 replicates with seed 1" in messages[-1]


@pytest.mark.parametrize("n", [1, 2, 3])
@pytest.mark.parametrize("support", ["fbp", "tbe"])
def test_too_few_sequences_for_a_split(n, support):
    tree = ph.bootstrap(alignment_of(**related(n, 50)), "nj", 3, support=support)
    assert len(tree) == n
    assert supports(tree) == {}


def test_progress_counts_replicates():
    calls = []
    ph.bootstrap(alignment_of(**NOISY), replicates=7, progress=lambda *call: calls.append(call))
    assert calls[-1] == ("Bootstrapping", 7, 7)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"replicates": 0}, "1 replicate or more"),
        ({"seed": -1}, "from 0 up"),
        ({"support": "sh"}, "fbp, tbe"),
        ({"outgroup": ["t99"], "replicates": 10**9}, "t99"),
    ],
)
def test_bad_options_fail_before_any_replicate(options, message):
    with pytest.raises(ph.InputError, match=message):
        ph.bootstrap(alignment_of(**NOISY), **options)


def test_a_matrix_cannot_be_resampled(run):
    result = run("tree", DATASETS / "primates.tsv", "--bootstrap", 10)
    assert result.exit_code == 1
    assert "resamples the sites of an alignment" in result.stderr


def test_the_command_gives_the_bytes_of_the_call(run):
    path = DATASETS / "primates_simulated.fasta"
    options = ["--support", "tbe", "--seed", 4, "--outgroup", "Lemur_catta"]
    result = run("tree", path, "-m", "nj", "--bootstrap", 10, *options)
    tree = ph.bootstrap(path, "nj", 10, support="tbe", seed=4, outgroup=["Lemur_catta"])
    assert result.stdout.strip() == ph.to_newick(tree).strip()
    assert "transfer bootstrap expectation, from 10 replicates with seed 4" in result.stderr


@needs_corpus
def test_real_mammals_give_apes_tree_with_the_known_groups_supported():
    path = CORPUS / "alignments" / "laurasiatherian.fasta"
    tree = ph.bootstrap(path, "nj", 100, model="jc69", outgroup=["Platypus"])
    assert ph.compare(tree, ph.read_tree(CORPUS / "trees" / "laurasiatherian_nj.nwk")).rf == 0
    found = supports(tree)
    assert found[frozenset(["Wallaroo", "Possum", "Bandicoot", "Opposum"])] == 100
    assert found[frozenset(["BlueWhale", "FinWhale", "SpermWhale"])] == 100
    assert min(found.values()) < 50


@pytest.mark.notes("negative-branches")
def test_saved_replicates_are_the_resampled_alignments_trees_in_order(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "MOST_REPLICATES_A_TASK", 3)
    alignment, paths = alignment_of(**NOISY), [tmp_path / "one.nwk", tmp_path / "three.txt"]
    tree = ph.bootstrap(alignment, "nj", 8, model="tn93", threads=1, save_replicates=paths[0])
    backwards = dict(reversed(NOISY.items()))
    ph.bootstrap(backwards, "nj", 8, model="tn93", threads=3, save_replicates=paths[1])
    assert paths[0].read_bytes() == paths[1].read_bytes()
    pairs = zip(ph.read_trees(paths[0]), replicates_by_hand(alignment, "nj", 8), strict=True)
    assert all(ph.compare(*pair).branch_score < 1e-12 for pair in pairs)
    counts = Counter(x for one in ph.read_trees(paths[0]) for x in groups_of(one, rooted=False))
    assert supports(tree) == {split: 100 * counts[split] / 8 for split in supports(tree)}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--bootstrap 2 --save-replicates in.fasta", "this is an input"),
        ("--bootstrap 2 --save-replicates names --exclude-from names", "this is an input"),
        ("--bootstrap 2 --save-replicates old.nwk -o ./old.nwk", "a file of their own"),
        ("--bootstrap 2 --save-replicates old.nwk --outgroup nobody", "nobody"),
        ("--bootstrap 2 --save-replicates new.nex", "writes Newick"),
        ("--bootstrap 2 --save-replicates -", "needs a file"),
        ("--save-replicates old.nwk", "needs --bootstrap"),
    ],
)
def test_a_refusal_to_save_replicates_changes_no_file(run, tmp_path, arguments, cause):
    fasta = "".join(f">{name}\n{text}\n" for name, text in NOISY.items())
    files = {"in.fasta": fasta, "names": "t1\n", "old.nwk": "(a,b);"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    result = run("tree", "in.fasta", "-m", "nj", *arguments.split())
    assert result.exit_code
    assert cause in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


@pytest.mark.notes("fitted-model")
def test_the_command_saves_replicates(run):
    source = DATASETS / "primates_simulated.fasta"
    command = "tree", source, "-m", "bme", "--model", "fitted", "--bootstrap", 5
    assert run(*command, "--save-replicates", "all.nwk.gz").stdout == run(*command).stdout != ""
    assert len(ph.read_trees("all.nwk.gz")) == 5
