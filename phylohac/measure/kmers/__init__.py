"""Distances between unaligned sequences, from the k-mers that they share."""
