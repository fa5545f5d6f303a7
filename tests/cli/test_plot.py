import runpy
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import pytest

import phylohac as ph
from tests.support import CASES, DATASETS, PROJECT

PRIMATES = DATASETS / "primates.tsv"
SIGNATURES = {"svg": b"<?xml", "PNG": b"\x89PNG", "pdf": b"%PDF"}
HAS_QT = bool(find_spec("PyQt5"))


def texts_in(path):
    return [(text.text or "").strip() for text in ElementTree.parse(path).iterfind(".//{*}text")]


@pytest.fixture
def awkward(tmp_path):
    """The names, which awkward.tsv and awkward.nwk hold."""
    matrix = ph.read_distances(CASES / "awkward_names.csv")
    names = [name.replace("001", "</script>") for name in matrix.names]
    matrix = ph.DistanceMatrix(matrix.to_numpy(), names)
    ph.write_distances(matrix, tmp_path / "awkward.tsv")
    ph.write_tree(ph.build_tree(matrix, "nj"), tmp_path / "awkward.nwk")
    return names


@pytest.mark.parametrize("extension", SIGNATURES)
def test_the_extension_picks_the_format_and_the_bytes_repeat(run, extension):
    first, second = Path(f"first.{extension}"), Path(f"second.{extension}")
    assert run("plot", PRIMATES, "-k", 3, "-o", first).exit_code == 0
    ph.plot(PRIMATES, second, k=3)
    assert first.read_bytes().startswith(SIGNATURES[extension])
    assert first.read_bytes() == second.read_bytes()


@pytest.mark.notes("looks-like-distances", "recommended-k")
@pytest.mark.parametrize(
    "options",
    [
        "--orientation circular",
        "--kind heatmap",
        "--kind pcoa",
        "--kind mst",
        "--orientation unrooted",
        "--kind profiles --metric euclidean",
        "--kind tanglegram --reference awkward.nwk",
        pytest.param("--engine ete", marks=pytest.mark.skipif(not HAS_QT, reason="needs PyQt5")),
    ],
)
def test_names_appear_as_typed(run, awkward, options):
    assert run("plot", "awkward.tsv", "-o", "out.svg", *options.split()).exit_code == 0
    assert set(awkward) <= set(texts_in("out.svg"))


def test_a_piped_tree_with_metadata(run):
    Path("facts.csv").write_text("name,cost\na,$1 to $2\nb,_low\nc,_low\n")
    options = ["--metadata", "facts.csv", "--color-by", "cost", "-o", "out.svg"]
    assert run("plot", "-", *options, input="((a:1,b:1)88:1,c:3);").exit_code == 0
    assert {"88", "cost", "$1 to $2  (n = 1)", "_low  (n = 2)"} <= set(texts_in("out.svg"))


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("-o tree.jpg", 2, "unknown .jpg"),
        ("-o tree", 2, ".svg, .png, .pdf"),
        ("-o nowhere/tree.svg", 1, "no folder nowhere"),
        ("-o t.svg --kind pie", 2, "unknown kind"),
        ("-o t.svg --style fan", 2, "unknown style"),
        ("-o t.svg --kind tanglegram", 2, "--reference"),
        ("-o t.svg --reference r.nwk", 2, "for --kind tanglegram"),
        ("-o t.svg --color-by ward", 2, "--metadata"),
        ("-o t.svg --label-by species", 2, "--label-by names a column of --metadata"),
        ("-o t.svg --cluster 3", 2, "--cluster needs clusters"),
        ("-o t.svg --collapse-by cluster", 2, "--collapse-by needs clusters"),
        ("-o t.svg --size 180x240", 2, "1 to 50 inches"),
        ("-o t.svg --size 7", 2, "7x9.5"),
        ("-o t.svg --size nanx4", 2, "7x9.5"),
        ("-o t.svg --min-support 101", 2, "1 to 100"),
        ("-o t.svg --bootstrap 0", 2, "1 replicate"),
        ("-o t.svg --seed 7", 2, "--seed needs --bootstrap"),
        ("-o t.svg --support tbe", 2, "--support needs --bootstrap"),
        ("-o t.svg --kind gap -m nj", 2, "does nothing for --kind gap"),
        ("-o t.svg --kind gap --ties merge", 2, "--ties does nothing for --kind gap"),
        ("-o t.svg --kind mst -m nj", 2, "single linkage"),
        ("-o t.svg --kind pcoa --metadata m.tsv --color-by a --color-by b", 2, "one --color-by"),
        ("-o t.svg --orientation unrooted --style dendrogram", 2, "has a root"),
        ("-o t.svg --engine ete --italic", 2, "cannot do --italic"),
        ("-o t.svg -k 2 --at 1", 2, "--at"),
        ("-o t.svg --kind pcoa --engine ete", 2, "only --kind tree"),
        pytest.param(
            "-o t.svg --engine ete",
            1,
            'pip install "phylohac[ete-render]"',
            marks=pytest.mark.skipif(HAS_QT, reason="PyQt5 is installed"),
        ),
    ],
)
def test_mistakes_are_caught_before_the_input_is_read(run, options, status, message):
    result = run("plot", "absent.tsv", *options.split())
    assert (result.exit_code, list(Path().iterdir())) == (status, [])
    assert message in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--kind profiles", "--metric"),
        ("-m nj --kind elbow", "linkage"),
        ("-m nj --axis log", "for a dendrogram"),
        ("--bootstrap 9", "alignment"),
    ],
)
def test_a_figure_that_the_input_cannot_give_leaves_the_old_file(run, options, message):
    Path("old.svg").write_text("old")
    result = run("plot", PRIMATES, "-o", "old.svg", *options.split())
    assert (result.exit_code, Path("old.svg").read_text()) == (1, "old")
    assert message in result.stderr


@pytest.mark.notes("bootstrap", "default-model", "fitted-model", "tie", "zero-branches")
def test_the_gallery_script_draws_the_manuals_pictures():
    drawn = runpy.run_path(str(PROJECT / "scripts" / "gallery.py"))["gallery"]()
    assert set(drawn) == {path.stem for path in (PROJECT / "docs" / "images").iterdir()}
