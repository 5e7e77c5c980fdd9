"""`bnqa check`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import pandas as pd

from bnqa.cli.options import add_language
from bnqa.conversations.splits import SPLITS
from bnqa.errors import BnqaError, some
from bnqa.formats.opening import format_suffix
from bnqa.formats.parquet import parquet_records
from bnqa.formats.plain import iter_objects
from bnqa.formats.tables import SHEET_SUFFIXES, read_table
from bnqa.progress import progress
from bnqa.validation.facts import Row
from bnqa.validation.gate import Gate

# The first kind that has one of its fields in the file is the file's kind.
TELLTALE_FIELDS = {
    "benchmark": {"documents", "relevant_document_index"},
    "splits": {"story", "questions"},
    "scores": {"score"},
    "translations": {"translation"},
    "passages": {"text"},
}
_ROWS_TO_TELL_THE_KIND = 1000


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
        remaining = iter(_rows(path))
        first = list(islice(remaining, _ROWS_TO_TELL_THE_KIND))
        kind = options.kind or _kind(path, first)
        rows: Iterable[Row] = progress(chain(first, remaining), f"Checking {path.name}")
        beside = []
        if kind == "splits" and path in (splits := _splits_in(path.parent)):
            rows = ({**row, "split": _split_of(path)} for row in rows)
            beside = [other for other in splits if _split_of(other) != _split_of(path)]
        gate = Gate(kind, path, options.language, options.documents)
        gate.add(rows)
        count = gate.check(chain.from_iterable(map(_stories, beside)))
        print(f"{path}: {len(gate)} rows meet all {count} expectations of the {kind} suite.")


def _rows(path: Path) -> Iterable[Row]:
    if format_suffix(path) == ".parquet":
        return parquet_records(path)
    if format_suffix(path) not in SHEET_SUFFIXES:
        return iter_objects(path)
    table = read_table(
        path, {"id": ()}, dict.fromkeys(("title", "text", "source", "translation", "score"), ())
    )
    if "score" in table:
        table["score"] = pd.to_numeric(table["score"], errors="coerce")
    return table.to_dict("records")


def _kind(path: Path, rows: list[Row]) -> str:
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


def _stories(path: Path) -> Iterator[Row]:
    for row in progress(iter_objects(path), f"Comparing with {path.name}"):
        yield {"story": row.get("story"), "story_id": row.get("story_id"), "split": _split_of(path)}
