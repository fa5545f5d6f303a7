import pytest

from phylohac.analyse.neighbours import nearest
from phylohac.build.linkage import spanning_index
from phylohac.measure.close import index, pairs
from phylohac.runtime.kernels import forcing


@pytest.fixture
def indexed(monkeypatch):
    """Send even a small input through the index, in small batches. Lists the indexes made."""
    made = []

    def index_of(planes):
        made.append(index.index_of(planes))
        return made[-1]

    for module in nearest, pairs:
        monkeypatch.setattr(module, "FEWEST_INDEXED", 0)
        monkeypatch.setattr(module, "index_of", index_of)
    monkeypatch.setattr(spanning_index, "FEWEST_TAXA", 0)
    monkeypatch.setattr(pairs, "MOST_FALSE_LEADS", 1)
    monkeypatch.setattr(nearest, "FARTHEST_INDEXED", float("inf"))
    monkeypatch.setattr(nearest, "SAMPLES_AROUND", 4)
    monkeypatch.setattr(index, "PAIRS_A_BATCH", 1_100)
    monkeypatch.setattr(index, "GROUPS_A_TASK", 2)
    return made


@pytest.fixture(params=["tiles", "index"])
def each_way(request):
    """Run the test with every pair measured, and again through the index."""
    made = request.getfixturevalue("indexed") if request.param == "index" else [None]
    with forcing(compiled=True):
        yield made
