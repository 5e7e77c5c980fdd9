"""Every model that the parameters call for, with its job."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from bnqa.params.calibration import second_scorer_for
from bnqa.params.schema import Params

Job = Literal[
    "generator",
    "embedder",
    "reader",
    "translator",
    "repairer",
    "metric",
    "rewriter",
    "scorer",
    "baseline",
    "zero_shot",
]
SPREAD = ("translator", "repairer", "scorer", "metric")  # The jobs that a cluster takes.


class Use(NamedTuple):
    job: Job
    parameter: str
    stages: tuple[str, ...]  # Those that may load it.
    settings: Any  # The section at `parameter`, or a metric's name.


def model_uses(params: Params) -> Iterator[Use]:
    """In the order of the pipeline."""
    yield from _long_context(params)
    yield from _comparison(params)
    if params.conversations.sources:
        yield from _conversations(params)
        yield from _baselines(params)


def _long_context(params: Params) -> Iterator[Use]:
    questions = params.questions
    for key, generator in questions.generators.items():
        yield Use("generator", f"questions.generators.{key}", (f"generate@{key}",), generator)
    if params.build.dense.enabled and (questions.sources or questions.generators):
        yield Use("embedder", "build.dense", ("build",), params.build.dense)
    for key, reader in params.read.readers.items():
        if reader.chat:
            yield Use("reader", f"read.readers.{key}", (f"read@{key}",), reader)


def _comparison(params: Params) -> Iterator[Use]:
    for key, system in params.compare.systems.items():
        yield Use("translator", f"compare.systems.{key}", (f"translate_tests@{key}",), system)
    for name in params.compare.scoring.metrics if params.compare.systems else ():
        if name not in ("bleu", "chrf"):
            yield Use("metric", f"compare.scoring.metrics ({name})", ("compare",), name)


def _conversations(params: Params) -> Iterator[Use]:
    repair = ("repair",) if params.repair.enabled else ()
    if params.conversations.rewriter:
        yield Use("rewriter", "conversations.rewriter", ("segment",), params.conversations.rewriter)
    yield Use("translator", "translate.system", ("translate", *repair), params.translate.system)
    yield Use("scorer", "estimate.scorer", ("estimate", *repair, "calibrate"), params.estimate.scorer)
    for key, system in params.repair.systems.items() if repair else ():
        yield Use("repairer", f"repair.systems.{key}", repair, system)
    if second := second_scorer_for(params.estimate.scorer, params.calibrate.second_scorer):
        yield Use("scorer", "calibrate.second_scorer", ("calibrate",), second)


def _baselines(params: Params) -> Iterator[Use]:
    for key, experiment in params.baselines.models.items():
        yield Use("baseline", f"baselines.models.{key}", (f"train@{key}",), experiment)
    for key, chat in params.baselines.zero_shot.items():
        yield Use("zero_shot", f"baselines.zero_shot.{key}", (f"zero_shot@{key}",), chat)
