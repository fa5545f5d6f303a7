"""Where the tests' data lives."""

import json
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent.parent
DATASETS = PROJECT / "datasets"
CASES = PROJECT / "tests" / "data" / "cases"
EXPECTED = PROJECT / "tests" / "data" / "expected"
CORPUS = PROJECT.parent / "shared" / "corpus"

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="the public corpus is absent")


def expected(name):
    return json.loads((EXPECTED / f"{name}.json").read_text(encoding="utf-8"))
