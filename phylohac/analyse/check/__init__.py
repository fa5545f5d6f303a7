"""Whether distances are fit for a tree: the measurements, and the advice."""
