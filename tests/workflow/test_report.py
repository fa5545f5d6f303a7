"""The files that `report` and `demo` write, and those that they must leave alone."""

import gzip
import hashlib
import html
import json
import re
import shlex
import shutil
import warnings
from base64 import b64decode
from pathlib import Path

import pytest

import phylohac as ph
from tests.formats.vcfs import vcf
from tests.support import DATASETS

pytestmark = pytest.mark.notes("written")

PRIMATES, REFERENCE = DATASETS / "primates.tsv", DATASETS / "primates_reference.nwk"
METHODS = "upgma", "wpgma", "single", "complete", "nj"
ALIGNMENT = DATASETS / "primates_simulated.fasta"
UNREADABLE = "absent.tsv"


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def text_of(page, identifier):
    pattern = rf'<(\w+) id="{identifier}".*?>(.*?)</\1>'
    found = re.search(pattern, Path(page).read_text(encoding="utf-8"), re.DOTALL)
    return html.unescape(re.sub(r"<.*?>", "", found[2]))


def test_the_demo_writes_what_the_other_commands_do(run):
    result = run("demo")
    compare = "compare", PRIMATES, "--reference", REFERENCE
    drawing = run("tree", PRIMATES, "--format", "text").stdout
    assert result.stdout == f"{drawing}\n{run(*compare).stdout}"
    wanted = {f"comparison.{form}": run(*compare, "--format", form) for form in ("tsv", "json")}
    for method in METHODS:
        wanted[f"{method}.nwk"] = run("tree", PRIMATES, "-m", method)
        wanted[f"{method}.xml"] = run("tree", PRIMATES, "-m", method, "--format", "phyloxml")
    written = files_in("phylohac-demo")
    assert written.pop("report.html").startswith(b"<!doctype html>")
    assert written == {name: each.stdout_bytes for name, each in wanted.items()}
    results = json.loads(written["comparison.json"])["results"]
    assert [(each["rf"], each["rooted_rf"]) for each in results] == [(0, 2)] * 4 + [(0, None)]


def test_without_a_reference_the_methods_meet_each_other(run):
    methods = "-m", "upgma", "-m", "ward"
    result = run("report", "-", *methods, "-o", "a/b", input=PRIMATES.read_text())
    assert "The trees differ from each other in 2 splits." in result.stdout
    assert Path("a/b/comparison.tsv").read_text() == run("compare", PRIMATES, *methods).stdout


@pytest.mark.parametrize("cut", [["-k", 4], ["--at", 0.05, "--at", 0.1, "--at", 0.2]])
def test_the_first_method_s_clusters_are_written(run, cut):
    assert run("report", PRIMATES, "-m", "single", "-m", "nj", *cut, "-o", "out").exit_code == 0
    assert (
        files_in("out")["clusters.tsv"] == run("cut", PRIMATES, "-m", "single", *cut).stdout_bytes
    )


@pytest.mark.parametrize(
    "asked",
    [
        ["--bootstrap", 10],
        ["--bootstrap", 10, "--support", "tbe", "--seed", 5, "--outgroup", "Pan"],
        ["--midpoint"],
    ],
)
@pytest.mark.notes("default-model", "bootstrap", "parted-pairs", "cut-before-rooting", "written")
def test_support_and_roots_are_those_of_tree_and_the_clusters_those_of_cut(run, asked):
    result = run("report", ALIGNMENT, "-m", "nj", "-m", "upgma", "--at", 0.2, *asked, "-o", "out")
    first = files_in("out")
    for method in "nj", "upgma":
        assert first[f"{method}.nwk"] == run("tree", ALIGNMENT, "-m", method, *asked).stdout_bytes
    assert first["clusters.tsv"] == run("cut", ALIGNMENT, "-m", "nj", "--at", 0.2).stdout_bytes
    paragraph, has_root = text_of("out/report.html", "paragraph"), len(asked) != 2
    assert ("before the tree was given its new root" in result.stderr) == has_root
    assert ("We rooted the trees" in paragraph) == has_root
    assert ("from 10 replicates" in paragraph) == ("--bootstrap" in asked)
    shutil.copy(ALIGNMENT, ".")
    run(*shlex.split(text_of("out/report.html", "command"))[1:])
    assert files_in("out") == first


