"""Every baseline's figures, and the test of whether filtering helped."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import stdtr, stdtrit

from bnqa.conversations.baselines.answers import Run
from bnqa.conversations.scoring import MEASURES, Scores, score_turns, signature, summarize
from bnqa.formats.conversations import Conversation
from bnqa.params.baselines import Baselines
from bnqa.stats import Difference, paired_difference


def baseline_results(
    runs: Mapping[str, Sequence[Run]], test: Sequence[Conversation], language: str, settings: Baselines
) -> dict[str, Any]:
    """`rows` has each baseline, or each arm of one, averaged over seeds. `filtering` compares the arms."""
    rows: dict[str, Any] = {}
    filtering = {}
    rules = settings.rules
    for key, its_runs in runs.items():
        scores = {}
        only_answered = key in settings.answers and settings.answers[key].only_answered
        for arm in dict.fromkeys(run.arm for run in its_runs):
            seeds = [run for run in its_runs if run.arm == arm]
            scores[arm] = [
                score_turns(test, run.predictions, language, rules, key, only_answered) for run in seeds
            ]
            row = summarize(_mean(scores[arm])) | {"signature": seeds[0].signature}
            row["runs"] = {
                run.name: {"f1": round(100 * scored.values["f1"].mean(), 2), **run.counts}
                for run, scored in zip(seeds, scores[arm], strict=True)
            }
            rows[key if arm in ("", "filtered") else f"{key}/{arm}"] = row
        for control in ("unfiltered", "random"):
            if {"filtered", control} <= scores.keys():
                gain = arm_difference(scores["filtered"], scores[control])
                filtering[f"{key}/{control}"] = gain.percent("f1") | {
                    "p": round(gain.p, 4),
                    "seeds": len(scores[control]),
                }
    return {"rows": rows, "filtering": filtering, "signature": signature(language, rules)}


def baseline_metrics(results: Mapping[str, Any]) -> dict[str, Any]:
    """The few figures worth a line in `dvc metrics diff`."""
    metrics: dict[str, Any] = {}
    test_turns = results["rows"]["majority"]["turns"]
    for name, row in results["rows"].items():
        metrics[name] = {figure: round(row[figure], 2) for figure in ("em", "f1", "f1_low", "f1_high")}
        if row["turns"] < test_turns:
            metrics[name]["turns"] = row["turns"]
        first = next(iter(row["runs"].values()))
        if "train" in first:
            metrics[name] |= {
                "train_turns": first["train"]["inputs"],
                "train_inputs_cut": first["train"]["inputs_cut"],
            }
        if gain := results["filtering"].get(name):
            metrics[name] |= {"filtering_gain_f1": gain["f1"], "filtering_gain_p": gain["p"]}
    return metrics | {"test_turns": test_turns}


def arm_difference(first: Sequence[Scores], second: Sequence[Scores]) -> Difference:
    """The difference in F1, with two sources of chance: which conversations are tested, and the seeds.

    Their variances add, and Satterthwaite's rule gives the degrees of freedom.
    """
    clusters = first[0].conversations
    paired = paired_difference(_mean(first).values["f1"], _mean(second).values["f1"], clusters)
    freedom: float = len(set(clusters)) - 1
    if not freedom:
        return replace(paired, low=-1.0, high=1.0)
    parts = [(((paired.high - paired.value) / stdtrit(freedom, 0.975)) ** 2, freedom)]
    for arm in (first, second):
        if len(arm) > 1:
            by_seed = [scores.values["f1"].mean() for scores in arm]
            parts.append((np.var(by_seed, ddof=1) / len(arm), len(arm) - 1))
    variance = sum(part for part, _ in parts)
    if variance < 1e-20:
        return paired
    freedom = variance**2 / sum(part**2 / its_freedom for part, its_freedom in parts)
    margin = float(stdtrit(freedom, 0.975) * variance**0.5)
    p = float(2 * stdtr(freedom, -abs(paired.value) / variance**0.5))
    return replace(paired, low=max(paired.value - margin, -1.0), high=min(paired.value + margin, 1.0), p=p)


def _mean(seeds: Sequence[Scores]) -> Scores:
    values = {name: np.mean([scores.values[name] for scores in seeds], axis=0) for name in MEASURES}
    return replace(seeds[0], values=values)
