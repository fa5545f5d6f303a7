"""Nearest neighbours, and the clusters that close pairs make."""
