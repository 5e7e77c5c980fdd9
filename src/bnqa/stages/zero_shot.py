"""Ask one chat model the test split's questions."""

from bnqa.conversations.baselines.answers import write_runs
from bnqa.conversations.baselines.untrained import zero_shot
from bnqa.conversations.scoring import read_gold
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params, key: str) -> None:
    test = read_gold(paths.TEST_SPLIT, params.language)
    write_runs(paths.PREDICTIONS / key, [zero_shot(params.baselines.zero_shot[key], test, params.language)])
