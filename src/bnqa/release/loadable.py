"""What lets a dataset's folder load with its own types: a Parquet copy, and the card's front matter.

From JSON, pandas makes a number of the id "007", and `datasets` a time of the answer "1971-03-26".
"""

import io
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.json
import pyarrow.parquet as pq
from ruamel.yaml import YAML

from bnqa.files import replacing
from bnqa.progress import progress

Fields = Mapping[str, Any]  # Each name with a type's name, with more fields, or with a list of either.

_BYTES_A_GROUP = 1 << 24


def schema_of(fields: Fields) -> pa.Schema:
    def kind_of(kind: Any) -> pa.DataType:
        if isinstance(kind, str):
            return pa.type_for_alias(kind)
        return pa.list_(kind_of(kind[0])) if isinstance(kind, list) else pa.struct(schema_of(kind))

    return pa.schema({name: kind_of(kind) for name, kind in fields.items()})


def write_tables(path: Path, tables: Iterable[pa.Table], fields: Fields) -> None:
    with replacing(path) as draft, pq.ParquetWriter(draft, schema_of(fields), compression="zstd") as writer:
        for table in tables:
            writer.write_table(table)


def copy_as_parquet(path: Path, fields: Fields) -> None:
    """Write NAME.parquet beside NAME.jsonl, a part at a time."""

    def tables() -> Iterator[pa.Table]:
        types = pyarrow.json.ParseOptions(explicit_schema=schema_of(fields))
        with path.open("rb") as file:
            while lines := file.read(_BYTES_A_GROUP) + file.readline():
                whole = pyarrow.json.ReadOptions(block_size=len(lines), use_threads=False)
                yield pyarrow.json.read_json(pa.BufferReader(lines), whole, types)

    groups = -(-path.stat().st_size // _BYTES_A_GROUP)
    write_tables(path.with_suffix(".parquet"), progress(tables(), f"Copying {path.name}", groups), fields)


def front_matter(title: str, about: Mapping[str, Any], files: Mapping[str, str], fields: Fields) -> str:
    """`files` names each split's."""
    data_files = [{"split": split, "path": name} for split, name in files.items()]
    matter = {
        "pretty_name": title,
        **about,
        "license": "other",
        "task_categories": ["question-answering"],
        "configs": [{"config_name": "default", "data_files": data_files}],
        "dataset_info": {"features": _features(fields)},
    }
    text = io.StringIO()
    YAML().dump(matter, text)
    return f"---\n{text.getvalue()}---"


def _features(fields: Fields) -> list[dict[str, Any]]:
    def feature(kind: Any) -> dict[str, Any]:
        if isinstance(kind, list):
            return {"list": kind[0] if isinstance(kind[0], str) else _features(kind[0])}
        return {"dtype": kind} if isinstance(kind, str) else {"struct": _features(kind)}

    return [{"name": name, **feature(kind)} for name, kind in fields.items()]
