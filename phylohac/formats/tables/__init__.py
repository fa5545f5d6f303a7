"""Distances and other tables: delimited text, workbooks, PHYLIP and NEXUS."""
