"""The data that passes between stages: names, matrices, alignments and trees."""