def test_an_outgroup_that_only_a_later_tree_breaks_up_names_that_tree(run):
    Path("t.nwk").write_text("((a,b),(c,d),e);\n((a,c),(b,d),e);\n")
    result = run("report", "t.nwk", "--outgroup", "a", "--outgroup", "b", "-o", "out")
    assert "in tree 2, an outgroup must be a clade" in result.stderr


def test_python_objects_give_a_report_and_are_described(tmp_path):
    written = ph.report(
        ph.example("primates"), tmp_path, reference=ph.example("primates-reference")
    )
    assert tuple(written.trees) == METHODS
    assert [comparison.rf for comparison in written.comparison] == [0] * 5
    assert text_of(written.page, "command").startswith("phylohac report INPUT --reference REF")
    other = ph.report(ph.example("primates-x1000"), tmp_path / "other")
    assert text_of(written.page, "checksum") != text_of(other.page, "checksum")


@pytest.mark.notes("parted-pairs")
def test_the_command_on_the_page_makes_the_same_report(run):
    shutil.copy(DATASETS / "mtcars.csv", "my cars.csv")
    table = "--metric", "euclidean", "--standardize", "--exclude", "Volvo 142E"
    run("report", "my cars.csv", *table, "-m", "Ward", "--unsquared", "--at", 7.5, "-o", "out")
    page, first = "out/report.html", files_in("out")
    assert text_of(page, "checksum") == hashlib.sha256(Path("my cars.csv").read_bytes()).hexdigest()
    for fact in "31 samples", "11 features", "Volvo 142E", "as given", "at 7.5", ph.__version__:
        assert fact in text_of(page, "paragraph")
    command = shlex.split(text_of(page, "command"))
    shutil.rmtree("out")
    run(*command[1:])
    assert files_in("out") == first


def test_the_page_holds_the_doubts_but_no_folder_and_no_other_column(tmp_path):
    private = tmp_path / "private_folder"
    private.mkdir()
    (private / "facts.csv").write_text("name,diet,keeper\nPan,fruit,Confidential\n")
    source = shutil.copy(PRIMATES, private)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        page = ph.report(source, private, metadata=private / "facts.csv", color_by="diet").page
    assert [(each.category, each.filename) for each in caught] == [(ph.Note, __file__)]
    assert "facts.csv gives no diet for 11 taxa" in text_of(page, "notes")
    assert not re.search("private_folder/|Confidential", page.read_text(encoding="utf-8"))


def test_too_many_sequences_for_a_matrix_give_the_same_clusters(tmp_path, monkeypatch):
    asked = {"method": ["upgma", "single"], "model": "snps", "at": 100}
    alignment = ph.example("primates-simulated")
    stored = ph.report(alignment, tmp_path / "stored", **asked).page
    monkeypatch.setattr("phylohac.model.distances.MOST_TAXA_WITH_A_MATRIX", 5)
    unstored = ph.report(alignment, tmp_path / "unstored", **asked).page
    assert files_in(unstored.parent)["clusters.tsv"] == files_in(stored.parent)["clusters.tsv"]
    has_heat_map = [b'id="heatmap"' in page.read_bytes() for page in (stored, unstored)]
    assert has_heat_map == [True, False]


