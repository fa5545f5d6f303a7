"""The colours of clusters and groups, the same in figures, the report and iTOL files."""

# Okabe and Ito's set for colour-blind readers without its black, then four of Paul Tol's muted set.
COLOURS = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#332288",
    "#F0E442",
    "#882255",
    "#999933",
    "#44AA99",
)
NEUTRAL = "#999999"


def colour_of(number: int) -> str:
    """The colour of the cluster or group with this number, from 1. Colours repeat in turn."""
    return COLOURS[(number - 1) % len(COLOURS)]
