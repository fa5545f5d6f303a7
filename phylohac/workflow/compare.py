"""Any inputs to trees, compared with a reference or with each other, and the results to files."""

import json
from typing import Any, Unpack

from phylohac.analyse.compare import rf
from phylohac.analyse.compare.comparison import compare_each, note_costly_measures, ranked
from phylohac.analyse.compare.ranking import COLUMNS, Ranking
from phylohac.analyse.compare.result import Comparison
from phylohac.analyse.compare.taxa import merge_specimens
from phylohac.draw.comparison_report import comparison_text
from phylohac.errors import UsageError
from phylohac.formats.extensions import (
    DISTANCES_FORMATS,
    FINDINGS_FORMATS,
    format_for,
    separator_of,
)
from phylohac.formats.output import Destination, writing
from phylohac.formats.tables.delimited import write_rows
from phylohac.inputs.content import as_list
from phylohac.inputs.loading import load_all
from phylohac.inputs.taxa import TaxaRules
from phylohac.inputs.trees import check_request, rooted_as, stored_matrix, tree_from, trees_from
from phylohac.model.matrix import DistanceMatrix
from phylohac.model.names import as_names
from phylohac.options import (
    CompareOptions,
    Data,
    DistancesFormat,
    FindingsFormat,
    Method,
    Methods,
    ModelName,
    Models,
)
from phylohac.runtime.calls import checked, public


@public
def compare(
    tree: Data,
    reference: Data,
    distances: Data = None,
    *,
    method: Method = None,
    **options: Unpack[CompareOptions],
) -> Comparison:
    """What differs between two trees on the taxa that they share, and by how much.

    The Robinson-Foulds measures take linear time; the clades, rogue taxa and verdict, n log n.
    The path difference, quartets, triplets and clustering information are None above 5,000 taxa.

    Parameters
    ----------
    tree
        A tree of ours or of another library, its Newick or its file; or anything that
        `build_tree` takes, with `method`.
    reference
        The tree to compare it with, or a taxonomy: a file or a DataFrame of names with their ranks
        or lineages, or a mapping from names to lineages.
    distances
        Those that `tree` was built from, for `cophenetic_r`.
    method
        As in `build_tree`.

    Returns
    -------
    Comparison
        It has `.verdict`, `.rf` and the other measures of docs/comparing.md.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.compare("((a,b),(c,d),e);", "((a,c),(b,d),e);").rf
    4
    """
    check_request(method, options)
    things, rules = [tree] if distances is None else [tree, distances], _merging(options)
    inputs, standard = load_all(things, options, reference, rules=rules)
    if standard is None:
        raise UsageError("a comparison needs a reference tree.")
    built, rooted = tree_from(inputs[0], method, options), options.get("rooted")
    fitted = (
        rooted_as(built, rooted),
        stored_matrix(inputs[0]) if distances is None else inputs[1].matrix,
    )
    comparisons = compare_each([fitted], rooted_as(standard, rooted), options, rules.specimens)
    note_costly_measures(comparisons)
    return comparisons[0]


@public
def compare_all(  # type: ignore[misc]  # Its `model` takes the place of the group's.
    inputs: Data,
    reference: Data,
    method: Methods = None,
    *,
    model: Models = None,
    **given: Unpack[CompareOptions],
) -> Ranking:
    """Compare many trees, or the trees of several methods, with one reference.

    Parameters
    ----------
    inputs
        A tree, distances, an alignment, a feature table or a file; or a list of any of those.
    reference
        A tree or a taxonomy, as in `compare`.
    method
        One or several, for the inputs that are not trees. By default upgma, wpgma, single,
        complete and nj.
    model
        One or several, for the alignments. With several, the trees have names such as `k80_nj`.

    Returns
    -------
    Ranking
        A sequence of what `compare` gives, which prints as the command does.

    Examples
    --------
    >>> import phylohac as ph
    >>> matrix, reference = ph.example("primates"), ph.example("primates-reference")
    >>> [each.rf for each in ph.compare_all(matrix, reference, ["upgma", "nj"])]
    [0, 0]
    """
    options, models = _under_first_model(given, model)
    methods, rooted = check_request(method, options), options.get("rooted")
    rules = _merging(options)
    things = _inputs_in(inputs, options)
    loaded, standard = load_all(things, options, reference, rules=rules, models=models)
    if standard is None:
        raise UsageError("a comparison needs a reference tree.\nWithout one, use rf_matrix.")
    fitted = trees_from(loaded, methods, options, rooted)
    return ranked(fitted, rooted_as(standard, rooted), options, rules.specimens)