def test_trees_from_a_file_get_harmless_file_names(run):
    trees = "".join(f"tree {name} = ((a,b),(c,d));\n" for name in ("'../up'", "Same", "SAME"))
    Path("t.nex").write_text(f"#NEXUS\nbegin trees;\n{trees}end;\n")
    assert run("report", "t.nex", "-o", "out").exit_code == 0
    assert {path.stem for path in Path().rglob("out/*.nwk")} == {"up", "same_2", "same_3"}


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([UNREADABLE, "-o", "file"], 1, "must be a folder"),
        ([UNREADABLE, "-o", "file/below"], 1, "cannot write to this folder"),
        ([UNREADABLE, "-o", "new", "-m", "best"], 2, "unknown method"),
        ([UNREADABLE, "-o", "new", "-k", 2, "--at", 1], 2, "just one"),
        ([UNREADABLE, "-o", "new", "--color-by", "ward"], 2, "--metadata"),
        (["-", "-o", "new", "--reference", "-"], 2, "only once"),
        ([UNREADABLE, "-o", "new/below"], 1, UNREADABLE),
        ([PRIMATES, "-o", "new", "-m", "nj", "-k", 2], 1, "-k needs a linkage tree"),
        ([UNREADABLE, "-o", "new", "--seed", 2], 2, "--seed needs --bootstrap"),
        ([UNREADABLE, "-o", "new", "--bootstrap", -1], 2, "1 replicate or more"),
        ([UNREADABLE, "-o", "new", "--midpoint", "--outgroup", "a"], 2, "not both"),
        ([PRIMATES, "-o", "new", "--bootstrap", 9], 1, "sites of an alignment"),
        (["file", "-o", "new"], 1, "up to 12 trees"),
    ],
)
def test_a_bad_request_is_explained_and_makes_no_folder(run, arguments, status, message):
    Path("file").write_text("((a,b),(c,d));\n" * 13)
    result = run("report", *arguments)
    assert (result.exit_code, list(files_in("."))) == (status, ["file"])
    assert message in result.stderr


@pytest.mark.parametrize(
    ("name", "original", "arguments"),
    [
        ("comparison.tsv", PRIMATES, ["comparison.tsv"]),
        ("nj.nwk", REFERENCE, [PRIMATES, "--reference", "nj.nwk"]),
        ("mine.nwk", REFERENCE, ["mine.nwk"]),
        ("clusters.tsv", PRIMATES, [PRIMATES, "-k", 2, "--metadata", "clusters.tsv"]),
    ],
)
def test_an_input_is_never_replaced(run, name, original, arguments):
    shutil.copy(original, name)
    assert "this is an input" in run("report", *arguments, "-o", ".").stderr
    assert files_in(".") == {name: original.read_bytes()}


def test_an_open_input_is_never_replaced(tmp_path):
    source = Path(shutil.copy(PRIMATES, tmp_path / "comparison.tsv"))
    with source.open() as file, pytest.raises(ph.InputError, match="this is an input"):
        ph.report(file, tmp_path)


def test_a_failure_at_the_last_step_leaves_the_old_report(tmp_path, monkeypatch):
    ph.report(ph.example("cities"), tmp_path)
    before = files_in(tmp_path)

    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("phylohac.reporting.document.page_html", interrupt)
    with pytest.raises(KeyboardInterrupt):
        ph.report(PRIMATES, tmp_path)
    assert files_in(tmp_path) == before


@pytest.mark.notes("variants", "heterozygotes", "bridged-clusters", "tie")
def test_the_page_accounts_for_missing_data_and_for_added_files(tmp_path):
    same = [f"{at} A C" for at in range(3, 9)]
    first, added = tmp_path / "one.vcf", tmp_path / "two.vcf"
    first.write_text(
        vcf("1 A C 0 1", "2 A C 0 1", *(f"{x} 0 0" for x in same), "9 A AT 0 1", samples="a b")
    )
    added.write_text(vcf("1 A C 0/1", "2 A C 0", *(f"{x} 0" for x in same), samples="x"))
    with pytest.warns(ph.Note) as caught:
        page = ph.report(first, tmp_path, add=added, model="snps", method="single", at=1).page
    (bridged,) = [each.message for each in caught if each.message.code == "bridged-clusters"]
    assert bridged.routine
    text = page.read_text("utf-8")
    data = gzip.decompress(b64decode(text_of(page, "data"))).decode()
    assert "together only through samples with missing data" in data
    for fact in "1 indel", "1 heterozygous call":
        assert fact in text_of(page, "notes")
    assert "heterozygous" in text_of(page, "paragraph")
    assert "<title>one.vcf and two.vcf" in text
    assert text_of(page, "checksum2") == hashlib.sha256(added.read_bytes()).hexdigest()
    assert str(tmp_path) not in text
