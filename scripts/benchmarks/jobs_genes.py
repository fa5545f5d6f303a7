"""A species tree from many gene trees whose taxa differ."""

import numpy as np
from harness import Contest, Job, SelfTimed, Setup, run_r
from jobs_compare import interchanged, newick_of, random_forks

import phylohac as ph

GENES = 1_000
SHARE_MISSING = 0.05

APE = """
suppressMessages(library(ape))
started <- Sys.time()
genes <- read.tree("{path}")
taxa <- sort(unique(unlist(lapply(genes, function(gene) gene$tip.label))))
total <- held <- matrix(0, length(taxa), length(taxa), dimnames = list(taxa, taxa))
for (gene in genes) {{
  branches <- cophenetic(compute.brlen(unroot(gene), 1))
  own <- match(rownames(branches), taxa)
  total[own, own] <- total[own, own] + branches
  held[own, own] <- held[own, own] + 1
}}
tree <- fastme.bal(as.dist(total / held))
cat(as.numeric(Sys.time() - started, units = "secs"), write.tree(tree))
"""


def species_tree(setup: Setup) -> Contest:
    """Both sides start from one file of Newick. Ours counts the concordant genes too."""
    rng, n = np.random.default_rng(setup.seed), setup.taxa(500)
    centre, genes = random_forks(n, rng), []
    for _ in range(GENES):
        gene = ph.as_tree(newick_of(interchanged(centre, n // 4, rng), rng))
        genes.append(ph.prune(gene, drop=[x for x in gene.names if rng.random() < SHARE_MISSING]))
    ph.write_tree(genes, path := setup.folder / "genes.nwk")

    def ape() -> SelfTimed:
        seconds, newick = run_r(APE.format(path=path.as_posix())).split()
        return SelfTimed(float(seconds), newick)

    return Contest(
        lambda: ph.species_tree(path), ape, lambda ours, theirs: ph.compare(ours, theirs).rf == 0
    )


JOBS = [Job("Species tree, 1,000 genes of 500 taxa", "ape", 10, species_tree)]
