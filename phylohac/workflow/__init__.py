"""Any input to a matrix, a tree, clusters or a report; the commands and Python both call this."""
