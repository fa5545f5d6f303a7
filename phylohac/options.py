"""Every option, declared once with its type, its choices and its help.

The command line, the public calls' signatures and their docstrings are all made from these. An
option that was not given is absent from its dictionary, unless it has a `default`.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias, TypedDict


class Option(NamedTuple):
    help: str
    metavar: str = ""
    """What stands for the value in the command's help. Choices and switches need none."""
    repeats: bool = False
    """Whether the command takes it several times, and Python takes a list."""
    default: object = None
    aliases: Mapping[str, str] = {}


FilePath: TypeAlias = str | os.PathLike[str]
Names: TypeAlias = str | Iterable[str]
Data: TypeAlias = Any
"""A path, an open file, or an object of ours, NumPy, pandas, Biopython, scikit-bio or ete3."""
Progress: TypeAlias = bool | Callable[[str, float, float], None]

MethodName: TypeAlias = Literal[
    "upgma", "wpgma", "single", "complete", "ward", "centroid", "median", "joint-between-within",
    "nj", "bionj", "bme", "diana",
]  # fmt: skip
ModelName: TypeAlias = Literal[
    "snps", "p", "jc69", "k80", "f81", "f84", "t92", "tn93", "logdet", "paralinear",
    "poisson", "kimura", "lg", "wag", "jtt", "fitted", "ibs", "kmer",
]  # fmt: skip
MetricName: TypeAlias = Literal["euclidean", "manhattan", "correlation", "alleles", "jaccard"]
InputFormat: TypeAlias = Literal[
    "tsv", "csv", "matrix", "list", "phylip", "nexus", "mega", "npz",
    "fasta", "clustal", "stockholm", "vcf", "newick", "phyloxml",
]  # fmt: skip
TreeFormat: TypeAlias = Literal["newick", "nexus", "phyloxml", "merges", "text"]
DistancesFormat: TypeAlias = Literal["tsv", "csv", "phylip", "nexus", "list", "npz"]
FindingsFormat: TypeAlias = Literal["text", "tsv", "csv", "json"]
Values: TypeAlias = Literal["distance", "similarity"]
Triangle: TypeAlias = Literal["lower", "upper"]
Symmetrize: TypeAlias = Literal["mean", "min", "max"]
Fill: TypeAlias = float | Literal["max"] | None

# Options that some call takes by position, or that several groups share.

Method = Annotated[MethodName | None, Option("How to build the tree. By default upgma.")]
Methods = Annotated[
    MethodName | Iterable[MethodName] | None,
    Option("How to build the trees. By default upgma, wpgma, single, complete, nj.", repeats=True),
]
GeneMethod = Annotated[
    MethodName | None, Option("How to build the tree of each alignment. By default bme.")
]
MODEL = Option(
    "How to measure an alignment. By default k80, snps for variable sites alone, and "
    "poisson for protein; fitted gives the best trees. A VCF takes snps or ibs, and kmer needs "
    "no alignment.",
    aliases={"k2p": "k80"},
)
Models = Annotated[ModelName | Iterable[ModelName] | None, MODEL._replace(repeats=True)]
ClusterCount = Annotated[int | None, Option("Cut the tree into this many clusters.", "K")]
Thresholds = Annotated[
    float | Iterable[float] | None,
    Option("Cut the tree at this distance; merges at exactly that are kept.", "T", repeats=True),
]
Within = Annotated[float | None, Option("Only the pairs within this distance.", "T")]
Top = Annotated[
    int | None,
    Option("How many neighbours to list, with their ties. By default 5, or all --within.", "N"),
]
Searched = Annotated[
    Data, Option("The samples to search among. By default the input's own.", "FILE")
]
Outgroup = Annotated[
    Names | None, Option("Root in the middle of the branch to these taxa.", "NAME", repeats=True)
]
Midpoint = Annotated[bool, Option("Root in the middle of the longest path.")]
Replicates = Annotated[int | None, Option("Add support from N resampled alignments.", "N")]
Ladderize = Annotated[bool, Option("Order each node's children by their number of tips.")]
Keep = Annotated[Names | None, Option("Keep only these taxa.", "NAME", repeats=True)]
Reference = Annotated[Data, Option("The tree, or table of taxonomy, to compare with.", "TREE")]
MinFrequency = Annotated[
    float, Option("Keep groups in this share of the trees: 0.5 is majority rule, 0 greedy.", "F")
]
Burnin = Annotated[float, Option("The share of the trees to skip at the start.", "F")]


