"""A baseline's answers as a folder: a predictions file for each run, and `runs.json`, to describe them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from bnqa.files import replacing, write_json
from bnqa.formats.plain import read_json
from bnqa.formats.predictions import Predictions, read_predictions, write_predictions

_INDEX = "runs.json"


@dataclass(frozen=True)
class Run:
    predictions: Predictions
    signature: str
    name: str = "predictions"
    arm: str = ""  # Only a fine-tuned model has one.
    counts: dict[str, dict[str, int]] = field(default_factory=dict)  # Inputs and what they lost, by split.


def write_runs(folder: Path, runs: Iterable[Run]) -> None:
    with replacing(folder) as draft:
        index = []
        for run in runs:
            write_predictions(draft / f"{run.name}.json", run.predictions)
            index.append({"name": run.name, "signature": run.signature, "arm": run.arm, "counts": run.counts})
        write_json(draft / _INDEX, index)


def read_runs(folder: Path) -> list[Run]:
    return [
        Run(read_predictions(folder / f"{run['name']}.json"), **run) for run in read_json(folder / _INDEX)
    ]
