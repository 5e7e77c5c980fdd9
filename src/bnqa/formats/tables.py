"""Tables as people save them: CSV, TSV, Excel, JSON, JSON Lines and Parquet."""

import csv
import re
from collections.abc import Mapping, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from bnqa import limits
from bnqa.errors import BnqaError, some
from bnqa.files import replacing
from bnqa.formats.opening import format_suffix, opened, seekable
from bnqa.formats.plain import JSON_SUFFIXES
from bnqa.formats.table_rows import Reading, readings
from bnqa.formats.typeset import FORMULA
from bnqa.progress import note
from bnqa.text.normalize import tidy

if TYPE_CHECKING:
    import pandas as pd

Columns = Mapping[str, Sequence[str]]  # Our name for a column, and the other names it goes by.

SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")
TABLE_SUFFIXES = (*SHEET_SUFFIXES, *JSON_SUFFIXES, ".parquet")

_ROWS_ABOVE_HEADER = 20
_NUMBERING = re.compile(r"[#.(]?\d{1,3}\)?$")  # answer2, Answer (2), and answer.1 from pandas


class Rows(NamedTuple):
    columns: list[str]  # Those that were found, by our names.
    records: dict[int, dict[str, Any]]  # By their row number in the file.
    unread: list[str]  # The file's other columns.


def read_rows(path: Path, required: Columns, optional: Columns | None = None, several: str = "") -> Rows:
    """The wanted columns under our names.

    Headers match in any letter case and may stand under a title. Empty rows are skipped, an empty cell
    is "", and an optional column that the file lacks is left out. CSV and Excel cells are strings.
    The column named in `several` may come numbered, as in answer1 and answer2, and is a list of cells.
    """
    wanted = {**required, **(optional or {})}
    found: list[Rows] = []
    first_row: Sequence[Any] = ()
    with closing(readings(path)) as ways:
        for reading in ways:
            for header in islice(reading.headers(), _ROWS_ABOVE_HEADER):
                first_row = first_row or [name.strip()[:30] for name in header if name.strip()]
                places = _find_columns(header, wanted, several)
                if places.keys() >= required.keys():
                    found.append(_body(path, reading, header, places, several))
                    break
            if found and format_suffix(path) != ".xlsx":
                break
    filled = [rows for rows in found if rows.records]
    if len(filled) > 1:
        raise BnqaError(
            f"{path}: {len(filled)} sheets have these columns. Merge them, or give each its own file."
        )
    if found:
        return (filled or found)[0]
    names = "; ".join(" or ".join([name, *others]) for name, others in required.items())
    raise BnqaError(
        f"{path}: needs a header with these columns: {names}. It starts with: {some(first_row) or 'nothing'}."
    )


def read_table(path: Path, required: Columns, optional: Columns | None = None) -> "pd.DataFrame":
    """`read_rows` as a frame, indexed by row number."""
    import pandas as pd

    columns, records, _ = read_rows(path, required, optional)
    cells = [list(record.values()) for record in records.values()]
    return pd.DataFrame(cells, index=list(records), columns=columns, dtype=object)


def read_parquet(path: Path) -> "pd.DataFrame":
    """A file that a stage wrote."""
    import pandas as pd

    from bnqa.formats.parquet import not_whole

    with opened(path) as file:
        try:
            return pd.read_parquet(seekable(file))
        except (ValueError, OSError) as error:
            raise not_whole(path) from error


def write_sheet(path: Path, table: "pd.DataFrame") -> None:
    """Write Excel or CSV for a person to open. Text stays text, and `read_table` gets it back unchanged."""
    table = table.replace("\r\n?", "\n", regex=True)
    with replacing(path) as draft:
        if path.suffix.lower() == ".xlsx":
            from bnqa.formats.excel import write_workbook

            write_workbook(draft, [list(table.columns), *table.fillna("").itertuples(index=False)], path)
        else:
            guarded = table.replace(f"^(?={FORMULA})", "'", regex=True)
            # A quoted header shows that quotes are not text, which with tabs they often are.
            tabs = {"sep": "\t", "quoting": csv.QUOTE_NONNUMERIC} if path.suffix.lower() == ".tsv" else {}
            # Without the byte-order mark, Excel misreads Bangla.
            guarded.to_csv(draft, index=False, encoding="utf-8-sig", lineterminator="\n", **tabs)


def _find_columns(header: Sequence[str], wanted: Columns, several: str) -> dict[str, list[int]]:
    """Where each wanted column stands, followed by any repeats of it, numbered or not."""
    keys = [_column_key(cell) for cell in header]
    stems = [_NUMBERING.sub("", key) for key in keys]
    places = {}
    for name, others in wanted.items():
        names = [_column_key(each) for each in (name, *others)]
        given = [key for key in names if key in keys] or [
            key for key in names if name == several and key in stems
        ]
        if given:
            family = {given[0], given[0].removesuffix("s")} if name == several else {given[0]}
            repeats = [place for place, stem in enumerate(stems) if keys[place] == given[0] or stem in family]
            places[name] = sorted(repeats, key=lambda place: keys[place] != given[0])
    return places


def _column_key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", tidy(name[:200])).casefold()


def _body(
    path: Path, reading: Reading, header: Sequence[str], places: Mapping[str, list[int]], several: str
) -> Rows:
    used = {name: repeats if name == several else repeats[:1] for name, repeats in places.items()}
    for name, (first, *repeats) in places.items():
        others = [header[place].strip() for place in repeats]
        if others and name == several:
            note(f"{path}: read {some(others)} beside {header[first].strip()}, as further ones.")
        elif _column_key(header[first]) in map(_column_key, others):
            raise BnqaError(
                f"{path}: two columns are named {header[first]}. Keep one, and add the other as rows."
            )
        elif others:
            note(f"{path}: read {header[first].strip()}, and passed over {some(others)}.")
    read = sorted({place for repeats in used.values() for place in repeats})
    records = {}
    for number, row in reading.body(header, read):
        for place, cell in row.items():
            if isinstance(cell, str) and len(cell) > limits.TEXT_CHARACTERS:
                raise limits.too_long(f"{path}, row {number}", f"the cell under {header[place]}")
        records[number] = {
            name: [row[place] for place in repeats] if name == several else row[repeats[0]]
            for name, repeats in used.items()
        }
    unread = [name.strip() for place, name in enumerate(header) if place not in read and name.strip()]
    return Rows(list(used), records, unread)