class RunOptions(TypedDict, total=False):
    threads: Annotated[
        int | None,
        Option(
            "By default, all that the cores, a container's quota and OMP_NUM_THREADS allow.", "N"
        ),
    ]
    scheduler: Annotated[str | None, Option("Run on this Dask cluster.", "ADDRESS")]
    progress: Annotated[
        Progress | None,
        Option("True draws a bar on a terminal. A function gets a label, work done and total."),
    ]


class TaxaOptions(TypedDict, total=False):
    """Which taxa of an input are used, and under what names."""

    exclude: Annotated[Names | None, Option("Leave these taxa out.", "NAME", repeats=True)]
    exclude_from: Annotated[FilePath | None, Option("Leave out those listed, one a line.", "FILE")]
    keep: Keep
    keep_from: Annotated[FilePath | None, Option("Keep only those listed, one a line.", "FILE")]
    map: Annotated[
        Mapping[str, str] | Data, Option("Rename taxa by a table of old names and new.", "FILE")
    ]
    name_pattern: Annotated[
        str | None,
        Option("Rename each taxon to the first group, sought in a FASTA's whole header.", "REGEX"),
    ]


class FileOptions(TaxaOptions, total=False):
    """For an input of any kind."""

    input_format: Annotated[InputFormat | None, Option("Read a file as this, whatever it seems.")]
    add: Annotated[Data, Option("More sequences, rows of features or trees.", "FILE", repeats=True)]


class _Negative(TypedDict, total=False):
    no_negative: Annotated[bool, Option("Set negative distances and branch lengths to zero.")]


class _Missing(TypedDict, total=False):
    fill: Annotated[Fill, Option("The distance for missing or saturated pairs.", "NUMBER|max")]


class _Columns(TypedDict, total=False):
    columns: Annotated[
        Names | None,
        Option("Use only these features, or this column of a list of pairs.", "NAME", repeats=True),
    ]
    columns_from: Annotated[FilePath | None, Option("Use those listed, one a line.", "FILE")]


class _Coverage(TypedDict, total=False):
    min_site_coverage: Annotated[
        float | None, Option("First drop sites or loci that a smaller share of samples knows.", "F")
    ]
    min_coverage: Annotated[
        float | None, Option("Drop samples with a smaller share of known sites or loci.", "F")
    ]


class MatrixOptions(FileOptions, _Missing, _Negative, _Columns, total=False):
    """For a table of distances."""

    values: Annotated[Values | None, Option("What a table's numbers are.")]
    triangle: Annotated[Triangle | None, Option("Read only this half of a matrix.")]
    symmetrize: Annotated[Symmetrize | None, Option("Combine a pair's two directions.")]


class ModelOptions(_Coverage, total=False):
    model: Annotated[ModelName | None, MODEL]
    gamma: Annotated[float | None, Option("Let rates vary among sites, with this shape.", "SHAPE")]
    deletion: Annotated[
        Literal["pairwise", "complete"] | None,
        Option("Drop unknown sites for each pair, as by default, or for all."),
    ]
    alphabet: Annotated[Literal["dna", "protein"] | None, Option("What the sequences are.")]
    codon_positions: Annotated[
        str | int | Iterable[int] | None,
        Option("Use only these positions of each codon; the first site begins one.", "1,2"),
    ]


class AlignmentFileOptions(FileOptions, total=False):
    concatenate: Annotated[
        bool, Option("Join the alignments of several genes by name, those of --add too.")
    ]


class SequenceOptions(AlignmentFileOptions, _Missing, _Negative, ModelOptions, total=False):
    """For an alignment, a VCF or unaligned genomes."""

    mask: Annotated[FilePath | None, Option("Leave out the sites in these regions.", "FILE.bed")]
    kmer: Annotated[
        int | None, Option("The length of k-mers. By default it follows the genomes' size.", "K")
    ]


