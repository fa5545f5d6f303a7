"""Four trees of the primate mtDNA distances, each compared with the accepted phylogeny.

Copy this, and read your own files with ph.read_distances and ph.read_tree.
"""

import phylohac as ph

matrix = ph.example("primates")
reference = ph.example("primates-reference")

for method in ["upgma", "wpgma", "single", "complete"]:
    tree = ph.build_tree(matrix, method=method)
    result = ph.compare(tree, reference, distances=matrix)
    print(
        f"{method:9} RF {result.rf} of {result.rf_max}, "
        f"rooted RF {result.rooted_rf} of {result.rooted_rf_max}, "
        f"cophenetic r {result.cophenetic_r:.4f}"
    )
    ph.write_tree(tree, f"primates_{method}.nwk")
    ph.write_tree(tree, f"primates_{method}.xml")

print(ph.compare(ph.build_tree(matrix), reference).verdict)
