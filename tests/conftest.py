import os
import warnings

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from phylohac.errors import Note, recorded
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


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return failed_if_skipped_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return failed_if_skipped_in_ci((yield))


def failed_if_skipped_in_ci(report):
    """.ci/run provides the corpus, the schemas and every other program, apart from Qt."""
    if report.skipped and os.environ.get("PHYLOHAC_NO_SKIPS") and "PyQt5" not in report.longrepr[2]:
        report.outcome, report.longrepr = "failed", f"CI may not skip this. {report.longrepr[2]}"
    return report


@pytest.fixture(params=["interpreted", "compiled"])
def each_form(request):
    """Run the test with every kernel interpreted, and again with every kernel compiled."""
    with forcing(compiled=request.param == "compiled"):
        yield request.param


@pytest.fixture(autouse=True)
def uncaught_notes(request):
    """Fail on a note that the test neither caught nor named with `pytest.mark.notes`."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", Note)
        from_commands = []
        yield from_commands
    notes = [each.message for each in caught if each.category is Note] + from_commands
    expected = {code for mark in request.node.iter_markers("notes") for code in mark.args}
    if unexpected := {each.code: str(each) for each in notes if each.code not in expected}:
        pytest.fail(f"unexpected notes: {unexpected}", pytrace=False)


@pytest.fixture
def run(tmp_path, monkeypatch, uncaught_notes):
    """Run a phylohac command in this process, in an empty folder."""
    from phylohac.cli.main import application

    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, input=None):
        words = [str(argument) for argument in arguments]
        app = application(words)
        with recorded() as notes:
            result = CliRunner().invoke(app, words, input=input, catch_exceptions=False)
        uncaught_notes.extend(notes)
        return result

    return invoke
