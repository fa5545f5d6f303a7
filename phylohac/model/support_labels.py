"""Labels that give a branch several support values, as IQ-TREE's 100/35.2/NA and Node4/80.5/95."""

import re
from collections.abc import Mapping
from math import nan

NUMBER = r"(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
SLASHED = rf"(?:Node[0-9]+|NA|{NUMBER})?(?:/(?:NA|{NUMBER})?)+"

_LABEL = re.compile(rf"(?=.*[0-9A])({SLASHED}|{NUMBER})%?(?::(.+))?")


def values_and_name(label: str) -> tuple[list[float], str]:
    """The label's values, with NaN for one that is missing, and the node's name if it has one."""
    if not (found := _LABEL.fullmatch(label)):
        return [], label
    parts = found[1].split("/")
    name = parts.pop(0) if parts[0].startswith("Node") else ""
    return [nan if part in ("", "NA") else float(part) for part in parts], found[2] or name


def unchosen_support(labels: Mapping[int, str]) -> dict[int, str]:
    """The labels that hold values, if one holds three or more. They belong to their branches."""
    if not any(x.count("/") > 1 and len(values_and_name(x)[0]) > 2 for x in labels.values()):
        return {}
    return {node: label for node, label in labels.items() if values_and_name(label)[0]}
