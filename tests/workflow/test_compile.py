"""After `phylohac compile`, a job finds its kernels ready."""

import subprocess
import sys

from tests.measure.alignments import related

# The kernels that these jobs take, when every one is compiled, and that compile did not take.
PROGRAM = """
import sys
import phylohac as ph
from phylohac.runtime import kernels

def signatures():
    return {(f.__qualname__, s) for f, each in kernels._compiled.items() for s in each.signatures}

folder = ph.compile()
prepared = signatures()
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
