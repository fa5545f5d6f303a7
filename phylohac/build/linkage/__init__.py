"""Agglomerative clustering: the formulas, and the algorithms that apply them."""
