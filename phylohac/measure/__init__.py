"""An alignment or a feature table to distances."""
