"""`bnqa check`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import pandas as pd

from bnqa.cli.options import add_language
from bnqa.conversations.splits import SPLITS
from bnqa.errors import BnqaError, some
from bnqa.formats.opening import format_suffix
from bnqa.formats.parquet import parquet_records
from bnqa.formats.plain import read_objects
from bnqa.formats.tables import SHEET_SUFFIXES, read_table
from bnqa.validation.gate import validate

# The first kind that has one of its fields in the file is the file's kind.
TELLTALE_FIELDS = {
    "benchmark": {"documents", "relevant_document_index"},
    "splits": {"story", "questions"},
    "scores": {"score"},
    "translations": {"translation"},
    "passages": {"text"},
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="JSON, JSON Lines, Parquet or a table; or a folder of splits")
    parser.add_argument("--kind", choices=TELLTALE_FIELDS, help="the suite to run (default: by the fields)")
    parser.add_argument("--documents", type=int, default=30, help="in each benchmark instance (default: 30)")
    add_language(parser)


def run(options: Namespace) -> None:
    paths = _splits_in(options.file) if options.file.is_dir() else [options.file]
    if not paths:
        raise BnqaError(f"{options.file}: no train, validation or test file here. Name the file to check.")
    for path in paths:
        rows = _rows(path)
        kind = options.kind or _kind(path, rows)
        others = []
        if kind == "splits" and path in (splits := _splits_in(path.parent)):
            rows = _split_rows(path)
            beside = [other for other in splits if _split_of(other) != _split_of(path)]
            others = [row for other in beside for row in _split_rows(other)]
        count = validate(kind, rows, path, options.language, options.documents, others)
        print(f"{path}: {len(rows)} rows meet all {count} expectations of the {kind} suite.")


def _rows(path: Path) -> list[dict[str, Any]]:
    if format_suffix(path) == ".parquet":
        return list(parquet_records(path))
    if format_suffix(path) not in SHEET_SUFFIXES:
        return read_objects(path)
    table = read_table(
        path, {"id": ()}, dict.fromkeys(("title", "text", "source", "translation", "score"), ())
    )
    if "score" in table:
        table["score"] = pd.to_numeric(table["score"], errors="coerce")
    return table.to_dict("records")


def _kind(path: Path, rows: list[dict[str, Any]]) -> str:
    fields = {field for row in rows for field in row}
    for kind, telltales in TELLTALE_FIELDS.items():
        if fields & telltales or not rows:  # Every suite fails an empty file.
            return kind
    raise BnqaError(f"{path}: no suite fits the fields {some(sorted(fields))}. Choose one with --kind.")


def _splits_in(folder: Path) -> list[Path]:
    named = (path for split in SPLITS for path in sorted(folder.glob(f"{split}.json*")))
    return [path for path in named if format_suffix(path) in (".json", ".jsonl")]  # Not train.jsonl.dvc


def _split_of(path: Path) -> str:
    return path.name.partition(".")[0]


def _split_rows(path: Path) -> list[dict[str, Any]]:
    return [{**row, "split": _split_of(path)} for row in read_objects(path)]
