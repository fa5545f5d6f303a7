"""The report on a comparison, for a terminal."""

from phylohac.analyse.compare.ranking import Ranking
from phylohac.draw.ranking_sections import ranking_sections
from phylohac.draw.sections import as_text


def comparison_text(ranking: Ranking) -> str:
    return as_text(ranking_sections(ranking))
