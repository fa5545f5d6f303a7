"""Input past the limits is refused by a process that may use 2 GB, before the memory is taken."""

import gzip
import subprocess
import sys

import openpyxl
import pytest

BILLION = 10**9
CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
import phylohac as ph
from phylohac.inputs.loading import load
for path in sys.argv[1:]:
    try:
        print("read", load(path, {}).content)
    except ph.InputError as error:
        print(error.message.splitlines()[0])
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")


def refusals(*paths):
    command = [sys.executable, "-c", CAPPED, *paths]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout


def test_a_header_s_claim_allocates_nothing(tmp_path):
    nexus = f"#NEXUS\nbegin {{}};\ndimensions ntax={BILLION} nchar={BILLION};\nmatrix\n{{}}\n;end;"
    claims = {
        f"{BILLION}\na 0 1\nb 1 0\n": "a matrix may hold 200,000 taxa",
        "100000\na 0 1\nb 1 0\n": "needs 40.0 GB",
        f"{BILLION} {BILLION}\na ACGT\nb ACGA\n": "declares 1,000,000,000 sequences",
        nexus.format("distances", "a 0\nb 1 0"): "declares 1,000,000,000 taxa",
        nexus.format("data", "a ACGT\nb ACGA"): "declares 1,000,000,000 sequences",
        f"#mega\n!Format DataType=Distance NTaxa={BILLION};\n#a\n#b\n1\n": f"declares {BILLION}",
    }
    paths = [tmp_path / str(at) for at in range(len(claims))]
    for path, text in zip(paths, claims, strict=True):
        path.write_text(text)
    for line, reason in zip(refusals(*paths).splitlines(), claims.values(), strict=True):
        assert reason in line


def test_a_list_of_a_million_names(tmp_path):
    (tmp_path / "list").write_text("".join(f"a{i}\tb{i}\t1\n" for i in range(500_000)))
    assert refusals(tmp_path / "list").startswith("a matrix of ")


def test_a_small_archive_of_tens_of_gigabytes(tmp_path):
    (tmp_path / "bomb").write_bytes(gzip.compress(b"a\tb\t1.5\n" * 2**21) * 1200)
    assert refusals(tmp_path / "bomb").startswith("unpacking more of this archive needs")


def test_a_workbook_with_one_far_cell(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "far.xlsx")
    assert refusals(tmp_path / "far.xlsx").startswith("a sheet of 17,179,869,184 cells needs")
