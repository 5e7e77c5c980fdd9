"""Tables with a passage a row. Parquet is streamed both ways, since it may hold a whole wiki."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from bnqa.errors import BnqaError
from bnqa.files import replacing
from bnqa.formats.plain import format_suffix, opened
from bnqa.formats.tables import read_table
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
_ROWS_A_BATCH = 5000


def read_passage_table(path: Path) -> Iterator[Passage]:
    """A row with no id gets its number."""
    for number, row in _parquet_rows(path) if format_suffix(path) == ".parquet" else _rows(path):
        cells = {name: _as_text(cell, name, path, number) for name, cell in row.items()}
        yield Passage(**{**cells, "id": cells.get("id") or str(number)})


def write_passages(path: Path, passages: Iterable[Passage]) -> None:
    remaining = iter(passages)
    with replacing(path) as draft, pq.ParquetWriter(draft, _SCHEMA, compression="zstd") as writer:
        while batch := list(islice(remaining, _ROWS_A_BATCH)):
            # Given a string, Arrow would leave a UTF-8 copy attached to it, and so double our memory.
            columns = [[getattr(passage, name).encode() for passage in batch] for name in _SCHEMA.names]
            writer.write_table(pa.table(columns, schema=_SCHEMA))


def _rows(path: Path) -> Iterable[tuple[Any, Mapping[Any, Any]]]:
    return read_table(path, _TEXT, _OTHERS).to_dict("index").items()


def _parquet_rows(path: Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    with opened(path) as file:
        try:
            table = pq.ParquetFile(file)
        except pa.ArrowInvalid as error:
            raise BnqaError(f"{path}: not a whole Parquet file. Write or fetch it again.") from error
        if not {"text"} <= set(table.schema_arrow.names) <= set(_SCHEMA.names):
            yield from _rows(path)  # Its columns go by other names.
            return
        batches = table.iter_batches(_ROWS_A_BATCH)
        yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)


def _as_text(cell: Any, name: str, path: Path, number: int) -> str:
    if name == "text" and not isinstance(cell, str | int | float | None):
        raise BnqaError(f"{path}, row {number}: the text is a list or an object. Give it as one string.")
    return "" if cell is None else str(cell)
