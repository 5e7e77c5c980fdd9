"""Tables with a passage a row. Parquet is streamed both ways, since it may hold a whole wiki."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from bnqa import limits
from bnqa.errors import BnqaError
from bnqa.files import replacing
from bnqa.formats.opening import format_suffix
from bnqa.formats.parquet import ROWS_A_BATCH, parquet_columns, parquet_records
from bnqa.formats.tables import read_rows
from bnqa.records import Passage

_TEXT = {"text": ("content", "context", "passage", "body", "article", "paragraph", "অনুচ্ছেদ")}
_OTHERS = {
    "id": ("passage_id", "doc_id", "page_id"),
    "title": ("name", "heading", "document_title", "শিরোনাম"),
    "url": ("link",),
    "revision": ("revid", "revision_id"),
    "topic": ("category",),
    "licence": ("license",),
    "source": (),
}
_SCHEMA = pa.schema([(field.name, pa.string()) for field in fields(Passage)])


def read_passage_table(path: Path) -> Iterator[Passage]:
    """A row with no id gets its number."""
    for number, row in _rows(path):
        cells = {name: _as_text(cell, name, path, number) for name, cell in row.items()}
        yield Passage(**{**cells, "id": cells.get("id") or str(number)})


def write_passages(path: Path, passages: Iterable[Passage]) -> None:
    remaining = iter(passages)
    with replacing(path) as draft, pq.ParquetWriter(draft, _SCHEMA, compression="zstd") as writer:
        while batch := list(islice(remaining, ROWS_A_BATCH)):
            # Given a string, Arrow would leave a UTF-8 copy attached to it, and so double our memory.
            columns = [[getattr(passage, name).encode() for passage in batch] for name in _SCHEMA.names]
            writer.write_table(pa.table(columns, schema=_SCHEMA))


def _rows(path: Path) -> Iterable[tuple[int, Mapping[str, Any]]]:
    if format_suffix(path) == ".parquet" and {"text"} <= set(parquet_columns(path)) <= set(_SCHEMA.names):
        return enumerate(parquet_records(path), 1)
    return read_rows(path, _TEXT, _OTHERS).records.items()


def _as_text(cell: Any, name: str, path: Path, number: int) -> str:
    if name == "text" and not isinstance(cell, str | int | float | None):
        raise BnqaError(f"{path}, row {number}: the text is a list or an object. Give it as one string.")
    text = "" if cell is None else str(cell)
    if len(text) > limits.TEXT_CHARACTERS:
        raise limits.too_long(f"{path}, row {number}", f"the {name}")
    return text if name == "text" else text.strip()
