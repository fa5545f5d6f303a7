import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from phylohac.runtime.kernels import forcing

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(params=["interpreted", "compiled"])
def each_form(request):
    """Run the test with every kernel interpreted, and again with every kernel compiled."""
    with forcing(compiled=request.param == "compiled"):
        yield request.param


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a phylohac command in this process, in an empty folder."""
    from phylohac.cli.main import application

    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, input=None):
        words = [str(argument) for argument in arguments]
        return CliRunner().invoke(application(words), words, input=input, catch_exceptions=False)

    return invoke