@public
def rf_matrix(  # type: ignore[misc]
    trees: Data, *, method: Methods = None, model: Models = None, **given: Unpack[CompareOptions]
) -> DistanceMatrix:
    """The Robinson-Foulds distances between trees, on the taxa that all of them have.

    It counts splits, or with `rooted=True` clades. Time is near-linear in the size of all the
    trees, plus a few steps for each pair.

    Parameters
    ----------
    trees
        Any inputs of `compare_all`.
    method, model
        As in `compare_all`.

    Returns
    -------
    DistanceMatrix
        Each tree goes by its name, or else its number from 1.

    Examples
    --------
    >>> import phylohac as ph
    >>> ph.rf_matrix(["((a,b),(c,d),e);", "((a,c),(b,d),e);"])["1", "2"]
    4.0
    """
    options, models = _under_first_model(given, model)
    methods, rooted = check_request(method, options), options.get("rooted")
    rules = _merging(options)
    loaded, _ = load_all(_inputs_in(trees, options), options, rules=rules, models=models)
    # A file may not say that its trees are rooted. An object does.
    told = rooted if any(each.name for each in loaded) else None
    built = [tree for tree, _ in trees_from(loaded, methods, options, told)]
    return rf.rf_matrix(
        merge_specimens(built, rules.specimens)[0],
        rooted=bool(rooted),
        collapse=options.get("collapse"),
        keep_zero=options.get("keep_zero", False),
    )


def _under_first_model(given: Any, model: Models) -> tuple[CompareOptions, list[ModelName]]:
    """The options with the first model among them, and the other models, each once."""
    spelt = (checked({"model": name}, CompareOptions)["model"] for name in as_names(model))
    models = list(dict.fromkeys(spelt))
    if "kmer" in models and len(models) > 1:
        raise UsageError(
            "--model kmer reads its input unaligned, so it cannot stand beside another model.\n"
            "Build its tree first, and compare that file."
        )
    return given | {"model": models[0]} if models else given, models[1:]


def _merging(options: CompareOptions) -> TaxaRules:
    """A comparison takes several tips with one new name as the specimens of one taxon."""
    return TaxaRules(options, merging=True)


def _inputs_in(things: Data, options: CompareOptions) -> list[Data]:
    return [things] if "concatenate" in options else as_list(things)


def write_comparison(
    result: Comparison | Ranking | DistanceMatrix,
    destination: Destination,
    format: FindingsFormat | DistancesFormat | None = None,
) -> None:
    """Write what `compare`, `compare_all` or `rf_matrix` gave.

    Parameters
    ----------
    result
        Any of the three. Distances between trees may take any format of a matrix too.
    destination
        A path or an open text file. An existing file is replaced whole or not at all.
    format
        By default the one that the extension names, or else text.

    Returns
    -------
    None

    Examples
    --------
    >>> import phylohac as ph
    >>> import sys
    >>> pairs = ph.rf_matrix(["((a,b),(c,d),e);", "((a,c),(b,d),e);"])
    >>> ph.write_comparison(pairs, sys.stdout, "json")
    {"names": ["1", "2"], "rf": [[0, 4], [4, 0]]}
    """
    formats = FINDINGS_FORMATS | (DISTANCES_FORMATS if isinstance(result, DistanceMatrix) else {})
    chosen = format_for(formats, destination, format, "text").name
    if isinstance(result, DistanceMatrix):
        if chosen == "json":
            counts = result.to_numpy().astype(int).tolist()
            _write_json({"names": result.names, "rf": counts}, destination)
        else:
            with writing(destination) as file:
                DISTANCES_FORMATS["tsv" if chosen == "text" else chosen].write(result, file)
        return
    ranking = result if isinstance(result, Ranking) else Ranking([result])
    if chosen == "json":
        _write_json(ranking.to_dict(), destination)
        return
    with writing(destination) as file:
        if chosen == "text":
            file.write(comparison_text(ranking))
        else:
            write_rows(file, [COLUMNS, *ranking.rows()], separator_of(chosen))


def _write_json(data: dict[str, Any], destination: Destination) -> None:
    with writing(destination) as file:
        file.write(json.dumps(data, ensure_ascii=False, allow_nan=False) + "\n")
