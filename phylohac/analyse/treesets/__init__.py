"""Sets of trees: their splits, their consensus, and the support that they give."""
