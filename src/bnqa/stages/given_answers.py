"""Take in one file of answers made elsewhere, such as people's."""

from pathlib import Path

from bnqa.conversations.baselines.answers import Run, write_runs
from bnqa.conversations.scoring import read_answers, read_gold, score_turns
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params, key: str) -> None:
    path = Path(params.baselines.answers[key].path)
    predictions = read_answers(path)
    # Scored here too, so that an unknown id is reported with the name of the user's own file.
    score_turns(read_gold(paths.TEST_SPLIT, params.language), predictions, params.language, "bnqa", path)
    write_runs(paths.PREDICTIONS / key, [Run(predictions, path.name)])
