"""What an editor, mypy and `help` show of the library, and how the modules depend on each other."""

import ast
import inspect
import subprocess
import sys
from graphlib import TopologicalSorter
from typing import get_args

import pytest

import phylohac as ph
from phylohac import options
from phylohac.build.methods import METHODS
from phylohac.formats import extensions, registry
from phylohac.keywords import as_keywords
from phylohac.measure.metrics import METRICS
from phylohac.measure.models import MODELS
from phylohac.workflow import examples
from tests.support import DATASETS, PROJECT


@pytest.mark.parametrize(
    ("choices", "table"),
    [
        (options.MethodName, METHODS),
        (options.ModelName, [*MODELS, "kmer"]),
        (options.MetricName, METRICS),
        (options.InputFormat, registry.readable()),
        (options.TreeFormat, extensions.TREE_FORMATS),
        (options.DistancesFormat, extensions.DISTANCES_FORMATS),
        (options.FindingsFormat, extensions.FINDINGS_FORMATS),
        (examples.ExampleName, examples.EXAMPLES),
    ],
)
def test_the_declared_choices_are_those_that_exist(choices, table):
    assert set(get_args(choices)) == set(table)


@pytest.mark.parametrize("name", [name for name in ph.__all__ if name.islower()])
def test_help_shows_and_explains_every_parameter(name):
    call = getattr(ph, name)
    parameters = inspect.signature(call).parameters.values()
    assert all(each.kind is not each.VAR_KEYWORD for each in parameters)
    assert all(each.annotation is not each.empty for each in parameters)
    lines = (line.partition(" : ")[0] for line in inspect.getdoc(call).split("\n"))
    explained = {word for line in lines for word in line.split(", ")}
    assert [each.name for each in parameters if each.name not in explained] == []


def test_mypy_reports_a_misspelt_option_or_choice(tmp_path):
    (script := tmp_path / "study.py").write_text(
        "import phylohac as ph\n"
        'tree = ph.build_tree("a.fasta", "nj", model="tn93", gamma=0.5, outgroup=["a"])\n'
        'ph.build_tree("a.fasta", modle="tn93")\n'
        'ph.cut(tree, at=5, ties="marge")\n'
    )
    words = [sys.executable, "-m", "mypy", "--follow-imports", "silent", script]
    found = subprocess.run(words, capture_output=True, text=True, cwd=PROJECT).stdout
    errors = [line.partition("study.py:")[2] for line in found.split("\n") if ": error:" in line]
    assert [error[0] for error in errors] == ["3", "4"]
    assert '"modle"' in errors[0]
    assert "marge" in errors[1]


@pytest.mark.parametrize(
    ("shell", "python"),
    [
        ("Use --fill NUMBER or --fill max.", 'Use fill=NUMBER or fill="max".'),
        ("--fill gave it 2; --no-negative too", "fill= gave it 2; no_negative=True too"),
        ("Try -m single, -k 3 or --at 0.05.", 'Try method="single", k=3 or at=0.05.'),
        ("a--fill and strain-k lack --no-such", "a--fill and strain-k lack --no-such"),
    ],
)
def test_options_are_respelt_for_python(shell, python):
    assert as_keywords(shell) == python


def test_each_caller_is_told_in_its_own_spelling(run):
    gappy = "a b 1\na c 2\nb c 3\na d 4\nb d 5\n"
    assert "--fill NUMBER" in run("tree", "-", input=gappy).stderr
    with pytest.raises(ph.InputError, match='fill="max"'):
        ph.DistanceMatrix([1, 2, float("nan")])
    with pytest.warns(ph.Note, match="model= chooses another"):
        ph.distances(DATASETS / "primates_simulated.fasta")


def test_no_modules_import_each_other_in_a_circle():
    imports = {}
    for file in (PROJECT / "phylohac").rglob("*.py"):
        nodes = ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        imports[".".join(file.relative_to(PROJECT).with_suffix("").parts)] = {
            name
            for node in nodes
            if isinstance(node, ast.ImportFrom)
            for name in (node.module, *(f"{node.module}.{each.name}" for each in node.names))
        }
    imports["phylohac.model.tree"].remove("phylohac.draw.notebook")  # A tree prints itself.
    assert len(list(TopologicalSorter(imports).static_order())) > len(imports)
