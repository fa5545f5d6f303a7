"""The manual is true: its samples run, its links lead somewhere, and it leaves nothing out.

Blocks marked `bash` or `python` run in order, in one empty folder a page. Those marked `sh` or `py`
need an install, a cluster or the reader's own files. A `text` block right after a `bash` block is
all that it prints, in order, with `[...]` for lines left out.
"""

import doctest
import inspect
import os
import re
import runpy
import shutil
import subprocess
import sysconfig
from itertools import pairwise
from pathlib import Path
from typing import get_args

import pytest
import typer

import phylohac as ph
from phylohac.build.methods import METHODS
from phylohac.cli.main import COMMANDS, application
from phylohac.formats.registry import FORMATS
from phylohac.measure.models import MODELS
from phylohac.options import MetricName
from tests.support import PROJECT

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
OUTPUT = re.compile(r"\n\n```text\n(.*?)^```$", re.MULTILINE | re.DOTALL)
OF_OTHER_TOOLS = ("architecture", "performance")
# Ours that belong to no command, and those of IQ-TREE, PLINK, mlst and Dask.
OTHER_FLAGS = {
    "--help",
    "--version",
    "--install-completion",
    "--gcf",
    "--distance",
    "--genome",
    "--full",
    "--host",
}
needs_bash = pytest.mark.skipif(not shutil.which("bash"), reason="the samples are for bash")


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


def text_of(page):
    return (PROJECT / page).read_text(encoding="utf-8")


def run_bash(code):
    ended = subprocess.run(
        ["bash", "-e", "-o", "pipefail", "-c", code],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert ended.returncode == 0, f"{code}\n{ended.stdout}"
    return ended.stdout


def shows(shown, printed):
    """Whether this is the output but for its `[...]`. The manual lines up tabs with blanks."""

    def lines(text):
        blanks = r"[ \t]+" if "\t" in printed else r" +$"
        return re.sub(blanks, " ", text, flags=re.MULTILINE)

    pattern = r"(?:.*\n)+?".join(re.escape(lines(part)) for part in shown.split("[...]\n"))
    return re.fullmatch(pattern, lines(printed)) is not None


def all_flags():
    commands = typer.main.get_command(application([])).commands.values()
    return {flag for c in commands for p in c.params for flag in p.opts if flag.startswith("-")}


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links_of(page):
    """The file and the anchor, if any, of each link and picture within the project."""
    links = re.findall(
        r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', BLOCK.sub("", text_of(page))
    )
    return [(page.parent / file if file else page, anchor) for file, anchor in links]


@pytest.mark.notes("fitted-model", "bootstrap", "default-model", "parted-pairs")
@needs_bash
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_samples_run_and_print_what_is_shown(page):
    names, text = {}, text_of(page)
    for block in BLOCK.finditer(text):
        language, code = block.groups()
        if language == "bash":
            printed = run_bash(code)
            if shown := OUTPUT.match(text, block.end()):
                assert shows(shown[1], printed), printed
        elif language == "python":
            exec(compile(code, str(page), "exec"), names)


@pytest.mark.parametrize(
    ("shown", "true"),
    [
        ("a\nb\nc\n", True),
        ("a\n[...]\n", True),
        ("[...]\nb\n[...]\n", True),
        ("a\nb\n", False),
        ("c\n[...]\na\n", False),
        ("[...]\na\n[...]\n", False),
    ],
)
def test_an_output_must_be_shown_whole_and_in_order(shown, true):
    assert shows(shown, "a\nb\nc\n") is true


def test_no_output_goes_unchecked():
    loose = [
        page.name
        for page in PAGES
        for before, block in pairwise([None, *BLOCK.finditer(text_of(page))])
        if block[1] not in ("bash", "python", "sh", "py")
        and not (before and before[1] == "bash" and OUTPUT.match(block.string, before.end()))
    ]
    # The demo has its test below, and the worked matrix in build/test_phases.py.
    assert loose == ["README.md", "linkage-algorithm.md"]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if page.stem not in OF_OTHER_TOOLS], ids=lambda page: page.name
)
def test_the_options_and_calls_that_are_named_exist(page):
    text = text_of(page)
    flags = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))
    assert flags - all_flags() - OTHER_FLAGS == set()
    assert set(re.findall(r"\bph\.(\w+)", text)) <= set(ph.__all__)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = links_of(page)
    assert [file for file, _ in links if not file.exists()] == []
    assert [(file, at) for file, at in links if at and at not in anchors_of(file)] == []


def test_the_source_files_that_are_named_exist():
    folders = ("phylohac", "scripts", "tests")
    files = [path.as_posix() for folder in folders for path in (PROJECT / folder).rglob("*.py")]
    named = {name for page in PAGES for name in re.findall(r"[\w/]+\.py\b", text_of(page))}
    assert [name for name in named if not any(f.endswith(name) for f in files)] == []


def test_the_readme_links_every_page():
    linked = {file for file, _ in links_of(PAGES[0])}
    assert [page.name for page in PAGES[1:] if page not in linked] == []


@needs_bash
@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_s_help_has_an_example_that_runs(run, command):
    example = run(command, "--help").stdout.partition("Example:")[2].partition("\n\n")[0]
    assert f"phylohac {command}" in example
    run_bash(example)


@pytest.mark.notes("written")
def test_the_readme_shows_what_the_demo_prints(run):
    shown = next(
        code for language, code in BLOCK.findall(text_of("README.md")) if language == "text"
    )
    assert shows(shown, run("demo").stdout)


def test_the_reference_is_what_its_script_would_write():
    page = text_of("docs/reference.md")
    assert runpy.run_path(PROJECT / "scripts" / "reference.py")["current_page"]() == page
    wanted = [*all_flags(), *(f"`{name}" for name in [*COMMANDS, *ph.__all__])]
    assert [word for word in wanted if word not in page] == []


def test_every_method_and_model_is_described():
    page = text_of("docs/methods.md") + text_of("docs/distances.md")
    assert [name for name in [*METHODS, *MODELS] if f"`{name}`" not in page] == []


def test_every_metric_is_described():
    page = text_of("docs/distances.md")
    assert [name for name in get_args(MetricName) if f"`{name}`" not in page] == []


def test_every_format_is_described():
    page = "".join(text_of(f"docs/{name}.md") for name in ("formats", "trees", "distances"))
    assert [entry.name for entry in FORMATS if f"`{entry.name}`" not in page] == []


@pytest.mark.notes("bootstrap", "default-model", "groups-summary")
@pytest.mark.parametrize("name", ph.__all__)
def test_public_names_are_documented_and_their_examples_run(name):
    text = inspect.getdoc(getattr(ph, name))
    headings = ["Parameters", "Examples", *["Returns"] * name.islower()]
    assert [heading for heading in headings if f"{heading}\n---" not in text] == []
    examples = doctest.DocTestParser().get_doctest(text, {}, name, None, 0)
    assert examples.examples
    assert doctest.DocTestRunner().run(examples).failed == 0


@pytest.mark.parametrize("script", ["primates", "diets", "outbreak"])
def test_the_analysis_scripts_run(script, capsys, monkeypatch):
    monkeypatch.setattr("sys.argv", [script])
    runpy.run_path(PROJECT / "scripts" / f"{script}.py", run_name="__main__")
    assert capsys.readouterr().out or list(Path().iterdir())
