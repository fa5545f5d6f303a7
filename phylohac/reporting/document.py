"""The page as one file: its template, styles, script and data put together."""

import gzip
import hashlib
import re
from base64 import b64encode
from graphlib import TopologicalSorter
from pathlib import Path

import jinja2
import numpy as np
import orjson

from phylohac.analyse.compare.ranking import Ranking
from phylohac.draw.comparison_sections import pair_sections
from phylohac.draw.layout import printable
from phylohac.draw.sections import as_html
from phylohac.errors import counted
from phylohac.formats.palette import NEUTRAL
from phylohac.reporting.contents import Contents
from phylohac.reporting.payload import MOST_CELLS, payload
from phylohac.reporting.summary import clade_table, methods_table
from phylohac.reporting.verdict import advice_for, verdict

FOLDER = Path(__file__).parent
IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)


def page_html(contents: Contents) -> str:
    """The same contents give the same bytes."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"counted": counted, "printable": printable}
    script = _script()
    has_reference = isinstance(contents.comparison, Ranking)
    compared = [view.comparison for view in contents.views if has_reference and view.comparison]
    return templates.get_template("page.html").render(
        **vars(contents),
        has_reference=has_reference,
        verdict=verdict(contents),
        advice=advice_for(contents),
        sizes=sorted({len(view.tree) for view in contents.views}),
        methods=methods_table(contents),
        clade_table=clade_table(contents),
        details=[as_html(pair_sections(comparison)) for comparison in compared],
        neutral=NEUTRAL,
        most_cells=MOST_CELLS,
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=_packed(contents),
    )


def _script() -> str:
    """The modules as one, each after those that it imports, since a lone file can load none."""
    sources = {path.name: path.read_text("utf-8") for path in sorted(FOLDER.glob("scripts/*.js"))}
    order = TopologicalSorter({name: IMPORT.findall(text) for name, text in sources.items()})
    return "\n".join(IMPORT.sub("", sources[name]) for name in order.static_order())


def _packed(contents: Contents) -> str:
    """Base64 holds nothing that could end its element, whatever the names."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS
    data = orjson.dumps(payload(contents), default=np.ndarray.tolist, option=options)
    return b64encode(gzip.compress(data, compresslevel=4, mtime=0)).decode()
