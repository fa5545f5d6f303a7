"""The columns of metadata that a figure asks for."""

from collections.abc import Sequence

from phylohac.draw.groups import Groups, value_groups
from phylohac.errors import UsageError
from phylohac.formats.palette import COLOURS
from phylohac.inputs.metadata import Facts, Metadata
from phylohac.keywords import flag_for
from phylohac.model.names import as_names
from phylohac.options import FigureOptions
from phylohac.runtime.arrays import Ints

CLUSTER = "cluster"
NO_LABELS = "none"
# Each option that names columns, and what becomes of a taxon that has no value there.
FATES = {
    "color_by": "left uncoloured",
    "label_by": "labelled without it",
    "collapse_by": "left as tips",
    "bracket_by": "left outside the brackets",
}


class FigureColumns:
    """Their headings are checked at once, before the input is read."""

    def __init__(self, options: FigureOptions) -> None:
        """With a cut, `cluster` means its clusters. Without one, it is a column like any other."""
        is_cut = "k" in options or "at" in options
        asked = {option: as_names(options.get(option)) for option in FATES}  # type: ignore[arg-type]
        self.collapses_clusters = is_cut and asked["collapse_by"] == (CLUSTER,)
        asked["collapse_by"] *= not self.collapses_clusters
        self._is_unlabelled = asked["label_by"] == (NO_LABELS,)
        asked["label_by"] *= not self._is_unlabelled
        asked[CLUSTER] = (CLUSTER,) * (CLUSTER in options and not is_cut)
        self.headings: dict[str, list[str]] = {option: [] for option in asked}
        self._metadata = Metadata(options["metadata"]) if "metadata" in options else None
        if self._metadata and "group_pattern" in options:
            self._metadata.source = "--group-pattern"  # The table was made from it.
        self._facts: Facts | None = None
        for option, names in asked.items():
            if self._metadata:
                headings = (self._metadata.heading(name, flag_for(option)) for name in names)
                self.headings[option] = list(dict.fromkeys(headings))
            elif names == (CLUSTER,) and option in (CLUSTER, "collapse_by"):
                raise UsageError(
                    f"{flag_for(option)} needs clusters.\n"
                    "Cut the tree with -k or --at, or give --metadata that has a column cluster."
                )
            elif names:
                raise UsageError(
                    f"{flag_for(option)} names a column of --metadata, so it needs that too."
                )
        if self._metadata and not any(asked.values()):
            self.headings["color_by"] = [self._metadata.heading(None, "--color-by")]

    def values(self, option: str, taxa: Sequence[str]) -> dict[str, list[str]]:
        """The columns that this option names, by heading. Always pass the same taxa."""
        if not (self._metadata and self.headings[option]):
            return {}
        self._facts = self._facts or self._metadata.of(taxa)
        for heading in self.headings[option]:
            self._facts.note_gaps(heading, FATES.get(option, "left out"))
        return {heading: self._facts.column(heading) for heading in self.headings[option]}

    def colours(self, taxa: Sequence[str], shown: Ints) -> tuple[Groups, ...]:
        """Those of the taxa shown. Where it can, a value keeps the colour that it has in all."""
        found: list[Groups] = []
        for title, values in self.values("color_by", taxa).items():
            if len(set(values) - {""}) <= len(COLOURS):
                found.append(value_groups(title, values, found).among(shown))
            else:
                found.append(value_groups(title, [values[at] for at in shown], found, values))
        return tuple(found)

    def labels(self, taxa: Sequence[str], shown: Ints) -> tuple[str, ...] | None:
        """The values of each taxon shown, or its name if it has none."""
        if self._is_unlabelled:
            return ("",) * len(shown)
        if not (columns := self.values("label_by", taxa).values()):
            return None
        return tuple(
            " ".join(filter(None, (values[at] for values in columns))) or taxa[at] for at in shown
        )
