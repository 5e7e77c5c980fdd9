"""Working through a table of segments in parts, so that memory holds one part's text at a time.

A part is whole conversations. What must be seen across parts is kept as compact columns.
"""

import gc
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import orjson
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pandas.api.types import union_categoricals

from bnqa.errors import BnqaError
from bnqa.files import replacing
from bnqa.formats.opening import opened
from bnqa.progress import progress

SEGMENTS_A_PART = 100_000  # Enough to fill every batch of a model, also on a cluster.

# What an empty column, or one of empty lists, turns out to hold in another part.
_UNSEEN_TYPES = {pa.null(): pa.string(), pa.list_(pa.null()): pa.list_(pa.string())}
_SIGNATURES = b"bnqa.signatures"


def read_batches(
    path: Path, label: str, size: int, columns: Sequence[str] | None = None
) -> Iterator[tuple[pa.RecordBatch, bool]]:
    """A Parquet file's rows, `size` at a time, and whether they are its last. Progress covers the file."""
    with _parquet(path) as source, progress(None, label, left := source.metadata.num_rows) as bar:
        for batch in source.iter_batches(size, columns=columns):
            left -= len(batch)
            yield batch, not left
            bar.update(len(batch))


def read_signatures(path: Path) -> dict[str, str]:
    """Those that the file was written with."""
    with _parquet(path) as source:
        return orjson.loads((source.schema_arrow.metadata or {}).get(_SIGNATURES, b"{}"))


def read_parts(path: Path, label: str, columns: Sequence[str] | None = None) -> Iterator[pd.DataFrame]:
    """Each part, indexed by its rows' numbers in the file. It always has the column `conversation`."""
    wanted = columns and list(dict.fromkeys(["conversation", *columns]))
    waiting: list[pa.RecordBatch] = []
    start = 0
    for batch, is_last in read_batches(path, label, SEGMENTS_A_PART, wanted):
        table = pa.Table.from_batches([*waiting, batch])
        names = table["conversation"]
        # The last conversation may go on in the next batch.
        end = len(table) if is_last else pc.index(names, names[-1]).as_py()
        waiting = table.slice(end).to_batches()
        if end:
            part = table.slice(0, end).to_pandas()
            part.index += start
            start += end
            yield part
        if not is_last:
            gc.collect()  # pandas leaves a part's text in cycles, too few to set off a collection.


def read_rows(path: Path, numbers: pd.Index) -> pd.DataFrame:
    """The rows with these numbers, in this order."""
    ordered, found, start = numbers.sort_values(), [], 0
    for batch, _ in read_batches(path, "Reading", SEGMENTS_A_PART):
        here = ordered[(ordered >= start) & (ordered < start + len(batch))]
        found.append(batch.take(here.to_numpy() - start))
        start += len(batch)
    return pa.Table.from_batches(found).to_pandas().set_index(ordered).loc[numbers]


def compact(table: pd.DataFrame) -> pd.DataFrame:
    """A copy with its labels as categories, which take a byte or two a row."""
    return table.astype(dict.fromkeys(table.select_dtypes(object), "category"))


def joined(parts: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Compact parts as one table."""
    labels = list(parts[0].select_dtypes("category"))
    table = pd.concat([part.drop(columns=labels) for part in parts])
    for name in labels:
        table[name] = union_categoricals([part[name] for part in parts], sort_categories=True)
    return table[parts[0].columns]


@contextmanager
def writing_parts(
    path: Path, signatures: Mapping[str, str] | None = None
) -> Iterator[Callable[[pd.DataFrame | pa.Table], None]]:
    """A function that adds a part to a Parquet file. The file appears only if the block ends well.

    The signatures of the models that made it go with it, since another machine would work out others.
    """
    notes = {_SIGNATURES: orjson.dumps(signatures)} if signatures else {}
    with replacing(path) as draft, ExitStack() as stack:
        writer: pq.ParquetWriter | None = None

        def write(part: pd.DataFrame | pa.Table) -> None:
            nonlocal writer
            table = part if isinstance(part, pa.Table) else pa.Table.from_pandas(part, preserve_index=False)
            if writer is None:
                fields = [each.with_type(_UNSEEN_TYPES.get(each.type, each.type)) for each in table.schema]
                schema = pa.schema(fields, (table.schema.metadata or {}) | notes)
                writer = stack.enter_context(pq.ParquetWriter(draft, schema, compression="zstd"))
            writer.write_table(table.cast(writer.schema))

        yield write


@contextmanager
def writing_lines(path: Path) -> Iterator[Callable[[Any], object]]:
    """A function that adds a record to a JSON Lines file. The file appears only if the block ends well."""
    with replacing(path) as draft, draft.open("wb", buffering=2**20) as file:
        yield lambda record: file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))


@contextmanager
def _parquet(path: Path) -> Iterator[pq.ParquetFile]:
    with opened(path) as file:
        try:
            yield pq.ParquetFile(file, pre_buffer=False)
        except (pa.ArrowInvalid, OSError) as error:
            raise BnqaError(f"{path}: not a whole Parquet file. Write or fetch it again.") from error