class TableOptions(FileOptions, _Missing, _Negative, _Columns, _Coverage, total=False):
    """For a table with one row a sample."""

    metric: Annotated[MetricName | None, Option("Take the input as features, and measure so.")]
    name_column: Annotated[
        str | None, Option("The column that names the samples; none numbers them.", "COLUMN|none")
    ]
    standardize: Annotated[bool, Option("Scale each feature to mean 0 and standard deviation 1.")]
    transpose: Annotated[bool, Option("The samples are the columns.")]


class TreeFileOptions(FileOptions, _Negative, total=False):
    """For trees."""

    support_value: Annotated[
        int | None, Option("Which number of a label such as 100/62/48 is the support.", "N")
    ]


class ReadMatrixOptions(MatrixOptions, RunOptions, total=False):
    pass


class ReadTreeOptions(TreeFileOptions, RunOptions, total=False):
    pass


class DistanceOptions(MatrixOptions, SequenceOptions, TableOptions, RunOptions, total=False):
    """For whatever gives distances."""


class InputOptions(DistanceOptions, TreeFileOptions, total=False):
    """For whatever gives distances or trees."""


class BuildOptions(_Negative, total=False):
    unsquared: Annotated[bool, Option("Apply ward, centroid or median to the distances as given.")]
    ties: Annotated[
        Literal["name", "merge"] | None,
        Option("Break ties by name, as by default, or join tied clusters at once."),
    ]
    digits: Annotated[
        int | None, Option("When ties are merged, distances equal to D decimals are tied.", "D")
    ]


class TreeOptions(InputOptions, BuildOptions, total=False):
    """For whatever gives a tree."""


class RootOptions(TypedDict, total=False):
    outgroup: Outgroup
    midpoint: Midpoint


class RootedTreeOptions(TreeOptions, RootOptions, total=False):
    pass


class _Zeros(TypedDict, total=False):
    keep_zero: Annotated[bool, Option("Keep and count inner branches of zero length.")]


class _Seed(TypedDict, total=False):
    seed: Annotated[int, Option("The seed of the random draws.", "S", default=1)]


class _Rootedness(TypedDict, total=False):
    rooted: Annotated[bool | None, Option("Take the given trees as rooted, whatever they say.")]


class _Collapse(TypedDict, total=False):
    collapse: Annotated[
        float | None, Option("Contract branches with less support than this, of 100.", "SUPPORT")
    ]


class SupportOptions(_Zeros, _Seed, total=False):
    support: Annotated[
        Literal["fbp", "tbe"],
        Option("Felsenstein's proportion, or the transfer expectation.", default="fbp"),
    ]


class BootstrapOptions(RootedTreeOptions, SupportOptions, total=False):
    pass


class CompareOptions(TreeOptions, _Rootedness, _Collapse, _Zeros, total=False):
    all_measures: Annotated[
        bool, Option("Count quartets, triplets and paths in trees of over 5,000 taxa too.")
    ]


class ConsensusOptions(TreeFileOptions, RootOptions, _Rootedness, _Zeros, RunOptions, total=False):
    pass


class GeneTreeOptions(TreeFileOptions, ModelOptions, _Missing, RunOptions, total=False):
    """For many genes, each a tree or an alignment."""


class GeneOptions(GeneTreeOptions, _Collapse, _Zeros, total=False):
    """For whatever counts the branches of gene trees."""


class ConvertOptions(TreeFileOptions, RootOptions, _Collapse, _Zeros, RunOptions, total=False):
    support_from: Annotated[
        Data, Option("Take as support the concordance of these gene or bootstrap trees.", "TREES")
    ]
    clade: Annotated[
        Names | None, Option("Keep the smallest clade that holds these taxa.", "NAME", repeats=True)
    ]
    ladderize: Ladderize


class CheckOptions(DistanceOptions, _Seed, total=False):
    pass


class NearestOptions(DistanceOptions, total=False):
    metadata: Annotated[Data, Option("A table about the neighbours, with names first.", "FILE")]


class _Metadata(TypedDict, total=False):
    metadata: Annotated[Data, Option("A table whose first column holds the names.", "FILE")]


