"""Is this matrix fit for a tree, and which method suits it?"""

import json
import textwrap
from dataclasses import asdict, dataclass
from typing import Any

from phylohac.analyse.check.advice import (
    Finding,
    advice_on,
    findings_of,
    is_clock_like,
    is_tree_like,
    suited_method,
)
from phylohac.analyse.check.measurements import Survey, survey
from phylohac.build.methods import METHODS
from phylohac.errors import UsageError
from phylohac.model.matrix import DistanceMatrix
from phylohac.options import MethodName

TOPIC_WIDTH = 21
TEXT_WIDTH = 100


@dataclass(frozen=True, repr=False)
class Checkup(Survey):
    """What `check` found. `print` shows it as the command does.

    Attributes
    ----------
    tree_like, clock_like, method
        The verdicts, and the method that suits the data.
    findings, advice
        The same in plain words: a `topic` and a `text` for each finding, and a few sentences.
    taxa, units, from_features, distances, remote, ties, triples, quartets, fits, sample_taxa
        The measurements. A part that needs more taxa than there are is None.
    """

    tree_like: bool
    clock_like: bool
    method: MethodName
    findings: tuple[Finding, ...]
    advice: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """Everything as plain values."""
        return asdict(self)

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), indent=2, ensure_ascii=False, allow_nan=False)

    def to_text(self) -> str:
        advice = [Finding("" if at else "Advice", text) for at, text in enumerate(self.advice)]
        return "\n\n".join("\n".join(map(_paragraph, part)) for part in (self.findings, advice))

    def __repr__(self) -> str:
        return self.to_text()


def check(matrix: DistanceMatrix, *, seed: int = 1, tries_each_method: bool = True) -> Checkup:
    """The measurements with their verdicts. Samples depend on `seed`, not on the order of rows.

    The verdicts need only NJ's fit, so a caller that shows its own trees' fits may skip the rest.
    """
    if seed < 0:
        raise UsageError(f"--seed must be 0 or more, not {seed}.")
    found = survey(matrix, seed, METHODS if tries_each_method else ["nj"])
    return Checkup(
        **vars(found),
        tree_like=is_tree_like(found),
        clock_like=is_clock_like(found),
        method=suited_method(found),
        findings=tuple(findings_of(found)),
        advice=tuple(advice_on(found)),
    )


def _paragraph(finding: Finding) -> str:
    return textwrap.fill(
        finding.text,
        TEXT_WIDTH,
        initial_indent=finding.topic.ljust(TOPIC_WIDTH),
        subsequent_indent=" " * TOPIC_WIDTH,
        break_long_words=False,
        break_on_hyphens=False,
    )
