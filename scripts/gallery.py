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
MOST_PIXELS = 1500


def front_page() -> Figure:
    figure = Figure(figsize=(11, 3.5), layout="constrained")
    left, right = figure.subplots(ncols=2, width_ratios=[5, 5.2], gridspec_kw={"wspace": 0.07})
    ph.plot(PRIMATES, k=5, ax=left)
    ph.plot(PRIMATES, kind="tanglegram", reference=REFERENCE, ax=right)
    return figure


def gallery() -> dict[str, Figure | None]:
    supported = ph.bootstrap(DATA / "primates_simulated.fasta", method="nj", replicates=100)
    features = {"metric": "euclidean", "standardize": True}
    return {
        "primates": front_page(),
        "dendrogram": ph.plot(PRIMATES, k=5),
        "phylogram": ph.plot(supported, outgroup="Lemur_catta"),
        "circular": ph.plot(
            DATA / "outbreak.fasta",
            model="snps",
            method="single",
            at=5,
            orientation="circular",
            metadata=DATA / "outbreak_metadata.tsv",
            color_by="ward",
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
