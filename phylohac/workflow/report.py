"""Any input to a folder of trees, their comparison, and one page that shows it all."""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from phylohac.analyse.comparison import CompareOptions
from phylohac.build.methods import BuildOptions
from phylohac.formats.output import replacing, require_writable
from phylohac.workflow.compare import (
    all_pairs,
    compare_inputs,
    method_names,
    reference_from,
    trees_from,
    write_comparison,
)
from phylohac.workflow.export import write_tree
from phylohac.workflow.inputs import InputOptions, load
from phylohac.runtime.settings import running
from phylohac.workflow.trees import split_options


def report(
    data: Any,
    output: str | os.PathLike[str],
    *,
    reference: Any = None,
    method: str | Iterable[str] | None = None,
    **options: Any,
) -> Any:
    """Write each method's tree and their comparison to a folder."""
    with running():
        return write_report(data, output, reference, method, *split_options(options))


def write_report(
    data: Any,
    output: str | os.PathLike[str],
    reference: Any,
    method: str | Iterable[str] | None,
    reading: InputOptions,
    building: BuildOptions,
) -> Any:
    folder = Path(output)
    folder.mkdir(parents=True, exist_ok=True)
    standard = None if reference is None else reference_from(reference)
    fitted = trees_from([load(data, reading)], method_names(method), building, None)
    result = (
        compare_inputs(fitted, standard) if standard else all_pairs(fitted, CompareOptions(), False)
    )
    with ExitStack() as drafts:

        def draft(name: str) -> Path:
            require_writable(folder / name, data, reference)
            return drafts.enter_context(replacing(folder / name))

        for tree, _ in fitted:
            for extension in ("nwk", "xml"):
                write_tree(tree, draft(f"{Path(tree.name).name}.{extension}"))
        for extension in ("tsv", "json"):
            write_comparison(result, draft(f"comparison.{extension}"))
    return fitted[0][0], result
