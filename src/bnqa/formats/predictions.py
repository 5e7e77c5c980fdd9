"""Predictions as CoQA and BCoQA take them: a JSON list of `id`, `turn_id` and `answer`."""

from collections.abc import Mapping
from pathlib import Path

from bnqa.errors import BnqaError
from bnqa.files import write_json
from bnqa.formats.conversations.records import Fields
from bnqa.formats.plain import read_objects
from bnqa.params.load import checked

TurnKey = tuple[str, int]  # The conversation's id, and the turn's.
Predictions = dict[TurnKey, str]


class _Prediction(Fields):
    id: str
    turn_id: int
    answer: str | None


def read_predictions(path: Path) -> Predictions:
    """Each turn's answer. One that is null is left out, like a turn that the file does not have."""
    answers: dict[TurnKey, str | None] = {}
    for number, record in enumerate(read_objects(path), 1):
        where = f"{path}, record {number}"
        row = checked(_Prediction, record, where)
        if answers.setdefault((row.id, row.turn_id), row.answer) != row.answer:
            raise BnqaError(f"{where}: a second answer to turn {row.turn_id} of {row.id}. Keep one of them.")
    return {key: answer for key, answer in answers.items() if answer is not None}


def write_predictions(path: Path, predictions: Mapping[TurnKey, str]) -> None:
    rows = [{"id": name, "turn_id": turn, "answer": answer} for (name, turn), answer in predictions.items()]
    write_json(path, rows)
