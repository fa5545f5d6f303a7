"""Trees: Newick, NEXUS, PhyloXML, merge tables, ete3's nodes and iTOL's annotations."""
