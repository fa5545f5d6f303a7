"""How a format is known from the start of a file. tables/programs.py knows the lists of pairs.

Each may stand below a few lines of title. None of these may take a table for its own.
"""

import re
from itertools import islice, pairwise

from phylohac.formats.source import Source

_MOST_LINES = 30
_REACH = 2**16
_LINE = re.compile(r"\S.*")
_NUMBER_CELL = re.compile(r"[\t ,;|]-?[0-9.]*[0-9](?:[eE][-+]?[0-9]+)?(?![^\t ,;|])")
_QUOTED_OR_COMMENT = re.compile(r"(?<![^(),\s])'[^'\n]*+(?:''[^'\n]*+)*+'|\[[^][]*+\]?")
_WHOLE_TREE = re.compile(r"[^(;\t]*+\((?=.*[,:(])[^;\t]*\)[^\s,;()]*+\s*(?:;\"?[,;\s]*|;\s*\(.*)?")
_PAML = re.compile(
    r"\s*+([0-9]++)[ \t]++(?!\1\b)[0-9]++(?:[ \t]++GC?\b|(?:[ \t]++[SI])?[ \t]*+\n"
    r"(?:\s*+\S++[ \t]*+\n){1,1000}?\s*+(?:[A-Z?* -]{9,}+|[ACGTUacgtu -]{9,}+[0-9]*+)[ \t]*+\n)"
)


def _lines(text: str) -> list[str]:
    return [line[0].rstrip() for line in islice(_LINE.finditer(text, 0, _REACH), _MOST_LINES)]


def _has_line(source: Source, start: str) -> bool:
    return any(re.match(start, line, re.IGNORECASE) for line in _lines(source.head))


def is_npz(source: Source) -> bool:
    return source.arrays is not None


def is_nexus(source: Source) -> bool:
    return _has_line(source, r"#NEXUS\b|begin\s+(?:taxa|data|characters|distances|trees)\s*;")


def _nexus_blocks(source: Source) -> set[str]:
    if not is_nexus(source):
        return set()
    from phylohac.formats.nexus import blocks_of

    return {block.name for block in blocks_of(source)}


def is_nexus_distances(source: Source) -> bool:
    return "distances" in _nexus_blocks(source)


def is_nexus_trees(source: Source) -> bool:
    return "trees" in _nexus_blocks(source)


def is_nexus_alignment(source: Source) -> bool:
    """Also a file with nothing that we read, so that the error is about NEXUS."""
    blocks = _nexus_blocks(source)
    has_other = blocks & {"distances", "trees"}
    return bool(blocks & {"data", "characters"}) or (is_nexus(source) and not has_other)


def _is_mega(source: Source) -> bool:
    return _has_line(source, r"#mega\s*(?:$|!|title|v?[0-9])")


def is_mega_distances(source: Source) -> bool:
    """The data type says so or, where there is none, a line holds nothing but numbers."""
    if not _is_mega(source):  # The text export numbers its taxa, and then its rows.
        return _has_line(source, r"\[ *1\] +#") and _has_line(source, r"\[ *2\] +#")
    if stated := re.search(r"(?i)\bDataType\s*=\s*(\w+)", source.head):
        return stated[1].lower().startswith("dist")
    return bool(re.search(r"(?m)^(?:\[[ 0-9]*\])?[ \t]*+[0-9]*+\.[0-9][0-9. \t]*+$", source.head))


def is_mega_alignment(source: Source) -> bool:
    return _is_mega(source) and not is_mega_distances(source)


def is_emboss_distances(source: Source) -> bool:
    return bool(re.match(r"\s*Distance Matrix\s*\n-{15}\s*\n\s*U(?:ncorrected|sing)", source.head))


def is_plink_distances(source: Source) -> bool:
    """Nothing but numbers, beside a file of the same name and `.id`."""
    only_numbers = re.fullmatch(r"(?:[-+0-9.eE\s]|nan)+(?:na?)?", source.head[:1000])
    return bool(only_numbers and source.companion(".id").is_file())


