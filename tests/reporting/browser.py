"""What the tests of the page do to it, and the data that they show."""

import csv
import io
import re
import shutil
import subprocess
from collections import Counter

import pytest

from tests.support import DATASETS

PRIMATES, REFERENCE = DATASETS / "primates.tsv", DATASETS / "primates_reference.nwk"
OUTBREAK, METADATA = DATASETS / "outbreak.fasta", DATASETS / "outbreak_metadata.tsv"
ALIGNMENT = DATASETS / "primates_simulated.fasta"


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


def text_in(page, selector):
    """With single blanks between its words."""
    settle(page)
    return " ".join(page.inner_text(selector).split())


def show(page, selector):
    """Scroll it to the middle of the screen, and give its box there."""
    page.locator(selector).evaluate("e => e.scrollIntoView({block: 'center'})")
    settle(page)
    return page.locator(selector).bounding_box()


def point_at(page, box, across=0.5, down=0.5):
    """The lines of the tooltip at this share of a box."""
    page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
    return page.inner_text("#tooltip").splitlines() if page.is_visible("#tooltip") else []


def swipe(page, selector, by):
    """Move a finger from the middle of an element, by so many pixels across and down."""
    box, session = show(page, selector), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for step in range(11):
        finger = {"x": x + by[0] * step / 10, "y": y + by[1] * step / 10}
        event = {"type": "touchMove" if step else "touchStart", "touchPoints": [finger]}
        session.send("Input.dispatchTouchEvent", event)
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page)


def assert_same_as_cut(page, run, source, *options):
    """By default with the options that the page itself gives."""
    settle(page)
    result = run("cut", source, *(options or page.inner_text("#cut-options").split()))
    assert result.exit_code == 0
    assert downloaded(page, "Clusters") == result.stdout_bytes
    rows = csv.DictReader(io.StringIO(result.stdout), delimiter="\t")
    sizes = Counter(row["cluster"] for row in rows)
    assert page.input_value("#k") == str(len(sizes))
    return sizes


def assert_printed_whole(pdf, names):
    """Every name is on paper, and no sheet is bare or ends in a heading."""
    if shutil.which("pdftotext") is None:
        pytest.skip("Poppler's pdftotext is not installed")
    read = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True)
    text = read.stdout.decode()
    assert set(names) - set(re.findall(r"\w+", text)) == set()
    for sheet in text.split("\f")[:-1]:
        assert len(sheet.split()) > 12
        assert not re.search(r"\n(Tree .*|Tanglegram|Clades|Heat map)\s*$", sheet)
