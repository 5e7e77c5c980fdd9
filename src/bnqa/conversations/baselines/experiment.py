"""One model, fine-tuned on each arm with each seed. Each run is a folder named ARM-SEED."""

import shutil
from collections.abc import Iterator, Mapping
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

from bnqa.conversations.baselines.answers import Run
from bnqa.conversations.baselines.inputs import random_turns, turn_examples
from bnqa.files import replacing
from bnqa.formats.conversations import Conversation
from bnqa.formats.predictions import Predictions
from bnqa.models.training import Example, count_losses, fine_tune, predict, read_record
from bnqa.models.training.batches import chunks
from bnqa.params.baselines import Arm, Experiment
from bnqa.progress import note

_CURVE_POINTS = 50


def train_runs(
    spec: Experiment, splits: Mapping[str, list[Conversation]], language: str, first_seed: int, out: Path
) -> None:
    """`splits` has `train` and `validation`, and `unfiltered` if an arm draws on it."""

    def examples(conversations: list[Conversation]) -> list[Example]:
        return list(turn_examples(conversations, language).values())

    kept = sum(len(conversation.turns) for conversation in splits["train"])
    trained = {}
    for name, arm, seed in _runs(spec, first_seed):
        training = splits["train" if arm == "filtered" else "unfiltered"]
        training = random_turns(training, kept, seed) if arm == "random" else training
        # Validation moves with the threshold, and a new threshold must not retrain the unfiltered arm.
        validation = (
            [] if arm == "unfiltered" else random_turns(splits["validation"], spec.validation_turns, 0)
        )
        note(f"{spec.model}, {arm}, seed {seed}: {sum(len(item.turns) for item in training):,} turns.")
        trained[name] = fine_tune(spec, examples(training), examples(validation), language, seed)
    with replacing(out) as draft:
        for name, folder in trained.items():
            shutil.copytree(folder, draft / name)


def loss_curves(spec: Experiment, first_seed: int, models: Path) -> Iterator[dict[str, Any]]:
    """The training loss, averaged over stretches of steps, and the validation loss."""
    for name, _, _ in _runs(spec, first_seed):
        log = read_record(models / name)["log"]
        losses = {entry["step"]: entry["loss"] for entry in log if "loss" in entry}
        for steps in chunks(list(losses), -(-len(losses) // _CURVE_POINTS)):
            yield {
                "series": f"{name} training",
                "x": steps[-1],
                "y": round(fmean(map(losses.__getitem__, steps)), 4),
            }
        for entry in log:
            if "validation" in entry:
                yield {"series": f"{name} validation", "x": entry["step"], "y": entry["validation"]}


def answer_runs(
    spec: Experiment, test: list[Conversation], language: str, first_seed: int, models: Path
) -> Iterator[Run]:
    examples = turn_examples(test, language)
    for name, arm, _ in _runs(spec, first_seed):
        record = read_record(models / name)
        predictions = predict(
            models / name, [example.prompt for example in examples.values()], spec, language
        )
        answers: Predictions = dict(
            zip(examples, (prediction.answer for prediction in predictions), strict=True)
        )
        counts = {"train": record["inputs"], "test": count_losses([item.losses for item in predictions])}
        signature = f"{record['settings']['model']}@{record['settings']['revision'][:12]}|fine-tuned|greedy"
        yield Run(answers, signature, name, arm, counts)


def _runs(spec: Experiment, first_seed: int) -> list[tuple[str, Arm, int]]:
    seeds = range(first_seed, first_seed + spec.seeds)
    return [(f"{arm}-{seed}", arm, seed) for arm, seed in product(dict.fromkeys(spec.arms), seeds)]
