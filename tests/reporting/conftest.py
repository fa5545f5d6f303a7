"""Headless Chromium, and the pages that several tests visit. Each is made once."""

import shutil

import numpy as np
import pytest
from scipy.spatial.distance import pdist

import phylohac as ph
from phylohac.errors import muted
from tests.reporting.browser import METADATA, OUTBREAK, PRIMATES, REFERENCE

PROGRAMS = "chromium", "chromium-browser", "google-chrome"


@pytest.fixture(scope="package")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    program = next(filter(None, map(shutil.which, PROGRAMS)), None)
    if program is None:
        pytest.skip("Chromium is not installed")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Open a page. The test fails if it says anything on the console or makes any request."""
    pages, faults = [], []

    def open_page(path, phone=False, width=None):
        size = {"width": width or (390 if phone else 1280), "height": 800 if phone else 900}
        page = browser.new_page(offline=True, viewport=size, has_touch=phone, is_mobile=phone)
        pages.append(page)
        address = path.resolve().as_uri()
        page.set_default_timeout(20_000)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: request.url == address or faults.append(request.url))
        page.goto(address)
        page.wait_for_selector("body.ready")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture(scope="package")
def page_of(tmp_path_factory):
    """Make a report. What it notes is tested with the command, not here."""

    def make(data, **options):
        with muted():
            return ph.report(data, tmp_path_factory.mktemp("report"), **options).page

    return make


@pytest.fixture(scope="package")
def primates(page_of):
    return page_of(PRIMATES, reference=REFERENCE)


@pytest.fixture(scope="package")
def outbreak(page_of):
    asked = {"method": ["single", "upgma", "nj"], "at": [5, 2, 12], "color_by": "ward"}
    return page_of(OUTBREAK, metadata=METADATA, **asked)


@pytest.fixture(scope="package")
def many_distances():
    """Too many for the page to hold them all, and not in the order of their names."""
    points = np.random.default_rng(1).normal(size=(450, 3))
    return ph.DistanceMatrix(pdist(points), [f"t{at:03}" for at in reversed(range(450))])


@pytest.fixture(scope="package")
def large(page_of, many_distances):
    return page_of(many_distances, method="upgma", k=200)
