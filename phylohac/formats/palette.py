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
RARER = "#4D4D4D"
"""For the values that are left when the colours run out. It is far from NEUTRAL, which is none."""
