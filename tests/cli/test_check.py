import json
from pathlib import Path

import phylohac as ph
from tests.support import DATASETS

PRIMATES = DATASETS / "primates.tsv"


def test_the_text_is_that_of_python_and_ends_in_advice(run):
    result = run("check", PRIMATES)
    assert (result.stdout, result.stderr) == (f"{ph.check(ph.read_distances(PRIMATES))}\n", "")
    assert result.stdout.split("\n\n")[-1].startswith("Advice")


def test_json_by_option_or_by_extension(run):
    found = json.loads(run("check", PRIMATES, "--format", "json").stdout)
    run("check", PRIMATES, "-o", "check.json")
    assert json.loads(Path("check.json").read_text(encoding="utf-8")) == found
    assert (found["taxa"], found["distances"]["minimum"]) == (12, 0.036)


def test_a_tree_has_nothing_to_check(run):
    result = run("check", DATASETS / "primates_reference.nwk")
    assert result.exit_code == 1
    assert "needs distances" in result.stderr