def is_vcf(source: Source) -> bool:
    return _has_line(source, r'"?##fileformat=VCF|#CHROM\sPOS\sID\sREF\sALT')


def is_fasta(source: Source) -> bool:
    lines = [line.lstrip('"')[:200] for line in _lines(source.head)]
    return any(
        line.startswith(">") and not after.startswith(">") and not _NUMBER_CELL.search(after)
        for line, after in pairwise(lines)
    )


def is_clustal(source: Source) -> bool:
    """Other aligners put their own name in the first line, and so may the title of a table."""
    if not _has_line(source, r"CLUSTAL|.{,40} multiple sequence alignment"):
        return False
    lines = _lines(source.head)
    rows = [line for line in lines if re.fullmatch(r"\S++\s++[A-Za-z?*.-]++\s*+[0-9]*+", line)]
    return bool(rows) and not any(len(_NUMBER_CELL.findall(line)) > 1 for line in lines[-2:])


def is_stockholm(source: Source) -> bool:
    return _has_line(source, r"# ?STOCKHOLM 1")


def is_paml(source: Source) -> bool:
    """Two numbers, then a line about genes, or names on lines of their own above letters."""
    return bool(_PAML.match(source.head))


def is_phylip_alignment(source: Source) -> bool:
    """A matrix too may begin with two numbers, but then its rows end in numbers."""
    if is_paml(source):
        return True
    lines = _lines(source.head)
    for at, line in enumerate(lines):
        if re.fullmatch(r"[0-9]+[ \t]+[0-9]+(?:[ \t]+[A-Za-z]{1,2})*", line):
            rows = [row for row in lines[at + 1 : at + 5] if row != line]
            has_numbers = any(re.search(r"\s[-+.]?[0-9][-+0-9.eE]*$", row[-40:]) for row in rows)
            return not has_numbers and any(re.search("[A-Za-z?*.-]$", row[-1]) for row in rows)
    return False


def is_phyloxml(source: Source) -> bool:
    return source.head.lstrip().startswith("<") and bool(
        re.search(r"<(?:\w{1,20}:)?phyloxml[\s>/]", source.head, re.IGNORECASE)
    )


def is_newick(source: Source) -> bool:
    """A line opens more parentheses than it closes, or is a whole tree."""
    start = source.head[:_REACH]
    if start.lstrip().startswith("(") and "".join(start[-20:].split()).endswith(");"):
        return True
    if _ends_in_table_rows(_lines(start)):
        return False
    if "'" in start or "[" in start:
        start = _QUOTED_OR_COMMENT.sub(lambda found: "name" * found[0].startswith("'"), start)
    lines = _lines(start)
    if len(lines) == 1 and re.fullmatch(r"[^\s;,]+;", lines[0]):
        return True
    for line in lines:
        opens = line.lstrip('"').startswith("(")
        if opens and (line.count("(") > line.count(")") or len(lines) == 1):
            return True
        # A name may stand before a tree, but then a title could pass for one without its end.
        if (opens or line.endswith(";")) and _WHOLE_TREE.fullmatch(line):
            return True
    return False


def _ends_in_table_rows(lines: list[str]) -> bool:
    """A title and a header may stand above them."""
    return len(lines) > 1 and all(map(_is_table_row, lines[2:][-3:] or lines[1:]))


def _is_table_row(line: str) -> bool:
    """It ends in a number and perhaps separators, and has at most a name's parentheses."""
    row = line.rstrip(",;\t ") if line.count("(") == line.count(")") else line
    last_cell = re.search(r"(?<!:)[\t ,;|]-?[0-9][-+0-9.eE]*$", row[-40:])
    return bool(last_cell) and (
        "\t" in row or (line.count("(") + line.count(")") < 5 and "),(" not in line)
    )
