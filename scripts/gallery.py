"""Draw the pictures of the README and of docs/figures.md.

Usage: python scripts/gallery.py [FOLDER]
"""

import io
import sys
import warnings
from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image

import phylohac as ph

PROJECT = Path(__file__).parent.parent
DATA = PROJECT / "datasets"
PRIMATES, REFERENCE = DATA / "primates.tsv", DATA / "primates_reference.nwk"
SEQUENCES, ISOLATES = DATA / "primates_simulated.fasta", DATA / "outbreak.fasta"
MOST_PIXELS = 1500


def front_page() -> Figure:
    figure = Figure(figsize=(11, 3.5), layout="constrained")
    left, right = figure.subplots(ncols=2, width_ratios=[5, 5.2], gridspec_kw={"wspace": 0.07})
    ph.plot(PRIMATES, k=5, ax=left)
    ph.plot(PRIMATES, kind="tanglegram", reference=REFERENCE, ax=right)
    return figure


def gallery() -> dict[str, Figure | None]:
    features = {"metric": "euclidean", "standardize": True}
    for_print = {"bootstrap": 1000, "ladderize": True, "italic": True}
    primates = {"metadata": DATA / "primates_metadata.tsv", "label_by": "species"}
    outbreak = {"model": "snps", "at": 5, "metadata": DATA / "outbreak_metadata.tsv"}
    strips = outbreak | {"method": "single", "color_by": ["ward", "date"], "axis": "log"}
    return {
        "primates": front_page(),
        "species": ph.plot(
            SEQUENCES,
            method="bme",
            model="fitted",
            outgroup="Lemur_catta",
            bracket_by="family",
            **for_print,
            **primates,
        ),
        "barcoding": ph.plot(
            DATA / "barcodes.fasta",
            method="nj",
            exclude=["sim_06", "sim_10"],
            midpoint=True,
            no_negative=True,
            min_support=70,
            metadata=DATA / "barcodes_metadata.tsv",
            collapse_by="species",
            **for_print,
        ),
        "outbreak": ph.plot(ISOLATES, ladderize=True, label_by="none", size="7x5.5", **strips),
        "page": ph.plot(ISOLATES, size="7x8.5", **strips),
        "mst": ph.plot(ISOLATES, kind="mst", color_by="ward", **outbreak),
        "dendrogram": ph.plot(PRIMATES, k=5),
        "unrooted": ph.plot(
            PRIMATES,
            method="bme",
            orientation="unrooted",
            italic=True,
            bracket_by="group",
            **primates,
        ),
        "ties": ph.plot(DATA / "layouts" / "simple_list.txt", ties="merge"),
        "heatmap": ph.plot(PRIMATES, kind="heatmap", k=5),
        "features": ph.plot(DATA / "mtcars.csv", kind="heatmap", k=3, **features),
        "pcoa": ph.plot(PRIMATES, kind="pcoa", k=5),
        "elbow": ph.plot(DATA / "points.tsv", kind="elbow", metric="euclidean"),
        "profiles": ph.plot(DATA / "mtcars.csv", kind="profiles", k=3, **features),
        "tanglegram": ph.plot(PRIMATES, kind="tanglegram", method="single", reference=REFERENCE),
    }


def save_small(figure: Figure, path: Path) -> None:
    """At the resolution of a screen, and in 256 colours."""
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=min(150, MOST_PIXELS / figure.get_figwidth()))
    few_colours = Image.open(picture).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)
    few_colours.save(path, optimize=True)


if __name__ == "__main__":
    warnings.simplefilter("ignore", ph.Note)
    folder = Path(sys.argv[1]) if sys.argv[1:] else PROJECT / "docs" / "images"
    folder.mkdir(parents=True, exist_ok=True)
    for name, drawn in gallery().items():
        save_small(drawn, folder / f"{name}.png")
