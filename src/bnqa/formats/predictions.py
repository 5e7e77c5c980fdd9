"""Predictions as CoQA and BCoQA take them, a JSON list of `id`, `turn_id` and `answer`, or as a table."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from bnqa.errors import BnqaError, some
from bnqa.files import write_json
from bnqa.formats.conversations.records import Fields
from bnqa.formats.opening import format_suffix
from bnqa.formats.plain import read_objects
from bnqa.formats.tables import SHEET_SUFFIXES, read_rows
from bnqa.limits import check_segment
from bnqa.params.load import checked

TurnKey = tuple[str, int]  # The conversation's id, and the turn's.
Predictions = dict[TurnKey, str | None]  # None is no answer, like a turn that is not there.

_TABLES = (*SHEET_SUFFIXES, ".parquet")
_COLUMNS = {"id": ["conversation_id"], "turn_id": ["turn"], "answer": []}


class _Prediction(Fields):
    id: str
    turn_id: int
    answer: str | None


def read_predictions(path: Path) -> Predictions:
    answers: Predictions = {}
    for where, record in _records(path):
        if not record.keys() >= _COLUMNS.keys():
            raise BnqaError(
                f"{where}: not a prediction (its keys are {some(list(record), 5) or 'none'}). "
                "Give one record for each turn, with `id`, `turn_id` and `answer`."
            )
        row = checked(_Prediction, record, where)
        check_segment(row.answer or "", where, "the answer")
        if answers.setdefault((row.id, row.turn_id), row.answer) != row.answer:
            raise BnqaError(f"{where}: a second answer to turn {row.turn_id} of {row.id}. Keep one of them.")
    return answers


def write_predictions(path: Path, predictions: Mapping[TurnKey, str | None]) -> None:
    rows = [{"id": name, "turn_id": turn, "answer": answer} for (name, turn), answer in predictions.items()]
    write_json(path, rows)


def _records(path: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    if format_suffix(path) not in _TABLES:
        return ((f"{path}, record {number}", record) for number, record in enumerate(read_objects(path), 1))
    return ((f"{path}, row {number}", row) for number, row in read_rows(path, _COLUMNS).records.items())
