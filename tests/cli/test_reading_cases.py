"""Each line of the manifest is a command on a kind of file, and what it must give."""

import csv
import shlex
import shutil
from io import StringIO

import numpy as np
import pandas as pd
import pytest

import phylohac as ph
from tests.support import CASES

FOLDER = CASES / "reading"
with (FOLDER / "MANIFEST.tsv").open(encoding="utf-8") as manifest:
    LINES = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))


def table_in(result):
    table = pd.read_csv(StringIO(result.stdout), sep="\t", converters={0: str})
    return table.set_index(table.columns[0])


def support_of(result, taxa):
    tree = ph.read_tree(StringIO(result.stdout))
    for node in range(len(tree), tree.root):
        below = {tree.names[tip] for tip in tree.walk.tips_of(node)}
        if taxa in (below, set(tree.names) - below):
            return "none" if tree.support is None else f"{np.round(tree.support[node], 9):g}"
    raise AssertionError(f"no branch leads to {taxa}")


def holds(claim, result):
    word, _, rest = claim.partition(" ")
    if word == "refused":
        _, marker, message = result.stderr.partition("error: ")
        return result.exit_code in (1, 2) and marker and rest in message
    assert result.exit_code == 0, result.stderr
    match claim.split():
        case ["runs"]:
            return True
        case ["prints", *_]:
            return rest in result.stdout
        case ["notes", *_]:
            return rest in result.stderr
        case ["taxa", count]:
            return len(table_in(result)) == int(count)
        case [one, "~", other, "=", value]:
            return table_in(result).loc[one, other] == pytest.approx(float(value), abs=1e-11)
        case ["support", taxa, "=", value]:
            return support_of(result, set(taxa.split(","))) == value
        case ["together" | "apart", taxa]:
            count = table_in(result)["cluster"][taxa.split(",")].nunique()
            return count == (1 if word == "together" else len(taxa.split(",")))
        case ["clusters", count]:
            return table_in(result)["cluster"].nunique() == int(count)
    raise AssertionError(f"unknown claim: {claim}")


@pytest.mark.notes(
    "columns-left-out",
    "default-model",
    "excluded-sites",
    "footnotes",
    "no-metadata",
    "recommended-k",
    "sheet",
    "similarities",
    "support-pair",
    "value-column",
    "weighted-trees",
)
@pytest.mark.parametrize("line", LINES, ids=lambda line: line["command"])
def test_case(run, tmp_path, line):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    result = run(*shlex.split(line["command"]))
    claims = line["right"].split("; ")
    if claims[-1] == "or refused":
        claims = ["refused"] if result.exit_code else claims[:-1]
    assert [claim for claim in claims if not holds(claim, result)] == [], result.output
