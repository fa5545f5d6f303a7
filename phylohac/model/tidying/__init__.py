"""From a table of numbers as it was found to a valid DistanceMatrix."""
