"""ete3's renderer, where Qt is installed."""

from xml.etree import ElementTree

import pandas as pd
import pytest

import phylohac as ph

pytest.importorskip("PyQt5")


@pytest.mark.parametrize("orientation", ["horizontal", "vertical", "circular"])
def test_it_shows_names_support_and_a_titled_key_for_each_column(orientation, tmp_path):
    facts = pd.DataFrame({"ward": ["x", "y", "x"], "<b>host": ["p", "p", "q"]}, list("abc"))
    options = {"metadata": facts, "color_by": list(facts), "orientation": orientation}
    with pytest.warns(ph.Note, match="1 negative branch length is drawn as 0"):
        ph.plot("((a:1,b:-0.1)88:1,c:3);", tmp_path / "tree.svg", engine="ete", **options)
    texts = ElementTree.parse(tmp_path / "tree.svg").iterfind(".//{*}text")
    assert {*"abcxypq", "88", *facts} <= {(text.text or "").strip() for text in texts}
