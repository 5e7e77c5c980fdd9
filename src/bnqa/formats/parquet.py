"""Parquet files from outside, which are measured before they are read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from bnqa import limits
from bnqa.errors import BnqaError
from bnqa.formats.opening import opened, seekable

ROWS_A_BATCH = 5000


def parquet_columns(path: Path) -> list[str]:
    with _faults_explained(path) as file:
        return list(pq.ParquetFile(file).schema_arrow.names)


def parquet_records(path: Path, columns: Sequence[str] | None = None) -> Iterator[dict[str, Any]]:
    """The rows, streamed, since a file may hold a whole wiki."""
    with _faults_explained(path) as file:
        _check_expansion(file, path)
        for batch in pq.ParquetFile(file).iter_batches(ROWS_A_BATCH, columns=columns):
            yield from batch.to_pylist()


def not_whole(path: Path) -> BnqaError:
    return BnqaError(f"{path}: not a whole Parquet file. Write or fetch it again.")


@contextmanager
def _faults_explained(path: Path) -> Iterator[IO[bytes]]:
    with opened(path) as file:
        try:
            yield seekable(file)
        except MemoryError:
            raise
        except (pa.ArrowException, OSError, ValueError, KeyError, OverflowError) as error:
            raise not_whole(path) from error


def _check_expansion(file: IO[bytes], path: Path) -> None:
    """The footer counts a repeated text once, however many rows hold it, so those are added up here."""
    table, packed_size = pq.ParquetFile(file), path.stat().st_size
    layout = table.metadata
    groups = [layout.row_group(number) for number in range(layout.num_row_groups)]
    limits.check_rows(sum(group.num_rows for group in groups), path)
    limits.check_size(sum(group.total_byte_size for group in groups), path, packed_size)
    table.scan_contents()  # This raises on a damaged footer, where `column` would abort the process.
    chunks = [group.column(place) for group in groups for place in range(group.num_columns)]
    size = sum(chunk.total_uncompressed_size + 8 * chunk.num_values for chunk in chunks)
    limits.check_size(size, path, packed_size)
    texts = {each.path_in_schema for each in chunks if each.physical_type == "BYTE_ARRAY"}
    repeated = sorted(texts - {each.path_in_schema for each in chunks if "DELTA" in "".join(each.encodings)})
    coded, size = pq.ParquetFile(file, read_dictionary=repeated), 0
    for group in range(layout.num_row_groups):  # Each has its own dictionaries.
        for batch in coded.iter_batches(100 * ROWS_A_BATCH, [group]):
            size += sum(map(_plain_size, batch.columns))
            limits.check_size(size, path, packed_size)


def _plain_size(values: pa.Array) -> int:
    if pa.types.is_struct(values.type):
        return sum(map(_plain_size, values.flatten()))
    if pa.types.is_nested(values.type):
        return _plain_size(values.values)
    if pa.types.is_dictionary(values.type) and not pa.types.is_primitive(values.type.value_type):
        return int(pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0)
    return int(values.nbytes)
