"""The report on a comparison, for a terminal or a notebook."""

from phylohac.analyse.compare.display import notebook_html
from phylohac.analyse.compare.ranking import Ranking
from phylohac.analyse.compare.result import Comparison
from phylohac.draw.ranking_sections import ranking_sections
from phylohac.draw.sections import as_html, as_text

# The last two stop Jupyter from reading the text between two dollar signs as mathematics.
CLASSES = "phylohac-comparison tex2jax_ignore mathjax_ignore"


def comparison_text(ranking: Ranking) -> str:
    return as_text(ranking_sections(ranking))


@notebook_html.register
def _comparison_html(result: Comparison | Ranking) -> str:
    """A fragment with no script, in which every name is escaped."""
    ranking = result if isinstance(result, Ranking) else Ranking([result])
    return f'<div class="{CLASSES}">\n{as_html(ranking_sections(ranking))}\n</div>'
