"""Headless Chromium on a report's file, as fixtures for the tests of the page."""

import shutil

import pytest

PROGRAMS = "chromium", "chromium-browser", "google-chrome"


@pytest.fixture(scope="module")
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
    context = browser.new_context(offline=True, viewport={"width": 1280, "height": 900})
    context.set_default_timeout(20_000)
    faults = []

    def open_page(path, width=1280):
        page, address = context.new_page(), path.resolve().as_uri()
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda request: request.url == address or faults.append(request.url))
        page.set_viewport_size({"width": width, "height": 900})
        page.goto(address)
        page.wait_for_selector("body.ready")
        return page

    yield open_page
    context.close()
    assert faults == []


def settle(page):
    """Wait until the page has drawn what is in sight."""
    page.evaluate("() => new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))")


def downloaded(page, button):
    with page.expect_download() as waiting:
        page.get_by_role("button", name=button, exact=True).click()
    return waiting.value.path().read_bytes()


def drag(page, element, start, end):
    """Between two places given in pixels from the element's top left corner."""
    page.locator(element).evaluate("e => e.scrollIntoView()")
    box = page.locator(element).bounding_box()
    page.mouse.move(box["x"] + start[0], box["y"] + start[1])
    page.mouse.down()
    page.mouse.move(box["x"] + end[0], box["y"] + end[1], steps=3)
    page.mouse.up()
    settle(page)


def names_in(page, figure):
    settle(page)
    return page.locator(f"{figure} text.name").all_text_contents()
