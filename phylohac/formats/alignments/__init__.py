"""Aligned sequences: FASTA, PHYLIP, NEXUS, Clustal and Stockholm."""
