"""The report on a comparison, for a notebook or a page."""

from phylohac.analyse.compare.ranking import Ranking
from phylohac.draw.ranking_sections import ranking_sections
from phylohac.draw.sections import as_html

# The last two stop Jupyter from reading the text between two dollar signs as mathematics.
CLASSES = "phylohac-comparison tex2jax_ignore mathjax_ignore"


def comparison_html(ranking: Ranking) -> str:
    """A fragment with no script, in which every name is escaped."""
    return f'<div class="{CLASSES}">\n{as_html(ranking_sections(ranking))}\n</div>'
