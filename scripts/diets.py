"""Cluster 150 simulated diets with Ward's method, and describe the groups.

python scripts/diets.py [TABLE.csv]
"""

import sys

import phylohac as ph

table = ph.read_table(sys.argv[1]) if len(sys.argv) > 1 else ph.example("diets")

# Every feature is in grams. Add standardize=True when the units differ.
matrix = ph.distances(table, metric="euclidean")
tree = ph.build_tree(matrix, method="ward")
print(ph.recommend_k(tree, matrix))

for k in (2, 3):
    summary = ph.summarize_clusters(ph.cut(tree, k=k), matrix, table)
    print(f"\n{k} clusters")
    print(summary.filter(regex="^size|^silhouette|^mean_").round(2).to_string())
