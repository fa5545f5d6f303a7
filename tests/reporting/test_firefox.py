"""The page's main uses, in a second browser."""

import shutil
import time
from base64 import b64decode

import pytest

from tests.reporting.browser import OUTBREAK, PRIMATES, assert_printed_whole
from tests.reporting.firefox import running_firefox

ARROW_DOWN = "\ue015"


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("Firefox is not installed")
    with running_firefox(program, tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.fixture
def firefox(started):
    started.faults.clear()
    yield started
    assert started.faults == []


def test_a_dragged_cut_downloads_as_the_command_writes_it(firefox, primates, run):
    firefox.open(primates)
    (before,) = firefox.texts("#cluster-count")
    firefox.click("#tree-marker", dragging=250)
    assert firefox.texts("#cluster-count") != [before]
    wanted = run("cut", PRIMATES, *firefox.texts("#cut-options")[0].split()).stdout_bytes
    firefox.click("[data-file=clusters]")
    saved, deadline = firefox.downloads / "upgma-clusters.tsv", time.monotonic() + 30
    while not (saved.exists() and saved.stat().st_size) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert saved.read_bytes() == wanted


def test_the_method_and_the_cut_can_be_chosen(firefox, primates):
    firefox.open(primates)
    firefox.type("#threshold", "0,15")
    firefox.click("#methods tr:nth-child(3) button")
    assert firefox.texts("#cut-options") == ["-m single --at 0.15"]
    firefox.type("#k", f"5{ARROW_DOWN}")
    assert firefox.texts("#cluster-count") == ["4 clusters"]
    assert len(firefox.texts("#tanglegram .name")) == 24


def test_a_taxon_and_a_pair_can_be_found(firefox, outbreak):
    firefox.open(outbreak)
    firefox.type("#search", "SIM 171")
    assert [row.split()[:2] for row in firefox.texts("#neighbour-rows tr")[:2]] == [
        ["sim_153", "3"],
        ["sim_143", "7"],
    ]
    box = firefox.evaluate("document.querySelector('#tree .picked').getBoundingClientRect()")
    assert 60 < box["y"] < 880
    firefox.type("#pair-row", "171")
    firefox.type("#pair-column", "143")
    firefox.click("#heatmap .scroller")
    assert firefox.texts("#pair-status") == ["sim_171 to sim_143. Distance (SNPs): 7"]
    assert firefox.texts("#heatmap .picked + .name") == ["sim_171", "sim_143"]


def test_it_prints_every_taxon(firefox, outbreak):
    firefox.open(outbreak)
    pdf = b64decode(firefox.ask("browsingContext.print", context=firefox.tab)["data"])
    names = [line[1:] for line in OUTBREAK.read_text().split() if line.startswith(">")]
    assert_printed_whole(pdf, names)
