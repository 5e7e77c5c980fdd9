"""Excel workbooks, read row by row and written with every text as text."""

import datetime
import re
import warnings
import zipfile
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from openpyxl.utils import get_column_letter

from bnqa import limits
from bnqa.errors import BnqaError
from bnqa.formats.archives import members
from bnqa.formats.opening import opened, seekable
from bnqa.formats.xml_events import closed_elements

_LONGEST_CELL = 32_767
_MOST_ROWS = 1_048_576
# XML cannot hold these, so Excel writes _x000B_. Text that looks like such a code has its underscore coded.
_NEEDS_CODE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_CODE = re.compile("_x([0-9A-CEFa-cef][0-9A-Fa-f]{3})_")


class FailedFormula(str):
    """What a cell shows, such as #NAME?, once Excel has taken its text for a formula."""


def sheets(path: Path) -> Iterator[Iterator[tuple[int, list[str]]]]:
    """Each sheet's rows with their numbers."""
    with opened(path) as packed, warnings.catch_warnings(action="ignore"):  # Of styles that it cannot keep.
        if not zipfile.is_zipfile(file := seekable(packed)):
            raise _not_a_workbook(path)
        for name, part in members(path, lambda name: True):  # openpyxl sets no limits of its own.
            if part and name.lower().endswith((".xml", ".rels")):
                deque(closed_elements(part, f"{path}: {name}"), 0)
        try:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        except Exception as error:  # A damaged part can make it raise any kind.
            raise _not_a_workbook(path) from error
        yield from (_rows(sheet, path) for sheet in book.worksheets)


def write_workbook(draft: Path, rows: Iterable[Sequence[Any]], where: object) -> None:
    book = openpyxl.Workbook()
    sheet, widths = book.active, dict[int, int]()
    for row, values in enumerate(rows, 1):
        for column, value in enumerate(values, 1):
            cell = sheet.cell(row, column)
            widths[column] = max(widths.get(column, 0), len(str(value)))
            if not isinstance(value, str):
                cell.value = value
            elif len(text := _NEEDS_CODE.sub(lambda mark: f"_x{ord(mark[0]):04X}_", value)) > _LONGEST_CELL:
                raise BnqaError(
                    f"{where}, cell {cell.coordinate}: the text is too long for Excel. Write a .csv."
                )
            else:  # The format keeps Excel from running it once it is edited.
                cell.value, cell.data_type, cell.number_format = text, "s", "@"
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = min(width + 2, 60)
    sheet.freeze_panes = "A2"
    book.save(draft)


def _rows(sheet: Any, path: Path) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # Or one stray cell would widen every row.
    spanned = 0
    try:
        for number, cells in enumerate(sheet.iter_rows(), 1):
            if number > _MOST_ROWS:
                raise ValueError("more rows than Excel has")
            spanned += len(cells)
            if spanned > limits.SHEET_CELLS:
                raise BnqaError(
                    f"{path}, sheet {sheet.title}, row {number}: spans more than the limit of "
                    f"{limits.SHEET_CELLS:,} cells. Delete the columns past the table, or save it as CSV."
                )
            if cells:
                yield number, ["" if cell is EMPTY_CELL else _text(cell) for cell in cells]
    except (ValueError, TypeError, LookupError, SyntaxError, OverflowError) as error:
        raise _not_a_workbook(path) from error


def _text(cell: Any) -> str:
    value = cell.value
    if cell.data_type == "e":
        return FailedFormula(value)
    if isinstance(value, str):
        text = _CODE.sub(lambda code: chr(int(code[1], 16)), value)
        return text.replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(value, float):
        return f"{value:.15g}"  # As Excel shows it.
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def _not_a_workbook(path: Path) -> BnqaError:
    return BnqaError(
        f"{path}: not an Excel workbook, or one with a password. Save it again as .xlsx or CSV, without one."
    )
