"""Clusters from a tree: cutting it, choosing the cut, and describing the result."""
