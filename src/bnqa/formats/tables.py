"""Tables as people save them: CSV, TSV, Excel, JSON, JSON Lines and Parquet."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from bnqa.errors import BnqaError, some
from bnqa.files import replacing
from bnqa.formats.plain import format_suffix, opened, read_objects, read_text
from bnqa.formats.typeset import FORMULA

Columns = Mapping[str, Sequence[str]]  # Our name for a column, and the other names it goes by.
Row = tuple[int, Sequence[Any]]

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson", ".parquet")
_ROWS_ABOVE_HEADER = 20
_UNCLOSED: list[str] = []  # Stands for a row whose quote runs to the end: a fault once the separator is sure.

csv.field_size_limit(2**30)


def read_table(path: Path, required: Columns, optional: Columns | None = None) -> pd.DataFrame:
    """The wanted columns under our names, indexed by their row number in the file.

    Headers match in any letter case and may stand under a title. Empty rows are skipped, an empty cell
    is "", and an optional column that the file lacks is left out. CSV and Excel cells are strings.
    """
    tables = _tables(path, required, {**required, **(optional or {})})
    found_tables = list(tables if format_suffix(path) == ".xlsx" else islice(tables, 1))
    filled = [table for table in found_tables if not table.empty]
    if len(filled) > 1:
        raise BnqaError(
            f"{path}: {len(filled)} sheets have these columns. Merge them, or give each its own file."
        )
    if found_tables:
        return (filled or found_tables)[0]
    first_row = next((cells for _, cells in next(_readings(path)) if any(cells)), [])
    names = "; ".join(" or ".join([name, *others]) for name, others in required.items())
    found = some([str(cell)[:30] for cell in first_row]) or "nothing"
    raise BnqaError(f"{path}: needs a header with these columns: {names}. It starts with: {found}.")


def read_parquet(path: Path) -> pd.DataFrame:
    with opened(path) as file:
        try:
            return pd.read_parquet(file)
        except ValueError as error:
            raise BnqaError(f"{path}: not a whole Parquet file. Write or fetch it again.") from error


def write_sheet(path: Path, table: pd.DataFrame) -> None:
    """Write Excel or CSV for a person to open. Text stays text, and `read_table` gets it back unchanged."""
    with replacing(path) as draft:
        if path.suffix.lower() == ".xlsx":
            _write_excel(draft, table)
        else:
            guarded = table.replace(f"^(?={FORMULA})", "'", regex=True)
            separator = "\t" if path.suffix.lower() == ".tsv" else ","
            # Without the byte-order mark, Excel misreads Bangla.
            guarded.to_csv(draft, sep=separator, index=False, encoding="utf-8-sig", lineterminator="\n")


def _write_excel(path: Path, table: pd.DataFrame) -> None:
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    with pd.ExcelWriter(path, engine="openpyxl") as writer:
        table.replace(ILLEGAL_CHARACTERS_RE, " ", regex=True).to_excel(
            writer, index=False, freeze_panes=(1, 0)
        )
        for column in writer.book.active.columns:
            width = max(len(str(cell.value or "")) for cell in column)
            writer.book.active.column_dimensions[column[0].column_letter].width = min(width + 2, 60)
            for cell in column:
                if isinstance(cell.value, str):
                    cell.data_type = "s"


def _tables(path: Path, required: Columns, wanted: Columns) -> Iterator[pd.DataFrame]:
    for rows in _readings(path):
        for _, header in islice(rows, _ROWS_ABOVE_HEADER):
            places = _find_columns(header, wanted)
            if places.keys() >= required.keys():
                keys = [_column_key(cell) for cell in header]
                if twice := [header[place] for place in places.values() if keys.count(keys[place]) > 1]:
                    raise BnqaError(
                        f"{path}: two columns are named {twice[0]}. Keep one, and add the other as rows."
                    )
                yield _body(path, rows, header, places)
                break


def _readings(path: Path) -> Iterator[Iterator[Row]]:
    """Each way to read the file's rows: a sheet of a workbook, or a separator of a text file."""
    suffix = format_suffix(path)
    if suffix == ".xlsx":
        try:
            sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=str, keep_default_na=False)
        except (ValueError, KeyError, zipfile.BadZipFile) as error:
            raise BnqaError(f"{path}: not an Excel workbook. Save it again as .xlsx or CSV.") from error
        for sheet in sheets.values():
            yield enumerate(sheet.to_numpy().tolist(), 1)
    elif suffix in (".json", ".jsonl", ".ndjson", ".parquet"):
        table = read_parquet(path) if suffix == ".parquet" else pd.DataFrame(read_objects(path), dtype=object)
        cells = table.astype(object).where(table.notna(), "").to_numpy().tolist()
        yield enumerate([list(table.columns), *cells])
    else:
        text = read_text(path)
        for separator in ",;\t":
            yield _text_rows(path, text, separator)


def _text_rows(path: Path, text: str, separator: str) -> Iterator[Row]:
    lines = [*io.StringIO(text, newline=""), ""]  # Only an open quote joins the last to another.
    reader = csv.reader(lines, delimiter=separator)
    guard = re.compile(f"^'(?={FORMULA})")
    line = 1
    try:
        for cells in reader:
            is_open = line < reader.line_num == len(lines)
            yield line, _UNCLOSED if is_open else [guard.sub("", cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise BnqaError(f"{path}, line {line}: {error}. Save the table again as CSV (UTF-8).") from error


def _find_columns(header: Sequence[Any], wanted: Columns) -> dict[str, int]:
    keys = [_column_key(cell) for cell in header]
    places = {}
    for name, others in wanted.items():
        if found := [key for key in map(_column_key, (name, *others)) if key in keys]:
            places[name] = keys.index(found[0])
    return places


def _column_key(name: Any) -> str:
    return re.sub(r"[\s_-]+", "", str(name)).casefold()


def _body(path: Path, rows: Iterable[Row], header: Sequence[Any], places: Mapping[str, int]) -> pd.DataFrame:
    body = {}
    for number, cells in rows:
        if cells is _UNCLOSED:
            raise BnqaError(
                f"{path}, row {number}: a quote opens a cell and is never closed. Close it or remove it."
            )
        if any(str(cell).strip() for cell in cells[len(header) :]):
            raise BnqaError(
                f"{path}, row {number}: {len(cells)} cells under a header of {len(header)}. "
                "Put quotes around a cell that holds the separator."
            )
        if any(not isinstance(cell, str) or cell.strip() for cell in cells):
            body[number] = [cells[place] if place < len(cells) else "" for place in places.values()]
    return pd.DataFrame(list(body.values()), index=list(body), columns=list(places), dtype=object)
