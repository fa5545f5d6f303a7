"""Variant calls, and the regions of a genome to leave out."""