class _Grouping(_Metadata, total=False):
    by: Annotated[str | None, Option("The column of the metadata that holds the groups.", "COLUMN")]
    group_pattern: Annotated[
        str | None,
        Option("Or take the group from a name or FASTA header: its part in parentheses.", "REGEX"),
    ]


class GroupingOptions(InputOptions, _Grouping, total=False):
    """For specimens in named groups."""


class GroupOptions(GroupingOptions, RootedTreeOptions, total=False):
    method: Annotated[MethodName | None, Option("The tree that judges monophyly. By default nj.")]
    tree: Annotated[Data, Option("Judge monophyly on this tree instead.", "TREE")]
    at: Annotated[float | None, Option("Match the groups with single linkage at this.", "T")]


class _Dated(_Metadata, total=False):
    date: Annotated[str | None, Option("The column of the metadata that holds dates.", "COLUMN")]


class _MinSize(TypedDict, total=False):
    min_size: Annotated[int | None, Option("Summarise only clusters of this size or more.", "N")]


class _Previous(TypedDict, total=False):
    previous: Annotated[Data, Option("Keep the names of this earlier cut's clusters.", "FILE")]


class CutOptions(TreeOptions, _Dated, _Previous, total=False):
    within: Annotated[
        float | None, Option("The input lists close pairs, and any other is beyond this.", "T")
    ]
    prefix: Annotated[str | None, Option("Put this before each new cluster's number.", "TEXT")]


class ClusterTableOptions(CutOptions, _MinSize, total=False):
    pass


class SummaryOptions(DistanceOptions, _Dated, _MinSize, total=False):
    pass


class _Colours(_Metadata, total=False):
    color_by: Annotated[
        str | None, Option("Colour the tips by this column of the metadata.", "COLUMN")
    ]


class FigureOptions(RootOptions, _Grouping, _Previous, total=False):
    """Each kind of figure takes some of these."""

    k: ClusterCount
    at: Annotated[float | None, Option("Colour the clusters at this threshold.", "T")]
    cluster: Annotated[
        str | int | None, Option("Show only this cluster, or the one with this taxon.", "NAME")
    ]
    reference: Reference
    bootstrap: Replicates
    min_support: Annotated[float | None, Option("Hide support below this, of 100.", "S")]
    color_by: Annotated[
        Names | None,
        Option("Colour the tips by this column of the metadata.", "COLUMN", repeats=True),
    ]
    label_by: Annotated[
        Names | None,
        Option("Label the tips from this column, or not at all.", "COLUMN|none", repeats=True),
    ]
    collapse_by: Annotated[
        str | None, Option("Draw clades of one value, or of one cluster, as triangles.", "COLUMN")
    ]
    bracket_by: Annotated[
        str | None, Option("Bracket and name this column's groups that are clades.", "COLUMN")
    ]
    italic: Annotated[bool, Option("Set the names of genera and species in italics.")]
    ladderize: Ladderize
    style: Annotated[
        Literal["dendrogram", "phylogram", "cladogram"] | None,
        Option("By default the first that the tree was made for."),
    ]
    orientation: Annotated[
        Literal["horizontal", "vertical", "circular", "unrooted"] | None,
        Option("How the tree lies."),
    ]
    axis: Annotated[
        Literal["linear", "log"] | None,
        Option("A dendrogram's axis. By default log only if --at could not be seen otherwise."),
    ]


class PlotOptions(BootstrapOptions, FigureOptions, total=False):
    kind: Annotated[
        Literal["tree", "heatmap", "pcoa", "elbow", "profiles", "tanglegram", "gap", "mst"],
        Option("What to draw.", default="tree"),
    ]
    method: Method
    size: Annotated[
        str | tuple[float, float] | None,
        Option("The whole figure's width and height in inches, such as 7x9.", "WxH"),
    ]
    engine: Annotated[
        Literal["matplotlib", "ete"],
        Option("What draws a tree; ete needs the extra ete-render.", default="matplotlib"),
    ]


class ReportOptions(BootstrapOptions, _Colours, _Previous, total=False):
    bootstrap: Replicates
    reference: Reference
    method: Methods
    k: ClusterCount
    at: Thresholds
