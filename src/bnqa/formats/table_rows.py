"""The ways in which a file can be cut into rows: by a separator, by sheet, or by record."""

import csv
import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, Protocol

from bnqa import limits
from bnqa.errors import BnqaError
from bnqa.formats.opening import format_suffix, opened
from bnqa.formats.plain import JSON_SUFFIXES, lines_of, read_objects
from bnqa.formats.typeset import FORMULA
from bnqa.progress import note

Row = tuple[int, list[str]]
Picked = Iterator[tuple[int, dict[int, Any]]]  # Each row's number, and its wanted cells by their place.

_GUARD = re.compile(f"'(?={FORMULA})")
_TOTAL = re.compile("(?:(?:grand )?totals?|sum|average|mean|মোট|গ(?:\\u09dc|ড\\u09bc)):?", re.IGNORECASE)
_NUMBER = re.compile(r"[\d.,\s%-]+")
_OTHER_PROGRAMS = (".xls", ".xlsb", ".xlsm", ".ods", ".numbers", ".doc", ".docx", ".odt", ".pdf", ".zip")

csv.field_size_limit(limits.TEXT_CHARACTERS)


class Reading(Protocol):
    def headers(self) -> Iterator[Sequence[str]]:
        """The rows from the top, each of which may be the header."""

    def body(self, header: Sequence[str], places: Sequence[int]) -> Picked:
        """The rows below the last one that `headers` gave."""


def readings(path: Path) -> Generator[Reading, None, None]:
    suffix = format_suffix(path)
    if suffix in _OTHER_PROGRAMS:
        raise BnqaError(f'{path}: {suffix} files are not read as tables. Save it as .xlsx or "CSV UTF-8".')
    if suffix == ".xlsx":
        from bnqa.formats.excel import sheets

        yield from (_Sheet(path, rows) for rows in sheets(path))
    elif suffix == ".parquet":
        from bnqa.formats.parquet import parquet_columns, parquet_records

        yield _Records(parquet_columns(path), parquet_records(path))
    elif suffix in JSON_SUFFIXES:
        records = read_objects(path)
        yield _Records(list(dict.fromkeys(key for record in records for key in record)), records)
    else:
        with opened(path) as file:  # Read once, since it may be a pipe.
            lines = [f"{part}\n" for line in lines_of(file, path) for part in line.split("\r")]
        yield from (_Separated(path, lines, separator) for separator in ",;\t|")


@dataclass
class _Records:
    keys: Sequence[str]
    records: Iterable[dict[str, Any]]

    def headers(self) -> Iterator[Sequence[str]]:
        yield self.keys

    def body(self, header: Sequence[str], places: Sequence[int]) -> Picked:
        for number, record in enumerate(self.records, 1):
            if not all(isinstance(cell, str) and not cell.strip() for cell in map(_filled, record.values())):
                yield number, {place: _filled(record.get(header[place])) for place in places}


@dataclass
class _Sheet:
    path: Path
    rows: Iterator[Row]

    def headers(self) -> Iterator[Sequence[str]]:
        return (cells for _, cells in self.rows)

    def body(self, header: Sequence[str], places: Sequence[int]) -> Picked:
        from bnqa.formats.excel import FailedFormula

        for number, row in _picked(self.path, self.rows, header, places):
            for failed in (place for place in places if isinstance(row[place], FailedFormula)):
                raise BnqaError(
                    f"{self.path}, row {number}: the cell under {header[failed]} shows {row[failed]}. "
                    "Type its text again, after an apostrophe."
                )
            yield number, row


@dataclass
class _Separated:
    path: Path
    lines: list[str]
    separator: str
    header_line: int = 0

    def headers(self) -> Iterator[Sequence[str]]:
        """Line by line, so that a quote in a title does not hide the header."""
        for number, line in enumerate(self.lines, 1):
            if not line.isspace():
                self.header_line = number
                yield next(csv.reader([line[:-1]], delimiter=self.separator, skipinitialspace=True))

    def body(self, header: Sequence[str], places: Sequence[int]) -> Picked:
        rows = self._rows(len(header))
        for number, cells in rows:
            if len(cells) > len(header) and any(map(str.strip, cells[len(header) :])):
                raise BnqaError(
                    f"{self.path}, row {number}: {len(cells)} cells under a header of {len(header)}. "
                    "Put quotes around a cell that holds the separator."
                )
        for number, row in _picked(self.path, rows, header, places):
            yield number, {place: cell[1:] if _GUARD.match(cell) else cell for place, cell in row.items()}

    def _rows(self, width: int) -> list[Row]:
        lines, first = self.lines[self.header_line :], self.header_line + 1
        is_spaced = f"{self.separator} " in self.lines[self.header_line - 1]
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=is_spaced, strict=True)
        rows, number, fault = [], first, None
        try:
            for cells in reader:
                if cells:
                    rows.append((number, cells))
                number = first + reader.line_num
        except csv.Error as error:
            fault = error
        # Most programs that write tabs leave quotes as they are, and then each line is a whole row.
        is_quoted = self.lines[self.header_line - 1].startswith('"')
        if self.separator == "\t" and not is_quoted and (fault or len(rows) < len(lines) - lines.count("\n")):
            plain = [
                (at, line[:-1].split("\t")) for at, line in enumerate(lines, first) if not line.isspace()
            ]
            if all(len(cells) == width for _, cells in plain):
                return plain
        if fault and "limit" in str(fault):
            raise limits.too_long(f"{self.path}, row {number}", "the cell") from fault
        if fault:
            raise BnqaError(
                f"{self.path}, row {number}: a quote opens a cell and is never closed at the cell's end. "
                'Close it, and write a quote within the cell as "".'
            ) from fault
        return rows


def _picked(path: Path, rows: Iterable[Row], header: Sequence[str], places: Sequence[int]) -> Picked:
    """Without empty rows, a row of totals at the end, or the header again, as where two files were joined."""
    names = [name.strip() for name in header]
    # A table pasted from a chat ends in a code fence.
    filled = (row for row in rows if "".join(row[1]).strip() not in ("", "```"))
    for (number, cells), following in pairwise(chain(filled, [(0, [])])):
        if not following[1] and _is_totals(cells):
            note(f"{path}: passed over row {number}, which holds totals.")
        elif not (len(cells) == len(names) > 1 and [cell.strip("\ufeff ") for cell in cells] == names):
            yield number, {place: cells[place] if place < len(cells) else "" for place in places}


def _is_totals(cells: list[str]) -> bool:
    label, *numbers = filter(None, map(str.strip, cells))
    has_gaps = len(numbers) + 1 < len(cells)
    return has_gaps and bool(_TOTAL.fullmatch(label) and numbers and all(map(_NUMBER.fullmatch, numbers)))


def _filled(cell: Any) -> Any:
    return "" if cell is None or cell != cell else cell  # Only NaN differs from itself.
