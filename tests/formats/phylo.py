"""What the tests of tree and alignment files share."""

import csv
import io
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

import phylohac as ph
from tests.analyse.trees import below, random_tree
from tests.support import CASES, CORPUS

with (CASES / "awkward_names.csv").open(encoding="utf-8", newline="") as _file:
    AWKWARD = tuple(next(csv.reader(_file))[1:])

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")


def manifest(kind):
    """The corpus's rows of one kind, as test parameters."""
    if not CORPUS.is_dir():
        return []
    with (CORPUS / "MANIFEST.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [pytest.param(row, id=row["file"]) for row in rows if row["kind"] == kind]


def run_r(code, folder, package="ape"):
    script = folder / "script.R"
    guard = f'if (!requireNamespace("{package}")) quit(status = 9)'
    script.write_text(f"{guard}\n{code}", encoding="utf-8")
    done = subprocess.run(["Rscript", script], cwd=folder, capture_output=True, encoding="utf-8")
    if done.returncode == 9:
        pytest.skip(f"R has no {package}")
    assert done.returncode == 0, done.stderr
    return done.stdout


def tree(text):
    return ph.read_tree(io.StringIO(text))


def written(tree, format):
    file = io.StringIO()
    ph.write_tree(tree, file, format=format)
    return file.getvalue()


def facts(tree):
    """All that a file must keep, in a form that does not depend on how nodes are numbered."""
    support = np.full(len(tree.parent), np.nan) if tree.support is None else tree.support
    members = below(tree)
    nodes = [
        (sorted(members[node]), str(tree.length[node]), str(support[node]), tree.labels.get(node))
        for node in tree.walk.preorder.tolist()
    ]
    return tree.rooted, nodes


def path_length(tree, one, other):
    lines = []
    for name in one, other:
        lines.append([tree.names.index(name)])
        while lines[-1][-1] != tree.root:
            lines[-1].append(int(tree.parent[lines[-1][-1]]))
    return sum(tree.length[node] for node in set(lines[0]) ^ set(lines[1]))


def decorated_tree(names, seed):
    """A random tree with polytomies, and by turns gaps in its lengths, support and inner names."""
    rng = np.random.default_rng(seed)
    plain = random_tree(names, seed, widest=4, lone=0.1, rooted=bool(rng.integers(2)))
    nodes, n = len(plain.parent), len(names)
    length = plain.length * 10.0 ** rng.integers(-12, 5, nodes) * rng.choice([1, 1, 1, -1], nodes)
    length[rng.random(nodes) < rng.choice([0, 0, 0.3, 1])] = np.nan
    support = rng.choice([0, 0.25, 0.57, 1], nodes) * rng.choice([1, 100])
    support[rng.random(nodes) < 0.3] = np.nan
    support[:n] = support[-1] = np.nan
    choices = rng.choice([*AWKWARD, "95", "0.5", "80/95", "7:x", "500"], nodes).tolist()
    share = rng.choice([0, 0.4])
    labels = {node: choices[node] for node in range(n, nodes) if rng.random() < share}
    support = None if np.isnan(support).all() else support
    return replace(plain, length=length, support=support, labels=labels)
