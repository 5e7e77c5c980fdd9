"""Results under the `paper` profile's names, from the real stages and statistics on the sample.

Text lengths stand in for the scorers, chrF++ for the learned metrics, and chance for the readers.
"""

import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from helpers.conversations import recorded, sample_recording
from helpers.simulated_readers import simulated_answers

from bnqa.conversations import method
from bnqa.conversations.baselines.answers import read_runs
from bnqa.conversations.baselines.results import baseline_results
from bnqa.conversations.scoring import read_gold
from bnqa.files import write_curves, write_json
from bnqa.long_context.positions import position_metrics, scored
from bnqa.params.profiles import profile_params
from bnqa.params.schema import Params
from bnqa.release.results import Plot, Results
from bnqa.stages import (
    calibrate,
    estimate,
    heuristics,
    import_conversations,
    paths,
    ratings,
    repair,
    segment,
    translate,
)
from bnqa.stages import filter as filter_stage
from bnqa.translation import metrics, quality
from bnqa.translation.calibration import rated, scores
from bnqa.translation.comparison import compare

GRID = {5: (1, 3, 5), 10: (1, 3, 5, 7, 10), 20: (1, 5, 10, 15, 20), 30: (1, 5, 10, 15, 20, 25, 30)}


def write_paper_results(sample):
    """Fill the current folder, and give the parameters and what DVC would say of it."""
    params = _params(sample)
    with pytest.MonkeyPatch.context() as patch:
        for module in (quality, scores):
            patch.setattr(module, "score_pairs", _by_length)
        for module in (method, rated):
            patch.setattr(module, "scorer_signature", lambda _: "lengths")
        for name in ("comet", "cometkiwi_xl", "bleurt"):
            patch.setitem(
                metrics.METRICS, name, replace(metrics.METRICS[name], measure=metrics.chrf, model=None)
            )
        _conversations(params)
        _comparison(params, sample)
    _long_context(params, sample)
    plots = [Plot(path, path.stem, "x", "y") for path in sorted(paths.PLOTS.iterdir())]
    return params, Results(
        {},
        plots,
        {"data/splits/test.jsonl": "0" * 32},
        frozenset(),
        frozenset(map(Path, ("data", "metrics"))),
    )


def _params(sample):
    values = profile_params("paper").model_dump()
    values["conversations"] = {
        "sources": {
            role: {"path": str(sample / f"coqa-{role}.json"), "role": role} for role in ("train", "dev")
        }
    }
    values["translate"] = {"system": recorded(Path("hasty.parquet"), sample_recording(sample, "hasty"))}
    values["calibrate"] = {"ratings": {"sample": {"path": str(sample / "ratings.csv")}}}
    values["filter"] |= {"threshold": 0.75, "test_threshold": 0}
    return Params(**values)


def _by_length(_, pairs):
    return [min(len(source), len(text)) / max(len(source), len(text)) / 2 + 0.5 for source, text in pairs]


def _conversations(params):
    for key in params.conversations.sources:
        import_conversations.run(params, key)
    ratings.run(params, "sample")
    for stage in (segment, translate, estimate, repair, calibrate, filter_stage, heuristics):
        stage.run(params)
    runs = dict.fromkeys(params.baselines.names, read_runs(paths.PREDICTIONS / "word_overlap"))
    runs["majority"] = read_runs(paths.PREDICTIONS / "majority")
    results = baseline_results(runs, read_gold(paths.TEST_SPLIT, "bn"), "bn", params.baselines)
    write_json(paths.BASELINES / "results.json", results)
    losses = ({"series": "training", "x": step, "y": 5 / step**0.3} for step in range(1, 5001))
    write_curves(paths.PLOTS / "loss-banglat5.csv", losses)


def _comparison(params, sample):
    sources, references = (
        (sample / "translations" / name).read_text().splitlines()[:12] for name in ("test.en", "test.bn")
    )
    systems = params.compare.systems
    outputs = {
        name: [line[: len(line) * (9 - at) // 10] for line in references] for at, name in enumerate(systems)
    }
    test_sets = dict.fromkeys(params.compare.scored_sets, metrics.Texts(sources, references, outputs))
    compared = compare(test_sets, params.compare.scoring.model_copy(update={"resamples": 20}), "bn", 1)
    found = {
        "systems": {name: {"signature": "cut references"} for name in systems},
        "test_sets": {name: each.report for name, each in compared.items()},
    }
    write_json(paths.COMPARISON / "results" / "comparison.json", found)


def _long_context(params, sample):
    for name in ("curate", "build", "audit"):
        shutil.copy(sample.parents[1] / "metrics" / f"{name}.json", paths.METRICS)
    usual = {"hard": False, "language": "bn", "finish": "stop", "unasked": 0, "signature": "simulated"}
    for seed, reader in enumerate(params.read.readers):
        answers = pd.concat(
            [
                simulated_answers({at: 0.3 + abs(at / size - 0.6) / 2 for at in places}, seed).assign(
                    documents=size
                )
                for size, places in GRID.items()
            ],
            ignore_index=True,
        )
        answers = answers.drop(columns="em").assign(answers=[["ঢাকা"]] * len(answers), **usual)
        write_json(
            paths.LONG_CONTEXT / "positions" / f"{reader}.json", position_metrics(scored(answers), "em")
        )
