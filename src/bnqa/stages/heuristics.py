"""Answer the test split by majority and by word overlap."""

from bnqa.conversations.baselines.answers import write_runs
from bnqa.conversations.baselines.untrained import majority, word_overlap
from bnqa.conversations.scoring import read_gold
from bnqa.formats.conversations import iter_conversations
from bnqa.params.schema import Params
from bnqa.stages import paths


def run(params: Params) -> None:
    train = iter_conversations(paths.SPLITS / "train.jsonl", params.language)
    test = read_gold(paths.TEST_SPLIT, params.language)
    write_runs(paths.PREDICTIONS / "majority", [majority(train, test, params.language)])
    write_runs(paths.PREDICTIONS / "word_overlap", [word_overlap(test, params.language)])
