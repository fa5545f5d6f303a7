"""The sites that a NEXUS file leaves out.

ELIMINATE 1-20;                 in the block of the matrix
CHARSET third = 3-.\\3;          in a later SETS or ASSUMPTIONS block
EXSET * noisy = third 100;      the star puts it in force
"""

import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from phylohac.errors import InputError
from phylohac.formats.nexus import QUOTED, Command, NexusBlock, spelling, unquoted
from phylohac.runtime.arrays import Bools

_DEFINITION = re.compile(
    rf"\s*(\*?)\s*({QUOTED}|[^\s=(]*)\s*((?:\([^=)]*(?:=[^)]*)?\)|\w+)?)\s*=(.*)", re.DOTALL
)
_SITE = r"[0-9]{1,18}|\."
_ITEM = re.compile(
    rf"({_SITE})(?:\s*-\s*({_SITE})(?:\s*\\\s*([0-9]{{1,18}}))?)?(?![^\s,])|{QUOTED}|[^\s,]+"
)


def excluded_sites(block: NexusBlock, blocks: Sequence[NexusBlock], sites: int) -> Bools:
    """The sets that count are those between this block and the next matrix, or that name it."""
    later = blocks[next(at for at, other in enumerate(blocks) if other is block) + 1 :]
    before_next = len(list(takewhile(lambda x: x.name not in ("data", "characters"), later)))
    title = _title(block)
    named: dict[str, Command] = {}
    excluded = np.zeros(sites, dtype=np.bool_)
    for at, other in enumerate(later):
        for command in other.commands if other.name in ("sets", "assumptions") else ():
            found = command.keyword in ("charset", "exset") and _DEFINITION.match(command.plain)
            if not found:
                continue
            link = re.search(rf"(?i)characters\s*=\s*({QUOTED}|[^\s)]+)", found[3])
            if not (spelling(unquoted(link[1])) == title if link and title else at < before_next):
                continue
            members = command._replace(text=found[4])
            if re.search(r"(?i)\bvector\b", found[3]):
                flags = re.sub(r"\s", "", found[4])
                ones = (str(site) for site, flag in enumerate(flags, 1) if flag == "1")
                members = command._replace(text=" ".join(ones))
            if command.keyword == "charset":
                named[spelling(unquoted(found[2]))] = members
            elif found[1]:
                excluded = _sites_of(members, named, sites)
    for command in block.commands:
        if command.keyword == "eliminate":
            excluded |= _sites_of(command, {}, sites)
    return excluded


def _title(block: NexusBlock) -> str:
    titles = (command.plain.strip() for command in block.commands if command.keyword == "title")
    return spelling(unquoted(next(titles, "")))


def _sites_of(command: Command, named: dict[str, Command], sites: int) -> Bools:
    """A list of sites, ranges and the names of other sets."""
    chosen, pending, met = np.zeros(sites, dtype=np.bool_), [command], set()
    while pending:
        command = pending.pop()
        for item in _ITEM.finditer(command.plain):
            name = spelling(unquoted(item[0]))
            first, last = (
                sites if x == "." else int(x or 0) for x in (item[1], item[2] or item[1])
            )
            if 1 <= first <= last <= sites and (step := int(item[3] or 1)):
                chosen[first - 1 : last : step] = True
            elif name == "all":
                chosen[:] = True
            elif name not in named:
                raise InputError(
                    f"a set lists sites from 1 to {sites:,}, ranges such as 3-.\\3 and the names "
                    f"of CHARSETs, but this one has {item[0][:30]}.\n"
                    "Correct it, or remove the star from the EXSET to use every site.",
                    line=command.line,
                )
            elif name not in met:
                met.add(name)
                pending.append(named[name])
    return chosen
