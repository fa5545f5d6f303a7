"""Workbooks. The first visible sheet that holds a table is copied to TSV, and read as that."""

import csv
import re
import zipfile
from pathlib import Path
from typing import IO, Any

from phylohac.errors import InputError, note
from phylohac.formats.tables.records import cell_text
from phylohac.runtime.memory import require_memory

BYTES_A_CELL = 80
_CELL = re.compile(rb"<(?:\w+:)?c [^>]*?\br=.([A-Z]{1,3})([0-9]{1,9})[^>]*[^/>]>")


def copy_first_table(workbook: Path, copy: Path) -> None:
    name, rows, sheet_count = _first_table(workbook)
    if sheet_count > 1:
        note("sheet", f"read the sheet {name!r}, the first visible table.", routine=True)
    with copy.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, "excel-tab").writerows(map(cell_text, row) for row in rows)


def _first_table(workbook: Path) -> tuple[str, list[list[Any]], int]:
    """Text alone is a table only if no sheet has one with numbers: it may be a cover sheet."""
    from python_calamine import SheetVisibleEnum, load_workbook

    try:
        _require_room(workbook)
        with workbook.open("rb") as file:
            book = load_workbook(file)
        found = None
        names = [x.name for x in book.sheets_metadata if x.visible == SheetVisibleEnum.Visible]
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows = sheet.to_python(skip_empty_area=False)
            wide = [row for row in rows if len(row) - row.count("") > 1]
            if sum(any(isinstance(cell, int | float) for cell in row) for row in wide) > 1:
                return name, rows, len(book.sheet_names)
            if wide and not found:
                found = name, rows, len(book.sheet_names)
    except (InputError, MemoryError, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in the Rust library is not an Exception.
        raise InputError(
            f"this is not a workbook that can be read ({error}).\n"
            "Save it as .xlsx or CSV; if it is a zip archive, unpack it."
        ) from error
    if found is None:
        raise InputError("no sheet of this workbook holds a table, unless it is hidden.")
    return found


def _require_room(workbook: Path) -> None:
    """The library makes room for the whole rectangle out to the furthest cell."""
    if not zipfile.is_zipfile(workbook):
        return
    with zipfile.ZipFile(workbook) as archive:
        size = sum(member.file_size for member in archive.infolist())
        require_memory(2 * size, "unpacking this workbook", "Save the table as CSV.")
        for member in archive.infolist():
            with archive.open(member) as xml:
                cells = _extent(xml)
            require_memory(BYTES_A_CELL * cells, f"a sheet of {cells:,} cells", "Save it as CSV.")


def _extent(xml: IO[bytes]) -> int:
    letters, numbers, tail = {b"A"}, {b"1"}, b""
    while piece := xml.read(2**22):
        for column, row in _CELL.findall(tail + piece):
            letters.add(column)
            numbers.add(row)
        tail = piece[-200:]
    last = max(letters, key=lambda column: (len(column), column))
    columns = sum((letter - 64) * 26**power for power, letter in enumerate(reversed(last)))
    return int(columns) * max(map(int, numbers))
