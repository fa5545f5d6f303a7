"""Compiling, threads and clusters, progress, and the memory check."""
