"""Distances to a tree: one module an algorithm."""
