"""Find the transmission clusters of a simulated outbreak, and see where and when each spread.

python scripts/outbreak.py [ALIGNMENT.fasta METADATA.tsv]

The metadata has the isolates' names first, and columns `date` and `ward`.
"""

import sys

import phylohac as ph

THRESHOLDS = [5, 12, 25]

if len(sys.argv) > 1:
    alignment, metadata = ph.read_alignment(sys.argv[1]), ph.read_table(sys.argv[2])
else:
    alignment, metadata = ph.example("outbreak"), ph.example("outbreak-metadata")

# Single linkage keeps two isolates together whenever a chain of close pairs joins them.
matrix = ph.distances(alignment, model="snps")
clusters = ph.cut(ph.build_tree(matrix, method="single", ties="merge"), at=THRESHOLDS)
for threshold, column in zip(THRESHOLDS, clusters, strict=True):
    sizes = clusters[column].value_counts()
    print(f"Within {threshold} SNPs: {(sizes > 1).sum()} clusters, {(sizes == 1).sum()} alone")

chosen = clusters[f"cluster_{THRESHOLDS[1]}"]
spread = metadata.groupby(chosen).agg(
    first=("date", "min"), last=("date", "max"), wards=("ward", "nunique")
)
summary = ph.summarize_clusters(chosen, matrix).join(spread)
print(f"\nThe clusters within {THRESHOLDS[1]} SNPs")
print(summary[summary["size"] > 1].sort_values("size", ascending=False).round(2).to_string())
