"""The headings that say what a column of a table of samples is."""

import re

MOTHUR_HEADINGS = ["label", "group", "numotus"]
"""A .shared file starts with these. The second is that of the names."""

_UNHEADED = re.compile(r"(unnamed: 0)?", re.IGNORECASE)
# What pandas and readr call row numbers once they have read a file with them, or reset an index.
_ROW_NUMBERS = re.compile(r"Unnamed: 0(\.[0-9]+)*|\.\.\.1|index|level_0")
_ID = re.compile(r"(?i:(.*[ _.-]|tax)?id)|.*[a-z]I[Dd]")
_IDENTIFIER = re.compile(
    r"#.*|names|ids|samples|file_?name|(sample|isolate|strain|otu)(id|name)"
    r"|(.*[ _.-])?(name|id|sample|strain|isolate|file|accession)",
    re.IGNORECASE,
)
_MAYBE_NAMES = re.compile(
    r"(.*[ _.])?(names|ids|samples|species|taxon|taxa|gene|otu|site)", re.IGNORECASE
)
_NAMES_OR_FEATURE = re.compile(
    r"(genome|assembly|organism|specimen|individual|subject|patient|animal|voucher|clone|contig"
    r"|bin|mag|plot|station|label|key|code)s?([ _.-]?(id|no\.?|number))?",
    re.IGNORECASE,
)
_TYPE = re.compile(
    r"((cg|wg|r|mlst[ _]?)?st|hc[0-9]+|cc|clonal[ _]complex|scheme)( ?\(.*\))?", re.IGNORECASE
)
_ABOUT_THE_ISOLATE = re.compile(
    r"(.*[ _])?(year|month|day|date|age)|age_.*|lineage|cluster|sero(type|group|var)|ward"
    r"|md5(sum)?|checksum|status|score",
    re.IGNORECASE,
)


def is_unheaded(heading: str) -> bool:
    """pandas makes up a heading for a first column that has none."""
    return bool(_UNHEADED.fullmatch(heading))


def is_identifier(heading: str) -> bool:
    """Whether its column can only hold names, as under `Sample ID`."""
    return bool(_IDENTIFIER.fullmatch(heading))


def may_head_names(heading: str) -> bool:
    """Also true of `species` and the like, whose column may be a label that samples share."""
    return is_unheaded(heading) or is_identifier(heading) or bool(_MAYBE_NAMES.fullmatch(heading))


def surely_heads_names(heading: str) -> bool:
    """True of `sample` and `Sample ID`, but not of `Control sample` or `mass of sample`."""
    is_phrase = " " in heading and not heading.lower().endswith(("id", "name"))
    return is_unheaded(heading) or (may_head_names(heading) and not is_phrase)


def may_head_numbers_as_names(heading: str) -> bool:
    """True of `genome`, under which 562.11 may be a name or a size."""
    return surely_heads_names(heading) or bool(_NAMES_OR_FEATURE.fullmatch(heading))


def is_type_or_name(heading: str) -> bool:
    """Whether a typing program itself writes such a column beside the loci, as it does ST."""
    return is_identifier(heading) or bool(_TYPE.fullmatch(heading))


def is_about_the_isolate(heading: str) -> bool:
    """Whether its column in a table of allele profiles is no locus."""
    return is_type_or_name(heading) or is_id(heading) or bool(_ABOUT_THE_ISOLATE.fullmatch(heading))


def is_id(heading: str) -> bool:
    """Whether whole numbers under it are no quantities, as under `patient_id` or under nothing."""
    return not heading or bool(_ID.fullmatch(heading) or _ROW_NUMBERS.fullmatch(heading))
