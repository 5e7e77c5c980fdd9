"""Answer the test split with each run of one fine-tuned model."""

from bnqa.conversations.baselines.answers import write_runs
from bnqa.conversations.baselines.experiment import answer_runs
from bnqa.conversations.scoring import read_gold
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params, key: str) -> None:
    test = read_gold(paths.TEST_SPLIT, params.language)
    runs = answer_runs(params.baselines.models[key], test, params.language, params.seed, paths.MODELS / key)
    write_runs(paths.PREDICTIONS / key, list(runs))
