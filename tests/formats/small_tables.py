"""Every way of writing down a matrix of two to five taxa."""

import csv
from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

NAMES = {
    "words": ["Homo", "Pan", "Gorilla", "Pongo", "Lemur"],
    "counted": ["1", "2", "3", "4", "5"],
    "numbers": ["101", "57", "230", "412", "88"],
    "dotted": ["562.11", "562.12", "1280.5", "287.104", "562.3"],
    "blanks": ["Homo sapiens", "Pan paniscus", "Gorilla gorilla", "Pongo abelii", "Lemur catta"],
    "one genus": ["Pan alpha", "Pan beta", "Pan gamma", "Pan delta", "Pan zeta"],
    "blank and number": ["strain 1", "strain 2", "strain 3", "strain 4", "strain 5"],
    "blank in first": ["Homo sapiens", "Pan", "Gorilla", "Pongo", "Lemur"],
    "number in second": ["Homo", "Pan 2", "Gorilla", "Pongo", "Lemur"],
    "commas": ["Paris, FR", "Rome, IT", "Oslo, NO", "Bern, CH", "Riga, LV"],
    "comma and number": ["Homo,1", "Pan,2", "Gorilla,3", "Pongo,4", "Lemur,5"],
    "comma in second": ["Homo", "Pan, wild", "Gorilla", "Pongo", "Lemur"],
    "semicolons": ["Homo;size=3", "Pan;size=7", "Gorilla;size=2", "Pongo;size=9", "Lemur;size=4"],
    "semicolon in first": ["Homo;7", "Pan", "Gorilla", "Pongo", "Lemur"],
}
VALUES = {
    "whole": ["12", "7", "9", "15", "14", "6", "21", "23", "18", "11"],
    "points": ["0.12", "0.7", "0.9", "1.5", "1.4", "0.6", "2.1", "2.3", "1.8", "1.1"],
    "commas": ["0,12", "0,7", "0,9", "1,5", "1,4", "0,6", "2,1", "2,3", "1,8", "1,1"],
}
SHAPES = {
    "square": lambda row, i: row,
    "lower": lambda row, i: row[:i],
    "lower with diagonal": lambda row, i: row[: i + 1],
    "upper": lambda row, i: row[i + 1 :],
    "upper with diagonal": lambda row, i: row[i:],
}
# The names in the first row, after a corner if there is one, and in the first column.
PLACES = {
    "both": ([""], True),
    "both, no corner": ([], True),
    "both, headed": (["Taxon"], True),
    "row": ([], False),
    "column": (None, True),
    "neither": (None, False),
}
LISTS = {"list": None, "headed list": ["from", "to", "distance"]}
TITLES = [
    "",
    "Distances",
    "Genetic distances",
    "Table 1",
    "Pairwise genetic distances",
    "Distances between some primates",
    "Primates, mitochondrial DNA",
    "Table 2: distances in the first study",
]
SEPARATORS = ["\t", ",", ";", " "]


class Table(NamedTuple):
    n: int
    layout: tuple[str, str]
    naming: str
    quoted: bool
    title: str
    separator: str
    spelling: str

    @property
    def names(self) -> list[str]:
        return NAMES[self.naming][: self.n]

    @property
    def distances(self) -> list[float]:
        return [float(cell.replace(",", ".")) for cell in self._pairs().values()]

    @property
    def text(self) -> str:
        rows = [[self.title]] * bool(self.title) + self._rows()
        return "".join(self.separator.join(row) + "\n" for row in rows)

    def _pairs(self) -> dict[tuple[int, int], str]:
        return dict(zip(combinations(range(self.n), 2), VALUES[self.spelling], strict=False))

    def _rows(self) -> list[list[str]]:
        names = [f'"{name}"' if self.quoted else name for name in self.names]
        mark = '"' * (self.spelling == "commas" and self.separator == ",")
        pairs = {pair: mark + cell + mark for pair, cell in self._pairs().items()}
        shape, place = self.layout
        if shape in LISTS:
            rows = [[names[i], names[j], cell] for (i, j), cell in pairs.items()]
            return [LISTS[shape], *rows] if LISTS[shape] else rows
        corner, named = PLACES[place]
        rows = [] if corner is None else [corner + names]
        for i, name in enumerate(names):
            cells = [pairs.get((min(i, j), max(i, j)), "0") for j in range(self.n)]
            rows.append([name] * named + SHAPES[shape](cells, i))
        return rows


def small_tables() -> Iterator[Table]:
    layouts = [*product(SHAPES, PLACES), *product(LISTS, [""])]
    for choice in product(range(2, 6), layouts, NAMES, [False, True], TITLES, SEPARATORS, VALUES):
        table = Table(*choice)
        if table.layout[1] != "neither" or (table.naming == "counted" and not table.quoted):
            yield table


def is_writing_of(text: str, names: list[str], square: list[list[float]]) -> bool:
    """Whether the text is some titles and then this matrix, with one separator throughout."""
    for separator in SEPARATORS:
        cut = csv.reader(text.splitlines(), delimiter=separator, skipinitialspace=True)
        rows = [[_meaning(cell.strip()) for cell in row] for row in cut if row]
        for writing in _writings([_meaning(name) for name in names], square):
            if (wanted := [row for row in writing if row]) and rows[-len(wanted) :] == wanted:
                return True
    return False


def _meaning(cell: str) -> float | str:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return cell


def _writings(names: list, square: list[list[float]]) -> Iterator[list[list]]:
    yield [[names[i], names[j], square[i][j]] for i, j in combinations(range(len(names)), 2)]
    for shape, part in SHAPES.items():
        bare = [part(row, i) for i, row in enumerate(square)]
        named = [[name, *row] for name, row in zip(names, bare, strict=True)]
        yield from (named, [names, *bare])
        if names == list(range(1, len(names) + 1)):
            yield bare
        if shape == "lower":
            yield [names[:-1], *named[1:]]  # As R prints it.
