"""After `phylohac compile`, a job finds its kernels ready."""

import subprocess
import sys

from tests.measure.alignments import related

# The kernels that compile did not reach, and those that these jobs take with other types.
PROGRAM = """
import importlib, pathlib, re, sys
import phylohac as ph
from phylohac.runtime import kernels

def signatures():
    return {(f.__qualname__, s) for f, each in kernels._compiled.items() for s in each.signatures}

folder = ph.compile()
prepared = signatures()
package = pathlib.Path(ph.__file__).parent
for file in package.rglob("*.py"):
    source = file.read_text("utf-8")
    for name in re.findall(r"(?<!def )\\b(?:prepared|compiled)\\(([\\w.]+),", source):
        module = ".".join(file.relative_to(package.parent).with_suffix("").parts)
        if module != kernels.__name__:
            if eval(name, vars(importlib.import_module(module))) not in kernels._compiled:
                print("never reached:", module, name)
with kernels.forcing(compiled=True):
    ph.bootstrap(sys.argv[1], "bme", 2, model="fitted")
    ph.cut(sys.argv[1], at=3, method="single", model="snps")
    ph.report(sys.argv[1], sys.argv[2])
print(any(folder.glob("*.nbc")), sorted({name for name, _ in signatures() - prepared}))
"""


def test_other_data_needs_no_further_kernel(tmp_path):
    fasta = tmp_path / "other.fasta"
    fasta.write_text("".join(f">{name}\n{text}\n" for name, text in related(450, 300).items()))
    words = [sys.executable, "-c", PROGRAM, fasta, tmp_path / "report"]
    assert subprocess.run(words, capture_output=True, text=True, check=True).stdout == "True []\n"
